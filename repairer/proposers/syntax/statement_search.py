"""Best-first search for the readings of one broken statement."""

import heapq
from dataclasses import replace
from typing import NamedTuple

from repairer.proposers.syntax.line import Line, line_of
from repairer.proposers.syntax.plausibility import penalty
from repairer.proposers.syntax.rule import Rule
from repairer.proposers.syntax.rules import GUESSES, LAST_RESORTS, STATEMENT_RULES
from repairer.proposers.syntax.site import Site
from repairer.proposers.syntax.statements import error_offset, tree_of
from repairer.source.parsing import dump

_MOST_OPTIONS = 12
_COST_PER_DEFECT = 0.6
_CONFIDENT = 0.5  # an edit this cheap is followed up even if Python gets no further
_GUESSING = 1.3  # guesses wait their turn in the queue as if they cost this much
_MARGIN = 0.6  # how much worse than the best reading an unfinished one may be
_WRONG_SHAPE = 1.0
_TOUCHING_STRINGS = 0.8
_ORDINARY_LENGTH = 80
_LONGEST_ROW = 2000
_WIDEST_GAP = 200


class Option(NamedTuple):
    cost: float
    text: str | None  # None drops the statement
    rules: tuple[str, ...]


class _Step(NamedTuple):
    estimate: float
    cost: float
    text: str
    applied: tuple[str, ...] = ()
    is_guess: bool = False


class StatementSearch:
    def __init__(self, site: Site, budget: int) -> None:
        """`budget` counts edits tried. One to a long statement counts as several."""
        self._start = site
        self._left = budget if _is_typed(site.line) else 0
        self._seen = {site.line.text: 0.0}
        self._queue = [_Step(0.0, 0.0, site.line.text)]
        self._found: dict[str, Option] = {}  # by tree, so that the options differ in behaviour
        self._best = float("inf")
        self._best_penalty = 0.0

    def options(self) -> list[Option]:
        """Cheapest first, and never empty."""
        while self._queue and self._left > 0 and self._queue[0].estimate <= self._best + _MARGIN:
            step = heapq.heappop(self._queue)
            line, offset = line_of(step.text), error_offset(step.text) or 0
            site = replace(self._start, line=line, offset=offset)
            self._expand(
                site, step.cost, step.applied, GUESSES if step.is_guess else STATEMENT_RULES
            )
            if not step.is_guess:
                estimate = step.cost + _GUESSING + _COST_PER_DEFECT * max(line.defects - 1, 0)
                heapq.heappush(self._queue, step._replace(estimate=estimate, is_guess=True))
        found = sorted(self._found.values(), key=lambda option: option.cost)[:_MOST_OPTIONS]
        # What is odd about even the best reading is mostly a second fault, for a later search.
        shared = 0.6 * min(self._best_penalty, 3.0)
        found = [option._replace(cost=option.cost - shared) for option in found]
        found += [
            Option(cost, text or None, (rule.name,))
            for rule in LAST_RESORTS
            for cost, text in rule.apply(self._start)
            if error_offset(text) is None
        ]
        return sorted(found, key=lambda option: option.cost)

    def _expand(
        self, site: Site, spent: float, applied: tuple[str, ...], rules: list[Rule[Site, str]]
    ) -> None:
        for rule in rules:
            for step, text in rule.apply(site):
                cost = spent + step
                if self._seen.get(text, float("inf")) <= cost:
                    continue
                if self._left <= 0:
                    return
                self._seen[text] = cost
                self._left -= 1 + len(text) // _ORDINARY_LENGTH
                line, path = line_of(text), (*applied, rule.name)
                if not (line.unclosed or line.unopened) and error_offset(text) is None:
                    self._record(line, cost, path)
                elif step <= _CONFIDENT or _is_further(line, site):
                    estimate = cost + _COST_PER_DEFECT * max(line.defects, 1)
                    heapq.heappush(self._queue, _Step(estimate, cost, text, path))

    def _record(self, line: Line, cost: float, rules: tuple[str, ...]) -> None:
        if (tree := tree_of(line)) is None:
            return
        try:
            meaning, odd = dump(tree), penalty(tree, self._start.vocabulary)
        except (RecursionError, ValueError):  # very deep, or a number too long to print
            meaning, odd = line.text, 0.0
        if self._start.heads_block != line.opens_block:
            odd += _WRONG_SHAPE if self._start.heads_block else _WRONG_SHAPE / 2
        odd += _TOUCHING_STRINGS * line.has_adjacent_strings
        option = Option(cost + odd, line.text, rules)
        if meaning not in self._found or option.cost < self._found[meaning].cost:
            self._found[meaning] = option
        if option.cost < self._best:
            self._best, self._best_penalty = option.cost, odd


def _is_typed(line: Line) -> bool:
    """Past these sizes it is no statement that a person wrote, and patterns grow slow."""
    longest = max(map(len, line.text.split("\n")))
    return longest < _LONGEST_ROW and " " * _WIDEST_GAP not in line.masked


def _is_further(line: Line, site: Site) -> bool:
    if line.defects != site.line.defects:
        return line.defects < site.line.defects
    unread = len(line.text) - (error_offset(line.text) or 0)
    return unread < len(site.line.text) - site.offset - 1
