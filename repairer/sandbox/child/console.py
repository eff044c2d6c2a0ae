"""A program's standard streams, in memory."""

from __future__ import annotations

import io
import sys
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from collections.abc import Callable

_Stream = TypeVar("_Stream", bound=io.StringIO)


class Keyboard(io.StringIO):
    _bytes: io.BytesIO | None = None

    @property
    def buffer(self) -> io.BytesIO:
        if self._bytes is None:
            self._bytes = io.BytesIO(self.read().encode())
        return self._bytes

    def reconfigure(self, **_settings: Any) -> None:
        pass


class NoKeyboard(Keyboard):
    """pytest refuses to be read from."""

    def read(self, _size: int | None = -1) -> str:
        raise OSError("pytest: reading from stdin while output is captured!")

    readline = readlines = __next__ = read  # type: ignore[assignment]


class Screen(io.StringIO):
    """What was printed can still be read after the program closes it."""

    _last_words = ""

    @property
    def buffer(self) -> _Bytes:  # type: ignore[override]
        return _Bytes(self)

    def reconfigure(self, **_settings: Any) -> None:
        pass

    def close(self) -> None:
        self._last_words = self.text()
        super().close()

    def __del__(self) -> None:
        pass

    def text(self) -> str:
        return self._last_words if self.closed else self.getvalue()

    def size(self) -> int:
        return len(self._last_words) if self.closed else self.tell()


def unused_or_new(stream: _Stream) -> _Stream:
    """Most tests use no stream, and checking that costs less than making one."""
    is_used = stream.closed or stream.tell() or stream.__dict__ or stream.getvalue()
    return type(stream)() if is_used else stream


class _Bytes:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen

    def write(self, data: bytes) -> int:
        return self._screen.write(str(data, "utf-8", "replace"))

    def flush(self) -> None:
        pass


def make_input(prompts: str) -> Callable[..., str]:
    """`input` under one treatment of prompts."""
    shows_prompt, echoes = prompts != "absent", prompts == "echoed"

    def input(prompt: object = "", /) -> str:
        if shows_prompt and prompt != "":
            sys.stdout.write(str(prompt))
        line: str = sys.stdin.readline()
        if not line:
            raise EOFError("EOF when reading a line")
        if line[-1] == "\n":
            line = line[:-1]
        if echoes:
            sys.stdout.write(line + "\n")
        return line

    input.__qualname__ = "input"
    return input
