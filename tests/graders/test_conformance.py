"""The real graders, offline, give the marks that `test_verdicts.py` holds us to.

Each is found on the PATH, and may be in an environment of its own.
"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest
from courses import COURSES, lay_out, mark

pytestmark = pytest.mark.slow

OTTER = """
import glob, json
from otter.execute import grade_notebook
graded = grade_notebook("hw.ipynb", tests_glob=sorted(glob.glob("tests/*.py")), test_dir="tests")
files = [graded.results[name] for name in sorted(graded.results)]
passes = [result.passed for file in files for result in file.test_case_results]
print(json.dumps([passes, graded.total, graded.possible]))
"""
GRADESCOPE = """
import sys, unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
JSONTestRunner(stream=sys.stdout).run(unittest.defaultTestLoader.discover("tests"))
"""


def run(folder, tool, *arguments):
    """A tool's `python` is the one beside it, which also runs its kernels."""
    name, _, program = tool.partition(":")
    if (found := shutil.which(name)) is None:
        pytest.skip(f"{name} is not installed")
    home = Path(found).parent
    variables = {
        **os.environ,
        "PATH": f"{home}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(folder),
    }
    command = [home / (program or name), *arguments]
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    print(done.stdout, done.stderr)
    return done.stdout


def check50(folder):
    results = json.loads(run(folder, "check50", "--dev", "checks", "-o", "json"))["results"]
    passes = [bool(result["passed"]) for result in results]
    return mark(passes, sum(passes), len(passes))


def okpy(folder):
    def ok(*arguments):
        return run(
            folder,
            "ok:python",
            "-c",
            "from client.cli.ok import main; main()",
            "--local",
            "--no-update",
            *arguments,
        )

    chosen = [["double", "--suite", s, "--case", c] for s, c in ("11", "21", "22")] + [["half"]]
    passes = ["1 test cases passed! No cases failed" in ok("-q", *each) for each in chosen]
    scores = re.findall(r"^ +\w+: ([\d.]+)/([\d.]+)$", ok("--score").split("breakdown")[1], re.M)
    return mark(passes, *(sum(map(float, column)) for column in zip(*scores, strict=True)))


def otter(folder):
    return mark(*json.loads(run(folder, "otter:python", "-c", OTTER).splitlines()[-1]))


def nbgrader(folder):
    run(folder, "nbgrader", "generate_assignment", "ps1")
    run(folder, "nbgrader", "autograde", "ps1")
    query = """select auto_score, max_score from grade join base_cell on cell_id = base_cell.id
        join grade_cells on cell_id = grade_cells.id order by name = 'partial', name = 'named'"""
    with sqlite3.connect(folder / "gradebook.db") as gradebook:
        scores = gradebook.execute(query).fetchall()
    return mark([got == most for got, most in scores], *map(sum, zip(*scores, strict=True)))


def gradescope(folder):
    pytest.importorskip("gradescope_utils")
    results = json.loads(subprocess.check_output([sys.executable, "-c", GRADESCOPE], cwd=folder))
    passes = [test["status"] == "passed" for test in results["tests"]]
    return mark(passes, results["score"], sum(t.get("max_score", 0) for t in results["tests"]))


GRADERS = {
    "check50": check50,
    "check50_yaml": check50,
    "okpy": okpy,
    "otter": otter,
    "nbgrader": nbgrader,
    "gradescope": gradescope,
}


@pytest.mark.parametrize(
    ("name", "program"), [(name, program) for name in GRADERS for program in COURSES[name].marks]
)
def test_the_real_grader_gives_the_same_mark(name, program, tmp_path):
    wanted = COURSES[name].marks[program][1]
    if name == "nbgrader":  # to which the shown and the hidden part of a cell are one test
        wanted = max(wanted[:2], key="F".__eq__) + wanted[2:]

    assert GRADERS[name](lay_out(COURSES[name], tmp_path, program)) == wanted
