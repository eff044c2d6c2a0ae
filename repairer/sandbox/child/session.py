"""One run of a suite's own runner on one program: what every format's runner reports to."""

from __future__ import annotations

import builtins
import json
import os
import sys
from types import CodeType
from typing import TYPE_CHECKING

from . import assertions, limits, outcomes
from .any_program import ANY_PROGRAM, AnyModule
from .assertions import RECORDER
from .cells import provide_builtins
from .fakes import faked_by
from .forking import SetupFault
from .job import SHARE_AFTER_TIMEOUT
from .limiter import Limiter, interruptible
from .modules import Finder
from .naming import LISTING, MAYBE_SET_UP, by_function, enclosing_ids, function_id
from .progress import CASE, NOWHERE, PROCESSES_STARTED
from .skipping import EXCUSED, is_skip, programs_part
from .tracing import SLOWDOWN, Tracer

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Mapping

    from .forking import Send
    from .job import Attempt, Context, Job
    from .outcomes import Outcome

PASSED = outcomes.PASSED

# What tests raise as they load when a program lacks something, or has it wrong.
_ABOUT_A_PROGRAM = frozenset(
    {"AssertionError", "AttributeError", "Failed", "ImportError", "NameError", "TypeError"}
)
_STARTUP = os.path.join(os.path.dirname(os.path.abspath(__file__)), "startup")


def wrong(message: str, printed: str = "") -> Outcome:
    text = outcomes.without_addresses(message[: outcomes.MESSAGE_CHARACTERS])
    return ("wrong", "", (["AssertionError"], text, []), printed[: outcomes.EXCERPT_CHARACTERS])


