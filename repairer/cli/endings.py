"""Every way in which a command ends: an exit code, at most one line, and no process left."""

import contextlib
import enum
import io
import json
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from types import FrameType

import click

from repairer.core.deadline import Deadline
from repairer.core.errors import InputError, OutOfTime, RepairerError
from repairer.core.signals import Stopped, arose_from, stopping_on_signals
from repairer.report.escaping import printable

_STARTED = time.monotonic()  # this module is among the first that a command imports

# Kept back from the time limit: for Python's own start and end, and for a tidy stop.
_PROCESS_SECONDS = 0.25
_WINDING_DOWN_SECONDS = 0.25

_LONGEST_ALARM = 10**8  # seconds; the timer overflows not far above


class Exit(enum.IntEnum):
    DONE = 0
    NOT_FOUND = 1
    BAD_INPUT = 2
    OUR_FAULT = 3


def run_to_exit_code(run: Callable[[], int | None]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with stopping_on_signals():
            return run() or Exit.DONE
    except Stopped as stop:
        complain("interrupted")
        return 128 + int(stop.args[0])
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return Exit.BAD_INPUT
    except click.ClickException as error:
        complain(error.format_message())
        return Exit.BAD_INPUT
    except Exception as error:
        if sys.flags.dev_mode and not isinstance(error, RepairerError):
            raise
        complain(describe(error))
        return Exit.BAD_INPUT if isinstance(error, InputError) else Exit.OUR_FAULT


def describe(error: Exception) -> str:
    if isinstance(error, RepairerError | OSError):
        return str(error)
    if isinstance(error, OutOfTime):
        return "the time limit passed before the work was done"
    return f"internal error, no fault of the submission: {error!r} (PYTHONDEVMODE=1 shows where)"


def complain(message: str) -> None:
    with contextlib.suppress(OSError):
        click.echo(f"repair: {printable(message)}", err=True)


def print_json(value: object) -> None:
    """ASCII alone, so that it is valid in any locale and holds no control character."""
    click.echo(json.dumps(value))


def command_deadlines(seconds: float) -> tuple[Deadline, Deadline]:
    """When the work should stop, and when it must, for the whole command to take `seconds`."""
    hard = Deadline(_STARTED + seconds).earlier_by(min(_PROCESS_SECONDS, seconds / 10))
    return hard.earlier_by(min(_WINDING_DOWN_SECONDS, seconds / 10)), hard


@contextlib.contextmanager
def hard_stop(deadline: Deadline) -> Iterator[None]:
    """Raises `OutOfTime` wherever the work is, for a step that does not look at the clock."""

    def expire(number: int, frame: FrameType | None) -> None:
        raise OutOfTime

    if not hasattr(signal, "setitimer") or deadline.seconds_left > _LONGEST_ALARM:
        yield
        return
    signal.signal(signal.SIGALRM, expire)
    signal.setitimer(signal.ITIMER_REAL, max(deadline.seconds_left, 0.001))
    try:
        yield
    except Exception as error:
        if arose_from(error, OutOfTime) and not isinstance(error, RepairerError):
            raise OutOfTime from error  # Python wraps what the making of a class or a module raises
        raise
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def colour_choice() -> bool | None:
    """None leaves it to click, which colours a terminal alone."""
    if os.environ.get("NO_COLOR"):
        return False
    return True if os.environ.get("FORCE_COLOR") else None
