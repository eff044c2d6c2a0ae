"""The fork server: starts Python once, and forks workers on request. It runs no student code."""

from __future__ import annotations

import array
import contextlib
import gc
import os
import resource
import signal
import socket
import sys
import warnings
from typing import Any

from . import judging, limits, processes, screening
from .forking import SetupFault
from .imports import preload
from .job import Context, Settings
from .progress import CANDIDATE, CASE, LINE, NOWHERE, new_progress
from .scratch import Scratch
from .wire import Channel

_ROLES = {"fast": screening.work, "native": judging.screen, "confirm": judging.confirm}


def main(descriptor: int) -> None:
    sys.dont_write_bytecode = True
    warnings.simplefilter("ignore")
    server = Server(descriptor)
    try:
        with contextlib.suppress(EOFError, ConnectionError):
            server.serve()
    finally:
        server.close()
    os._exit(0)


class Server:
    def __init__(self, descriptor: int) -> None:
        self._socket = socket.socket(fileno=descriptor)
        self._channel = Channel(descriptor)
        self._workers: dict[int, memoryview] = {}
        self._root = os.getcwd()

    def serve(self) -> None:
        setup = self._channel.receive()
        self._settings = Settings(*setup["settings"])
        self._scratch = Scratch(self._root, setup["module"], setup["files"])
        processes.adopt_orphans()
        limits.set_limit(resource.RLIMIT_CORE, 0, final=True)
        self._scratch.reset()
        self._channel.send({})
        while True:
            command, argument = self._channel.receive()
            self._channel.send(getattr(self, command)(argument))

    def preload(self, names: list[str]) -> None:
        preload(names)

    def spawn(self, role: str) -> int:
        """Forks a worker, and hands over one end of a socket whose other end it has."""
        ours, theirs = socket.socketpair()
        progress = new_progress()
        gc.freeze()  # or a collection in the worker copies every page
        worker = os.fork()
        if worker == 0:
            try:
                theirs.close()
                self._socket.close()
                self._work(
                    role, Context(self._settings, self._scratch, Channel(ours.fileno()), progress)
                )
            finally:
                os._exit(0)
        self._workers[worker] = progress
        rights = (socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", [theirs.fileno()]))
        self._socket.sendmsg([b"w"], [rights])
        ours.close()
        theirs.close()
        return worker

    def kill(self, worker: int) -> list[Any]:
        """How it ended, and the candidate, case and line that it had reached."""
        progress = self._workers.pop(worker)
        status = processes.kill_family(worker, spare=self._workers)
        return [status, progress[CANDIDATE], progress[CASE], progress[LINE]]

    def close(self) -> None:
        for worker in list(self._workers):
            self.kill(worker)

    def _work(self, role: str, context: Context) -> None:
        os.setpgid(0, 0)
        os.set_inheritable(context.channel.descriptor, False)
        nothing = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nothing, stream)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        processes.adopt_orphans()
        os.chdir(self._scratch.folder)
        try:
            _ROLES[role](context)
        except SetupFault as fault:
            context.channel.send({"setup": str(fault)})
        except Exception as error:
            # In the middle of a case, the program broke the worker, and its death says so.
            if context.progress[CANDIDATE] == NOWHERE or role != "fast":
                context.channel.send({"fault": f"{type(error).__name__}: {error}"})
