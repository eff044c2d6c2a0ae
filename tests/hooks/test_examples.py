"""The examples and the manual's code, run as an instructor would run them."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from courses import PRAIRIELEARN, lay_out

PROJECT = Path(__file__).parents[2]
KIM = (PROJECT / "assignments/largest/submissions/kim.py").read_text()


@pytest.fixture
def autograder(tmp_path):
    """`/autograder` as Gradescope lays it out, with our environment for the one of setup.sh."""
    shutil.copytree(PROJECT / "examples/gradescope", tmp_path / "source")
    shutil.copytree(PROJECT / "assignments/largest", tmp_path / "source/assignment")
    shutil.copy(tmp_path / "source/run_autograder", tmp_path)
    (tmp_path / "venv").symlink_to(sys.prefix)
    (tmp_path / "submission").mkdir()
    (tmp_path / "results").mkdir()
    (tmp_path / "submission/largest.py").write_text(KIM)
    return tmp_path


def grade(autograder, *command):
    subprocess.run(command, cwd=autograder, check=True, capture_output=True)
    results = json.loads((autograder / "results/results.json").read_text())
    del results["execution_time"]
    return results


def test_hints_advance_over_three_resubmissions_and_scores_stay(autograder):
    previous, hints = [], []
    programs = [KIM, "# second try\n" + KIM, KIM.replace("biggest", "best")]
    for program in programs:
        (autograder / "submission/largest.py").write_text(program)
        metadata = json.dumps({"previous_submissions": previous})
        (autograder / "submission_metadata.json").write_text(metadata)
        plain = grade(autograder, sys.executable, "source/run_tests.py")
        hooked = grade(autograder, "./run_autograder")
        previous = [{"score": plain["score"]}] * len(previous) + [{"results": hooked}]
        hints.append(hooked["tests"][-1])
        assert hooked == plain | {"tests": [*plain["tests"], hints[-1]]}
        assert plain["score"] == 3
    assert [hint["name"] for hint in hints] == ["Hint 1 of 3", "Hint 2 of 3", "Hint 3 of 3"]
    assert "[-8, -2, -5]" in hints[0]["output"] and "line 5" in hints[1]["output"]
    assert not re.search(r"-417|single|numbers\[0\]", json.dumps(hints))


def test_the_manuals_post_processor(autograder):
    manual = (PROJECT / "docs/graders.md").read_text()
    (code,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    grader = (autograder / "source/run_tests.py").read_text()
    grader = code + grader.replace("stream=results", "stream=results, post_processor=add_hint")
    (autograder / "source/assignment/assignment.toml").write_text('tests = "../tests"')
    results = grade(autograder, sys.executable, "-c", grader)
    assert results["score"] == 3
    assert results["tests"][-1]["name"] == "Hint" and "?" in results["tests"][-1]["output"]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflow_passes_actionlint():
    command = ["actionlint", PROJECT / "examples/github/hints.yml"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.slow
def test_the_prairielearn_recipe_outlives_a_grader_that_moves_its_inputs(tmp_path):
    job = lay_out(PRAIRIELEARN, tmp_path / "grade", "wrong")
    grader = tmp_path / "run.sh"
    grader.write_text(
        "#!/bin/sh\ncd $JOB && mkdir run results && mv student/* tests/* data/* run\n"
        """echo '{"score": 0.4, "gradable": true}' > results/results.json\n"""
    )
    grader.chmod(0o755)
    repair = Path(sys.executable).with_name("repair")
    places = {"JOB": job, "STOCK_GRADER": grader, "REPAIR": repair, "GRADER_PYTHON": sys.executable}
    command = [PROJECT / "examples/prairielearn/run-with-hints.sh", "--time-limit", "120"]

    subprocess.run(command, env={**os.environ, **places}, check=True)

    results = json.loads((job / "results/results.json").read_text())
    assert results["score"] == 0.4 and "line 2" in results["message"]
