"""Settings of our own interpreter, changed only for as long as a submission is being worked on."""

import contextlib
import gc
import sys
from collections.abc import Iterator

from repairer.submissions import limits

_FRAMES_PER_LEVEL = 12  # what a recursive walk, libcst's included, may spend on a level of nesting
_OBJECTS_PER_COLLECTION = 100_000


@contextlib.contextmanager
def room_to_recurse() -> Iterator[None]:
    """Python's usual limit is too low to walk a program nested as deeply as ours allows."""
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(before + _FRAMES_PER_LEVEL * limits.NESTING)
    try:
        yield
    finally:
        sys.setrecursionlimit(before)


@contextlib.contextmanager
def seldom_collecting() -> Iterator[None]:
    """A search holds many syntax trees and few cycles, so frequent collections only cost time."""
    before = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*before)
