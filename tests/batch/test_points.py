"""A batch's points are the marks that `graders/test_conformance.py` gets from the real runners."""

import csv
from pathlib import Path
from textwrap import dedent

import pytest
from batching import write
from courses import COURSES, lay_out

import repairer


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gradescope", "otter", "nbgrader"])
def test_points_are_the_graders(name, tmp_path):
    course, out = COURSES[name], tmp_path / "out"
    tests = lay_out(course, tmp_path / "course") / course.tests
    file = Path(course.program).name
    write(tmp_path / "class", {f"{id}/{file}": dedent(t) for id, (t, _) in course.marks.items()})
    assignment, options = repairer.load_assignment(tests=tests), repairer.Options(effort="quick")
    repairer.repair_batch(tmp_path / "class", assignment, options, out=out, jobs=1)
    lines = csv.DictReader((out / "results.csv").read_text("utf-8-sig").splitlines())
    rows = {line["student_id"]: line for line in lines}
    assert {id: f"{one['points_before']}/{one['points']}" for id, one in rows.items()} == {
        id: mark.split()[1] for id, (_, mark) in course.marks.items()
    }
    assert rows["wrong"]["points_after"] == rows["wrong"]["points"]
    assert rows["wrong"]["mark"] == rows["wrong"]["points_before"]
