"""What a search comes back with."""

from dataclasses import dataclass

from repairer.analysis.mend_or_rewrite import is_most_of_the_program, is_rewrite
from repairer.core.record import Confidence, Counterexample
from repairer.core.suite import Case
from repairer.core.verdict import Outcome
from repairer.search.confidence import confidence_in
from repairer.search.patch import Patch
from repairer.search.problem import RepairProblem
from repairer.search.unfinished_functions import Unfinished


@dataclass(frozen=True)
class ConfirmedPatch:
    """The suite's own runner has run this very text."""

    source: str
    distance: int
    origin: str
    passed: int  # how many tests
    confidence: Confidence
    rewrite: bool
    agrees: bool | None  # with the reference, on generated inputs
    counterexample: Counterexample | None  # where it does not


@dataclass(frozen=True)
class SearchResult:
    patch: ConfirmedPatch | None
    partial: ConfirmedPatch | None
    unfinished: Unfinished
    test_gap: Counterexample | None  # exposes a wrong program that passed the tests
    candidates: int
    deadline_hit: bool
    model_error: str | None


def result_of(
    problem: RepairProblem,
    patch: Patch | None,
    partial: Patch | None,
    unfinished: Unfinished,
    model_error: str | None,
) -> SearchResult:
    meter = problem.context.meter
    return SearchResult(
        _described(problem, patch, None) if patch else None,
        _described(problem, partial, unfinished) if partial else None,
        unfinished,
        counterexample(*problem.gap) if problem.gap and problem.goal.generated else None,
        meter.candidates,
        meter.deadline_hit,
        model_error,
    )


def counterexample(case: Case, outcome: Outcome) -> Counterexample:
    failure = outcome.failure
    actual = ": ".join([*failure.classes[:1], failure.message]) if failure else outcome.actual
    return Counterexample(case.given, case.expected, actual)


def _described(
    problem: RepairProblem, patch: Patch, unfinished: Unfinished | None
) -> ConfirmedPatch:
    context = problem.context
    source = problem.as_returned(patch)
    distance = context.ruler.distance(source)
    rewrite = is_most_of_the_program(context.ruler, distance)
    rewrite = rewrite or is_rewrite(problem.start.source, source)
    is_compared = bool(problem.goal.generated) and unfinished is None
    return ConfirmedPatch(
        source,
        distance,
        patch.origin,
        passed=sum(outcome.passed for outcome in context.confirmer.verdict(source).outcomes),
        confidence=confidence_in(problem, patch, rewrite, unfinished),
        rewrite=rewrite,
        agrees=patch.objection is None if is_compared else None,
        counterexample=counterexample(*patch.objection)
        if is_compared and patch.objection
        else None,
    )
