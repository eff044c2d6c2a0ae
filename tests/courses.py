"""A small assignment for each course grader, with programs and the marks that they should get.

A mark is a letter for each test, P or F, and then the points earned and the points possible.
"""

import json
from textwrap import dedent
from typing import NamedTuple


class Course(NamedTuple):
    format: str
    tests: str
    program: str
    files: dict
    marks: dict  # by name: the program and its mark; `wrong` is one small edit from `correct`
    hidden: str  # H or - for each test


def cell(source, **metadata):
    fields = {"execution_count": None, "outputs": [], "source": dedent(source).strip("\n")}
    return {"cell_type": "code", "metadata": metadata, **fields}


def notebook(*cells, **metadata):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    document = {
        "cells": [cell(each) if isinstance(each, str) else each for each in cells],
        "metadata": {"kernelspec": kernel, **metadata},
    }
    return json.dumps({**document, "nbformat": 4, "nbformat_minor": 4}, indent=1)


DOUBLE = "def double(n):\n    return n * 2\n"
ADDS = DOUBLE.replace("*", "+")
RAISES = DOUBLE.replace("n * 2", "n * 2 + 0 // (n - 5)")
SCRIPT = 'n = int(input("n? "))\nprint("twice", n * 2)\n'
SCRIPT_ADDS = SCRIPT.replace("*", "+")
CRASHES_LAST = SCRIPT + "print(1 / 0)\n"

CHECKS = """
import check50
import check50.py
from re import escape

@check50.check()
def exists():
    "hw.py exists"
    check50.exists("hw.py")

@check50.check(exists)
def two():
    typed = "2"
    check50.run("python3 hw.py").stdin(typed).stdout("twice 4\\n").exit(0)

@check50.check(exists)
def three():
    check50.run("python3 hw.py").stdin("3", prompt=False).stdout(r"twice\\s6", "twice 6")

@check50.check(three)
@check50.hidden("no")
def anchored():
    check50.run("python3 hw.py").stdin("5").stdout(rf"^{escape('twice')} 10\\b").exit()

@check50.check(exists)
def waits():
    check50.include("typed.txt")
    check50.run("python3 hw.py").reject()
    return 14

@check50.check(waits)
def piped(wanted):
    if str(wanted) not in check50.run("cat typed.txt | python3 hw.py").stdout():
        raise check50.Mismatch(wanted, "other")
"""
CHECK50 = Course(
    "check50",
    "checks",
    "hw.py",
    {"checks/.cs50.yaml": "check50: true", "checks/__init__.py": CHECKS, "checks/typed.txt": "7"},
    {
        "correct": (SCRIPT, "PPPPPP 6/6"),
        "wrong": (SCRIPT_ADDS, "PPFFPF 3/6"),
        "crashing": (CRASHES_LAST, "PFPPPP 5/6"),
        "no prompt": (SCRIPT.replace('"n? "', ""), "PFPFPP 4/6"),
        "no input": ('print("twice 4")', "PFFFFF 1/6"),
    },
    "---H--",
)
CHECK50_YAML = Course(
    "check50",
    "checks",
    "hw.py",
    {
        "checks/.cs50.yaml": """
            check50:
              files: [!exclude "*", !require hw.py]
              checks:
                doubles two:
                  - {run: python3 hw.py, stdin: 2, stdout: twice 4, exit: 0}
                doubles-more:
                  - {run: python3 hw.py, stdin: [3], stdout: twice 6}
                  - {run: python3 hw.py, stdin: x, exit: 1}
        """
    },
    {
        "correct": (SCRIPT, "PP 2/2"),
        "wrong": (SCRIPT_ADDS, "PF 1/2"),
        "crashing": (CRASHES_LAST, "FP 1/2"),
    },
    "--",
)

HALF = '''
def half(n):
    """
    >>> half(8)
    4
    >>> [half(2), half(5)]
    [1, 2]
    """
    print("DEBUG:", n)
    return n // 2
'''
OK_TEST = {
    "name": "double",
    "points": 3,
    "suites": [
        {
            "type": "doctest",
            "setup": ">>> from hw import *",
            "cases": [{"code": ">>> double(2)\n4\n# explanation: twice two"}],
        },
        {
            "type": "doctest",
            "setup": ">>> import hw\n>>> five = 5",
            "cases": [
                {"code": ">>> hw.double(None)\nTypeError"},
                {
                    "code": ">>> for n in (five, 0):\n...     print(hw.double(n))\n10\n0",
                    "hidden": True,
                },
            ],
        },
    ],
}
OKPY = Course(
    "okpy",
    "hw.ok",
    "hw.py",
    {
        "hw.ok": json.dumps(
            {
                "name": "hw",
                "endpoint": "",
                "src": ["hw.py"],
                "tests": {"hw*.py": "doctest", "tests/*.py": "ok_test"},
                "default_tests": ["double", "half"],
                "protocols": ["grading", "scoring"],
            }
        ),
        "tests/__init__.py": "",
        "tests/double.py": f"test = {OK_TEST!r}",
        "tests/optional.py": f"test = {OK_TEST!r}".replace("10", "11"),
    },
    {
        "correct": (DOUBLE + HALF, "PPPP 4/4"),
        "wrong": (ADDS + HALF, "PPFP 2.5/4"),
        "crashing": (RAISES + HALF.replace("n // 2", "n // (n - 6)"), "PPFF 1.5/4"),
    },
    "--H-",
)


