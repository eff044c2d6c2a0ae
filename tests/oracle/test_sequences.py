"""Sequences of calls, varied from those that tests make on the reference's objects."""

from pathlib import Path

import pytest

from repairer import load_assignment
from repairer.core.deadline import NEVER
from repairer.core.search import function_of
from repairer.engine.engine import Engine

ASSIGNMENT = Path(__file__).parents[2] / "assignments/bank-account"
REFERENCE = (ASSIGNMENT / "reference.py").read_text()


@pytest.fixture(scope="module")
def failures():
    """How many tests a program fails, and how many fair generated cases."""
    with Engine(load_assignment(ASSIGNMENT)) as engine:
        prepared = engine.prepared
        prepared.validate_tests(NEVER)
        fair = [case for case in prepared.extra_cases(NEVER).generated if not case.doubtful]
        assert fair
        assert not any(map(function_of, fair))
        groups = prepared.assignment.suite.cases, fair
        yield lambda text: [sum(prepared.runner().screen([text], g)[0].failures) for g in groups]


def test_a_fault_that_needs_another_order_of_calls_is_exposed(failures):
    forgetful = REFERENCE.replace("history.append(change)", "history[1:] = [change]")
    tests, generated = failures(forgetful)
    assert tests == 0
    assert generated > 0


def test_what_no_test_looks_at_may_differ(failures):
    chatty = REFERENCE.replace("self._record(amount)", "self._record(amount)\n        return 'ok'")
    assert failures(chatty.replace("owner", "name").replace("enough", "so much")) == [0, 0]
