"""Iterating with a model: an answer that gets closer is where the next question starts."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from math import inf

from repairer.analysis.mend_or_rewrite import is_most_of_the_program, is_rewrite
from repairer.core.search import Candidate, Lead
from repairer.core.verdict import Verdict
from repairer.search.budget import EFFORTS
from repairer.search.closeness import mean_closeness
from repairer.search.confidence import confidence_in
from repairer.search.evaluator import HEAVY_STEPS
from repairer.search.patch import BORROWED_PER_TOKEN, Patch
from repairer.search.problem import Detour, RepairProblem
from repairer.search.strategy import Strategy
from repairer.source.chunks import is_fragment
from repairer.source.parsing import syntax_error

_A_FEW_TOKENS = 4
_MOST_GAINS = 3
_WORK_TO_FOLLOW_UP = 300_000  # for small edits to finish what an answer began
_WORK_TO_MIX = 500_000


@dataclass(frozen=True, order=True)
class _Progress:
    parses: bool
    passes: int
    closeness: float  # or, until it parses, how far the parser gets
    uncrashed: int  # tests that no line of the program ends: one crash often hides all else
    source: str = field(compare=False)
    verdict: Verdict = field(default=Verdict(()), compare=False)  # on the cases that are scored

    @property
    def passed(self) -> set[int]:
        return {index for index, outcome in enumerate(self.verdict.outcomes) if outcome.passed}


class AskModel(Strategy):
    """It is slow, so it goes last, and only if the others have no small, sure patch."""

    name = "model"
    direction = "first"

    def __init__(self, problem: RepairProblem) -> None:
        super().__init__(problem)
        self._poor: dict[Patch, bool] = {}
        self._steps = self._conversation()
        self._is_done = not problem.context.with_role("ask")

    def priority(self) -> int:
        return 0

    def is_owed(self) -> bool:
        is_last = self.problem.effort is EFFORTS[self.problem.context.effort]
        return is_last and not self._is_done and not self._is_good_enough()

    def _is_good_enough(self) -> bool:
        problem = self.problem
        is_small = problem.context.embedded_model or problem.size <= _A_FEW_TOKENS
        return is_small and not self._is_poor(problem.best)

    def _is_poor(self, patch: Patch | None) -> bool:
        """A rewrite, or a patch that may not be the fix which the student needs."""
        if patch is None:
            return True
        if patch not in self._poor:
            problem = self.problem
            rewrite = is_most_of_the_program(problem.context.ruler, patch.distance)
            rewrite = rewrite or is_rewrite(problem.start.source, patch.source)
            self._poor[patch] = confidence_in(problem, patch, rewrite, None) == "low"
        return self._poor[patch]

    def step(self) -> None:
        self._is_done = not next(self._steps, False)

    def _conversation(self) -> Iterator[bool]:
        """It pauses after each answer, for the other strategies to mend and minimise it."""
        problem, is_embedded = self.problem, self.problem.context.embedded_model
        first = self._with_gains(self._progress(problem.start.source))
        start, rounds = first, problem.effort.model_rounds + (not first.parses)
        while rounds:
            before = start
            for answer in chain(*problem.context.proposals("ask", self._lead(start.source))):
                reached = self._take(answer, start.source)
                yield True
                start = self._with_gains(max(start, reached or start))
                if is_embedded and start.passes > before.passes:
                    break  # the rest of the round is about a program that has been bettered
            else:
                # Once an answer passes, more edits of a wrong one could only fit it to the tests.
                self._mix([first.source] if self._has_passed else [first.source, start.source])
                yield True
                start = self._with_gains(start)
            # A rewrite from a donor leaves the model all its rounds in which to do better.
            if self._has_passed or (before.parses and not self._is_poor(problem.best)):
                return
            # A gain is kept, and the round that brought it is free.
            rounds -= not (before.parses and start.passes > before.passes)

    @property
    def _has_passed(self) -> bool:
        return any(p.origin == "model" and not p.objection for p in self.problem.patches)

    def _with_gains(self, start: _Progress) -> _Progress:
        """Small edits often finish what an answer began. One that loses a test is a fluke."""
        gains = (self._progress(gain.source) for gain in self.problem.gains.largest(_MOST_GAINS))
        return max([start, *(gain for gain in gains if start.passed <= gain.passed)])

    def _take(self, answer: Candidate, asked: str) -> _Progress | None:
        """How far it gets, unless it is no program to go on from."""
        problem = self.problem
        [program] = problem.pricing.measure([answer], per_token=BORROWED_PER_TOKEN)
        problem.context.meter.candidates += 1
        patch = problem.consider_borrowed(program)
        if patch is None and is_fragment(answer.source, asked):
            return None
        progress = self._progress(answer.source)
        if progress.parses and (patch is None or patch.objection):
            problem.detours.append(Detour(program, _WORK_TO_FOLLOW_UP))
            runs = zip(problem.evaluator.scored, progress.verdict.outcomes, strict=True)
            problem.note_outcomes(program, runs)
        return progress

    def _mix(self, sources: list[str]) -> None:
        """The answers have brought new pieces to try in the programs that were asked about."""
        problem = self.problem
        parsed = (Candidate(s, "model") for s in dict.fromkeys(sources) if not syntax_error(s))
        for program in problem.pricing.measure(parsed, problem.bound, per_token=BORROWED_PER_TOKEN):
            problem.detours.append(Detour(program, _WORK_TO_MIX))

    def _lead(self, source: str) -> Lead:
        """All the tests, and a generated case that the program fails though it passes those."""
        problem, evaluator = self.problem, self.problem.evaluator
        cases = problem.goal.tests
        passes = problem.goal.generated and evaluator.passing_tests([source])
        if passes and (found := evaluator.objection(source)):
            cases += (found[0],)
        deadline, has_patch = problem.context.meter.deadline, problem.bound < inf
        return replace(problem.lead(source, cases), deadline=deadline, has_patch=has_patch)

    def _progress(self, source: str) -> _Progress:
        if error := syntax_error(source):
            return _Progress(False, 0, error.lineno or 0, 0, source)
        evaluator = self.problem.evaluator
        [verdict] = evaluator.run([source], evaluator.scored, steps=HEAVY_STEPS)
        closeness = mean_closeness(evaluator.scored, verdict)
        uncrashed = sum(not (o.failure and o.failure.line) for o in verdict.outcomes)
        return _Progress(True, verdict.passes, closeness, uncrashed, source, verdict)
