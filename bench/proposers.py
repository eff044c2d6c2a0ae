"""Runs every proposer but the model over every faulty program, and ranks the student's own fix.

    python bench/proposers.py CORPUS... [--every N]

Each program is traced on its tests, and all its candidates are listed. None of them is run. The
exit code is 1 if a proposer raised an exception. The rank is that of the first edit, with no
donor, that the student's own fix also makes.
"""

import argparse
import json
import statistics
import sys
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from rapidfuzz.distance import Postfix, Prefix

from repairer import load_assignment
from repairer.core.deadline import NEVER
from repairer.core.faults import collecting_faults, contained
from repairer.core.search import Candidate, Lead
from repairer.core.verdict import Verdict
from repairer.engine.engine import Engine
from repairer.engine.projects import fitted_to
from repairer.engine.proposers import task_of
from repairer.mistakes.hunk_matching import Matcher
from repairer.proposers.mutation import MutationProposer
from repairer.proposers.syntax import readings
from repairer.proposers.transplant import Donors, GraftProposer, TransplantProposer
from repairer.source.edits import Edit
from repairer.source.hunks import cut
from repairer.source.program import read
from repairer.submissions.reading import read_submission

CASES = 14  # as many as the search compares its leads on
STEPS = 20_000
DONORS = 3  # the nearest; the rest go through the same code
GRAFTS = 500


def rank_of_fix(faulty: str, fixed: str, candidates: Iterable[Candidate]) -> int | None:
    before, after = read(faulty), read(fixed)
    if before is None or after is None:
        return None
    matcher = Matcher(before, after, cut(faulty, fixed))
    for rank, (source, *_) in enumerate(candidates, 1):
        start = Prefix.similarity(faulty, source)
        rest = Postfix.similarity(faulty[start:], source[start:])
        if matcher.hunks_of(Edit(start, len(faulty) - rest, source[start : len(source) - rest])):
            return rank
    return None


def propose(engine: Engine, path: Path) -> list[Candidate]:
    """The edits that need no donor. The other proposers' candidates are only drawn."""
    submission = read_submission(path, assignment=engine.prepared.assignment)
    assignment = fitted_to(engine.prepared.assignment, submission)
    source, edits = submission.source, []
    with contained("syntax"):
        source = [*(reading.source for reading in readings(source)), source][0]
    cases = assignment.suite.cases[:: max(len(assignment.suite.cases) // CASES, 1)]
    watch = frozenset(range(source.count("\n") + 2))
    runner = engine.prepared.runner(submission.helpers)
    traces = runner.trace(source, cases, watch=watch, steps=STEPS)
    lead = Lead(source, cases, Verdict(tuple(trace.outcome for trace in traces)), traces)
    with contained("mutation"):
        edits = list(MutationProposer(task_of(assignment)).propose(lead))
    with contained("transplant"):
        donors = Donors(assignment)
        list(islice(TransplantProposer(donors).propose(lead), DONORS))
        list(islice(GraftProposer(donors).propose(lead), GRAFTS))
    return edits if source == submission.source else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--every", type=int, default=1, help="take every Nth program")
    options = parser.parse_args()
    total: Counter[str] = Counter()
    for corpus in options.corpora:
        ranks: list[int | None] = []
        for task in sorted(folder.parent for folder in corpus.glob("**/wrong")):
            [reference] = task.glob("reference*")
            has_fixes = json.loads((task / "key.json").read_text())["same_name_is_same_student"]
            given = {"statement": task / "statement.txt", "reference": reference}
            with Engine(load_assignment(tests=task / "tests", **given)) as engine:
                engine.prepared.discover(NEVER)
                for path in sorted((task / "wrong").iterdir())[:: options.every]:
                    with collecting_faults() as faults:
                        edits = propose(engine, path)
                    total.update(programs=1, faults=len(faults))
                    for fault in faults.values():
                        print(f"{path}: {fault}", flush=True)
                    if has_fixes and edits:
                        pair = (path, task / "correct" / path.name)
                        faulty, fixed = (read_submission(one).source for one in pair)
                        ranks.append(rank_of_fix(faulty, fixed, edits))
        if found := [rank for rank in ranks if rank]:
            within = ", ".join(f"top {n}: {sum(r <= n for r in found)}" for n in (1, 10, 100))
            print(
                f"{corpus.name}: the student's edit is offered for {len(found)} of {len(ranks)};"
                f" median rank {statistics.median(found):.0f}; {within}"
            )
    print(f"{total['programs']} programs, {total['faults']} exceptions")
    sys.exit(total["faults"] > 0)


if __name__ == "__main__":
    main()
