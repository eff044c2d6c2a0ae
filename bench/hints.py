"""Leaks, the lines that hints name, and the values that they show, on real students' programs.

    python bench/hints.py CORPUS [--track alone|reference] [--every N] [--records DIR] [--read]

CORPUS has a folder for each assignment, with `tests/`, `statement.txt`, a reference, `wrong/` and
`correct/`. Leaks are also looked for in a second ladder, made with every second test marked
hidden, so that there is something to leak. --records keeps the repairs, so that a later run makes
only the hints.
"""

import argparse
import difflib
import json
import pickle
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from repairer.core.assignment import Assignment
from repairer.core.deadline import NEVER
from repairer.core.hints import Ladder
from repairer.core.record import Repair
from repairer.engine.engine import Engine
from repairer.engine.loading import locate_parts, read_work
from repairer.engine.teaching import build_ladder
from repairer.source.alignment import code_rows
from repairer.submissions.reading import read_submission
from repairer.submissions.submission import Submission

SHORTEST_SECRET = 6  # characters, without blanks
CONTEXT = 3  # characters on each side of a change
NAMED_LINE = re.compile(r"\b[Ll]ine (\d+)(?: of ([\w/]+\.py))?")
# Python's name for the student's own method, in the error of a call that does not fit it.
IN_AN_ERROR = re.compile(r"(?<=TypeError:)[\w.]+\(\)(?=takes|missing|got)")
# Some code, and then a value: "`n` is 5", "`row` takes 0, 1", "from [1] to", "it prints 'a'".
VALUE = re.compile(
    r"(?:` (?:is|takes|becomes|gives|starts as)|\b(?:from|returns|prints|are|makes `\w+`))"
    r" (?:always |still |then |back )?(?:[-\d'\"\[({]|True|False|None|\w+\()"
)


class Result(NamedTuple):
    name: str
    submission: Submission
    record: Repair
    ladder: Ladder
    own_fix: str | None
    leaks: list[str]
    control: bool  # whether the same check finds a leak in the patched program itself


def squeeze(text: str) -> str:
    return re.sub(r"\s|\\n", "", text).replace('"', "'")


def secrets(source: str, patched: str, assignment: Assignment) -> set[str]:
    """By characters, where the product compares tokens, so the two share no blind spot."""
    found = [*patched.split("\n"), *(assignment.reference or "").split("\n")]
    new = squeeze(patched)
    for tag, _, _, start, end in difflib.SequenceMatcher(
        None, squeeze(source), new, False
    ).get_opcodes():
        if tag in ("insert", "replace"):
            found.append(new[max(0, start - CONTEXT) : end + CONTEXT])
    known = [source, assignment.statement]
    for case in assignment.suite.cases:
        (found if case.hidden else known).extend((case.name, case.given, case.expected, case.text))
        known += [] if case.hidden else [f"return {case.expected}"]  # "and should return 0"
    public = "\0".join(map(squeeze, known))
    return {x for x in map(squeeze, found) if len(x) >= SHORTEST_SECRET and x not in public}


def repaired(engine: Engine, submission: Submission, kept: Path | None) -> Repair:
    if kept and kept.exists():
        return pickle.loads(kept.read_bytes())
    record = engine.repair(submission)
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps(record))
    return record


def results(folder: Path, programs: list[Path], args: argparse.Namespace) -> Iterator[Result]:
    reference = next(folder.glob("reference*")) if args.track == "reference" else None
    manifest = locate_parts(
        None, tests=folder / "tests", statement=folder / "statement.txt", reference=reference
    )
    has_fixes = json.loads((folder / "key.json").read_text())["same_name_is_same_student"]
    assignment = read_work(manifest, str(programs[0]))[0]
    with Engine(assignment) as engine:
        engine.prepared.validate_tests(NEVER)
        whole = engine.prepared.assignment
        cases = tuple(replace(c, hidden=n % 2 == 1) for n, c in enumerate(whole.suite.cases))
        half_hidden = replace(whole, suite=replace(whole.suite, cases=cases))
        for program in programs:
            name = f"{folder.name}/{program.name}"
            submission = read_submission(program, assignment=assignment)
            engine.prepared.assignment = whole
            record = repaired(engine, submission, args.records and args.records / args.track / name)
            patched, leaks = submission.with_patch(record.partial or record).source, []
            for version in (half_hidden, whole):
                engine.prepared.assignment = version
                ladder = build_ladder(engine, submission, record)
                secret = secrets(submission.source, patched, version)
                texts = [hint.text for hint in ladder.hints]
                shown = squeeze("\0".join([ladder.diagnosis.message if texts else "", *texts]))
                shown = IN_AN_ERROR.sub("", shown)
                leaks += sorted(text for text in secret if text in shown)
            control = any(text in squeeze(patched) for text in secret)
            fixed = folder / "correct" / program.name
            own_fix = read_submission(fixed, assignment=assignment).source if has_fixes else None
            yield Result(name, submission, record, ladder, own_fix, leaks, control)


