"""A folder or a zip as a list of files. Nothing is unpacked to disk, or read until it is wanted."""

import contextlib
import io
import os
import re
import stat
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from repairer.core.errors import InputError
from repairer.submissions import limits

CLUTTER = frozenset({"__pycache__", "__MACOSX", "site-packages", "node_modules", "venv"})
_ESCAPES = re.compile(r"^/|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)")
_UTF8_NAME = 0x800  # a zip entry's flag


class File(NamedTuple):
    path: str  # within the export. A folder's ends in "/", so that an empty one still shows
    size: int = 0
    load: Callable[[], bytes] = bytes

    @classmethod
    def holding(cls, path: str, data: bytes) -> "File":
        return cls(path, len(data), lambda: data)

    def read(self, limit: int) -> bytes:
        if self.size > limit:
            raise InputError(f"{self.path}: is larger than the limit of {limit // 10**6} MB")
        try:
            return self.load()
        except Exception as error:  # every decompressor has errors of its own
            raise InputError(f"{self.path}: cannot be read: {_cause(error)}") from None


Files = Mapping[str, File]  # by path from the student's own folder, or from the export's


def list_folder(path: Path, exclude: Collection[Path] = (), *, linked_files: bool = False) -> Files:
    """One person's folder. A link could name any file, so it counts only where that is trusted."""
    excluded = {os.path.realpath(one) for one in exclude}
    found = _walk(path, excluded, lambda _, entry: linked_files and os.path.isfile(entry))
    return {
        file.path: file._replace(path=os.path.join(path, file.path))
        for file in _within_limit(str(path), found)
        if not file.path.endswith("/")
    }


@contextlib.contextmanager
def open_export(path: Path, exclude: Collection[Path] = ()) -> Iterator[list[File]]:
    """`exclude` names what may lie in the folder and is no student's, such as the tests."""
    if os.path.isdir(path):
        # A link within a student's folder is theirs and could name any file, so it is left out.
        found = _walk(path, {os.path.realpath(p) for p in exclude}, lambda prefix, _: not prefix)
        yield _within_limit(str(path), found)
    elif os.path.isfile(path):
        with _open_zip(str(path), path) as archive:
            yield _list_zip(str(path), archive, limits.EXPORT_BYTES, "")
    else:
        raise InputError(f"{path}: no such folder or zip")


def unzip(file: File) -> list[File]:
    """A student's own zip. The paths of its files go on from its own."""
    archive = _open_zip(file.path, io.BytesIO(file.read(limits.UPLOAD_BYTES)))
    return _list_zip(file.path, archive, limits.UPLOAD_BYTES, f"{file.path}/")


def _walk(
    top: Path, excluded: set[str], follows: Callable[[str, os.DirEntry[str]], bool]
) -> Iterator[File]:
    waiting = [(str(top), "")]
    while waiting:
        folder, prefix = waiting.pop()
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            if not prefix:
                raise InputError(f"{top}: {_cause(error)}") from None
            continue
        for entry in entries:
            if _is_clutter(entry.name) or (entry.is_symlink() and not follows(prefix, entry)):
                continue
            if excluded and os.path.realpath(entry.path) in excluded:
                continue
            path = prefix + os.fsencode(entry.name).decode(errors="backslashreplace")
            if os.path.isdir(entry):
                if os.path.exists(os.path.join(entry.path, "pyvenv.cfg")):
                    continue
                waiting.append((entry.path, f"{path}/"))
                yield File(f"{path}/")
            elif os.path.isfile(entry):
                yield File(path, entry.stat().st_size, Path(entry.path).read_bytes)


def _open_zip(name: str, source: Path | IO[bytes]) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source)
    except OSError as error:
        raise InputError(f"{name}: {_cause(error)}") from None
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise InputError(f"{name}: is not a zip, or is damaged or cut short") from None


def _list_zip(name: str, archive: zipfile.ZipFile, limit: int, prefix: str) -> list[File]:
    if sum(entry.file_size for entry in archive.infolist()) > limit:
        raise InputError(f"{name}: inflates past the limit of {limit // 10**6:,} MB")

    def files() -> Iterator[File]:
        for entry in archive.infolist():
            path = _entry_name(entry).replace("\\", "/").removeprefix("./")
            if _ESCAPES.search(path):
                raise InputError(f"{name}: holds {path!r}, which would land outside its folder")
            is_link = stat.S_ISLNK(entry.external_attr >> 16)
            if path and not is_link and not any(map(_is_clutter, path.split("/"))):
                yield File(prefix + path, entry.file_size, partial(_inflate, archive, entry))

    return _within_limit(name, files())


def _inflate(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Asking for no more than the stated size bounds the memory, should the zip have lied."""
    if entry.flag_bits & 1:
        raise ValueError("it needs a password")
    with archive.open(entry) as stream:
        return stream.read(entry.file_size + 1)


def _entry_name(entry: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 and does not say so."""
    with contextlib.suppress(UnicodeError):
        if not entry.flag_bits & _UTF8_NAME:
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _within_limit(name: str, files: Iterator[File]) -> list[File]:
    found = []
    for file in files:
        found.append(file)
        if len(found) > limits.EXPORT_FILES:
            raise InputError(f"{name}: holds more than the limit of {limits.EXPORT_FILES:,} files")
    return sorted(found, key=lambda file: file.path)


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER


def _cause(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()
