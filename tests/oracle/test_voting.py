import pytest

from repairer.oracle.to_cases import Answered, Input
from repairer.oracle.variety import varied
from repairer.oracle.voting import by_majority, weighed

CALL = Input("call", "f(1)")


@pytest.mark.parametrize(
    ("votes", "kept"),
    [
        ([], True),
        (["2"], True),
        (["1.0"] * 11 + ["2"] * 8, True),
        (["1"] * 9 + ["2"] * 10, False),
        (["1"] + ["2"] * 5, False),
        (["1"] * 3 + [None] * 9, False),
    ],
)
def test_the_reference_stands_unless_peers_split_or_outvote_it(votes, kept):
    rows = [Answered(CALL, "1")]
    assert weighed(rows, [[vote] for vote in votes]) == (rows if kept else [])


def test_an_edge_needs_many_peers_and_all_the_sound_ones():
    rows = [Answered(CALL, "1"), Answered(Input("call", "f(0)", "zero"), "0")]
    agreeing = [["1", "0"]] * 9
    assert weighed(rows, agreeing) == rows
    assert weighed(rows, [*agreeing, ["7", "7"]]) == rows
    doubted = [rows[0], rows[1]._replace(doubtful=True)]
    assert weighed(rows, [*agreeing, ["1", None]]) == doubted
    assert weighed(rows, agreeing[:3]) == doubted
    assert weighed(rows, [], allowed={"zero"}) == rows
    assert weighed(rows, [["1", None]] * 9, allowed={"zero"}) == rows[:1]


@pytest.mark.parametrize(
    ("votes", "answers"),
    [(["a\n", "a  \n", "a", "b"], ["a\n"]), (["a", "a"], []), (["a"] * 3 + ["b"] * 2, [])],
)
def test_peers_alone_need_a_clear_majority_of_three(votes, answers):
    rows = by_majority([Input("stdin", "1\n")], [[vote] for vote in votes])
    assert [row.answer for row in rows] == answers


def test_a_rare_kind_comes_early_and_large_items_are_not_left_out():
    chosen = varied(range(1000), lambda n: n == 777, int, 20)
    assert chosen[:2] == [0, 777]
    assert len(set(chosen)) == 20
    assert max(chosen) > 900
