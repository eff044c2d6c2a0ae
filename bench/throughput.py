"""Candidates tested per processor second, beside the limits on either side in the same run.

Every candidate is a distinct text, and runs to its first failing test. Times are those of all our
processes, their start included. Needs Linux.

    python bench/throughput.py
"""

import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType

from repairer.sandbox import Sandbox, collect_cases
from repairer.suites import load_suite

PROGRAM = '''\
class Stock:
    """The goods in a shop, with prices in cents."""

    def __init__(self, capacity):
        self.capacity = capacity
        self.counts = {}
        self.prices = {}
        self.takings = 0

    def size(self):
        total = 0
        for count in self.counts.values():
            total += count
        return total

    def add(self, name, count, price):
        if count <= 0 or price < 0:
            raise ValueError("bad delivery")
        if self.size() + count > self.capacity:
            raise ValueError("no room")
        self.counts[name] = self.counts.get(name, 0) + count
        self.prices[name] = price

    def quote(self, name, count):
        cost = self.prices[name] * count
        if count >= 10:
            cost -= cost // 10
        elif count >= 5:
            cost -= cost // 20
        return cost

    def sell(self, name, count):
        if self.counts.get(name, 0) < count:
            raise ValueError("too few")
        self.takings += self.quote(name, count)
        self.counts[name] -= count
        if self.counts[name] == 0:
            del self.counts[name]
        return self.takings

    def value(self):
        total = 0
        for name, count in self.counts.items():
            total += count * self.prices[name]
        return total

    def running_low(self, limit):
        names = []
        for name, count in self.counts.items():
            if count < limit:
                names.append(name)
        return sorted(names)

    def dearest(self):
        best = None
        for name in self.counts:
            if best is None or self.prices[name] > self.prices[best]:
                best = name
        return best
'''
TESTS = """\
import pytest
from student import Stock

@pytest.fixture
def stock():
    made = Stock(30)
    for row in [("pen", 12, 100), ("ink", 3, 250), ("pad", 6, 80)]:
        made.add(*row)
    return made

@pytest.mark.parametrize("count, cost", [(1, 100), (4, 400), (5, 475), (9, 855), (10, 900)])
def test_quote(stock, count, cost):
    assert stock.quote("pen", count) == cost

@pytest.mark.parametrize("name, count, takings, size", [("ink", 3, 750, 18), ("pad", 1, 80, 20)])
def test_sell(stock, name, count, takings, size):
    assert stock.sell(name, count) == takings
    assert stock.size() == size

@pytest.mark.parametrize("count, price", [(0, 1), (1, -1), (10, 1)])
def test_refusal(stock, count, price):
    with pytest.raises(ValueError):
        stock.add("cap", count, price)

@pytest.mark.parametrize("limit, names", [(3, []), (4, ["ink"]), (7, ["ink", "pad"])])
def test_running_low(stock, limit, names):
    assert stock.running_low(limit) == names

@pytest.mark.parametrize("count, price, value, best", [(9, 0, 2430, "ink"), (1, 251, 2681, "cap")])
def test_value(stock, count, price, value, best):
    stock.add("cap", count, price)
    assert stock.value() == value
    assert stock.dearest() == best
"""
LITERAL_TESTS = "from student import f\n" + "".join(
    f"def test_{count}():\n    assert f({count}) == {cost}\n"
    for count, cost in [(1, 100), (4, 400), (5, 475), (9, 855), (10, 900)]
)
AS_FUNCTION = "\ndef f(n):\n    s = Stock(30)\n    s.add('a', 12, 100)\n    return s.sell('a', n)\n"
SWAPS = [["<", "<=", ">", ">=", "==", "!="], ["+", "-", "*", "//"], ["+=", "-=", "*="], list("012")]
CANDIDATES, BATCH, STEPS = 3000, 100, 2000


def mutants() -> list[str]:
    """Each has an operator or number changed, or two."""
    words, chance, found = re.split(r"(\s+)", PROGRAM), random.Random(0), {}
    choices = {old: swaps for swaps in SWAPS for old in swaps}
    edits = [(at, new) for at, old in enumerate(words) for new in choices.get(old, ())]
    while len(found) < CANDIDATES:
        changed = dict(chance.sample(edits, 2))
        found["".join(changed.get(at, word) for at, word in enumerate(words))] = None
    return list(found)


def rate(test: Callable[[list[str]], object], candidates: list[str]) -> float:
    start = sum(os.times()[:4])
    test(candidates)
    return len(candidates) / (sum(os.times()[:4]) - start)


def peaks(process: int) -> Iterator[int]:
    """The most kilobytes that it and each of its descendants has held."""
    yield from map(int, re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text()))
    for child in Path(f"/proc/{process}/task/{process}/children").read_text().split():
        yield from peaks(int(child))


def in_sandbox(folder: Path, candidates: list[str]) -> tuple[list[bool], int]:
    """Which pass, and the megabytes that it took."""
    with Sandbox(load_suite(folder)) as sandbox:
        assert sandbox.adopt(collect_cases(sandbox))
        passed = []
        for first in range(0, len(candidates), BATCH):
            batch, cases = candidates[first : first + BATCH], sandbox.suite.cases
            passed += [v.passed for v in sandbox.screen(batch, cases, patience=1, steps=STEPS)]
        return passed, sum(peaks(os.getpid())) >> 10


def directly(candidates: list[str]) -> list[bool]:
    """The same tests called in this process, with no limits, isolation or report."""
    tests = compile(TESTS.replace("@pytest.fixture\n", ""), "tests", "exec")

    def passes(candidate: str) -> bool:
        sys.modules["student"], names = ModuleType("student"), {}
        exec(candidate, vars(sys.modules["student"]))
        exec(tests, names)
        try:
            for test in (value for name, value in names.items() if name.startswith("test_")):
                for row in test.pytestmark[0].args[1]:
                    test(names["stock"](), *row)
        except (Exception, names["pytest"].fail.Exception):
            return False
        return True

    return list(map(passes, candidates))


def in_processes(folder: Path, candidates: list[str]) -> None:
    """At its best, with no plugins."""
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-Bm", "pytest", "-qx", "-p", "no:cacheprovider"]
    for candidate in candidates:
        (folder / "student.py").write_text(candidate)
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
        assert done.returncode in (0, 1)


def main() -> None:
    candidates, ours, theirs = mutants(), [], []
    assert directly([PROGRAM]) == [True]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "test_it.py").write_text(LITERAL_TESTS)
        literal = rate(lambda some: in_sandbox(folder, some), [c + AS_FUNCTION for c in candidates])
        (folder / "test_it.py").write_text(TESTS)
        rates = {
            "Called directly, with no sandbox": rate(
                lambda c: theirs.extend(directly(c)), candidates
            ),
            "In the sandbox": rate(lambda c: ours.extend(in_sandbox(folder, c)), candidates),
            "In the sandbox, on five literal tests": literal,
            "One pytest process each": rate(lambda c: in_processes(folder, c), candidates[:4]),
        }
    passed, megabytes = ours
    assert passed == theirs
    print("| Way of testing | Candidates a processor second |\n|---|---|")
    for way, per_second in rates.items():
        print(f"| {way} | {per_second:,.0f} |")
    print(f"\n{sum(passed)} of {len(passed)} pass. All processes together held {megabytes} MB.")


if __name__ == "__main__":
    main()
