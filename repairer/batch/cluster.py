"""Workers on the machines of a Dask cluster."""

import contextlib
import logging
import threading
import uuid
from typing import Any, TypeVar

from repairer.batch.tasks import Task, WorkerSetup
from repairer.batch.worker_pool import WorkerLost, WorkerPool
from repairer.core.errors import InputError, RepairerError

Answer = TypeVar("Answer")

_CONNECT_SECONDS = 10
_GLANCE_SECONDS = 1.0
_WORKER_SECONDS = 600  # a cluster's own queue may take a while to start the first one
_IDLE_SECONDS = 600.0  # after which a worker takes it that the run was killed


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--scheduler needs Dask: pip install 'repairer[cluster]'") from None
        for name in ("distributed", "distributed.client"):  # we say what matters, in one line
            logging.getLogger(name).setLevel(logging.CRITICAL)
        self._address, self._run = address, uuid.uuid4().hex
        try:
            self._client: Any = distributed.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except ValueError as error:
            raise InputError(f"--scheduler: {address!r} is not an address: {error}") from None
        except (OSError, RuntimeError):
            raise RepairerError(f"{address}: no Dask scheduler answers there") from None

    def threads(self) -> int:
        """How many tasks the cluster can run at once, as soon as it has a worker."""
        self._check_connection()
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            return int(sum(self._client.nthreads().values()))
        except Exception as error:
            raise RepairerError(f"{self._address}: has no workers: {error}") from None

    def run(self, setup: WorkerSetup, task: Task[Answer]) -> Answer:
        """The setup goes along only to a worker that turns out to lack it."""
        try:
            reply: Answer | RepairerError = self._submit(setup._replace(payload=None), task)
            if isinstance(reply, _NeedsSetup):
                reply = self._submit(setup, task)
        except WorkerLost:
            raise
        except Exception as error:  # Dask has tried other workers by now
            raise WorkerLost(f"{self._address}: a task was lost: {error!r:.200}") from None
        if isinstance(reply, RepairerError):
            raise reply
        return reply

    def close(self) -> None:
        with contextlib.suppress(Exception):  # the scheduler may be gone
            if self._client.status == "running":
                self._client.run(_end_run, self._run, on_error="ignore")
        with contextlib.suppress(Exception):
            self._client.close(timeout=_CONNECT_SECONDS)

    def _submit(self, setup: WorkerSetup, task: Task[Answer]) -> Any:
        """Dask's own wait never ends if the scheduler dies, so this one watches the connection."""
        self._check_connection()
        # As arguments, Dask would take the records apart to look for its own futures in them.
        future = self._client.submit(_DaskTask(self._run, setup, task), pure=False)
        done = threading.Event()
        future.add_done_callback(lambda _: done.set())
        while not done.wait(_GLANCE_SECONDS):
            self._check_connection()
        self._check_connection()
        return future.result()

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise WorkerLost(f"{self._address}: the connection to the scheduler was lost")


class _NeedsSetup(RepairerError):
    pass


class _RunState:
    """What one run keeps on one Dask worker."""

    def __init__(self) -> None:
        self.pool = WorkerPool()
        self.setup = WorkerSetup("", None)
        self.active = 0
        self.expiry: threading.Timer | None = None


_states: dict[str, _RunState] = {}
_lock = threading.Lock()


class _DaskTask:
    """Runs on a Dask worker. Our own errors are replies, so that they are not taken for Dask's."""

    __name__ = "repair"  # as the dashboard shows it

    def __init__(self, run: str, setup: WorkerSetup, task: Task[object]) -> None:
        self._run, self._setup, self._task = run, setup, task

    def __call__(self) -> object:
        with _lock:
            state = _states.setdefault(self._run, _RunState())
            if self._setup.payload is not None:
                state.setup = self._setup
            setup = state.setup
            if setup.key != self._setup.key:
                return _NeedsSetup()
            state.active += 1
            if state.expiry:
                state.expiry.cancel()
        try:
            return state.pool.run(setup, self._task)
        except RepairerError as error:
            return error
        finally:
            with _lock:
                state.active -= 1
                if not state.active and _states.get(self._run) is state:
                    state.expiry = threading.Timer(_IDLE_SECONDS, _end_run, [self._run])
                    state.expiry.daemon = True
                    state.expiry.start()


def _end_run(run: str) -> None:
    with _lock:
        state = _states.pop(run, None)
    if state:
        if state.expiry:
            state.expiry.cancel()
        state.pool.close()
