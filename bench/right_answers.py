"""A test of the pipeline, and of no model: whether a right answer always ends in a small repair.

A scripted server replies to every prompt with the student's own later fix.

Usage: python bench/right_answers.py CORPUS_PATH... [--every N]
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from repairer.engine.engine import Engine
from repairer.engine.loading import read_work
from repairer.engine.options import Options
from repairer.source.distance import token_distance
from repairer.source.project import split_files
from repairer.submissions.manifest import Manifest

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from scripted import ScriptedServer, fenced


def run(wrong: Path, fix: Path) -> tuple[str, int | None, int]:
    """The outcome, the size of the patch, and the size of the student's own."""
    task = wrong.parents[1]
    manifest = Manifest({"tests": task / "tests", "statement": task / "statement.txt"})
    assignment, submission = read_work(manifest, str(wrong))
    fixed = read_work(manifest, str(fix))[1]
    files = split_files(fixed.source) or {"": fixed.source}
    reply = "\n\n".join(f"{path}\n{fenced(text)}" for path, text in files.items())
    with ScriptedServer([reply]) as server, tempfile.TemporaryDirectory() as cache:
        os.environ["REPAIR_CACHE_DIR"] = cache  # a port may come round again
        options = Options(proposers=("model",), base_url=server.url, effort="quick")
        with Engine(assignment, options) as engine:
            record = engine.repair(submission)
            status: str = record.status
            if status not in ("repaired", "already_correct"):
                status = "lost" if engine.repair(fixed).status == "already_correct" else "wrong fix"
    return status, record.edit_distance, token_distance(submission.source, fixed.source)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path, nargs="+", help="with wrong/NAME and correct/NAME")
    parser.add_argument("--every", type=int, default=1)
    given = parser.parse_args()
    found = [path for corpus in given.corpora for path in sorted(corpus.glob("**/wrong/*"))]
    pairs = [(path, path.parents[1] / "correct" / path.name) for path in found]
    rows = []
    for wrong, fix in [pair for pair in pairs if pair[1].exists()][:: given.every]:
        rows.append(row := run(wrong, fix))
        print(wrong.parents[1].name, wrong.name, *row, flush=True)
    sizes = [(ours, theirs) for status, ours, theirs in rows if status == "repaired"]
    print(f"repaired {len(sizes)}, lost {sum(row[0] == 'lost' for row in rows)}, of {len(rows)}")
    print(f"tokens changed {sum(s[0] for s in sizes)}, by the students {sum(s[1] for s in sizes)}")


if __name__ == "__main__":
    main()
