"""Worker processes that each take one task at a time.

A process pool would do, but one death breaks all of a pool's tasks and hides whose it was, and it
cannot stop a task that is stuck. A Dask worker uses these too, as its own threads share one core.
"""

import contextlib
import multiprocessing
import subprocess
import sys
import threading
from typing import TypeVar

from repairer.batch.tasks import Task, WorkerSetup
from repairer.core.errors import RepairerError

Answer = TypeVar("Answer")

# With our own import path, in which the working folder cannot put a student's `random.py`.
_BOOT = (
    "import sys; sys.path[:] = sys.argv[2:];"
    " from repairer.batch.worker import serve; serve(int(sys.argv[1]))"
)
_GRACE_SECONDS = 5.0


class WorkerLost(RepairerError):
    """A worker died or got stuck, which another may not."""


class Worker:
    def __init__(self) -> None:
        self._setup_key = ""
        self._connection, theirs = multiprocessing.Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _BOOT, str(theirs.fileno()), *sys.path],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for the parent, which then stops us in order
            )

    def run(self, setup: WorkerSetup, task: Task[Answer]) -> Answer:
        try:
            payload = None if setup.key == self._setup_key else setup.payload
            self._connection.send((payload, task))
            self._setup_key = setup.key
            if not self._connection.poll(min(task.seconds, 10**6)):
                raise WorkerLost(f"a worker gave no answer in {task.seconds:.0f} s")
            reply: Answer | RepairerError = self._connection.recv()
        except (EOFError, OSError):
            raise WorkerLost("a worker process died") from None
        if isinstance(reply, RepairerError):
            raise reply
        return reply

    def ask_to_stop(self) -> None:
        if self._process.stdin:
            self._process.stdin.close()

    def stop(self) -> None:
        self.ask_to_stop()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_GRACE_SECONDS)
        self._process.kill()
        self._process.wait()


class WorkerPool:
    """As many workers as there are threads calling `run` at once. Each starts when first needed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._closed = False

    def run(self, setup: WorkerSetup, task: Task[Answer]) -> Answer:
        with self._lock:
            if self._closed:
                raise WorkerLost("the workers were stopped")
            worker = self._idle.pop() if self._idle else Worker()
            self._busy.add(worker)
        try:
            answer = worker.run(setup, task)
        except BaseException:
            worker.stop()  # whatever went wrong, the next task starts afresh
            with self._lock:
                self._busy.discard(worker)
            raise
        with self._lock:
            self._busy.discard(worker)
            self._idle.append(worker)
        return answer

    def close(self) -> None:
        with self._lock:
            self._closed = True
            workers = [*self._idle, *self._busy]
        for worker in workers:
            worker.ask_to_stop()
        for worker in workers:
            worker.stop()
