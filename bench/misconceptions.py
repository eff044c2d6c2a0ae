"""Our ladders beside a tutor's questions, on the programs of `misconceptions.toml`.

    python bench/misconceptions.py [NAME...] [--no-patch] [--blind SHEET KEY] [--seed N]

Each program is repaired from its tests alone. --blind writes a sheet for a judge, with the two
ladders of each program unlabelled and in random order, and a key that says which is ours.
With --model, that model writes our level 1, and the other ladder is our own fixed one.
"""

import argparse
import json
import random
import tempfile
from dataclasses import replace
from pathlib import Path

from hints import repaired
from tables import SEARCHERS

from repairer.core.deadline import NEVER
from repairer.core.hints import Ladder
from repairer.core.record import Repair, TestCounts
from repairer.engine.engine import Engine
from repairer.engine.loading import load_assignment
from repairer.engine.options import Options
from repairer.engine.teaching import build_ladder
from repairer.submissions.manifest import parse_toml
from repairer.submissions.submission import Submission


def test_files(program: dict) -> dict[str, str]:
    if "runs" in program:
        pairs = enumerate(program["runs"])
        return {
            f"{n}.{end}": text
            for n, run in pairs
            for end, text in zip(("in", "out"), run, strict=True)
        }
    checks = (
        f"\ndef test_{n}():\n    assert {x}\n" for n, x in enumerate(program.get("asserts", ()))
    )
    return {"test_student.py": program.get("suite", "from student import *\n" + "".join(checks))}


def ladders(
    program: dict, search: bool, kept: Path | None, model: str | None
) -> tuple[Repair, Ladder, list[str]]:
    """The repair, our ladder, and the one to set beside it."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in test_files(program).items():
            Path(folder, name).write_text(text)
        assignment = replace(load_assignment(tests=folder), statement=program["task"])
    submission = Submission.from_text("student.py", program["source"])
    with Engine(assignment, Options(model=model, proposers=SEARCHERS)) as engine:
        if search:
            record = repaired(engine, submission, kept)
        else:
            diagnosis = engine.examine(submission, NEVER).diagnosis
            record = Repair("student.py", "not_repaired", TestCounts(0, 0, 0), diagnosis)
        fixed = build_ladder(engine, submission, record, with_model=False)
        if model is None:
            return record, fixed, program["tutor"]
        return record, build_ladder(engine, submission, record, NEVER), texts(fixed)


def texts(ladder: Ladder) -> list[str]:
    return [hint.text for hint in ladder.hints]


def numbered(lines: list[str]) -> str:
    return "".join(f"{number}. {line}\n" for number, line in enumerate(lines, 1))


def entry(name: str, program: dict, first: list[str], second: list[str]) -> str:
    tests = "\n".join(f"# {name}\n{text}" for name, text in test_files(program).items())
    source = numbered(program["source"].splitlines())
    return (
        f"## {name}\nTask: {program['task']}\n\n{source}\nTests, which the student sees run:\n"
        f"{tests}\nThe real bug: {program['bug']}\n\n"
        f"Ladder A\n{numbered(first)}\nLadder B\n{numbered(second)}\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*")
    parser.add_argument("--no-patch", action="store_true", help="hints from the run alone")
    parser.add_argument("--blind", nargs=2, type=Path, metavar=("SHEET", "KEY"))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--records", type=Path, metavar="DIR", help="keep the repairs here")
    parser.add_argument("--programs", type=Path, default=Path(__file__).with_suffix(".toml"))
    parser.add_argument("--model", metavar="NAME")
    parser.add_argument("--every", type=int, default=1, help="take every Nth program")
    args = parser.parse_args()
    programs, coin = parse_toml(args.programs), random.Random(args.seed)
    sheet, key = [], {}
    for name in args.names or list(programs)[:: args.every]:
        kept = args.records and args.records / name
        record, ladder, other = ladders(programs[name], not args.no_patch, kept, args.model)
        ours = texts(ladder)
        patch = (record.partial or record).diff or ""
        added = [line for line in patch.splitlines()[2:] if line[0] in "+-"]
        print(f"== {name} ({record.confidence}) {added}\n{numbered(ours)}", flush=True)
        for draft in ladder.review.drafts if ladder.review else ():
            print(f"draft, {draft.rejected or 'accepted'} ({draft.score}): {draft.questions}")
        if args.blind and ours != other:
            key[name] = coin.choice("AB")
            pair = (ours, other) if key[name] == "A" else (other, ours)
            sheet.append(entry(name, programs[name], *pair))
    if args.blind:
        args.blind[0].write_text("".join(sheet))
        args.blind[1].write_text(json.dumps(key))


if __name__ == "__main__":
    main()
