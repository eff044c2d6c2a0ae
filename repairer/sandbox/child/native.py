"""The fast path for pytest and unittest suites: many candidates in one process.

For each candidate the program and the test modules run again, from code compiled once, and the
test functions are called directly. A test that needs more than that is left to a fork.
"""

from __future__ import annotations

import builtins
import gc
import importlib
import linecache
import os
import re
import shlex
import sys
import warnings
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from . import assertions, limits, outcomes
from .assertions import RECORDER
from .builtin_fixtures import Config
from .cells import provide_builtins
from .console import Keyboard, NoKeyboard, Screen, unused_or_new
from .direct_tests import DirectFile, DirectTest
from .fakes import may_fake
from .fixtures import SCOPES, Scope
from .imports import preload, seed_generators
from .job import SHARE_AFTER_TIMEOUT, Attempt, Context, Job, serve
from .limiter import Limiter, interruptible
from .modules import Finder
from .naming import by_function, function_id
from .outcomes import NEEDS_FORK, PASSED
from .progress import CASE, SHARING
from .shared_state import may_share_state
from .side_effects import NeedsFork, SideEffects
from .skipping import EXCUSED, is_skip, programs_part
from .tracing import SLOWDOWN, Tracer
from .unittest_runner import import_name

if TYPE_CHECKING:
    from collections.abc import Callable

    from .outcomes import Outcome

_OUR_FRAMES = 30
_TEST_BYTES = 48 << 20  # for a test's own data
_SETS_UP = ("pytest_addoption", "pytest_configure", "pytest_sessionstart")
_ONLY_REPORTS = re.compile(
    "pytest_(?:terminal_summary|report_|sessionfinish|unconfigure|runtest_logreport|assertrepr)"
)
# As `repairer.suites.pytest_settings` writes them.
_SETTINGS_FOR_PYTEST = re.compile(
    r"^(?:usefixtures = |(?:filterwarnings =| ) error|addopts = (?:.* )?-[Wp] )", re.MULTILINE
)
_PYTHON_PATH = re.compile(r"^pythonpath = (.*)", re.MULTILINE)


def work(context: Context) -> None:
    context.ruleset.enter(for_good=True)
    serve(context, NativeScreener(context))


