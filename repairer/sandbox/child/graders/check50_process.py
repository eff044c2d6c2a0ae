"""The `check50.run` that checks call, and its failures.

check50 talks to a terminal and waits to see what comes. Here pipes stand for the terminal, and a
Python program says when it wants a line, so that the same verdict comes at once.
"""

from __future__ import annotations

import codecs
import contextlib
import numbers
import os
import re
import select
import signal
import sys
import time
from typing import TYPE_CHECKING, Any, ClassVar

from .. import limits
from .launch import ASKING, exit_code, launch

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

_QUIET_SECONDS = 0.5  # check50 takes 0.1 for the end of some output, but a busy machine looks quiet


class EOF(Exception):
    pass


class Failure(Exception):
    values = ("", "")  # what the program gave, and what was wanted

    def __init__(self, rationale: object, help: object = None) -> None:
        super().__init__(rationale)
        self.payload = {"rationale": rationale, "help": help}


class Mismatch(Failure):
    def __init__(self, expected: object, actual: object, help: object = None) -> None:
        super().__init__(f"it gave {actual!r:.200}, not {expected!r:.200}", help)
        self.values = (repr(actual), repr(expected))


class Missing(Mismatch):
    def __init__(self, missing_item: object, collection: object, help: object = None) -> None:
        super().__init__(missing_item, collection, help)
        self.values = (repr(collection), f"something that contains {missing_item!r}")


def decimal(number: Any) -> str:
    """A pattern for the number, where it is no part of a longer one."""
    return r"(?<![-\d])" * bool(number >= 0) + re.escape(str(number)) + r"(?!\.?\d)"


class Run:
    started: ClassVar[list[Run]] = []

    def __init__(self, command: str, env: Mapping[str, str] | None = None) -> None:
        (typed, self._keyboard), (self._screen, printed) = os.pipe(), os.pipe()
        variables = {"PYTHONUNBUFFERED": "1", **(env or {})}
        self._process = launch(command, (typed, printed, printed), variables, on_terminal=True)
        os.close(typed)
        os.close(printed)
        self.command, self.typed = command, ""
        self.exitcode: int | None = None
        self._unread = self._before = ""
        self._lines_ahead = 0  # typed, less asked for
        self._has_ended = self._is_reaped = False
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.started.append(self)

    def stdin(
        self, line: Any, str_line: Any = None, prompt: bool = True, timeout: float = 3
    ) -> Run:
        if prompt:
            if not self._read_until(lambda: bool(self._unread), timeout):
                raise Failure("it showed no prompt before it read its input")
            self._read_on()
            self._unread = ""
        if line is EOF:
            self._close_keyboard()
        else:
            self.typed += f"{line}\n"
            self._lines_ahead += str(line).count("\n") + 1
            with contextlib.suppress(OSError):
                os.write(self._keyboard, f"{line}\n".encode())
        return self

    def stdout(
        self,
        output: Any = None,
        str_output: Any = None,
        regex: bool = True,
        timeout: float = 3,
        show_timeout: bool = False,
    ) -> Any:
        if output is None or output is EOF:
            self._wait(timeout)
            if output is EOF and self._before:
                raise Mismatch("", self._before.replace("\r\n", "\n"))
            return self if output else self._before.replace("\r\n", "\n").lstrip("\n")
        output = output.read() if hasattr(output, "read") else output
        wanted = str(output if str_output is None else str_output)
        if isinstance(output, numbers.Number):
            output, regex = decimal(output), True
        text = str(output).replace("\n", "\r\n")
        pattern = re.compile(text if regex else re.escape(text), re.DOTALL)
        if self._read_until(lambda: pattern.search(self._unread), timeout) and "$" in text:
            self._read_on()  # or the verdict would depend on how the output came in pieces
        if not (found := pattern.search(self._unread)):
            raise Missing(wanted, self._unread.replace("\r\n", "\n").rstrip("\n"))
        self._unread = self._unread[found.end() :]
        return self

    def reject(self, timeout: float = 1) -> Run:
        if self._read_until(lambda: self._has_ended, timeout):
            raise Failure("it accepted input that it should have asked for again")
        return self

    def exit(self, code: int | None = None, timeout: float = 5) -> Any:
        self._wait(timeout)
        if code is not None and code != self.exitcode:
            raise Failure(f"it ended with exit code {self.exitcode}, not {code}")
        return self.exitcode if code is None else self

    def kill(self) -> Run:
        if not self._is_reaped:
            if not self._has_ended:
                os.kill(self._process, signal.SIGKILL)
            self.exitcode = exit_code(os.waitpid(self._process, 0)[1])
            self._has_ended = self._is_reaped = True
            self._close_keyboard()
            os.close(self._screen)
        return self

    def _close_keyboard(self) -> None:
        if self._keyboard >= 0:
            os.close(self._keyboard)
        self._keyboard, self._lines_ahead = -1, sys.maxsize

    def _wait(self, timeout: float) -> None:
        if not self._read_until(lambda: self._has_ended, timeout):
            raise Failure(
                "it did not end" + ", but waited for more input" * (self._lines_ahead < 0)
            )
        self._before, self._unread = self._unread, ""
        self.kill()

    def _read_on(self) -> None:
        while self._read(_QUIET_SECONDS):
            pass

    def _read_until(self, found: Callable[[], Any], timeout: float) -> Any:
        """Our time limit is on the processor, so a busy machine is given longer than check50's."""
        give_up = time.monotonic() + timeout * (1 if timeout <= 1 else 2)
        while not (result := found()) and self._read(give_up - time.monotonic()):
            pass
        return result

    def _read(self, seconds: float) -> bool:
        """False where nothing more will come for now."""
        if self._has_ended or self._lines_ahead < 0 or seconds <= 0:
            return False
        if not select.select([self._screen], [], [], seconds)[0]:
            return False
        data = os.read(self._screen, 1 << 16)  # all that a pipe holds, so no mark is cut in two
        self._has_ended = not data
        self._lines_ahead -= data.count(ASKING)
        self._unread += self._decoder.decode(data.replace(ASKING, b"")).replace("\n", "\r\n")
        if len(self._unread) > limits.OUTPUT_CHARACTERS:
            raise Failure("it printed too much")
        return True