def _otter(double, *last):
    return notebook(
        "import otter\ngrader = otter.Notebook('hw.ipynb')",
        "print(scratch)",
        "from IPython.display import Markdown\n" + double + "total = double(2)",
        "grader.check('q2')",
        "total = 0\ndisplay(total)\nsmall = double(0)",
        *last,
        "grader.export(pdf=False)",
    )


def _ok(name, *cases, **settings):
    suites = [{"type": "doctest", "cases": list(cases)}]
    return f"OK_FORMAT = True\ntest = {dict(name=name, suites=suites, **settings)!r}"


OTTER = Course(
    "otter",
    "tests",
    "hw.ipynb",
    {
        "tests/q1.py": _ok(
            "q1",
            {"code": ">>> double(2)\n4", "hidden": False, "points": 1},
            {"code": ">>> double(3)\n6", "hidden": False},
            {"code": ">>> assert double(5) == 10"},
            points=5,
        ),
        "tests/q2.py": _ok("q2", {"code": ">>> total\n4", "hidden": False}),
        "tests/q3.py": """
            from otter.test_files import test_case
            OK_FORMAT = False
            name = "q3"
            points = 2
            all_or_nothing = True

            @test_case()
            def test_total(total):
                assert total == 0

            @test_case(hidden=True)
            def test_small(small):
                assert small == 0
        """,
    },
    {
        "correct": (_otter(DOUBLE, "this is not Python"), "PPPPPP 8/8"),
        "wrong": (_otter(ADDS), "PFFPPF 2/8"),
        "crashing": (_otter("1 / 0\n" + DOUBLE), "FFFFPF 0/8"),
    },
    "--H--H",
)


def _graded(name, source, **marks):
    marks = {"grade": False, "solution": False, "locked": True, **marks}
    return cell(source, nbgrader={"grade_id": name, "schema_version": 3, "task": False, **marks})


def _nbgrader(answer, hidden="", given="small = 2"):
    return notebook(
        _graded("given", given),
        _graded("answer", answer, solution=True, locked=False),
        _graded("plain", f"assert double(2) == 4\n{hidden}", grade=True, points=2),
        "print(scratch)\n",
        _graded("named", "four = double(small)\nassert four == 4", grade=True, points=1),
        _graded("partial", "(double(2) == four) + 3.0 * (double(3) == 6)", grade=True, points=4),
    )


_HIDDEN = "### BEGIN HIDDEN TESTS\nassert double(5) == 10\n### END HIDDEN TESTS"
_SOLUTION = "def double(n):\n    ### BEGIN SOLUTION\n    return n * 2\n    ### END SOLUTION"
_COMPLAINS = "import sys\n" + DOUBLE.replace(
    "    r", "    if n == 3: print(n, file=sys.stderr)\n    r"
)
NBGRADER = Course(
    "nbgrader",
    "source/ps1/hw.ipynb",
    "submitted/ada/ps1/hw.ipynb",
    {"source/ps1/hw.ipynb": _nbgrader(_SOLUTION, _HIDDEN)},
    {
        "correct": (_nbgrader(DOUBLE, given="small = 9"), "PPPP 7/7"),
        "wrong": (_nbgrader(ADDS), "PFPF 2/7"),
        "crashing": (_nbgrader(RAISES), "PFPP 5/7"),
        "stderr": (_nbgrader(_COMPLAINS), "PPPF 3/7"),
    },
    "-H--",
)

GRADESCOPE = Course(
    "unittest",
    "tests",
    "hw.py",
    {
        "tests/test_hw.py": """
            import unittest
            from gradescope_utils.autograder_utils.decorators import *
            from hw import double

            class Doubling(unittest.TestCase):
                @weight(1.5)
                def test_a(self):
                    self.assertEqual(double(2), 4)

                @partial_credit(4)
                @visibility("after_due_date")
                def test_b(self, set_score=None):
                    set_score(double(2) == 4)
                    set_score(1 + 3 * (double(5) == 10))

                def test_c(self):
                    self.assertEqual(double(0), 0)
        """
    },
    {
        "correct": (DOUBLE, "PPP 5.5/5.5"),
        "wrong": (ADDS, "PFF 2.5/5.5"),
        "crashing": (RAISES, "PFP 2.5/5.5"),
    },
    "-H-",
)

