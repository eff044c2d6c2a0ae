"""What a candidate that passes the tests costs as a patch, and whether it is refused."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from math import inf

from repairer.core.search import Candidate
from repairer.search.builtin_solutions import Bypasses
from repairer.search.chance_matches import StatementRuler
from repairer.search.context import SearchContext
from repairer.search.delete_idle_code import Cleanup
from repairer.search.evaluator import Evaluator
from repairer.search.naturalness import Naturalness
from repairer.search.patch import (
    BORROWED_OVERHEAD,
    BORROWED_PER_TOKEN,
    LARGEST_MEND,
    WEIGHT_ALONE,
    WEIGHT_WITH_ORACLE,
    Measured,
    Patch,
)
from repairer.search.refusals import PatchRules
from repairer.source.program import read

# Work, as measured: see `Effort`.
_WORK_TO_MEASURE = 6
_WORK_PER_CHARACTER = 0.02

# Penalties, in tokens.
_UNTIDY = 20  # a patch that strands code loses to almost any that does not
_SWITCHED_OFF = 5  # the tests may only lack a case for that branch, so a plain patch can still win
_DOUBTED = 3  # worth a guard or a corrected bound, and never a rewrite
_WORTH_AGREEING = 40  # the cost of a borrowed patch of 25 tokens, where a mend becomes a rewrite

_STRAYING = 3  # unlikelihood, as of a plausible edit: it takes a whole statement to outweigh that


class Pricing:
    """A patch is judged against the habits of `start`. `floor` tokens of it are spent already."""

    def __init__(
        self,
        context: SearchContext,
        evaluator: Evaluator,
        start: str,
        floor: int,
        parent: "Pricing | None",
    ) -> None:
        self._context, self._evaluator, self._start = context, evaluator, start
        self._overhead, self._parent = BORROWED_OVERHEAD - floor, parent
        self.weight = WEIGHT_WITH_ORACLE if evaluator.goal.generated else WEIGHT_ALONE

    @cached_property
    def naturalness(self) -> Naturalness:
        if self._parent:
            return self._parent.naturalness
        return Naturalness(self._context.assignment, self._start)

    @cached_property
    def _rules(self) -> PatchRules:
        if self._parent:
            return self._parent._rules
        return PatchRules(self._context.assignment, self._context.submission, self._start)

    @cached_property
    def _cleanup(self) -> Cleanup:
        asked = self.naturalness.asked_names
        return Cleanup(self._evaluator, self._start, self._context.tested, asked)

    @cached_property
    def _bypasses(self) -> Bypasses:
        return Bypasses(self._evaluator, self._context.assignment, self._start)

    @cached_property
    def _statements(self) -> StatementRuler:
        return StatementRuler(self._start)

    def measure(
        self, candidates: Iterable[Candidate], below: float = inf, per_token: float = 0.0
    ) -> list[Measured]:
        """Those that cost less than `below`. Each token adds `per_token` to the unlikelihood."""
        found = []
        work = 0.0
        distance_of = self._context.ruler.distance
        for source, origin, unlikelihood in candidates:
            work += _WORK_TO_MEASURE + _WORK_PER_CHARACTER * len(source)
            distance = distance_of(source)
            unlikelihood += per_token * max(distance + self._overhead, 0)
            if (cost := distance + self.weight * unlikelihood) < below:
                found.append(Measured(cost, distance, unlikelihood, source, origin))
        self._context.meter.charge(work)
        return found

    def measure_forms(self, patch: Patch, forms: Iterable[Candidate]) -> list[Measured]:
        """Those that are cheaper than `patch`. Its unlikelihood shrinks with its size."""
        below = patch.cost - 0.01  # one of the same size differs only by rounding
        return self.measure(forms, below, self._per_token(patch))

    def truly_simpler(self, forms: Iterable[Measured], patch: Patch) -> Iterator[Measured]:
        """Not those that save tokens by chance. Many peers give donors too near to need that."""
        if self._context.has_many_peers:
            return iter(forms)
        return (form for form in forms if self._statements.is_simpler(form.source, patch.source))

    def _per_token(self, patch: Patch) -> float:
        return patch.unlikelihood / max(patch.distance + self._overhead, 1)

    def size_of(self, patch: Patch) -> int:
        """Its distance, or less where a common slip takes many tokens to mend."""
        return round(patch.measured.cost - self.weight * patch.unlikelihood)

    def priced(self, candidate: Measured) -> Patch:
        cost, distance, unlikelihood, source, origin = candidate
        if origin == "transplant":  # a large piece of a donor is no likelier for coming as one edit
            size = distance + self._overhead
            least = min(size - BORROWED_OVERHEAD - LARGEST_MEND, BORROWED_PER_TOKEN * size)
            cost += self.weight * max(least - unlikelihood, 0)
            unlikelihood = max(least, unlikelihood)
        penalty = self.naturalness.cost(source)
        return Patch(source, origin, distance, unlikelihood, penalty, cost + penalty)

    def simpler(self, form: Measured, rival: Patch) -> Patch | None:
        """A form of another patch, unless it is no better."""
        patch = self.priced(form)
        if patch.cost < rival.cost and self._strays(patch, rival):
            more = Candidate(patch.source, patch.origin, patch.unlikelihood + _STRAYING)
            patch = self.priced(self.measure([more])[0])
        return None if patch.cost >= rival.cost or self._only_sets_aside(patch, rival) else patch

    def _strays(self, form: Patch, patch: Patch) -> bool:
        """With no oracle, a form that answers other inputs differently may only fit the tests."""
        is_unchecked = bool(self._evaluator.goal.unlabelled) and patch.objection is None
        return is_unchecked and not self._evaluator.behaves_alike(form.source, patch.source)

    def _only_sets_aside(self, form: Patch, patch: Patch) -> bool:
        """A line that comes back where it cannot run saves tokens, and makes nothing simpler."""
        strands_code = self._cleanup.strands_code
        return strands_code(form.source) and not strands_code(patch.source)

    def objected_to(self, patch: Patch) -> Patch:
        """With a generated case that it fails, if there is one."""
        return replace(patch, objection=self._evaluator.objection(patch.source))

    def finished(self, patch: Patch, rival: Patch | None) -> Patch:
        """With the penalties that take runs to find."""
        patch = self._tidied(patch, rival)
        extra = _DOUBTED * self._evaluator.fails_doubtful(patch.source)
        if idle := self._cleanup.tokens_switched_off(patch.source, patch.is_borrowed):
            extra += max(_SWITCHED_OFF, idle * patch.is_borrowed)
        extra += _WORTH_AGREEING * (patch.objection is not None and patch.is_sound)
        return _penalised(patch, extra)

    def _tidied(self, patch: Patch, rival: Patch | None) -> Patch:
        """Code that a patch leaves idle is deleted and paid for, or else it stays at a price."""
        # Deleting is slow, so a simpler form gets it only where it would win even untidy. And if
        # no reading of the submission parses, code that comes back may have been idle all along.
        is_worth_it = rival is None or (patch.cost + _UNTIDY < rival.cost and read(self._start))
        tidy = self._cleanup.tidied(patch.source, may_delete=bool(is_worth_it))
        if tidy == patch.source or (tidy and self.naturalness.is_contrived(tidy)):
            return patch
        if tidy is not None and self._evaluator.passing_tests([tidy]):
            # A form's unlikelihood goes by its size, and must not stay that of the smaller text.
            fixed, per_token = (0, self._per_token(patch)) if rival else (patch.unlikelihood, 0)
            [measured] = self.measure([Candidate(tidy, patch.origin, fixed)], per_token=per_token)
            # A slip that counted as fewer tokens than it takes is still that slip.
            spared = patch.distance - self.size_of(patch)
            tidied = self.objected_to(self.priced(measured._replace(cost=measured.cost - spared)))
            if patch.objection or not tidied.objection:
                return tidied
        return _penalised(patch, _UNTIDY)

    def refusal(self, source: str) -> str | None:
        """Only cheating and the course's rules refuse a patch."""
        return self._rules.refusal(source) or self._bypasses.found_in(source)

    def is_plausible(self, source: str) -> bool:
        """For a program that does not pass yet: whether later edits could make it a good patch."""
        return not (
            self._rules.refusal(source)
            or self.naturalness.is_contrived(source)
            or self._cleanup.strands_code(source)
        )


def _penalised(patch: Patch, tokens: float) -> Patch:
    return replace(patch, penalty=patch.penalty + tokens, cost=patch.cost + tokens)
