"""The folder in which a program runs: the suite's files, the student's other files, and itself."""

from __future__ import annotations

import contextlib
import fcntl
import os
import re
import sys
from typing import Any

from . import autograder

_LONGEST_PATH = 700
_PROJECT = "# repairer-file: "  # as `repairer.source.project` joins a project's files
_FILE_HEADER = re.compile(rf"^{_PROJECT}(.+)\n", re.MULTILINE)


class Scratch:
    def __init__(
        self, root: str, module: str, import_root: str, files: list[list[str]], is_imported: bool
    ) -> None:
        """`files` are paths and contents, with each byte as one character.

        `is_imported` says that tests import the module, and never run it as a script.
        """
        self.folder = os.path.join(root, "work")
        self.temporary = os.path.join(root, "tmp")
        self.module = module
        self._import_root = os.path.normpath(os.path.join(self.folder, import_root))
        self._stem = os.path.join(self._import_root, *module.split("."))
        self.beside = os.path.dirname(self._stem)  # where the helpers' paths start
        self.filename = self._stem + ".py"  # of the module that is run or imported
        self.program: dict[str, str] = {}  # the text of each of the program's files
        self.offsets: dict[str, int] = {}  # for each of them, the lines before it in the source
        self.suite_files = {
            os.path.join(self.folder, path): autograder.redirected(path, data, root, self.folder)
            for path, data in files
        }
        # Where the program's modules, and its neighbours, are imported from.
        self.roots = list(dict.fromkeys([self._import_root, self.folder]))
        if self.beside not in self.roots and (not is_imported or self._tests_reach_beside()):
            self.roots.append(self.beside)
        self.files = self.suite_files  # all but the program's
        self.layout = 0  # changes whenever the set of paths does
        self._helpers: list[list[str]] = []
        self._written: dict[str, tuple[int, int, int]] = {}
        self._root = root
        self._lock: int | None = None

    def _tests_reach_beside(self) -> bool:
        """A package's own folder is on the path only if a test lies there, or adds to the path."""
        return any(
            os.path.dirname(path) == self.beside or "pythonpath" in data or "sys.path" in data
            for path, data in self.suite_files.items()
        )

    def set_helpers(self, helpers: list[list[str]]) -> None:
        self._helpers = helpers
        self._lay_out()

    def set_program(self, source: str) -> None:
        """Nothing is written until `reset` or `write_program`."""
        program, offsets = {self._stem + ".py": source}, [0]
        if source.startswith(_PROJECT):
            parts = _FILE_HEADER.split(source)
            program, offsets, line = {}, [], 1
            for index in range(1, len(parts), 2):
                path = self._within(self._import_root, parts[index])
                if path and path not in program and not self.suite_files.get(path):
                    program[path] = parts[index + 1]
                    offsets.append(line)
                line += parts[index + 1].count("\n") + 1
        moved, self.program = program.keys() != self.program.keys(), program
        self.offsets.clear()  # in place, as others hold it
        self.offsets.update(zip(program, offsets))  # noqa: B905
        if moved:
            package = os.path.join(self._stem, "__init__.py")
            self.filename = package if package in program else self._stem + ".py"
            self._lay_out()

    def _within(self, folder: str, path: str) -> str | None:
        path = os.path.normpath(os.path.join(folder, path))
        return path if path.startswith(self.folder + os.sep) else None

    def _lay_out(self) -> None:
        placed = ((self._within(self.beside, path), data) for path, data in self._helpers)
        files = {path: data for path, data in placed if path}
        files.update(self.suite_files)  # a student cannot replace a test
        self.files = {path: data for path, data in files.items() if path not in self.program}
        self._written = {
            path: self._written[path] for path in self._written.keys() & self.suite_files
        }
        self.layout += 1

    def enter(self) -> None:
        """Lets the program import its neighbours, even those named like a library module."""
        os.chdir(self.folder)
        sys.path[:0] = [folder for folder in self.roots if folder not in sys.path]
        autograder.prepare(self._root, self.folder, self.code())
        for entry in [entry for entry in sys.path_importer_cache if entry.startswith(self.folder)]:
            del sys.path_importer_cache[entry]
        for name in self.own_modules():
            origin = getattr(sys.modules.get(name), "__file__", None)
            if origin and not origin.startswith(self.folder):
                del sys.modules[name]

    def code(self) -> str:
        """All the Python and configuration among the suite's files."""
        kinds = (".py", ".ini", ".cfg", ".toml")
        return "\n".join(text for path, text in self.suite_files.items() if path.endswith(kinds))

    def own_modules(self) -> set[str]:
        paths = (
            path[len(root) + 1 :]
            for path in (*self.files, *self.program, self.filename)
            for root in {self.folder, self._import_root}
            if path.startswith(root + os.sep)
        )
        modules = [path[:-3].split(os.sep) for path in paths if path.endswith(".py")]
        return {parts[0] for parts in modules if parts[1:] in ([], ["__init__"])}

    def reset(self, source: str | None = None) -> None:
        """Undoes whatever the last program did here, touching only what changed.

        The folder is then this process's until `release`. Workers share it, and one may be
        starting pytest in it while another is given a program to run.
        """
        if source is not None:
            self.set_program(source)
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
        for path in self.files.keys() - intact:
            _write(path, self.files[path].encode("latin-1"))
            self._written[path] = _identity(os.stat(path))
        if source is not None:
            for path, text in self.program.items():
                _write(path, text.encode("utf-8", "replace"))

    def write_program(self) -> None:
        """In place of the last one, where nothing else has changed since `reset`."""
        for path, text in self.program.items():
            descriptor = os.open(path, os.O_WRONLY | os.O_TRUNC)
            os.write(descriptor, text.encode("utf-8", "replace"))
            os.close(descriptor)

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
                    known = entry.path in self.files and self._written.get(entry.path)
                    if known == _identity(entry.stat(follow_symlinks=False)):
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
