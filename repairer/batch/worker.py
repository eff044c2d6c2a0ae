"""The process that does tasks, with one engine that lasts for as long as its setup."""

import contextlib
import os
import signal
import sys
import threading
from multiprocessing.connection import Connection

from repairer.batch.tasks import open_engine
from repairer.core.errors import RepairerError


def serve(descriptor: int) -> None:
    """Each request is a new setup or None, and a task. Each reply is an answer or an error."""
    signal.signal(signal.SIGTERM, _stop)
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    connection = Connection(descriptor)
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


def _stop(number: int, frame: object) -> None:
    """Unwinds the stack, which closes the sandbox and removes its folder."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit(128 + number)


def _stop_with_parent() -> None:
    """Our standard input ends when the parent does, even if it was killed."""
    os.read(0, 1)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
