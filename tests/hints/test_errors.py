"""Errors behind the first, found by running the program with parts of its patch."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repairer.engine.explainer import diagnose_statically
from repairer.source.hunks import apply, cut, parts_of
from repairer.submissions.submission import Submission

RIGHT = "n = int(input())\ntwice = 4 * n // 2\nprint(twice)\n"


def errors(diagnosis):
    return [(error.label, error.line) for error in diagnosis.errors]


def test_each_error_is_uncovered_in_turn(doubling):
    found = doubling.diagnosis(
        "# mine\nn = input(\n  twice = 4 * n // 3\nprint(twise)\n", "# mine\n" + RIGHT
    )
    assert errors(found) == [
        ("syntax", 2),
        ("indentation", 3),
        ("type", 3),
        ("name", 4),
        ("logic", 3),
    ]
    assert found.labels == ("syntax", "indentation", "type", "name", "logic")
    assert [(mistake.name, mistake.line) for mistake in found.mistakes] == [
        ("unbalanced_brackets", 2),
        ("bad_indentation", 3),
        ("input_not_converted", 2),
        ("misspelt_name", 4),
        ("wrong_constant", 3),
    ]


def test_lines_are_the_students_after_the_patch_adds_some(doubling):
    found = doubling.diagnosis(
        "n = math.floor(float(input()))\nprint([n * 2][1])\n",
        "import math\nn = math.floor(float(input()))\nprint([n * 2][0])\n",
    )
    assert errors(found) == [("name", 1), ("index", 2)]


def test_a_crash_of_half_the_patch_is_not_the_students(doubling):
    found = doubling.diagnosis(
        "a = int(input())\nb = a + 'x'\nprint(b)\n", "a = int(input())\nc = a + a\nprint(c)\n"
    )
    assert found.labels == ("type",)


def test_a_rewrite_does_not_speak_for_the_students_text(doubling):
    found = doubling.diagnosis(
        "n = int(input()\nprint(n * 2)\n", "for k in map(int, input().split()):\n    print(k + k)\n"
    )
    assert errors(found) == [("syntax", 1)]
    assert found.mistakes[0].name == "unbalanced_brackets"


def test_a_crash_behind_a_wrong_condition_is_found(doubling):
    found = doubling.diagnosis(
        "n = int(input())\nif n < 0:\n    print(m * 2)\n",
        "n = int(input())\nif n > 0:\n    print(n * 2)\n",
    )
    assert errors(found) == [("logic", 2), ("name", 3)]


def test_a_slow_right_program_is_not_a_logic_error(doubling):
    slow = "n = int(input())\nfor i in range(9000):\n    pass\nprint(n * 2"
    assert doubling.diagnosis(slow, slow + ")").labels == ("syntax",)


def test_with_no_repair_the_errors_are_those_that_can_be_seen(doubling):
    found = doubling.diagnosis("n = int(input()\nif n > 4\n    print([][n])\n")
    assert errors(found) == [("syntax", 1), ("syntax", 2), ("index", 3), ("logic", None)]


def unrun(source):
    return diagnose_statically(Submission.from_text("student.py", source))


def test_with_no_tests_parse_errors_and_unbound_names_are_found():
    found = unrun("def f(xs)\n    for x in xs:\n        total += x\n    return totl\n")
    assert errors(found) == [("syntax", 1), ("unbound_local", 3), ("name", 4)]


@pytest.mark.parametrize(
    "source",
    [
        "for i in range(3):\n    if i:\n        print(last)\n    last = i\n",
        "from math import *\nprint(pi)\n",
        "t = 0\ndef f():\n    global t\n    t += 1\n",
        "match [1]:\n    case [a, *b]:\n        print(a, b, [c for c in b], lambda d: d)\n",
    ],
)
def test_with_no_tests_a_sound_program_gets_no_error(source):
    found = unrun(source)
    assert (found.label, found.errors) == ("none", ())
    assert "not run" in found.message


SIMPLE = st.sampled_from(
    ["x = 1", "x = f(y)", "y += x", "print(x, 'a')  # note", "return(x)", "f(x)"]
)
HEADER = st.sampled_from(["if x:", "while not y:", "for x in f(y):"])
BLOCK = st.recursive(
    st.lists(SIMPLE, min_size=1, max_size=3),
    lambda inner: st.builds(lambda a, h, b: [*a, h, *("  " + x for x in b)], inner, HEADER, inner),
    max_leaves=4,
).map("\n".join)


@given(BLOCK, BLOCK)
def test_all_the_pieces_make_the_patch(source, patched):
    rebuilt = apply(source, parts_of(cut(source, patched))).source
    assert ast.dump(ast.parse(rebuilt)) == ast.dump(ast.parse(patched))
