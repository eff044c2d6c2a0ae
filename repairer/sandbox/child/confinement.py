"""Puts the kernel's restrictions in force.

The other side builds them, with libraries that this interpreter may lack, and hands over a Landlock
ruleset and a seccomp filter. What is left to do here is a few plain system calls.
"""

from __future__ import annotations

import os
import resource
import struct
import sys
from typing import Any

from . import limits

try:
    import ctypes

    _libc: Any = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None
except ImportError:  # an interpreter built without it
    _libc = None

AVAILABLE = _libc is not None

_MOUNT_SETATTR, _LANDLOCK_RESTRICT_SELF = 442, 446  # the same on every architecture
_AT_FDCWD, _AT_RECURSIVE, _MOUNT_ATTR_RDONLY = -100, 0x8000, 1
_MS_NOSUID_NODEV = 2 | 4
_PR_SET_SECCOMP, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 22, 36, 38
_SECCOMP_MODE_FILTER, _BPF_INSTRUCTION_BYTES = 2, 8
_CAPABILITY_VERSION, _CAP_DAC_READ_SEARCH = 0x20080522, 1 << 2
_SCRATCH_FILES = 30_000
_MOST_THREADS = 8 * limits.PROCESSES


def _call(name: str, *arguments: int | bytes | None) -> None:
    # Whole words, since `syscall` and `prctl` take variable arguments.
    words = [ctypes.c_long(item) if isinstance(item, int) else item for item in arguments]
    if getattr(_libc, name)(*words) != 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")


def adopt_orphans() -> None:
    """Descendants that leave their group and lose their parent then become our children."""
    if AVAILABLE:
        _libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def furnish_namespaces(scratch: str, size: int) -> bool:
    """In our own mount namespace: all is read-only but a scratch folder of limited size."""
    limits.set_limit(resource.RLIMIT_NPROC, _MOST_THREADS, final=True)  # counted per namespace
    if not AVAILABLE:
        return False
    options = f"size={size},nr_inodes={_SCRATCH_FILES},mode=700".encode()
    try:
        _call("mount", b"scratch", os.fsencode(scratch), b"tmpfs", _MS_NOSUID_NODEV, options)
    except OSError:
        return False
    try:
        # Landlock does not guard a file's mode, owner or times.
        _set_mount(b"/", _AT_RECURSIVE, _MOUNT_ATTR_RDONLY, 0)
    except OSError:  # before Linux 5.12
        return True
    _set_mount(os.fsencode(scratch), 0, 0, _MOUNT_ATTR_RDONLY)
    return True


def _set_mount(path: bytes, flags: int, add: int, remove: int) -> None:
    change = struct.pack("4Q", add, remove, 0, 0)
    _call("syscall", _MOUNT_SETATTR, _AT_FDCWD, path, flags, change, len(change))


def drop_privileges() -> None:
    """Root keeps only the right to read, so that it reaches an interpreter in a user's home."""
    if not AVAILABLE:
        return
    _libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    for kept in (_CAP_DAC_READ_SEARCH, 0):
        header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION, 0))
        if _libc.capset(header, struct.pack("6I", kept, kept, 0, 0, 0, 0)) == 0:
            return


def load_filter(program: bytes) -> bool:
    code = ctypes.create_string_buffer(program)
    described = struct.pack("HP", len(program) // _BPF_INSTRUCTION_BYTES, ctypes.addressof(code))
    try:
        _call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, described, 0, 0)
    except OSError:
        return False
    return True


class Ruleset:
    """Each process that enters it gets a domain of its own, and cannot touch those outside."""

    def __init__(self, descriptor: int | None) -> None:
        self._descriptor = descriptor

    def enter(self, *, for_good: bool) -> None:
        """`for_good` comes before student code, which could use the descriptor to add rules."""
        if self._descriptor is not None:
            _call("syscall", _LANDLOCK_RESTRICT_SELF, self._descriptor, 0)
            if for_good:
                os.close(self._descriptor)
                self._descriptor = None


def interpreter_paths() -> dict[str, list[str]]:
    """What this interpreter needs to read: whole trees, and folders that it only has to list."""
    trees = [os.path.dirname(os.path.abspath(__file__)), os.path.realpath(sys.executable)]
    for prefix in {sys.prefix, sys.base_prefix, sys.exec_prefix}:
        trees += [os.path.join(prefix, name) for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    listed = []
    for entry in filter(os.path.isdir, sys.path):
        if entry.endswith("-packages") or entry.startswith(tuple(trees)):
            trees.append(entry)
        else:  # a project installed in place, whose folder may hold much else
            listed.append(entry)
            inside = [os.path.join(entry, name) for name in os.listdir(entry)]
            trees += [path for path in inside if os.path.isfile(os.path.join(path, "__init__.py"))]
    return {"trees": trees, "listed": listed}
