"""The least of a patch that lets Python read the program, and the parse errors on the way."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from repairer.core.record import Diagnosis
from repairer.diagnosis.classify import diagnose_syntax
from repairer.source.hunks import Hunk, Part, Version, apply, cut, parts_of
from repairer.source.parsing import syntax_error

_MOST_WORK = 300_000  # hunks times characters, since each hunk costs a few compilations
_MOST_PAIRED = 8


class Obstacle(NamedTuple):
    """One parse error, at its line in the student's file."""

    error: Diagnosis
    complaint: str  # Python's own words
    cure: tuple[Hunk, ...]  # holding only the parts that it needs


class Reading(NamedTuple):
    obstacles: tuple[Obstacle, ...]
    version: Version | None  # None where the patch gives no way through


def read_through(source: str, patched: str) -> Reading:
    """Parts that only change the meaning are left out, so what they cure is still to be found."""
    if syntax_error(source) is None:
        return Reading((), apply(source, ()))

    def compiles(parts: Sequence[Part]) -> bool:
        return syntax_error(apply(source, parts).source) is None

    hunks = cut(source, patched)
    if len(hunks) * len(source) > _MOST_WORK or not compiles(parts_of(hunks)):
        first = _obstacle(apply(source, ()))
        return Reading((first,) if first else (), None)
    needed = _fewest([hunk.parts for hunk in hunks], compiles)
    needed = _fewest([(part,) for part in needed], compiles)
    trimmed = (replace(p, parts=tuple(part for part in p.parts if part in needed)) for p in hunks)
    left = [hunk for hunk in trimmed if hunk.parts]
    done: list[Hunk] = []
    obstacles: list[Obstacle] = []
    while left and (obstacle := _obstacle(apply(source, parts_of(done)))):
        cure = _cure(source, obstacle, done, left)
        done += cure
        left = [hunk for hunk in left if hunk not in cure]
        if obstacle.error.line is not None or not obstacles:  # else it is in a line of ours
            obstacles.append(obstacle._replace(cure=cure))
    return Reading(tuple(obstacles), apply(source, parts_of(done)))


def _fewest(groups: list[tuple[Part, ...]], enough: Callable[[Sequence[Part]], bool]) -> list[Part]:
    """Drops the largest first. Some go only in pairs, as a new `if` does with its `else`."""
    kept = sorted(groups, key=lambda group: -sum(len(e.text) for part in group for e in part))
    for size in (1, 2, 1):
        for dropped in combinations(kept, size) if size == 1 or len(kept) <= _MOST_PAIRED else ():
            rest = [group for group in kept if group not in dropped]
            if len(rest) < len(kept) and enough([part for group in rest for part in group]):
                kept = rest
    return [part for group in kept for part in group]


def _obstacle(version: Version) -> Obstacle | None:
    error, found = syntax_error(version.source), diagnose_syntax(version.source)
    if error is None or found is None:
        return None
    return Obstacle(replace(found, line=version.origin(found.line)), error.msg, ())


def _cure(source: str, stuck: Obstacle, done: list[Hunk], left: list[Hunk]) -> tuple[Hunk, ...]:
    """Python notices a fault at it or after it, so hunks above the line go before those below."""
    line = stuck.error.line or 0
    nearest = sorted(
        left,
        key=lambda hunk: (
            hunk.line > line,
            hunk.distance(line),
            (hunk.kind == "indented") == (stuck.error.label == "syntax"),
        ),
    )
    alone = [(hunk,) for hunk in nearest]
    for cure in [*alone, *(tuple(nearest[:count]) for count in range(2, len(nearest)))]:
        after = _obstacle(apply(source, parts_of([*done, *cure])))
        if after is None or _place(after) != _place(stuck):
            return cure
    return tuple(nearest)


def _place(obstacle: Obstacle) -> tuple[int | None, str]:
    return obstacle.error.line, obstacle.error.label
