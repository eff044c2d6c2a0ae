"""Lets `multiprocessing` work without the shared memory and sockets that the sandbox denies."""

from __future__ import annotations

import importlib
import os
import select
import threading
import time
from typing import Any

_RECURSIVE = 0  # the kind of an `RLock`
_MOST = 4096  # every pipe holds this much; a queue with no bound asks for far more
_PROCESSORS = 4  # so that a default pool stays within the limit on processes


class PipeSemaphore:
    """`_multiprocessing.SemLock`, with a byte in a pipe for each unit."""

    SEM_VALUE_MAX = 32767

    def __init__(self, kind: int, value: int, maxvalue: int, _name: str, _unlink: bool) -> None:
        self.kind, self.maxvalue, self.name = kind, maxvalue, None
        self.handle, self._writer = os.pipe()
        os.set_blocking(self.handle, False)
        self._unbounded = value > _MOST
        os.write(self._writer, b"." * min(value, _MOST))
        self._held, self._owner = 0, 0

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        end = None if timeout is None else time.monotonic() + timeout
        while not (self._unbounded or (self.kind == _RECURSIVE and self._is_mine())):
            try:
                os.read(self.handle, 1)
                break
            except BlockingIOError:
                left = None if end is None else end - time.monotonic()
                if not block or (left is not None and left <= 0):
                    return False
                select.select([self.handle], [], [], left)
        self._held, self._owner = self._held + 1, threading.get_ident()
        return True

    def release(self) -> None:
        self._held -= 1
        if not self._unbounded and (self.kind != _RECURSIVE or not self._held):
            os.write(self._writer, b".")

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *_exception: object) -> None:
        self.release()

    def _is_mine(self) -> bool:
        return self._held > 0 and self._owner == threading.get_ident()

    def _count(self) -> int:
        return self._held

    def _get_value(self) -> int:
        import fcntl
        import termios

        if self._unbounded:
            return self.maxvalue
        return int.from_bytes(fcntl.ioctl(self.handle, termios.FIONREAD, b"\0" * 4), "little")

    def _is_zero(self) -> bool:
        return not self._get_value()

    def _after_fork(self) -> None:
        self._held = 0


def install(code: str) -> None:
    """In a process that is about to run this code, and no other."""
    if "multiprocessing" not in code and "ProcessPool" not in code:
        return
    import multiprocessing.context
    import multiprocessing.heap

    contexts: Any = vars(multiprocessing.context)["_concrete_contexts"]
    contexts.update(dict.fromkeys(contexts, contexts["fork"]))  # a pipe cannot be sent by name
    vars(multiprocessing.context)["_default_context"]._default_context = contexts["fork"]
    vars(importlib.import_module("_multiprocessing"))["SemLock"] = PipeSemaphore
    vars(multiprocessing.heap)["Arena"]._dir_candidates = []
    processors = min(os.cpu_count() or 1, _PROCESSORS)
    vars(os).update(cpu_count=lambda: processors, process_cpu_count=lambda: processors)
