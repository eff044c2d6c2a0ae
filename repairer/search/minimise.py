"""Undoes every change that the tests do not need."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

from repairer.core.protocols import Proposer
from repairer.core.search import Candidate
from repairer.search.ledger import Entry, Ledger, Measured
from repairer.search.revert_edits import PASSES, words_back
from repairer.search.row_diff import Comparison, Outline
from repairer.source.edits import Edit, combine
from repairer.source.program import is_docstring, read

_TRIED_AT_ONCE = 48
_MOST_TRIED = 480
_MOST_NEIGHBOURS = 1000
_MOST_READINGS = 4
_MOST_COMPARED = 6
_NATURAL = 2.3
_WORK_PER_CHARACTER = 6


class Minimiser:
    def __init__(
        self, ledger: Ledger, student: str, readings: Sequence[str], editors: Sequence[Proposer]
    ) -> None:
        self._ledger = ledger
        self._student = Outline(student)
        self._readings = [Outline(text) for text in readings[:_MOST_READINGS] if text != student]
        self._editors = editors
        self._visited: set[int] = set()
        self._polished: set[int] = set()

    def steps(self, entry: Entry) -> Iterator[Entry]:
        """Each step towards the student's text, for as long as any step still passes."""
        failed: set[tuple[str, str, str]] = set()
        while (key := hash(self._ledger.ruler.spell(entry.source))) not in self._visited:
            self._visited.add(key)
            entry = self._step(entry, failed) or entry
            yield entry

    def polish(self, entry: Entry) -> Entry | None:
        """A smaller patch one of the proposers' edits away, where no revert leads to one."""
        ledger = self._ledger
        if (key := hash(ledger.ruler.spell(entry.source))) in self._polished:
            return None
        self._polished.add(key)
        lead = ledger.exam.lead(entry.source, ledger.exam.scored)
        nearby = chain.from_iterable(
            islice(editor.propose(lead), _MOST_NEIGHBOURS) for editor in self._editors
        )
        # An unlikely edit that makes the text longer saves distance only by obscuring it.
        natural = (
            c for c in nearby if c.surprise < _NATURAL or len(c.source) < len(entry.source) + 2
        )
        kept = _untouchable(entry.source, ledger.exam.goal.others)
        mended = (Candidate(text, entry.origin) for text in self._towards_readings(entry.source))
        allowed = (c for c in chain(mended, natural) if all(k in c.source for k in kept))
        own = (c._replace(origin=entry.origin) for c in allowed)
        smaller = sorted(ledger.measure(own, below=entry.cost))[:_MOST_TRIED]
        passing = ledger.passing(smaller)
        if not ledger.exam.goal.generated:  # the tests alone would let a smaller fluke through
            alike = partial(ledger.exam.behaves_alike, passing=entry.source)
            passing = [c for c in passing[:_MOST_COMPARED] if alike(c.source)]
        return ledger.first_sound(passing, entry)

    def _towards_readings(self, source: str) -> Iterator[str]:
        """A line of the student's that does not parse can come back only once it is mended."""
        others = self._ledger.exam.goal.others
        pairs = (Comparison(source, reading, others) for reading in self._readings)
        return iter({edit.apply(source): None for pair in pairs for edit in words_back(pair)})

    def _step(self, entry: Entry, failed: set[tuple[str, str, str]]) -> Entry | None:
        """Tries the largest savings first, and last of all those that failed at an earlier step."""
        ledger, strict = self._ledger, entry.objection is None
        source = entry.source if entry.source.endswith("\n") else entry.source + "\n"
        ledger.exam.meter.charge(_WORK_PER_CHARACTER * len(source))
        pair = Comparison(source, self._student, ledger.exam.goal.others)
        edits = {edit.apply(source): edit for revert in PASSES for edit in revert(pair)}
        if kept := _untouchable(source, frozenset()):
            edits = {text: edit for text, edit in edits.items() if all(k in text for k in kept)}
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
            if better := ledger.first_sound(sorted(combined + passing), entry):
                return better
        return None


def _untouchable(source: str, settled: frozenset[str]) -> list[str]:
    """Docstrings and finished functions, whose tokens could be spent to make new code cheaper."""
    program = read(source)
    if program is None:
        return []
    finished = (function for name, function in program.functions.items() if name in settled)
    docstrings = (f.body[0] for f in program.functions.values() if is_docstring(f.body[0]))
    return [program.text(node) for node in chain(finished, docstrings)]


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
