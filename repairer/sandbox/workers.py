"""Our end of the workers: sends them programs, and replaces those that a program kills."""

import contextlib
import re
import signal
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from repairer.core.deadline import Deadline
from repairer.core.errors import InputError, SandboxError
from repairer.core.suite import Suite
from repairer.sandbox.child import limits, outcomes
from repairer.sandbox.child.progress import NOWHERE
from repairer.sandbox.child.wire import Channel
from repairer.sandbox.fork_server import GLANCE_SECONDS, ForkServer, settings_of
from repairer.sandbox.isolation import Isolation

Role = Literal["fast", "native", "runner"]
Files = tuple[tuple[str, bytes], ...]
WireCase = tuple[str, str, str, str]  # the fields of the child's `Case`
Row = list[list[Any]]

_HEAVY = "numpy|scipy|pandas|matplotlib|sympy|sklearn"
_HEAVY_IMPORT = re.compile(
    rf"^[ \t]*(?:import +((?:{_HEAVY})[\w.]*)|from +((?:{_HEAVY})[\w.]*) +import +(\w+))", re.M
)
_START_SECONDS = 60.0
_REMEMBERED_CASES = 20_000  # by a worker, at a few kilobytes each


class Request(NamedTuple):
    role: Role
    sources: Sequence[tuple[str, int]]  # each with its patience
    cases: Sequence[WireCase]
    # The rest are the fields of the child's `Job`.
    steps: int | None = None
    watch: Sequence[int] | None = None
    seed: int = 0  # of the random generators
    is_screening: bool = True  # and not the last word
    test_seconds: float = 0.0  # to allow for a test's own work


@dataclass
class _Worker:
    process: int
    channel: Channel
    helpers: Files = ()
    suite: Suite | None = None
    numbers: dict[WireCase, int] = field(default_factory=dict)  # of the cases that it knows


