"""Ways in which a good patch could be lost."""

import gc
import logging
import sys
import threading

import pytest
from repairing import code, repaired, repaired_under

from repairer.core.errors import OutOfTime
from repairer.core.faults import STRICT
from repairer.core.search import Candidate
from repairer.engine.interpreter import room_to_recurse, seldom_collecting
from repairer.engine.options import Options
from repairer.proposers.mutation import MutationProposer
from repairer.proposers.transplant import GraftProposer
from repairer.sandbox import Sandbox
from repairer.search.pricing import Pricing
from repairer.search.strategies.function_by_function import FunctionByFunction

DONORS = Options(proposers=("transplant",))
TOTALS = [("total([1, 2, 3])", "6"), ("total([])", "0"), ("total([5, 7])", "12")]
SUMMING = """
    def total(values):
        result = 0
        for value in values:
            result += value
        return result
"""
GLOBAL_TOTAL = """
    result = 0
    def total(values):
        global result
        for value in values:
            result += value
        return result
"""


@pytest.mark.parametrize("given", [{}, {"reference": SUMMING, "options": DONORS}])
def test_state_that_leaks_between_calls_is_repaired_under_the_runner(given):
    record = repaired(GLOBAL_TOTAL, TOTALS, **given)
    assert (record.status, record.tests.passed_before) == ("repaired", 1)
    assert "    result = 0\n" in record.repaired_source


def test_a_leak_that_another_bug_hides_is_repaired_too():
    record = repaired(GLOBAL_TOTAL.replace("return", "print"), TOTALS, reference=SUMMING)
    assert record.status == "repaired"
    assert "    result = 0\n" in record.repaired_source


def test_state_that_the_tests_expect_to_last_is_no_bug():
    source = "seen = []\ndef note(x):\n    seen.append(x)\n    return len(seen)\n"
    tests = [("note(5)", "1"), ("note(7)", "2"), ("note(9)", "3")]
    assert repaired(source, tests).status == "already_correct"
    assert repaired(source.replace("len(seen)", "len(seen) + 1"), tests).repaired_source == source


@pytest.mark.parametrize(
    "body",
    [
        "out = {}\n    for x in xs:\n        row = out.setdefault(0, [])\n        row.append(x)\n"
        "    return sum(out.get(0, []))",
        pytest.param(
            "import queue\n    q = queue.Queue()\n    q.put(9)\n    q.put(sum(xs))\n"
            "    q.get(False)\n    return q.get(False)",
            marks=pytest.mark.slow,  # its smaller forms wait for ever on an empty queue
        ),
        "class Lot:\n        def exit(self, cars):\n            return sum(cars)\n"
        "    lot = Lot()\n    return lot.exit(xs)",
    ],
    ids=["alias", "queue", "exit method"],
)
def test_a_correct_peer_is_not_refused_for_how_it_looks(body):
    peer = f"def total(xs):\n    {body}\n"
    record = repaired("def total(xs):\n    pass\n", TOTALS, peers=(peer,), options=DONORS)
    assert record.status == "repaired"


def test_a_deadline_keeps_the_functions_that_were_finished(monkeypatch):
    def out_of_time(self):
        raise OutOfTime

    monkeypatch.setattr(FunctionByFunction, "_results", out_of_time)
    source = "def f(n):\n    return n - 1\ndef g(xs):\n    return min(xs)\n"
    tests = [("f(1)", "2"), ("f(5)", "6"), ("g([1, 4, 2])", "4"), ("g([3, 2])", "3")]
    record = repaired(source, tests)
    assert record.deadline_hit
    assert record.repaired_source == source.replace("-", "+").replace("min", "max")


def test_a_deadline_in_the_minimiser_keeps_the_donor(monkeypatch):
    def out_of_time(*_):
        raise OutOfTime

    monkeypatch.setattr(Pricing, "measure_forms", out_of_time)
    record = repaired("def total(xs):\n    pass\n", TOTALS, reference=SUMMING, options=DONORS)
    assert (record.status, record.deadline_hit) == ("repaired", True)


def test_a_deadline_among_the_further_seeds_keeps_the_patch(monkeypatch):
    def out_of_time(*_):
        raise OutOfTime

    monkeypatch.setattr(Sandbox, "_under_other_seeds", out_of_time)
    record = repaired("def total(xs):\n    pass\n", TOTALS, reference=SUMMING, options=DONORS)
    assert record.status == "repaired"


