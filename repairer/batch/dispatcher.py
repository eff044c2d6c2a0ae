"""Handing tasks to workers, here or on a cluster, and trying again when one is lost."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TypeVar

from repairer.batch.cluster import Cluster
from repairer.batch.tasks import Task, WorkerSetup
from repairer.batch.worker_pool import WorkerLost, WorkerPool
from repairer.core.errors import RepairerError
from repairer.engine.options import Options

Answer = TypeVar("Answer")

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

    def do_all(
        self, setup: WorkerSetup, tasks: Sequence[Task[Answer]], *, asks_model: bool = False
    ) -> Iterator[tuple[int, Answer | RepairerError]]:
        """Each task's index and what came of it, in the order of finishing."""
        threads = ThreadPoolExecutor(self._width(asks_model))
        try:
            futures = {threads.submit(self.do, setup, task): n for n, task in enumerate(tasks)}
            for future in as_completed(futures):
                try:
                    yield futures[future], future.result()
                except RepairerError as error:
                    yield futures[future], error
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _width(self, asks_model: bool) -> int:
        if isinstance(self._workers, Cluster):
            return self._jobs or _QUEUED_PER_THREAD * self._workers.threads()
        if self._options.embeds_model:  # which takes every core by itself
            return self._jobs or 1
        jobs = self._jobs or _cores()
        return jobs + (min(_WAITING_PER_CORE * jobs, _MOST_WAITING) if asks_model else 0)


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with contextlib.suppress(OSError, ValueError):  # a container's share; "max" means no limit
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores or 1, quota // period)
    return cores or 1
