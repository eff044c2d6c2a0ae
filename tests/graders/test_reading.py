"""What each reader refuses by name, and the settings that the courses' own tests do not reach."""

import json

import pytest
from courses import COURSES, DOUBLE, cell, lay_out, notebook, question, quiz

from repairer import InputError
from repairer.sandbox import Sandbox
from repairer.submissions.submission import Submission
from repairer.suites import load_suite


def edited(name, folder, path, old, new):
    course = COURSES[name]
    file = lay_out(course, folder) / (path or course.tests)
    text = file.read_text() if file.exists() else ""
    assert old in text
    file.write_text(text.replace(old, new, 1))
    return load_suite(folder / course.tests, submission=folder / course.program)


@pytest.mark.parametrize(
    ("name", "path", "old", "new", "named"),
    [
        ("check50", "checks/__init__.py", "check50.py", "check50.c", "check50.c"),
        ("check50_yaml", "checks/.cs50.yaml", "exit: 0", "stderr: x", "stderr"),
        ("okpy", None, '"ok_test"', '"scheme_test"', "scheme_test"),
        ("okpy", None, '"half"', '"third"', "third"),
        ("okpy", "tests/double.py", "'setup'", "'set_up'", "set_up"),
        ("otter", "otter_config.json", "", '{"plugins": ["a"]}', "plugins"),
        ("otter", "tests/q1.py", "'points': 1", "'points': 9", "points"),
        (
            "prairielearn",
            "tests/test.py",
            "Feedback.check_dict",
            "Feedback.check_plot",
            "check_plot",
        ),
        ("prairielearn", "data/data.json", '"params"', '"other"', "params"),
        ("vpl", None, "grade reduction = 1", "variation = a", "variation"),
        ("vpl", None, "$/m", "$/x", "`x`"),
        ("coderunner", None, "<template>", "<template>{{ X }}", "template"),
        ("coderunner", None, ">python3<", ">c_function<", "c_function"),
        ("coderunner_input", None, "HW", "Third", "another, third"),
        ("classroom_50", None, '"expected"', '"expects"', "expects"),
        ("classroom_50", None, '"three.txt"', '"four.txt"', "four.txt"),
        ("workflow", None, "actions/checkout", "some/compiler", "some/compiler"),
        ("workflow", None, "max-score", "retries", "retries"),
        ("autograding", None, '"points"', '"expected"', "expected"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(tmp_path, name, path, old, new, named):
    with pytest.raises(InputError, match=named) as refusal:
        edited(name, tmp_path, path, old, new)

    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "kinds"),
    [("check50", "nssnnn"), ("vpl", "ssnsn"), ("okpy", "cnnn"), ("nbgrader", "ccnn")],
)
def test_plain_tests_are_lifted(tmp_path, name, kinds):
    suite = edited(name, tmp_path, COURSES[name].program, "", "")

    assert "".join(case.kind[0] for case in suite.cases) == kinds


def test_what_okpy_cannot_run_is_left_out_with_a_warning(tmp_path):
    added = "'suites': [{'type': 'wwpp', 'cases': []}, {'cases': [{'code': '', 'locked': True}]}, "
    suite = edited("okpy", tmp_path, "tests/double.py", "'suites': [", added)

    assert len(suite.cases) == 4
    assert ["wwpp" in suite.warnings[0], "locked" in suite.warnings[1]] == [True, True]


def test_coderunner_hides_the_tests_after_one_that_would_hide_them(tmp_path):
    text = quiz(question(("a", "1"), ("b", "2"))).replace("mark=", 'hiderestiffail="1" mark=', 1)
    (tmp_path / "quiz.xml").write_text(text)

    assert [case.hidden for case in load_suite(tmp_path).cases] == [False, True]


def test_an_otter_notebook_in_its_less_usual_forms(tmp_path):
    def test(code):
        return {"name": "q", "suites": [{"cases": [{"code": code, "hidden": False}]}]}

    tests = {"call": test(">>> double(2)\n4"), "early": test(">>> x\n7")}
    (tmp_path / "hw.ipynb").write_text(notebook("x = 1", otter={"tests": tests}))
    (tmp_path / "otter_config.json").write_text(json.dumps({"seed": 7, "seed_variable": "seed"}))
    cells = [
        cell("  x = seed\n  y = 1", otter={"tests": ["early"]}),
        cell("del double", tags=["otter_ignore"]),
        "x = 0",
    ]
    programs = [notebook(start + DOUBLE, *cells) for start in ("", "\n[][0]\n")]
    right, broken = (Submission.from_text("hw.ipynb", text) for text in programs)

    with Sandbox(load_suite(tmp_path)) as sandbox:
        assert sandbox.confirm(right.source).passed
        failure = sandbox.confirm(broken.source).outcomes[0].failure

    assert (failure.classes[0], broken.place(failure.line)[:2]) == ("IndexError", (1, 1))


def test_an_emptied_otter_question_is_named(tmp_path):
    folder = lay_out(COURSES["otter"], tmp_path)
    (folder / "tests" / "q1.py").write_text("")

    suite = load_suite(folder / "tests", submission=folder / "hw.ipynb")

    assert suite.warnings == ("q1.py: it is empty, so no question is read from it",)


def test_other_files_beside_pytest_tests_are_not_taken_for_a_grader(tmp_path):
    lay_out(COURSES["workflow"], tmp_path)
    workflow = tmp_path / COURSES["workflow"].tests
    workflow.write_text(workflow.read_text().replace("actions/checkout", "some/compiler"))
    files = {"1.ok": "4", "tests.json": '["run"]', "edge.cases": "a = b"}
    for name, text in {**files, "test_hw.py": "import hw\ndef test_it(): hw.f()"}.items():
        (tmp_path / name).write_text(text)

    with_workflow = load_suite(tmp_path)
    workflow.unlink()

    assert (with_workflow.format, load_suite(tmp_path).format) == ("pytest", "pytest")
    assert "some/compiler" in with_workflow.warnings[0]