class NativeScreener:
    def __init__(self, context: Context) -> None:
        self._context, self._scratch = context, context.scratch
        scratch, settings = context.scratch, context.settings
        self._top = Path(scratch.folder)
        self._under_pytest = settings.format == "pytest"
        preload(["pytest"] * self._under_pytest + ["pytest_mock"] * ("mocker" in scratch.code()))
        self._limiter = Limiter(scratch, context.progress, vars(builtins))
        self._limiter.skip_sleeps(settings.seconds)
        self._limiter.output_size = lambda: self._screen.size()
        self._limiter.start()
        self._keyboard = NoKeyboard() if self._under_pytest else Keyboard()
        self._screen, self._errors = Screen(), Screen()
        self._finder = Finder(scratch, counts_steps=True)
        self._known: tuple[list[str], ...] = ()
        self._is_random = "random" in scratch.code()
        self._resting = True
        self._failure: Outcome | None = None
        assertions.install()
        scratch.reset()
        scratch.enter()
        ini = scratch.files.get(os.path.join(scratch.folder, "pytest.ini"), "")
        entries = shlex.split("".join(_PYTHON_PATH.findall(ini)))
        sys.path[:0] = [os.path.normpath(os.path.join(scratch.folder, entry)) for entry in entries]
        sys.meta_path.insert(0, self._finder)
        self._effects = SideEffects(scratch)
        self._usable = self._effects.tests_can_share and not (
            self._under_pytest and ("pytest" not in sys.modules or _SETTINGS_FOR_PYTEST.search(ini))
        )
        warnings.simplefilter("ignore")
        gc.freeze()
        limits.limit_memory(8 * limits.MEMORY_BYTES, final=True)

    def begin(self, job: Job) -> None:
        most = self._context.settings.seconds
        slowdown = 1 if job.watch is None else SLOWDOWN
        self._job = job
        self._seconds = min(most, limits.seconds_for(job.steps, most) * slowdown + job.test_seconds)
        self._effects.files_changed = True  # the other workers use the folder too
        settings = self._context.settings
        if self._known != (settings.tests, settings.listed):
            self._known = (list(settings.tests), list(settings.listed))
            self._position = {test: index for index, test in enumerate(settings.tests)}
            self._ordinals = {
                test: (ordinal, len(group))
                for group in by_function(settings.listed).values()
                for ordinal, test in enumerate(group)
            }

    def rest(self) -> None:
        self._resting, self._context.progress[SHARING] = True, False
        self._limiter.remove()
        limits.limit_memory(4 * limits.MEMORY_BYTES)

    def _apply_limits(self) -> None:
        # Numerical libraries map large buffers on first use, and abort if they cannot.
        steps = None if "numpy" in sys.modules else self._job.steps
        self._resting = False
        limits.limit_memory(limits.bytes_for(steps) + _TEST_BYTES)
        self._limiter.set(self._job.steps, self._seconds)

    def run(self, attempt: Attempt) -> list[Outcome]:
        cases, scratch, effects = self._job.cases, self._scratch, self._effects
        scratch.set_program(attempt.source)
        provide_builtins(attempt.source, vars(builtins))
        libraries = effects.libraries() if self._usable else None
        if libraries is None or attempt.fatal:
            return [attempt.fatal.get(index, NEEDS_FORK) for index in range(len(cases))]
        if effects.is_new(libraries):
            self.rest()
        effects.expect(libraries)
        if effects.files_changed:
            scratch.reset(attempt.source)
        else:
            scratch.write_program()
        effects.files_changed = False
        linecache.clearcache()
        if self._is_random or "random" in attempt.source:
            seed_generators(self._job.seed, "random")
        if self._resting:
            self._apply_limits()
        self._context.progress[SHARING] = True
        self._source, self._may_be_faked = attempt.source, may_fake(attempt.source)
        self._files: dict[str, DirectFile | Outcome] = {}
        self._functions: dict[str, DirectTest] = {}
        self._done: dict[str, Outcome] = {}
        self._scopes = {name: Scope() for name in SCOPES}
        self._config: Config | None = None
        self._in_order: bool | None = None
        self._next = 0
        self._import_lines: list[int] = []
        sys.setrecursionlimit(limits.RECURSION_DEPTH + _OUR_FRAMES)
        row = self._run_cases(attempt.patience)
        if any(scope.finalizers for scope in self._scopes.values()):
            self._guarded(lambda: [self._scopes[name].close() for name in SCOPES])
        effects.undo()
        self._finder.forget()
        if self._resting:
            self._apply_limits()
        return row

    def _run_cases(self, patience: int) -> list[Outcome]:
        row = []
        for index, case in enumerate(self._job.cases):
            self._context.progress[CASE] = index
            outcome = self._done.get(case.given) or self._after_earlier_tests(case.given)
            row.append(outcome)
            patience -= outcome[0] not in ("passed", "fork")
            if patience <= 0:
                break
        return row

    def _after_earlier_tests(self, test_id: str) -> Outcome:
        """Where a test could see what earlier ones left, they run first, as under its runner."""
        if self._in_order is None:
            for path in self._context.settings.test_files:
                self._file(path)
            self._in_order = self._shares_state()
        while self._in_order and self._next < self._position.get(test_id, 0):
            earlier = self._context.settings.tests[self._next]
            self._next += 1
            if earlier not in self._done:
                self._run_test(earlier)
        return self._run_test(test_id)

    def _shares_state(self) -> bool:
        scratch, texts = self._scratch, {}
        for name in self._finder.loaded:
            path = getattr(sys.modules.get(name), "__dict__", {}).get("__file__", "")
            texts[name] = scratch.program.get(path) or scratch.files.get(path, "")
        if any("setUpClass" in text or "setup_class" in text for text in texts.values()):
            return True
        try:
            is_late = not any(path in self._loaded_files() for path in scratch.program)
            return is_late or may_share_state(texts)
        except BaseException:  # an odd metaclass, say
            return True

    def _loaded_files(self) -> set[Any]:
        return {getattr(sys.modules.get(name), "__file__", None) for name in self._finder.loaded}

    def _file(self, path: str) -> DirectFile | Outcome:
        if path not in self._files:
            outcome = self._guarded(lambda: self._load(path))
            if len(outcome) > 4 and outcome[4]:
                self._import_lines += outcome[4][0]
            if outcome[0] != "passed" or path not in self._files:
                self._files[path] = outcome
        return self._files[path]

    def _load(self, path: str) -> None:
        conftests = []
        folders = path.split("/")[:-1] if self._under_pytest else None
        for depth in range(len(folders) + 1) if folders is not None else ():
            conftest = "/".join([*(folders or ())[:depth], "conftest.py"])
            if os.path.join(self._scratch.folder, conftest) in self._scratch.files:
                conftests.append(self._conftest(conftest))
        self._files[path] = DirectFile(self._import(path), conftests, self._under_pytest)

    def _import(self, path: str) -> ModuleType:
        folder, name = import_name(self._scratch, path)
        if sys.path[0] != folder:
            sys.path.insert(0, folder)
        module = importlib.import_module(name)
        if vars(module).get("__file__") != os.path.join(self._scratch.folder, path):
            if name != "conftest":
                raise NeedsFork
            del sys.modules[name]  # each folder may have one
            module = importlib.import_module(name)
        return module

    def _conftest(self, path: str) -> ModuleType:
        known = self._files.get(path)
        if isinstance(known, DirectFile):
            return known.module
        module = self._import(path)
        hooks = [name for name in vars(module) if name.startswith("pytest_")]
        if any(name not in _SETS_UP and not _ONLY_REPORTS.match(name) for name in hooks):
            raise NeedsFork
        for name in (name for name in _SETS_UP if name in hooks):
            hook, config = vars(module)[name], self._configuration()
            hook(*[config] * hook.__code__.co_argcount)
        self._files[path] = DirectFile(module, [], False)
        return module

    def _configuration(self) -> Config:
        self._config = self._config or Config(self._top)
        return self._config

    def _run_test(self, test_id: str) -> Outcome:
        file = self._file(test_id.partition("::")[0])
        outcome = file if isinstance(file, tuple) else self._guarded(self._call, file, test_id)
        if outcome[0] == "passed" and self._may_be_faked:
            outcome = NEEDS_FORK
        if self._import_lines and len(outcome) > 4 and outcome[4]:
            outcome[4][0] = sorted({*outcome[4][0], *self._import_lines})
        if outcome[0] == "timeout" and self._job.steps is None:
            self._limiter.set(None, self._seconds * SHARE_AFTER_TIMEOUT)
            self._resting = True
        self._done[test_id] = outcome
        return outcome

    def _call(self, file: DirectFile, test_id: str) -> None:
        name = function_id(test_id)
        if name not in self._functions:
            self._functions[name] = DirectTest(file, name.split("::")[1:])
        test = self._functions[name]
        ordinals: Any = range(test.count)
        if name != test_id:
            ordinal, count = self._ordinals.get(test_id, (0, 0))
            if count != test.count:
                raise NeedsFork
            ordinals = [ordinal]
        facts = {"report_error": self._report_error, "config": self._configuration()}
        for ordinal in ordinals:
            self._end_test()
            try:
                test.run(ordinal, self._scopes, facts)
            except BaseException as error:
                if not is_skip(error):
                    raise
                self._report_error(error)  # its other parameters still count

    def _end_test(self) -> None:
        scope = self._scopes["function"]
        if scope.finalizers or scope.values:
            self._scopes["function"] = Scope()
            error = scope.close()
            if error is not None:
                self._report_error(error)

    def _report_error(self, error: BaseException, subtest: str = "") -> None:
        cause = programs_part(error, self._scratch) if is_skip(error) else error
        if cause is None:
            self._failure = self._failure or EXCUSED
        elif self._failure in (None, EXCUSED):
            # Whose fault a missing package is, the runner knows best.
            is_missing = type(cause) is ModuleNotFoundError and not self._is_programs(cause)
            failure = RECORDER.failure(cause, self._scratch, self._printed(), subtest)
            self._failure = NEEDS_FORK if is_missing and not failure[2][2] else failure

    def _is_programs(self, error: ImportError) -> bool:
        return str(error.name).partition(".")[0] == self._scratch.module.partition(".")[0]

    def _printed(self) -> str:
        return self._screen.text() if self._screen.size() <= limits.OUTPUT_CHARACTERS else ""

    def _guarded(self, task: Callable[..., object], *arguments: Any) -> Outcome:
        """Runs code of the tests under the limits, with streams of its own."""
        limiter, watch = self._limiter, self._job.watch
        sys.stdin = self._keyboard = unused_or_new(self._keyboard)
        sys.stdout = self._screen = unused_or_new(self._screen)
        sys.stderr = self._errors = unused_or_new(self._errors)
        self._failure = None
        NeedsFork.was_raised = False
        RECORDER.start()
        tracer = None if watch is None else Tracer(self._scratch.offsets, watch, self._screen.size)
        limiter.start()
        try:
            if tracer is not None:
                tracer.start()
                tracer.await_call()
            interruptible(task, *arguments)
        except BaseException as error:
            if tracer is not None:
                sys.settrace(None)
            self._report_error(error)
        if tracer is not None:
            tracer.stop(getattr(sys.modules.get(self._scratch.module), "__dict__", {}))
        self._end_test()
        limiter.running = False
        outcome = limiter.exceeded or self._failure or PASSED
        if self._screen.size() > limits.OUTPUT_CHARACTERS and not limiter.exceeded:
            outcome = outcomes.halted("stopped", outcomes.TOO_MUCH_OUTPUT)
        if NeedsFork.was_raised or outcome is NEEDS_FORK:
            return NEEDS_FORK
        if tracer is not None:
            outcome = outcomes.with_trace(outcome, tracer.report(limiter.steps_taken, outcome[0]))
        return outcome
