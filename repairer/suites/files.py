"""The files that a suite is read from."""

import ast
import os
import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from repairer.core.errors import InputError
from repairer.source.decoding import decode

MAX_FILES = 30_000
MAX_FILE_BYTES = 16 << 20
MAX_TOTAL_BYTES = 48 << 20
MAX_DEPTH = 16

_NEVER_TESTS = frozenset({"__pycache__", "__MACOSX", "node_modules", "site-packages"})


class Folder(Mapping[str, bytes]):
    """A folder's files by relative path. Each is read when first asked for.

    Files to exclude are set apart in `withheld`, and folders to exclude are not entered. Where
    `only` one file holds the tests, just the subfolders that it names are entered. In a repository,
    just those that are `named`, and those on the `way` to the tests.
    """

    def __init__(
        self,
        root: Path,
        exclude: Collection[Path] = (),
        only: str | None = None,
        *,
        named: frozenset[str] | None = None,
        way: str = "",
    ) -> None:
        self.root, self.exclude = root, exclude
        self.withheld: list[str] = []
        self.unentered: set[str] = set()
        self.is_shared = (
            only is not None or named is not None
        )  # with files that are no part of the tests
        self._excluded = {os.path.realpath(path) for path in exclude}
        self._content: dict[str, bytes] = {}
        self._total = 0
        self._paths: dict[str, None] = {}
        self._named = named if only is None else frozenset(re.findall(r"[\w-]+", self.text(only)))
        self._way = f"{way}/" if way else ""
        self._list(os.path.realpath(root), "")

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def __contains__(self, path: object) -> bool:
        return path in self._paths

    def __getitem__(self, path: str) -> bytes:
        if path not in self._content:
            self._content[path] = self._read(self.root / path)
        return self._content[path]

    def text(self, path: str) -> str:
        return decode(self[path]).text

    def tree(self, path: str) -> ast.Module:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                return ast.parse(self.text(path))
        except SyntaxError as error:
            place = f"line {error.lineno}: " if error.lineno else ""
            raise InputError(f"{self.root / path}: {place}{error.msg}") from None
        except (ValueError, RecursionError, MemoryError):
            raise InputError(f"{self.root / path}: not Python, or too deeply nested") from None

    def _list(self, folder: str, prefix: str) -> None:
        if prefix.count("/") > MAX_DEPTH:
            raise InputError(f"{self.root}: folders are nested more than {MAX_DEPTH} deep")
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            raise InputError(f"{self.root / prefix}: {error.strerror}") from None
        for entry in entries:
            if entry.name.startswith(".") or entry.name in _NEVER_TESTS:
                continue
            real = os.path.realpath(entry.path) if entry.is_symlink() else entry.path
            if real in self._excluded:
                self.is_shared = True
                self.withheld.append(prefix + entry.name)
            elif entry.is_file():
                self._paths[prefix + entry.name] = None
            elif self._is_worth_entering(entry, prefix):
                self._list(entry.path, f"{prefix}{entry.name}/")
            if len(self._paths) > MAX_FILES:
                raise InputError(f"{self.root}: holds more than the limit of {MAX_FILES:,} files")

    def _is_worth_entering(self, entry: os.DirEntry[str], prefix: str) -> bool:
        is_beside = (
            prefix != self._way and self._way.startswith(prefix) if self._way else not prefix
        )
        on_the_way = self._way.startswith(f"{prefix}{entry.name}/")
        words = re.findall(r"[\w-]+", entry.name)
        if (
            is_beside
            and not on_the_way
            and self._named is not None
            and not self._named.issuperset(words)
        ):
            self.unentered.update(words)
            return False
        is_environment = os.path.exists(os.path.join(entry.path, "pyvenv.cfg"))
        return entry.is_dir(follow_symlinks=False) and not is_environment

    def _read(self, path: Path) -> bytes:
        try:
            with path.open("rb") as file:
                data = file.read(min(path.stat().st_size, MAX_FILE_BYTES) + 1)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        self._total += len(data)
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES >> 20} MB")
        if self._total > MAX_TOTAL_BYTES:
            raise InputError(f"{self.root}: the tests hold more than {MAX_TOTAL_BYTES >> 20} MB")
        return data


class Source(NamedTuple):
    """What the reader of each format is given."""

    folder: Folder
    only: str | None  # the file that was named, if not the whole folder
    submission: Path | None
    module: str | None  # as the course set it

    def candidates(self, *suffixes: str) -> list[str]:
        paths = self.folder if self.only is None else [self.only]
        return [path for path in paths if path.lower().endswith(suffixes)]
