"""Stored batches of the same submissions, side by side."""

import statistics
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from repairer.core.errors import InputError
from repairer.report.escaping import count, printable
from repairer.report.listing import listing
from repairer.report.page import assemble
from repairer.report.stored_batch import assignments_of
from repairer.report.student_result import StudentResult

_MOST_LISTED = 20  # in the terminal; the page has them all
_UNKNOWN = "-"


class Side(NamedTuple):
    name: str
    settings: str
    rows: Sequence[StudentResult]


class Comparison:
    """Of the programs that every batch has, unchanged, and that fail in one at least."""

    def __init__(self, sides: Sequence[Side]) -> None:
        self._sides = sides
        self._is_term = any(len(assignments_of(side.rows)) > 1 for side in sides)
        keyed = [self._by_key(side.rows) for side in sides]
        shared = [[one[key] for one in keyed] for key in keyed[0] if all(key in k for k in keyed)]
        if not shared:
            raise InputError(f"{', '.join(side.name for side in sides)}: share no submission")
        self.left_out = len({key[:2] for one in keyed for key in one}) - len(shared)
        self._failing = [
            rows for rows in shared if any(r.record.status != "already_correct" for r in rows)
        ]
        differing = (rows for rows in self._failing if len(set(map(_result, rows))) > 1)
        self._differing = sorted(differing, key=lambda rows: -len({r.record.status for r in rows}))

    def _by_key(self, rows: Sequence[StudentResult]) -> Mapping[tuple[str, ...], StudentResult]:
        """A lone assignment is named after its download, so its name says nothing."""
        return {
            (row.assignment * self._is_term, row.student.id, row.digest): row
            for row in rows
            if row.submission
        }

    def figures(self) -> list[list[str]]:
        by_all = [rows for rows in self._failing if all(map(_is_repaired, rows))]
        columns = [
            {
                "Settings": side.settings or _UNKNOWN,
                **_figures([rows[n] for rows in self._failing], [rows[n] for rows in by_all]),
            }
            for n, side in enumerate(self._sides)
        ]
        return [[title, *(column[title] for column in columns)] for title in columns[0]]

    def to_text(self) -> str:
        names = [side.name for side in self._sides]
        parts = [_table([["", *names], *self.figures()]), self._verdict()]
        if listed := self._differing[:_MOST_LISTED]:
            lines = ([self._title(rows[0]), *map(_outcome, rows)] for rows in listed)
            parts.append(_table([["", *names], *lines]))
        if len(self._differing) > _MOST_LISTED:
            parts.append(f"The page has the other {len(self._differing) - _MOST_LISTED:,}.")
        return "\n\n".join(parts)

    def to_page(self) -> bytes:
        programs = [
            {"title": self._title(rows[0]), "sides": list(map(_patch, rows))}
            for rows in self._differing
        ]
        data = {
            "names": [side.name for side in self._sides],
            "figures": self.figures(),
            "verdict": self._verdict(),
            "programs": programs,
        }
        return assemble("compare.html", ("dom", "code", "compare"), data)

    def _verdict(self) -> str:
        failing = count(len(self._failing), "failing program")
        return f"They differ on {len(self._differing):,} of {failing}."

    def _title(self, row: StudentResult) -> str:
        return f"{row.assignment}: " * self._is_term + (row.student.name or row.student.id)


def _figures(rows: list[StudentResult], by_all: list[StudentResult]) -> dict[str, str]:
    repaired = [row.record for row in rows if _is_repaired(row)]
    rated = [record.confidence == "high" for record in repaired if record.confidence]
    seconds = [row.extras.seconds for row in rows if row.extras.seconds is not None]
    reviewed = [row.extras.hint_accepted for row in rows if row.extras.hint_accepted is not None]
    return {
        "Repaired": _share([_is_repaired(row) for row in rows]),
        "  with high confidence": _share(rated),
        "  as rewrites": _share([record.rewrite for record in repaired]),
        "Partial patches": f"{sum(row.record.partial is not None for row in rows):,}",
        "Not judged": f"{sum(row.record.status == 'error' for row in rows):,}",
        "Median patch, tokens": _median([record.edit_distance or 0 for record in repaired]),
        "  where all repair": _median([row.record.edit_distance or 0 for row in by_all]),
        "Median seconds": _median(seconds),
        "Total seconds": f"{sum(seconds):,.0f}" if seconds else _UNKNOWN,
        "Model tokens": f"{sum(row.record.model_tokens for row in rows):,}"
        if seconds
        else _UNKNOWN,
        "Hints that the Critic accepted": _share(reviewed),
    }


def _is_repaired(row: StudentResult) -> bool:
    return row.record.status == "repaired"


def _share(flags: Sequence[bool]) -> str:
    return (
        f"{sum(flags):,} of {len(flags):,} ({sum(flags) / len(flags):.0%})" if flags else _UNKNOWN
    )


def _median(values: Sequence[float]) -> str:
    return f"{round(statistics.median(values), 1):g}" if values else _UNKNOWN


def _result(row: StudentResult) -> tuple[str, str | None]:
    patched = row.patched
    return row.record.status, patched.source if patched else None


def _outcome(row: StudentResult) -> str:
    record = row.record
    words = ["partial patch" if record.partial else record.status.replace("_", " ")]
    words += [count(row.edit_distance, "token")] if row.edit_distance is not None else []
    return ", ".join([*words, *["doubtful"] * (record.confidence == "low")])


def _patch(row: StudentResult) -> dict[str, object]:
    before, after = row.submission, row.patched
    changed = before and after and row.edit_distance is not None
    lines = listing(before, after) if before and after and changed else []
    return {"outcome": _outcome(row), "reason": row.record.error, "lines": lines}


def _table(lines: list[list[str]]) -> str:
    cells = [list(map(printable, line)) for line in lines]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("   ".join(map(str.ljust, line, widths)).rstrip() for line in cells)
