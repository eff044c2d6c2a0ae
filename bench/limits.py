"""Time and memory of `repair` at the usual size of each input, and at ten times that.

    python bench/limits.py

The seconds are processor time, of the command and the children that it waits for, from an empty
cache. The task stays the same, so that only the size differs. Last come inputs past a limit.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from repairer.submissions import limits
from repairer.suites.loading import MAX_CASES

USUAL = {"lines": 100, "nesting": 40, "tests": 50, "peers": 750}
PAST = {
    "lines": limits.PROGRAM_LINES + 10,
    "nesting": limits.NESTING + 10,
    "tests": MAX_CASES + 1,
    "peers": limits.CLASS_PROGRAMS + 1,
}
RIGHT = """\
def total(numbers):
    {name} = 0
    for number in numbers:
        {name} += number
    return {name}
"""


def write_task(folder: Path, lines: int = 0, nesting: int = 0, tests: int = 5, peers: int = 3):
    padding = "".join(f"def step_{n}(x):\n    return x + {n}\n" for n in range(lines // 2))
    padding += "ONES = 1" + " + 1" * nesting + "\n"
    wrong = RIGHT.format(name="result").replace("= 0", "= 1")
    (folder / "student.py").write_text(padding + wrong)
    (folder / "reference.py").write_text(RIGHT.format(name="running"))
    (folder / "test_total.py").write_text(
        "from student import total\n"
        + "".join(f"def test_{n}():\n    assert total([{n}, 2]) == {n + 2}\n" for n in range(tests))
    )
    (folder / "peers").mkdir()
    for n in range(peers):
        (folder / "peers" / f"{n}.py").write_text(RIGHT.format(name=f"sum_{n}"))


def measure(**sizes: int) -> tuple[str, float, float]:
    """The record's status, the seconds, and the megabytes of the largest process."""
    command = [sys.executable, "-m", "repairer", "student.py", "--json", "--time-limit", "600"]
    command += ["--tests", "test_total.py", "--reference", "reference.py", "--peers", "peers"]
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as cache:
        write_task(Path(folder), **sizes)
        environment = {**os.environ, "REPAIR_CACHE_DIR": cache}
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        record = json.loads(process.stdout.read())
        usage = os.wait4(process.pid, 0)[2]
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    outcome = record["error"] or record["status"]
    return outcome, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / per_megabyte


def main() -> None:
    print("| Input | Size | Seconds | MB | Outcome |\n|---|---|---|---|---|")
    sizes = [(name, size * scale) for name, size in USUAL.items() for scale in (1, 10)]
    for name, size in [*sizes, *PAST.items()]:
        outcome, seconds, megabytes = measure(**{name: size})
        print(f"| {name} | {size:,} | {seconds:.1f} | {megabytes:.0f} | {outcome} |", flush=True)


if __name__ == "__main__":
    main()
