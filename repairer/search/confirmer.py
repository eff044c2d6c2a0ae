"""The suite's own runner, which is slow and has the last word."""

from collections.abc import Sequence

from repairer.core.deadline import Deadline
from repairer.core.protocols import Runner
from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Verdict


class Confirmer:
    def __init__(self, runner: Runner, cases: Sequence[Case], deadline: Deadline) -> None:
        self._runner = runner
        self._cases = cases
        self._deadline = deadline
        self._outcomes: dict[str, dict[Case, Outcome]] = {}

    def remember(self, source: str, verdict: Verdict) -> None:
        self._outcomes[source] = dict(zip(self._cases, verdict.outcomes, strict=True))

    def known(self, source: str) -> dict[Case, Outcome]:
        """Empty for a program that it has not run."""
        return self._outcomes.get(source, {})

    def outcomes(self, source: str) -> dict[Case, Outcome]:
        if source not in self._outcomes:
            self.remember(source, self._runner.confirm(source, deadline=self._deadline))
        return self._outcomes[source]

    def verdict(self, source: str) -> Verdict:
        return Verdict(tuple(map(self.outcomes(source).__getitem__, self._cases)))

    def passed(self, source: str) -> frozenset[Case]:
        return frozenset(case for case, outcome in self.outcomes(source).items() if outcome.passed)

    def first_failure(self, source: str, cases: Sequence[Case]) -> Case | None:
        """Among those of `cases` that are the suite's."""
        outcomes = self.outcomes(source)
        return next((c for c in cases if c in outcomes and not outcomes[c].passed), None)
