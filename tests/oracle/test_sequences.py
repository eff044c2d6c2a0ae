"""Sequences of calls, varied from those that tests make on the reference's objects."""

from pathlib import Path

import pytest

from repairer import load_assignment, repair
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


TEAMS = """\
class Player:
    def __init__(self, name, age):
        self.name, self.age, self.rival = name, age, None

def pair(rows):
    one, other = (Player(name, age) for name, age in rows)
    one.rival, other.rival = other, one
    return [one, other]
"""
TEAM_TESTS = """\
from teams import Player, pair
def test_player():
    player = Player("Al", 9)
    assert player.age == 9 and player.name == "Al"
def test_pair():
    assert all(player.rival for player in pair([("Bo", 7), ("Cy", 8)]))
"""


@pytest.mark.parametrize(
    ("right", "wrong"), [("Player(name, age)", "Player(name, 0)"), ("= other, one", "= one, other")]
)
def test_the_objects_in_a_returned_list_are_looked_at(tmp_path, right, wrong):
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/test_teams.py").write_text(TEAM_TESTS)
    (tmp_path / "reference.py").write_text(TEAMS)
    (tmp_path / "assignment.toml").write_text('tests = "tests"\nreference = "reference.py"\n')
    record = repair(TEAMS.replace(right, wrong), load_assignment(tmp_path))
    assert record.status == "already_correct" and record.agrees_with_reference is False
