"""Hints with no model."""

import json
from dataclasses import asdict, replace

import pytest
from repairing import suite_of

from repairer.core.assignment import Assignment
from repairer.core.deadline import Deadline
from repairer.core.suite import Case, Suite
from repairer.engine.teaching import build_ladder
from repairer.hints.leaks import Secrets
from repairer.submissions.submission import Submission

WRONG = """\
def total(xs):
    t = 0
    for i in range(1, len(xs)):
        t += xs[i]
    return t
"""
RIGHT = WRONG.replace("range(1,", "range(0,")


def texts(ladder):
    return [hint.text for hint in ladder.hints]


def test_a_question_then_a_place_then_a_kind_of_change(totalling):
    ladder = totalling.ladder(WRONG, RIGHT)
    assert [(hint.level, hint.line) for hint in ladder.hints] == [(1, None), (2, 3), (3, 3)]
    question, place, change = texts(ladder)
    # total([4]) is shorter, and its loop makes no pass to look at.
    assert question.startswith("total([5, 5, 1]) returns 6, and should return 11.")
    assert question.endswith("?") and "line" not in question
    assert place.startswith("On line 3, `i` takes 1, 2.") and place.endswith("?")
    assert change.startswith("Try `list(range(") and "`range(1, len(xs))`" in change
    assert [(m.name, m.concept) for m in ladder.mistakes] == [("off_by_one", "boundaries")]


def test_a_correct_program_gets_none(totalling):
    ladder = totalling.ladder(RIGHT)
    assert (ladder.hints, ladder.bug) == ((), None)


def test_the_example_shows_the_mistake_that_is_taught(classroom):
    room = classroom(Assignment(suite_of([("sign(0)", "0"), ("sign(1234)", "1")])))
    source = "def sign(n):\n    if n > 0:\n        return 2\n    return -1 if n <= 0 else 0\n"
    ladder = room.ladder(source, source.replace("2", "1").replace("<=", "<"))
    assert texts(ladder)[0].startswith("sign(1234) returns 2")  # though sign(0) is shorter
    assert ladder.hints[1].line == 3


@pytest.mark.parametrize(
    ("body", "line", "advice"),
    [
        ("print(sum(xs))", 2, "hand a value to the code that called it"),
        ("pass", 2, "`total` has still to be written"),
        ("n = len(xs)\n    return xs[n]", 3, "one less than the length"),
        ("result = sum(xs)\n    return reslt", 3, "letter for letter"),
        ("if xs:\n        return 7\n    return 0", 3, "when this branch should run"),
    ],
)
def test_with_no_repair_hints_come_from_the_failing_test(totalling, body, line, advice):
    ladder = totalling.ladder(f"def total(xs):\n    {body}\n")
    assert "total([1, 2])" in texts(ladder)[0]
    assert ladder.hints[1].line == line
    assert advice in texts(ladder)[2]


@pytest.mark.parametrize(
    ("result", "advice"),
    [
        ("tuple(xs)", "has to be a list, and yours is a tuple"),
        ("xs", "their order is not"),
        ("[xs]", "the wrong kind of item"),
        ("xs[1:]", "lacks 1"),
        ("[2.0]", "lacks 1"),
        ("xs + xs", "has 1 once too often"),
    ],
)
def test_with_no_repair_the_result_is_contrasted_with_the_right_one(classroom, result, advice):
    room = classroom(Assignment(suite_of([("flip([1, 2])", "[2, 1]")])))
    assert advice in texts(room.ladder(f"def flip(xs):\n    return {result}\n"))[2]


def test_a_return_that_moves_with_other_lines_is_pointed_at_itself(totalling):
    right = RIGHT.replace("    return t", "    t = int(t)\n    return t")
    wrong = RIGHT.replace("    return t", "        t = int(t)\n        return t")
    ladder = totalling.ladder(wrong, right)
    assert ladder.hints[1].line == 6 and "`return` ends the whole function" in texts(ladder)[2]


def test_a_crash_on_none_is_put_in_those_words(totalling):
    ladder = totalling.ladder("def total(xs):\n    return xs.sort().real\n")
    assert "`xs.sort()` is None" in texts(ladder)[1]


def test_a_return_that_crashes_on_empty_input_is_not_called_a_wrong_value(classroom):
    room = classroom(Assignment(suite_of([("size([])", "0"), ("size([4])", "1")])))
    source = "def size(xs):\n    for i, x in enumerate(xs):\n        pass\n    return i + 1\n"
    assert "`xs` is empty" in texts(room.ladder(source, source.replace("i + 1", "len(xs)")))[2]


def test_a_line_that_the_example_never_runs_is_not_blamed(classroom):
    room = classroom(Assignment(suite_of([("run([1, 2])", "2"), ("run([1, 0, 2])", "1")])))
    wrong = """
        def run(xs):
            n = 0
            if xs:
                for x in xs:
                    n += 1
                    if not x:
                        break
                return n - 1
    """
    right = """
        def run(xs):
            n = 0
            if xs:
                for x in xs:
                    n += 1
                    if not x:
                        return n - 1
                n += 1
                return n - 1
    """
    assert room.ladder(wrong, right).hints[1].line == 4  # the loop, and not its `break`


