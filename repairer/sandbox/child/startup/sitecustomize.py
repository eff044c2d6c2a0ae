"""Loaded by each Python that a test starts, which no limiter of ours would otherwise reach.

It ends a program that runs too long, and leaves a note of that or of an uncaught exception, which
the test itself sees only as a wrong output.
"""

from __future__ import annotations

import os
import signal
import sys
from types import FrameType, TracebackType

_SECONDS = float(os.environ["REPAIRER_SECONDS"])
_NOTE = os.environ["REPAIRER_NOTE"]
_OFFSETS = {
    entry.partition(" ")[2]: int(entry.partition(" ")[0])
    for entry in os.environ["REPAIRER_PROGRAM"].splitlines()
}


def _leave_note(classes: list[str], message: str, places: list[tuple[str, int | None]]) -> None:
    import json

    places = [(os.path.abspath(name), line) for name, line in places]
    lines = [line + _OFFSETS[path] for path, line in places if line and path in _OFFSETS]
    with open(_NOTE, "w") as note:
        json.dump([classes, message, lines], note)


def _time_is_up(_signal: int, frame: FrameType | None) -> None:
    signal.setitimer(signal.ITIMER_VIRTUAL, 2 * _SECONDS + 1)
    while frame is not None and os.path.abspath(frame.f_code.co_filename) not in _OFFSETS:
        if frame.f_code.co_name == "_find_and_load":
            return  # a library's import is not the student's time
        frame = frame.f_back
    if frame is not None:
        signal.setitimer(signal.ITIMER_PROF, 0)
        _leave_note([], "", [(frame.f_code.co_filename, frame.f_lineno)])
        os._exit(1)


def _uncaught(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    import traceback

    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(trace)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    _leave_note([base.__name__ for base in kind.__mro__[:-1]], message, places)
    sys.__excepthook__(kind, error, trace)


sys.excepthook = _uncaught
signal.signal(signal.SIGPROF, _time_is_up)
signal.setitimer(signal.ITIMER_PROF, _SECONDS, _SECONDS)
signal.setitimer(signal.ITIMER_VIRTUAL, 2 * _SECONDS + 1)  # for work inside one C call
