"""A batch for programs and for spreadsheets. The fields and columns are a promise to users."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict

from repairer.report.escaping import printable
from repairer.report.student_result import StudentResult

POINT_COLUMNS = ("points", "points_before", "points_after", "mark")
COLUMNS = (
    "assignment", "student_id", "student_name", "submission", "status", "tests",
    "passed_before", "passed_after", "edit_distance", "error_class", "mistakes", "note",
    *POINT_COLUMNS,
    "confidence", "partial_passed", "partial_edit_distance", "still_wrong", "unwritten",
)  # fmt: skip
QUESTION_COLUMNS = (*COLUMNS[:3], "question", "points", "points_before", "points_after")

Cell = str | float | None

# Where a formula could begin: a spreadsheet set up for another country also splits at these.
_FORMULA = re.compile(r"""(^|[;\t])(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])""")


def render_jsonl(rows: Sequence[StudentResult]) -> bytes:
    lines = (
        {
            **row.record.to_json(),
            "assignment": row.assignment,
            "student_id": row.student.id,
            "student_name": row.student.name,
            "hints": [asdict(hint) for hint in row.hints],
            **dict(zip(POINT_COLUMNS, _points(row), strict=True)),
            "questions": [
                dict(zip(QUESTION_COLUMNS[3:], cells, strict=True)) for cells in _questions(row)
            ],
        }
        for row in rows
    )
    return b"".join(json.dumps(line).encode() + b"\n" for line in lines)


def render_csv(rows: Sequence[StudentResult]) -> bytes:
    return spreadsheet([COLUMNS, *map(_cells, rows)])


def render_questions(rows: Sequence[StudentResult]) -> bytes:
    lines = ((row.assignment, *row.student, *cells) for row in rows for cells in _questions(row))
    return spreadsheet([QUESTION_COLUMNS, *lines])


def spreadsheet(lines: Iterable[Iterable[Cell]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(inert, line) for line in lines)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read accents


def rounded(points: float | None) -> float | None:
    """Two decimals, as gradebooks keep, and none on a whole number."""
    return points if points is None else int(near) if (near := round(points, 2)) % 1 == 0 else near


def inert(cell: Cell) -> Cell:
    return _FORMULA.sub(r"\1'", printable(cell)) if isinstance(cell, str) else cell


def _cells(row: StudentResult) -> tuple[Cell, ...]:
    record, tests, partial = row.record, row.record.tests, row.record.partial
    # A blank, unlike a zero, cannot be uploaded as a mark for a program that was never run.
    ran = record.diagnosis is not None and tests.total
    return (
        row.assignment,
        *row.student,
        record.submission,
        record.status,
        *((tests.total, tests.passed_before, tests.passed_after) if ran else (None,) * 3),
        record.edit_distance,
        record.diagnosis.label if record.diagnosis else None,
        " ".join(dict.fromkeys(mistake.name for mistake in row.mistakes)),
        record.error or " | ".join(record.warnings),
        *_points(row),
        record.confidence,
        *((partial.passed, partial.edit_distance) if partial else (None, None)),
        " ".join(record.still_wrong),
        " ".join(record.unwritten),
    )


def _points(row: StudentResult) -> list[float | None]:
    return [*map(rounded, row.points or (None,) * 3), rounded(row.mark)]


def _questions(row: StudentResult) -> list[tuple[Cell, ...]]:
    return [
        (one.question, *map(rounded, (one.points, one.before, one.after)))
        for one in row.extras.questions
    ]
