"""One run of a suite's own runner on one program: what every format's runner reports to."""

from __future__ import annotations

import builtins
import importlib.machinery
import importlib.util
import os
import sys
from itertools import compress
from types import CodeType
from typing import TYPE_CHECKING, Any

from . import limits, outcomes
from .fuse import Fuse
from .imports import seed_generators
from .instrument import EACH, compile_whole
from .job import SHARE_AFTER_TIMEOUT
from .progress import CASE, NOWHERE
from .tracing import SLOWDOWN, Tracer

if TYPE_CHECKING:
    from .forking import Send
    from .job import Context, Job
    from .outcomes import Outcome

PASSED = ("passed", "", None, "")
_RUNNER_SECONDS = 0.05  # for the runner's own work around a test
_ID_JOINS = ("::", "[")


def covers(wanted: str, test_id: str) -> bool:
    """A case may stand for a whole file, a class, or every parameter of a test."""
    return test_id == wanted or test_id.startswith(tuple(wanted + join for join in _ID_JOINS))


def wrong(message: str, printed: str = "") -> Outcome:
    failure: Any = (["AssertionError"], message[: outcomes.MESSAGE_CHARACTERS], [])
    return ("wrong", "", failure, printed[: outcomes.EXCERPT_CHARACTERS])


class Session:
    """Lives in a forked process. Cases are known by their index in the job."""

    def __init__(
        self, context: Context, job: Job, source: str, pending: list[int], patience: int, send: Send
    ) -> None:
        self.context, self.source = context, source
        self.scratch = context.scratch
        self.cases = {index: job.cases[index] for index in pending}
        self.patience = patience
        self._job, self._send = job, send
        self._fuse = Fuse(self.scratch.filename, context.progress, vars(builtins))
        self._tracer: Tracer | None = None
        self._import_lines: list[int] = []
        self.seconds = context.settings.seconds
        self.is_screening = False

    def screen(self) -> None:
        """Trades exactness for speed and repeatability, as the fast path does."""
        self.is_screening = True
        slowdown = 1 if self._job.watch is None else SLOWDOWN
        seconds = limits.seconds_for(self._job.steps, self.seconds) * slowdown
        self.seconds = min(self.seconds, seconds + _RUNNER_SECONDS)
        vars(builtins)[EACH] = compress
        sys.meta_path.insert(0, _InstrumentedImport(self))

    def compile(self) -> CodeType:
        if self.is_screening:
            return compile_whole(self.source, self.scratch.filename)
        return compile(self.source, self.scratch.filename, "exec", dont_inherit=True)

    def files(self) -> list[str]:
        return list(dict.fromkeys(case.given.split("::")[0] for case in self.cases.values()))

    def start(self, index: int = NOWHERE) -> None:
        """Starts the limits for a case, or for loading the tests."""
        self.context.progress[CASE] = index
        if self.is_screening:
            seed_generators()
        self._fuse.output_size = _printed_size
        # Loading the tests is mostly the runner's work, so only fuel cuts it short.
        loading = index == NOWHERE
        self._fuse.set(self._job.steps, self.context.settings.seconds if loading else self.seconds)
        self._fuse.light()
        if self._job.watch is not None:
            self._tracer = Tracer(self.scratch.filename, self._job.watch, _printed_size)
            self._tracer.start()
            if not loading:
                self._tracer.await_call()

    def stop(self, outcome: Outcome = PASSED) -> Outcome:
        """Ends the limits. A blown fuse overrules whatever the runner made of the test."""
        self._fuse.remove()
        outcome = self._fuse.blown or outcome
        tracer, self._tracer = self._tracer, None
        if tracer is None:
            return outcome
        tracer.stop(getattr(sys.modules.get(self.scratch.module), "__dict__", {}))
        report = tracer.report(self._fuse.steps_taken, outcome[0])
        if self.context.progress[CASE] == NOWHERE:
            self._import_lines = report[0]
        report[0] = sorted({*report[0], *self._import_lines})
        return (*outcome[:4], report)

    def report(self, index: int, outcome: Outcome) -> None:
        self._send([index, outcome])
        self.context.progress[CASE] = NOWHERE
        if outcome[0] != "passed":
            self.patience -= 1
        if outcome[0] == "timeout" and self._job.steps is None:
            self.seconds = self.context.settings.seconds * SHARE_AFTER_TIMEOUT

    def failure(self, error: BaseException, printed: str = "") -> Outcome:
        """A failed assertion in a test is a wrong answer. Anything else was raised."""
        outcome = outcomes.from_error(error, self.scratch.filename, self.scratch.folder)
        classes, message, lines = outcome[2]
        if not lines and {"AssertionError", "Failed"} & set(classes):
            return wrong(message, printed)
        return (*outcome[:3], printed[: outcomes.EXCERPT_CHARACTERS])


def _printed_size() -> int:
    try:
        return int(sys.stdout.tell())
    except Exception:
        return 0


class _InstrumentedImport(importlib.machinery.SourceFileLoader):
    """Gives the tests the instrumented program, while its file holds it as written."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.scratch.module, session.scratch.filename)
        self._session = session

    def find_spec(self, name: str, _path: object = None, _target: object = None) -> Any:
        if name != self.name:
            return None
        return importlib.util.spec_from_file_location(name, os.fspath(self.path), loader=self)

    def get_code(self, _name: str) -> CodeType:
        return self._session.compile()
