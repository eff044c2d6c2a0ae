"""What a patch leaves idle, where only a course's own pytest suite can judge it."""

import pytest
from repairing import code

from repairer.core.assignment import Assignment
from repairer.core.search import Candidate
from repairer.sandbox import Sandbox
from repairer.search import SearchContext
from repairer.search.problem import RepairProblem
from repairer.suites import load_suite

TESTS = """
    from student import Tally

    def test_adding():
        tally = Tally()
        tally.add(2)
        tally.add(3)
        assert tally.total == 5
"""
RIGHT = """
class Tally:
    def __init__(self):
        self.total = 0

    def add(self, n):
        self.total += n
"""
STEP = "        self.total += n\n"


@pytest.fixture
def judged(tmp_path):
    """The patch that a program becomes, as a repair of the student's."""
    (tmp_path / "test_student.py").write_text(code(TESTS))
    suite = load_suite(tmp_path)

    def judge(student, program, statement="", origin="transplant"):
        context = SearchContext(
            submission=student,
            verdict=sandbox.confirm(student),
            assignment=Assignment(suite, statement=statement),
            runner=sandbox,
        )
        problem = RepairProblem.of_submission(context)
        problem.start_from([Candidate(student, "")])
        [patch] = problem.consider(problem.pricing.measure([Candidate(program, origin)]))
        return patch

    with Sandbox(suite) as sandbox:
        yield judge


def test_a_line_that_was_only_made_harmless_is_deleted(judged):
    student = RIGHT + "        self.total = n\n"
    assert judged(student, RIGHT + "        Tally.last = n\n").source == RIGHT


def test_a_corrected_value_stays_though_no_test_needs_it(judged):
    clearing = "        self.clear()\n\n    def clear(self):\n        self.total = 1\n"
    student = RIGHT.replace("= 0\n", f"= 0\n{clearing}")
    patched = student.replace("= 1", "= 0")
    assert judged(student, patched).source == patched


def test_a_step_of_the_students_stays_though_no_test_needs_it(judged):
    student = RIGHT.replace(STEP, "        return print(n)\n" + STEP)
    patched = student.replace("return ", "")
    assert judged(student, patched).source == patched


def test_a_mended_step_stays_though_no_test_needs_it(judged):
    student = RIGHT + "        print('added ' + n)\n"
    patched = RIGHT + "        print(f'added {n}')\n"
    assert judged(student, patched).source == patched


def test_a_call_stays_when_its_value_is_no_longer_read(judged):
    student = RIGHT.replace(STEP, "        old = [n].pop()\n        self.total = old\n")
    patched = student.replace("self.total = old", "self.total += n")
    assert judged(student, patched).source == patched.replace("old = ", "")


def test_a_value_that_is_no_longer_read_is_not_stored(judged):
    student = RIGHT.replace(STEP, "        other = Tally()\n        other.total += n\n")
    assert judged(student, student.replace("other.", "self.")).source == RIGHT


@pytest.mark.parametrize("statement", ["", "Write a method `bump`."])
def test_a_helper_that_is_no_longer_called_goes_unless_the_task_names_it(judged, statement):
    helper = "\n    def bump(self, n):\n        self.total = n\n"
    student = RIGHT.replace(STEP, "        self.bump(n)\n") + helper
    assert ("bump" in judged(student, RIGHT + helper, statement).source) == bool(statement)


def test_a_condition_that_only_switches_its_branch_off_has_a_price(judged):
    student = RIGHT + "        if n > 0:\n            self.total = n\n"
    assert judged(student, student.replace("n > 0", "n < 0")).penalty == 6  # its tokens
    student = RIGHT.replace(STEP, "        if n > 2:\n    " + STEP)
    assert judged(student, student.replace("n > 2", "n > 0")).penalty == 0


def test_a_large_piece_of_a_donor_is_as_unlikely_as_a_whole_donor(judged):
    student = RIGHT.replace(STEP, "        pass\n")
    steps = "".join(f"        self.total += n // {k} - n // {k}\n" for k in range(3, 9))
    assert judged(student, RIGHT).unlikelihood == 0
    patch = judged(student, RIGHT + steps)
    assert patch.unlikelihood > patch.distance / 2


