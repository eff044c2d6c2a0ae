"""Outcomes as they travel: `(result, actual, failure, printed)`, the fields of core's `Outcome`.

A trace may follow, and after it a dict of other fields.
"""

from __future__ import annotations

import errno
import os
import re
import signal
from types import FrameType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .scratch import Scratch

    Outcome = tuple[Any, ...]

MESSAGE_CHARACTERS = 1000
EXCERPT_CHARACTERS = 4000  # of output that nobody compares
TRACEBACK_LINES = 20

TOO_LONG = "it ran for too long"
TOO_MUCH_MEMORY = "it used too much memory"
TOO_MUCH_OUTPUT = "it printed too much"
TOO_MANY_PROCESSES = "it started too many processes"

PASSED = ("passed", "", None, "")
SKIPPED = ("skipped", "", None, "")
NEEDS_FORK = ("fork", "", None, "")  # no verdict: ask the suite's own runner

_GIVES_UP = re.compile(r"\s*(?:raise |(?:\w+\.)?fail\(|assert (?:False|0)\b)")
_ADDRESS = re.compile(r" at 0x[0-9a-f]+")
_LIMIT_SIGNALS = {signal.SIGXFSZ: TOO_MUCH_OUTPUT, signal.SIGUSR2: TOO_MANY_PROCESSES}


def halted(result: str, message: str, lines: list[int] | None = None) -> Outcome:
    return (result, "", ((), message, lines or []), "")


def with_trace(outcome: Outcome, trace: list[Any]) -> Outcome:
    return (*outcome[:4], trace, *outcome[5:])


def with_fields(outcome: Outcome, **fields: Any) -> Outcome:
    trace = outcome[4] if len(outcome) > 4 else None
    known = outcome[5] if len(outcome) > 5 else {}
    return (*outcome[:4], trace, {**known, **fields})


def without_addresses(text: str) -> str:
    """Addresses differ from run to run, and a record must not."""
    return _ADDRESS.sub("", text) if " at 0x" in text else text


def stack_lines(frame: FrameType | None, offsets: dict[str, int]) -> list[int]:
    lines: list[int] = []
    while frame is not None and len(lines) < TRACEBACK_LINES:
        if frame.f_code.co_filename in offsets and frame.f_lineno:
            lines.append(frame.f_lineno + offsets[frame.f_code.co_filename])
        frame = frame.f_back
    return lines[::-1]


def traceback_lines(error: BaseException, offsets: dict[str, int]) -> list[int]:
    entries = []
    entry = error.__traceback__
    while entry is not None:
        entries.append(entry)
        entry = entry.tb_next
    lines = [
        entry.tb_lineno + offsets[entry.tb_frame.f_code.co_filename]
        for entry in entries[-2 * TRACEBACK_LINES :]
        if entry.tb_frame.f_code.co_filename in offsets and entry.tb_lineno
    ]
    if isinstance(error, SyntaxError) and error.filename in offsets and error.lineno:
        lines.append(error.lineno + offsets[error.filename])
    return lines[-TRACEBACK_LINES:]


def from_error(error: BaseException, scratch: Scratch) -> Outcome:
    lines = traceback_lines(error, scratch.offsets)
    cause = None if lines else error.__context__
    if isinstance(cause, Exception) and _is_rewording(error, scratch):
        hidden = from_error(cause, scratch)
        if hidden[2][2]:
            return with_fields(hidden, note=message_of(error, scratch.folder))
    if isinstance(error, MemoryError):
        return halted("stopped", TOO_MUCH_MEMORY, lines)
    if isinstance(error, SystemExit):
        return halted("stopped", "it called exit() before it had finished", lines)
    if isinstance(error, OSError) and error.errno in (errno.EFBIG, errno.ENOSPC):
        return halted("stopped", "it wrote too much", lines)
    classes = [kind.__name__ for kind in type(error).__mro__[:-1]]
    message = message_of(error, scratch.folder)
    if isinstance(cause, (ImportError, AttributeError, NameError)):
        message += "\n" + message_of(cause, scratch.folder)
    return ("raised", "", (classes, message, lines), "")


def _is_rewording(error: BaseException, scratch: Scratch) -> bool:
    """Whether a test caught an error only to fail in its own words, and not to check it."""
    entry, line = error.__traceback__, ""
    while entry is not None:
        data = scratch.suite_files.get(entry.tb_frame.f_code.co_filename)
        if data is not None and entry.tb_lineno:
            line = "".join(data.split("\n", entry.tb_lineno)[entry.tb_lineno - 1 : entry.tb_lineno])
        entry = entry.tb_next
    return _GIVES_UP.match(line) is not None


def message_of(error: BaseException, folder: str) -> str:
    try:
        text = str(error.msg if isinstance(error, SyntaxError) else error)
    except BaseException:  # the program's own `__str__` may do anything
        text = ""
    return without_addresses(text[:MESSAGE_CHARACTERS].replace(folder + os.sep, ""))


def from_death(status: int, line: int) -> Outcome:
    """For a process that ended, with this wait status, before it gave an outcome."""
    lines = [line] if line > 0 else []
    if not os.WIFSIGNALED(status):
        return halted("stopped", "it ended the process before it had finished", lines)
    number = os.WTERMSIG(status)
    if number in (signal.SIGVTALRM, signal.SIGXCPU, signal.SIGALRM):
        return halted("timeout", TOO_LONG, lines)
    for known, message in _LIMIT_SIGNALS.items():
        if number == known:
            return halted("stopped", message, lines)
    return halted("stopped", f"it was ended by signal {number}", lines)
