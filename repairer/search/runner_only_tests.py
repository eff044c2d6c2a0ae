"""Which tests are left to the suite's own runner: those too dear to screen, or misjudged by it."""

import logging
import time
from collections.abc import Sequence

from repairer.core.suite import Case
from repairer.core.verdict import Outcome
from repairer.search.context import SearchContext
from repairer.search.evaluator import HEAVY_STEPS, Evaluator
from repairer.search.screening_cases import failure_group

_SLOW_SUITE = 3.0  # seconds. Below this, starting the runner is most of the time
_QUICK_TEST = 0.1  # seconds; a fork on a busy machine stays under it
_SECONDS_TO_TIME_TESTS = 2.5
_SLOW_FAILURES_KEPT = 3
_MOST_SLOW_RUNS = 2  # under the suite's own runner, where an endless loop takes seconds

_log = logging.getLogger(__name__)


def check_fast_path(context: SearchContext) -> None:
    """Holds it against the runner on the submission, and on the reference, which should pass."""
    fast_path, real = context.fast_path, context.confirmer.outcomes(context.submission)
    if fast_path.is_slow is None:
        fast_path.is_slow = context.suite_seconds > _SLOW_SUITE and _defer_slow_tests(context, real)
    if not fast_path.is_slow:
        if _misjudged(context, real) and not fast_path.runs_whole_tests:
            fast_path.runs_whole_tests = True
            _log.info("the fast path and the suite's runner disagree, so tests are run whole")
        if fast_path.runs_whole_tests and (misjudged := _misjudged(context, real)):
            fast_path.deferred.update(misjudged)
            fast_path.is_distrusted = True
    if all(outcome.passed for case, outcome in real.items() if case not in fast_path.deferred):
        fast_path.is_distrusted = True
    if fast_path.deferred:
        _log.info("%d tests are left to the suite's own runner", len(fast_path.deferred))


class SlowPrograms:
    """Leaves to the runner the few heavy tests that a slow program passes there."""

    def __init__(self, context: SearchContext, evaluator: Evaluator) -> None:
        self._context, self._evaluator = context, evaluator
        self._slow_runs = 0

    def allow(self, source: str) -> bool:
        """For a program that may be right and only slow. True if it now passes the tests."""
        evaluator, confirmer = self._evaluator, self._context.confirmer
        tests = evaluator.tests
        results = [outcome.result for outcome in evaluator.run([source], tests)[0].outcomes]
        if not {"timeout"} <= set(results) <= {"timeout", "passed"}:
            return False
        heavy = set(evaluator.calibrate(source)).intersection(tests)
        if heavy and 2 * len(heavy) <= len(tests) and self._slow_runs < _MOST_SLOW_RUNS:
            self._slow_runs += 1
            self._context.fast_path.deferred.update(confirmer.passed(source) & heavy)
        return bool(evaluator.passing_tests([source]))


def _misjudged(context: SearchContext, real: dict[Case, Outcome]) -> list[Case]:
    """A test that only needs more steps is deferred at once."""
    deferred, reference = context.fast_path.deferred, context.assignment.reference
    due = {context.submission: {c: o.passed for c, o in real.items() if o.result != "timeout"}}
    if reference is not None:
        due.setdefault(reference, dict.fromkeys(real, True))
    misjudged = []
    for source, passes in due.items():
        for case, fast in _screened(context, source, [c for c in passes if c not in deferred]):
            if fast.result == "timeout":
                # A program that floods its memory says nothing of how heavy the test is.
                if source != context.submission or real[case].result != "stopped":
                    deferred.add(case)
            elif fast.passed != passes[case]:
                misjudged.append(case)
    return misjudged


def _screened(
    context: SearchContext, source: str, cases: Sequence[Case]
) -> list[tuple[Case, Outcome]]:
    if not cases:
        return []
    deadline = context.meter.deadline
    [verdict] = context.fast_path.screen([source], cases, steps=HEAVY_STEPS, deadline=deadline)
    return list(zip(cases, verdict.outcomes, strict=True))


def _defer_slow_tests(context: SearchContext, real: dict[Case, Outcome]) -> bool:
    """Keeps the quick tests, and a slow one for each way of failing that no quick one shows."""
    failing = [case for case in real if not real[case].passed]
    groups = {case: failure_group(case, real[case]) for case in failing}
    firsts = {groups[case]: case for case in reversed(failing)}
    order = list(dict.fromkeys([*reversed(firsts.values()), *real]))
    _screened(context, context.submission, order[:1])  # the first run also starts a worker
    seconds: dict[Case, float] = {}
    for case in order:
        if sum(taken for taken in seconds.values() if taken > _QUICK_TEST) > _SECONDS_TO_TIME_TESTS:
            break
        started = time.monotonic()
        _screened(context, context.submission, [case])
        seconds[case] = time.monotonic() - started
    quick = {case for case, taken in seconds.items() if taken <= _QUICK_TEST}
    unseen = {groups[case] for case in failing} - {groups.get(case) for case in quick}
    dearer = sorted((c for c in seconds if groups.get(c) in unseen), key=seconds.__getitem__)
    slow = [] if quick.intersection(failing) else dearer[:_SLOW_FAILURES_KEPT]
    context.fast_path.deferred.update(real.keys() - quick - set(slow))
    return bool(slow)
