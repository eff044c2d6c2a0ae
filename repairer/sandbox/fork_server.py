"""Our end of the fork server."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from array import array
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from repairer.core.deadline import NEVER, Deadline
from repairer.core.errors import InputError, SandboxError
from repairer.core.suite import Suite
from repairer.sandbox import kernel_rules
from repairer.sandbox.child.job import Settings
from repairer.sandbox.child.wire import Channel
from repairer.sandbox.interpreter import environment, find_interpreter, write_launchers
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

    def __init__(self, suite: Suite, python: str | None, hash_seed: int) -> None:
        self._hash_seed = hash_seed
        self._suite, self._python = suite, find_interpreter(python)
        self._isolation: Isolation | None = None
        self._folder = tempfile.TemporaryDirectory(prefix="repairer-", ignore_cleanup_errors=True)
        self._root = Path(self._folder.name).resolve()
        # Landlock's rule goes on the parent, as a mount hides any rule on the folder beneath it.
        self._scratch = self._root / "writable" / "scratch"
        self._scratch.mkdir(parents=True)
        self._launch(kernel_rules.namespace_command())

    def ready(self, deadline: Deadline = NEVER) -> Isolation:
        if self._isolation is None:
            try:
                interpreter = self._receive(deadline)
            except SandboxError:
                interpreter = self._without_namespaces(deadline)
            self._isolation = self._confine(interpreter, deadline)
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
        self._stop()
        self._folder.cleanup()

    def _stop(self) -> None:
        """The server takes the end of its socket as the order to kill every worker."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()
        try:
            self._process.communicate(timeout=2 if self._isolation else 0)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.communicate()

    def _launch(self, wrapper: list[str]) -> None:
        self._in_namespaces = bool(wrapper)
        self._socket, theirs = socket.socketpair()
        self._channel = Channel(self._socket.fileno())
        arguments = [str(_BOOT), str(theirs.fileno()), "namespaces" if wrapper else "plain"]
        arguments += [] if self._hash_seed else _needed_soon(self._suite)
        with theirs:
            try:
                self._process = subprocess.Popen(
                    [*wrapper, self._python, *arguments],
                    pass_fds=[theirs.fileno()],
                    cwd=self._scratch,
                    env=environment(
                        self._python, self._root / "bin", self._scratch / "tmp", self._hash_seed
                    ),
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.PIPE,
                    start_new_session=True,
                )
            except OSError as error:
                raise InputError(f"{self._python}: {error.strerror}") from None

    def _without_namespaces(self, deadline: Deadline) -> Any:
        """Containers often refuse them, and trying is the one sure way to know."""
        self._stop()
        self._launch([])
        try:
            return self._receive(deadline)
        except SandboxError:
            if self._python == os.path.abspath(sys.executable):
                raise
            raise InputError(f"{self._python}: not a working Python 3.8 or later") from None

    def _confine(self, interpreter: dict[str, Any], deadline: Deadline) -> Isolation:
        launchers = write_launchers(self._root / "bin", interpreter["executable"])
        trees, listed = interpreter["paths"]["trees"], interpreter["paths"]["listed"]
        trees.append(f"/proc/{self._process.pid}/root/proc")  # its namespace has one of its own
        confinable = interpreter["confinable"]
        writable = str(self._scratch.parent)
        ruleset = confinable and kernel_rules.landlock_ruleset(
            [*trees, launchers], listed, writable
        )
        isolation = Isolation(self._in_namespaces, ruleset.abi_version if ruleset else 0)
        needs_filter = confinable and not isolation.guards["the network"]
        with ruleset or contextlib.nullcontext():
            rights = (
                [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array("i", [ruleset.fileno()]))]
                if ruleset
                else []
            )
            self._socket.sendmsg([b"r"], rights)
        self._send(
            {**_setup(self._suite), "filter": needs_filter and kernel_rules.socket_filter().hex()}
        )
        done = self._receive(deadline)
        return replace(isolation, seccomp=done["filtered"], bounded_scratch=done["bounded"])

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


def _needed_soon(suite: Suite) -> list[str]:
    """Modules of the child, which it imports while we are still importing our own."""
    is_native = any(case.kind == "native" for case in suite.cases)
    if suite.format not in ("pytest", "unittest"):
        return ["judging"]
    return ["judging", f"{suite.format}_runner", *["native"] * is_native]


def settings_of(suite: Suite) -> Settings:
    ids = [case.given if case.kind == "native" else case.test_id for case in suite.cases]
    hidden = [test for test, case in zip(ids, suite.cases, strict=True) if test and case.hidden]
    tests = list(dict.fromkeys(filter(None, ids)))
    sizes = [len(case.expected) for case in suite.cases] + [len(data) for _, data in suite.files]
    return Settings(
        suite.format, suite.comparison, suite.prompts, suite.tolerance, suite.seconds,
        test_files=sorted({test.partition("::")[0] for test in tests}),
        tests=tests, listed=list(suite.listed), hidden=hidden, largest_answer=max(sizes, default=0),
    )  # fmt: skip


def _setup(suite: Suite) -> dict[str, Any]:
    return {
        "settings": settings_of(suite),
        "module": suite.module,
        "import_root": suite.import_root,
        "files": as_text(suite.files),
    }