class Workers:
    def __init__(self, suite: Suite, python: str | None, hash_seed: int = 0) -> None:
        self.helpers: Files = ()
        self._suite, self._python, self._hash_seed = suite, python, hash_seed
        self._server: ForkServer | None = ForkServer(suite, python, hash_seed)
        self._running: dict[Role, _Worker] = {}
        self._preloaded: set[str] = set()
        code = b"\n".join(data for path, data in suite.files if path.endswith(".py"))
        self._of_tests = _heavy_imports(code.decode("latin-1"))

    @property
    def are_light(self) -> bool:
        """Whether they start without importing a library."""
        is_native = any(case.kind == "native" for case in self._suite.cases)
        needs_pytest = is_native and self._suite.format == "pytest"
        return not (needs_pytest or self._of_tests or self._preloaded)

    def adopt(self, suite: Suite) -> bool:
        """Serves this suite from now on, if it differs only in its list of tests."""
        can_serve = _fixed_at_start(suite) == _fixed_at_start(self._suite)
        if can_serve:
            self._suite = suite
        return can_serve

    def isolation(self) -> Isolation:
        with self._live_server() as server:
            return server.ready()

    def _start(self, role: Role, deadline: Deadline) -> None:
        if role not in self._running:
            with self._live_server() as server:
                server.ready(deadline)
                self._running[role] = _Worker(*server.spawn(role))

    def run(self, request: Request, deadline: Deadline) -> list[Row]:
        """A row of raw outcomes for each source."""
        deadline.check()
        self._preload(request, deadline)
        rows: list[Row] = []
        fatal: dict[tuple[int, int], Any] = {}
        idle_deaths = 0
        while (done := len(rows)) < len(request.sources):
            self._start(request.role, deadline)
            try:
                self._exchange(request, rows, fatal, deadline)
            except (EOFError, OSError) as error:
                status, candidate, case, line = self._kill(request.role)
                if candidate == NOWHERE:
                    idle_deaths += 1
                    if idle_deaths > 2:
                        raise SandboxError("the sandbox's worker keeps dying") from None
                    continue
                silent = isinstance(error, TimeoutError)
                death = outcomes.from_death(signal.SIGALRM if silent else status, line)
                again = case == NOWHERE or (done + candidate, case) in fatal
                for index in range(len(request.cases)) if again else [case]:
                    fatal[done + candidate, index] = death
                if again:  # it dies outside any case, so it must not even be compiled again
                    sources = list(request.sources)
                    sources[done + candidate] = ("", sources[done + candidate][1])
                    request = request._replace(sources=sources)
            except BaseException:
                self._kill(request.role)
                raise
        return rows

    def close(self) -> None:
        for worker in self._running.values():
            worker.channel.close()
        self._running.clear()
        self._preloaded.clear()
        if self._server is not None:
            self._server.close()
            self._server = None

    @contextlib.contextmanager
    def _live_server(self) -> Iterator[ForkServer]:
        """A server that was interrupted is out of step with us, so the next call gets a new one."""
        self._server = self._server or ForkServer(self._suite, self._python, self._hash_seed)
        try:
            yield self._server
        except BaseException:
            self.close()
            raise

    def _exchange(
        self,
        request: Request,
        rows: list[Row],
        fatal: dict[tuple[int, int], Any],
        deadline: Deadline,
    ) -> None:
        worker, done = self._running[request.role], len(rows)
        if len(worker.numbers) > _REMEMBERED_CASES:
            worker.numbers.clear()
        numbers, known = worker.numbers, len(worker.numbers)
        chosen = [numbers.setdefault(case, len(numbers)) for case in request.cases]
        message: dict[str, Any] = {
            "sources": request.sources[done:],
            "learn": [known, list(numbers)[known:] if len(numbers) > known else []],
            "cases": chosen,
            "limits": request[3:],
            "fatal": [(at - done, case, death) for (at, case), death in fatal.items()],
        }
        if worker.helpers != self.helpers:
            # Their paths start beside the module and may climb. The child drops any that get out.
            message["helpers"] = [(path, data.decode("latin-1")) for path, data in self.helpers]
            worker.helpers = self.helpers
        if worker.suite is not self._suite:
            settings, worker.suite = settings_of(self._suite), self._suite
            message["tests"] = [settings.tests, settings.listed, settings.hidden]
        with contextlib.suppress(ConnectionError):  # its last words may say why it has gone
            worker.channel.send(message)
        silence = _START_SECONDS + limits.wall_seconds(self._suite.seconds) * len(request.cases)
        while len(rows) < len(request.sources):
            reply = _await_reply(worker.channel, silence, deadline)
            if isinstance(reply, dict) and "setup" in reply:
                raise InputError(reply["setup"])
            if isinstance(reply, dict) and "fault" in reply:
                raise SandboxError(f"the sandbox failed: {reply['fault']}")
            if not isinstance(reply, list):
                raise EOFError
            rows += reply

    def _kill(self, role: Role) -> list[int]:
        worker = self._running.pop(role)
        worker.channel.close()
        with self._live_server() as server:
            return server.kill(worker.process)

    def _preload(self, request: Request, deadline: Deadline) -> None:
        """Has the server import the heavy libraries in use, so that no worker does so again."""
        names = self._of_tests | _heavy_imports(request.sources[0][0] if request.sources else "")
        if names <= self._preloaded:
            return
        with self._live_server() as server:
            server.ready(deadline)
            server.preload(sorted(names), deadline)
        self._preloaded |= names
        for role in list(self._running):
            self._kill(role)


def _fixed_at_start(suite: Suite) -> object:
    settings = settings_of(suite)._replace(tests=[], listed=[], hidden=[])
    return suite.files, suite.module, suite.import_root, settings


def _heavy_imports(text: str) -> set[str]:
    return {plain or f"{package}.{name}" for plain, package, name in _HEAVY_IMPORT.findall(text)}


def _await_reply(channel: Channel, seconds: float, deadline: Deadline) -> Any:
    give_up = time.monotonic() + seconds
    while True:
        deadline.check()
        try:
            return channel.receive(GLANCE_SECONDS)
        except TimeoutError:
            if time.monotonic() > give_up:
                raise
