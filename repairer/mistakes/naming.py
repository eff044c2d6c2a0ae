"""Naming the mistake behind a hunk of a patch, a parse error or a crash."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from repairer.core.faults import contained
from repairer.core.search import Lead
from repairer.core.suite import Case
from repairer.core.verdict import Failure, Outcome, Trace, Verdict
from repairer.mistakes.changed_nodes import Difference, differing
from repairer.mistakes.changed_statements import Change
from repairer.mistakes.fix_context import Site
from repairer.mistakes.hunk_matching import Matcher
from repairer.mistakes.kind import KINDS, UNKNOWN, MistakeKind, Recogniser
from repairer.mistakes.shapes import calls
from repairer.mistakes.syntax_change import ParseError
from repairer.source.hunks import Hunk
from repairer.source.program import Program

_MOST_DIFFERENCES = 3  # past that, the line was written afresh
_MOST_HUNKS = 12  # a longer patch is no list of slips, and trying every fix on it is slow


class Naming(NamedTuple):
    name: str
    subject: str = ""  # the student's own code that it is about


@cache
def _recognisers() -> list[Recogniser]:
    every = (one for kind in KINDS.values() for one in kind.recognisers)
    return sorted(every, key=lambda one: one.breadth)


def _recognise(*evidence: object) -> Naming | None:
    for one in _recognisers():
        if len(one.on) == len(evidence) and all(map(isinstance, evidence, one.on)):
            with contained(f"the recogniser of {one.kind.name}"):
                subject = one.subject(*evidence)
                if subject is not None and subject is not False:
                    return Naming(one.kind.name, "" if subject is True else subject)
    return None


def name_parse_error(complaint: str, cure: Sequence[Hunk], source: str) -> Naming:
    error = ParseError(complaint, cure, source)
    return _recognise(error) or Naming(UNKNOWN, error.spot)


def name_crash(failure: Failure, program: Program) -> Naming | None:
    """What a crash shows by itself, whatever a patch does about it."""
    return _recognise(failure, program)


class _Match(NamedTuple):
    """Hunks that one fix makes."""

    kind: MistakeKind
    subject: str
    hunks: list[Hunk]
    cost: float

    @property
    def is_decisive(self) -> bool:
        """Recognisers see a hunk at a time, and some mistakes are known only by their fixes."""
        return len(self.hunks) > 1 or not self.kind.recognisers


class PatchNames:
    """The mistakes that a patch corrects. `failures` are the crashes that it cures."""

    def __init__(
        self,
        before: Program,
        after: Program,
        hunks: Sequence[Hunk],
        failures: Iterable[Failure | None] = (),
    ) -> None:
        self._before, self._after, self._hunks = before, after, hunks
        self._failures = [failure for failure in failures if failure]

    def of(self, hunk: Hunk, failure: Failure | None, *, rewrite: bool = False) -> list[Naming]:
        """One or more: mistakes can share a line. A rewrite corrects nothing in particular."""
        found = self._by_change(Change(hunk, self._before, self._after, failure), rewrite)
        crash = name_crash(failure, self._before) if failure else None
        if crash is None or crash.name not in ("misspelt_name", "undefined_name"):
            return found
        if self._is_decided(hunk) or not any(crash.subject in row.words for row in hunk.old):
            return found
        # The line may be written afresh, but what stopped it was this name.
        named = [
            one for one in found if one.name != UNKNOWN and one != ("undefined_name", crash.subject)
        ]
        own = next((one for one in named if one.subject == crash.subject), crash)
        return list(dict.fromkeys([own, *named]))

    def line_of(self, hunk: Hunk) -> int:
        """Where to report it. The hunks of one fix share a line."""
        if self._is_decided(hunk):
            own = self._matches[hunk].hunks
            hunk = next((one for one in own if one.old), own[0])
        returns = [row.line for row in hunk.old if row.words[0] == "return"]
        # A `return` that leaves a loop may take the lines above it along.
        return returns[0] if hunk.kind in ("indented", "moved") and len(returns) == 1 else hunk.line

    def _is_decided(self, hunk: Hunk) -> bool:
        return hunk in self._matches and self._matches[hunk].is_decisive

    def _by_change(self, change: Change, rewrite: bool) -> list[Naming]:
        whole, match = _recognise(change), self._matches.get(change.hunk)
        if whole and whole.name == "unwritten_function":
            return [whole]
        by_fix = [Naming(match.kind.name, match.subject)] if match else []
        if self._is_decided(change.hunk):
            return by_fix
        if rewrite:
            return [Naming(UNKNOWN)]
        found = [whole] if whole else [n for pair in change.pairs() for n in _within(*pair, change)]
        if all(naming.name == UNKNOWN for naming in found):
            found = by_fix or found
        return list(dict.fromkeys(found)) or [Naming(UNKNOWN)]

    @cached_property
    def _matches(self) -> dict[Hunk, _Match]:
        matches = list(self._made_by_fixes()) if len(self._hunks) <= _MOST_HUNKS else []
        found: dict[Hunk, _Match] = {}
        for match in sorted(matches, key=lambda m: (-len(m.hunks), not m.is_decisive, m.cost)):
            if found.keys().isdisjoint(match.hunks):
                found |= dict.fromkeys(match.hunks, match)
        return found

    def _made_by_fixes(self) -> Iterator[_Match]:
        program = self._before
        traces = tuple(Trace(Outcome("raised", failure=failure)) for failure in self._failures)
        cases = (Case("", "native", ""),) * len(traces)
        site = Site(program, Lead(program.source, cases, Verdict(()), traces))
        matcher = Matcher(program, self._after, self._hunks)
        for node in filter(matcher.is_near, program.nodes):
            subject = program.text(node) if isinstance(node, ast.expr) else ""
            for fix, edit, cost in site.edits_at(node):
                if hunks := matcher.hunks_of(edit):
                    yield _Match(fix.kind, subject, hunks, cost)


def _within(old: ast.stmt, new: ast.stmt, change: Change) -> list[Naming]:
    differences = [
        Difference(*pair, change.before, change.after, change.failure)
        for pair in differing(old, new)
    ]
    found = [
        _recognise(one.old, one.new, one) or Naming(UNKNOWN, one.text(one.old))
        for one in differences
    ]
    alike = len({naming.name for naming in found}) == 1
    if len(found) > _MOST_DIFFERENCES and not alike and not calls(old, "print"):
        return [Naming(UNKNOWN)]
    named = {naming.name: naming for naming in reversed(found) if naming.name != UNKNOWN}
    return list(reversed(named.values())) or found[:1]