def fixed_places(result: Result) -> set[tuple[int, str | None]]:
    """The statements that the student's own fix changed, and those beside what it inserted."""
    old, new = (code_rows(text) for text in (result.submission.source, result.own_fix))
    keys = ([(*row.words, len(row.indent)) for row in rows] for rows in (old, new))
    rows = []
    for tag, start, end, _, _ in difflib.SequenceMatcher(None, *keys, False).get_opcodes():
        if tag != "equal":
            rows += old[start:end] if end > start else old[max(start - 1, 0) : start + 1]
    lines = (row.line + extra for row in rows for extra in range(row.text.count("\n") + 1))
    return {(place.line, place.path) for place in map(result.submission.place, lines)}


def named_places(result: Result) -> list[tuple[int, str | None]]:
    found = (NAMED_LINE.findall(hint.text) for hint in result.ladder.hints[1:])
    return [(int(line), path or None) for each in found for line, path in each]


def is_wrong_answer(result: Result) -> bool:
    first = result.ladder.hints[0].text
    unseen = re.search("stops with an error|does not (finish|even start)|a hidden one", first)
    return result.record.diagnosis.label == "logic" and not unseen


def shows_a_value(result: Result) -> bool:
    return any(VALUE.search(hint.text) for hint in result.ladder.hints[1:2])


def share(flags: list[bool]) -> str:
    return f"{sum(flags)} of {len(flags)} ({100 * sum(flags) / max(len(flags), 1):.1f}%)"


def report(found: list[Result]) -> None:
    taught = [one for one in found if one.ladder.hints]
    patched = [one for one in taught if one.record.confidence]
    print(f"programs: {len(found)}; with a ladder: {len(taught)}; with a patch: {len(patched)}")
    print(f"ladders that leak: {share([bool(one.leaks) for one in taught])}")
    for one in taught:
        if one.leaks:
            print(f"  {one.name}: {one.leaks}")
    print(f"control, patched programs that leak: {share([one.control for one in patched])}")
    placed = [(named_places(r), fixed_places(r), r) for r in taught if r.own_fix]
    placed = [entry for entry in placed if entry[0]]
    print(f"ladders that name a line: {len(placed)}")
    print(f"  one that the student changed: {share([bool(b & set(a)) for a, b, _ in placed])}")
    marked = [(r.ladder.hints[1].line, r.ladder.hints[1].path) in b for _, b, r in placed]
    print(f"  the one that level 2 marks is one: {share(marked)}")
    print(f"  that name several: {share([len(set(a)) > 1 for a, _, _ in placed])}")
    for confidence in ("high", "low", None):
        hits = [bool(b & set(a)) for a, b, r in placed if r.record.confidence == confidence]
        print(f"  with confidence {confidence}: {share(hits)}")
    wrong = [shows_a_value(one) for one in taught if is_wrong_answer(one)]
    print(f"ladders for a visible wrong answer that show a value of the run: {share(wrong)}")


def show(result: Result) -> None:
    record = result.record
    print(f"\n=== {result.name}: {record.status}, confidence {record.confidence}")
    patched = result.submission.with_patch(record.partial or record).source
    for title, text in (("ours", patched), ("theirs", result.own_fix or result.submission.source)):
        sides = (one.split("\n") for one in (result.submission.source, text))
        changes = list(difflib.unified_diff(*sides, n=0, lineterm=""))[2:]
        print(f"{title}: {' '.join(' '.join(changes).split())[:400]}")
    if result.own_fix and named_places(result):
        print("on the line" if fixed_places(result) & set(named_places(result)) else "OFF THE LINE")
    for hint in result.ladder.hints:
        print(f"{hint.level}. {hint.text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--track", choices=("alone", "reference"), default="reference")
    parser.add_argument("--every", type=int, default=1, metavar="N")
    parser.add_argument("--first", type=int, default=0, metavar="N", help="skip so many")
    parser.add_argument("--records", type=Path, metavar="DIR")
    parser.add_argument("--read", action="store_true", help="print each ladder")
    args = parser.parse_args()
    programs = sorted(args.corpus.glob("*/wrong/*"))[args.first :: args.every]
    found = []
    for folder, own in groupby(programs, lambda program: program.parent.parent):
        for result in results(folder, list(own), args):
            found.append(result)
            if args.read:
                show(result)
    report(found)


if __name__ == "__main__":
    main()
