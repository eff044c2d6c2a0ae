"""Step limits where one test needs far more steps than the others, and inputs with no answer."""

from dataclasses import replace

from repairing import suite_of

from repairer.core.deadline import NEVER
from repairer.sandbox import Sandbox
from repairer.search.budget import Meter
from repairer.search.evaluator import Evaluator
from repairer.search.fast_path_trust import FastPath
from repairer.search.goal import Goal

COUNTING = "def f(n):\n    k = 0\n    while k < n:\n        k += 1\n    return k\n"


def test_an_endless_loop_is_stopped_early_though_one_test_is_heavy():
    suite = suite_of([("f(20000)", "20000"), ("f(3)", "3")])
    with Sandbox(suite) as sandbox:
        meter = Meter(NEVER)
        evaluator = Evaluator(Goal(suite.cases), FastPath(sandbox), meter)
        evaluator.calibrate(COUNTING)
        assert evaluator.passing_tests([COUNTING]) == [COUNTING]
        before = meter.work
        [verdict] = evaluator.run([COUNTING.replace("+=", "*=")], suite.cases, patience=1)
    assert [outcome.result for outcome in verdict.outcomes] == ["skipped", "timeout"]
    assert meter.work - before < evaluator.steps / 20


def test_with_no_reference_an_empty_line_is_an_answer_and_silence_is_not():
    [test] = suite_of([("3 1", "3")]).cases
    goal = Goal((test,), unlabelled=(replace(test, given="1 1", expected="", generated=True),))
    listing = "big = [n for n in input().split() if n > '2']\n"
    with Sandbox(suite_of([("3 1", "3")])) as sandbox:
        evaluator = Evaluator(goal, FastPath(sandbox), Meter(NEVER))
        assert evaluator.objection(listing + "print(*big)\n") is None
        assert evaluator.objection(listing + "if big:\n    print(*big)\n") is not None
        goal = replace(goal, tests=(test, replace(test, given="2 1", expected="\n")))
        evaluator = Evaluator(goal, FastPath(sandbox), Meter(NEVER))
        assert evaluator.objection(listing + "if big:\n    print(*big)\n") is None
