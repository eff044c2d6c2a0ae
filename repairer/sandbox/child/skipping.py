"""Tests that the instructor's own code skips, or expects to fail, are not held against anyone."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .outcomes import traceback_lines

if TYPE_CHECKING:
    from .scratch import Scratch

EXCUSED = ("passed", "skipped by the tests", None, "")

_SKIPS = frozenset({"Skipped", "XFailed", "SkipTest"})


def is_skip(error: BaseException) -> bool:
    return any(kind.__name__ in _SKIPS for kind in type(error).__mro__)


def programs_part(skip: BaseException, scratch: Scratch) -> BaseException | None:
    """The skip, if the program raised it, or the program's own error that the test skipped over."""
    error: BaseException | None = skip
    while error is not None and not traceback_lines(error, scratch.offsets):
        error = error.__context__
    return error
