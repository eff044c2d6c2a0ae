"""A patch says whether it is likely to be the student's own fix, and keeps the exercise."""

import pytest
from repairing import code, repaired, suite_of

from repairer.core.assignment import Assignment
from repairer.core.search import Candidate
from repairer.engine.options import Options
from repairer.sandbox import Sandbox
from repairer.search import SearchContext
from repairer.search.confidence import confidence_in
from repairer.search.problem import RepairProblem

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


@pytest.mark.parametrize(("others", "confidence"), [(0, "high"), (12, "low")])
def test_in_a_long_program_a_more_distant_rival_is_a_doubt(others, confidence):
    source = "def f(a):\n    b = a + 1\n    return b * 2\n"
    source += "".join(f"def g{n}(x):\n    return x\n" for n in range(others))
    suite = suite_of([("f(1)", "2"), ("f(4)", "8")])
    with Sandbox(suite) as sandbox:
        verdict, assignment = sandbox.confirm(source), Assignment(suite)
        problem = RepairProblem.of_submission(
            SearchContext(submission=source, verdict=verdict, assignment=assignment, runner=sandbox)
        )
        problem.start_from([Candidate(source, "")])
        for old, new, unlikelihood in (("b * 2", "(b - 1) * 2", 1.5), ("a + 1", "a", 1)):
            candidate = Candidate(source.replace(old, new), "mutation", unlikelihood)
            problem.consider(problem.pricing.measure([candidate]))
        assert confidence_in(problem, problem.best, False, None) == confidence
