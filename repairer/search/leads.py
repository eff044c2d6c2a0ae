"""Programs that got closer, in the order in which their own edits are worth trying.

A lead is worth following in so far as it is close to passing and was reached by likely edits.
Its edits are taken a batch at a time, so a promising lead's long shots compete with a poor
lead's best ideas.
"""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from rapidfuzz.distance import Prefix

from repairer.core.search import Candidate
from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Verdict
from repairer.search.patch import Measured
from repairer.search.screening_cases import Probes, failure_group

# In units of an edit's cost: going from failing all to passing all is worth two long shots.
CLOSENESS_WEIGHT = 9.0
PATH_WEIGHT = 0.55
LIKELY = 1.6  # an edit this likely is followed even if it shows no gain yet

_DISTANCE_WEIGHT = 0.08  # it only breaks ties
_READING_WEIGHT = 2  # a doubtful reading is seldom worth editing further
_CROWDING = 1.0  # for each earlier lead that edited the same line
_NO_GAIN = 2.0
_LOOKALIKES = 2  # leads kept that behave the same on every scored case


@dataclass(eq=False)
class Node:
    program: Measured
    cases: tuple[Case, ...]
    verdict: Verdict
    score: float  # its closeness, from 0 to 1
    parent: "Node | None"
    passes_tests: bool = False
    path_cost: float = 0.0
    lines_run: int = 0
    edits: Iterator[Candidate] | None = None
    reached: float = 0.5  # the cost of its latest edit
    probes: Probes | None = None

    @property
    def priority(self) -> float:
        cost = PATH_WEIGHT * self.path_cost + _DISTANCE_WEIGHT * self.program.distance
        return CLOSENESS_WEIGHT * (1 - self.score) + cost + self.reached


class LeadQueue:
    def __init__(self) -> None:
        self._heap: list[tuple[float, int, Node]] = []
        self._order = count()
        self._behaviours: Counter[int] = Counter()
        self._children: Counter[tuple[Node, int]] = Counter()

    def __bool__(self) -> bool:
        return bool(self._heap)

    def pop(self) -> Node:
        return heapq.heappop(self._heap)[2]

    def put_back(self, node: Node) -> None:
        heapq.heappush(self._heap, (node.priority, next(self._order), node))

    def forget_behaviours(self) -> None:
        self._behaviours.clear()

    def add(self, node: Node) -> bool:
        """False for one that behaves like several before it."""
        behaviour = hash((node.cases[-1:], *map(_behaviour, node.verdict.outcomes)))
        self._behaviours[behaviour] += 1
        if self._behaviours[behaviour] > _LOOKALIKES:
            return False
        node.path_cost = self._path_cost(node)
        self.put_back(node)
        return True

    def _path_cost(self, node: Node) -> float:
        """The edits' costs, and more for one that gained nothing or has many rivals on its line."""
        parent, program = node.parent, node.program
        if parent is None:
            return _READING_WEIGHT * program.unlikelihood if program.origin == "syntax" else 0.0
        if node.passes_tests and parent.score > 0.9 and 1 - node.score < 0.8 * (1 - parent.score):
            return parent.path_cost  # it goes wrong on generated cases far less often
        line = edited_line(parent.program, program)
        path_cost = parent.path_cost + _CROWDING * self._children[parent, line]
        self._children[parent, line] += 1
        edit_cost = program.unlikelihood - parent.program.unlikelihood
        if _mends_a_part(parent, node):
            return path_cost - CLOSENESS_WEIGHT * (node.score - parent.score)
        if edit_cost < LIKELY and _is_cured(parent.verdict, node.verdict):
            return path_cost + edit_cost - LIKELY
        return path_cost + edit_cost + _NO_GAIN * (node.score < parent.score + 0.005)


def edited_line(lead: Measured, edited: Measured) -> int:
    """The first in which they differ."""
    return lead.source.count("\n", 0, Prefix.similarity(lead.source, edited.source)) + 1


def _mends_a_part(parent: Node, node: Node) -> bool:
    """Every test that failed in one way now passes, and none is lost: one bug is gone."""
    groups: dict[tuple[object, ...], bool] = {}
    for case, was, now in zip(parent.cases, parent.verdict[0], node.verdict[0], strict=False):
        if was.passed and not now.passed:
            return False
        if case.kind == "native" and not was.passed:
            group = failure_group(case, was)
            groups[group] = groups.get(group, True) and now.passed
    return any(groups.values())


def _is_cured(before: Verdict, after: Verdict) -> bool:
    """The crash is gone. Another may lie behind it, which is progress that no score shows."""

    def crashes(verdict: Verdict) -> set[tuple[object, ...]]:
        failures = (outcome.failure for outcome in verdict.outcomes if outcome.result == "raised")
        return {
            (failure.classes[:1], failure.line, failure.message) for failure in failures if failure
        }

    old, new = crashes(before), crashes(after)
    same_line = {line for _, line, _ in old} & {
        line for kind, line, _ in new if kind != ("NameError",)
    }
    return bool(old) and old.isdisjoint(new) and not same_line


def _behaviour(outcome: Outcome) -> tuple[str, str, str]:
    return outcome.result, outcome.actual, outcome.failure.message if outcome.failure else ""
