"""A smaller patch one edit away from a minimal one, where no revert leads to it."""

from collections.abc import Iterator
from itertools import chain, islice

from repairer.core.search import Candidate
from repairer.search.patch import LARGEST_MEND, Patch
from repairer.search.problem import RepairProblem
from repairer.search.protected_text import untouchable_texts
from repairer.search.revert_words import words_back
from repairer.search.row_diff import Comparison, Outline
from repairer.search.strategy import Strategy

_NEARLY_BEST = 1.15  # only such a patch is worth the search around it
_MOST_NEIGHBOURS = 1000  # from each proposer
_MOST_TRIED = 480
_MOST_READINGS = 4
_NATURAL = 2.3  # an unlikelier edit that makes the text longer saves distance by obscuring it
_EDIT_SHARE = 0.5  # of an edit's cost: it replaces some of what the patch has already paid for


class Polisher(Strategy):
    name = "polisher"
    direction = "down"

    def __init__(self, problem: RepairProblem) -> None:
        super().__init__(problem)
        self._polished: set[int] = set()

    def priority(self) -> int:
        return 2 if self.problem.minimal and not self.problem.has_slow_tests else 0

    def step(self) -> None:
        problem = self.problem
        patch = min(problem.minimal, key=lambda patch: patch.key)
        problem.minimal.remove(patch)
        key = hash(problem.context.ruler.spell(patch.source))
        is_near = patch.distance - problem.floor <= _NEARLY_BEST * problem.size + 1
        # Where cases are few, a large patch has many neighbours that pass by luck.
        is_small = patch.distance - problem.floor <= LARGEST_MEND
        is_safe = problem.evaluator.judges_all_code or is_small
        if patch.objection is None and is_near and is_safe and key not in self._polished:
            self._polished.add(key)
            forms = sorted(problem.pricing.measure_forms(patch, self._neighbours(patch)))
            smaller = (form for form in forms if form.distance < patch.distance)
            cheaper = list(islice(problem.pricing.truly_simpler(smaller, patch), _MOST_TRIED))
            problem.context.meter.candidates += len(cheaper)
            problem.consider(cheaper, rival=patch)

    def _neighbours(self, patch: Patch) -> Iterator[Candidate]:
        problem = self.problem
        lead = problem.lead(patch.source, problem.evaluator.scored)
        streams = problem.context.proposals("edit", lead)
        edits = chain.from_iterable(islice(stream, _MOST_NEIGHBOURS) for stream in streams)
        natural = (c for c in edits if c.cost < _NATURAL or len(c.source) < len(patch.source) + 2)
        kept = untouchable_texts(patch.source, problem.goal.others)
        for source, _, cost in chain(self._towards_readings(patch), natural):
            if all(text in source for text in kept):
                yield Candidate(source, patch.origin, _EDIT_SHARE * cost)

    def _towards_readings(self, patch: Patch) -> list[Candidate]:
        """A line of the student's that does not parse can come back only once it is mended."""
        problem = self.problem
        readings = (r.source for r in problem.readings[:_MOST_READINGS] if r.origin == "syntax")
        pairs = (Comparison(patch.source, Outline(text), problem.goal.others) for text in readings)
        sources = {edit.apply(patch.source): None for pair in pairs for edit in words_back(pair)}
        return [Candidate(source, patch.origin) for source in sources]
