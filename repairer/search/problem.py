"""The one place that runs, scores, refuses and keeps candidates."""

import logging
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import NamedTuple

from repairer.core.search import Candidate, Lead
from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Verdict
from repairer.search.budget import EFFORTS
from repairer.search.context import SearchContext
from repairer.search.evaluator import Evaluator
from repairer.search.goal import Goal, whole_goal
from repairer.search.patch import RIVAL_MARGIN, Measured, Patch
from repairer.search.pricing import Pricing
from repairer.search.runner_only_tests import SlowPrograms, check_fast_path
from repairer.search.tests_gained import Gains, tests_gained
from repairer.source.alignment import changed_lines
from repairer.source.layout import restore_layout
from repairer.source.parsing import syntax_error

_WORK_TO_CONFIRM = 40_000  # as measured: see `Effort`

# The checks after the tests are slow, so each call gives only its cheapest candidates a hearing.
_MOST_JUDGED = 12
_MOST_KEPT = 3
_MOST_CONFIRMED = 4

_MOST_SHRINKAGE = 3  # the minimiser seldom leaves less than a third of a patch
_SHRINKAGE_SLACK = 12  # tokens

_log = logging.getLogger(__name__)


class Detour(NamedTuple):
    """A program to try small edits on, with a budget of its own."""

    program: Measured
    work: int


@dataclass
class Closest:
    """The nearest that small edits have come to passing."""

    score: float = 0.0
    distance: int = 0
    step: int | None = None  # at which an edit got there; None while none has
    steps: int = 0  # taken so far


