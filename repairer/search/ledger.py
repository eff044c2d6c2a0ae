"""The one place that decides whether a candidate is a patch, and keeps the best."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from repairer.core.search import Candidate
from repairer.core.suite import Case
from repairer.core.verdict import Outcome
from repairer.search.authorship import Authorship
from repairer.search.exam import Exam
from repairer.source.distance import Ruler

_WORK_TO_MEASURE = 6
_WORK_PER_CHARACTER = 0.02
_MOST_VETTED = 12


class Measured(NamedTuple):
    distance: int
    surprise: float
    source: str
    origin: str


@dataclass(frozen=True)
class Entry:
    """A program that passes the tests and is still the student's."""

    source: str
    distance: int
    origin: str
    objection: tuple[Case, Outcome] | None = None  # a further case that it fails
    surcharge: int = 0  # for being roundabout

    @property
    def cost(self) -> int:
        return self.distance + self.surcharge

    @property
    def rank(self) -> tuple[bool, int]:
        return self.objection is not None, self.cost


class Ledger:
    def __init__(self, ruler: Ruler, exam: Exam, authorship: Authorship) -> None:
        self.ruler = ruler
        self.exam = exam
        self.entries: list[Entry] = []  # each better than the one before
        self.gap: tuple[Case, Outcome] | None = None  # the first case to expose a weak test suite
        self._authorship = authorship
        self._seen: set[int] = set()
        self._refused: set[int] = set()

    @property
    def best(self) -> Entry | None:
        return self.entries[-1] if self.entries else None

    @property
    def bound(self) -> float:
        """The distance that a candidate must get under to be of any use."""
        best = self.best
        return best.cost if best and best.objection is None else float("inf")

    def measure(self, candidates: Iterable[Candidate], below: float) -> list[Measured]:
        found = []
        work = 0.0
        for source, origin, surprise in candidates:
            work += _WORK_TO_MEASURE + _WORK_PER_CHARACTER * len(source)
            if (distance := self.ruler.distance(source)) < below:
                found.append(Measured(distance, surprise, source, origin))
        self.exam.meter.charge(work)
        return found

    def unseen(self, candidates: Iterable[Measured]) -> list[Measured]:
        fresh = []
        for candidate in candidates:
            if (key := hash(candidate.source)) not in self._seen:
                self._seen.add(key)
                fresh.append(candidate)
        self.exam.meter.candidates += len(fresh)
        return fresh

    def passing(self, candidates: Iterable[Measured], strict: bool = True) -> list[Measured]:
        """Those that pass the quick cases, smallest first. Not `strict`, the tests alone count."""
        by_source = {c.source: c for c in candidates if hash(c.source) not in self._refused}
        self.exam.meter.candidates += len(by_source)
        check = self.exam.passing_known if strict else self.exam.passing_tests
        passed = check(list(by_source))
        if strict:
            self._refused.update(map(hash, by_source.keys() - set(passed)))
        return sorted(by_source[source] for source in passed)

    def first_sound(self, passing: Sequence[Measured], rival: Entry) -> Entry | None:
        """The first that beats `rival` and stands up to the slow checks. It is recorded."""
        waiting, strict = list(passing), rival.objection is None
        for _ in range(_MOST_VETTED):
            if not waiting:
                break
            candidate = waiting.pop(0)
            if candidate.distance + self._authorship.surcharge(candidate.source) >= rival.cost:
                continue
            objection = self._objection(candidate.source)
            if objection and strict:
                still = set(self.exam.passing_telling([other.source for other in waiting]))
                waiting = [other for other in waiting if other.source in still]
            elif self._authorship.is_fair(candidate.source):
                return self._record(candidate.source, candidate.origin, objection)
            self._refused.add(hash(candidate.source))
        return None

    def admit(self, source: str, origin: str) -> tuple[Entry | None, Case | None]:
        """Vets a program that passes the tests, deleting any code that it leaves dead.

        Returns its entry, if it is of any use, and the further case that it fails, if any.
        """
        objection = self._objection(source)
        failed = objection[0] if objection else None
        if objection and self.best and self.best.rank <= (True, self.ruler.distance(source)):
            return None, failed
        fair = self._authorship.made_fair(source)
        if fair is None:
            return None, failed
        if fair != source:
            if not self.exam.passing_tests([fair]):
                return None, failed
            objection = self._objection(fair)
        return self._record(fair, origin, objection), failed

    def _objection(self, source: str) -> tuple[Case, Outcome] | None:
        objection = self.exam.objection(source)
        self.gap = self.gap or objection
        return objection

    def _record(self, source: str, origin: str, objection: tuple[Case, Outcome] | None) -> Entry:
        surcharge = self._authorship.surcharge(source)
        entry = Entry(source, self.ruler.distance(source), origin, objection, surcharge)
        if self.best is None or entry.rank < self.best.rank:
            self.entries.append(entry)
        return entry
