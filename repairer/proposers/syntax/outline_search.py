"""Beam search that fits sound statements into blocks, one fault at a time from the top."""

from typing import NamedTuple

from repairer.proposers.syntax.line import line_of
from repairer.proposers.syntax.outline import Fault, Row, Rows, first_fault
from repairer.proposers.syntax.rule import Fix, Reading
from repairer.proposers.syntax.rules import OUTLINE_RULES

_BEAM = 6
_MOST_LAYOUTS = 12
_OVERDRAFT = 20  # past its budget the search goes on greedily, for this many budgets more


class _State(NamedTuple):
    cost: float
    fault: Fault
    fixes: tuple[Fix, ...]


class OutlineSearch:
    """One budget, counted in rows checked, serves every outline of a submission."""

    def __init__(self, budget: int) -> None:
        self._left = budget
        self._floor = -_OVERDRAFT * budget

    @property
    def is_spent(self) -> bool:
        return self._left <= 0

    def layouts(self, statements: list[tuple[int, str]]) -> list[Reading]:
        """Takes each statement, comment and blank line with its line number."""
        rows, tail = _rows(statements)
        if (fault := first_fault(rows)) is None:
            return [Reading(0.0, _render(rows, tail))]
        finished: list[tuple[float, Rows, tuple[Fix, ...]]] = []
        waiting = {fault.progress: [_State(0.0, fault, ())]}
        while waiting and self._left > self._floor:
            states = _cheapest(waiting.pop(min(waiting)))
            if self.is_spent and waiting:
                states = _cheapest([*states, *(s for later in waiting.values() for s in later)])
                waiting.clear()
            for state in states[: 1 if self.is_spent else _BEAM]:
                for cost, changed, fixes in self._edits(state):
                    if (fault := first_fault(changed)) is None:
                        finished.append((cost, changed, fixes))
                    elif fault.progress > state.fault.progress:
                        waiting.setdefault(fault.progress, []).append(_State(cost, fault, fixes))
        finished.sort(key=lambda layout: layout[0])
        return [Reading(c, _render(r, tail), fixes) for c, r, fixes in finished[:_MOST_LAYOUTS]]

    def _edits(self, state: _State) -> list[tuple[float, Rows, tuple[Fix, ...]]]:
        edits = [
            (state.cost + cost, rows, (*state.fixes, Fix(rule.name, state.fault.row.number)))
            for rule in OUTLINE_RULES
            for cost, rows in rule.apply(state.fault)
        ]
        self._left -= (len(edits) + 1) * len(state.fault.rows)
        return edits


def _cheapest(states: list[_State]) -> list[_State]:
    """Different edits can lead to the same rows, which would crowd the beam."""
    kept: list[_State] = []
    for state in sorted(states, key=lambda state: state.cost):
        if len(kept) < _BEAM and all(state.fault.rows != other.fault.rows for other in kept):
            kept.append(state)
    return kept


def _rows(statements: list[tuple[int, str]]) -> tuple[Rows, list[str]]:
    """The rows, and the comments and blank lines after the last."""
    rows: Rows = []
    above: list[str] = []
    for number, text in statements:
        if line_of(text).tokens:
            rows.append(Row.of(text, number, tuple(above)))
            above = []
        else:
            above.append(text)
    return rows, above


def _render(rows: Rows, tail: list[str]) -> str:
    lines = [text for row in rows for text in (*row.above, row.indent + row.code)]
    return "\n".join(lines + tail)
