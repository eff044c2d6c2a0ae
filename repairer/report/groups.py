"""Failing programs, grouped by the fix that they need and by the mistake behind it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from repairer.feedback import Fix
from repairer.mistakes import CONCEPTS, UNKNOWN
from repairer.report.student_result import StudentResult


class FixGroup(NamedTuple):
    assignment: str
    key: str
    rows: list[int]  # here and below, indexes into the batch
    example: int
    fix: Fix  # the example's


class Card(NamedTuple):
    """A named mistake with the fixes that mend it, or one fix that nobody could name."""

    name: str
    concept: str
    rows: list[int]
    groups: list[int]  # the largest first
    example: int
    example_group: int


def fix_groups(rows: Sequence[StudentResult]) -> list[FixGroup]:
    members: dict[tuple[str, str], dict[int, Fix]] = {}
    for n, row in enumerate(rows):
        for fix in row.fixes:
            members.setdefault((row.assignment, fix.key), {})[n] = fix
    groups = []
    for (assignment, key), fixes in members.items():
        example = min(fixes, key=lambda n: _rank(rows[n], fixes[n]))
        groups.append(FixGroup(assignment, key, list(fixes), example, fixes[example]))
    return sorted(groups, key=lambda group: (-len(group.rows), group.assignment, group.key))


def cards(
    assignment: str | None, groups: Sequence[FixGroup], rows: Sequence[StudentResult]
) -> list[Card]:
    """For one assignment, or for them all. A fix with no name gets a card if it is shared."""
    named: dict[str, list[tuple[int, int]]] = {}
    found = []
    for index, group in enumerate(groups):
        if assignment not in (None, group.assignment):
            continue
        names = [(name, n) for n in group.rows for name in fix_in(rows[n], group.key).mistakes]
        for name, n in names:
            named.setdefault(name, []).append((index, n))
        if not names and len(group.rows) > 1:
            found.append(Card(UNKNOWN, UNKNOWN, group.rows, [index], group.example, index))
    for name, members in named.items():
        indexes = [index for index, _ in Counter(index for index, _ in members).most_common()]
        key = groups[indexes[0]].key
        likely = [n for index, n in members if index == indexes[0]]
        example = min(likely, key=lambda n: _rank(rows[n], fix_in(rows[n], key)))
        made_by = sorted({n for _, n in members})
        found.append(Card(name, CONCEPTS.get(name, UNKNOWN), made_by, indexes, example, indexes[0]))
    return sorted(found, key=lambda card: (-len(card.rows), card.name == UNKNOWN, card.name))


def fix_in(row: StudentResult, key: str) -> Fix:
    return next(fix for fix in row.fixes if fix.key == key)


def ladders_about(row: StudentResult, fix: Fix) -> list[int]:
    """Those of the row's ladders that point at this fix."""
    return [
        index
        for index, ladder in enumerate(row.ladders)
        if (len(row.fixes) == 1 and len(fix.mistakes) < 2)
        or any((hint.line, hint.cell, hint.path) in fix.places for hint in ladder.hints)
    ]


def _rank(row: StudentResult, fix: Fix) -> tuple[bool, int, int, bool, int, int]:
    """The best example is sure, needs this fix alone, and is short."""
    size = len(row.submission.source) if row.submission else 0
    doubtful, hinted = row.record.confidence == "low", bool(ladders_about(row, fix))
    return doubtful, len(row.fixes), len(row.mistakes), not hinted, row.edit_distance or 0, size
