"""Points, as the course's grader counts them."""

from collections.abc import Sequence
from dataclasses import dataclass

from repairer.core.suite import Case
from repairer.core.verdict import Verdict


@dataclass(frozen=True)
class Score:
    question: str
    points: float
    earned: float


def score_questions(cases: Sequence[Case], verdict: Verdict) -> tuple[Score, ...]:
    """Calls lifted from one test pass or fail together. With no points given, a test counts 1."""
    tests: dict[str | int, tuple[Case, bool]] = {}
    for index, (case, outcome) in enumerate(zip(cases, verdict.outcomes, strict=True)):
        first, passed = tests.get(case.test_id or index, (case, True))
        tests[case.test_id or index] = first, passed and outcome.passed
    default = float(all(case.points is None for case in cases))
    totals: dict[str, tuple[float, float]] = {}
    for case, passed in tests.values():
        question = case.question or case.test_id or case.name
        worth = default if case.points is None else case.points
        points, earned = totals.get(question, (0.0, 0.0))
        totals[question] = points + worth, earned + worth * passed
    return tuple(Score(question, *total) for question, total in totals.items())
