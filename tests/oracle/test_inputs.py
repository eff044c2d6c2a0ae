import ast
import re
import subprocess
import sys

import pytest

from repairer.core.assignment import Assignment
from repairer.core.cache import Cache
from repairer.core.deadline import Deadline
from repairer.core.errors import InputError, OutOfTime
from repairer.core.suite import Case, Suite
from repairer.oracle import generate_inputs
from repairer.oracle.strategy import draw_from_strategy

TYPED = Suite("io", (Case("a", "stdin", "3 140\n"), Case("b", "stdin", "700 2\n", hidden=True)))
NATIVE = Suite("pytest", (Case("test_it", "native", "test_it.py::test_it"),))
IMPORT = "from hypothesis import strategies as st\n"

ELSEWHERE = """
import sys
from pathlib import Path
from repairer.core.assignment import Assignment
from repairer.core.cache import Cache
from repairer.core.suite import *
from repairer.oracle import generate_inputs
for cache in Cache(Path("cache")), Cache():
    print(generate_inputs(Assignment({suite!r}), None, cache))
print("hypothesis" in sys.modules)
"""


def test_inputs_are_the_same_warm_or_cold_in_any_process(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cases = generate_inputs(Assignment(TYPED), None, Cache(tmp_path / "cache"))
    script = ELSEWHERE.format(suite=TYPED)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.splitlines() == [str(cases), str(cases), "False"]
    assert [path.name for path in tmp_path.iterdir()] == ["cache"]
    assert 200 <= len({case.given for case in cases}) <= 300
    assert all(re.fullmatch(r"\d+ \d+\n", case.given) for case in cases)
    assert all(case.generated and case.hidden and not case.expected for case in cases)


def test_native_cases_alone_give_nothing():
    assert generate_inputs(Assignment(NATIVE), None, Cache()) == ()


def test_a_strategy_serves_a_suite_with_no_examples():
    strategy = IMPORT + "print('noise')\ncalls = {'half': st.tuples(st.integers(10, 19))}"
    cases = generate_inputs(Assignment(NATIVE, strategy=strategy), None, Cache())
    assert sorted(case.given for case in cases) == [f"half({n})" for n in range(10, 20)]


def test_a_strategy_replaces_only_the_functions_that_it_names():
    strategy = IMPORT + "calls = {'f': st.just((-1,))}"
    suite = Suite("pytest", (Case("f", "call", "f(3)", "1"), Case("g", "call", "g(4)", "2")))
    cases = generate_inputs(Assignment(suite, strategy=strategy), None, Cache())
    calls = [ast.parse(case.given, mode="eval").body for case in cases]
    assert [ast.unparse(call) for call in calls if call.func.id == "f"] == ["f(-1)"]
    assert any(call.func.id == "g" for call in calls)


@pytest.mark.parametrize(
    ("strategy", "cause"),
    [
        ("stdin = (", "SyntaxError"),
        ("x = 1", "neither"),
        ("stdin = 'text'", "not a strategy"),
        ("calls = [1]", "must be a dict"),
        ("stdin = st.integers()", "must give text"),
        ("stdin = st.nothing()", "Unsatisfiable"),
        ("calls = {'f': st.integers()}", "tuple of arguments"),
        ("calls = {'f': st.tuples(st.builds(object))}", "literals"),
    ],
)
def test_a_broken_strategy_is_explained(strategy, cause):
    with pytest.raises(InputError, match=cause):
        draw_from_strategy(IMPORT + strategy, 0)


def test_the_explanation_is_one_line():
    assignment = Assignment(NATIVE, strategy="\nraise ValueError('two\\nlines')")
    with pytest.raises(InputError, match=r"^the strategy .*: line 2: ValueError: two lines$"):
        generate_inputs(assignment, None, Cache())


def test_a_run_cut_short_stores_nothing(tmp_path):
    assignment = Assignment(NATIVE, strategy="import time\ntime.sleep(30)")
    with pytest.raises(OutOfTime):
        generate_inputs(assignment, None, Cache(tmp_path), deadline=Deadline.after(0.1))
    assert list(tmp_path.iterdir()) == []
