"""Exact-set accuracy of `labels`, on correct programs with one to three injected faults.

    python bench/labels.py CORPUS_PATH [--programs 320] [--effort quick] [--rows FILE]

The product is given the tests, the statement and the reference, and must find its own patch.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from faults import faulty_programs

from repairer.submissions.submission import Submission


def share(rows: list[dict]) -> str:
    exact = sum(set(row["labels"]) == set(row["found"]) for row in rows)
    return f"{exact} of {len(rows)} ({100 * exact / max(len(rows), 1):.1f}%)"


def report(rows: list[dict]) -> None:
    print(f"exact set: {share(rows)}")
    for count in (1, 2, 3):
        print(f"  with {count} injected: {share([r for r in rows if len(r['labels']) == count])}")
    print(f"  where no repair was found: {share([r for r in rows if not r['repaired_source']])}")
    injected = Counter(label for row in rows for label in row["labels"])
    missed = Counter(label for row in rows for label in {*row["labels"]} - {*row["found"]})
    extra = Counter(label for row in rows for label in {*row["found"]} - {*row["labels"]})
    print("\n| Label | Injected | Missed | Extra |\n|---|---|---|---|")
    for label in sorted(injected | extra):
        print(f"| {label} | {injected[label]} | {missed[label]} | {extra[label]} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--programs", type=int, default=320, help="a few take no fault")
    parser.add_argument("--effort", default="quick")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rows", type=Path, help="write one JSON line per program here")
    args = parser.parse_args()
    rows = []
    programs = faulty_programs(args.corpus, args.programs, args.seed, (1, 2, 3), effort=args.effort)
    for engine, faulty in programs:
        record = engine.repair(Submission.from_text(faulty.program, faulty.source))
        found = record.diagnosis.labels if record.diagnosis else ()
        rows.append({**faulty._asdict(), "found": found, "repaired_source": record.repaired_source})
    if args.rows:
        args.rows.write_text("".join(json.dumps(row) + "\n" for row in rows))
    report(rows)


if __name__ == "__main__":
    main()
