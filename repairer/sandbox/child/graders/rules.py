"""How particular graders hold printed text against the expected text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable

_NUMBER_LIKE = re.compile(r"[-+.\d][-+.\deE]*", re.ASCII)
_WORD = re.compile(r"[^\x00-/:-@\[-`{-\x7f]+")  # to VPL, all that is not ASCII is a letter
_CLOSE = 1e-4  # VPL's relative tolerance


def _one_newline(actual: str, expected: str) -> str:
    """The output without the one final line end that the expected text may leave out."""
    is_spare = actual.endswith("\n") and expected[-1:] not in ("", "\n")
    return actual[:-1] if is_spare else actual


def _numbers(text: str) -> list[float]:
    """As VPL reads them, by the whole run of such characters: `1-2` and `3.5.` are none."""
    found: list[float] = []
    for token in _NUMBER_LIKE.findall(text):
        for kind in (int, float):
            try:
                found.append(kind(token))
                break
            except ValueError:
                continue
    return found


def _same_numbers(actual: list[float], expected: list[float]) -> bool:
    def same(found: float, wanted: float) -> bool:
        if isinstance(wanted, int):
            return isinstance(found, int) and found == wanted
        return abs(found) < 1e300 and abs(wanted - found) < _CLOSE * (abs(wanted) or 1)

    return len(actual) == len(expected) and all(map(same, actual, expected))


def _last_numbers(actual: str, expected: str) -> bool:
    found, wanted = _numbers(actual), _numbers(expected)
    return _same_numbers(found[max(len(found) - len(wanted), 0) :], wanted)


def _last_words(actual: str, expected: str) -> bool:
    found, wanted = (
        [word.encode("utf-8", "replace").lower() for word in _WORD.findall(text)]
        for text in (actual, expected)
    )
    return not wanted or found[-len(wanted) :] == wanted


def _trailing(text: str) -> str:
    return "\n".join(line.rstrip(" \t\r\0\v") for line in text.split("\n")).rstrip("\n")


def _near(text: str) -> str:
    return re.sub(r" +", " ", re.sub(r"\n+", "\n", _trailing(text))).lstrip("\n").lower()


RULES: dict[str, Callable[[str, str], bool]] = {
    "pattern": lambda actual, expected: re.search(expected, actual) is not None,
    "one_newline": lambda actual, expected: _one_newline(actual, expected) == expected,
    "ending": lambda actual, expected: _one_newline(actual, expected).endswith(expected),
    "numbers": lambda actual, expected: _same_numbers(_numbers(actual), _numbers(expected)),
    "last_numbers": _last_numbers,
    "last_words": _last_words,
    "trailing": lambda actual, expected: _trailing(actual) == _trailing(expected),
    "near": lambda actual, expected: _near(actual) == _near(expected),
}
