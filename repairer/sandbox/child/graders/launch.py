"""Starts a test's command. Plain `python FILE` is a fork of this process, which is far cheaper."""

from __future__ import annotations

import atexit
import builtins
import contextlib
import io
import os
import re
import runpy
import shlex
import signal
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any, NoReturn

from ..console import Keyboard, Screen

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

# A program on a terminal writes this when it asks for a line, so that no test need wait and see.
ASKING = b"\0asking\0"

_WORD = r"""(?:[\w@%+=:,./-]+|'[^']*'|"[^"$`\\]*")"""
_PLAIN_PYTHON = re.compile(rf"\s*python[\d.]* +(?:-u +)?([\w./-]+\.py(?: +{_WORD})*)\s*")
_LIMITS = os.path.join(os.path.dirname(os.path.dirname(__file__)), "startup", "sitecustomize.py")


def launch(
    command: str,
    streams: tuple[int, int, int],
    variables: Mapping[str, str],
    *,
    on_terminal: bool = False,
) -> int:
    """The id of the new process. It has the limits of any Python that a test starts."""
    plain = _PLAIN_PYTHON.fullmatch(command)
    process = os.fork()
    if process:
        return process
    try:
        for number, descriptor in enumerate(streams):
            os.dup2(descriptor, number)
        os.closerange(3, 1024)
        os.environ.update(variables)
        if plain:
            _run_python(shlex.split(plain[1]), on_terminal)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.execvp("bash", ["bash", "-c", command])
    finally:
        os._exit(127)


def replay(command: str, typed: str) -> None:
    """Runs a plain Python command again in this process, where a trace can follow it."""
    plain = _PLAIN_PYTHON.fullmatch(command)
    if plain is None:
        return
    before, modules = (sys.argv, sys.stdin, sys.stdout), set(sys.modules)
    sys.argv, sys.stdin, sys.stdout = shlex.split(plain[1]), Keyboard(typed), Screen()
    path = os.path.abspath(sys.argv[0])
    try:
        with contextlib.suppress(Exception, SystemExit), open(path, "rb") as file:
            program = compile(file.read(), path, "exec", dont_inherit=True)
            exec(program, {"__name__": "__main__", "__file__": path})
    finally:
        sys.argv, sys.stdin, sys.stdout = before
        _forget_modules(os.path.dirname(path), set(sys.modules) - modules)


def _forget_modules(folder: str, names: Iterable[str]) -> None:
    for name in names:
        if str(getattr(sys.modules[name], "__dict__", {}).get("__file__")).startswith(folder):
            del sys.modules[name]


def exit_code(status: int) -> int | None:
    """None for a process that a signal ended."""
    return os.WEXITSTATUS(status) if os.WIFEXITED(status) else None


class _Keyboard(io.FileIO):
    """Reads a line at a time, as a terminal gives them."""

    def readinto(self, buffer: Any) -> int:
        sys.stdout.flush()
        os.write(1, ASKING)
        size = 0
        while size < len(buffer) and (byte := os.read(0, 1)):
            buffer[size], size = byte[0], size + 1
            if byte == b"\n":
                break
        return size

    def readall(self) -> bytes:
        return io.RawIOBase.readall(self)

    def read(self, size: int | None = -1) -> bytes:
        return io.RawIOBase.read(self, -1 if size is None else size) or b""


def _run_python(arguments: list[str], on_terminal: bool) -> NoReturn:
    typed = io.BufferedReader((_Keyboard if on_terminal else io.FileIO)(0, closefd=False))
    streams: dict[str, Any] = {"stdin": io.TextIOWrapper(typed, "utf-8")}
    for number, name in enumerate(("stdout", "stderr"), 1):
        streams[name] = open(number, "w", 1, "utf-8", closefd=False)  # noqa: SIM115
    for name, stream in streams.items():
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
    sys.settrace(None)
    atexit._clear()
    runpy.run_path(_LIMITS)
    path = os.path.abspath(arguments[0])
    sys.argv, sys.path[0] = arguments, os.path.dirname(path)
    _forget_modules(sys.path[0], list(sys.modules))  # what the tests imported is not its own
    sys.modules["__main__"] = main = ModuleType("__main__")
    vars(main).update(__file__=path, __builtins__=builtins)
    code = 0
    try:
        with open(path, "rb") as file:
            program = compile(file.read(), path, "exec", dont_inherit=True)
        exec(program, vars(main))
    except SystemExit as stop:
        code = stop.code if isinstance(stop.code, int) else int(stop.code is not None)
        if not isinstance(stop.code, (int, type(None))):
            print(stop.code, file=sys.stderr)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        code = 1
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    for value in (*vars(main).values(), sys.stdout):  # files left open are written at the end
        if isinstance(value, io.IOBase):
            with contextlib.suppress(Exception):
                value.flush()
    os._exit(code & 0xFF)
