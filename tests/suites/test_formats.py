"""Each format, from its files to a patch that its own runner accepts."""

import importlib.util
import json
import os
import subprocess
import sys
from typing import NamedTuple

import pytest

from repairer.sandbox import Sandbox, collect_cases
from repairer.suites import load_suite

FUNCTION = "def double(n):\n    return n * 2\n"
SCRIPT = 'n = int(input("n? "))\nprint(n * 2)\n'
DOCUMENTED = '''def double(n):
    """
    >>> double(3)
    6
    >>> [double(n) for n in (0, 5)]
    [0, 10]
    """
    return n * 2
'''

PYTEST = ["-m", "pytest", "-q", "-p", "no:cacheprovider"]
UNITTEST = ["-m", "unittest", "discover", "-b", "-s", "tests"]
GRADESCOPE = """
import io, json, unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
results = io.StringIO()
JSONTestRunner(stream=results).run(unittest.defaultTestLoader.discover("tests"))
assert {test["status"] for test in json.loads(results.getvalue())["tests"]} == {"passed"}
"""
OTTER = """
import glob, runpy
from otter.test_files import create_test_file
for path in glob.glob("tests/*.py"):
    test = create_test_file(path, None)
    test.run(runpy.run_path("hw.py"))
    assert test.passed_all
"""
PIPE = """
import subprocess, sys
def run(typed):
    return subprocess.check_output([sys.executable, "hw.py"], input=typed, text=True)
assert run("3\\n") == "n? 6\\n" and "10" in run("5\\n")
"""


class Format(NamedTuple):
    name: str
    right: str
    files: dict
    runner: list
    count: int
    hidden: int = 0
    tests: str = "tests"
    program: str = "hw.py"
    needs: str = "pytest"

    @property
    def wrong(self):
        return self.right.replace("n * 2", "n + 2")


FORMATS = {
    "pairs": Format(
        "pairs",
        SCRIPT,
        {
            "tests/1.in": "3\n",
            "tests/1.out": "n? 6\n",
            "tests/secret/2.in": "5\n",
            "tests/secret/2.ans": "n? 10\n",
        },
        ["-c", PIPE],
        count=2,
        hidden=1,
    ),
    "plain pytest": Format(
        "pytest",
        FUNCTION,
        {
            "tests/test_hw.py": """
                import pytest
                from hw import double

                @pytest.mark.parametrize("n, twice", [(3, 6), (5, 10)])
                def test_double(n, twice):
                    assert double(n) == twice
            """
        },
        PYTEST,
        count=2,
    ),
    "pytest with fixtures, helpers and data": Format(
        "pytest",
        FUNCTION,
        {
            "tests/__init__.py": "",
            "tests/numbers.txt": "3 5",
            "tests/helpers.py": "def numbers(): return open('tests/numbers.txt').read().split()",
            "tests/conftest.py": """
                import pytest
                import hw

                @pytest.fixture
                def double():
                    return hw.double
            """,
            "tests/test_hw.py": """
                import pytest
                from tests.helpers import numbers

                @pytest.mark.parametrize("text", numbers())
                def test_double(double, text):
                    assert double(int(text)) == int(text) + int(text)

                @pytest.mark.skip
                def test_later():
                    assert False
            """,
        },
        PYTEST,
        count=2,
    ),
    "pytest with a conftest in the project's root": Format(
        "pytest",
        FUNCTION,
        {
            "numbers.txt": "3 5",
            "loader.py": "def numbers(): return map(int, open('numbers.txt').read().split())",
            "conftest.py": """
                import pytest
                import hw
                from loader import numbers

                @pytest.fixture
                def doubled():
                    return [hw.double(n) for n in numbers()]
            """,
            "tests/twice.txt": "[6, 10]",
            "tests/test_hw.py": """
                from pathlib import Path

                def test_double(doubled):
                    assert str(doubled) == Path(__file__).with_name("twice.txt").read_text()
            """,
        },
        PYTEST,
        count=1,
    ),
    "pytest beside the submission": Format(
        "pytest",
        FUNCTION,
        {
            "hw_test.py": """
                import pytest
                from hw import *

                class TestDouble:
                    def test_float(self):
                        assert double(0.1) == pytest.approx(0.2)

                    def test_several(self):
                        assert [double(n) for n in (3, 5)] == [6, 10]
            """
        },
        PYTEST,
        count=2,
        tests=".",
    ),
    "pytest on a package": Format(
        "pytest",
        FUNCTION,
        {
            "tests/test_hw.py": """
                from course.hw import double

                def test_double():
                    assert double(3) + double(5) == 16
            """
        },
        PYTEST,
        count=1,
        program="course/hw.py",
    ),
    "a child process": Format(
        "pytest",
        SCRIPT,
        {
            "tests/test_hw.py": """
                import subprocess

                def test_double():
                    done = subprocess.run(["python3", "hw.py"], input=b"5", capture_output=True)
                    assert done.stdout.split()[-1] == b"10"
            """
        },
        PYTEST,
        count=1,
    ),
    "buffered unittest": Format(
        "unittest",
        SCRIPT,
        {
            "tests/test_hw.py": """
                import importlib, sys, unittest
                from unittest.mock import patch

                class Base(unittest.TestCase):
                    def output(self, typed):
                        with patch("builtins.input", return_value=typed):
                            if "hw" in sys.modules:
                                importlib.reload(sys.modules["hw"])
                            else:
                                import hw
                        return sys.stdout.getvalue().split()[-1]

                class Doubling(Base):
                    def test_three(self):
                        self.assertEqual(self.output("3"), "6")

                    def test_others(self):
                        for n in (2, 5):
                            with self.subTest(n):
                                self.assertEqual(self.output(str(n)), str(n + n))
            """
        },
        UNITTEST,
        count=2,
    ),
    "gradescope-utils": Format(
        "unittest",
        FUNCTION,
        {
            "tests/test_hw.py": """
                import unittest
                from gradescope_utils.autograder_utils.decorators import *
                from hw import double

                class Doubling(unittest.TestCase):
                    @weight(1)
                    def test_two(self):
                        self.assertEqual(double(2), 4)

                    @partial_credit(2)
                    @visibility("after_due_date")
                    def test_scored(self, set_score=None):
                        set_score((double(3) == 6) + (double(5) == 10))
            """
        },
        ["-c", GRADESCOPE],
        count=2,
        hidden=1,
        needs="gradescope_utils",
    ),
    "doctest file": Format(
        "doctest",
        FUNCTION,
        {
            "tests/hw.txt": """
                >>> from hw import double
                >>> six = double(3)
                >>> six
                6
                >>> for n in (six, 0):
                ...     print(double(n))
                12
                0
            """
        },
        ["-m", "doctest", "tests/hw.txt"],
        count=2,
    ),
    "docstrings": Format("doctest", DOCUMENTED, {}, ["-m", "doctest", "hw.py"], 1, tests="hw.py"),
    "otter": Format(
        "otter",
        FUNCTION,
        {
            "tests/q1.py": """
                OK_FORMAT = True
                test = {"name": "q1", "points": 2, "suites": [{"type": "doctest", "cases": [
                    {"code": ">>> double(3)\\n6", "hidden": False},
                    {"code": ">>> assert double(5) == 10"},
                ]}]}
            """,
            "tests/q2.py": """
                from otter.test_files import test_case
                OK_FORMAT = False
                name = "q2"

                @test_case(points=1, hidden=True)
                def test_zero(double, env):
                    assert double(0) == env["double"](0) == 0
            """,
        },
        ["-c", OTTER],
        count=3,
        hidden=2,
        needs="otter",
    ),
    "autograding.json": Format(
        "autograding",
        SCRIPT,
        {
            ".github/classroom/autograding.json": json.dumps(
                {
                    "tests": [
                        {"name": "a", "run": "python3 hw.py", "input": "3", "output": "6"},
                        {"run": "echo 5 | python hw.py", "output": "10$", "comparison": "regex"},
                    ]
                }
            )
        },
        ["-c", PIPE],
        count=2,
        tests=".",
    ),
}
each_format = pytest.mark.parametrize("format", FORMATS.values(), ids=FORMATS)


