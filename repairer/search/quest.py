"""The search for one goal: small edits and whole donors take turns, and one ledger judges both."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from repairer.core.protocols import Proposer, Role, Runner
from repairer.core.search import Candidate, Lead
from repairer.core.verdict import Verdict
from repairer.search.authorship import Authorship
from repairer.search.budget import Effort, Meter
from repairer.search.exam import GENEROUS_STEPS, Exam, Goal
from repairer.search.frontier import Frontier
from repairer.search.ledger import Entry, Ledger, Measured
from repairer.search.minimise import Minimiser
from repairer.search.rules import Rulebook
from repairer.source.distance import Ruler
from repairer.source.parsing import syntax_error

_HEAD_START = 25_000  # work that small edits get before any donor is looked at
_WORK_TO_ALIGN = 2_500
_MOST_DISTANT_DONORS = 12
_DONOR_SHARE = 0.5
_NEARLY_BEST = 1.3


@dataclass(frozen=True)
class Setting:
    """What every goal of one submission shares."""

    submission: str
    ruler: Ruler
    runner: Runner
    meter: Meter
    rulebook: Rulebook
    proposers: Sequence[Proposer]
    tested: frozenset[str] | None
    reference: str | None
    progress: Callable[[int | None], None]

    def with_role(self, role: Role) -> list[Proposer]:
        return [proposer for proposer in self.proposers if proposer.role == role]


class Quest:
    """Its schedule is the same at every effort. Effort only says where to pause."""

    def __init__(self, setting: Setting, goal: Goal, starts: Sequence[Candidate]) -> None:
        self._setting = setting
        self._began = setting.meter.work
        self.start = start = starts[0].source
        self.exam = exam = Exam(goal, setting.runner, setting.meter)
        if setting.reference is not None:
            exam.calibrate(setting.reference, trusted=True)
        exam.calibrate(start)
        exam.choose_scored(start)
        authorship = Authorship(exam, setting.rulebook, start, setting.tested)
        self.ledger = Ledger(setting.ruler, exam, authorship)
        self.frontier = Frontier(self.ledger, setting.with_role("edit"))
        self._minimiser = Minimiser(self.ledger, setting.submission, setting.with_role("edit"))
        self._starts = [start for start in starts if not syntax_error(start.source)]
        self._donors: Iterator[Candidate] | None = self._whole_programs()
        self._distant_donors = 0
        self._offered: set[int] = set()
        self._unpolished: list[Entry] = []
        self._floor = setting.ruler.distance(start) if goal.settled else 0  # what is already spent
        self._donor_work = 0.0
        self._work = setting.meter.work - self._began

    def pursue(self, effort: Effort, share: float = 1.0) -> None:
        meter = self._setting.meter
        while self._starts or self._has_more_to_do(effort, share):
            before = meter.work
            donors_turn = self._donor_work < _DONOR_SHARE * (self._work - _HEAD_START)
            if self._starts:
                self._plant()
            elif self._unpolished:
                self._polish_next()
            elif self._donors and (donors_turn or not self.frontier):
                self._take_donor(self._donors)
                self._donor_work += meter.work - before
            else:
                self._improve(self.frontier.advance())
            self._work += meter.work - before
            self._setting.progress(self.ledger.best and self.ledger.best.distance)

    def _has_more_to_do(self, effort: Effort, share: float) -> bool:
        if self.is_settled or not (self.frontier or self._donors or self._unpolished):
            return False
        if self.ledger.bound == float("inf"):
            # A donor that works is a certain repair, so no budget cuts off the first one.
            looking = self._donors is not None and self.ledger.best is None
            return looking or self._work < share * effort.to_find
        size = self.ledger.bound - self._floor
        return self._work < share * effort.to_shrink * _room_to_improve(size)

    @property
    def is_settled(self) -> bool:
        """Nothing can beat a start that passes, or a single token more than it."""
        return not self._starts and self.ledger.bound <= self._floor + 1

    def _plant(self) -> None:
        starts, self._starts = self._starts, []
        measured = self.ledger.unseen(self.ledger.measure(starts, float("inf")))
        self._improve(self.frontier.plant(measured))

    def _whole_programs(self) -> Iterator[Candidate]:
        lead = Lead(self.start, self.exam.scored, Verdict(()), focus=self.exam.goal.focus)
        yield from chain.from_iterable(p.propose(lead) for p in self._setting.with_role("rewrite"))

    def _take_donor(self, donors: Iterator[Candidate]) -> None:
        self._setting.meter.charge(_WORK_TO_ALIGN)
        taken = list(islice(donors, 1))
        # The minimiser seldom saves more than two thirds of a donor.
        near = self.ledger.measure(taken, below=3 * self.ledger.bound - 2 * self._floor + 12)
        self._distant_donors += not near
        if not taken or self._distant_donors > _MOST_DISTANT_DONORS:
            self._donors = None
        for candidate in near:
            self.offer(candidate)

    def offer(self, candidate: Measured, minimise: bool = True) -> bool:
        """Tests a whole program, and minimises it if it passes."""
        exam = self.exam
        if hash(candidate.source) in self._offered:
            return False
        self._offered.add(hash(candidate.source))
        exam.meter.candidates += 1
        if not exam.passing_tests([candidate.source]):
            if not exam.passing_tests([candidate.source], steps=GENEROUS_STEPS):
                return False
            if self.ledger.best:  # a slow donor would make every later mutant dear
                return False
            exam.calibrate(candidate.source)
        entry, _ = self.ledger.admit(candidate.source, candidate.origin)
        self._improve([entry] if entry and minimise else [])
        return entry is not None

    def follow(self, candidate: Measured, work: int) -> None:
        """Searches for a while from a whole program that does not yet pass."""
        meter = self._setting.meter
        frontier = Frontier(self.ledger, self._setting.with_role("edit"))
        until = meter.work + work
        self._improve(frontier.plant([candidate]))
        while frontier and meter.work < until:
            self._improve(frontier.advance())

    def _improve(self, entries: list[Entry]) -> None:
        for entry in entries:
            if entry.objection is None and not self.is_settled:
                self._unpolished.append(self._minimiser.minimise(entry))

    def _polish_next(self) -> None:
        """Only a patch that is nearly the best is worth the search around it."""
        entry = self._unpolished.pop()
        size, best = entry.distance - self._floor, self.ledger.bound - self._floor
        if size <= _NEARLY_BEST * best + 1 and (better := self._minimiser.polish(entry)):
            self._improve([better])

    def conclude(self) -> None:
        """With nothing better to offer, a patch that a further case objects to is minimised too."""
        if (best := self.ledger.best) and best.objection:
            self._minimiser.minimise(best)


def _room_to_improve(size: float) -> float:
    """A large patch has more to gain from a longer search than a small one."""
    return min(max(size / 9, 0.3), 2.5)
