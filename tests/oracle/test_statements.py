"""Inputs keep what a statement says, and are doubtful where it says more than can be checked."""

import pytest

from repairer.oracle.generate import draw_inputs
from repairer.oracle.shapes.base import Context
from repairer.oracle.statement.prose import read_prose
from repairer.oracle.to_cases import UNCHECKED


def drawn(statement, *examples, kind="stdin"):
    return draw_inputs([(kind, one, "x") for one in examples], statement, 0, Context())


def task(form, *constraints):
    listed = "".join(f"- {one}\n" for one in constraints)
    return f"Input\n\nIt has this format:\n{form}\n\nOutput\n\nA line.\n\nConstraints\n\n{listed}"


def rows(text):
    return [
        [int(w) if w.lstrip("-").isdigit() else w for w in line.split()]
        for line in text.splitlines()
    ]


def is_simple_graph(head, *edges):
    n, m = head
    return len(edges) == len(set(map(tuple, edges))) == m and all(1 <= a < b <= n for a, b in edges)


TASKS = {
    "graph": (
        task(
            "N M\nu_1 v_1\n\\vdots\nu_M v_M",
            r"2 \leq N \leq 10^{5}",
            r"0 \le M \le \frac{N(N-1)}{2}",
            r"1 \leq u_i \lt v_i \leq N",
            r"(u_i, v_i) \neq (u_j, v_j) if i \neq j.",
            "All input values are integers.",
        ),
        "4 2\n1 2\n3 4\n",
        is_simple_graph,
    ),
    "permutation": (
        task(
            "N\nP_1 P_2 … P_N", "1 ≤ N ≤ 50", r"(P_1,\dots,P_N) is a permutation of (1,2,\dots,N)."
        ),
        "3\n2 3 1\n",
        lambda n, p: sorted(p) == list(range(1, n[0] + 1)),
    ),
    "ragged and increasing": (
        task(
            "N\nK _ 1 A _ {1,1} \\ldots A _ {1,K _ 1}\n:\nK _ N A _ {N,1} \\ldots A _ {N,K _ N}",
            r"1\leq N,K_i\leq 9",
            r"-5\leq A_{i,1}<A_{i,2}<\cdots<A_{i,K_i}\leq 20\ (1\leq i\leq N)",
        ),
        "2\n2 -1 3\n1 7\n",
        lambda n, *lines: (
            len(lines) == n[0]
            and all(k == len(a) and a == sorted(set(a)) and a[0] >= -5 for k, *a in lines)
        ),
    ),
    "grid": (
        task(
            "H W\nC_{1,1}C_{1,2}\\ldots C_{1,W}\n\\vdots\nC_{H,1}C_{H,2}\\ldots C_{H,W}",
            r"1 \leq H, W \leq 6",
            r"HW \geq 2",
            "C_{i,j} is # or ..",
        ),
        "2 3\n#..\n..#\n",
        lambda size, *grid: [len(row[0]) for row in grid] == [size[1]] * size[0] and size != [1, 1],
    ),
    "strings": (
        task(
            "N K\nS",
            "N and K are integers between 2 and 8, inclusive.",
            "K < N",
            "S is a string of length 2N consisting of a and b.",
        ),
        "3 2\nabbaab\n",
        lambda head, s: 2 <= head[1] < head[0] <= 8 and len(s[0]) == 2 * head[0],
    ),
}


@pytest.mark.parametrize("name", TASKS)
def test_every_input_keeps_the_format_and_the_constraints(name):
    statement, example, is_valid = TASKS[name]

    inputs = drawn(statement, example)

    assert len(inputs) > 50
    assert {each.edge for each in inputs} == {None}
    assert [each.given for each in inputs if not is_valid(*rows(each.given))] == []
    assert min(len(each.given) for each in inputs) < len(example) + 2


@pytest.mark.parametrize(
    "statement",
    [
        task("N M\nu_1 v_1\n...\nu_M v_M", "2 <= N <= 9", "The graph is connected."),
        task("N M\nu_1 v_1\n...\nu_M v_M", "2 <= N <= 9")
        + "\nNote\nIf there are several, print any.",
        task("N M\nquery_1\n...\nquery_M", "2 <= N <= 9"),
        task("N M\nu_1 v_1\n...\nu_M v_M", "N <= 9^9^9^9", "__import__('os') < N"),
    ],
)
def test_a_rule_that_cannot_be_checked_makes_every_input_unchecked(statement):
    assert {each.edge for each in drawn(statement, "4 2\n1 2\n3 4\n")} == {UNCHECKED}


def test_with_no_statement_a_relation_that_every_test_keeps_is_kept():
    inputs = drawn("", "7 6 1 3\n", "10 3 2 9\n", "90 23 67 45\n", "4 1 4 2\n")
    fair = [rows(each.given)[0] for each in inputs if each.edge is None]
    assert len(fair) > 50
    assert all(len({x, y, z}) == 3 and max(x, y, z) <= n for n, x, y, z in fair)


def test_a_stated_range_bounds_the_value_that_it_fits():
    inputs = drawn("The floor is between 2 and 14.", "f(3, 500)", "f(13, 70)", kind="call")
    floors, weights = zip(*(eval(each.given[1:]) for each in inputs), strict=True)
    assert (min(floors), max(floors)) == (2, 14)
    assert max(weights) > 500


def test_free_text_is_tried_with_blanks_at_its_edges():
    inputs = drawn("", "f('one two')", "f('Hello there you')", kind="call")
    padded = {each.edge for each in inputs if "(' " in each.given or " ')" in each.given}
    assert padded == {"blanks"}


@pytest.mark.parametrize(
    ("statement", "allowed", "excluded"),
    [
        ("The list may be empty.", {"empty"}, set()),
        ("You may assume that the list is not empty.", set(), {"empty"}),
        ("n is a non-negative integer.", {"zero"}, {"negative"}),
        ("n is a <b>positive</b> integer.", set(), {"zero", "negative"}),
        ("Numbers may be positive or negative.", {"negative"}, set()),
        ("Ignore leading whitespace. No two names are equal.", {"blanks"}, {"ties"}),
    ],
)
def test_words_allow_or_exclude_an_edge(statement, allowed, excluded):
    assert read_prose(statement)[:2] == (allowed, excluded)


@pytest.mark.parametrize(
    ("constraints", "is_fair"),
    [
        ("1 <= A, B <= 500", True),
        ("1 <= A + B <= 500", False),
        ("1 <= A, B <= 500\nA is odd", False),
    ],
)
def test_a_lone_range_leaves_inferred_inputs_fair(constraints, is_fair):
    inputs = drawn(f"Add them.\n\nConstraints:\n{constraints}\n", "3, 41\n", "17, 2\n", "5, 5\n")

    assert any(each.edge is None for each in inputs) == is_fair
    assert all(1 <= int(n) <= 500 for each in inputs for n in each.given.split(","))
