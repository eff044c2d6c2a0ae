"""The files that a suite is made of."""

import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from repairer.core.errors import InputError
from repairer.source.decoding import decode

MAX_FILES = 20_000
MAX_FILE_BYTES = 16 << 20
MAX_TOTAL_BYTES = 48 << 20
MAX_DEPTH = 16

_NEVER_TESTS = frozenset({"__pycache__", "__MACOSX", "node_modules", "site-packages"})
_HIDDEN_FOLDERS = frozenset({"secret", "hidden"})


class Folder(Mapping[str, bytes]):
    """A folder's files by relative path. Each is read when first asked for."""

    def __init__(self, root: Path, exclude: Collection[Path] = ()) -> None:
        self.root = root
        self._excluded = {path.resolve() for path in exclude}
        self._content: dict[str, bytes] = {}
        self._total = 0
        self._paths: dict[str, None] = {}
        self._list(root.resolve(), "")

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
        try:
            return decode(self[path]).text
        except InputError as error:
            if str(error).startswith(str(self.root)):
                raise
            raise InputError(f"{self.root / path}: {error}") from None

    def _list(self, folder: Path, prefix: str) -> None:
        if prefix.count("/") > MAX_DEPTH:
            raise InputError(f"{self.root}: folders are nested more than {MAX_DEPTH} deep")
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            raise InputError(f"{self.root / prefix}: {error.strerror}") from None
        for entry in entries:
            path = Path(entry.path)
            if entry.name.startswith(".") or entry.name in _NEVER_TESTS:
                continue
            if (path.resolve() if entry.is_symlink() else path) in self._excluded:
                continue
            if entry.is_dir(follow_symlinks=False):
                if not (path / "pyvenv.cfg").exists():
                    self._list(path, f"{prefix}{entry.name}/")
            elif entry.is_file():
                self._paths[prefix + entry.name] = None
            if len(self._paths) > MAX_FILES:
                raise InputError(f"{self.root}: more than {MAX_FILES:,} files; name the tests' own")

    def _read(self, path: Path) -> bytes:
        try:
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        self._total += len(data)
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"{path}: larger than {MAX_FILE_BYTES >> 20} MB")
        if self._total > MAX_TOTAL_BYTES:
            raise InputError(f"{self.root}: the tests hold more than {MAX_TOTAL_BYTES >> 20} MB")
        return data


def is_hidden(path: str) -> bool:
    *folders, name = path.lower().split("/")
    words = name.replace("-", "_").replace(".", "_").split("_")
    return not _HIDDEN_FOLDERS.isdisjoint([*folders, *words])
