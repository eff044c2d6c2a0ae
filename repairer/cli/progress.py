"""Signs of life on stderr, for a run that outlasts a user's patience."""

import logging
import sys
import threading
import time

import click

from repairer.report.escaping import count, printable

_ERASE_LINE = "\r\x1b[K"
_FIRST_SECONDS, _REDRAW_SECONDS = 2.0, 0.25
_LOG_SECONDS = 15.0  # where stderr is a file


class _Log(logging.Handler):
    """Entries quote students' code, so each is made safe for a terminal."""

    def emit(self, record: logging.LogRecord) -> None:
        erase = _ERASE_LINE if sys.stderr.isatty() else ""
        first, *rest = map(printable, record.getMessage().split("\n"))
        lines = [
            f"{record.relativeCreated / 1000:6.2f} s  {first}",
            *(f"{'|':>9} {t}" for t in rest),
        ]
        click.echo(erase + "\n".join(lines), err=True)


def show_log() -> None:
    logger = logging.getLogger("repairer")
    logger.handlers = [_Log()]
    logger.setLevel(logging.INFO)


class ProgressLine:
    """A thread draws it, so that the clock moves while the search waits for a model."""

    def __init__(self, *, shared: bool = False) -> None:
        self._shared = shared  # with a download's bar, so it is drawn only when there is news
        self._state: str | None = None
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._draw, daemon=True)

    def __enter__(self) -> "ProgressLine":
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        self._thread.join()

    def update(self, candidates: int, distance: int | None) -> None:
        best = "no patch yet" if distance is None else f"best has {count(distance, 'edit')}"
        self._state = f"{count(candidates, 'candidate')} tested, {best}"

    def _draw(self) -> None:
        started = time.monotonic()
        terminal = sys.stderr is not None and sys.stderr.isatty()
        wait = _FIRST_SECONDS if terminal else _LOG_SECONDS
        drawn, shown = False, None
        while not self._done.wait(wait):
            if terminal and self._shared and shown == self._state:
                continue
            shown = self._state
            text = f"{time.monotonic() - started:.0f} s: {self._state or 'working'}"
            if terminal:
                wait, drawn = _REDRAW_SECONDS, True
            click.echo(_ERASE_LINE + text if terminal else text, nl=not terminal, err=True)
        if drawn:
            click.echo(_ERASE_LINE, nl=False, err=True)
