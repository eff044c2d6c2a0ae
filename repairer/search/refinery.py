"""Patches on their way down to their smallest form, advanced one step at a time.

Paring down a long donor takes many steps, and a search from the student's side may make them all
unnecessary, so the two take turns.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from repairer.search.ledger import Entry, Ledger
from repairer.search.minimise import Minimiser

_NEARLY_BEST = 1.15
_MOST_SHRINKAGE = 3  # the minimiser seldom leaves less than a third of a patch


@dataclass
class _Descent:
    entry: Entry
    steps: Iterator[Entry]


class Refinery:
    def __init__(self, ledger: Ledger, minimiser: Minimiser, floor: int) -> None:
        """`floor` is the distance that other functions have already cost."""
        self._ledger = ledger
        self._minimiser = minimiser
        self._floor = floor
        self._descents: list[_Descent] = []
        self._unpolished: list[Entry] = []

    def __bool__(self) -> bool:
        return bool(self._descents or self._unpolished)

    @property
    def is_descending(self) -> bool:
        return bool(self._descents)

    @property
    def reach(self) -> float:
        """The distance from which a patch is unlikely to shrink below the best."""
        return self._floor + _MOST_SHRINKAGE * (self._ledger.bound - self._floor) + 12

    def add(self, entry: Entry) -> None:
        self._descents.append(_Descent(entry, self._minimiser.steps(entry)))

    def advance(self) -> None:
        if self._descents:
            self._descend(min(self._descents, key=lambda descent: descent.entry.rank))
        else:
            self._polish()

    def finish_best(self) -> None:
        """Whatever is left of the budget, the best patch keeps no change that it does not need."""
        while descent := next((d for d in self._descents if d.entry is self._ledger.best), None):
            self._descend(descent)

    def finish_all(self) -> None:
        while self._descents:
            self.advance()

    def _descend(self, descent: _Descent) -> None:
        smaller = next(descent.steps, None) if descent.entry.distance < self.reach else None
        if smaller is not None:
            descent.entry = smaller
            return
        self._descents.remove(descent)
        if descent.entry.objection is None:
            self._unpolished.append(descent.entry)

    def _polish(self) -> None:
        """Only a patch that is nearly the best is worth the search around it."""
        entry = min(self._unpolished, key=lambda entry: entry.distance)
        self._unpolished.remove(entry)
        size, best = entry.distance - self._floor, self._ledger.bound - self._floor
        if size <= _NEARLY_BEST * best + 1 and (better := self._minimiser.polish(entry)):
            self.add(better)
