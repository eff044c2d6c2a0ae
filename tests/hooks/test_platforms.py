"""What each platform's student gets to see."""

import json

import pytest

import repairer
from repairer.core.hints import Hint
from repairer.feedback import fixes_of
from repairer.hooks.advice import Advice
from repairer.hooks.github import GitHub
from repairer.hooks.grader import Choices
from repairer.hooks.gradescope import Gradescope
from repairer.hooks.prairielearn import PrairieLearn
from repairer.submissions.submission import Submission
from repairer.suites import load_suite

HOSTILE = "`</p><script>` 100%\n::error::x\x1b[2J\n\n[a](b)"
FAILED = {"name": "1", "score": 0, "max_score": 1}
TITLED_TESTS = '''
import unittest
from student import f

class Tests(unittest.TestCase):
    def test_titled(self):
        """Small numbers"""
        self.assertEqual(f(1), 2)
    def test_plain(self):
        self.assertEqual(f(2), 4)
    def test_plain_too(self):
        self.assertEqual(f(3), 6)
    def test_renamed(self):
        self.assertEqual(f(4), 8)
'''


def advice(text="Why?", bug="bug", program="first"):
    hints = (Hint(1, text), Hint(2, "Where", 7), Hint(3, "What", 7))
    return Advice(hints, bug, program, "-wrong\n+right <b>\n")


def opened(platform, grader, level=None, show_patch=False, file="student.py"):
    return platform(Choices(file, grader.results, level, show_patch))


def test_hints_climb_with_each_change_and_start_again_with_another_bug(grader):
    def submit(given):
        grader.write("results/results.json", {"tests": [FAILED], "extra_data": {"theirs": 1}})
        for _ in range(2):  # a second run adds nothing
            opened(Gradescope, grader).deliver(given)
        assert grader.fields["extra_data"]["theirs"] == 1
        previous = [{"score": 0}, {"results": grader.fields}]
        grader.write("submission_metadata.json", {"previous_submissions": previous})
        return [entry["name"].split()[1] for entry in grader.fields["tests"][1:]]

    correct = Advice()
    programs = [advice(program=name) for name in "aab"]
    programs += [correct, correct, advice(program="c"), advice(program="d"), advice(bug="other")]
    assert list(map(submit, programs)) == [["1"], ["1"], ["2"], [], [], ["3"], ["3"], ["1"]]


@pytest.mark.parametrize(
    "previous", [3, [None], [{"results": {"extra_data": {"repairer": [{"level": []}]}}}]]
)
def test_odd_metadata_is_a_first_submission(grader, previous):
    grader.write("submission_metadata.json", {"previous_submissions": previous})
    opened(Gradescope, grader, level=2).deliver(advice())
    assert grader.fields["tests"][-1]["name"] == "Hint 1 of 2"


@pytest.mark.parametrize("show_patch", [False, True])
@pytest.mark.parametrize("stdout", ["hidden", "visible", "after_due_date", "after_published"])
def test_where_the_patch_goes(grader, capsys, stdout, show_patch):
    grader.write("results/results.json", {"score": 0, "stdout_visibility": stdout})
    opened(Gradescope, grader, show_patch=show_patch).deliver(advice())
    assert ("+right" in capsys.readouterr().out) == (stdout == "hidden")
    assert ("+right" in grader.results.read_text()) == show_patch


def test_a_test_that_only_the_results_hide_stays_secret(grader):
    grader.write("student.py", "n = int(input())\nprint(n * 2 % 1000)\n")
    tests = [FAILED | {"score": 1}, FAILED | {"name": "Large", "visibility": "after_published"}]
    grader.write("results/results.json", {"tests": tests, "stdout_visibility": "visible"})
    output = grader.hook("gradescope")
    hint = grader.fields["tests"][-1]["output"]
    assert "hidden" in hint
    assert not any(secret in "".join((hint, *output)) for secret in ("4711", "422", "Large"))


def test_only_tests_that_the_results_clearly_show_stay_visible(grader):
    grader.write("unit/test_f.py", TITLED_TESTS)
    shown = ("Small numbers", "test_plain (test_f.Tests.test_plain)")
    tests = [{"name": name, "visibility": "visible"} for name in shown]
    tests += [{"name": "test_plain_too (test_f.Tests)"}, {"name": "Question 4"}]
    grader.write("results/results.json", {"tests": tests, "visibility": "after_due_date"})
    suite = opened(Gradescope, grader).visibility.applied_to(load_suite(grader.folder / "unit"))
    assert [case.hidden for case in suite.cases] == [False, False, True, True]


def test_tests_that_failed_to_load_could_be_hidden_ones(grader):
    failed = {"name": "test_f (unittest.loader._FailedTest)", "status": "failed"}
    grader.write("results/results.json", {"tests": [failed]})
    suite = opened(Gradescope, grader).visibility.applied_to(load_suite(grader.folder / "tests"))
    assert [case.hidden for case in suite.cases] == [True, True]


def test_a_public_log_does_not_name_a_broken_test(grader):
    grader.write("tests/test_secret_trick.py", "def test_it(:\n")
    _, log = grader.hook("github")
    assert "repair check" in log and "trick" not in log


