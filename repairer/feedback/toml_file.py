"""`feedback.toml`, which the report page saves and an instructor may edit."""

import math
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from repairer.core.errors import InputError
from repairer.feedback.saved import GroupNote, SavedFeedback, StudentNote
from repairer.submissions.manifest import check_keys, parse_toml

FORMAT_VERSION = 1

_Kind = tuple[str, Callable[[Any], bool]]


def _up_to(most: float) -> Callable[[Any], bool]:
    return lambda value: type(value) in (int, float) and math.isfinite(value) and 0 <= value <= most


def _tables(name: str) -> _Kind:
    return (
        f"tables headed [[{name}]]",
        lambda value: isinstance(value, list) and all(isinstance(item, dict) for item in value),
    )


_TEXT: _Kind = ("text in quotes", lambda value: isinstance(value, str))
_FLAG: _Kind = ("true or false", lambda value: isinstance(value, bool))
_FILE = {
    "format_version": (
        f"{FORMAT_VERSION} (a later one needs a newer repairer)",
        lambda value: value == FORMAT_VERSION,
    ),
    "group": _tables("group"),
    "student": _tables("student"),
}
_GROUP = {
    **dict.fromkeys(("assignment", "fix", "mistake", "text"), _TEXT),
    "hints": _FLAG,
    "credit": ("a percentage from 0 to 100", _up_to(100)),
}
_STUDENT = {
    **dict.fromkeys(("assignment", "id", "name", "program", "text"), _TEXT),
    "hints": _FLAG,
    "mark": ("a number, 0 or more", _up_to(math.inf)),
}


def read_feedback(path: Path) -> SavedFeedback:
    table = parse_toml(path)
    check_keys(path, table, _FILE)
    groups = _notes(path, table, "group", _GROUP, ("fix", "mistake"))
    students = _notes(path, table, "student", _STUDENT, ("id",))
    return SavedFeedback(
        tuple(GroupNote(**note) for note in groups), tuple(StudentNote(**note) for note in students)
    )


def _notes(
    path: Path, table: dict[str, Any], name: str, kinds: Mapping[str, _Kind], keys: tuple[str, ...]
) -> Iterator[dict[str, Any]]:
    seen = set()
    for number, note in enumerate(table.get(name, ()), 1):
        check_keys(path, note, kinds)
        given = [(key, note[key]) for key in keys if note.get(key)]
        if len(given) != 1:
            needs = " or ".join(keys) + ", and not both" * bool(given)
            raise InputError(f"{path}: [[{name}]] number {number} needs {needs}")
        if (about := (note.get("assignment", ""), *given[0])) in seen:
            raise InputError(f"{path}: has two notes for the {about[1]} {about[2]!r}. Keep one")
        seen.add(about)
        yield note
