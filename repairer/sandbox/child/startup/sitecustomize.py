"""Loaded by each Python that a test starts, which no fuse of ours would otherwise reach.

It ends the whole test when the program runs too long, and leaves a note of an uncaught exception,
which the test itself sees only as a wrong output.
"""

from __future__ import annotations

import os
import signal
import sys
from types import FrameType, TracebackType

_SECONDS = float(os.environ["REPAIRER_SECONDS"])


def _time_is_up(_signal: int, frame: FrameType | None) -> None:
    while frame is not None and frame.f_code.co_filename.startswith(("<", sys.base_prefix)):
        frame = frame.f_back
        if frame is not None and frame.f_code.co_name == "_find_and_load":
            return  # a library's import is not the student's time
    os.killpg(0, signal.SIGVTALRM)


def _leave_note(
    kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    import json
    import traceback

    program = os.environ["REPAIRER_PROGRAM"]
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(trace)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    lines = [line for name, line in places if line and os.path.abspath(name) == program]
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    with open(os.environ["REPAIRER_NOTE"], "w") as note:
        json.dump([[base.__name__ for base in kind.__mro__[:-1]], message, lines], note)
    sys.__excepthook__(kind, error, trace)


sys.excepthook = _leave_note
signal.signal(signal.SIGPROF, _time_is_up)
signal.setitimer(signal.ITIMER_PROF, _SECONDS, _SECONDS)
