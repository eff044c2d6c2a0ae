"""Independent functions, repaired independently.

Three functions with a bug each are three small searches, where together they would be one of
the product of their sizes. Callees go first, and each repair is the start of the next.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from repairer.core.search import Candidate
from repairer.search.budget import EFFORTS, Effort
from repairer.search.goal import Goal, by_function
from repairer.search.merge_patches import merge
from repairer.search.patch import Patch
from repairer.search.problem import RepairProblem
from repairer.search.schedule import Schedule
from repairer.search.strategy import Strategy
from repairer.source.parsing import syntax_error

_SETTLED_GENERATED = 4  # enough to notice that a shared helper broke
_LEAST_SHARE = 0.4  # of the budget, for each function: most are right, and spend none
_SHARE_LEFT = 0.1  # for the whole, where the functions were not so independent after all


@dataclass
class _Part:
    problem: RepairProblem
    schedule: Schedule
    handed_on: Patch | None = None  # what the next function started from


class FunctionByFunction(Strategy):
    name = "function by function"
    direction = "first"

    def __init__(
        self, problem: RepairProblem, strategies: Sequence[Callable[[RepairProblem], Strategy]]
    ) -> None:
        super().__init__(problem)
        self._strategies = strategies
        self._parts: list[_Part] = []
        self._effort_spent: Effort | None = None

    def priority(self) -> int:
        return 2 if self._effort_spent is not self.problem.effort else 0

    @cached_property
    def _goals(self) -> list[Goal]:
        problem = self.problem
        start, reference = problem.start.source, problem.context.assignment.reference
        goals = [] if syntax_error(start) else by_function(problem.goal, [start, reference or ""])
        return goals if len(goals) > 1 else []

    def step(self) -> None:
        problem = self.problem
        self._effort_spent = effort = problem.effort
        if not self._goals:
            return
        is_last = effort is EFFORTS[problem.context.effort]
        for index, goal in enumerate(self._goals):
            if index == len(self._parts):
                self._parts.append(self._begin(goal))
            part = self._parts[index]
            part.schedule.run(effort)
            problem.gap = problem.gap or part.problem.gap
            if is_last:
                part.schedule.log_statistics()
            elif part.problem.best is None:
                break  # more effort may yet repair it, and the next may need it
        for whole in problem.pricing.measure(self._results(), below=problem.bound):
            problem.context.meter.candidates += 1
            if problem.consider_borrowed(whole) and problem.bound <= whole.cost:
                break
        problem.share = _SHARE_LEFT if problem.bound == inf else 0.0

    def _begin(self, goal: Goal) -> _Part:
        start = self.problem.start
        if self._parts:
            last = self._parts[-1]
            done, best = last.problem.goal, last.problem.best
            last.handed_on = best
            start = Candidate(best.source, best.origin) if best else last.problem.start
            passing = (c for c in done.tests if best or c in self.problem.context.passed_before)
            agreed = done.generated[:_SETTLED_GENERATED] if best and not best.objection else ()
            goal = replace(goal, settled=(*done.settled, *passing, *agreed))
        problem = self.problem.subproblem(goal, start)
        problem.share = max(1 / len(self._goals), _LEAST_SHARE)
        problem.start_from([start])
        return _Part(problem, Schedule(problem, self._strategies))

    def _results(self) -> list[Candidate]:
        """The last function's patch, with and without what the others have found since."""
        patches = [part.problem.best for part in self._parts if part.problem.best]
        if len(patches) < len(self._goals):
            return []
        merged = patches[-1].source
        for part, best in zip(self._parts, patches, strict=True):
            if part.handed_on and part.handed_on is not best:
                merged = merge(part.handed_on.source, merged, best.source)
        sizes = [
            best.distance - p.problem.floor for p, best in zip(self._parts, patches, strict=True)
        ]
        origin = patches[sizes.index(max(sizes))].origin  # the proposer that changed the most
        unlikelihood = sum(patch.unlikelihood for patch in patches)
        sources = dict.fromkeys([merged, patches[-1].source])
        return [Candidate(source, origin, unlikelihood) for source in sources]
