"""Keeps what the probes in a program report: its calls, statements, variables and values.

`hints/probes.py` puts the probes in, and `hints/recording.py` reads the report. Nodes are known by
the numbers that the probes carry, so nothing here depends on lines or files.
"""

from __future__ import annotations

import builtins
import sys
from types import FrameType
from typing import TYPE_CHECKING, Any

from .describing import Describer, is_data

if TYPE_CHECKING:
    from collections.abc import Callable

# A run that a student could follow by hand is far shorter. Past these, only its end is kept.
_MOST_EVENTS = 5000
_MOST_ITEMS = 80_000
_MOST_VARIABLES = 40


class _Call:
    """One run of a function, or of a module's own statements."""

    def __init__(self, number: int, frame: FrameType) -> None:
        self.number, self.frame = number, frame
        self.statement = -1
        self.unfinished: list[int] = []  # the statement's expressions, innermost last
        self.values: dict[int, Any] = {}
        self.variables: dict[str, Any] = {}


class Recorder:
    def __init__(self) -> None:
        self.reset(int)

    def reset(self, printed: Callable[[], int]) -> None:
        self._printed = printed
        self._describer = Describer()
        self._events: list[Any] = []
        self._calls: dict[FrameType, _Call] = {}
        self._count = 0
        self._latest: _Call | None = None
        self._full = False

    def report(self) -> list[Any] | None:
        """The events, whether they are all, and the statement that the run ended in."""
        call, describe = self._latest, self._describer.in_full
        if call is None:
            return None
        values = [[node, describe(value)] for node, value in call.values.items()]
        variables = {name: describe(value) for name, value in self._variables(call.frame).items()}
        ending = [call.statement, call.unfinished[-1:], values, variables]
        report = [self._events, not self._full, ending]
        self.reset(int)
        return report

    def enter(self, node: int) -> None:
        frame = sys._getframe(1)
        caller = self._around(frame.f_back)
        call = self._call(frame)
        if not self._full:
            self._add(["call", call.number, node, caller.number if caller else 0])
        self._note("state", node, call)

    def step(self, node: int) -> bool:
        """Before a statement, or a pass of a loop. It is true, so that a condition can follow."""
        self._begin_statement("step", node, sys._getframe(1))
        return True

    def between(self, node: int) -> None:
        """After a pass of a `for`, before its variable moves on."""
        self._begin_statement("state", node, sys._getframe(1))

    def leave(self, node: int) -> None:
        frame = sys._getframe(1)
        self._note("leave", node, self._call(frame))
        del self._calls[frame]

    def begin(self, node: int) -> tuple[int, _Call | None]:
        call = self._around(sys._getframe(1))
        if call is not None:
            self._latest = call
            call.unfinished.append(node)
        return node, call

    def end(self, begun: tuple[int, _Call | None], value: Any, noted: bool = True) -> Any:
        node, call = begun
        if call is not None:
            self._latest, call.values[node] = call, value
            del call.unfinished[-1:]
            if noted and not self._full:
                self._add(["value", call.number, node, self._describer.briefly(value)])
        return value

    def _around(self, frame: FrameType | None) -> _Call | None:
        """A comprehension or a lambda has a frame, and belongs to the statement that runs it."""
        while frame is not None and frame not in self._calls:
            frame = frame.f_back
        return None if frame is None else self._calls[frame]

    def _begin_statement(self, kind: str, node: int, frame: FrameType) -> None:
        self._latest = call = self._call(frame)
        call.statement, call.unfinished, call.values = node, [], {}
        self._note(kind, node, call)

    def _call(self, frame: FrameType) -> _Call:
        if frame not in self._calls and frame.f_code.co_name == "<module>":
            # A module may be run a few statements at a time, each lot in a frame of its own.
            for old in list(self._calls):
                if old.f_code.co_name == "<module>" and old.f_globals is frame.f_globals:
                    self._calls[frame] = self._calls.pop(old)
                    self._calls[frame].frame = frame
        if frame not in self._calls:
            if not self._count:
                sys.settrace(None)  # coverage of a program with probes is of no use, and slow
            self._count += 1
            self._calls[frame] = _Call(self._count, frame)
            self._describer.own_modules.add(frame.f_globals.get("__name__"))
        return self._calls[frame]

    def _note(self, kind: str, node: int, call: _Call) -> None:
        if self._full:
            return
        describe, before = self._describer.briefly, call.variables
        now = {name: describe(value) for name, value in self._variables(call.frame).items()}
        call.variables = now
        changed = {name: value for name, value in now.items() if before.get(name) != value}
        self._add([kind, call.number, node, changed, self._printed()])

    def _add(self, event: list[Any]) -> None:
        self._events.append(event)
        self._full = len(self._events) >= _MOST_EVENTS or self._describer.items > _MOST_ITEMS

    def _variables(self, frame: FrameType) -> dict[str, Any]:
        """Its own, the globals that it names, and the attributes of the program's own objects."""
        outer = frame.f_globals
        named = {name: outer[name] for name in frame.f_code.co_names if name in outer}
        found: dict[str, Any] = {}
        for name, value in {**named, **frame.f_locals}.items():
            if len(found) < _MOST_VARIABLES and is_data(value) and name[:2] != "__":
                found[name] = value
                for attribute, held in self._describer.attributes(value, inherited=True).items():
                    found[f"{name}.{attribute}"] = held
        return found


RECORDER = vars(builtins)["__record__"] = Recorder()
