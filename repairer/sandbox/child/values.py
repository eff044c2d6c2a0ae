"""Judging and showing the values that a program makes."""

from __future__ import annotations

import re
from typing import Any

from .outcomes import without_addresses

ALWAYS_EQUAL = "<an object that equals everything>"
SNAPSHOT_ITEMS = 200
SNAPSHOT_CHARACTERS = 1000

_SCALARS = frozenset({int, float, str, bool, bytes, complex, type(None)})
_SEQUENCES = (list, tuple, set, frozenset)
_NAMES_A_CLASS = re.compile(r"\w\(|<")


class _Impostor:
    def __repr__(self) -> str:
        return ALWAYS_EQUAL


def judge(value: Any, expected: Any, check: str, printed: str) -> tuple[bool, str]:
    """Whether a call's result is right, and its text."""
    text = _shown(value)
    if check == "shown":
        wanted = "" if expected is None else repr(expected) + "\n"
        return printed + ("" if value is None else text + "\n") == wanted, text
    if check == "identical":
        return value is expected, text
    if check == "truth":
        return bool(value) is expected, text
    if type(value) in _SCALARS:
        return value == expected, text
    right = bool(value == expected)
    if right or _NAMES_A_CLASS.search(text):
        value = _plain(value, 0)
        text = without_addresses(_shown(value))
    return right and ALWAYS_EQUAL not in text, text


def _shown(value: Any) -> str:
    try:
        return repr(value)
    except (ValueError, RecursionError):  # a huge integer, or very deep nesting
        return f"<{type(value).__name__} too large to show>"


def _plain(value: Any, depth: int) -> Any:
    """The value in built-in types, as far as it has them, so that its repr is a literal."""
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind not in _SEQUENCES and kind is not dict and _equals_everything(value):
        return _Impostor()
    if depth > 20:
        return value
    if isinstance(value, dict):
        return {_plain(key, depth + 1): _plain(item, depth + 1) for key, item in value.items()}
    for sequence in _SEQUENCES:
        if isinstance(value, sequence):
            return sequence([_plain(item, depth + 1) for item in value])
    if kind.__module__ == "numpy" and getattr(value, "shape", None) == ():
        return value.item()
    return value


def _equals_everything(value: Any) -> bool:
    try:
        return not hasattr(value, "shape") and bool(value == object())
    except Exception:
        return False


def small_literal(value: Any) -> str | None:
    """The repr of small plain data, which `literal_eval` reads. It runs no student code."""
    pending, seen = [value], 0
    while pending:
        item = pending.pop()
        kind = type(item)
        if kind in _SCALARS:
            if not _small_scalar(item):
                return None
            continue
        is_mapping = kind is dict or (kind.__module__ == "collections" and isinstance(item, dict))
        if not is_mapping and kind not in (list, tuple, set):
            return None
        seen += len(item) + 1
        if seen > SNAPSHOT_ITEMS:
            return None
        pending.extend(item)
        if is_mapping:
            pending.extend(item.values())
    text = repr(_plain(value, 0))
    return text if len(text) <= SNAPSHOT_CHARACTERS else None


def _small_scalar(value: Any) -> bool:
    if isinstance(value, (str, bytes)):
        return len(value) <= SNAPSHOT_CHARACTERS
    if isinstance(value, int):
        return value.bit_length() <= SNAPSHOT_CHARACTERS
    return value is None or value - value == 0  # infinities and NaN have no literal
