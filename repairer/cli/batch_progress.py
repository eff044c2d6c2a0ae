"""How far a batch has got, and the time left, on stderr."""

import contextlib
import math
import sys
import time

import click

from repairer.cli.endings import complain
from repairer.report.escaping import printable

_ERASE_LINE = "\r\x1b[K"
_REDRAW_SECONDS, _LOG_SECONDS = 0.2, 15.0


class BatchProgress:
    """One line that is redrawn on a terminal, and a line now and then in a log."""

    def __init__(self) -> None:
        self.kept = 0
        self._stage, self._total, self._done = "", 0, 0
        self._terminal = sys.stderr is not None and sys.stderr.isatty()
        self._started, self._drawn = time.monotonic(), -math.inf

    def __enter__(self) -> "BatchProgress":
        return self

    def __exit__(self, *exception: object) -> None:
        self._erase()

    def stage(self, text: str) -> None:
        self._stage = printable(text)
        self._draw()

    def expect(self, more: int) -> None:
        self._total += more

    def advance(self, done: int, *, kept: bool = False) -> None:
        if kept:
            self.kept += done
            return
        self._done += done
        pause = _REDRAW_SECONDS if self._terminal else _LOG_SECONDS
        if time.monotonic() - self._drawn >= pause:
            self._draw()

    def warn(self, text: str) -> None:
        self._erase()
        complain(f"warning: {text}")

    def _draw(self) -> None:
        self._drawn = time.monotonic()
        finished = self._done + self.kept
        text = f"{self._stage}, {finished:,} of {self._total:,} done"
        if self._done:
            seconds = (self._drawn - self._started) * (self._total - finished) / self._done
            left = f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"
            text += f", about {left} left"
        self._write(_ERASE_LINE + text if self._terminal else text + "\n")

    def _erase(self) -> None:
        if self._terminal:
            self._write(_ERASE_LINE)

    def _write(self, text: str) -> None:
        with contextlib.suppress(OSError):  # a closed log is no reason to lose the run
            click.echo(text, nl=False, err=True)
