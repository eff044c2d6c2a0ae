"""The fixes that a program needs, each under a key that other programs with that need share."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from repairer.analysis.calls import MODULE, function_at
from repairer.analysis.mend_or_rewrite import rewritten
from repairer.core.record import Mistake, Repair
from repairer.feedback.wording import describe
from repairer.mistakes import UNKNOWN
from repairer.source.hunks import Hunk, cut
from repairer.source.program import read
from repairer.submissions.submission import Place, Submission

NO_PATCH = "no patch was found"

_UNREADABLE = ("syntax", "indentation", "tab")


@dataclass(frozen=True)
class Fix:
    key: str  # in words, such as "`search`: change `<` to `<=` in `if`"
    mistakes: tuple[str, ...] = ()  # the names that we are sure of
    places: frozenset[Place] = frozenset()
    hunks: tuple[Hunk, ...] = ()  # none where no patch says how


def sure_mistakes(record: Repair) -> tuple[Mistake, ...]:
    """A doubtful patch names no mistake as fact."""
    return record.diagnosis.mistakes if record.diagnosis and record.confidence != "low" else ()


def fixes_of(submission: Submission, record: Repair) -> tuple[Fix, ...]:
    """Empty for a program that is correct or was not judged. A fix needed twice is listed once."""
    if record.status not in ("repaired", "not_repaired") or record.diagnosis is None:
        return ()
    patched = list(_patched(submission, record))
    named = (m for m in sure_mistakes(record) if m.name != UNKNOWN)
    namings = [_naming(mistake, patched, record.status == "repaired") for mistake in named]
    found: dict[str, Fix] = {}
    for fix in (*patched, *namings, *_unpatched(record)):
        same = found.get(fix.key, Fix(fix.key))
        names = tuple(dict.fromkeys(same.mistakes + fix.mistakes))
        found[fix.key] = Fix(fix.key, names, same.places | fix.places, same.hunks + fix.hunks)
    return tuple(found.values())


def _patched(submission: Submission, record: Repair) -> Iterator[Fix]:
    source, patched = submission.source, submission.with_patch(record.partial or record).source
    if patched == source:
        return
    rewrites = rewritten(source, patched) if record.rewrite else []
    all_rewritten = record.rewrite and (not rewrites or read(source) is None)
    errors = record.diagnosis.errors if record.diagnosis else ()
    unreadable = {(e.line, e.cell, e.path) for e in errors if e.label in _UNREADABLE}
    for hunk in cut(source, patched):
        places = frozenset(map(submission.place, [row.line for row in hunk.old] or [hunk.line]))
        key, function = describe(hunk), _function(hunk, source, patched)
        if all_rewritten or (function or MODULE) in rewrites:
            key = "rewrite it" if function else "rewrite the program"
        elif places & unreadable:  # a missing colon is the same slip in any function
            function = None
        yield Fix(f"`{function}`: {key}" if function else key, (), places, (hunk,))


def _function(hunk: Hunk, source: str, patched: str) -> str | None:
    program, rows = (read(patched), hunk.new) if hunk.new else (read(source), hunk.old)
    return function_at(program, rows[0].line) if program else None


def _naming(mistake: Mistake, fixes: list[Fix], is_whole: bool) -> Fix:
    """A mistake goes with the fix at its line. In a whole patch, it goes with the nearest."""

    def distance(fix: Fix) -> float:
        lines = [p.line for p in fix.places if (p.cell, p.path) == (mistake.cell, mistake.path)]
        return min((abs(line - (mistake.line or 0)) for line in lines), default=math.inf)

    nearest = min(fixes, key=distance, default=None)
    if nearest and mistake.line and (is_whole or distance(nearest) == 0):
        return Fix(nearest.key, (mistake.name,))
    places = [Place(mistake.line, mistake.cell, mistake.path)] if mistake.line else []
    return Fix(mistake.name.replace("_", " "), (mistake.name,), frozenset(places))


def _unpatched(record: Repair) -> Iterator[Fix]:
    if record.status == "not_repaired":
        yield from (Fix(f"`{name}`: is not written") for name in record.unwritten)
        yield from (Fix(f"`{name}`: {NO_PATCH}") for name in record.still_wrong)
        if not (record.unwritten or record.still_wrong):
            yield Fix(NO_PATCH)
