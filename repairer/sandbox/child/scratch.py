"""The folder in which a program runs: the suite's files, the student's other files, and itself."""

from __future__ import annotations

import contextlib
import fcntl
import os
import sys
from typing import Any

_LONGEST_PATH = 700


class Scratch:
    def __init__(self, root: str, module: str, files: list[list[str]]) -> None:
        """`files` are paths and contents, with each byte as one character."""
        self.folder = os.path.join(root, "work")
        self.temporary = os.path.join(root, "tmp")
        self.module = module
        self.filename = os.path.join(self.folder, *module.split(".")) + ".py"
        self._suite_files = {os.path.join(self.folder, path): data for path, data in files}
        self._files = self._suite_files
        self._written: dict[str, tuple[int, int, int]] = {}
        self._root = root
        self._lock: int | None = None

    def set_helpers(self, helpers: list[list[str]]) -> None:
        beside = os.path.dirname(self.filename)
        placed = {os.path.join(beside, path): data for path, data in helpers}
        self._files = {**placed, **self._suite_files}  # a student cannot replace a test
        self._files.pop(self.filename, None)
        self._written.clear()

    def enter(self) -> None:
        """Lets the program import its neighbours, even those named like a library module."""
        os.chdir(self.folder)
        folders = list(dict.fromkeys([self.folder, os.path.dirname(self.filename)]))
        sys.path[:0] = [folder for folder in folders if folder not in sys.path]
        for entry in [entry for entry in sys.path_importer_cache if entry.startswith(self.folder)]:
            del sys.path_importer_cache[entry]
        for name in self.own_modules():
            origin = getattr(sys.modules.get(name), "__file__", None)
            if origin and not origin.startswith(self.folder):
                del sys.modules[name]

    def has(self, name: str) -> bool:
        return any(os.path.basename(path) == name for path in self._suite_files)

    def code(self) -> str:
        """All the Python and configuration among the suite's files."""
        kinds = (".py", ".ini", ".cfg", ".toml")
        return "\n".join(text for path, text in self._suite_files.items() if path.endswith(kinds))

    def own_modules(self) -> set[str]:
        paths = (path[len(self.folder) + 1 :] for path in (*self._files, self.filename))
        return {path[:-3] for path in paths if path.endswith(".py") and os.sep not in path}

    def reset(self, source: str | None = None) -> None:
        """Undoes whatever the last program did here, touching only what changed.

        The folder is then this process's until `release`. Workers share it, and one may be
        starting pytest in it while another is given a program to run.
        """
        if self._lock is None:
            self._lock = os.open(self._root, os.O_RDONLY)
            fcntl.flock(self._lock, fcntl.LOCK_EX)
        for folder in (self.folder, self.temporary):
            if os.path.islink(folder) or os.path.isfile(folder):
                os.unlink(folder)
            os.makedirs(folder, exist_ok=True)
        intact: set[str] = set()
        self._sweep(intact)
        os.chdir(self.folder)
        for path in self._files.keys() - intact:
            _write(path, self._files[path].encode("latin-1"))
            self._written[path] = _identity(os.stat(path))
        if source is not None:
            _write(self.filename, source.encode("utf-8", "replace"))

    def release(self) -> None:
        if self._lock is not None:
            fcntl.flock(self._lock, fcntl.LOCK_UN)
            os.close(self._lock)
            self._lock = None

    def _sweep(self, intact: set[str]) -> None:
        folders = [self.folder, self.temporary]
        for folder in folders:  # which grows as it is walked
            if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
                os.chmod(folder, 0o700)
            for entry in list(os.scandir(folder)):
                if not entry.is_dir(follow_symlinks=False):
                    if self._written.get(entry.path) == _identity(
                        entry.stat(follow_symlinks=False)
                    ):
                        intact.add(entry.path)
                    else:
                        os.unlink(entry.path)
                elif len(entry.path) > _LONGEST_PATH:  # lifted up, to stay within reach of a path
                    folders.append(os.path.join(self.temporary, os.urandom(8).hex()))
                    os.chmod(entry.path, 0o700)
                    os.rename(entry.path, folders[-1])
                else:
                    folders.append(entry.path)
        for folder in folders[:1:-1]:
            with contextlib.suppress(OSError):  # it still holds files of ours
                os.rmdir(folder)


def _identity(status: Any) -> tuple[int, int, int]:
    return (status.st_ino, status.st_mtime_ns, status.st_mode)


def _write(path: str, data: bytes) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(data)
    if data.startswith(b"#!"):
        os.chmod(path, 0o700)
    os.utime(path, (1e9, 1e9))  # so that a write within the same clock tick still shows
