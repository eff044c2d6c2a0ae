"""Undoes every change that the tests do not need, a step at a time.

Paring down a long donor takes many steps, and small edits may make them all unnecessary.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from repairer.core.search import Candidate
from repairer.search.patch import Measured, Patch
from repairer.search.problem import RepairProblem
from repairer.search.protected_text import untouchable_texts
from repairer.search.revert_edits import PASSES
from repairer.search.row_diff import Comparison, Outline
from repairer.search.strategy import Strategy
from repairer.source.edits import Edit, combine

_TRIED_AT_ONCE = 48
_TRIED_AT_ONCE_ON_SLOW_TESTS = 3
_MOST_TRIED = 480
_WORK_PER_CHARACTER = 6
_CONTEXT = 12  # characters before an edit, which tell it from the same edit elsewhere


@dataclass(eq=False)
class _Descent:
    patch: Patch
    failed: set[tuple[str, str, str]] = field(default_factory=set)  # reverts, at earlier steps


class Minimiser(Strategy):
    name = "minimiser"
    direction = "down"

    def __init__(self, problem: RepairProblem) -> None:
        super().__init__(problem)
        self._student = Outline(problem.context.submission)
        self._descents: list[_Descent] = []
        self._patches_seen = 0
        self._visited: set[int] = set()

    def priority(self) -> int:
        return 5 if any(descent.patch.objection is None for descent in self._open()) else 0

    def is_owed(self) -> bool:
        """The best patch keeps no change that it does not need, and a model's answer was dear."""
        patches = (descent.patch for descent in self._open())
        return any(patch is self.problem.best or patch.origin == "model" for patch in patches)

    def _open(self) -> list[_Descent]:
        problem = self.problem
        new, self._patches_seen = problem.patches[self._patches_seen :], len(problem.patches)
        self._descents += [_Descent(patch) for patch in new if patch.distance > problem.floor + 1]
        return self._descents

    def step(self) -> None:
        problem = self.problem
        descent = min(self._open(), key=lambda descent: descent.patch.key)
        key = hash(problem.context.ruler.spell(descent.patch.source))
        is_fresh = key not in self._visited and problem.may_shrink_to_best(descent.patch.distance)
        self._visited.add(key)
        smaller = self._smaller(descent) if is_fresh else None
        self._patches_seen = len(problem.patches)
        if smaller:
            descent.patch = smaller
        else:
            self._descents.remove(descent)
            problem.minimal.append(descent.patch)

    def _smaller(self, descent: _Descent) -> Patch | None:
        """Tries the largest savings first, and last of all those that failed at an earlier step."""
        problem, patch, failed = self.problem, descent.patch, descent.failed
        source = patch.source if patch.source.endswith("\n") else patch.source + "\n"
        problem.context.meter.charge(_WORK_PER_CHARACTER * len(source))
        pair = Comparison(source, self._student, problem.goal.others)
        edits = {edit.apply(source): edit for revert in PASSES for edit in revert(pair)}
        if kept := untouchable_texts(source):
            edits = {text: edit for text, edit in edits.items() if all(k in text for k in kept)}
        smaller = problem.pricing.measure_forms(
            patch, (Candidate(text, patch.origin) for text in edits)
        )
        smaller.sort(key=lambda c: (_identity(source, edits[c.source]) in failed, c.distance))
        size = _TRIED_AT_ONCE_ON_SLOW_TESTS if problem.has_slow_tests else _TRIED_AT_ONCE
        forms = islice(problem.pricing.truly_simpler(smaller, patch), _MOST_TRIED)
        while batch := list(islice(forms, size)):
            passing = self._passing(batch, patch)
            failed.update(_identity(source, edits[c.source]) for c in batch if c not in passing)
            together = _combinations(source, [edits[c.source] for c in passing], patch.origin)
            combined = self._passing(problem.pricing.measure_forms(patch, together), patch)
            if better := problem.consider(combined + passing, rival=patch):
                return better[0]
        return None

    def _passing(self, candidates: list[Measured], patch: Patch) -> list[Measured]:
        evaluator = self.problem.evaluator
        by_source = {candidate.source: candidate for candidate in candidates}
        evaluator.meter.candidates += len(by_source)
        screen = evaluator.passing_tests if patch.objection else evaluator.passing_known
        return sorted(by_source[source] for source in screen(list(by_source)))


def _identity(source: str, edit: Edit) -> tuple[str, str, str]:
    """An edit by what it does, which outlasts changes elsewhere."""
    before = source[max(edit.start - _CONTEXT, 0) : edit.start]
    return before, source[edit.start : edit.end], edit.text


def _combinations(source: str, edits: list[Edit], origin: str) -> Iterator[Candidate]:
    """Edits that pass one at a time often pass together, which saves a step each."""
    chosen: list[Edit] = []
    for edit in edits:
        if not any(edit.touches(other) for other in chosen):
            chosen.append(edit)
            if len(chosen) > 1:
                yield Candidate(combine(source, chosen).apply(source), origin)
