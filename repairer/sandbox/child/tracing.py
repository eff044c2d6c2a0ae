"""Watches one run line by line, for coverage and for the values of variables."""

from __future__ import annotations

import sys
import time
from collections import deque
from types import FrameType
from typing import TYPE_CHECKING, Any

from . import limits
from .recorder import RECORDER
from .values import small_literal

if TYPE_CHECKING:
    from collections.abc import Callable

SLOWDOWN = 20  # how much longer a watched run may take
FIRST_SNAPSHOTS, LAST_SNAPSHOTS = 12, 4
END = 0

_MOST_EVENTS = 200_000  # past this the run goes on unwatched
_MOST_SNAPSHOTS = 2000  # past this, only lines that lack their first ones get more
_MOST_VARIABLES = 60
_EVENTS_PER_STEP = 10
_SECONDS_PER_EVENT, _SECONDS_PER_SNAPSHOT = 2e-6, 1e-4
_NOTICEABLE_SECONDS = 0.01


class Tracer:
    def __init__(
        self, offsets: dict[str, int], watch: list[int], printed: Callable[[], int]
    ) -> None:
        self._offsets = offsets
        self._printed = printed
        self._first: dict[int, list[Any]] = {line: [] for line in watch}
        self._last: dict[int, deque[Any]] = {line: deque(maxlen=LAST_SNAPSHOTS) for line in watch}
        self._lines: set[int] = set()
        self._last_line: int | None = None
        self._events = self._snapshots = 0
        self._awaiting_call = False
        self._outermost: FrameType | None = None
        self._seconds = 0.0
        self._modules = 0

    def start(self) -> None:
        self._modules = len(sys.modules)
        self._seconds = -time.process_time()
        RECORDER.reset(self._printed)
        sys.settrace(self._on_call)

    def await_call(self) -> None:
        self._awaiting_call = True

    def stop(self, names: dict[str, Any]) -> None:
        sys.settrace(None)
        self._seconds += time.process_time()
        if END in self._first:
            self._snapshot(END, names, self._outermost.f_locals if self._outermost else names)

    def report(self, steps_taken: int, result: str) -> list[Any]:
        taken = sorted(
            snapshot for line in self._first for snapshot in (*self._first[line], *self._last[line])
        )
        steps = steps_taken if result == "timeout" else max(steps_taken, self._unmetered_steps())
        snapshots = [snapshot[1:] for snapshot in taken]
        return [sorted(self._lines), self._last_line, steps, snapshots, RECORDER.report()]

    def _unmetered_steps(self) -> int:
        """Work that takes no steps, in their unit, so that a limit scaled from this allows it."""
        steps = self._events // _EVENTS_PER_STEP
        ours = self._events * _SECONDS_PER_EVENT + self._snapshots * _SECONDS_PER_SNAPSHOT
        theirs = self._seconds - ours
        if theirs > _NOTICEABLE_SECONDS and len(sys.modules) == self._modules:
            # A power of two, so that the clock's jitter seldom changes it.
            steps = max(steps, 1 << (limits.steps_worth(theirs) // 4).bit_length())
        return steps

    def _on_call(self, frame: FrameType, _event: str, _value: Any) -> Any:
        if frame.f_code.co_filename not in self._offsets:
            return None
        if self._awaiting_call:
            self._awaiting_call, self._outermost = False, frame
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, _value: Any) -> Any:
        if event == "line":
            self._last_line = line = frame.f_lineno + self._offsets[frame.f_code.co_filename]
            self._lines.add(line)
            self._events += 1
            if line in self._first and not frame.f_code.co_name.endswith(("comp>", "expr>")):
                self._snapshot(line, frame.f_globals, frame.f_locals)
            if self._events > _MOST_EVENTS:
                sys.settrace(None)
        return self._on_line

    def _snapshot(self, line: int, outer: dict[str, Any], inner: Any) -> None:
        first = self._first[line]
        full = len(first) >= FIRST_SNAPSHOTS
        if full and self._snapshots > _MOST_SNAPSHOTS:
            return
        values: dict[str, str] = {}
        for name, value in reversed(list({**outer, **inner}.items())):
            if isinstance(name, str) and name.isidentifier() and not name.startswith("__"):
                text = small_literal(value)
                if text is not None and len(values) < _MOST_VARIABLES:
                    values[name] = text
        self._snapshots += 1
        snapshot = (self._snapshots, line, self._printed(), dict(reversed(list(values.items()))))
        (self._last[line] if full else first).append(snapshot)
