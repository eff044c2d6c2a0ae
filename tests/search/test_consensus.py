"""Edits of the lines that correct programs share wait for those of the student's odd ones."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repairing import repaired

from repairer.core.search import Candidate, Lead
from repairer.core.verdict import Failure, Outcome, Verdict
from repairer.engine.options import Options
from repairer.search.consensus import Consensus

STUDENT = "size = 1\nsize *= 2\nsize += 3\nprint(size)\nprint(size)\n"
CORRECT = ("n = 1\nn *= 2\nn += 4\nprint(n)\n", "self.n *= 2\nprint(self.n)\n")


def lead(*outcomes):
    return Lead(STUDENT, (), Verdict(outcomes))


def cost_of(old, new, correct=CORRECT, outcomes=()):
    edit = Candidate(STUDENT.replace(old, new, 1), "mutation", 1)
    [reranked] = Consensus(correct).reranked(lead(*outcomes), iter([edit]))
    return reranked.cost


def test_a_line_is_dearer_to_change_the_more_programs_have_it_under_any_names():
    rare = (*CORRECT, *["n *= 2\n"] * 8)
    assert (
        1 == cost_of("+= 3", "+= 5") < cost_of("= 1", "= 0", rare) < cost_of("*= 2", "*= 3", rare)
    )


def test_an_edit_costs_no_more_where_the_shared_lines_stay():
    assert cost_of("size *= 2\nsize += 3", "size += 3\nsize *= 2") == 1
    assert cost_of("size *= 2\n", "size *= 2\nsize -= 1\n") == 1
    assert cost_of("size *= 2", "other *= 2") == 1


def test_a_line_that_is_there_once_too_often_goes_for_nothing():
    assert cost_of("print(size)\n", "") == 1 < cost_of("print(size)\nprint(size)\n", "")


def test_a_line_that_crashes_gets_no_credit_for_being_usual():
    crash = Outcome("raised", failure=Failure(("TypeError",), "", (2,)))
    assert cost_of("*= 2", "*= 3", outcomes=[crash]) == 1 < cost_of("= 1", "= 0", outcomes=[crash])


@given(st.lists(st.tuples(st.sampled_from(["1", "2", "3", "\n"]), st.floats(0, 5))))
def test_every_edit_comes_once_and_the_cheapest_first(edits):
    ordered = sorted(edits, key=lambda edit: edit[1])
    given = [Candidate(STUDENT.replace(old, "7"), str(n), c) for n, (old, c) in enumerate(ordered)]
    found = list(Consensus(CORRECT).reranked(lead(), iter(given)))
    assert sorted(one[:2] for one in found) == sorted(one[:2] for one in given)
    assert [one.cost for one in found] == sorted(one.cost for one in found)


@pytest.mark.parametrize(("old", "new"), [("3 + 2", "3 + 3"), ("price + 4", "price + 5")])
def test_of_two_edits_that_no_case_tells_apart_the_one_in_the_odd_line_wins(old, new):
    source = "def fare(stops):\n    price = stops * 3 + 2\n    return price + 4\n"
    right = source.replace(old, new)
    record = repaired(
        source,
        [("fare(1)", "10"), ("fare(4)", "19")],
        statement="A ride has up to 5 stops.",
        reference=right.replace("price", "due"),
        options=Options(proposers=("mutation",)),
    )
    assert record.repaired_source == right
