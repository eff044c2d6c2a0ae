"""One HTML file that needs no network: its style, its script and the batch as JSON.

Users' text reaches the page only as JSON, which the script puts into text nodes. The page's own
policy lets nothing else run or load.
"""

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib import resources
from string import Template
from typing import Any

from repairer.mistakes import MEANINGS
from repairer.report.anonymity import anonymised
from repairer.report.listing import Listing, error_place, listing_of
from repairer.report.overview import is_near_miss, overview, people_of
from repairer.report.student_result import StudentResult


def render_page(rows: Sequence[StudentResult], *, anonymous: bool = False) -> bytes:
    shown = anonymised(rows) if anonymous else [(row, listing_of(row)) for row in rows]
    style, script = _asset("page.css"), _asset("page.js")
    page = Template(_asset("page.html")).substitute(
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
        data=json.dumps(_data(shown), separators=(",", ":")).replace("<", "\\u003c"),
    )
    return page.encode()


def _data(shown: list[tuple[StudentResult, Listing]]) -> dict[str, Any]:
    rows, listings = [row for row, _ in shown], [listing for _, listing in shown]
    names = list(dict.fromkeys(row.assignment for row in rows))
    views = [
        overview(name, [n for n, row in enumerate(rows) if row.assignment == name], rows, listings)
        for name in names
    ]
    if len(names) > 1:
        views.insert(0, overview(None, range(len(rows)), rows, listings))
    return {
        "views": views,
        "meanings": MEANINGS,
        "rows": list(map(_row, rows, listings, people_of(rows))),
    }


def _row(row: StudentResult, listing: Listing, person: int) -> dict[str, Any]:
    record, diagnosis = row.record, row.record.diagnosis
    notes = [*filter(None, [record.error]), *record.warnings]
    if record.rewrite:
        notes.append("The patch replaces most of the program.")
    if record.deadline_hit:
        notes.append("The time limit cut the work short.")
    return {
        "assignment": row.assignment,
        "person": person,
        "name": row.student.name or row.student.id,
        "id": row.student.id if row.student.name else "",
        "path": record.submission,
        "status": record.status,
        "passed": record.tests.passed_before if diagnosis else None,
        "tests": record.tests.total,
        "edits": record.edit_distance,
        "near": is_near_miss(record),
        "label": diagnosis.label if diagnosis and diagnosis.label != "none" else None,
        "message": diagnosis.message if diagnosis and diagnosis.label != "none" else None,
        "line": error_place(record),
        "mistakes": list(dict.fromkeys(mistake.name for mistake in row.mistakes)),
        "concepts": list(dict.fromkeys(mistake.concept for mistake in row.mistakes)),
        "hints": [hint.text for hint in row.hints],
        "counterexample": record.counterexample and vars(record.counterexample),
        "notes": notes,
        "lines": listing.lines,
    }


def _asset(name: str) -> str:
    return (resources.files("repairer.report") / "assets" / name).read_text("utf-8")


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
