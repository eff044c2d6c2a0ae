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
    """`verdict` is the runner's own. With no points given anywhere, a test counts 1."""
    groups: dict[str | int, dict[str | int, tuple[Case, float]]] = {}
    for index, (case, outcome) in enumerate(zip(cases, verdict.outcomes, strict=True)):
        test = case.test_id or index  # calls lifted from one test stand or fall together
        share = 1.0 if outcome.passed else outcome.credit
        tests = groups.setdefault(case.group or test, {})
        tests[test] = case, min(share, tests.get(test, (case, 1.0))[1])
    default = float(all(case.points is None for case in cases))
    totals: dict[str, tuple[float, float]] = {}
    for tests in groups.values():
        case = next(iter(tests.values()))[0]
        question = case.question or case.test_id or case.name
        worth = default if case.points is None else case.points
        points, earned = totals.get(question, (0.0, 0.0))
        totals[question] = points + worth, earned + _earned(worth, list(tests.values()))
    return tuple(Score(question, *total) for question, total in totals.items())


def _earned(worth: float, tests: list[tuple[Case, float]]) -> float:
    first, shares = tests[0][0], [share for _, share in tests]
    if first.penalty is not None:
        return max(worth - sum(case.penalty or 0 for case, share in tests if share < 1), 0.0)
    return worth * (sum(shares) / len(shares) if first.pro_rata else min(shares))
