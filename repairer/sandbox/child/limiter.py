"""Ends a run that goes on too long.

Steps are counted, so a timeout repeats exactly. What takes no steps is caught by a tick on the
processor's clock, which a busy machine does not advance. Each tick also restarts a second timer
that kills the process, for work inside one C call, where no Python handler gets to run.
"""

from __future__ import annotations

import os
import signal
import sys
import time
from functools import partial
from itertools import chain, compress, repeat
from types import FrameType
from typing import TYPE_CHECKING, Any, NoReturn

from . import limits, outcomes
from .instrument import EACH, STEP, STEPS
from .progress import LINE

if TYPE_CHECKING:
    from collections.abc import Callable

    from .outcomes import Outcome
    from .scratch import Scratch

TICK_SECONDS = 0.005
_IMPORT_TICKS = 4000  # a library's import is not the student's time
_IGNORED_TICKS = 4  # how long a program may swallow `Halt` before it is killed
_KILL_MARGIN_SECONDS = 0.05
_CLOCKS = ("time", "monotonic", "perf_counter")
_processor_time = time.thread_time  # held here, as a test may patch the module


class Halt(BaseException):
    """Unwinds a program. Catching it does not help: the limiter remembers."""


def interruptible(task: Callable[..., Any], *arguments: Any) -> Any:
    """Outside this call, and the code of the program and its tests, `Halt` is never raised.

    So it cannot land in the code that would report it.
    """
    return task(*arguments)


class Limiter:
    def __init__(self, scratch: Scratch, progress: memoryview, names: dict[str, Any]) -> None:
        """`names` are the builtins through which instrumented code counts its steps."""
        self.exceeded: Outcome | None = None
        self.running = False
        self.test_seconds = 0.0  # that the tests' own code has taken since `set`
        self.output_size: Callable[[], int] = int
        self._scratch = scratch
        self._progress = progress
        self._names = names
        names[EACH] = compress
        self._none_left = iter(self._out_of_steps, None)
        self._left = repeat(True, 0)
        self._steps = self._ticks = self._most_ticks = self._import_ticks = 0
        self._seconds = self._slept = self._skipped = self._last_tick = 0.0

    def set(self, steps: int | None, seconds: float) -> None:
        """The limits of the runs to come. Timers do not survive a fork, so set it again there."""
        self._steps = sys.maxsize if steps is None else steps
        self._seconds = seconds
        self._most_ticks = int(seconds / TICK_SECONDS)
        self.test_seconds, self._last_tick = 0.0, _processor_time()
        signal.signal(signal.SIGPROF, self._tick)
        signal.setitimer(signal.ITIMER_PROF, TICK_SECONDS, TICK_SECONDS)
        self._restart_kill_timer()

    def _restart_kill_timer(self) -> None:
        signal.setitimer(signal.ITIMER_VIRTUAL, self._seconds + _KILL_MARGIN_SECONDS)

    def remove(self) -> None:
        self.running = False
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, signal.SIG_IGN)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def start(self) -> None:
        self._left = repeat(True, self._steps)
        self._names[STEPS] = steps = chain(self._left, self._none_left)
        self._names[STEP] = steps.__next__
        self.exceeded = None
        self._slept = self._ticks = self._import_ticks = 0
        self.running = True

    @property
    def steps_taken(self) -> int:
        return self._steps - self._left.__length_hint__()

    def skip_sleeps(self, seconds: float) -> None:
        """`time.sleep` in the program or its tests only puts their clocks forward.

        The program's own sleeps count against a case's `seconds`.
        """
        real_sleep, scratch = time.sleep, self._scratch

        def sleep(length: float) -> None:
            caller = sys._getframe(1).f_code.co_filename
            is_length = isinstance(length, (int, float)) and length >= 0
            if not is_length or not caller.startswith(scratch.folder):
                real_sleep(length)
                return
            self._skipped += length
            self._slept += length * (caller in scratch.offsets)
            if self._slept > limits.wall_seconds(seconds):
                self.halt("timeout", outcomes.TOO_LONG, sys._getframe())

        def clock(real: Callable[[], float], *_instance: object) -> float:
            is_theirs = sys._getframe(1).f_code.co_filename.startswith(scratch.folder)
            return real() + self._skipped * is_theirs

        time.sleep = sleep  # type: ignore[assignment]
        for name in _CLOCKS:
            setattr(time, name, partial(clock, getattr(time, name)))

    def halt(self, result: str, message: str, frame: FrameType | None) -> NoReturn:
        self._record(result, message, frame)
        raise Halt

    def _record(self, result: str, message: str, frame: FrameType | None) -> None:
        if self.exceeded is None:
            lines = outcomes.stack_lines(frame, self._scratch.offsets)
            self.exceeded = outcomes.halted(result, message, lines)
            self._names[STEP] = self._out_of_steps
            self._ticks = self._most_ticks

    def _out_of_steps(self) -> bool:
        self.halt("timeout", outcomes.TOO_LONG, sys._getframe())

    def _tick(self, _signal: int, frame: FrameType | None) -> None:
        before, self._last_tick = self._last_tick, _processor_time()
        if self.running and self._import_ticks < _IMPORT_TICKS and self._in_library_import(frame):
            self._import_ticks += 1
            signal.setitimer(signal.ITIMER_VIRTUAL, self._seconds + 1)
            return
        self._restart_kill_timer()
        if not self.running:
            return
        self._ticks += 1
        self.test_seconds += (self._last_tick - before) * self._only_in_tests(frame)
        if self.exceeded and self._ticks > self._most_ticks + _IGNORED_TICKS:
            self._progress[LINE] = (self.exceeded[2][2] or [0])[-1]
            flooded = self.exceeded[0] == "stopped"
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
            os.kill(os.getpid(), signal.SIGXFSZ if flooded else signal.SIGVTALRM)
        is_late = self._ticks > self._most_ticks
        if self.output_size() > (limits.FLOOD_CHARACTERS if is_late else limits.OUTPUT_CHARACTERS):
            self._record("stopped", outcomes.TOO_MUCH_OUTPUT, frame)
        elif is_late:
            self._record("timeout", outcomes.TOO_LONG, frame)
        if self.exceeded and self._may_interrupt(frame):
            raise Halt

    def _may_interrupt(self, frame: FrameType | None) -> bool:
        while frame is not None:
            code = frame.f_code
            if code is interruptible.__code__ or code.co_filename.startswith(self._scratch.folder):
                return True
            frame = frame.f_back
        return False

    def _only_in_tests(self, frame: FrameType | None) -> bool:
        found = False
        while frame is not None:
            if frame.f_code.co_filename in self._scratch.offsets:
                return False
            found = found or frame.f_code.co_filename in self._scratch.suite_files
            frame = frame.f_back
        return found

    def _in_library_import(self, frame: FrameType | None) -> bool:
        while frame is not None and not frame.f_code.co_filename.startswith(self._scratch.folder):
            if frame.f_code.co_name == "_find_and_load":
                return True
            frame = frame.f_back
        return False
