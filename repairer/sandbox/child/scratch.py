"""The folder in which a program runs: the suite's files, the student's other files, and itself."""

from __future__ import annotations

import contextlib
import os
import sys
from typing import Any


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

    def set_helpers(self, helpers: list[list[str]]) -> None:
        beside = os.path.dirname(self.filename)
        placed = {os.path.join(beside, path): data for path, data in helpers}
        self._files = {**placed, **self._suite_files}  # a student cannot replace a test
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

    def own_modules(self) -> set[str]:
        paths = (path[len(self.folder) + 1 :] for path in (*self._files, self.filename))
        return {path[:-3] for path in paths if path.endswith(".py") and os.sep not in path}

    def reset(self, source: str | None = None) -> None:
        """Undoes whatever the last program did here, touching only what changed."""
        for folder in (self.folder, self.temporary):
            os.makedirs(folder, exist_ok=True)
        intact: set[str] = set()
        self._sweep(self.folder, intact)
        self._sweep(self.temporary, intact)
        for path in self._files.keys() - intact:
            _write(path, self._files[path].encode("latin-1"))
            self._written[path] = _identity(os.stat(path))
        if source is not None:
            _write(self.filename, source.encode("utf-8", "replace"))

    def _sweep(self, folder: str, intact: set[str]) -> None:
        if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
            os.chmod(folder, 0o700)
        for entry in list(os.scandir(folder)):
            if entry.is_dir(follow_symlinks=False):
                self._sweep(entry.path, intact)
                with contextlib.suppress(OSError):  # it still holds files of ours
                    os.rmdir(entry.path)
            elif self._written.get(entry.path) == _identity(entry.stat(follow_symlinks=False)):
                intact.add(entry.path)
            else:
                os.unlink(entry.path)


def _identity(status: Any) -> tuple[int, int, int]:
    return (status.st_ino, status.st_mtime_ns, status.st_mode)


def _write(path: str, data: bytes) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(data)
    if data.startswith(b"#!"):
        os.chmod(path, 0o700)
    os.utime(path, (1e9, 1e9))  # so that a write within the same clock tick still shows
