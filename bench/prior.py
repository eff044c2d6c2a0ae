"""Counts the prior over edits from real fixes, and ranks each fix with its own task left out.

    python bench/prior.py FIXES.jsonl.gz [CORPUS_PATH...] [--leave-out NAME...] [--write]

A corpus gives the pairs of `wrong/NAME` and `correct/NAME`. No program is run, so the ranks use
no coverage and no traceback: the search does better.
"""

import argparse
import gzip
import json
import statistics
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from repairer.mistakes import prior
from repairer.mistakes.count_fixes import Observation, count, observe
from repairer.mistakes.prior import Counts, Prior
from repairer.proposers.syntax import readings
from repairer.source.project import join_files

FOLDS = 3
LONGEST = 80  # lines; longer contest programs are mostly pasted libraries
COURSE_WEIGHT = 3  # the product is for courses, whose fixes are the few
FEWEST_TASKS = 3  # a kind that fewer tasks offer could stand for one of them
LEAST_COUNT = 0.7  # of made or expected; less moves a cost by under 0.2

Tagged = tuple[str, str, Observation]  # the collection, the task, and the fix


def text_of(path: Path) -> str:
    if path.is_file():
        source = path.read_text()
        return next((reading.source for reading in readings(source)), source)
    return join_files({str(p.relative_to(path)): p.read_text() for p in path.rglob("*.py")})


def pairs(fixes: Path, corpora: list[Path]) -> Iterator[tuple[str, str, str, str]]:
    with gzip.open(fixes, "rt") as lines:
        for row in map(json.loads, lines):
            if row["faulty"].count("\n") <= LONGEST:
                yield "fixes", row["task"], row["faulty"], row["fixed"]
    for corpus in corpora:
        for wrong in sorted(corpus.glob("*/wrong/*")):
            task = wrong.parents[1]
            if (own := task / "correct" / wrong.name).exists():
                yield corpus.name, task.name, text_of(wrong), text_of(own)


def table_of(seen: list[Tagged]) -> Counts:
    tasks = defaultdict(set)
    for _, task, one in seen:
        for kind in {kind for kinds, _ in one.offered for kind in kinds}:
            tasks[kind].add(task)
    return {
        kind: (round(made, 1), round(expected, 1))
        for kind, (made, expected) in sorted(count([one for *_, one in seen], Prior()).items())
        if len(tasks[kind]) >= FEWEST_TASKS and max(made, expected) >= LEAST_COUNT
    }


def rank(seen: Observation, by: Prior) -> float:
    """Of the student's cheapest edit, among all on offer. Equal costs share their places."""
    own = min(by.cost(*offer) for offer in seen.made)
    costs = [(by.cost(*offer), times) for offer, times in seen.offered.items()]
    return 0.5 + sum(n if cost < own else n / 2 for cost, n in costs if cost <= own)


def report(seen: list[Tagged], totals: Counter) -> None:
    ranks = defaultdict(list)
    for fold in range(FOLDS):
        inside = [zlib.crc32(task.encode()) % FOLDS == fold for _, task, _ in seen]
        learnt = Prior(table_of([one for one, out in zip(seen, inside, strict=True) if not out]))
        for (collection, _, one), out in zip(seen, inside, strict=True):
            if out:
                ranks[collection, "hand-set"].append(rank(one, Prior()))
                ranks[collection, "learnt"].append(rank(one, learnt))
    for (collection, costs), found in sorted(ranks.items()):
        top = {n: f"{100 * sum(r <= n for r in found) / len(found):.0f}%" for n in (10, 100)}
        print(
            f"{collection}, {costs}: offered for {len(found)} of {totals[collection]};"
            f" median rank {statistics.median(found):.0f}; top 10 {top[10]}, top 100 {top[100]}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fixes", type=Path)
    parser.add_argument("corpora", type=Path, nargs="*")
    parser.add_argument("--leave-out", nargs="+", default=[], help="tasks or corpora, by name")
    parser.add_argument("--write", action="store_true", help="replace the product's table")
    options = parser.parse_args()
    seen: list[Tagged] = []
    totals: Counter[str] = Counter()
    for collection, task, faulty, fixed in pairs(options.fixes, options.corpora):
        totals[collection] += 1
        if one := observe(faulty, fixed):
            one.weight *= 1 if collection == "fixes" else COURSE_WEIGHT
            seen.append((collection, task, one))
    report(seen, totals)
    if options.write:
        table = table_of([one for one in seen if not {*one[:2]} & {*options.leave_out}])
        rows = (f"{json.dumps(kind)}: {json.dumps(counts)}" for kind, counts in table.items())
        Path(prior.__file__).with_suffix(".json").write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    main()
