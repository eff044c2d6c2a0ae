"""Making sure that nothing a program starts outlives it."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
from typing import TYPE_CHECKING

from . import limits
from .progress import PROCESSES_STARTED

if TYPE_CHECKING:
    from collections.abc import Collection

_STARTS = frozenset({"os.fork", "os.forkpty", "os.posix_spawn", "os.system", "subprocess.Popen"})


def kill_family(leader: int, spare: Collection[int] = ()) -> int:
    """Kills a child, its group and any adopted strays. Returns the child's wait status."""
    _kill(leader)
    status = os.waitpid(leader, 0)[1]
    while strays := [child for child in _children() if child not in spare]:
        for stray in strays:
            _kill(stray)
        for stray in strays:
            with contextlib.suppress(ChildProcessError):
                os.waitpid(stray, 0)
    return status


def _kill(process: int) -> None:
    for kill in (os.killpg, os.kill):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            kill(process, signal.SIGKILL)


def _children() -> list[int]:
    if sys.platform != "linux":
        return []
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        names = os.listdir("/proc")
    except OSError:  # usually because there are none
        return []
    ours = os.getpid()
    return [int(name) for name in names if name.isdigit() and _parent_of(name) == ours]


def _parent_of(process: str) -> int | None:
    try:
        with open(f"/proc/{process}/stat", "rb") as status:
            return int(status.read().rpartition(b")")[2].split()[1])
    except (OSError, IndexError):
        return None


def group_size(leader: int) -> int:
    size = 0
    for name in filter(str.isdigit, os.listdir("/proc") if sys.platform == "linux" else ()):
        with contextlib.suppress(OSError):
            size += os.getpgid(int(name)) == leader
    return size


def limit_starts(progress: memoryview) -> None:
    """Ends this process's group once it has started too many others, even for root."""
    leader = os.getpid()

    def count(event: str, _details: object) -> None:
        if event in _STARTS:
            progress[PROCESSES_STARTED] += 1
            if progress[PROCESSES_STARTED] > limits.PROCESSES:
                os.killpg(leader, signal.SIGUSR2)
                os._exit(1)

    progress[PROCESSES_STARTED] = 0
    sys.addaudithook(count)
