"""Undoes every change that the tests do not need."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from repairer.core.protocols import Proposer
from repairer.core.search import Candidate
from repairer.search.ledger import Entry, Ledger, Measured
from repairer.search.reverts import PASSES, Comparison, Outline
from repairer.source.edits import Edit, combine

_TRIED_AT_ONCE = 48
_MOST_TRIED = 480
_WORK_PER_CHARACTER = 6


class Minimiser:
    def __init__(self, ledger: Ledger, student: str, editors: Sequence[Proposer]) -> None:
        self._ledger = ledger
        self._student = Outline(student)
        self._editors = editors
        self._visited: set[int] = set()
        self._polished: set[int] = set()

    def minimise(self, entry: Entry) -> Entry:
        """Steps towards the student's text for as long as any step still passes."""
        failed: set[tuple[str, str, str]] = set()
        while (key := hash(self._ledger.ruler.spell(entry.source))) not in self._visited:
            self._visited.add(key)
            entry = self._step(entry, failed) or entry
        return entry

    def polish(self, entry: Entry) -> Entry:
        """Also tries the proposers' edits, which may pass with less than the student's own text."""
        ledger = self._ledger
        while entry.distance > 1 and hash(entry.source) not in self._polished:
            self._polished.add(hash(entry.source))
            lead = ledger.exam.lead(entry.source, ledger.exam.scored)
            nearby = chain.from_iterable(editor.propose(lead) for editor in self._editors)
            smaller = sorted(ledger.measure(nearby, below=entry.distance))[:_MOST_TRIED]
            strict = entry.objection is None
            own = [candidate._replace(origin=entry.origin) for candidate in smaller]
            if better := ledger.first_sound(ledger.passing(own, strict), strict):
                entry = self.minimise(replace(better, origin=entry.origin))
        return entry

    def _step(self, entry: Entry, failed: set[tuple[str, str, str]]) -> Entry | None:
        """Tries the largest savings first, and last of all those that failed at an earlier step."""
        ledger, strict = self._ledger, entry.objection is None
        source = entry.source if entry.source.endswith("\n") else entry.source + "\n"
        ledger.exam.meter.charge(_WORK_PER_CHARACTER * len(source))
        pair = Comparison(source, self._student)
        edits = {edit.apply(source): edit for revert in PASSES for edit in revert(pair)}
        smaller = ledger.measure((Candidate(text, entry.origin) for text in edits), entry.distance)
        smaller.sort(key=lambda c: (_identity(source, edits[c.source]) in failed, c.distance))
        for start in range(0, min(len(smaller), _MOST_TRIED), _TRIED_AT_ONCE):
            batch = smaller[start : start + _TRIED_AT_ONCE]
            passing = ledger.passing(batch, strict)
            failed.update(_identity(source, edits[c.source]) for c in batch if c not in passing)
            together = _combinations(source, [edits[c.source] for c in passing], entry.origin)
            combined: list[Measured] = ledger.passing(
                ledger.measure(together, entry.distance), strict
            )
            if better := ledger.first_sound(sorted(combined + passing), strict):
                return better
        return None


def _identity(source: str, edit: Edit) -> tuple[str, str, str]:
    """An edit by what it does, which outlasts changes elsewhere."""
    return source[max(edit.start - 12, 0) : edit.start], source[edit.start : edit.end], edit.text


def _combinations(source: str, edits: list[Edit], origin: str) -> Iterator[Candidate]:
    """Edits that pass one at a time often pass together, which saves a step each."""
    chosen: list[Edit] = []
    for edit in edits:
        if not any(edit.touches(other) for other in chosen):
            chosen.append(edit)
            if len(chosen) > 1:
                yield Candidate(combine(source, chosen).apply(source), origin)