def test_a_fix_is_not_lost_for_running_longer_than_the_crash_that_it_mends(monkeypatch):
    right = "def total(n):\n    t = 0\n    for i in range(n):\n        t += i\n    return t\n"
    tests = """
        from student import total

        def test_a_long_sum():
            assert sum(total(100) for _ in range(50)) == 247_500
    """
    right = f"import sys\n{right}"  # so that no cases are generated, whose runs would be short
    formula = "import sys\ndef total(n):\n    return n * (n - 1) // 2\n"
    edits = [Candidate(right, "mutation", 1), Candidate(formula, "mutation", 2)]
    monkeypatch.setattr(
        MutationProposer, "propose", lambda _, lead: edits * ("rnage" in lead.source)
    )
    source, mutation = right.replace("range", "rnage"), Options(proposers=("mutation",))
    record = repaired_under(source, tests, reference=right, options=mutation)
    assert record.repaired_source == right


@pytest.mark.slow
@pytest.mark.parametrize("start", ["range(1, n)", "rnage(1, n + 1)"])
def test_one_heavy_test_does_not_hide_an_easy_fix(start):
    source = (
        f"def squares(n):\n    t = 0\n    for i in {start}:\n        t += i * i\n    return t\n"
    )
    tests = [("squares(1)", "1"), ("squares(3)", "14"), ("squares(4)", "30")]
    tests.append(("squares(1000000)", "333333833333500000"))
    assert repaired(source, tests).repaired_source == source.replace(start, "range(1, n + 1)")


@pytest.mark.slow
@pytest.mark.parametrize("given", [{}, {"reference": SUMMING}])
def test_a_suite_that_takes_seconds_still_gets_its_repair(given):
    tests = """
        import time
        import pytest
        from student import total

        @pytest.mark.parametrize("n", range(12))
        def test_total(n):
            until = time.monotonic() + 0.4
            while time.monotonic() < until:
                pass
            assert total([n, 2, 3]) == n + 5
    """
    source = SUMMING.replace("result = 0", "result = 1")
    record = repaired_under(source, tests, options=Options(time_limit=120), **given)
    assert record.repaired_source == code(SUMMING)
    assert record.candidates < 60


def test_a_test_on_which_the_student_runs_out_of_memory_is_still_screened(caplog):
    source = """
        def doubled(n):
            rows = [0]
            while n != 0:
                rows += rows if len(rows) < 64 else [0] * 30
                n -= 2
            return len(rows)
    """
    tests = [("doubled(2)", "2"), ("doubled(4)", "4"), ("doubled(3)", "4")]
    with caplog.at_level(logging.INFO, "repairer"):
        record = repaired(source, tests)
    assert "left to the suite's own runner" not in caplog.text
    assert record.repaired_source == code(source).replace("!=", ">")


def test_a_fault_in_a_proposer_costs_only_its_own_candidates(monkeypatch):
    def faulty(self, lead):
        yield next(iter(()))

    monkeypatch.setattr(GraftProposer, "propose", faulty)
    source = SUMMING.replace("result = 0", "result = 1")
    with pytest.raises(RuntimeError, match="StopIteration"):
        repaired(source, TOTALS, reference=SUMMING)
    monkeypatch.delenv(STRICT)
    record = repaired(source, TOTALS, reference=SUMMING)
    assert record.repaired_source == code(SUMMING)
    [warning] = record.warnings
    assert warning.startswith("the transplant proposer was left out")


def test_threads_that_overlap_leave_the_interpreter_as_it_was():
    before = sys.getrecursionlimit(), gc.get_threshold()
    entered, may_leave, inside = threading.Event(), threading.Event(), []

    def second():
        with room_to_recurse(), seldom_collecting():
            entered.set()
            may_leave.wait()
            inside.append(sys.getrecursionlimit())

    thread = threading.Thread(target=second)
    with room_to_recurse(), seldom_collecting():
        thread.start()
        entered.wait()
    may_leave.set()
    thread.join()
    assert inside[0] > before[0]
    assert (sys.getrecursionlimit(), gc.get_threshold()) == before


def test_the_log_tells_what_was_tried_and_why_each_patch_was_kept_or_dropped(caplog):
    cheat = "def total(xs):\n    return 6 if xs == [1, 2, 3] else 12 if xs else 0\n"
    with caplog.at_level(logging.INFO, "repairer"):
        repaired("def total(xs):\n    pass\n", TOTALS, peers=(cheat, code(SUMMING)), options=DONORS)
    assert "refused: it treats a test's '[1, 2, 3]' as a special case" in caplog.text
    assert ": kept\n" in caplog.text
    assert "donors: " in caplog.text
    assert "confidence is " in caplog.text
