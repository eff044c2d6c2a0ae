"""The fast path: many candidates in one process, each case with fresh globals."""

from __future__ import annotations

import ast
import builtins
import io
import os
import re
import sys
from functools import lru_cache
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from . import assertions, limits, outcomes, semaphores, values
from .cells import CELL_MARK, NOTEBOOK_FORMATS, Cells, provide_builtins
from .comparison import matcher
from .console import Keyboard, Screen, make_input, unused_or_new
from .forking import run_forked
from .imports import HARMLESS, Imports, NeedsOwnProcess, preload
from .instrument import compile_program
from .job import SHARE_AFTER_TIMEOUT, Attempt, Case, Context, Job, serve
from .limiter import Limiter, interruptible
from .modules import Finder
from .progress import CASE, SHARING
from .tracing import SLOWDOWN, Tracer

if TYPE_CHECKING:
    from .forking import Send
    from .outcomes import Outcome

_LARGE_SOURCE = 10_000
_OUR_FRAMES = 13
_NOTHING_EQUALS = object()
_STARTS_OTHERS = re.compile(r"\b(?:multiprocessing|subprocess|ProcessPoolExecutor|os\.system)\b")


class _Prepared:
    """A case with everything worked out that does not depend on the program."""

    def __init__(self, case: Case, tolerance: float | None) -> None:
        self.call: CodeType | None = None
        self.typed, self.check = "", case.rule
        if case.kind == "stdin":
            self.typed = case.given
            self.matches = matcher(case.expected, case.rule, tolerance)
            return
        *statements, last = ast.parse(case.given.strip(), "<test>").body
        if not isinstance(last, ast.Expr):
            raise SyntaxError(f"the case {case.given!r} does not end in an expression")
        self.call = compile(ast.Expression(last.value), "<test>", "eval")
        self.statements = statements and compile(ast.Module(statements, []), "<test>", "exec")
        name = case.given.partition("(")[0].strip()
        self.function = name if name.isidentifier() else "__name__"
        try:
            self.expected = ast.literal_eval(case.expected)
        except (ValueError, SyntaxError):
            self.expected = set() if case.expected == "set()" else _NOTHING_EQUALS


_prepare = lru_cache(maxsize=4096)(_Prepared)


def work(context: Context) -> None:
    context.ruleset.enter(for_good=True)
    serve(context, Screener(context))


def _needs_real_streams(source: str, cases: list[Case]) -> bool:
    """What other processes print never reaches a stream in memory."""
    starts_others = "process" in source or "Process" in source or "os.system" in source
    return (
        starts_others
        and bool(_STARTS_OTHERS.search(source))
        and all(case.kind == "stdin" for case in cases)
    )


