"""A patch says whether it is likely to be the student's own fix, and keeps the exercise."""

import pytest
from repairing import code, repaired

from repairer.engine.options import Options

PASS_MARK = "def passes(mark):\n    return mark > 40\n"


def test_one_common_slip_is_sure():
    tests = [("passes(40)", "True"), ("passes(39)", "False"), ("passes(75)", "True")]
    record = repaired(PASS_MARK, tests)
    assert (record.repaired_source, record.confidence) == (PASS_MARK.replace(">", ">="), "high")


@pytest.mark.parametrize(("statement", "confidence"), [("", "low"), ("A fee is 17.", "high")])
def test_a_constant_that_only_the_tests_give_is_doubted(statement, confidence):
    tests = [("fee('a')", "17"), ("fee('b')", "17")]
    record = repaired("def fee(kind):\n    return 16\n", tests, statement=statement)
    assert record.repaired_source == "def fee(kind):\n    return 17\n"
    assert record.confidence == confidence


def test_rival_patches_on_other_lines_are_doubted():
    source = "def f(a, b):\n    c = a - b\n    d = c - b\n    return d\n"
    record = repaired(source, [("f(5, 3)", "5"), ("f(1, 9)", "1"), ("f(4, 2)", "4")])
    assert (record.edit_distance, record.confidence) == (1, "low")


@pytest.mark.parametrize(
    ("name", "tests"),
    [
        ("sorted", [("f([3, 1, 2])", "[1, 2, 3]"), ("f([5, 4, 4, 9])", "[4, 4, 5, 9]")]),
        ("max", [("f([3, 8, 2])", "8"), ("f([-5, -4])", "-4"), ("f([7, 1, 1])", "7")]),
    ],
)
def test_a_built_in_that_does_the_whole_exercise_is_no_patch_unless_the_course_uses_it(name, tests):
    source = """
        def f(xs):
            for x in xs:
                print(x)
    """
    shortcut = f"def f(xs):\n    return {name}(xs)\n"
    others = tuple(f"def f(xs):\n    return {n}\n" for n in range(2))
    options = Options(proposers=("transplant",))
    assert repaired(source, tests, peers=(shortcut, *others), options=options).diff is None
    assert repaired(code(source), tests, reference=shortcut, options=options).status == "repaired"
