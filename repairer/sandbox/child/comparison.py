"""The rules by which printed text is held against the expected text."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING

from .graders.rules import RULES

if TYPE_CHECKING:
    from collections.abc import Callable

_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")


def _lines(text: str) -> str:
    return "\n".join([line.rstrip() for line in text.splitlines()]).strip("\n")


def _trimmed(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def _tokens(text: str) -> str:
    return " ".join(text.split())


_NORMAL_FORMS: dict[str, Callable[[str], str]] = {
    "exact": str,
    "trimmed": _trimmed,
    "lines": _lines,
    "tokens": _tokens,
}


def matcher(expected: str, rule: str, tolerance: float | None) -> Callable[[str], bool]:
    """Tells whether an output is right."""
    if rule in RULES:
        return lambda actual: RULES[rule](actual, expected)
    if rule == "included":
        part = _trimmed(expected)
        return lambda actual: part in _trimmed(actual)
    if rule == "regex":
        pattern = re.compile(_trimmed(expected))
        return lambda actual: pattern.search(_trimmed(actual)) is not None
    normal = _NORMAL_FORMS[rule]
    wanted = normal(expected)
    if tolerance is None:
        return lambda actual: actual == expected or normal(actual) == wanted
    return lambda actual: _close(normal(actual), wanted, tolerance)


def _close(actual: str, expected: str, tolerance: float) -> bool:
    found, wanted = _NUMBER.split(actual), _NUMBER.split(expected)
    if found[::2] != wanted[::2]:
        return False
    return all(
        found[index] == wanted[index]
        or math.isclose(
            float(found[index]), float(wanted[index]), rel_tol=tolerance, abs_tol=tolerance
        )
        for index in range(1, len(found), 2)
    )