class Screener:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._scratch = scratch = context.scratch
        self._imports = Imports()
        self._builtins = {
            **vars(builtins),
            "__import__": self._imports,
            "input": make_input(context.settings.prompts),
            "open": self._open,
        }
        self._limiter = Limiter(scratch, context.progress, self._builtins)
        self._limiter.skip_sleeps(context.settings.seconds)
        self._limiter.output_size = lambda: self._screen.size()
        self._keyboard, self._screen, self._errors = Keyboard(), Screen(), io.StringIO()
        self._scratch_is_stale = self._resting = True
        self._finder = Finder(scratch, counts_steps=True, names=self._builtins)
        self._layout, self._package, self._helper_code = -1, "", ""
        self._libraries = set(sys.modules) | HARMLESS
        sys.meta_path.insert(0, self._finder)
        assertions.install()
        self._builtins.update({k: v for k, v in vars(builtins).items() if k not in self._builtins})
        limits.limit_memory(8 * limits.MEMORY_BYTES, final=True)

    def begin(self, job: Job) -> None:
        settings = self._context.settings
        self._job, self._imports.seed = job, job.seed
        self._cases = [_prepare(case, settings.tolerance) for case in job.cases]
        self._seconds = limits.seconds_for(job.steps, settings.seconds)
        if job.watch is not None and job.steps is not None:
            self._seconds = min(self._seconds * SLOWDOWN, settings.seconds * 2)
        self._scratch_is_stale = True  # the other workers use the folder too

    def rest(self) -> None:
        """Lifts the limits, which are for programs and not for the messages around them."""
        self._resting, self._context.progress[SHARING] = True, False
        self._limiter.remove()
        limits.limit_memory(limits.MEMORY_BYTES)

    def _apply_limits(self) -> None:
        # Numerical libraries map large buffers on first use, and abort if they cannot.
        steps = None if "numpy" in sys.modules else self._job.steps
        self._resting = self._imports.loaded_more = False
        limits.limit_memory(limits.bytes_for(steps))
        self._limiter.set(self._job.steps, self._seconds)

    def run(self, attempt: Attempt) -> list[Outcome]:
        if self._resting:
            self._apply_limits()
        source, patience, fatal = attempt
        if self._job.watch is None and _needs_real_streams(source, self._job.cases):
            return [outcomes.NEEDS_FORK] * len(self._cases)
        self._scratch.set_program(source)
        if self._layout != self._scratch.layout:
            self._adopt_layout()
        try:
            pieces = self._compile(self._scratch.program.get(self._scratch.filename, ""))
        except (SyntaxError, ValueError, RecursionError, MemoryError, OverflowError) as error:
            refusal = error if isinstance(error, SyntaxError) else SyntaxError(str(error))
            return [self._failure(refusal)] * len(self._cases)
        self._source, self._imports.source = source, source + self._helper_code
        self._context.progress[SHARING] = True
        run = self._run_apart if "__builtins__" in source or "__self__" in source else self._run
        progress, row, hurried = self._context.progress, [], False
        for index, case in enumerate(self._cases):
            progress[CASE] = index
            outcome = fatal[index] if index in fatal else run(pieces, case)
            if self._imports.refused is not None:
                run = self._run_apart
                outcome = run(pieces, case)
            row.append(outcome)
            if outcome[0] != "passed":
                patience -= 1
                if patience <= 0:
                    break
                if outcome[0] == "timeout" and self._job.steps is None:
                    hurried = True
                    self._limiter.set(None, self._seconds * SHARE_AFTER_TIMEOUT)
        if hurried or self._imports.loaded_more:
            self._apply_limits()
        return row

    def _adopt_layout(self) -> None:
        """The student's modules are imported in this process, unless one hides a library."""
        scratch, imports = self._scratch, self._imports
        self._layout, self._scratch_is_stale = scratch.layout, True
        is_package = scratch.filename.endswith("__init__.py")
        self._package = scratch.module if is_package else scratch.module.rpartition(".")[0]
        others = scratch.files.keys() - scratch.suite_files.keys()
        helpers = sorted(path for path in others if path.endswith(".py"))
        self._helper_code = "".join("\n" + scratch.files[path] for path in helpers)
        folders = scratch.roots
        names = {
            path[len(folder) + 1 :].partition(os.sep)[0].partition(".")[0]
            for path in (*scratch.program, *helpers)
            for folder in folders
            if path.startswith(folder + os.sep)
        }
        imports.own_modules = scratch.own_modules()
        can_share = self._libraries.isdisjoint(imports.own_modules | names)
        imports.project_modules = names if can_share else set()
        self._finder.roots = folders * can_share

    def _compile(self, source: str) -> list[CodeType] | Cells:
        provide_builtins(source, self._builtins)
        format = self._context.settings.format
        if format in NOTEBOOK_FORMATS or (format == "okpy" and source.startswith(CELL_MARK)):
            return Cells(source, self._scratch.filename, instrumented=True)
        if len(source) < _LARGE_SOURCE:
            return compile_program(source, self._scratch.filename)
        self.rest()
        try:
            return compile_program(source, self._scratch.filename)
        finally:
            self._apply_limits()

    def _run(self, pieces: list[CodeType] | Cells, case: _Prepared) -> Outcome:
        limiter, scratch = self._limiter, self._scratch
        name = "__main__" if case.call is None else scratch.module
        sys.modules[name] = module = ModuleType(name)
        names = module.__dict__
        names["__builtins__"], names["__file__"] = self._builtins, scratch.filename
        if self._package:
            names["__package__"] = self._package
            if self._package == scratch.module:
                names["__path__"] = [os.path.dirname(scratch.filename)]
        self._connect_streams(case.typed)
        sys.argv = [scratch.filename]
        sys.setrecursionlimit(limits.RECURSION_DEPTH + _OUR_FRAMES)
        watch, tracer = self._job.watch, None
        if watch is not None:
            tracer = Tracer(scratch.offsets, watch, self._screen.size)
        try:
            limiter.start()
            outcome = interruptible(self._execute, pieces, case, names, tracer)
        except BaseException as error:
            outcome = self._failure(error)
        limiter.running = False
        outcome = self._with_output(limiter.exceeded or outcome, case)
        if tracer is not None:
            outcome = outcomes.with_trace(outcome, tracer.report(limiter.steps_taken, outcome[0]))
        names.clear()
        sys.modules.pop(scratch.module, None)
        if self._finder.loaded:
            self._finder.forget()
        if self._imports.touched:
            self._imports.restore()
        return outcome

    def _connect_streams(self, typed: str) -> None:
        sys.stdin = self._keyboard = Keyboard(typed) if typed else unused_or_new(self._keyboard)
        sys.stdout = self._screen = unused_or_new(self._screen)
        sys.stderr = self._errors = unused_or_new(self._errors)

    def _execute(
        self,
        pieces: list[CodeType] | Cells,
        case: _Prepared,
        names: dict[str, Any],
        tracer: Tracer | None,
    ) -> Outcome:
        try:
            if tracer is not None:
                tracer.start()
            if isinstance(pieces, Cells):
                pieces.run_all(names, case.function if case.call else "")
            else:
                for piece in pieces:
                    exec(piece, names)
            if case.call is None:
                return ("ran",)
            if case.function not in names:  # a builtin of that name must not stand in for it
                raise NameError(f"name {case.function!r} is not defined")
            if tracer is not None:
                tracer.await_call()
            before = self._screen.size()
            if case.statements:
                exec(case.statements, names)
            value = eval(case.call, names)
        except SystemExit as stop:
            if case.call is None and stop.code in (None, 0):
                return ("ran",)
            raise
        finally:
            if tracer is not None:
                tracer.stop(names)
        printed = self._screen.text()[before:] if case.check == "shown" else ""
        right, text = values.judge(value, case.expected, case.check, printed)
        return ("passed" if right else "wrong", text[: limits.OUTPUT_CHARACTERS], None, "")

    def _with_output(self, outcome: Outcome, case: _Prepared) -> Outcome:
        try:
            printed = self._screen.text()
        except MemoryError:
            return outcomes.halted("stopped", outcomes.TOO_MUCH_OUTPUT)
        if len(printed) > limits.OUTPUT_CHARACTERS:
            lines = outcome[2][2] if outcome[0] != "ran" and outcome[2] else []
            outcome = outcomes.halted("stopped", outcomes.TOO_MUCH_OUTPUT, lines)
        if outcome[0] == "ran":
            return ("passed" if case.matches(printed) else "wrong", printed, None, "")
        if not printed:
            return outcome
        if case.call is not None:
            return (*outcome[:3], printed[: outcomes.EXCERPT_CHARACTERS])
        if outcome[0] != "raised":
            printed = printed[: outcomes.EXCERPT_CHARACTERS]
        return (outcome[0], printed, outcome[2], "")

    def _failure(self, error: BaseException) -> Outcome:
        return outcomes.from_error(error, self._scratch)

    def _run_apart(self, pieces: list[CodeType] | Cells, case: _Prepared) -> Outcome:
        """For a program that could leave something changed for the next one."""
        refused, self._imports.refused = self._imports.refused, None
        self._limiter.remove()
        limits.limit_memory(4 * limits.MEMORY_BYTES)
        if refused and refused.partition(".")[0] not in self._imports.own_modules:
            preload([refused])
        self._scratch.reset(self._source)

        def task(send: Send) -> None:
            self._imports.shared = self._scratch_is_stale = False
            semaphores.install(self._imports.source)
            self._scratch.enter()
            self._limiter.set(self._job.steps, self._seconds)
            outcome = self._run(pieces, case)
            self._limiter.remove()
            send(outcome)

        sent, death = run_forked(self._context, task, self._seconds)
        self._scratch_is_stale = True
        self._apply_limits()
        return outcomes.with_fields(tuple(sent[0]) if sent else death or (), forked=True)

    def _open(self, file: Any, mode: str = "r", *rest: Any, **options: Any) -> Any:
        if file in (0, "/dev/stdin"):
            return sys.stdin.buffer if "b" in mode else sys.stdin
        if self._imports.shared and (isinstance(file, int) or mode.strip("rbt")):
            self._imports.refused = ""
            raise NeedsOwnProcess
        if self._scratch_is_stale:
            self._scratch.reset()
            self._scratch_is_stale = False
        return open(file, mode, *rest, **options)
