"""Leaks, named mistakes, and where level 2 points, over stored patches. It runs no search.

    python bench/hints.py CORPUS_PATH ROWS... [--read N] [--seed N]

ROWS are JSON lines with `assignment`, `program` and `repaired_source`, as the corpus's scorer
writes with --rows. Every second test is marked hidden, so that there is something to leak.
"""

import argparse
import difflib
import json
import random
import re
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from faults import open_engine

from repairer.core.assignment import Assignment
from repairer.core.deadline import NEVER
from repairer.core.hints import Ladder
from repairer.core.record import Repair, TestCounts
from repairer.engine.engine import Engine
from repairer.engine.teaching import build_ladder
from repairer.source.distance import token_distance
from repairer.source.tokens import tokenize
from repairer.submissions.submission import Submission

SHORTEST_SECRET = 6  # characters, without blanks
CONTEXT = 3  # characters on each side of a change


class Result(NamedTuple):
    name: str
    source: str
    patched: str | None
    rewrite: bool
    ladder: Ladder
    leaks: list[str]
    control: bool  # whether the same check finds a leak in the patched program itself
    seconds: float


def squeeze(text: str) -> str:
    return re.sub(r"\s|\\n", "", text).replace('"', "'")


def secrets(source: str, patched: str, assignment: Assignment) -> set[str]:
    """By characters, where the product compares tokens, so the two share no blind spot."""
    found = [*patched.split("\n"), *assignment.reference.split("\n")]
    new = squeeze(patched)
    for tag, _, _, start, end in difflib.SequenceMatcher(
        None, squeeze(source), new, False
    ).get_opcodes():
        if tag in ("insert", "replace"):
            found.append(new[max(0, start - CONTEXT) : end + CONTEXT])
    known = [source, assignment.statement]
    for case in assignment.suite.cases:
        (found if case.hidden else known).extend((case.name, case.given, case.expected))
        known += [] if case.hidden else [f"return {case.expected}"]  # "and should return 0"
    public = "\0".join(map(squeeze, known))
    return {x for x in map(squeeze, found) if len(x) >= SHORTEST_SECRET and x not in public}


def measure(engine: Engine, program: Path, patched: str | None) -> Result:
    submission = Submission.from_text(program.name, program.read_text())
    source = submission.source
    diagnosis = engine.examine(submission, NEVER).diagnosis
    size = token_distance(source, patched) if patched else 0
    rewrite = size >= max(len(tokenize(source)) // 2 + 1, 12)  # as the search defines it
    status = "repaired" if patched else "not_repaired"
    record = Repair(program.name, status, TestCounts(0, 0, 0), diagnosis, patched, rewrite=rewrite)
    started = time.perf_counter()
    ladder = build_ladder(engine, submission, record)
    seconds = time.perf_counter() - started
    secret = secrets(source, patched or source, engine.prepared.assignment)
    shown = squeeze("\0".join([diagnosis.message, *(hint.text for hint in ladder.hints)]))
    leaks = sorted(text for text in secret if text in shown)
    control = any(text in squeeze(patched or "") for text in secret)
    name = f"{program.parent.parent.name}/{program.name}"
    return Result(name, source, patched, rewrite, ladder, leaks, control, seconds)


def results(corpus: Path, rows: list[dict]) -> Iterator[Result]:
    for name in dict.fromkeys(row["assignment"] for row in rows):
        (folder,) = (path.parent for path in corpus.glob(f"**/{name}/wrong"))
        whole = open_engine(folder).prepared.assignment
        cases = tuple(replace(case, hidden=n % 2 == 1) for n, case in enumerate(whole.suite.cases))
        with Engine(replace(whole, suite=replace(whole.suite, cases=cases))) as engine:
            for row in rows:
                if row["assignment"] == name:
                    yield measure(engine, folder / "wrong" / row["program"], row["repaired_source"])


def aim(result: Result) -> str:
    line = result.ladder.hints[1].line
    old, new = ([x.rstrip() for x in text.split("\n")] for text in (result.source, result.patched))
    changes = [
        op
        for op in difflib.SequenceMatcher(None, old, new, False).get_opcodes()
        if op[0] != "equal"
    ]
    if line is None:
        return "no line"
    if any(start < line <= end for _, start, end, _, _ in changes):
        return "a changed line"
    for _, start, end, new_start, new_end in changes:
        between = old[line:start] if line <= start else old[end : line - 1]
        grows = new_end - new_start > end - start
        if grows and not any(x.partition("#")[0].strip() for x in between):
            return "beside added lines"
    return "another line"


def share(flags: list[bool]) -> str:
    return f"{sum(flags)} of {len(flags)} ({100 * sum(flags) / max(len(flags), 1):.1f}%)"


def report(found: list[Result]) -> None:
    repaired = [one for one in found if one.patched and one.ladder.hints]
    small = [one for one in repaired if not one.rewrite]
    names = [[mistake.name for mistake in one.ladder.mistakes] for one in small]
    print(f"programs: {len(found)}; repaired: {len(repaired)}; not rewrites: {len(small)}")
    print(f"ladders that leak: {share([bool(one.leaks) for one in found])}")
    for one in found:
        if one.leaks:
            print(f"  {one.name}: {one.leaks}")
    print(f"control, patched programs that leak: {share([one.control for one in repaired])}")
    print(f"with a named mistake: {share([bool({*each} - {'unknown'}) for each in names])}")
    print(f"with every mistake named: {share([bool(x) and 'unknown' not in x for x in names])}")
    aims = [aim(one) for one in repaired]
    for kind in sorted(set(aims)):
        print(f"level 2 points at {kind}: {share([kind == each for each in aims])}")
    seconds = sorted(one.seconds for one in found)
    print(f"a ladder takes: median {1000 * statistics.median(seconds):.0f} ms", end="")
    print(f", 95th percentile {1000 * seconds[int(0.95 * (len(seconds) - 1))]:.0f} ms")
    print("commonest:", Counter(name for each in names for name in set(each)).most_common(15))


def show(result: Result) -> None:
    print(f"\n=== {result.name}{' (rewrite)' * result.rewrite}")
    number = 0
    for line in difflib.ndiff(
        result.source.split("\n"), (result.patched or result.source).split("\n")
    ):
        number += line[0] in " -"
        if line[0] != "?" and line[2:].strip():
            print(f"{number if line[0] != '+' else '':>3} {line}")
    print([(mistake.name, mistake.line) for mistake in result.ladder.mistakes])
    for hint in result.ladder.hints:
        print(f"{hint.level}. {hint.text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("rows", type=Path, nargs="+")
    parser.add_argument("--read", type=int, metavar="N", help="print N ladders chosen at random")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rows = [json.loads(line) for path in args.rows for line in path.read_text().splitlines()]
    if args.read:
        for result in results(args.corpus, random.Random(args.seed).sample(rows, args.read)):
            show(result)
    else:
        report(list(results(args.corpus, rows)))


if __name__ == "__main__":
    main()
