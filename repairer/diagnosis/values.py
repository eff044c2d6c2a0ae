"""Values as text: read back, cut to size, and set side by side where they differ."""

import ast
import warnings
from functools import lru_cache
from typing import Any

from rapidfuzz.distance import Prefix

_LONGEST_LITERAL = 20_000
_LONGEST_WHOLE = 80  # a line of a terminal
_BEFORE, _AFTER = 20, 30  # characters on each side of a difference


@lru_cache(maxsize=1024)
def literal(text: str) -> tuple[Any] | None:
    """The value in a tuple of one, since it may itself be None."""
    if len(text) > _LONGEST_LITERAL:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return (ast.literal_eval(text),)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return None


def abridge(text: str, most: int) -> str:
    """Keeps both ends, which hold the brackets, and cuts between items where it can."""
    if len(text) <= most:
        return text
    head, tail = text[: most * 2 // 3], text[-(most // 4) :]
    if ", " in head and ", " in tail:
        return f"{head.rpartition(', ')[0]}, ..., {tail.partition(', ')[2]}"
    return f"{head}...{tail}"


def side_by_side(actual: str, expected: str) -> tuple[str, str]:
    """Both whole if they are short, and otherwise the same stretch of each, where they part."""
    if max(len(actual), len(expected)) <= _LONGEST_WHOLE:
        return actual, expected
    parting = int(Prefix.similarity(actual, expected))
    start = parting - _BEFORE if parting > _BEFORE + _AFTER else 0
    start = actual.find(" ", start, parting) + 1 or start if start else 0

    def stretch(text: str) -> str:
        stop = parting + _AFTER
        if len(text) - start <= _LONGEST_WHOLE or stop >= len(text):
            return "..." * bool(start) + text[start:]
        stop = text.rfind(" ", parting + _AFTER // 2, stop) + 1 or stop
        return f"{'...' * bool(start)}{text[start:stop]}..."

    return stretch(actual), stretch(expected)


def first_difference(actual: str, expected: str) -> str:
    """A sentence, for two collections that are too long to compare at a glance."""
    mine, wanted = literal(actual), literal(expected)
    if not (mine and wanted) or max(len(actual), len(expected)) <= _AFTER:
        return ""
    place, (mine_part,), (wanted_part,) = "", mine, wanted
    while type(mine_part) is type(wanted_part) and isinstance(mine_part, list | tuple | dict):
        ours, theirs = (
            part if isinstance(part, dict) else dict(enumerate(part))
            for part in (mine_part, wanted_part)
        )
        keys = [key for key in theirs if key in ours and ours[key] != theirs[key]]
        if not keys:
            return _lacks(place, ours, theirs) if isinstance(mine_part, dict) else ""
        key = keys[0]
        place, mine_part, wanted_part = f"{place}[{key!r}]", ours[key], theirs[key]
    if not place:
        return ""
    got, due = side_by_side(repr(mine_part), repr(wanted_part))
    return f"They first differ at {abridge(place, _LONGEST_WHOLE)}: {got} against {due}."


def _lacks(place: str, ours: dict[Any, Any], theirs: dict[Any, Any]) -> str:
    within = place and f" at {abridge(place, _LONGEST_WHOLE)}"
    for words, keys, others in (
        ("is missing", theirs, ours),
        ("should not be there", ours, theirs),
    ):
        for key in (key for key in keys if key not in others):
            return f"The key {abridge(repr(key), _LONGEST_WHOLE)} {words}{within}."
    return ""
