"""What a class has in common: its mistakes, its near misses and the gaps in its tests."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from repairer.core.record import Counterexample, Repair
from repairer.mistakes import UNKNOWN
from repairer.report.listing import Listing
from repairer.report.student_result import StudentResult

SMALL_EDIT = 3  # tokens

_MOST_GAPS = 6


def overview(
    name: str | None,
    indexes: Sequence[int],
    rows: Sequence[StudentResult],
    listings: Sequence[Listing],
) -> dict[str, Any]:
    """One assignment, or with no name the whole term. Rows are referred to by their index."""
    return {
        "assignment": name,
        "mistakes": _common_mistakes(indexes, rows, listings),
        "gaps": _gaps(indexes, rows),
        "set_aside": sorted({test for n in indexes for test in rows[n].record.set_aside}),
    }


def is_near_miss(record: Repair) -> bool:
    small = record.edit_distance is not None and record.edit_distance <= SMALL_EDIT
    return small and record.agrees_with_reference is not False


def people_of(rows: Sequence[StudentResult]) -> list[int]:
    """A number for each row's student, the same across assignments.

    Moodle gives a student a new id for each assignment, so an unshared name counts first.
    """
    uses = Counter((row.assignment, row.student.name) for row in rows)
    shared = {name for (_, name), count in uses.items() if count > 1} | {""}
    by_id: dict[str, int] = {}
    by_name: dict[str, int] = {}
    people = []
    for index, (id, name) in enumerate(row.student for row in rows):
        person = by_id.get(id, index)
        if name not in shared:
            person = by_name.setdefault(name, person)
        by_id.setdefault(id, person)
        people.append(person)
    return people


def _common_mistakes(
    indexes: Sequence[int], rows: Sequence[StudentResult], listings: Sequence[Listing]
) -> list[dict[str, Any]]:
    """Patches are grouped by the mistake that they mend, or by their shape if it has no name."""
    groups: dict[tuple[str, str, tuple[str, ...]], list[int]] = {}
    for n in indexes:
        named = {(m.name, m.concept, ()) for m in rows[n].mistakes if m.name != UNKNOWN}
        unnamed = [(UNKNOWN, UNKNOWN, listings[n].shape)] if listings[n].shape else []
        for key in named or unnamed:
            groups.setdefault(key, []).append(n)
    ranked = sorted(groups.items(), key=lambda item: (-len(item[1]), item[0]))
    return [
        {
            "name": name,
            "concept": concept,
            "rows": members,
            "example": _example(members, rows, listings),
        }
        for (name, concept, _), members in ranked
        if name != UNKNOWN or len(members) > 1
    ]


def _example(members: list[int], rows: Sequence[StudentResult], listings: Sequence[Listing]) -> int:
    """A patch that mends this mistake alone, of the commonest shape, and short."""
    shapes = Counter(listings[n].shape for n in members)

    def rank(n: int) -> tuple[bool, int, int, int, int]:
        row, (lines, shape) = rows[n], listings[n]
        return (
            not shape,
            len(row.mistakes),
            -shapes[shape],
            row.record.edit_distance or 0,
            len(lines),
        )

    return min(members, key=rank)


def _gaps(indexes: Sequence[int], rows: Sequence[StudentResult]) -> list[dict[str, Any]]:
    """Inputs that expose wrong programs which pass the tests; first, those with full marks."""
    found: dict[tuple[str, str], list[tuple[int, Counterexample]]] = {}
    for n in indexes:
        if example := rows[n].record.counterexample or rows[n].record.test_gap:
            found.setdefault((rows[n].assignment, example.input), []).append((n, example))
    gaps: list[dict[str, Any]] = []
    for (assignment, _), members in found.items():
        passing = [pair for pair in members if rows[pair[0]].record.status == "already_correct"]
        gaps.append(
            {
                "assignment": assignment,
                **vars((passing or members)[0][1]),
                "passing": [n for n, _ in passing],
                "patches": len(members) - len(passing),
            }
        )
    gaps.sort(key=lambda gap: (-len(gap["passing"]), -gap["patches"], gap["input"]))
    return gaps[:_MOST_GAPS]
