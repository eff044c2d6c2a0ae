"""Workers that run no student code themselves, and fork afresh for each program."""

from __future__ import annotations

import contextlib
import gc
import importlib
import sys
from typing import TYPE_CHECKING, Any

from . import limits, outcomes, semaphores
from .assertions import compile_tests
from .forking import reporting_faults, run_forked
from .imports import seed_generators
from .job import SHARE_AFTER_TIMEOUT, Attempt, Context, Job, serve
from .progress import CASE, NOWHERE
from .script import run_script
from .session import Session

if TYPE_CHECKING:
    from collections.abc import Callable

    from .forking import Send
    from .outcomes import Outcome

_GRADERS = ("check50", "coderunner", "nbgrader", "okpy", "otter", "prairielearn")
_RUNNERS = {
    "pytest": "pytest_runner",
    "unittest": "unittest_runner",
    "doctest": "doctest_runner",
    **{name: f"graders.{name}" for name in _GRADERS},
    **dict.fromkeys(("autograding", "classroom.yml", "classroom50", "vpl"), "graders.commands"),
}
_RUNNER_FRAMES = 50
_NOT_RUN = outcomes.halted("stopped", "the test did not run")


def work(context: Context) -> None:
    context.ruleset.enter(for_good=False)
    name = _RUNNERS.get(context.settings.format)
    runner: Any = name and importlib.import_module(f"{__package__}.{name}")
    _compile_tests(context)

    def serve_with(run: Callable[[Session], None]) -> None:
        # It may be called from within a runner, which must not catch what ends it.
        with reporting_faults(context):
            gc.freeze()
            serve(context, Judge(context, run))

    if hasattr(runner, "serve_warm"):
        runner.serve_warm(context, serve_with)
    serve_with(runner and runner.run)


def _compile_tests(context: Context) -> None:
    """Here, so that no fork does it again."""
    for path, data in context.scratch.suite_files.items():
        if path.endswith(".py") and ("assert" in data or "test" in data):
            with contextlib.suppress(SyntaxError, ValueError, RecursionError):
                compile_tests(data, path, True)


class Judge:
    def __init__(self, context: Context, run: Callable[[Session], None]) -> None:
        self._context, self._run_tests = context, run

    def begin(self, job: Job) -> None:
        self._job = job

    def rest(self) -> None:
        pass

    def run(self, attempt: Attempt) -> list[Outcome]:
        cases, found = self._job.cases, dict(attempt.fatal)
        seconds = self._context.settings.seconds
        for index, case in enumerate(cases):
            if index in found:
                continue
            if attempt.patience > len(found) or _patience_left(attempt, found) > 0:
                if case.kind == "stdin":
                    self._context.progress[CASE] = index
                    found[index] = run_script(
                        self._context, attempt.source, case, seconds, self._job.seed
                    )
                else:
                    self._run_native(attempt, found, seconds)
                if found.get(index, _NOT_RUN)[0] == "timeout":
                    seconds = self._context.settings.seconds * SHARE_AFTER_TIMEOUT
        missing = _NOT_RUN if _patience_left(attempt, found) > 0 else outcomes.SKIPPED
        return [found.get(index, missing) for index in range(len(cases))]

    def _run_native(self, attempt: Attempt, found: dict[int, Outcome], seconds: float) -> None:
        """Runs the tests that have no outcome yet, until they are done or one kills the process."""
        context, job = self._context, self._job
        pending = [i for i, case in enumerate(job.cases) if case.kind != "stdin" and i not in found]
        patience = _patience_left(attempt, found)

        def task(send: Send) -> None:
            code = attempt.source + context.scratch.code()
            seed_generators(job.seed, code)
            semaphores.install(code)
            context.scratch.enter()
            sys.setrecursionlimit(limits.RECURSION_DEPTH + _RUNNER_FRAMES)
            remaining = attempt._replace(patience=patience)
            self._run_tests(Session(context, job, remaining, pending, seconds, send))

        context.scratch.reset(attempt.source)
        context.progress[CASE] = NOWHERE
        sent, death = run_forked(context, task, context.settings.seconds)
        found.update(sent)
        running = context.progress[CASE]
        if death is not None and running in pending and running not in found:
            found[running] = death
        elif _patience_left(attempt, found) > 0:
            for index in pending:
                found.setdefault(index, death or _NOT_RUN)


def _patience_left(attempt: Attempt, found: dict[int, Outcome]) -> int:
    return attempt.patience - sum(outcome[0] != "passed" for outcome in found.values())
