"""Where the search starts: the submission or, if it does not parse, its likeliest readings."""

from itertools import chain

from repairer.core.search import Candidate, Lead
from repairer.core.verdict import Verdict
from repairer.search.closeness import mean_closeness
from repairer.search.problem import RepairProblem
from repairer.search.strategy import Strategy
from repairer.source.parsing import syntax_error
from repairer.source.tokens import tokenize

_PASSING_ALL = 6  # what passing every test makes up for, in a reading's cost


class ParseFixes(Strategy):
    name = "parse fixes"
    direction = "first"

    def __init__(self, problem: RepairProblem) -> None:
        super().__init__(problem)
        self._is_done = False

    def priority(self) -> int:
        return 0 if self._is_done else 3

    def step(self) -> None:
        self._is_done = True
        submission = Candidate(self.problem.context.submission, "")
        readings = self._readings(submission.source) if syntax_error(submission.source) else []
        self.problem.start_from(readings or [submission])

    def _readings(self, source: str) -> list[Candidate]:
        """The most promising first."""
        context, evaluator = self.problem.context, self.problem.evaluator
        distinct: dict[tuple[str, ...], Candidate] = {}
        for reading in chain(*context.proposals("read", Lead(source, (), Verdict(())))):
            words = tuple(token.text or token.kind for token in tokenize(reading.source))
            distinct.setdefault(words, reading)  # many differ only in the width of an indent
        readings = list(distinct.values())
        verdicts = evaluator.run([reading.source for reading in readings], evaluator.scored)
        costs = {
            reading: reading.cost - _PASSING_ALL * mean_closeness(evaluator.scored, verdict)
            for reading, verdict in zip(readings, verdicts, strict=True)
        }
        return sorted(readings, key=costs.__getitem__)
