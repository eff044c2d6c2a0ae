"""What the database holds, and its JSON form."""

import json
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

from repairer.core.batch import AssignmentSummary, Extras
from repairer.core.hints import Hint
from repairer.core.record import Repair


class Entry(NamedTuple):
    """One student's submission to one assignment."""

    assignment: str
    student_id: str
    student_name: str
    path: str
    content: bytes | None
    problem: str | None
    warnings: tuple[str, ...]
    key: str | None
    platform: str = ""  # the course system, and the kind of its download
    download_name: str = ""  # of the student's file or folder there, which an upload must match


@dataclass(frozen=True)
class Result:
    """What became of one file. Equal files share it, so it holds no name, and hence no diff."""

    record: Repair
    hints: tuple[Hint, ...] = ()
    retryable: bool = False  # a server, a sandbox or a worker failed
    extras: Extras = field(default_factory=Extras)


class Stored(NamedTuple):
    """A result, with the circumstances that decide whether a later run may keep it."""

    result: Result
    donors: str
    seconds: float
    examples: str | None = None


def to_text(result: Result) -> str:
    return json.dumps({key: value for key, value in asdict(result).items() if key != "retryable"})


def from_text(text: str, retryable: bool) -> Result:
    result: Result = _build(Result, {**json.loads(text), "retryable": retryable})
    return result


def summary_from_text(text: str) -> AssignmentSummary:
    summary: AssignmentSummary = _build(AssignmentSummary, json.loads(text))
    return summary


def _build(kind: Any, value: Any) -> Any:
    """Follows the records' own annotations, so a new field with a default needs no migration."""
    if isinstance(value, list):
        return tuple(_build(get_args(kind)[0], item) for item in value)
    if isinstance(value, dict):
        kind = next(iter(get_args(kind)), kind)  # the record in `Record | None`
        if get_origin(kind) is dict:
            return value
        fields = _fields(kind)
        return kind(**{key: _build(fields[key], value[key]) for key in fields if key in value})
    return value


_fields = cache(get_type_hints)
