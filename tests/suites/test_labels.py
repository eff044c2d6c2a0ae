"""Which tests are hidden, and what gradescope-utils' marks say of each."""

import pytest

from repairer import InputError
from repairer.sandbox import Sandbox, collect_cases
from repairer.suites import labelled, load_suite

HEAD = "from hw import f\n"
PAIRS = {f"tests/{name}.{end}": "1" for name in ("a", "big/b", "Hidden1") for end in ("in", "out")}


def function(name):
    return f"def {name}():\n    assert f(1) == 2\n"


def hidden_in(suite):
    return {case.name for case in suite.cases if case.hidden}


@pytest.mark.parametrize(
    ("path", "name", "hidden"),
    [
        ("tests/test_hw.py", "test_small", False),
        ("tests/test_hw.py", "test_hidden_big", True),
        ("tests/test_hw.py", "testPrivate2", True),
        ("tests/test_HiddenCases.py", "test_a", True),
        ("hidden_tests/test_hw.py", "test_a", True),
        ("course/private/hw1/test_hw.py", "test_a", True),
        ("secret-santa/tests/test_hw.py", "test_a", False),
    ],
)
def test_a_name_can_hide_a_test(write, path, name, hidden):
    file = write({path: HEAD + function(name)}) / path

    assert [load_suite(tests).cases[0].hidden for tests in (file, file.parent)] == [hidden] * 2


@pytest.mark.parametrize(
    ("settings", "hidden"),
    [
        ({}, {"Hidden1.in"}),
        ({"hidden": ["tests/big/"]}, {"Hidden1.in", "big/b.in"}),
        ({"hidden": ["big\\*.in"], "visible": ["Hidden1"]}, {"big/b.in"}),
        ({"hidden": ["a"], "visible": ["*"]}, {"a.in"}),
    ],
)
def test_the_course_names_tests_outright(write, settings, hidden):
    assert hidden_in(load_suite(write(PAIRS) / "tests", **settings)) == hidden


def test_a_misspelt_name_is_refused(write):
    with pytest.raises(InputError, match="`hidden` names 'bigg'"):
        load_suite(write(PAIRS) / "tests", hidden=["bigg"])


def test_tests_that_only_the_runner_lists_are_marked_too(write):
    text = """
        import unittest
        from gradescope_utils.autograder_utils.decorators import number, weight
        from hw import f

        EACH = 5 / 2

        class Common:
            @weight(2 * EACH)
            @number("3.1")
            def test_a(self): self.assertEqual(f(1), 2)

            def test_b(self): self.assertEqual(f(1), 2)

            def test_c(self):
                "Hidden: a large one"

        class TestIt(Common, unittest.TestCase): pass
    """
    with Sandbox(load_suite(write({"test_hw.py": text}), hidden=["test_b"])) as sandbox:
        suite = labelled(collect_cases(sandbox))

    assert [(case.hidden, case.points, case.question) for case in suite.cases] == [
        (False, 5, "3"),
        (True, None, ""),
        (True, None, ""),
    ]
