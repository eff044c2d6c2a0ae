"""Our end of the fork server."""

import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any

from repairer.core.deadline import NEVER, Deadline
from repairer.core.errors import InputError, SandboxError
from repairer.core.suite import Suite
from repairer.sandbox.child.wire import Channel
from repairer.sandbox.isolation import Isolation

_BOOT = Path(__file__).with_name("child") / "boot.py"
_PATIENCE_SECONDS = 120.0
GLANCE_SECONDS = 0.05


def as_text(files: Iterable[tuple[str, bytes]]) -> list[tuple[str, str]]:
    encoded = []
    for path, data in files:
        if PurePosixPath(path).is_absolute() or ".." in PurePosixPath(path).parts:
            raise InputError(f"{path}: a file for the sandbox must lie within its folder")
        encoded.append((path, data.decode("latin-1")))
    return encoded


class ForkServer:
    """Starts in the background; the first request waits for it."""

    def __init__(self, suite: Suite, python: str | None) -> None:
        self._python = _find_interpreter(python)
        settings = [suite.format, suite.comparison, suite.prompts, suite.tolerance, suite.seconds]
        self._setup = {"settings": settings, "module": suite.module, "files": as_text(suite.files)}
        self._isolation: Isolation | None = None
        self._folder = tempfile.TemporaryDirectory(prefix="repairer-", ignore_cleanup_errors=True)
        self._root = os.path.realpath(self._folder.name)
        self._socket, theirs = socket.socketpair()
        self._channel = Channel(self._socket.fileno())
        with theirs:
            self._process = subprocess.Popen(
                [self._python, str(_BOOT), str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                cwd=self._root,
                env=self._environment(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )

    def ready(self, deadline: Deadline = NEVER) -> Isolation:
        if self._isolation is None:
            self._send(self._setup)
            self._receive(deadline)
            self._isolation = Isolation()
        return self._isolation

    def preload(self, modules: list[str], deadline: Deadline) -> None:
        self._send(["preload", modules])
        self._receive(deadline)

    def spawn(self, role: str) -> tuple[int, Channel]:
        self._send(["spawn", role])
        try:
            descriptors = socket.recv_fds(self._socket, 1, 1)[1]
        except ConnectionError:
            descriptors = []
        if not descriptors:
            raise self._failure()
        os.set_inheritable(descriptors[0], False)
        return self._receive(NEVER), Channel(descriptors[0])

    def kill(self, worker: int) -> list[int]:
        """Its wait status, and the candidate, case and line that it had reached."""
        self._send(["kill", worker])
        return list(self._receive(NEVER))

    def close(self) -> None:
        """The server takes the end of its socket as the order to kill every worker."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()
        try:
            self._process.communicate(timeout=0.5)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.communicate()
        self._folder.cleanup()

    def _send(self, message: object) -> None:
        try:
            self._channel.send(message)
        except OSError:
            raise self._failure() from None

    def _receive(self, deadline: Deadline) -> Any:
        for _ in range(int(_PATIENCE_SECONDS / GLANCE_SECONDS)):
            deadline.check()
            try:
                return self._channel.receive(GLANCE_SECONDS)
            except TimeoutError:
                continue
            except EOFError:
                raise self._failure() from None
        raise SandboxError("the sandbox does not answer")

    def _failure(self) -> SandboxError:
        self._process.kill()
        assert self._process.stderr is not None
        said = self._process.stderr.read().decode(errors="replace").strip().splitlines()
        return SandboxError(f"the sandbox under {self._python} ended: {said[-1] if said else '?'}")

    def _environment(self) -> dict[str, str]:
        temporary = os.path.join(self._root, "tmp")
        return {
            "PATH": os.pathsep.join([os.path.dirname(self._python), "/usr/local/bin", os.defpath]),
            "HOME": temporary,
            "TMPDIR": temporary,
            "LANG": "C.UTF-8",
            "PYTHONUTF8": "1",
            "PYTHONHASHSEED": "0",
            "MPLBACKEND": "Agg",
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "MALLOC_ARENA_MAX": "1",
            # Freed memory is kept, so that one hog after another does not fault it in again.
            "MALLOC_TRIM_THRESHOLD_": str(32 << 20),
            "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
        }


def _find_interpreter(python: str | None) -> str:
    if sys.platform == "win32":
        raise InputError("student code cannot be confined on Windows: run repair under WSL")
    found = shutil.which(python or sys.executable)
    if found is None:
        raise InputError(f"{python}: no such Python interpreter")
    return os.path.abspath(found)