def test_a_new_method_is_not_written_over_the_students_trials(judged):
    trials = "tally = Tally()\nprint(tally.total)\n"
    student = RIGHT.partition("\n    def add")[0] + trials
    assert judged(student, RIGHT).source == RIGHT + trials
    assert judged(student + "tally.show()\n", RIGHT).source == RIGHT  # these would crash


def test_a_step_that_a_patch_repeats_earlier_is_moved(judged):
    step = "        self.total += sum(steps)\n"
    opening = RIGHT.replace(STEP, "        steps = [n]\n")
    emptying = "        steps.clear()\n"
    patch = judged(opening + emptying + step, opening + step + emptying + step)
    assert patch.source == opening + step + emptying


@pytest.mark.parametrize("mended", ["print(Tally(  ))", "print(Tally().total)"])
def test_a_trial_that_a_patch_rewords_does_not_come_back_beside_it(judged, mended):
    student = RIGHT.replace("+=", "-=") + "print(Tally())\n"
    patch = judged(student, f"{RIGHT}{mended}\n")
    assert (patch.source, patch.penalty) == (f"{RIGHT}{mended}\n", 0)


def test_trials_come_back_with_each_comment_once(judged):
    trials = "# one\nprint(Tally())\n# two\nprint(Tally().total)\n"
    patch = judged(RIGHT.replace("+=", "-=") + trials, RIGHT + trials.rpartition("print")[0])
    assert patch.source == RIGHT + trials


def test_a_line_that_the_student_prints_stays_when_a_patch_prints_it_too(judged):
    rule = "        print('--')\n"
    patched = RIGHT.replace(STEP, rule + STEP + rule)
    assert rule + STEP + rule in judged(patched.replace(rule + STEP, STEP), patched).source


def test_a_branch_that_a_donors_line_switches_off_costs_as_much_as_deleting_it(judged):
    branch = "        if halved:\n            self.total -= n // 2 + n % 2 + 0 * n\n"
    student = RIGHT.replace(STEP, "        halved = [n]\n" + branch + STEP)
    assert judged(student, student.replace("[n]", "list()")).penalty >= 15


def test_a_value_that_only_decides_its_own_updates_is_deleted(judged):
    steps = "        size = n * 2\n        if size < 0:\n            size += 9\n"
    student = RIGHT.replace(STEP, steps + STEP.replace("+= n", "+= size"))
    assert judged(student, RIGHT.replace(STEP, steps + STEP)).source == RIGHT


def test_a_field_that_a_patch_repeats_earlier_is_moved(judged):
    fields, wrong = "class Tally:\n    total: int\n    name: str\n", RIGHT.replace("+=", "-=")
    student = wrong.replace("class Tally:\n", fields)
    patched = RIGHT.replace("class Tally:\n", fields.replace(":\n", ":\n    name: str\n", 1))
    assert judged(student, patched).source.count("name: str") == 1


def test_a_class_is_not_defined_again_below_the_students(judged):
    student = RIGHT.replace("+=", "-=") + "print(Tally().total)\n"
    assert judged(student, student + RIGHT).penalty >= 40


def test_a_parameter_does_not_lose_its_annotation_for_nothing(judged):
    annotated = RIGHT.replace("self, n", "self, n: int")
    student = annotated.replace("+=", "-=")
    assert judged(student, RIGHT).penalty > judged(student, annotated).penalty == 0


@pytest.mark.parametrize(
    ("body", "promise"),
    [
        ("print(1)\n        return None", "None"),
        ("raise NotImplementedError", "int"),
        ("yield", "int"),
    ],
)
def test_only_a_function_with_no_result_comes_to_promise_none(judged, body, promise):
    extra = "    def spare(self) -> {}:\n        {}\n"
    patch = judged(
        RIGHT.replace("+=", "-=") + extra.format("int", "return 1"),
        RIGHT + extra.format("int", body),
    )
    assert patch.source == RIGHT + extra.format(promise, body)


def test_a_check_that_a_patch_makes_again_elsewhere_is_moved(judged):
    never, check = (
        f"        if n {test}:\n            self.total += 1\n" for test in ("< 0", "% 2")
    )
    short = RIGHT.replace("+= n", "+= 2")
    student = short.replace("n):\n", "n):\n" + never)
    assert judged(student, student + check).source == short + check


