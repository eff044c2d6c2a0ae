"""Whole programs from the reference and the peers, for the minimiser to pare down."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from math import inf

from repairer.core.search import Candidate
from repairer.search.patch import BORROWED_PER_TOKEN
from repairer.search.problem import RepairProblem
from repairer.search.strategy import Strategy

_WORK_TO_ALIGN = 2_500
_NEAREST = 3  # donors, which come before any polishing of a patch
_MOST_DISTANT = 12  # they come nearest first, so after this many the rest are no nearer
_MOST_TO_AGREE = 80  # once a patch passes the tests, though not the generated cases


class Donors(Strategy):
    name = "donors"
    direction = "down"

    def __init__(self, problem: RepairProblem) -> None:
        super().__init__(problem)
        self._is_spent = not problem.context.with_role("rewrite")
        self._stream: Iterator[Candidate] | None = None
        self._tried: set[int] = set()
        self._distant = 0

    def priority(self) -> int:
        return 0 if self._is_spent else 4 if len(self._tried) < _NEAREST else 1

    def is_owed(self) -> bool:
        """A donor that works is a certain repair, so no budget cuts off the first one."""
        problem = self.problem
        if self._is_spent or problem.bound < inf or not problem.share:
            return False
        return problem.best is None or len(self._tried) < _MOST_TO_AGREE

    def step(self) -> None:
        problem, meter = self.problem, self.problem.context.meter
        if self._stream is None:
            lead = problem.lead(problem.start.source, problem.evaluator.scored)
            lead = replace(lead, deadline=meter.deadline)
            self._stream = chain(*problem.context.proposals("rewrite", lead))
        meter.charge(_WORK_TO_ALIGN)
        taken = problem.pricing.measure(islice(self._stream, 1), per_token=BORROWED_PER_TOKEN)
        near = [donor for donor in taken if problem.may_shrink_to_best(donor.distance)]
        self._distant += not near
        self._is_spent = not taken or self._distant > _MOST_DISTANT
        for donor in near:
            if hash(donor.source) not in self._tried:
                self._tried.add(hash(donor.source))
                meter.candidates += 1
                problem.consider_borrowed(donor)