def accepted(format, folder):
    if importlib.util.find_spec(format.needs) is None:
        pytest.skip(f"{format.needs} is not installed")
    environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-B", *format.runner]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True).returncode == 0


@each_format
def test_every_path_tells_right_from_wrong(format, write):
    folder = write({**format.files, format.program: format.wrong})
    suite = load_suite(folder / format.tests, submission=folder / format.program)
    with Sandbox(suite) as sandbox:
        collected = collect_cases(sandbox)
        programs = [format.right, format.wrong, "def broken(:\n", format.right]
        screened = sandbox.screen(programs, suite.cases, steps=5000)
        confirmed = [sandbox.confirm(program) for program in programs[:3]]
        traces = sandbox.trace(format.right, suite.cases)

    assert collected.format == format.name
    assert len(collected.cases) == format.count
    assert sum(case.hidden for case in collected.cases) == format.hidden
    assert [verdict.passed for verdict in screened] == [True, False, False, True]
    assert [verdict.failures for verdict in confirmed] == [v.failures for v in screened[:3]]
    assert {outcome.result for outcome in confirmed[1].outcomes} <= {"wrong", "passed"}
    assert {outcome.failure.classes[0] for outcome in confirmed[2].outcomes} == {"SyntaxError"}
    assert all(trace.outcome.passed for trace in traces)


@each_format
def test_the_formats_own_runner_accepts_the_patch(format, write):
    # Where each candidate costs a start of Python, a missing bracket keeps the search short.
    is_slow = format in (FORMATS["a child process"], FORMATS["autograding.json"])
    faulty = format.right.replace("2)", "2") if is_slow else format.wrong
    folder = write({**format.files, format.program: faulty})
    command = "from repairer.cli import main; main()"
    arguments = [format.program, "--tests", format.tests, "--output", format.program, "--json"]
    done = subprocess.run(
        [sys.executable, "-c", command, *arguments, "--effort", "quick"],
        cwd=folder,
        capture_output=True,
        text=True,
    )

    assert json.loads(done.stdout)["status"] == "repaired", done.stderr
    assert accepted(format, folder)
