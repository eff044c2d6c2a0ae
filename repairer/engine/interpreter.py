"""Settings of our own interpreter, changed only for as long as a submission is being worked on."""

import contextlib
import gc
import sys
import threading
from collections.abc import Callable, Iterator

from repairer.submissions import limits

_FRAMES_PER_LEVEL = 12  # what a recursive walk, libcst's included, may spend on a level of nesting
_OBJECTS_PER_COLLECTION = 100_000


class _SharedSetting:
    """The first thread in makes the change, and the last one out undoes it."""

    def __init__(self, change: Callable[[], Callable[[], None]]) -> None:
        self._change = change  # returns what undoes it
        self._undo: Callable[[], None] = lambda: None
        self._lock = threading.Lock()
        self._users = 0

    @contextlib.contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._undo = self._change()
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._undo()


@_SharedSetting
def room_to_recurse() -> Callable[[], None]:
    """Python's usual limit is too low to walk a program nested as deeply as ours allows."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(before + _FRAMES_PER_LEVEL * limits.NESTING)
    return lambda: sys.setrecursionlimit(before)


@_SharedSetting
def seldom_collecting() -> Callable[[], None]:
    """A search holds many syntax trees and few cycles, so frequent collections only cost time."""
    before = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    return lambda: gc.set_threshold(*before)
