"""Edits that each win other tests, made together. Several bugs then cost a sum, not a product."""

from repairer.core.search import Candidate
from repairer.search.merge_patches import merge
from repairer.search.problem import RepairProblem
from repairer.search.strategy import Strategy

_MOST_TRIED = 6  # for each new gain


class Combiner(Strategy):
    name = "combiner"
    direction = "first"

    def __init__(self, problem: RepairProblem) -> None:
        super().__init__(problem)
        self._changes_seen = 0
        self._tried: set[int] = set()

    def priority(self) -> int:
        problem = self.problem
        return 1 if problem.gains.changes > self._changes_seen and problem.share else 0

    def step(self) -> None:
        problem = self.problem
        self._changes_seen = problem.gains.changes
        (most, largest), *others = problem.gains.ranked()
        merged: list[Candidate] = []
        for gained, other in others:
            source = merge(problem.start.source, largest.source, other.source)
            is_new = source != largest.source and hash(source) not in self._tried
            if is_new and not gained <= most and len(merged) < _MOST_TRIED:
                self._tried.add(hash(source))
                unlikelihood = largest.unlikelihood + other.unlikelihood
                merged.append(Candidate(source, largest.origin, unlikelihood))
        if programs := problem.pricing.measure(merged, below=problem.bound):
            problem.starts.append(programs)
