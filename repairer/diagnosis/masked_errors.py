"""The errors that hide behind the first: cure only that one, run again, and repeat."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, pairwise
from typing import NamedTuple

from repairer.core.record import Diagnosis
from repairer.core.suite import Case
from repairer.core.verdict import Failure, Outcome, Verdict
from repairer.diagnosis.classify import diagnose
from repairer.source.alignment import code_rows
from repairer.source.hunks import Hunk, Part, Version, apply, parts_of
from repairer.source.parsing import syntax_error

Run = Callable[[str], Verdict | None]  # None once the time or the budget is spent

_MOST_TRIES = 12  # for one error
_MOST_PROBES = 4
_PASSED = Outcome("passed")
_QUOTED_NAME = re.compile(r"'(\w+)'")


class Uncovered(NamedTuple):
    error: Diagnosis
    failure: Failure | None
    cure: tuple[Hunk, ...]


class _State(NamedTuple):
    applied: frozenset[Part]
    version: Version
    verdict: Verdict


class Uncovering:
    """For a program that parses. Lines are those of `source`.

    Half a patch can crash in ways that the student's program never would. Such an error is cured
    like any other, but not reported.
    """

    def __init__(self, source: str, hunks: Sequence[Hunk], cases: Sequence[Case], run: Run) -> None:
        self._source, self._hunks, self._cases, self._run = source, hunks, cases, run
        self._whole = frozenset(parts_of(hunks))

    def errors(self, verdict: Verdict) -> Iterator[Uncovered]:
        state: _State | None = _State(frozenset(), apply(self._source, ()), verdict)
        answered_wrongly = False
        while state and not state.verdict.passed:
            found = self._first(state)
            if not self._hunks:
                yield from self._side_by_side(state)
                return
            if self._is_faithful(state):
                answered_wrongly |= any(o.result == "wrong" for o in state.verdict.outcomes)
            if found.error.label == "logic":
                if answered_wrongly or self._is_faithful(state):
                    yield found._replace(cure=self._left(state))
                    yield from self._behind_logic(state)
                return
            after = self._cure(state, found)
            used = (after.applied if after else self._whole) - state.applied
            if self._is_students(state, found):
                yield found._replace(cure=tuple(p for p in self._hunks if used & set(p.parts)))
            state = after

    def _first(self, state: _State) -> Uncovered:
        error = diagnose(state.version.source, self._cases, state.verdict)
        failures = (outcome.failure for outcome in state.verdict.outcomes if outcome.failure)
        failure = next((one for one in failures if one.line == error.line), None)
        return Uncovered(replace(error, line=state.version.origin(error.line)), failure, ())

    def _side_by_side(self, state: _State) -> Iterator[Uncovered]:
        """With nothing to cure them, the errors that different tests show."""
        outcomes = state.verdict.outcomes
        alone = zip(self._cases, outcomes, strict=True)
        labels = [diagnose(self._source, [case], Verdict((o,))).label for case, o in alone]
        for label in self._first(state).error.labels:
            only = (o if own == label else _PASSED for o, own in zip(outcomes, labels, strict=True))
            yield self._first(state._replace(verdict=Verdict(tuple(only))))

    def _left(self, state: _State) -> tuple[Hunk, ...]:
        return tuple(p for p in self._hunks if not state.applied.issuperset(p.parts))

    def _try(self, applied: frozenset[Part]) -> _State | None:
        version = apply(self._source, applied)
        verdict = None if syntax_error(version.source) else self._run(version.source)
        return None if verdict is None else _State(applied, version, verdict)

    def _cure(self, state: _State, found: Uncovered) -> _State | None:
        """The least that ends this error, or None where it takes all that is left."""
        fallback = None
        for parts in islice(self._remedies(state, found.error.line or 0), _MOST_TRIES):
            after = self._try(state.applied | parts)
            if after is None or self._persists(after, found):
                continue
            if after.verdict.passed or self._is_students(after, self._first(after)):
                return after
            fallback = fallback or after
        return fallback

    def _remedies(self, state: _State, line: int) -> Iterator[frozenset[Part]]:
        left = sorted(self._left(state), key=lambda p: (p.distance(line), p.line > line))
        here = (p for p in left if not p.distance(line) and _is_divisible(p, self._source))
        own = [(part,) for hunk in here for part in hunk.parts]
        groups = [*own, *(p.parts for p in left), *map(parts_of, combinations(left[:4], 2))]
        for parts in dict.fromkeys(frozenset(group) - state.applied for group in groups):
            if parts and parts | state.applied != self._whole:
                yield parts

    def _persists(self, state: _State, found: Uncovered) -> bool:
        if state.verdict.passed:
            return False
        if found.failure is None:
            return self._first(state).error == found.error
        return any(
            (failure := outcome.failure)
            and failure.classes == found.failure.classes
            and state.version.origin(failure.line) == found.error.line
            and (found.error.label != "name" or failure.message == found.failure.message)
            for outcome in state.verdict.outcomes
        )

    def _is_faithful(self, state: _State) -> bool:
        """Whether it still works the student's way. Halfway to another, it answers wrongly."""
        made = (hunk for hunk in self._hunks if state.applied & set(hunk.parts))
        return not any(p.kind == "replaced" or p.is_heavy(state.applied) for p in made)

    def _is_students(self, state: _State, found: Uncovered) -> bool:
        if not state.applied or found.error.label == "logic":
            return True
        if found.error.line is None:
            return not (found.failure and found.failure.lines)
        made = [p for p in self._hunks if state.applied & set(p.parts)]
        if any(p.line == found.error.line and p.is_heavy(state.applied) for p in made):
            return False
        if found.error.label in ("name", "unbound_local") and found.failure:
            names = set(_QUOTED_NAME.findall(found.failure.message)[:1])
            return names <= self._words_on(found.error.line) and not names & _rebound(made)
        return True

    def _words_on(self, line: int) -> set[str]:
        rows = (row for row in code_rows(self._source) if row.line == line)
        return {word for row in rows for word in re.findall(r"\w+", row.code)}

    def _behind_logic(self, state: _State) -> Iterator[Uncovered]:
        """A wrong condition can keep every test away from a line that would crash.

        An index or a value may be wrong only beside the rest of the patch, so those do not count.
        """
        left = self._left(state)
        for hunk in left if 1 < len(left) <= _MOST_PROBES else ():
            others = [other for other in left if other is not hunk]
            if hunk.kind != "changed" or self._words_on(hunk.line) & _rebound(others):
                continue
            after = self._try(state.applied | frozenset(parts_of(others)))
            if after and not after.verdict.passed:
                found = self._first(after)
                if found.error.label in ("name", "type") and found.error.line == hunk.line:
                    yield found._replace(cure=(hunk,))


def _is_divisible(hunk: Hunk, source: str) -> bool:
    """Changes on both sides of one bracket are one change."""
    edits = sorted((edit, part) for part in hunk.parts for edit in part)
    gaps = (source[x.end : y.start] for (x, a), (y, b) in pairwise(edits) if a is not b)
    return not any(gap in ("(", "[") for gap in gaps)


def _rebound(hunks: Sequence[Hunk]) -> set[str]:
    """The names that the rows of these hunks give a value to, before or after."""
    names: set[str] = set()
    for hunk in hunks:
        for row in (*hunk.old, *hunk.new):
            words = row.words
            if words[0] in ("def", "import", "from", "global"):
                names.update(words)
            elif sign := next((s for s in ("=", "+=", "-=", "*=", "/=", "in") if s in words), None):
                is_binding = sign != "in" or words[0] == "for"
                names.update(words[: words.index(sign)] if is_binding else ())
    return set(filter(str.isidentifier, names))
