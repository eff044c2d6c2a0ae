"""How often generated inputs wrong a right program, and how often they catch a wrong one.

    python bench/fairness.py CORPUS... [--no-statement] [--most N] [--show]

An assignment is a folder with `tests/`, `statement.txt`, `reference.py`, `correct/` and `wrong/`.
Inputs are generated from the tests, the statement and the reference, with no peers and no cache.
"""

import argparse
import json
import time
from collections import Counter
from pathlib import Path

from repairer import load_assignment
from repairer.core.cache import Cache
from repairer.core.deadline import NEVER
from repairer.engine.engine import Engine
from repairer.oracle import generate_cases


def measure(folder: Path, arguments: argparse.Namespace) -> Counter[str]:
    statement = None if arguments.no_statement else folder / "statement.txt"
    assignment = load_assignment(
        tests=folder / "tests", statement=statement, reference=folder / "reference.py"
    )
    counts: Counter[str] = Counter()
    with Engine(assignment) as engine:
        engine.prepared.validate_tests(NEVER)
        assignment, runner = engine.prepared.assignment, engine.prepared.runner()
        started = time.perf_counter()
        cases = generate_cases(assignment, runner, Cache())
        counts["milliseconds"] = round(1000 * (time.perf_counter() - started))
        fair = [case for case in cases if not case.doubtful]
        counts.update(fair=len(fair), doubtful=len(cases) - len(fair))
        for kind in ("correct", "wrong"):
            paths = sorted(folder.glob(f"{kind}/*.py"))[: arguments.most]
            sources = [path.read_text(errors="replace") for path in paths]
            for path, verdict in zip(paths, runner.screen(sources, fair, patience=1), strict=True):
                counts.update({kind: 1, f"{kind}_disagree": not verdict.passed})
                if arguments.show and kind == "correct" and not verdict.passed:
                    at = verdict.failures.index(True)
                    print(" ", path.name, ascii((fair[at].given, fair[at].expected)))
                    print("   ", ascii(verdict.outcomes[at][:3])[:200])
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--no-statement", action="store_true")
    parser.add_argument("--most", type=int, default=20, help="programs of each kind")
    parser.add_argument("--show", action="store_true", help="where a right program disagrees")
    arguments = parser.parse_args()
    total: Counter[str] = Counter()
    for corpus in arguments.corpora:
        for reference in sorted(corpus.glob("**/reference.py")):
            counts = measure(reference.parent, arguments)
            print(reference.parent.name, json.dumps(counts), flush=True)
            total.update(counts)
    print(json.dumps(total))


if __name__ == "__main__":
    main()
