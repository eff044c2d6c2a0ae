"""Handing tasks to workers, here or on a cluster, and trying again when one is lost."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TypeVar

from repairer.batch.cluster import Cluster
from repairer.batch.tasks import Task, WorkerSetup
from repairer.batch.worker_pool import WorkerLost, WorkerPool
from repairer.core.errors import RepairerError
from repairer.engine.options import Options

Answer = TypeVar("Answer")
Work = TypeVar("Work")

_TRIES = 3
_WAITING_PER_CORE, _MOST_WAITING = 2, 16  # further workers, to search while others await a server
_QUEUED_PER_THREAD = 2  # so that no thread of a cluster waits for us


class Dispatcher:
    """A context manager. Leaving it stops the workers, whatever they are doing."""

    def __init__(self, options: Options, jobs: int | None, scheduler: str | None) -> None:
        self._options, self._jobs = options, jobs
        self._workers = WorkerPool() if scheduler is None else Cluster(scheduler)

    def __enter__(self) -> "Dispatcher":
        return self

    def __exit__(self, *exception: object) -> None:
        self._workers.close()

    def do(self, setup: WorkerSetup, task: Task[Answer]) -> Answer:
        for _ in range(_TRIES - 1):
            with contextlib.suppress(WorkerLost):
                return self._workers.run(setup, task)
        return self._workers.run(setup, task)

    def width(self, asks_model: bool = False) -> int:
        """How many tasks to have in hand at once."""
        if isinstance(self._workers, Cluster):
            return self._jobs or _QUEUED_PER_THREAD * self._workers.threads()
        if asks_model and not self._options.base_url:  # an embedded one takes every core by itself
            return self._jobs or 1
        jobs = self._jobs or _cores()
        return jobs + (min(_WAITING_PER_CORE * jobs, _MOST_WAITING) if asks_model else 0)


def do_all(
    do: Callable[[Work], Answer], tasks: Sequence[Work], at_once: int
) -> Iterator[tuple[int, Answer | RepairerError]]:
    """Each task's index and what came of it, in the order of finishing."""
    threads = ThreadPoolExecutor(at_once)
    try:
        futures = {threads.submit(do, task): n for n, task in enumerate(tasks)}
        for future in as_completed(futures):
            try:
                yield futures[future], future.result()
            except RepairerError as error:
                yield futures[future], error
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with contextlib.suppress(OSError, ValueError):  # a container's share; "max" means no limit
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores or 1, quota // period)
    return cores or 1
