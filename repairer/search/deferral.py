"""Which tests are left to the suite's own runner: those too dear to screen, or misjudged by it."""

import logging
import time
from collections.abc import Sequence

from repairer.core.suite import Case
from repairer.core.verdict import Outcome
from repairer.search.context import SearchContext
from repairer.search.evaluator import HEAVY_STEPS
from repairer.search.probes import failure_group

_SLOW_SUITE = 3.0  # seconds. Below this, starting the runner is most of the time
_QUICK_TEST = 0.1  # seconds; a fork on a busy machine stays under it
_SECONDS_TO_TIME_TESTS = 2.5
_SLOW_FAILURES_KEPT = 3

_log = logging.getLogger(__name__)


def defer_tests(context: SearchContext) -> bool:
    """Fills in the confirmer's `deferred`. True if the tests that remain are still slow."""
    confirmer, reference = context.confirmer, context.assignment.reference
    real = confirmer.outcomes(context.submission)
    is_slow = False
    if context.suite_seconds > _SLOW_SUITE:
        is_slow = _defer_slow_tests(context, real)
    if not is_slow:
        finished = [c for c in real if real[c].result != "timeout" and c not in confirmer.deferred]
        for case, fast in _screened(context, context.submission, finished):
            if fast.result == "timeout" or (real[case].passed and not fast.passed):
                confirmer.deferred.add(case)
            elif fast.passed and not real[case].passed:
                confirmer.disagreed = True
        remaining = [case for case in real if case not in confirmer.deferred]
        if reference is not None:
            runs = _screened(context, reference, remaining)
            confirmer.deferred.update(case for case, fast in runs if not fast.passed)
    if all(outcome.passed for case, outcome in real.items() if case not in confirmer.deferred):
        confirmer.disagreed = True
    if confirmer.deferred:
        _log.info("%d tests are left to the suite's own runner", len(confirmer.deferred))
    if confirmer.disagreed:
        _log.info("the fast path misses a failure, so the suite's own runner judges each patch")
    return is_slow


def _screened(
    context: SearchContext, source: str, cases: Sequence[Case]
) -> list[tuple[Case, Outcome]]:
    if not cases:
        return []
    deadline = context.meter.deadline
    [verdict] = context.runner.screen([source], cases, steps=HEAVY_STEPS, deadline=deadline)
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
    context.confirmer.deferred.update(real.keys() - quick - set(slow))
    return bool(slow)
