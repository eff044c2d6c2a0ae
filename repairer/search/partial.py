"""With no whole patch: the smallest one that passes the most tests, and loses none."""

import contextlib
import logging
from collections.abc import Collection

from repairer.core.errors import OutOfTime
from repairer.core.suite import Case
from repairer.search.goal import Goal
from repairer.search.patch import Measured, Patch
from repairer.search.problem import RepairProblem
from repairer.search.schedule import Schedule
from repairer.search.strategies.minimiser import Minimiser

_MOST_RUN = 12  # on all the tests, since a gain was counted on a sample of them
_MOST_CONFIRMED = 3

_log = logging.getLogger(__name__)


def best_partial(problem: RepairProblem) -> Patch | None:
    evaluator, before = problem.evaluator, problem.context.passed_before
    tests = evaluator.tests
    candidates = problem.gains.largest(1 if problem.has_slow_tests else _MOST_RUN)
    ranked = []
    for candidate, verdict in zip(
        candidates, evaluator.run([c.source for c in candidates], tests), strict=True
    ):
        passed = [case for case, o in zip(tests, verdict.outcomes, strict=True) if o.passed]
        if _is_a_gain(tests, before.intersection(tests), passed):
            ranked.append((-len(passed), candidate, passed))
    for _, candidate, passed in sorted(ranked, key=lambda item: item[:2])[:_MOST_CONFIRMED]:
        if patch := _minimised(problem, candidate, tuple(passed)):
            _log.info("no whole patch, but one of %d tokens passes more tests", patch.distance)
            return patch
    return None


def _minimised(
    problem: RepairProblem, candidate: Measured, passed: tuple[Case, ...]
) -> Patch | None:
    """Confirmed before it is minimised too, so that a deadline cannot lose it."""
    part = problem.subproblem(Goal(passed), problem.start)
    part.evaluator.steps, part.share = problem.evaluator.steps, 0.0
    part.consider([candidate])
    kept = part.best
    if kept is None or not _is_confirmed(problem, kept):
        return None
    with contextlib.suppress(OutOfTime):
        Schedule(part, [Minimiser]).run(problem.effort)
        if part.best and _is_confirmed(problem, part.best):
            return part.best
    return kept


def _is_confirmed(problem: RepairProblem, patch: Patch) -> bool:
    context, source = problem.context, problem.as_returned(patch)
    outcomes = context.confirmer.outcomes(source)
    # One process runs all of a Python suite, so an endless loop in any test loses them all.
    hangs = any(o.result == "timeout" and c.kind != "stdin" for c, o in outcomes.items())
    passed = context.confirmer.passed(source)
    return not hangs and _is_a_gain(list(outcomes), context.passed_before, passed)


def _is_a_gain(tests: Collection[Case], before: Collection[Case], after: Collection[Case]) -> bool:
    """A test counts as its grader counts it: only once all its assertions hold."""

    def failing(passed: Collection[Case]) -> set[object]:
        return {case.test_id or case for case in set(tests).difference(passed)}

    return set(before) <= set(after) and failing(after) < failing(before)
