"""Builds the restrictions that the sandbox puts on itself: namespaces, Landlock and seccomp."""

import contextlib
import errno
import os
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from landlockpy import Ruleset

_SYSTEM_TREES = (
    "/bin", "/lib", "/lib32", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/bin",
    "/usr/local/lib", "/usr/share/fonts", "/usr/share/locale", "/usr/share/zoneinfo", "/nix/store",
    "/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types", "/proc", "/sys/devices/system/cpu",
    "/dev/random", "/dev/urandom", "/dev/zero",
)  # fmt: skip
_SOCKET_TYPE_MASK = 0xF


def namespace_command() -> list[str]:
    """Goes before a command to start it in namespaces of its own. Empty if there is no way to."""
    program = shutil.which("unshare") if sys.platform == "linux" else None
    if program is None:
        return []
    kinds = ["--user", "--map-root-user", "--pid", "--net", "--ipc", "--mount", "--mount-proc"]
    return [program, *kinds, "--fork", "--kill-child"]


def landlock_ruleset(
    trees: Iterable[str], listed: Iterable[str], writable: str
) -> "Ruleset | None":
    """Denies all that this kernel's Landlock can, but for reading `trees` and using `writable`."""
    try:
        from landlockpy import AccessFS, LandlockError, Ruleset, Scope
    except ImportError:
        return None
    try:
        ruleset = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    except (LandlockError, OSError):
        return None
    read = AccessFS.READ_FILE | AccessFS.EXECUTE
    rules = [
        *((path, read | AccessFS.READ_DIR) for path in (*_SYSTEM_TREES, *trees)),
        *((path, AccessFS.READ_DIR) for path in listed),
        (os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE),
        (writable, ruleset.handled_fs & ~(AccessFS.MAKE_BLOCK | AccessFS.MAKE_CHAR)),
    ]
    for path, access in rules:
        with contextlib.suppress(FileNotFoundError, PermissionError):
            ruleset.allow_path(path, access if os.path.isdir(path) else access & ~AccessFS.READ_DIR)
    return ruleset


def socket_filter() -> bytes:
    """A seccomp program that refuses any socket that could reach out. Empty without libseccomp."""
    try:
        import pyseccomp
    except (ImportError, OSError, RuntimeError, AttributeError):
        return b""
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    refuse = pyseccomp.ERRNO(errno.EPERM)
    rules.add_rule(refuse, "socket")
    for addressable in (socket.SOCK_DGRAM, socket.SOCK_RAW):  # asyncio needs a stream pair
        kind = pyseccomp.Arg(1, pyseccomp.MASKED_EQ, _SOCKET_TYPE_MASK, addressable)
        rules.add_rule(refuse, "socketpair", kind)
    with contextlib.suppress(OSError):  # an old libseccomp does not know it
        rules.add_rule(refuse, "io_uring_setup")
    with tempfile.TemporaryFile(buffering=0) as program:
        rules.export_bpf(program)
        program.seek(0)
        return program.read()