def test_no_hint_where_the_grader_saw_no_failure(grader):
    content = {"tests": [FAILED | {"score": 1}]}
    grader.write("results/results.json", content)
    assert "the tests pass" in grader.hook("gradescope")[1]
    assert grader.results.read_text() == json.dumps(content)


def test_no_hint_blames_the_student_for_a_package_that_we_lack(grader):
    grader.write("student.py", "import course_library\nprint(int(input()) * 2)\n")
    assert "--python" in grader.hook("gradescope", "--proposers", "syntax")[1]
    assert grader.untouched


def test_github_annotates_the_line_and_logs_no_patch(grader):
    summary = grader.folder / "summary.md"
    summary.write_text("earlier")
    output, log = grader.hook("github", GITHUB_STEP_SUMMARY=str(summary))
    assert output.startswith("::notice file=student.py,line=2,title=Hint::")
    assert summary.read_text().startswith("earlier\n") and "line 2" in summary.read_text()
    assert "n * 2" not in output + log + summary.read_text()


def test_github_takes_students_text_as_text(grader, capsys, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(grader.folder / "summary.md"))
    monkeypatch.setenv("GITHUB_WORKSPACE", str(grader.folder))
    file = str(grader.folder / "a,b::<i>.py")
    opened(GitHub, grader, show_patch=True, file=file).deliver(advice(HOSTILE))
    (command,) = capsys.readouterr().out.splitlines()
    assert command.startswith("::notice file=a%2Cb%3A%3A<i>.py,line=7,title=Hint::")
    assert "100%25%0A::error" in command and "\x1b" not in command and "+right" not in command
    summary = (grader.folder / "summary.md").read_text()
    assert not any(tag in summary for tag in ("<script", "<i>", "<b>", "\n[a]"))
    assert "+right &lt;b&gt;" in summary


def test_prairielearn_gains_a_message_and_nothing_else(grader):
    before = {"gradable": True, "score": 0.5, "message": "1 of 2", "tests": [{"points": 1}]}
    grader.write("results/results.json", before)
    output, log = grader.hook("prairielearn")
    message = grader.fields["message"]
    assert message.startswith("1 of 2\n\nHint: ") and "line 2" in message
    assert grader.fields == before | {"message": message}
    assert "n * 2" not in output + log + message


@pytest.mark.parametrize("before", [{"score": 0}, {"score": 0, "message": None}])
def test_prairielearn_takes_students_text_as_text(grader, before):
    grader.write("results/results.json", before)
    for _ in range(2):
        opened(PrairieLearn, grader).deliver(advice(HOSTILE))
    message = grader.fields["message"]
    assert message.count("Hint: ") == 1 and "< script" in message and "\x1b" not in message


def test_a_level_that_an_earlier_release_stored_goes_on(grader):
    stored = {"extra_data": {"repairer": [{"bug": "bug", "program": "old", "level": 2}]}}
    previous = [{"results": {"tests": [stored]}}]
    grader.write("submission_metadata.json", {"previous_submissions": previous})
    opened(Gradescope, grader).deliver(advice())
    assert grader.fields["tests"][-1]["name"] == "Hint 3 of 3"


@pytest.mark.slow
def test_the_instructors_feedback_reaches_a_new_program_with_the_same_fix(grader):
    assignment = repairer.load_assignment(tests=grader.folder / "tests")
    earlier = "value = int(input())\nprint(value * 3)\n"
    submission = Submission.from_text("earlier.py", earlier)
    (fix,) = fixes_of(submission, repairer.repair(earlier, assignment))
    notes = [(fix.key, "Twice, not thrice."), ("another fix", "Not for you.")]
    tables = (f"[[group]]\nfix = {json.dumps(k)}\ntext = '{t}'\nhints = false\n" for k, t in notes)
    grader.write("feedback.toml", "".join(tables))

    output, _ = grader.hook("github", "--feedback", "feedback.toml")

    assert output == "::notice file=student.py,title=Hint::Twice, not thrice.\n"


@pytest.mark.slow
def test_a_project_gets_its_hint_on_the_file_at_fault(grader):
    grader.write("work/shop.py", "from prices import net\n\ndef total(n):\n    return net(n)\n")
    grader.write("work/prices.py", "def net(n):\n    return n + 2\n")
    checks = "".join(f"    assert total({n}) == {2 * n}\n" for n in (0, 5, 8))
    grader.write("unit/test_shop.py", f"from shop import total\ndef test_total():\n{checks}")

    output, _ = grader.hook("github", "--tests", "unit", file="work")

    assert output.startswith("::notice file=work/prices.py,line=2,")


@pytest.mark.slow
def test_a_partial_patch_is_shown_as_one(grader):
    grader.write("student.py", "def double(n):\n    return n + 2\n\ndef roman(n):\n    pass\n")
    tests = {"double(5)": 10, "double(7)": 14, "roman(14)": "XIV", "roman(1990)": "MCMXC"}
    each = (f"def test_{n}(): assert {c} == {v!r}\n" for n, (c, v) in enumerate(tests.items()))
    grader.write("unit/test_hw.py", "from student import *\n" + "".join(each))

    grader.hook("gradescope", "--tests", "unit", "--show-patch")

    hint = grader.fields["tests"][-1]["output"]
    assert "double(" in hint and "passes more of the tests" in hint and "n * 2" in hint