@pytest.mark.parametrize(
    ("line", "form"),
    [
        ("for i in range i = i + 1", "A `for` line"),
        ("except:\n    pass", "the block of a `try`"),
        ("a = 0, b = 0", "a line of its own"),
    ],
)
def test_an_unreadable_line_with_no_named_mistake_gets_the_rule_for_its_kind(doubling, line, form):
    right = "n = int(input())\nprint(n * 2)\n"
    assert form in texts(doubling.ladder(f"n = int(input())\n{line}\n", right))[2]


def test_an_omission_beyond_a_loop_is_not_placed_inside_it(totalling):
    place = totalling.ladder(RIGHT.replace("    return t\n", ""), RIGHT).hints[1]
    assert "missing after the loop that ends at line 4" in place.text


def test_a_lambdas_parameter_is_not_shown(totalling):
    source = "def total(xs):\n    return max(map(lambda x: x, xs))\n"
    place = totalling.ladder(source, source.replace("max", "sum")).hints[1]
    assert "`xs` is [1, 2]" in place.text and "`x` is" not in place.text


def test_with_no_repair_wrong_output_is_traced_to_its_print(classroom):
    room = classroom(Assignment(suite_of([("2\n", "a\nb 2\nc\n")])))
    ladder = room.ladder("n = input()\nprint('a')\nprint('b' + n)\nprint('c')\n")
    assert ladder.hints[1].line == 3
    assert "puts a space between its values" in texts(ladder)[2]


def test_with_no_time_left_there_is_still_a_ladder(totalling):
    ladder = totalling.ladder(WRONG, RIGHT, Deadline.after(0))
    assert [hint.line for hint in ladder.hints] == [None, 3, 3]


def test_a_notebook_is_pointed_into_by_cell(doubling):
    cells = [{"cell_type": "code", "source": s} for s in ("n = int(input())", "d = n\nprint(dd)")]
    submission = Submission.from_text("hw.ipynb", json.dumps({"cells": cells, "nbformat": 4}))
    record = doubling.engine.repair(submission)
    place = build_ladder(doubling.engine, submission, record).hints[1]
    assert (place.line, place.cell) == (2, 2)
    assert "line 2 of cell 2" in place.text


def test_the_fingerprint_follows_the_bug_and_not_the_text(totalling):
    def bug(edit):
        return totalling.ladder(edit(WRONG), edit(RIGHT)).bug

    same = bug(lambda text: text)
    assert bug(lambda text: "# try 2\n\ndef other():\n    return 1\n" + text) == same
    assert bug(lambda text: text.replace("xs", "values").replace("t = 0", "t = 0  # sum")) == same
    assert totalling.ladder(WRONG, WRONG.replace("range(1,", "range(1 - 1,")).bug == same
    assert totalling.ladder(RIGHT.replace("t = 0", "t = 1"), RIGHT).bug != same


HIDDEN = Case("giant_case", "stdin", "90210\n", "180420\n", hidden=True)
SHOWN = Case("small", "stdin", "3\n", "6\n")


@pytest.mark.parametrize(
    "misbehaviour",
    [
        "print(n * 2 if n < 9 else n * 7)",
        "assert n < 9, n * 7\nprint(n * 2)",
        "if n > 9:\n    raise type(f'E{n * 7}', (Exception,), {})\nprint(n * 2)",
        "import math\nprint(getattr(math, 'kept', 0))\nmath.kept = n * 7",
    ],
)
def test_nothing_of_a_hidden_test_is_shown(classroom, misbehaviour):
    room = classroom(Assignment(Suite("pairs", (HIDDEN, SHOWN))))
    ladder = room.ladder(f"n = int(input())\n{misbehaviour}\n", "n = int(input())\nprint(n * 2)\n")
    shown = json.dumps([texts(ladder), asdict(ladder.diagnosis)])
    assert len(ladder.hints) == 3
    assert [x for x in ("giant_case", "90210", "180420", "631470") if x in shown] == []


def test_output_that_quotes_the_reference_is_withheld(classroom):
    reference = "print(int(input()) * 2)\n"
    room = classroom(Assignment(Suite("pairs", (SHOWN,)), reference=reference))
    ladder = room.ladder(f"print({reference.strip()[::-1]!r}[::-1])\n")
    assert texts(ladder)[0].startswith("Your program gives a wrong answer on a test.")
    assert "input" not in ladder.diagnosis.message


@pytest.mark.parametrize(
    ("text", "leak"),
    [
        ("Try range( 0,len(xs))?", "the patch"),
        ("What about 90210?", "a hidden test"),
        ("Why not return sum(values)?", "a solution"),
        ("What does range(1, len(xs)) give for 3?", None),
    ],
)
def test_the_leak_check_ignores_spacing_and_what_the_student_has(text, leak):
    assignment = Assignment(Suite("pairs", (HIDDEN, SHOWN)))
    assignment = replace(assignment, peers=("def total(values):\n    return sum(values)\n",))
    assert Secrets(WRONG, RIGHT, assignment).leak_in(text) == leak
