"""One run of a suite's own runner on one program: what every format's runner reports to."""

from __future__ import annotations

import builtins
import importlib.machinery
import importlib.util
import json
import os
import sys
from itertools import compress
from types import CodeType
from typing import TYPE_CHECKING, Any

from . import limits, outcomes
from .fakes import faked_by
from .forking import SetupFault
from .fuse import Fuse
from .imports import seed_generators
from .instrument import EACH, compile_whole
from .job import SHARE_AFTER_TIMEOUT
from .naming import LISTING, enclosing_ids
from .progress import CASE, NOWHERE, PROCESSES_STARTED
from .tracing import SLOWDOWN, Tracer

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from .forking import Send
    from .job import Context, Job
    from .outcomes import Outcome

PASSED = ("passed", "", None, "")

_RUNNER_SECONDS = 0.05  # for the runner's own work around a test
_STARTUP = os.path.join(os.path.dirname(os.path.abspath(__file__)), "startup")


def wrong(message: str, printed: str = "") -> Outcome:
    text = outcomes.without_addresses(message[: outcomes.MESSAGE_CHARACTERS])
    return ("wrong", "", (["AssertionError"], text, []), printed[: outcomes.EXCERPT_CHARACTERS])


class Session:
    """Lives in a forked process. Cases are known by their index in the job."""

    def __init__(
        self, context: Context, job: Job, source: str, pending: list[int], patience: int, send: Send
    ) -> None:
        self.context, self.scratch = context, context.scratch
        self.cases = {index: job.cases[index] for index in pending}
        self.seconds = context.settings.seconds
        self.broken: dict[str, Outcome] = {}  # by id: files and classes that did not load
        self._source, self._patience = source, patience
        self._job, self._send = job, send
        self._fuse = Fuse(self.scratch.filename, context.progress, vars(builtins))
        self._fuse.output_size = _printed_size
        self._tracer: Tracer | None = None
        self._import_lines: list[int] = []
        self.is_screening = False
        self._note = os.path.join(self.scratch.temporary, ".uncaught")
        os.environ.update(
            PYTHONPATH=os.pathsep.join([_STARTUP, self.scratch.folder]),
            PYTHONDONTWRITEBYTECODE="1",
            REPAIRER_PROGRAM=self.scratch.filename,
            REPAIRER_NOTE=self._note,
        )

    def screen(self) -> None:
        """Trades exactness for speed and repeatability, as the fast path does."""
        self.is_screening = True
        slowdown = 1 if self._job.watch is None else SLOWDOWN
        seconds = limits.seconds_for(self._job.steps, self.seconds) * slowdown
        self.seconds = min(self.seconds, seconds + _RUNNER_SECONDS)
        self._fuse.skip_sleeps(self.context.settings.seconds)
        vars(builtins)[EACH] = compress
        sys.meta_path.insert(0, _InstrumentedImport(self))

    def compile(self) -> CodeType:
        if self.is_screening:
            return compile_whole(self._source, self.scratch.filename)
        return compile(self._source, self.scratch.filename, "exec", dont_inherit=True)

    def files(self) -> list[str]:
        return list(dict.fromkeys(case.given.split("::")[0] for case in self.cases.values()))

    def start_loading(self) -> None:
        """Loading is mostly the runner's work, so only fuel cuts it short."""
        self._start(NOWHERE, self.context.settings.seconds)

    def run_tests(
        self,
        tests: Mapping[str, bool],
        run: Callable[[str, str | None], Outcome],
    ) -> None:
        """Ends the loading, runs the wanted tests and reports every case.

        `tests` are the ids in the runner's own order, and whether each is hidden. `run` takes one
        id and the next.
        """
        loading = self._stop(PASSED)
        if any(case.kind == LISTING for case in self.cases.values()):
            listing = json.dumps({"tests": tests, "broken": list(self.broken)})
            self._send([0, ("passed", listing, None, "")])
            return
        plan = self._plan(tests if loading[0] == "passed" else {})
        following = [test for chosen in plan.values() for test in chosen][:0:-1]
        for index, chosen in plan.items():
            if self._patience <= 0:
                return
            outcome = self._loading_failure(index, loading, bool(chosen))
            for test in chosen:
                self._start(index, self.seconds)
                try:
                    result = self._unless_faked(run(test, following.pop() if following else None))
                except BaseException as error:
                    result = self.failure(error)
                result = self._stop(result)
                outcome = result if outcome is None or outcome[0] == "passed" else outcome
            self._report(index, outcome or ())

    def failure(self, error: BaseException, printed: str = "") -> Outcome:
        """A failed assertion in a test is a wrong answer. Anything else was raised."""
        if isinstance(error, OSError) and str(error).startswith("pytest: reading from stdin"):
            error = EOFError("EOF: the test types nothing").with_traceback(error.__traceback__)
        outcome = outcomes.from_error(error, self.scratch.filename, self.scratch.folder)
        classes, message, lines = outcome[2]
        if not lines and {"AssertionError", "Failed"} & set(classes):
            return wrong(message, printed)
        return (*outcome[:3], printed[: outcomes.EXCERPT_CHARACTERS])

    def failed_to_load(self, test_id: str, error: BaseException) -> None:
        self.broken[test_id] = outcome = self.failure(error)
        by_the_tests = isinstance(error, ModuleNotFoundError) and not outcome[2][2]
        if by_the_tests and not self.scratch.module.startswith(str(getattr(error, "name", ""))):
            raise SetupFault(f"{test_id or 'the tests'}: {error} for {sys.executable}")

    def _unless_faked(self, outcome: Outcome) -> Outcome:
        scratch = self.scratch
        how = outcome[0] == "passed" and faked_by(self._source, scratch.module, scratch.filename)
        return outcomes.halted("stopped", how) if how else outcome

    def _plan(self, tests: Mapping[str, bool]) -> dict[int, list[str]]:
        """Screening tries the cases in the order asked. The last word keeps the runner's order."""
        wanted = {case.given: index for index, case in self.cases.items()}
        plan: dict[int, list[str]] = {i: [] for i in self.cases} if self.is_screening else {}
        for test in tests:
            index = next((wanted[name] for name in enclosing_ids(test) if name in wanted), None)
            if index is not None:
                plan.setdefault(index, []).append(test)
        return {**plan, **{index: [] for index in self.cases if index not in plan}}

    def _loading_failure(self, index: int, loading: Outcome, found: bool) -> Outcome | None:
        if loading[0] != "passed":
            return loading
        names = enclosing_ids(self.cases[index].given)
        cause = next((self.broken[name] for name in names if name in self.broken), None)
        if cause is None and not found:
            cause = next(iter(self.broken.values()), wrong("the runner did not find this test"))
        return cause and (*cause, *loading[4:])

    def _start(self, index: int, seconds: float) -> None:
        progress = self.context.progress
        progress[CASE], progress[PROCESSES_STARTED] = index, 0
        os.environ["REPAIRER_SECONDS"] = str(seconds)
        if self.is_screening:
            seed_generators()
        self._fuse.set(self._job.steps, seconds)
        self._fuse.light()
        if self._job.watch is not None:
            self._tracer = Tracer(self.scratch.filename, self._job.watch, _printed_size)
            self._tracer.start()
            if index != NOWHERE:
                self._tracer.await_call()

    def _stop(self, outcome: Outcome) -> Outcome:
        """A blown fuse overrules whatever the runner made of the test."""
        self._fuse.remove()
        outcome = self._fuse.blown or self._with_uncaught(outcome)
        tracer, self._tracer = self._tracer, None
        if tracer is None:
            return outcome
        tracer.stop(getattr(sys.modules.get(self.scratch.module), "__dict__", {}))
        report = tracer.report(self._fuse.steps_taken, outcome[0])
        if self.context.progress[CASE] == NOWHERE:
            self._import_lines = report[0]
        report[0] = sorted({*report[0], *self._import_lines})
        return (*outcome[:4], report)

    def _with_uncaught(self, outcome: Outcome) -> Outcome:
        """Names what ended a child process, where that failed the test."""
        try:
            with open(self._note) as note:
                classes, message, lines = json.load(note)
            os.unlink(self._note)
        except (OSError, ValueError, TypeError):
            return outcome
        if not classes:
            return outcomes.halted("timeout", outcomes.TOO_LONG, lines)
        if outcome[0] == "passed" or not lines:
            return outcome
        failure = (classes, message[: outcomes.MESSAGE_CHARACTERS], lines[-20:])
        return ("raised", outcome[1], failure, outcome[3])

    def _report(self, index: int, outcome: Outcome) -> None:
        self._send([index, outcome])
        self.context.progress[CASE] = NOWHERE
        if outcome[0] != "passed":
            self._patience -= 1
        if outcome[0] == "timeout" and self._job.steps is None:
            self.seconds = self.context.settings.seconds * SHARE_AFTER_TIMEOUT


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
