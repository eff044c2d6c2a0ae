"""Our marks for each course. `test_conformance.py` holds the real graders to the same ones."""

import json
import subprocess
import sys

import pytest
from courses import COURSES, lay_out, mark

from repairer.core.points import score_questions
from repairer.sandbox import Sandbox, collect_cases
from repairer.submissions.submission import Submission
from repairer.suites import labelled, load_suite

each_course = pytest.mark.parametrize("course", COURSES.values(), ids=COURSES)


def by_test(suite, values):
    """Calls that were lifted from one test count as that test."""
    tests = {}
    for number, (case, value) in enumerate(zip(suite.cases, values, strict=True)):
        tests.setdefault(case.test_id or number, []).append(value)
    return [all(each) for each in tests.values()]


@each_course
def test_marks(course, tmp_path):
    folder = lay_out(course, tmp_path)
    suite = load_suite(folder / course.tests, submission=folder / course.program)
    if not suite.collected:
        with Sandbox(suite) as sandbox:
            suite = labelled(collect_cases(sandbox))
    marks, sources = {}, {}
    with Sandbox(suite) as sandbox:
        for name, (text, _) in course.marks.items():
            sources[name] = Submission.from_text(course.program, text).source
            verdict = sandbox.confirm(sources[name])
            scores = score_questions(suite.cases, verdict)
            passes = by_test(suite, [outcome.passed for outcome in verdict.outcomes])
            marks[name] = mark(passes, sum(s.earned for s in scores), sum(s.points for s in scores))
        screened = sandbox.screen([sources["wrong"], sources["correct"]], suite.cases, steps=5000)

    assert suite.format == course.format
    assert marks == {name: wanted for name, (_, wanted) in course.marks.items()}
    assert [verdict.passed for verdict in screened] == [False, True]
    hidden = by_test(suite, [case.hidden for case in suite.cases])
    assert "".join("-H"[each] for each in hidden) == course.hidden


@pytest.mark.slow
@each_course
def test_the_wrong_program_gets_its_one_edit(course, tmp_path):
    folder = lay_out(course, tmp_path, "wrong")
    arguments = [course.program, "--tests", course.tests, "--json", "--effort", "quick"]
    done = subprocess.run(
        [sys.executable, "-m", "repairer", *arguments, "--time-limit", "120"],
        cwd=folder,
        capture_output=True,
        text=True,
    )

    record = json.loads(done.stdout)
    assert (record["status"], record["edit_distance"]) == ("repaired", 1)
    assert record["repaired_source"] == course.marks["wrong"][0].replace("n + 2", "n * 2")


@pytest.mark.parametrize(("name", "index"), [("nbgrader", -1), ("check50_yaml", 1)])
def test_a_trace_follows_the_program_and_meets_no_hidden_test(name, index, tmp_path):
    course = COURSES[name]
    suite = load_suite(lay_out(course, tmp_path) / course.tests, module="hw")
    source = Submission.from_text(course.program, course.marks["wrong"][0]).source
    line = source[: source.index("n + 2")].count("\n") + 1

    with Sandbox(suite) as sandbox:
        [trace] = sandbox.trace(source, [suite.cases[index]], watch=frozenset({line}))

    assert {snapshot.values["n"] for snapshot in trace.snapshots} - {"2"} == {"3"}