_RESULT = "result = double(start)\n"
PRAIRIELEARN = Course(
    "prairielearn",
    "tests",
    "student/user_code.py",
    {
        "data/data.json": json.dumps(
            {
                "params": {
                    "start": 3,
                    "names_for_user": [{"name": "start"}],
                    "names_from_user": [{"name": "double"}, {"name": "result"}],
                }
            }
        ),
        "tests/setup_code.py": "start = data['params']['start']\nprivate = 6",
        "tests/ans.py": DOUBLE + "result = private",
        "tests/trailing_code.py": "result = float(result)",
        "tests/test.py": """
            from code_feedback import Feedback
            from pl_helpers import name, points
            from pl_unit_test import PLTestCase

            class Test(PLTestCase):
                @points(1)
                @name("result")
                def test_0(self):
                    Feedback.set_score(Feedback.check_scalar("r", self.ref.result, self.st.result))

                @points(4)
                @name("calls")
                def test_1(self):
                    found = [Feedback.call_user(self.st.double, n) for n in (2, 5)]
                    right = Feedback.check_tuple("calls", (4, 10), tuple(found))
                    Feedback.set_score(right or 0.25 * Feedback.check_list("x", [0, 0], found))

                @points(2)
                @name("last")
                def test_2(self):
                    Feedback.set_score(Feedback.check_dict("d", {1: 4}, {1: self.st.double(2)}))
        """,
    },
    {
        "correct": (DOUBLE + _RESULT, "PPP 7/7"),
        "wrong": (ADDS + _RESULT, "FFP 3/7"),
        "crashing": (RAISES + _RESULT, "PFF 1/7"),
        "not given": (DOUBLE + "result = private", "FFF 0/7"),
    },
    "HHH",
)

VPL = Course(
    "vpl",
    "vpl_evaluate.cases",
    "hw.py",
    {
        "vpl_evaluate.cases": """\
            Case = numbers
            Input = 2
            Output = 4
            case = exact, on two lines
            grade reduction = 50%
            input = 3
            output = "n? twice 6
            "
            case = words, or else a pattern
            fail message = try a larger one
            input = 4
            output = TWICE: 8
            output = /^n.*[[:alpha:]]+ 6$/m
            case = the end
            grade reduction = 1
            input = 5
            output = *"10"
            case = refused
            expected exit code = 1
            program arguments = "a b" c
            input = x
        """
    },
    {
        "correct": (SCRIPT, "PPPPP 10/10"),
        "wrong": (SCRIPT_ADDS, "PFPFP 4/10"),
        "crashing": (CRASHES_LAST, "FFFFP 0/10"),
        "floats": (SCRIPT.replace("* 2", "* 2.0"), "FFFFP 0/10"),
        "exits": (SCRIPT + "raise SystemExit(3)", "PPPPP 10/10"),
    },
    "--H--",
)


def question(*tests, name="Double it", **settings):
    def testcase(code, expected, stdin="", display="SHOW", mark=1):
        texts = {"testcode": code, "stdin": stdin, "expected": expected, "display": display}
        inside = "".join(f"<{k}><text><![CDATA[{v}]]></text></{k}>" for k, v in texts.items())
        return f'<testcase testtype="0" useasexample="0" mark="{mark}">{inside}</testcase>'

    settings = {"coderunnertype": "python3", "defaultgrade": 8, "template": "", **settings}
    return (
        f'<question type="coderunner"><name><text>{name}</text></name>'
        + "".join(f"<{key}>{value}</{key}>" for key, value in settings.items())
        + f"<testcases>{''.join(testcase(*test) for test in tests)}</testcases></question>"
    )


def quiz(*questions):
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>{"".join(questions)}</quiz>'


