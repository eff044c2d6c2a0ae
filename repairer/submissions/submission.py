"""A student's file: the program in it, and the way back from a patched program to a file."""

import importlib.util
import os
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import NamedTuple

from repairer.core.record import PartialRepair, Repair, is_undecodable
from repairer.source.decoding import Decoded, decode
from repairer.source.diffs import unified_diff
from repairer.source.project import header
from repairer.submissions import limits
from repairer.submissions.archives import File
from repairer.submissions.coding_line import declare_as, declare_utf8
from repairer.submissions.files import read_bytes
from repairer.submissions.helpers import Helpers
from repairer.submissions.notebook import Notebook

_MARK = "\ufeff"
_HEADER = header("").rstrip("\n")


class Place(NamedTuple):
    """A line as the student's editor numbers it."""

    line: int
    cell: int | None = None
    path: str | None = None


class SavedPatch(NamedTuple):
    repaired_source: str | None
    files: dict[str, str] | None
    diff: str


@dataclass(frozen=True)
class Submission:
    name: str
    file: Decoded
    notebook: Notebook | None = None
    helpers: Helpers = ()
    is_missing: bool = field(default=False, kw_only=True)  # from a project, whose tests import it

    @classmethod
    def from_text(cls, name: str, text: str) -> "Submission":
        mark = _MARK.encode() if text.startswith(_MARK) else b""
        return cls.from_decoded(name, Decoded(text.removeprefix(_MARK), mark=mark))

    @classmethod
    def from_decoded(cls, name: str, file: Decoded, *, may_be_blank: bool = False) -> "Submission":
        notebook = Notebook(name, file.text) if _is_notebook(name) else None
        submission = cls(name, file, notebook)
        limits.check_size(name, submission.source, may_be_blank=may_be_blank)
        return submission

    @property
    def source(self) -> str:
        """The program to run and patch, with "\\n" line ends."""
        text = self.notebook.source if self.notebook else declare_utf8(self.file.text)
        return text.replace(_HEADER, _HEADER.replace(":", ";"))  # which would start another file

    @property
    def parts(self) -> tuple["Submission", ...]:
        """Each file that a patch may change."""
        return (self,)

    def is_header(self, line: int) -> bool:
        """Whether a line of `source` only names a file, and so is never shown."""
        return False

    @property
    def lines(self) -> list[str]:
        """The lines of `source`, as the student wrote them."""
        if self.notebook:
            return [line.saved for line in self.notebook.lines]
        return self.file.text.removesuffix("\n").split("\n")

    def place(self, line: int) -> Place:
        if self.notebook is None:
            return Place(line)
        found = self.notebook.lines[max(1, min(line, len(self.notebook.lines))) - 1]
        return Place(found.number, found.cell)

    def patched(self, source: str) -> "Submission":
        """The same file, saved in the same way, holding another program."""
        notebook = self.notebook
        text = notebook.with_source(source) if notebook else declare_as(self.file.text, source)
        data = self.file.encode(text).removeprefix(self.file.mark)
        return self.with_text(data.decode(self.file.encoding))

    def with_text(self, saved: str) -> "Submission":
        """The same file with other contents, such as a record's `repaired_source`."""
        file = replace(self.file, saved=saved)
        return replace(self, file=file, notebook=self.notebook and Notebook(self.name, file.text))

    def with_patch(self, patch: Repair | PartialRepair) -> "Submission":
        """As a record's whole or partial patch leaves it."""
        if patch.repaired_source is None:
            return self
        after = self.with_text(patch.repaired_source)
        return after.decodable() if is_undecodable(patch) else after

    def decodable(self) -> "Submission":
        """Itself if Python can decode it, and otherwise saved as UTF-8."""
        try:
            if not self.notebook:
                importlib.util.decode_source(self.to_bytes())
        except (SyntaxError, ValueError, LookupError):
            return replace(self, file=Decoded(declare_utf8(self.file.saved)))
        return self

    def as_patch(self, source: str) -> SavedPatch:
        """The fields of a record that say how this submission becomes `source`."""
        patched = self.patched(source)
        return SavedPatch(patched.file.saved, None, self.diff(patched))

    def to_bytes(self) -> bytes:
        return self.file.mark + self.file.saved.encode(self.file.encoding, "backslashreplace")

    def diff(self, other: "Submission") -> str:
        mark = _MARK if self.file.mark else ""  # to git, it is part of the first line
        diff = unified_diff(mark + self.file.saved, mark + other.file.saved, _diff_path(self.name))
        return "--- /dev/null\n" + diff.partition("\n")[2] if diff and self.is_missing else diff

    def patch_file(self, other: "Submission") -> bytes:
        """The diff in the file's own encoding, so that `git apply` takes it."""
        own = self.file.encoding
        *headers, body = self.diff(other).split("\n", 2)
        encoding = "utf-8" if own.startswith(("utf-8", "utf-16")) else own
        header = "".join(f"{line}\n" for line in headers).encode()
        return header + body.encode(encoding, "backslashreplace")


def read_program(path: str | Path) -> Submission:
    name = os.fspath(path)
    return Submission.from_decoded(name, decode(read_bytes(path, _size_limit(name))))


def read_file(file: File, *, may_be_blank: bool = False) -> Submission:
    decoded = decode(file.read(_size_limit(file.path)))
    return Submission.from_decoded(file.path, decoded, may_be_blank=may_be_blank)


def _size_limit(name: str) -> int:
    return limits.NOTEBOOK_BYTES if _is_notebook(name) else limits.TEXT_FILE_BYTES


def _is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def _diff_path(name: str) -> str:
    """Git refuses a path that is absolute or climbs, so such a file goes by its name alone."""
    path = PurePath(os.path.relpath(name) if os.path.isabs(name) else os.path.normpath(name))
    return path.name if ".." in path.parts else path.as_posix()
