"""A fault in one optional part of ours costs only that part's work, with a warning."""

import contextlib
import os
from collections.abc import Iterator
from contextvars import ContextVar

from repairer.core.errors import OutOfTime, RepairerError

STRICT = "REPAIR_STRICT"  # set by the project's tests, so that a contained fault fails them

_warnings: ContextVar[dict[str, str]] = ContextVar("warnings")


@contextlib.contextmanager
def contained(part: str) -> Iterator[None]:
    """Ends the block early on an exception that nobody meant to raise."""
    try:
        yield
    except (RepairerError, OutOfTime):
        raise
    except Exception as error:
        if os.environ.get(STRICT):
            raise
        _warnings.get({}).setdefault(part, f"{part} was left out: internal {error!r}")


@contextlib.contextmanager
def collecting_faults() -> Iterator[dict[str, str]]:
    """Gives a warning for each part whose fault is contained within the block."""
    found: dict[str, str] = {}
    token = _warnings.set(found)
    try:
        yield found
    finally:
        _warnings.reset(token)
