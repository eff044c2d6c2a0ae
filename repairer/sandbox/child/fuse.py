"""Ends a run that goes on too long.

Fuel counts steps, so a timeout repeats exactly. What burns no fuel is caught by a tick on the
processor's clock, which a busy machine does not advance. Each tick also winds up a second timer
that kills the process, for work inside one C call, where no Python handler gets to run.
"""

from __future__ import annotations

import os
import signal
import sys
import time
from itertools import chain, repeat
from types import FrameType
from typing import TYPE_CHECKING, Any, NoReturn

from . import limits, outcomes
from .instrument import FUEL, STEP
from .progress import LINE

if TYPE_CHECKING:
    from collections.abc import Callable

    from .outcomes import Outcome

TICK_SECONDS = 0.005
_IMPORT_TICKS = 4000  # a library's import is not the student's time
_IGNORED_TICKS = 4  # how long a program may swallow `Halt` before it is killed
_KILL_MARGIN_SECONDS = 0.05


class Halt(BaseException):
    """Unwinds a program. Catching it does not help: the fuse remembers that it blew."""


class Fuse:
    def __init__(self, filename: str, progress: memoryview, names: dict[str, Any]) -> None:
        """`names` are the builtins in which instrumented code finds its fuel."""
        self.blown: Outcome | None = None
        self.lit = False
        self.output_size: Callable[[], int] = int
        self._filename = filename
        self._progress = progress
        self._names = names
        self._empty = iter(self._out_of_fuel, None)
        self._tank = repeat(True, 0)
        self._steps = self._ticks = self._most_ticks = self._import_ticks = 0
        self._seconds = self._slept = 0.0

    def set(self, steps: int | None, seconds: float) -> None:
        """The limits of the runs to come. Timers do not survive a fork, so set it again there."""
        self._steps = sys.maxsize if steps is None else steps
        self._seconds = seconds
        self._most_ticks = int(seconds / TICK_SECONDS)
        signal.signal(signal.SIGPROF, self._tick)
        signal.setitimer(signal.ITIMER_PROF, TICK_SECONDS, TICK_SECONDS)
        self._wind_up()

    def _wind_up(self) -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, self._seconds + _KILL_MARGIN_SECONDS)

    def remove(self) -> None:
        self.lit = False
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, signal.SIG_IGN)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def light(self) -> None:
        self._tank = repeat(True, self._steps)
        self._names[FUEL] = fuel = chain(self._tank, self._empty)
        self._names[STEP] = fuel.__next__
        self.blown = None
        self._slept = self._ticks = self._import_ticks = 0
        self.lit = True

    @property
    def steps_taken(self) -> int:
        return self._steps - self._tank.__length_hint__()

    def skip_sleeps(self, seconds: float) -> None:
        """The program's `time.sleep` returns at once, and counts against a case's `seconds`."""
        real_sleep = time.sleep

        def sleep(length: float) -> None:
            is_theirs = sys._getframe(1).f_code.co_filename == self._filename
            if not is_theirs or not isinstance(length, (int, float)) or length < 0:
                real_sleep(length)
                return
            self._slept += length
            if self._slept > limits.wall_seconds(seconds):
                self.blow("timeout", outcomes.TOO_LONG, sys._getframe())

        time.sleep = sleep  # type: ignore[assignment]

    def blow(self, result: str, message: str, frame: FrameType | None) -> NoReturn:
        if self.blown is None:
            lines = outcomes.stack_lines(frame, self._filename)
            self.blown = outcomes.halted(result, message, lines)
            self._names[STEP] = self._out_of_fuel
            self._ticks = self._most_ticks
        raise Halt

    def _out_of_fuel(self) -> bool:
        self.blow("timeout", outcomes.TOO_LONG, sys._getframe())

    def _tick(self, _signal: int, frame: FrameType | None) -> None:
        if self.lit and self._import_ticks < _IMPORT_TICKS and self._in_library_import(frame):
            self._import_ticks += 1
            signal.setitimer(signal.ITIMER_VIRTUAL, self._seconds + 1)
            return
        self._wind_up()
        if not self.lit:
            return
        self._ticks += 1
        if self.blown and self._ticks > self._most_ticks + _IGNORED_TICKS:
            self._progress[LINE] = (self.blown[2][2] or [0])[-1]
            flooded = self.blown[0] == "stopped"
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
            os.kill(os.getpid(), signal.SIGXFSZ if flooded else signal.SIGVTALRM)
        if self.output_size() > limits.OUTPUT_CHARACTERS:
            self.blow("stopped", outcomes.TOO_MUCH_OUTPUT, frame)
        if self._ticks > self._most_ticks:
            self.blow("timeout", outcomes.TOO_LONG, frame)

    def _in_library_import(self, frame: FrameType | None) -> bool:
        folder = os.path.dirname(self._filename)
        while frame is not None and not frame.f_code.co_filename.startswith(folder):
            if frame.f_code.co_name == "_find_and_load":
                return True
            frame = frame.f_back
        return False
