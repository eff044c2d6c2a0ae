"""The corners in which graders have been known to break."""

from dataclasses import replace

import pytest

from repairer.core.errors import InputError
from repairer.sandbox import Sandbox, collect_cases, infer_settings
from repairer.suites import load_suite

UNITTEST = """
    import unittest, hw

    class Broken(unittest.TestCase):
        @classmethod
        def setUpClass(cls):
            cls.value = hw.f(0)

        def test_a(self): pass
        def test_b(self): pass

    class Parts(unittest.TestCase):
        def test_parts(self):
            for n in (1, 2):
                with self.subTest(n):
                    self.assertEqual(hw.f(n), 1)
"""


@pytest.mark.parametrize("runner", ["unittest", "pytest"])
def test_failed_subtests_and_class_set_up_fail_their_tests_with_the_cause(write, runner):
    suite = replace(load_suite(write({"test_hw.py": UNITTEST})), format=runner)
    with Sandbox(suite) as sandbox:
        outcomes = sandbox.confirm("def f(n):\n    return 1 // n\n").outcomes

    assert [outcome.result for outcome in outcomes] == ["raised", "raised", "wrong"]
    assert outcomes[1].failure.classes[0] == "ZeroDivisionError"
    assert outcomes[1].failure.line == 2


def test_inherited_and_generated_tests_count_before_and_after_collection(write):
    source = """
        import unittest, hw

        class Shared:
            def test_shared(self):
                self.assertEqual(hw.f(self.n), self.n)

        class One(Shared, unittest.TestCase):
            n = 1

        class Two(Shared, unittest.TestCase):
            n = 2
    """
    program = "def f(n):\n    return 1\n"
    with Sandbox(load_suite(write({"test_hw.py": source}))) as sandbox:
        assert not sandbox.confirm(program).passed
        collected = collect_cases(sandbox, program)
    with Sandbox(collected) as sandbox:
        assert sandbox.confirm(program).failures == (False, True)
        assert collect_cases(sandbox) is collected


def test_a_file_with_a_hidden_test_is_hidden_until_collection_tells_them_apart(write):
    source = """
        import pytest, hw
        class Base:
            def test_open(self): assert hw.f
        class TestAll(Base):
            @pytest.mark.hidden
            def test_closed(self): assert hw.f
    """
    suite = load_suite(write({"test_hw.py": source}))
    with Sandbox(suite) as sandbox:
        hidden = {case.name: case.hidden for case in collect_cases(sandbox).cases}

    assert [case.hidden for case in suite.cases] == [True]
    assert hidden == {"TestAll::test_open": False, "TestAll::test_closed": True}


@pytest.mark.parametrize(
    "use",
    [
        "@pytest.mark.parametrize('g', [f])\ndef test_it(g):\n    assert g(2) == 1 + 1\n",
        "VALUE = f(2)\ndef test_it():\n    assert VALUE == 2\n",
        "def test_it(g=f):\n    assert g(2) == 1 + 1\n",
    ],
)
def test_tests_that_use_the_program_as_they_load_are_still_screened(write, use):
    suite = load_suite(write({"test_hw.py": "import pytest\nfrom hw import f\n" + use}))
    with Sandbox(suite) as sandbox:
        verdicts = sandbox.screen(["f = abs", "f = str", "f = int"], suite.cases, steps=2000)

    assert [verdict.passed for verdict in verdicts] == [True, False, True]


def test_lifted_and_native_cases_share_one_patience(write):
    source = """
        from hw import f
        def test_lifted():
            assert f(1) == 1
        def test_native():
            assert f(2) > 1
    """
    suite = load_suite(write({"test_hw.py": source}))
    programs = ["f = abs", "f = str", "f = bool"]
    with Sandbox(suite) as sandbox:
        verdicts = sandbox.screen(programs, suite.cases, patience=1, steps=2000)

    assert [[outcome.result for outcome in verdict.outcomes] for verdict in verdicts] == [
        ["passed", "passed"],
        ["wrong", "skipped"],
        ["passed", "wrong"],
    ]


def test_a_loop_in_a_child_process_is_a_timeout(write):
    source = "import os\ndef test_it():\n    assert os.system('python3 hw.py') == 0\n"
    suite = load_suite(write({"test_hw.py": source}))
    with Sandbox(suite) as sandbox:
        [verdict] = sandbox.screen(["while True: pass"], suite.cases, steps=2000)

    assert (verdict.outcomes[0].result, verdict.outcomes[0].failure.line) == ("timeout", 1)


def test_pytest_starting_in_the_background_leaves_a_running_programs_files_alone(write):
    suite = load_suite(write({"test_hw.py": "from hw import f\ndef test_it(): assert f(1) == 1\n"}))
    program = (
        "import os, select\n"
        "def f(n):\n"
        "    open('notes.txt', 'w').close()\n"
        "    select.select([], [], [], 0.8)\n"
        "    return int(os.path.exists('notes.txt'))\n"
    )
    with Sandbox(suite) as sandbox:
        [verdict] = sandbox.screen([program], suite.cases)

    assert [outcome.result for outcome in verdict.outcomes] == ["passed"]


def test_a_package_that_the_tests_lack_is_not_the_students_fault(write):
    folder = write({"test_hw.py": "import hw, absent\ndef test_it():\n    assert hw.f\n"})
    with Sandbox(load_suite(folder, module="hw")) as sandbox, pytest.raises(InputError) as refusal:
        sandbox.confirm("f = 1")

    assert "test_hw.py: No module named 'absent'" in str(refusal.value)


@pytest.mark.parametrize(
    ("expected", "settings"),
    [
        ("n? 0.5 \n", ("lines", "printed", None)),
        ("0.5\n", ("lines", "absent", None)),
        ("n? 2\n0.5\n", ("lines", "echoed", None)),
        ("n?\n0.5\n", ("tokens", "printed", None)),
        ("n? 0.5000001\n", ("lines", "printed", 1e-6)),
        ("n? 7\n", ("lines", "printed", None)),
    ],
)
def test_settings_are_inferred_from_the_reference(write, expected, settings):
    with Sandbox(load_suite(write({"1.in": "2\n", "1.out": expected}))) as sandbox:
        suite = infer_settings(sandbox, "print(1 / int(input('n? ')))")

    assert (suite.comparison, suite.prompts, suite.tolerance) == settings
