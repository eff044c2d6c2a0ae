"""Running something in a process of its own, which is then killed with all that it started."""

from __future__ import annotations

import contextlib
import os
import resource
import signal
import time
from typing import TYPE_CHECKING, Any

from . import limits, outcomes, processes
from .progress import LINE, SHARING
from .wire import Channel

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from .job import Context
    from .outcomes import Outcome

    Send = Callable[[Any], None]

_FINISHED = "finished"
_GLANCE_SECONDS = 0.05


class SetupFault(Exception):
    """The course's interpreter or tests cannot be used. It is never a verdict."""


@contextlib.contextmanager
def reporting_faults(context: Context) -> Iterator[None]:
    """Ends a worker, with last words if the fault is not the program's."""
    try:
        yield
    except SetupFault as fault:
        context.channel.send({"setup": str(fault)})
    except Exception as error:
        # While student code shares the worker, the worker's death is that code's outcome.
        if not context.progress[SHARING]:
            context.channel.send({"fault": f"{type(error).__name__}: {error}"})
    finally:
        os._exit(0)


def run_forked(
    context: Context, task: Callable[[Send], None], seconds: float
) -> tuple[list[Any], Outcome | None]:
    """What the task sent, and how it died if it did not finish. `seconds` are for each message."""
    reader, writer = os.pipe()
    context.progress[LINE] = 0
    # A line that student code writes to the pipe blindly lacks this, and so is no message.
    password = os.urandom(8).hex()
    child = os.fork()
    if child == 0:
        os.close(reader)
        _run_task(context, task, Channel(writer), password)
    os.close(writer)
    channel = Channel(reader)
    try:
        messages, ending = _listen(channel, child, password, limits.wall_seconds(seconds))
    finally:
        channel.close()
        status = processes.kill_family(child)
    if ending == _FINISHED:
        return messages, None
    if ending == "crowded":
        return messages, outcomes.halted("stopped", outcomes.TOO_MANY_PROCESSES)
    if ending == "silent":
        return messages, outcomes.halted("timeout", outcomes.TOO_LONG)
    return messages, outcomes.from_death(status, context.progress[LINE])


def _run_task(context: Context, task: Callable[[Send], None], pipe: Channel, password: str) -> None:
    own_id, leave = os.getpid, os._exit
    process = own_id()

    def send(message: Any, kind: str = "message") -> None:
        if own_id() != process:  # a copy that the program forked has run on into our code
            leave(0)
        pipe.send([password, kind, message])

    try:
        os.setpgid(0, 0)
        context.ruleset.enter(for_good=True)
        context.channel.close()
        signal.signal(signal.SIGUSR2, signal.SIG_DFL)
        limits.limit_memory(limits.MEMORY_BYTES, final=True)
        limits.set_limit(resource.RLIMIT_FSIZE, limits.SCRATCH_BYTES, final=True)
        processes.limit_starts(context.progress)
        task(send)
        send(None, _FINISHED)
    except SetupFault as fault:
        send(str(fault), "fault")
    finally:
        leave(1)


def _listen(channel: Channel, child: int, password: str, seconds: float) -> tuple[list[Any], str]:
    messages: list[Any] = []
    heard = time.monotonic()
    while time.monotonic() - heard < seconds:
        try:
            line = channel.receive(_GLANCE_SECONDS)
        except TimeoutError:
            if _has_ended(child):  # its own children may hold the pipe open
                return messages, "dead"
            if processes.group_size(child) > limits.PROCESSES:
                return messages, "crowded"
            continue
        except EOFError:
            return messages, "dead"
        if not isinstance(line, list) or line[:1] != [password]:
            return messages, "dead"
        if line[1] == "fault":
            raise SetupFault(line[2])
        if line[1] == _FINISHED:
            return messages, _FINISHED
        messages.append(line[2])
        heard = time.monotonic()
    return messages, "silent"


def _has_ended(child: int) -> bool:
    if not hasattr(os, "waitid"):
        return False
    return os.waitid(os.P_PID, child, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None
