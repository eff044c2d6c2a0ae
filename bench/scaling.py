"""How the time of `repair batch` grows with the submissions, and falls with the workers.

    python bench/scaling.py ASSIGNMENT [--size N]

ASSIGNMENT holds tests/, reference.py, correct/ and wrong/. It takes ten times N programs from
wrong/, no two of them duplicates, and repairs them as one batch on two workers, as one batch on one
worker, and as ten batches of N on two. So the small batches hold the same programs as the large.
These are wall-clock times: run it on a quiet machine with two cores or more.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from repairer.batch.duplicates import duplicate_key
from repairer.submissions.submission import read_program

FACTOR = 10


def sample(folder: Path, size: int) -> list[Path]:
    by_key = {duplicate_key(read_program(path)): path for path in sorted(folder.glob("*.py"))}
    if len(by_key) < size:
        sys.exit(f"{folder}: holds {len(by_key)} distinct programs, and {size} are needed")
    return [by_key[key] for key in sorted(by_key)[:size]]


def run(assignment: Path, programs: list[Path], jobs: int, effort: str) -> tuple[float, bytes]:
    """The seconds that a batch took, and its results."""
    with tempfile.TemporaryDirectory() as scratch:
        submissions, out = Path(scratch, "class"), Path(scratch, "out")
        submissions.mkdir()
        for program in programs:
            shutil.copyfile(program, submissions / program.name)
        command = [sys.executable, "-m", "repairer", "batch", submissions, "--out", out]
        command += ["--tests", assignment / "tests", "--reference", assignment / "reference.py"]
        command += ["--peers", assignment / "correct", "--jobs", str(jobs), "--effort", effort]
        started = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True)
        seconds = time.perf_counter() - started
        if done.returncode:
            sys.exit(done.stderr)
        return seconds, (out / "results.jsonl").read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("assignment", type=Path)
    parser.add_argument("--size", type=int, default=6, help="programs in a small batch")
    parser.add_argument("--effort", default="normal")
    args = parser.parse_args()
    programs = sample(args.assignment / "wrong", FACTOR * args.size)

    def measure(some: list[Path], jobs: int) -> tuple[float, bytes]:
        return run(args.assignment, some, jobs, args.effort)

    with tempfile.TemporaryDirectory() as cache:
        os.environ["REPAIR_CACHE_DIR"] = cache
        measure(programs[:1], 1)  # fills the cache, so that no timed run pays for that alone
        small = statistics.fmean(measure(programs[n::FACTOR], 2)[0] for n in range(FACTOR))
        (two, by_two), (one, by_one) = measure(programs, 2), measure(programs, 1)
    print("| Submissions | Workers | Seconds |\n|---|---|---|")
    print(f"| {args.size} | 2 | {small:.1f} |")
    print(f"| {len(programs)} | 2 | {two:.1f} |\n| {len(programs)} | 1 | {one:.1f} |\n")
    print(f"Ten times the submissions take {two / small:.1f} times as long.")
    print(f"Two workers are {one / two:.2f} times as fast as one.")
    print(f"Their results are {'the same' if by_one == by_two else 'DIFFERENT'}.")


if __name__ == "__main__":
    main()
