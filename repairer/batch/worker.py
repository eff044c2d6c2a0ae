"""The process that does tasks, with one engine that lasts for as long as its setup."""

import contextlib
import os
import signal
import sys
import threading
from multiprocessing.connection import Connection

from repairer.batch.tasks import open_engine
from repairer.core.errors import RepairerError
from repairer.core.signals import Stopped, stopping_on_signals


def serve(descriptor: int) -> None:
    try:
        with stopping_on_signals():
            threading.Thread(target=_stop_with_parent, daemon=True).start()
            _answer(Connection(descriptor))
    except Stopped as stop:
        sys.exit(128 + stop.args[0])


def _answer(connection: Connection) -> None:
    """Each request is a new setup or None, and a task. Each reply is an answer or an error."""
    with contextlib.ExitStack() as engines, contextlib.suppress(EOFError, ConnectionError):
        while True:
            payload, task = connection.recv()
            try:
                if payload is not None:
                    engines.close()
                    engine = engines.enter_context(open_engine(payload))
                reply = task.run(engine)
            except RepairerError as error:
                reply = error
            except Exception as error:
                if sys.flags.dev_mode:
                    raise
                reply = RepairerError(f"internal error, no fault of the submission: {error!r}")
            connection.send(reply)


def _stop_with_parent() -> None:
    """Our standard input ends when the parent does, even if it was killed."""
    os.read(0, 1)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