def test_an_emptied_variable_does_not_set_a_branch_aside_for_nothing(judged):
    branch = "        if 1 in extras:\n            self.total += sum(extras) * len(extras)\n"
    student = RIGHT.replace("self, n", "self, n, extras") + branch
    assert judged(student, RIGHT + "        extras = []\n" + branch).penalty >= 14


def test_a_step_that_a_patch_only_does_over_is_deleted(judged):
    setting = "\n    def reset(self, n):\n        self.total = n\n"
    student = RIGHT.replace("self.total = 0", "self.reset(1)") + setting
    patch = judged(student, student.replace("reset(1)\n", "reset(1)\n        self.reset(0)\n"))
    assert patch.source == student.replace("reset(1)", "reset(0)")


def test_a_step_that_no_test_reaches_stays_beside_one_like_it(judged):
    guard = "        if n < 0:\n            self.total += 1\n            return\n"
    patched = RIGHT.replace(STEP, guard + STEP)
    assert judged(RIGHT.replace(STEP, guard), patched).source == patched


def test_an_inner_branch_that_an_outer_condition_switches_off_has_a_price(judged):
    inner = "            if n > 2:\n                print(n)\n            else:\n    "
    student = RIGHT + "        if n:\n" + inner + "            self.total = 0\n"
    assert judged(student, student.replace("if n:", "if n > 2:"), origin="mutation").penalty >= 5


def test_an_annotated_variable_that_is_no_longer_read_is_deleted(judged):
    step = "        steps: list[int] = []\n        steps.append(n)\n"
    student = RIGHT.replace(STEP, step + "        self.total += len(steps)\n")
    assert judged(student, RIGHT.replace(STEP, step + STEP)).source == RIGHT


def test_a_bare_return_does_not_stand_in_for_a_deleted_line(judged):
    assert judged(RIGHT + "        self.total = n\n", RIGHT + "        return\n").source == RIGHT


def test_a_variable_that_a_patch_may_leave_with_no_value_has_a_price(judged):
    setting = "        if n:\n            step = n\n"
    student = RIGHT.replace(
        STEP, setting + "            self.total += step\n            step = 0\n"
    )
    student += "            self.total = step\n"
    patched = RIGHT.replace(STEP, setting + "        self.total += step\n")
    assert judged(student, patched).penalty >= 4
    assert (
        judged(student, RIGHT.replace(STEP, setting + "            self.total += step\n")).penalty
        == 0
    )


@pytest.mark.parametrize("own", ["self.total += 0 * n", "self.total = max(self.total, 0)"])
def test_a_step_that_adds_to_the_patchs_own_stays_though_no_test_needs_it(judged, own):
    student = RIGHT.replace("self.total += n", own)
    step = STEP if "+=" in own else STEP.replace("+=", "= self.total +")
    patched = student.replace("n):\n", "n):\n" + step)
    assert judged(student, patched).source == patched


def test_a_mended_condition_may_keep_the_tests_from_its_else(judged):
    student = RIGHT.replace(
        STEP, f"        if n > 2:\n    {STEP}        else:\n            print(n)\n"
    )
    assert judged(student, student.replace(">", ">="), origin="mutation").penalty == 0


def test_an_import_that_has_to_go_is_not_swapped_for_one_that_nothing_uses(judged):
    assert (
        judged("from shop import Till" + RIGHT, "from math import pi" + RIGHT).source == RIGHT[1:]
    )


def test_a_mended_import_stays_though_only_an_annotation_needs_it(judged):
    student = "from lib.typing import Any" + RIGHT.replace("self, n", "self, n: 'Any'")
    patched = student.replace("lib.", "")
    assert judged(student, patched).source == patched


def test_a_loop_over_an_emptied_variable_is_not_set_aside_for_nothing(judged):
    loop = "        for extra in extras:\n            self.total += extra * len(extras) + 1\n"
    student = RIGHT + "        extras = [n]\n" + loop
    assert judged(student, student.replace("[n]", "[]")).penalty >= 12


def test_a_new_call_in_a_method_that_no_test_runs_is_no_shortcut(judged):
    extra = "\n    def add_all(self, ns):\n        for n in ns:\n            self.add(n)\n"
    patched = RIGHT + extra.replace("in ns", "in ns.values()")
    assert judged(RIGHT.replace("+=", "-=") + extra, patched).source == patched