class RepairProblem:
    """Strategies hand it candidates, and read from it what the others have found."""

    def __init__(
        self, context: SearchContext, goal: Goal, start: Candidate, parent: "RepairProblem | None"
    ) -> None:
        self.context, self.goal, self._parent = context, goal, parent
        self.evaluator = Evaluator(goal, context.fast_path, context.meter)
        self.effort = EFFORTS["quick"]
        self.share = 1.0  # of the effort's budget
        self.readings = [start]
        self.floor = context.ruler.distance(start.source) if goal.settled else 0  # spent already
        self.patches: list[Patch] = []  # in the order found
        self.minimal: list[Patch] = []  # those that no revert makes smaller
        self.best: Patch | None = None
        self.gains: Gains = parent.gains if parent else Gains()
        self.gap: tuple[Case, Outcome] | None = None  # the first case to expose weak tests
        self.starts: deque[Sequence[Measured]] = deque()  # for small edits, beside the other leads
        self.detours: deque[Detour] = deque()
        self.closest = Closest()
        self.slow_programs = SlowPrograms(context, self.evaluator)
        self._unconfirmed: list[Patch] = []
        self._laid_out: dict[Patch, str] = {}

    @classmethod
    def of_submission(cls, context: SearchContext) -> "RepairProblem":
        return cls(context, whole_goal(context), Candidate(context.submission, ""), None)

    def afresh(self) -> "RepairProblem":
        """Once the runner has failed the best patch. The others are kept, in case time runs out."""
        problem = RepairProblem.of_submission(self.context)
        problem._unconfirmed = [patch for patch in self.patches if patch is not self.best]
        return problem

    def subproblem(self, goal: Goal, start: Candidate) -> "RepairProblem":
        return RepairProblem(self.context, goal, start, self)

    def start_from(self, programs: Sequence[Candidate]) -> None:
        """The submission, or its readings. A patch is judged against the habits of the first."""
        self.readings, reference = list(programs), self.context.assignment.reference
        if self._parent is None:
            check_fast_path(self.context)
        if not self.has_slow_tests:
            if reference is not None:
                self.evaluator.calibrate(reference, trusted=True)
            self.evaluator.calibrate(self.start.source)
        self.evaluator.choose_scored(self.start.source)
        parsed = (program for program in programs if not syntax_error(program.source))
        self.starts.append(self.pricing.measure(parsed))

    @property
    def label(self) -> str:
        """What sets one function's lines apart in the log."""
        return f"{self.goal.focus}: " if self._parent and self.goal.focus else ""

    @property
    def has_slow_tests(self) -> bool:
        return bool(self.context.fast_path.is_slow)

    @property
    def start(self) -> Candidate:
        return self.readings[0]

    @cached_property
    def pricing(self) -> Pricing:
        parent = self._parent.pricing if self._parent else None
        return Pricing(self.context, self.evaluator, self.start.source, self.floor, parent)

    @property
    def bound(self) -> float:
        """The cost that a candidate must get under to win."""
        return self.best.cost if self.best and self.best.is_sound else inf

    @property
    def size(self) -> float:
        """In tokens, how much there is to gain by searching on."""
        best = self.best
        if best is None or self.bound == inf:
            return inf
        return self.pricing.size_of(best) + best.penalty - self.floor

    @property
    def rival_margin(self) -> float:
        return self.pricing.weight * RIVAL_MARGIN

    def could_matter(self, candidate: Measured) -> bool:
        """Whether it may beat the best patch, or cast doubt on it by changing other lines."""
        if self.best is None or candidate.cost < self.bound:
            return True
        return self.rivals(self.best, candidate, self.rival_margin)

    def rivals(self, patch: Patch, other: Measured | Patch, margin: float) -> bool:
        if other.cost > patch.cost + margin:
            return False
        mine, theirs = (changed_lines(self.start.source, one.source) for one in (patch, other))
        return bool(mine and theirs) and mine.isdisjoint(theirs)

    def may_shrink_to_best(self, distance: int) -> bool:
        return distance - self.floor < _MOST_SHRINKAGE * self.size + _SHRINKAGE_SLACK

    def lead(self, source: str, cases: Sequence[Case]) -> Lead:
        """A program with the evidence that proposers work from. The runner's word comes first."""
        if syntax_error(source):
            return Lead(source, tuple(cases), self.evaluator.run([source], cases)[0])
        lead, real = self.evaluator.lead(source, cases), self.context.confirmer.known(source)
        traces = tuple(
            replace(trace, outcome=real[case]) if trace.outcome.passed and case in real else trace
            for case, trace in zip(cases, lead.traces, strict=True)
        )
        return replace(lead, traces=traces, verdict=Verdict(tuple(t.outcome for t in traces)))

    def consider(self, candidates: Sequence[Measured], rival: Patch | None = None) -> list[Patch]:
        """Runs the candidates, keeps the best patch, and returns the first few that pass the tests.

        With a `rival`, of which they are simpler forms, it returns only the first to beat that.
        """
        passing = set(self.evaluator.passing_tests([c.source for c in candidates]))
        misses = self.evaluator.telling_misses(sorted(passing))
        waiting = sorted((misses[c.source], c) for c in candidates if c.source in passing)
        must_agree = rival is not None and rival.objection is None
        found: list[Patch] = []
        is_won, room = False, 1 if rival else _MOST_KEPT
        is_screened = rival is not None or not self.context.fast_path.is_distrusted
        for missed, candidate in waiting[: _MOST_JUDGED if is_screened else None]:
            if (must_agree and missed) or (is_won and not self.could_matter(candidate)):
                continue
            patch = self._judge(candidate, rival)
            if patch and (rival is None or patch.key < rival.key):
                found.append(patch)
                is_won |= patch.objection is None
                # One that grew as it was tidied only looked cheaper than those that are waiting.
                room -= rival is not None or patch.distance <= candidate.distance
            if not room:
                break
        return found

    def consider_borrowed(self, program: Measured) -> Patch | None:
        """A donor or a model's answer. A slow one makes all mutants dear, so it comes last."""
        found = self.consider([program])
        if not (found or self.best) and self.slow_programs.allow(program.source):
            found = self.consider([program])
        return found[0] if found else None

    def _judge(self, candidate: Measured, rival: Patch | None) -> Patch | None:
        """A candidate that passes the tests."""
        pricing, is_distrusted = self.pricing, self.context.fast_path.is_distrusted
        patch = pricing.simpler(candidate, rival) if rival else pricing.priced(candidate)
        if patch is None:
            return None
        patch = pricing.objected_to(patch)
        if not (self.gap or is_distrusted):  # else it may fail a test too
            self.gap = patch.objection
        to_beat = rival or self.best
        if patch.objection and to_beat and to_beat.key <= patch.key:
            self._log(patch, "dropped: it fails a generated case")
            return patch
        patch = pricing.finished(patch, rival)
        if rival and patch.key >= rival.key:
            return None
        if cause := pricing.refusal(patch.source):
            self._log(patch, f"refused: {cause}")
            return None
        if is_distrusted and not self._is_confirmed(patch):
            return None
        self._keep(patch)
        return patch

    def _keep(self, patch: Patch) -> None:
        self.patches.append(patch)
        if self.best and self.best.key <= patch.key:
            self._log(patch, "not kept: the best so far is cheaper")
            return
        self._log(patch, "kept, though it fails a generated case" if patch.objection else "kept")
        self.best = patch
        if self._parent:
            self.gains.replace(frozenset(self.goal.required) - self.context.passed_before, patch)

    def note_outcomes(self, candidate: Measured, runs: Iterable[tuple[Case, Outcome]]) -> None:
        """A program that passes more tests and loses none may be the partial patch."""
        before = self.context.passed_before
        if gained := tests_gained(candidate, runs, before, self.start):
            gained |= frozenset(c for c in self.goal.settled if not c.generated) - before
            if self.gains.is_new(gained, candidate) and self.pricing.is_plausible(candidate.source):
                self.gains.add(gained, candidate)

    def as_returned(self, patch: Patch) -> str:
        """With the student's comments and layout, wherever the tokens agree."""
        if patch not in self._laid_out:
            text = restore_layout(self.context.submission, patch.source)
            is_sound = self.context.ruler.distance(text) <= patch.distance
            self._laid_out[patch] = text if is_sound else patch.source
        return self._laid_out[patch]

    def confirm_best(self) -> bool:
        return self.best is not None and self._is_confirmed(self.best)

    def conclude(self) -> Patch | None:
        """The best patch that the suite's own runner passes."""
        if self.best is None:  # a deadline may have come between the last function and the whole
            self.consider(self.gains.largest(1))
        ranked = sorted(self.patches or self._unconfirmed, key=lambda patch: patch.key)
        return next(filter(self._is_confirmed, ranked[:_MOST_CONFIRMED]), None)

    def _is_confirmed(self, patch: Patch) -> bool:
        confirmer = self.context.confirmer
        self.context.meter.work += _WORK_TO_CONFIRM
        failed = confirmer.first_failure(self.as_returned(patch), self.goal.required)
        if failed:
            self._log(patch, f"dropped: the suite's own runner fails it on {failed.name!r}")
            fast_path = self.context.fast_path
            fast_path.is_distrusted = fast_path.runs_whole_tests = True
            if fast_path.is_slow:
                fast_path.deferred.discard(failed)
        return failed is None

    def _log(self, patch: Patch, fate: str) -> None:
        if _log.isEnabledFor(logging.INFO):
            lines = sorted(changed_lines(self.context.submission, patch.source))
            _log.info(
                "work %.2f: %s%s, %d tokens at lines %s, unlikelihood %.1f, penalty %.1f,"
                " cost %.1f: %s",
                self.context.meter.work / 1e6,
                self.label,
                patch.origin,
                patch.distance,
                ",".join(map(str, lines)),
                patch.unlikelihood,
                patch.penalty,
                patch.cost,
                fate,
            )
