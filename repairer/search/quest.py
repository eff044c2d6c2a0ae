"""The search for one goal: small edits and whole donors take turns, and one ledger judges both."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import inf

from repairer.core.protocols import Proposer, Role, Runner
from repairer.core.search import Candidate, Lead
from repairer.core.verdict import Verdict
from repairer.search.authorship import Authorship
from repairer.search.budget import EFFORTS, Effort, Meter
from repairer.search.exam import GENEROUS_STEPS, Exam, Goal
from repairer.search.frontier import Frontier
from repairer.search.helpers import with_own_helpers
from repairer.search.ledger import Entry, Ledger, Measured
from repairer.search.minimise import Minimiser
from repairer.search.refinery import Refinery
from repairer.search.rules import Rulebook
from repairer.source.distance import Ruler
from repairer.source.parsing import syntax_error

_HEAD_START = 60_000  # work that small edits get before any donor is looked at
_WORK_TO_ALIGN = 2_500
_LEAST_TO_MEND = 4  # tokens
_WORK_TO_MEND = 400_000
_MOST_DISTANT_DONORS = 12
_MOST_DONORS_TO_AGREE = 80  # once a patch passes the tests, though not the generated cases
_DONORS_BEFORE_POLISH = 3
_USUAL_PATCH = 9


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
    has_peers: bool
    progress: Callable[[int | None], None]

    def with_role(self, role: Role) -> list[Proposer]:
        return [proposer for proposer in self.proposers if proposer.role == role]


class Quest:
    """Its schedule is the same at every effort. Effort only says where to pause."""

    def __init__(self, setting: Setting, goal: Goal, starts: Sequence[Candidate]) -> None:
        self._setting = setting
        self.start = start = starts[0].source
        self.exam = exam = Exam(goal, setting.runner, setting.meter)
        if setting.reference is not None:
            exam.calibrate(setting.reference, trusted=True)
        exam.calibrate(start)
        exam.choose_scored(start)
        self._authorship = Authorship(exam, setting.rulebook, start, setting.tested)
        self.ledger = Ledger(setting.ruler, exam, self._authorship)
        self._floor = setting.ruler.distance(start) if goal.settled else 0
        self._frontier = self._new_frontier()
        self._starts = [start for start in starts if not syntax_error(start.source)]
        readings = [start.source for start in self._starts if start.origin == "syntax"]
        minimiser = Minimiser(self.ledger, setting.submission, readings, setting.with_role("edit"))
        self._refinery = Refinery(self.ledger, minimiser, self._floor)
        self._donors = self._whole_programs() if setting.with_role("rewrite") else None
        self._offered: set[int] = set()
        self._distant_donors = 0
        self._tried_own_helpers = False
        self._upward_work = self._downward_work = 0.0

    def pursue(self, effort: Effort, share: float = 1.0) -> None:
        """The frontier works up from the student's program, and the refinery down to it."""
        meter = self._setting.meter
        starts, self._starts = self._starts, []
        self._refine_later(
            self._frontier.plant(self.ledger.unseen(self.ledger.measure(starts, inf)))
        )
        while self._has_more_to_do(effort, share):
            before = meter.work
            downward_ratio = 1.2 if self._favours_donors else 0.45
            if self.ledger.best and self._frontier.is_lost:
                downward_ratio *= 3
            behind = self._downward_work < downward_ratio * (self._upward_work - _HEAD_START)
            behind |= self._needs_donor and self._upward_work > EFFORTS["quick"].to_find
            if (self._refinery or self._donors) and (behind or not self._frontier):
                self._work_downward()
                self._downward_work += meter.work - before
            else:
                self._refine_later(self._frontier.advance())
                self._upward_work += meter.work - before
            self._setting.progress(self.ledger.best.distance if self.ledger.best else None)

    def conclude(self) -> None:
        """Minimises the best patch, even one that a further case objects to."""
        if (best := self.ledger.best) and best.objection:
            self._refinery.add(best)
        self._refinery.finish_best()

    def offer(self, candidate: Measured) -> Entry | None:
        """Tests a whole program."""
        exam, sources = self.exam, [candidate.source]
        if hash(candidate.source) in self._offered:
            return None
        self._offered.add(hash(candidate.source))
        exam.meter.candidates += 1
        if not exam.passing_tests(sources):
            # A slow program makes every later mutant dear, so it is a last resort.
            if self.ledger.best or not exam.passing_tests(sources, steps=GENEROUS_STEPS):
                return None
            exam.calibrate(candidate.source)
        return self.ledger.admit(candidate.source, candidate.origin)[0]

    def take_answer(self, candidate: Measured, work: int) -> None:
        """Minimises a model's program or, if it does not pass, searches on from it for a while."""
        entry = self.offer(candidate)
        if entry:
            self._refinery.add(entry)
        self.search_from(candidate, work if entry is None or entry.objection else 0)

    def search_from(self, start: Measured, work: int) -> None:
        """Tries for a while the small edits that have not been tried, and minimises any patch."""
        meter = self._setting.meter
        if work and not syntax_error(start.source):
            frontier, until = self._new_frontier(), meter.work + work
            self._refine_later(frontier.plant([start]))
            while frontier and meter.work < until:
                self._refine_later(frontier.advance())
        self._refinery.finish_all()

    def _new_frontier(self) -> Frontier:
        return Frontier(self.ledger, self._setting.with_role("edit"), self._authorship)

    @property
    def _favours_donors(self) -> bool:
        promising = self._frontier.is_gaining or self._frontier.is_nearly_there
        return self._setting.has_peers and not (self.ledger.best and promising)

    @property
    def _needs_donor(self) -> bool:
        """A donor that works is a certain repair, so no budget cuts off the first one."""
        if self._donors is None or self.ledger.bound < inf:
            return False
        return self.ledger.best is None or len(self._offered) < _MOST_DONORS_TO_AGREE

    def _has_more_to_do(self, effort: Effort, share: float) -> bool:
        size = self.ledger.bound - self._floor
        if size <= 1 or not (self._frontier or self._donors or self._refinery):
            return False
        work = self._upward_work + self._downward_work
        if size == inf:
            return self._needs_donor or work < share * effort.to_find
        # A large patch has more to gain from a longer search than a small one, above all where
        # there are no peers: it may only mean that the reference is written another way.
        room = min(max(size / _USUAL_PATCH, 0.3), 3 if self._favours_donors else 4)
        return work < share * effort.to_shrink * room

    def _work_downward(self) -> None:
        refinery = self._refinery
        if not refinery.is_descending and len(self._offered) >= _DONORS_BEFORE_POLISH:
            self._mend_own_helpers()
        polish_first = refinery and len(self._offered) >= _DONORS_BEFORE_POLISH
        if self._donors is None or refinery.is_descending or polish_first:
            if refinery:
                refinery.advance()
            return
        self._setting.meter.charge(_WORK_TO_ALIGN)
        taken = list(islice(self._donors, 1))
        near = self.ledger.measure(taken, below=refinery.reach)
        self._distant_donors += not near
        if not taken or self._distant_donors > _MOST_DISTANT_DONORS:
            self._donors = None
        self._refine_later([entry for entry in map(self.offer, near) if entry])

    def _mend_own_helpers(self) -> None:
        """Once, and only where keeping the student's helper could save much."""
        best, tested = self.ledger.best, self._setting.tested or frozenset()
        if best is None or self._tried_own_helpers:
            return
        self._tried_own_helpers = True
        sources = with_own_helpers(best.source, self.start, tested)
        candidates = (Candidate(source, best.origin) for source in sources)
        for start in self.ledger.measure(candidates, below=best.distance - _LEAST_TO_MEND):
            self.search_from(start, _WORK_TO_MEND)

    def _whole_programs(self) -> Iterator[Candidate]:
        lead = Lead(self.start, self.exam.scored, Verdict(()), focus=self.exam.goal.focus)
        for proposer in self._setting.with_role("rewrite"):
            yield from proposer.propose(lead)

    def _refine_later(self, entries: list[Entry]) -> None:
        for entry in entries:
            if entry.objection is None and entry.distance > self._floor + 1:
                self._refinery.add(entry)
