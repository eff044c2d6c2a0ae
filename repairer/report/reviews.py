"""The plans, questions and scores behind hints, as JSON lines, CSV or Markdown."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from repairer.core.errors import InputError
from repairer.core.hints import Draft, Ladder, Plan, Review
from repairer.hints.prompts import WEIGHTS
from repairer.report.escaping import printable

Fields = dict[str, Any]

_COLUMNS = (
    "submission", "model", "concepts", "bloom", "misconceptions", "attempt", "questions",
    "rationale", *WEIGHTS, "score", "rejected", "hint",
)  # fmt: skip
_FORMULA = ("=", "+", "-", "@")
_MARKUP = re.compile(r"[^\w\s,;?'\"]|_")


def exporter(path: Path) -> Callable[[Iterable[tuple[str, Ladder]]], str]:
    """The renderer that the file's suffix asks for. It takes submissions' names and ladders."""
    render = _FORMATS.get(path.suffix.lower())
    if render is None:
        raise InputError(f"{path}: must end in one of {', '.join(_FORMATS)}")
    return lambda ladders: render([row for pair in ladders for row in _rows(*pair)])


def _rows(submission: str, ladder: Ladder) -> Iterator[Fields]:
    """One for each draft, or one with only the hint where a model wrote none."""
    review = ladder.review or Review("", Plan((), "", ()), ())
    drafts = (
        enumerate(review.drafts, 1) if review.drafts else [(None, Draft(rejected=review.error))]
    )
    for attempt, draft in drafts if ladder.hints else ():
        known = {**vars(review.plan), **vars(draft), **dict(draft.scores), "model": review.model}
        known |= {"submission": submission, "attempt": attempt, "hint": ladder.hints[0].text}
        yield {
            column: None if known.get(column) == "" else known.get(column) for column in _COLUMNS
        }


def _flat(value: object) -> str:
    text = " | ".join(value) if isinstance(value, tuple) else "" if value is None else str(value)
    return printable(text)


def _jsonl(rows: list[Fields]) -> str:
    return "".join(json.dumps(row) + "\n" for row in rows)


def _csv(rows: list[Fields]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS)
    for row in rows:
        cells = map(_flat, row.values())
        writer.writerow("'" * cell.lstrip().startswith(_FORMULA) + cell for cell in cells)
    return text.getvalue()


def _markdown(rows: list[Fields]) -> str:
    sections = []
    for row in rows:
        plain = {key: _MARKUP.sub(_escaped, _flat(value)) for key, value in row.items()}
        title, attempt = plain.pop("submission"), plain.pop("attempt")
        lines = [f"## {title}" + (f", attempt {attempt}" if attempt else ""), ""]
        lines += [f"- **{key.replace('_', ' ')}:** {text}" for key, text in plain.items() if text]
        sections.append("\n".join(lines) + "\n")
    return "\n".join(sections)


def _escaped(mark: re.Match[str]) -> str:
    return "\\" + mark[0] if mark[0].isascii() else mark[0]


_FORMATS = {".jsonl": _jsonl, ".csv": _csv, ".md": _markdown}
