"""Runs a program as `python FILE` would: as written, with real files for its streams."""

from __future__ import annotations

import atexit
import builtins
import contextlib
import os
import sys
from types import ModuleType
from typing import TYPE_CHECKING

from . import limits, outcomes, semaphores
from .cells import provide_builtins
from .comparison import matcher
from .console import make_input
from .forking import run_forked
from .imports import seed_generators
from .limiter import Limiter, interruptible

if TYPE_CHECKING:
    from .forking import Send
    from .job import Case, Context
    from .outcomes import Outcome

_OUR_FRAMES = 14


def unnamed_file(context: Context, content: str = "") -> int:
    path = os.path.join(context.scratch.temporary, os.urandom(8).hex())
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
    os.unlink(path)
    os.pwrite(descriptor, content.encode("utf-8", "replace"), 0)
    return descriptor


def read_output(descriptor: int) -> str:
    return os.pread(descriptor, 4 * limits.OUTPUT_CHARACTERS + 4, 0).decode("utf-8", "replace")


def run_script(context: Context, source: str, case: Case, seconds: float, seed: int) -> Outcome:
    """The output is judged here, in a process that the program has not touched."""
    context.scratch.reset(source)
    typed, output = unnamed_file(context, case.given), unnamed_file(context)

    def task(send: Send) -> None:
        os.dup2(typed, 0)
        os.dup2(output, 1)
        seed_generators(seed, source)
        semaphores.install(source)
        send(_as_main(context, output, seconds))

    try:
        sent, death = run_forked(context, task, seconds)
        printed = read_output(output)
    finally:
        os.close(typed)
        os.close(output)
    failed = sent[0] if sent else death
    if len(printed) > limits.OUTPUT_CHARACTERS:
        lines = failed[2][2] if failed else []
        failed = outcomes.halted("stopped", outcomes.TOO_MUCH_OUTPUT, lines)
    if failed is None:
        right = matcher(case.expected, case.rule, context.settings.tolerance)(printed)
        return ("passed" if right else "wrong", printed, None, "")
    if failed[0] != "raised":
        printed = printed[: outcomes.EXCERPT_CHARACTERS]
    return (failed[0], printed, failed[2], "")


def _as_main(context: Context, output: int, seconds: float) -> Outcome | None:
    scratch = context.scratch
    scratch.enter()
    sys.stdin = sys.__stdin__ = open(0, encoding="utf-8", closefd=False)  # type: ignore[misc]  # noqa: SIM115
    sys.stdout = sys.__stdout__ = stdout = open(1, "w", encoding="utf-8", closefd=False)  # type: ignore[misc]  # noqa: SIM115
    if context.settings.prompts != "printed":
        builtins.input = make_input(context.settings.prompts)
    provide_builtins(scratch.program.get(scratch.filename, ""), vars(builtins))
    sys.argv = [scratch.filename]
    sys.modules["__main__"] = module = ModuleType("__main__")
    vars(module).update(__file__=scratch.filename, __builtins__=builtins)
    module.__package__ = scratch.module.rpartition(".")[0] or None
    sys.setrecursionlimit(limits.RECURSION_DEPTH + _OUR_FRAMES)
    atexit._clear()
    limiter = Limiter(scratch, context.progress, {})
    limiter.output_size = lambda: os.fstat(output).st_size
    limiter.set(None, seconds)
    failed = None
    try:
        limiter.start()
        try:
            text = scratch.program.get(scratch.filename, "")
            exec(compile(text, scratch.filename, "exec", dont_inherit=True), vars(module))
        except SystemExit as stop:
            if stop.code not in (None, 0):
                raise
        if "threading" in sys.modules:
            interruptible(sys.modules["threading"]._shutdown)
        atexit._run_exitfuncs()
    except BaseException as error:
        limiter.running = False
        failed = outcomes.from_error(error, scratch)
    limiter.remove()
    for stream in (sys.stdout, stdout):
        with contextlib.suppress(Exception):
            stream.flush()
    return limiter.exceeded or failed