CODERUNNER = Course(
    "coderunner",
    "quiz.xml",
    "hw.py",
    {
        "quiz.xml": quiz(
            question(
                ("print(double(2))", "4  \r\n\r\n"),
                ("for n in (5, 0):\r\n  print(double(n))", "10\r\n0", "", "HIDE", 3),
                allornothing=0,
            )
        )
    },
    {
        "correct": (DOUBLE, "PP 8/8"),
        "wrong": (ADDS, "PF 2/8"),
        "crashing": (RAISES, "PF 2/8"),
        "prints as it loads": (DOUBLE + "print(double(1))", "FP 6/8"),
    },
    "-H",
)
CODERUNNER_INPUT = Course(
    "coderunner",
    "quiz.xml",
    "hw.py",
    {
        "quiz.xml": quiz(
            question(("print(1)", "1"), name="Another"),
            question(
                ("", "N? 2\ntwice   4", "2"),
                ("print(n)", "n? 3\n\ntwice 6\n3", "3"),
                name="HW",
                coderunnertype="python3_w_input",
                grader="NearEqualityGrader",
            ),
        )
    },
    {
        "correct": (SCRIPT, "PP 8/8"),
        "wrong": (SCRIPT_ADDS, "PF 0/8"),
        "crashing": (CRASHES_LAST, "FF 0/8"),
    },
    "--",
)

_CLASSROOM_50 = [
    {"name": "a", "type": "io", "run": "python3 hw.py", "input": "2", "expected": "4", "points": 2},
    {
        "name": "b",
        "type": "io",
        "run": "python3 hw.py",
        "input-file": "three.txt",
        "expected": r"^n\? twice 6$",
        "comparison": "regex",
        "failure-details": "none",
    },
    {
        "name": "c",
        "type": "run",
        "run": 'python3 hw.py < "$CLASSROOM50_BUNDLE_DIR/x.txt"',
        "exit-code": 1,
    },
]
CLASSROOM_50 = Course(
    "classroom50",
    "bundle/tests.json",
    "hw.py",
    {
        "bundle/tests.json": json.dumps(
            {"schema": "v1", "tests": _CLASSROOM_50, "defaults": {"points": 1, "timeout": 5}}
        ),
        "bundle/three.txt": "3\n",
        "bundle/x.txt": "x\n",
    },
    {
        "correct": (SCRIPT, "PPP 4/4"),
        "wrong": (SCRIPT_ADDS, "PFP 3/4"),
        "crashing": (CRASHES_LAST, "FFP 1/4"),
    },
    "-H-",
)
WORKFLOW = Course(
    "classroom.yml",
    ".github/workflows/classroom.yml",
    "hw.py",
    {
        ".github/workflows/classroom.yml": """
            on: [push]
            jobs:
              run-autograding-tests:
                steps:
                - uses: actions/checkout@v4
                - uses: classroom-resources/autograding-io-grader@v1
                  with: {test-name: a, command: python3 hw.py, input: 02, expected-output: twice 4,
                         comparison-method: contains, max-score: 2}
                - uses: classroom-resources/autograding-io-grader@v1
                  with: {test-name: b, command: python3 hw.py, input: 3, expected-output: "e 6$",
                         comparison-method: regex, max-score: 3, setup-command: "echo > made"}
                - uses: classroom-resources/autograding-command-grader@v1
                  with: {test-name: c, command: echo 1 | python3 hw.py}
                - uses: classroom-resources/autograding-grading-reporter@v1
                  with: {runners: "a,b,c"}
        """
    },
    {
        "correct": (SCRIPT, "PPP 5/5"),
        "wrong": (SCRIPT_ADDS, "PFP 2/5"),
        "crashing": (CRASHES_LAST, "FFF 0/5"),
    },
    "---",
)
_PYTEST_COMMANDS = [
    {"name": "a", "run": "pytest -q test_a.py -k small", "points": 1},
    {"name": "b", "run": "python3 -m pytest test_a.py::test_large test_b.py", "points": 4},
]
_TEST = "def test_{}():\n    assert double({}) == {}\n"
AUTOGRADING = Course(
    "pytest",
    ".github/classroom/autograding.json",
    "hw.py",
    {
        ".github/classroom/autograding.json": json.dumps({"tests": _PYTEST_COMMANDS}),
        "test_a.py": "from hw import double\n"
        + "".join(_TEST.format(*row) for row in (("small", 2, 4), ("large", 5, 10), ("no", 1, 0))),
        "test_b.py": "from hw import double\n" + _TEST.format("two", 2, 4),
        "test_next_week.py": "import triples\n" + _TEST.format("it", 2, 6),
    },
    {"correct": (DOUBLE, "PPP 5/5"), "wrong": (ADDS, "PFP 1/5"), "crashing": (RAISES, "PFP 1/5")},
    "---",
)

COURSES = {name.lower(): each for name, each in dict(globals()).items() if type(each) is Course}


def lay_out(course, folder, program="correct"):
    for name, text in {**course.files, course.program: course.marks[program][0]}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text))
    return folder


def mark(passes, earned, possible):
    return "".join("FP"[bool(passed)] for passed in passes) + f" {earned:g}/{possible:g}"
