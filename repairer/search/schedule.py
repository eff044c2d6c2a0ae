"""Whose turn it is. The order is the same at every effort, which only says where to pause."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from math import inf

from repairer.analysis.mend_or_rewrite import is_rewrite
from repairer.core.faults import contained
from repairer.search.budget import Effort
from repairer.search.patch import LARGEST_MEND, ODD, Patch
from repairer.search.problem import RepairProblem
from repairer.search.strategy import Direction, Strategy

_HEAD_START = 60_000  # work that small edits get before any donor is looked at
_USUAL_PATCH = 9  # tokens: the median on short exercises, for which `to_shrink` is set
_USUAL_PROGRAM = 200  # tokens. A longer one has more edits to try, and each costs more
_MOST_SCALE = 4
# Of the budget once there is a patch. The nearest peer is so near that the whole of it would
# double the time, and make patches only a twenty-fifth smaller.
_AMONG_MANY_PEERS = 0.2
_LARGE_PATCH = 20  # tokens: a quarter of patches, and the only ones that a longer search shrinks
_FOR_A_LARGE_PATCH = 3
_WORTH_GOING_ON = 0.9  # of the cost: a token or two off a long patch is no sign of a better one

# Work going down from donors, for each unit going up from the student's program. Among many
# peers one is often near, while a lone reference is mostly written another way.
_DOWN_WITH_PEERS = 1.2
_DOWN_OTHERWISE = 0.45
_WHEN_EDITS_FAIL = 3

_RECENTLY = 20  # steps

_log = logging.getLogger(__name__)


class Schedule:
    def __init__(
        self, problem: RepairProblem, strategies: Sequence[Callable[[RepairProblem], Strategy]]
    ) -> None:
        self._problem = problem
        self._strategies = [make(problem) for make in strategies]
        self._work: dict[Direction, float] = {"up": 0.0, "down": 0.0, "first": 0.0}
        self._statistics: dict[str, Counter[str]] = {}
        self._rewrites: dict[Patch, bool] = {}
        self._last_gain: Patch | None = None
        self._work_at_last_gain = 0.0
        tokens = len(problem.context.ruler.spelling)
        self._scale = min(max(tokens / _USUAL_PROGRAM, 1), _MOST_SCALE)

    def run(self, effort: Effort) -> None:
        problem, context = self._problem, self._problem.context
        problem.effort = effort
        while strategy := self._next():
            self._step(strategy)
            if context.progress:
                best = problem.best
                context.progress(context.meter.candidates, best.distance if best else None)

    def _next(self) -> Strategy | None:
        if strategy := self._ready("first"):
            return strategy
        if self._has_budget():
            up, down = self._ready("up"), self._ready("down")
            if strategy := (down or up) if self._is_down_behind() else (up or down):
                return strategy
        return next((strategy for strategy in self._strategies if strategy.is_owed()), None)

    def _ready(self, direction: Direction) -> Strategy | None:
        going = (s for s in self._strategies if s.direction == direction)
        first = max(going, key=lambda strategy: strategy.priority(), default=None)
        return first if first and first.priority() else None

    def _step(self, strategy: Strategy) -> None:
        meter = self._problem.context.meter
        work, candidates, patches = meter.work, meter.candidates, len(self._problem.patches)
        is_sound = False
        with contained(strategy.name):
            strategy.step()
            is_sound = True
        if not is_sound:
            self._strategies.remove(strategy)
        self._work[strategy.direction] += meter.work - work
        self._note_gain()
        self._statistics.setdefault(strategy.name, Counter()).update(
            steps=1,
            candidates=meter.candidates - candidates,
            patches=len(self._problem.patches) - patches,
            work=int(meter.work - work),
        )

    def _note_gain(self) -> None:
        best, before = self._problem.best, self._last_gain
        if best is None or best is before:
            return
        if before is None or before.objection or best.cost < _WORTH_GOING_ON * before.cost:
            self._last_gain, self._work_at_last_gain = best, self._spent

    @property
    def _spent(self) -> float:
        return self._work["up"] + self._work["down"]

    def _has_budget(self) -> bool:
        problem, has_peers = self._problem, self._problem.context.has_peers
        to_find, size = problem.share * self._scale * problem.effort.to_find, problem.size
        if size == inf:
            return self._spent < to_find
        if size <= 1:
            return False
        # A large patch has more to gain from a longer search. Among peers, the nearest donors
        # come first however long the program is, while alone every edit has to be tried.
        room = max(size / _USUAL_PATCH, 0.3)
        if problem.context.has_many_peers and not self._has_odd_patch:
            room = (
                min(room, 4)
                * _AMONG_MANY_PEERS
                * (_FOR_A_LARGE_PATCH if size > _LARGE_PATCH else 1)
            )
            to_find *= _AMONG_MANY_PEERS
        else:
            room = min(room, 2) if has_peers else min(room, 3) * self._scale
        idle = self._spent - self._work_at_last_gain
        if idle < problem.share * problem.effort.to_shrink * room:
            return True
        if has_peers:  # edits beat a near peer only where they gain, in a short and plain exercise
            is_hopeful = problem.closest.step is not None and problem.evaluator.judges_all_code
            to_find = to_find / self._scale**3 if is_hopeful else 0
        may_find = self._ready("up") is not None
        return may_find and self._work["up"] < to_find and self._has_only_a_rewrite

    @property
    def _has_odd_patch(self) -> bool:
        """A small one that works round the fault, so a plain one is probably near."""
        best = self._problem.best
        return best is not None and best.penalty >= ODD and self._problem.size <= LARGEST_MEND

    def _is_down_behind(self) -> bool:
        problem, closest = self._problem, self._problem.closest
        if problem.has_slow_tests:  # there is time for few runs, and a donor needs only one
            return True
        ratio = _DOWN_WITH_PEERS if self._favours_donors else _DOWN_OTHERWISE
        if problem.best and closest.step is None and closest.steps > _RECENTLY // 2:
            ratio *= _WHEN_EDITS_FAIL
        return self._work["down"] < ratio * (self._work["up"] - _HEAD_START)

    @property
    def _favours_donors(self) -> bool:
        problem, closest = self._problem, self._problem.closest
        size = problem.size + problem.floor
        is_recent = closest.step is not None and closest.steps - closest.step < _RECENTLY
        is_gaining = is_recent and 3 * closest.distance < size
        is_nearly_there = closest.score > 0.9 and closest.distance + LARGEST_MEND < size
        return problem.context.has_peers and not (problem.best and (is_gaining or is_nearly_there))

    @property
    def _has_only_a_rewrite(self) -> bool:
        """Or else a large piece of the reference, which may only be written another way."""
        best = self._problem.best
        if best and best not in self._rewrites:
            is_large = best.origin == "transplant" and self._problem.size > LARGEST_MEND
            self._rewrites[best] = is_large or is_rewrite(self._problem.start.source, best.source)
        return best is not None and self._rewrites[best]

    def log_statistics(self) -> None:
        for name, counts in self._statistics.items():
            if not counts["candidates"]:
                continue
            _log.info(
                "%s%s: %d steps, %d candidates, %d patches, work %.2f",
                self._problem.label,
                name,
                counts["steps"],
                counts["candidates"],
                counts["patches"],
                counts["work"] / 1e6,
            )
