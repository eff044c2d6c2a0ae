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

from . import confinement, limits, processes, screening
from .forking import reporting_faults
from .imports import preload
from .job import Context, Settings
from .progress import CANDIDATE, CASE, LINE, new_progress
from .scratch import Scratch
from .wire import Channel


def main(descriptor: int, in_namespaces: bool, needed_soon: list[str]) -> None:
    warnings.simplefilter("ignore")
    preload(f"{__package__}.{name}" for name in needed_soon)
    sys.dont_write_bytecode = True
    server = Server(descriptor)
    try:
        with contextlib.suppress(EOFError, ConnectionError):
            server.serve(in_namespaces)
    finally:
        server.close()
    os._exit(0)


class Server:
    def __init__(self, descriptor: int) -> None:
        self._socket = socket.socket(fileno=descriptor)
        self._channel = Channel(descriptor)
        self._workers: dict[int, memoryview] = {}

    def serve(self, in_namespaces: bool) -> None:
        root = os.getcwd()
        self._channel.send(
            {
                "executable": sys.executable,
                "paths": confinement.interpreter_paths(),
                "confinable": confinement.AVAILABLE,
            }
        )
        rights = self._socket.recvmsg(1, socket.CMSG_SPACE(4))[1]
        ruleset = array.array("i", rights[0][2])[0] if rights else None
        self._ruleset = confinement.Ruleset(ruleset)
        setup = self._channel.receive()
        self._settings = Settings(*setup["settings"])
        layout = setup["module"], setup["import_root"], setup["files"]
        self._scratch = Scratch(root, *layout, self._settings.format in ("pytest", "unittest"))
        limits.allow_output(self._settings.largest_answer, bool(self._settings.tests))
        size = limits.SCRATCH_BYTES + sum(len(data) + 4096 for _, data in setup["files"])
        bounded = in_namespaces and confinement.furnish_namespaces(root, size)
        confinement.drop_privileges()
        confinement.adopt_orphans()
        filtered = bool(setup["filter"]) and confinement.load_filter(bytes.fromhex(setup["filter"]))
        limits.set_limit(resource.RLIMIT_CORE, 0, final=True)
        self._scratch.reset()
        self._scratch.release()
        self._channel.send({"bounded": bounded, "filtered": filtered})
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
                channel = Channel(ours.fileno())
                context = Context(self._settings, self._scratch, channel, progress, self._ruleset)
                with reporting_faults(context):
                    self._work(role, context)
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
        gc.enable()
        self._workers.clear()  # which unmaps the others' progress
        nothing = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nothing, stream)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        confinement.adopt_orphans()
        if role == "fast":
            screening.work(context)
        elif role == "native":
            from . import native

            native.work(context)
        else:
            from . import judging

            judging.work(context)
