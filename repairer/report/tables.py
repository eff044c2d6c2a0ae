"""A batch for programs and for spreadsheets. The fields and columns are a promise to users."""

import csv
import io
import json
import re
from collections.abc import Sequence
from dataclasses import asdict

from repairer.report.escaping import printable
from repairer.report.student_result import StudentResult

COLUMNS = (
    "assignment", "student_id", "student_name", "submission", "status", "tests",
    "passed_before", "passed_after", "edit_distance", "error_class", "mistakes", "note",
)  # fmt: skip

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
        }
        for row in rows
    )
    return b"".join(json.dumps(line).encode() + b"\n" for line in lines)


def render_csv(rows: Sequence[StudentResult]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    writer.writerows(map(_inert, _cells(row)) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read accents


def _cells(row: StudentResult) -> tuple[str | int | None, ...]:
    record, tests = row.record, row.record.tests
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
    )


def _inert(cell: str | int | None) -> str | int | None:
    return _FORMULA.sub(r"\1'", printable(cell)) if isinstance(cell, str) else cell
