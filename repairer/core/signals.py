"""Ending on a signal by unwinding the stack, which closes the sandbox and removes its folder."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Iterator
from types import FrameType

_STOP_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")
_SECONDS_TO_REPEAT = 0.2  # too soon for a person to press Ctrl-C again


class Stopped(BaseException):
    """Its argument is the signal. Click would turn `KeyboardInterrupt` into its own abort."""


@contextlib.contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Raises `Stopped` wherever the work is.

    Python drops what a finaliser raises, and wraps what the making of a class or a module
    raises. So the signal repeats until the block has ended, and decides how it ends.
    """
    received: list[int] = []
    ended = threading.Event()

    def repeat() -> None:
        while not ended.wait(_SECONDS_TO_REPEAT):
            os.kill(os.getpid(), received[0])

    def stop(number: int, frame: FrameType | None) -> None:
        received.append(number)
        if len(received) == 1:
            threading.Thread(target=repeat, daemon=True).start()
        is_cleaning_up = arose_from(sys.exc_info()[1], (Stopped, GeneratorExit))
        if not (is_cleaning_up or ended.is_set()):
            raise Stopped(received[0])

    numbers = (getattr(signal, name) for name in _STOP_SIGNALS if hasattr(signal, name))
    heeded = (n for n in numbers if signal.getsignal(n) is not signal.SIG_IGN)  # not under nohup
    before = {number: signal.signal(number, stop) for number in heeded}
    try:
        yield
    finally:
        ended.set()
        for number, handler in before.items():
            if signal.getsignal(number) is stop:  # else an inner block has been stopped
                signal.signal(number, signal.SIG_IGN if received else handler)
        if received:
            raise Stopped(received[0])


def arose_from(error: BaseException | None, kind: type | tuple[type, ...]) -> bool:
    """Whether it is of that kind, or was raised while one of that kind was being handled."""
    while error is not None and not isinstance(error, kind):
        error = error.__context__
    return error is not None
