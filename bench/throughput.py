"""Candidates tested per second, against one pytest process per candidate in the same run.

Every candidate is a distinct text, so each is compiled. They are mutants of one small function, and
some of them loop for ever.

    python bench/throughput.py
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from repairer.sandbox import Sandbox
from repairer.suites import load_suite

TEMPLATE = """\
def position(x, items):
    low, high = {}, len(items){}
    while low {} high:
        middle = (low + high) // 2
        if items[middle] {} x:
            low = middle{}
        else:
            high = middle{}
    return {}
"""
OFFSETS = ["", " + 1", " - 1"]
ORDERS = ["<", "<=", ">", ">=", "!="]
CHOICES = ["01", OFFSETS, ORDERS, ORDERS, OFFSETS, OFFSETS, ["low", "high", "middle"]]
RIGHT = TEMPLATE.format(0, "", "<", "<", " + 1", "", "low")
STEPS, BATCH, CASES = 2000, 200, 10

LIFTED = "def test_{0}():\n    assert position({0}, [1, 3, 5, 7, 9]) == {1}\n"
NATIVE = "def test_{0}():\n    assert position({0}, list(range(1, 10, 2))) == {1}\n"


def write_tests(folder: Path, form: str) -> None:
    tests = [form.format(x, x // 2) for x in range(CASES)]
    (folder / "test_it.py").write_text("\n".join(["from student import position", *tests]))


def rate(test: Callable[[Sequence[str]], object], candidates: Sequence[str]) -> float:
    start = time.perf_counter()
    for first in range(0, len(candidates), BATCH):
        test(candidates[first : first + BATCH])
    return len(candidates) / (time.perf_counter() - start)


def sandbox_rate(folder: Path, candidates: Sequence[str], patience: int | None) -> float:
    suite = load_suite(folder)
    with Sandbox(suite) as sandbox:
        assert sandbox.confirm(RIGHT).passed and sandbox.screen([RIGHT], suite.cases)[0].passed
        return rate(
            lambda batch: sandbox.screen(batch, suite.cases, patience=patience, steps=STEPS),
            candidates,
        )


def process_rate(folder: Path) -> float:
    """At its best: no plugins, and a program that does not loop."""
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-qx", "-p", "no:cacheprovider"]

    def test(batch: Sequence[str]) -> None:
        for candidate in batch:
            (folder / "student.py").write_text(candidate)
            subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)

    return rate(test, [RIGHT] * 8)


def main() -> None:
    mutants = [TEMPLATE.format(*choice) for choice in itertools.product(*CHOICES)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_tests(folder, NATIVE)
        native = sandbox_rate(folder, mutants[::20], 1)
        write_tests(folder, LIFTED)
        rates = {
            "Fast path, to the first failure": sandbox_rate(folder, mutants, 1),
            f"Fast path, all {CASES} tests": sandbox_rate(folder, mutants, None),
            "Native pytest tests, to the first failure": native,
            "One pytest process each": (baseline := process_rate(folder)),
        }
    print("| Way of testing | Candidates a second | Ratio |\n|---|---|---|")
    for way, per_second in rates.items():
        print(f"| {way} | {per_second:,.1f} | {per_second / baseline:,.0f} |")


if __name__ == "__main__":
    main()
