"""How many threads llama.cpp gets. They wait on each other, so one too many slows them all."""

import contextlib
import os
from pathlib import Path

from repairer.core.errors import InputError

MOST_THREADS = 8  # beyond this, memory sets the speed


def thread_count() -> int:
    if chosen := os.environ.get("REPAIR_THREADS"):
        if not chosen.isdecimal() or int(chosen) < 1:
            raise InputError(f"REPAIR_THREADS: {chosen!r} is not a positive whole number")
        return int(chosen)
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    if cores > 4:
        cores = max(4, cores // 2)  # half of them are probably hyperthreads
    with contextlib.suppress(OSError, ValueError):  # a container's share; "max" means no limit
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cores = min(cores, max(1, int(quota) // int(period)))
    return min(cores, MOST_THREADS)


def wait_politely() -> None:
    """Call before llama.cpp loads. A thread that spins for long starves the one it waits for."""
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", "3000")