class Session:
    """Lives in a forked process. Cases are known by their index in the job."""

    def __init__(
        self,
        context: Context,
        job: Job,
        attempt: Attempt,
        pending: list[int],
        seconds: float,
        send: Send,
    ) -> None:
        self.context, self.scratch = context, context.scratch
        self.cases = {index: job.cases[index] for index in pending}
        self.seconds = seconds
        self.broken: dict[str, Outcome] = {}  # by id: files and classes that did not load
        self._source, self._patience = attempt.source, attempt.patience
        self._job, self._send = job, send
        self._limiter = Limiter(self.scratch, context.progress, vars(builtins))
        self._limiter.output_size = _printed_size
        self._tracer: Tracer | None = None
        self._import_lines: list[int] = []
        self._test_seconds = 0.0  # the most that one test, or loading them, took in their own code
        self.is_screening = job.is_screening
        self.is_listing = any(case.kind == LISTING for case in job.cases)
        self._finder = Finder(self.scratch, counts_steps=self.is_screening)
        sys.meta_path.insert(0, self._finder)
        if attempt.source == ANY_PROGRAM:
            sys.meta_path.append(AnyModule(self.scratch.suite_files))
        assertions.install()
        self.is_tracing = job.watch is not None
        provide_builtins(attempt.source, vars(builtins))
        self._note = os.path.join(self.scratch.temporary, ".uncaught")
        os.environ.update(
            PYTHONPATH=os.pathsep.join([_STARTUP, *self.scratch.roots]),
            PYTHONDONTWRITEBYTECODE="1",
            REPAIRER_PROGRAM="\n".join(f"{n} {path}" for path, n in self.scratch.offsets.items()),
            REPAIRER_NOTE=self._note,
        )
        if self.is_screening:
            self._screen()

    def _screen(self) -> None:
        """Trades exactness for speed and repeatability, as the fast path does."""
        slowdown = 1 if self._job.watch is None else SLOWDOWN
        seconds = limits.seconds_for(self._job.steps, self.seconds) * slowdown
        self.seconds = min(self.seconds, seconds + self._job.test_seconds)
        self._limiter.skip_sleeps(self.context.settings.seconds)

    def compile(self) -> CodeType:
        return self._finder.code(self.scratch.filename)

    def files(self) -> list[str]:
        return list(dict.fromkeys(case.given.split("::")[0] for case in self.cases.values()))

    def start_loading(self) -> None:
        """Loading is mostly the runner's work, so only the step limit cuts it short."""
        self._start(NOWHERE, self.context.settings.seconds)

    def run_tests(
        self,
        tests: Mapping[str, bool],
        run: Callable[[str, str | None], Outcome],
        uncounted: Collection[str] = (),
    ) -> None:
        """Ends the loading, runs the wanted tests and reports every case.

        `tests` are the ids in the runner's own order, and whether each is hidden. `run` takes one
        id and the next. The `uncounted` are those that the instructor has left out.
        """
        loading = self._stop(PASSED)
        if self.is_listing:
            listing = {"tests": tests, "uncounted": list(uncounted), "broken": self.broken}
            self._send([0, ("passed", json.dumps(listing), None, "")])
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
                    after = following.pop() if following else None
                    result = self._unless_faked(interruptible(run, test, after))
                except BaseException as error:
                    result = self.failure(error)
                result = self._stop(result)
                outcome = result if outcome is None or outcome[0] == "passed" else outcome
            self._report(index, outcome or ())

    def failure(self, error: BaseException, printed: str = "", subtest: str = "") -> Outcome:
        if is_skip(error):
            cause = programs_part(error, self.scratch)
            if cause is None:
                return EXCUSED
            error = cause
        return RECORDER.failure(error, self.scratch, printed, subtest)

    def failed_to_load(self, test_id: str, error: BaseException) -> None:
        outcome = self.failure(error)
        if outcome[2] and not outcome[2][2]:  # it did not pass through the program
            if isinstance(error, ModuleNotFoundError) and not self._is_programs(str(error.name)):
                raise SetupFault(f"{test_id or 'the tests'}: {error} for {sys.executable}")
            if not self._finder.has_loaded_program() or not _ABOUT_A_PROGRAM & set(outcome[2][0]):
                outcome = outcomes.with_fields(outcome, **{MAYBE_SET_UP: True})
        self.broken[test_id] = outcome

    def _is_programs(self, module: str) -> bool:
        return module.partition(".")[0] == self.scratch.module.partition(".")[0]

    def _unless_faked(self, outcome: Outcome) -> Outcome:
        how = outcome[0] == "passed" and faked_by(self._source, self.scratch)
        return outcomes.halted("stopped", how) if how else outcome

    def _plan(self, tests: Mapping[str, bool]) -> dict[int, list[str]]:
        """Screening tries the cases in the order asked. The last word keeps the runner's order."""
        wanted = {case.given: index for index, case in self.cases.items()}
        plan: dict[int, list[str]] = {i: [] for i in self.cases} if self.is_screening else {}
        listed, found = by_function(self.context.settings.listed), by_function(tests)
        for test in tests:
            # An id may spell one of the program's values, so parameters are known by their order.
            group, known = found[function_id(test)], listed.get(function_id(test))
            names = [test]
            if known and known != group:
                names = [known[group.index(test)]] if len(known) == len(group) else known
            for name in names:
                index = next((wanted[each] for each in enclosing_ids(name) if each in wanted), None)
                if index is not None:
                    plan.setdefault(index, []).append(test)
        return {**plan, **{index: [] for index in self.cases if index not in plan}}

    def _loading_failure(self, index: int, loading: Outcome, found: bool) -> Outcome | None:
        if loading[0] != "passed":
            return loading
        names = enclosing_ids(self.cases[index].given)
        cause = next((self.broken[name] for name in names if name in self.broken), None)
        if cause is None and not found:
            failures = (outcome for outcome in self.broken.values() if outcome[0] != "passed")
            cause = next(failures, wrong("the runner did not find this test"))
        return outcomes.with_trace(cause, loading[4]) if cause and loading[4:] else cause

    def _start(self, index: int, seconds: float) -> None:
        progress = self.context.progress
        progress[CASE], progress[PROCESSES_STARTED] = index, 0
        os.environ["REPAIRER_SECONDS"] = str(seconds)
        RECORDER.start()
        self._limiter.set(self._job.steps, seconds)
        self._limiter.start()
        if self._job.watch is not None:
            self._tracer = Tracer(self.scratch.offsets, self._job.watch, _printed_size)
            self._tracer.start()
            if index != NOWHERE:
                self._tracer.await_call()

    def _stop(self, outcome: Outcome) -> Outcome:
        """An exceeded limit overrules whatever the runner made of the test."""
        self._limiter.remove()
        outcome = self._limiter.exceeded or self._with_uncaught(outcome)
        if not self._limiter.exceeded:
            self._test_seconds = max(self._test_seconds, self._limiter.test_seconds)
        tracer, self._tracer = self._tracer, None
        if tracer is None:
            return outcome
        tracer.stop(getattr(sys.modules.get(self.scratch.module), "__dict__", {}))
        report = tracer.report(self._limiter.steps_taken, outcome[0])
        if self.context.progress[CASE] == NOWHERE:
            self._import_lines = report[0]
        report[0] = sorted({*report[0], *self._import_lines})
        return outcomes.with_trace(outcome, report)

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
        if self._test_seconds and not self.is_screening:
            outcome = outcomes.with_fields(outcome, test_seconds=self._test_seconds)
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
