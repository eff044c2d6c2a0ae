"""A submission of several files: the one text that is searched, and the way back to the files."""

import base64
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from repairer.core.record import PartialRepair, Repair, is_undecodable
from repairer.source.decoding import Decoded, decode
from repairer.source.project import header, join_files, split_files
from repairer.submissions.helpers import Helpers
from repairer.submissions.submission import Place, SavedPatch, Submission

_STORED = b"\0project\n"  # no program starts with a NUL


@dataclass(frozen=True)
class Project(Submission):
    """Each member is named by its path within the folder, and kept by its path for the tests."""

    members: tuple[tuple[str, Submission], ...] = ()

    @classmethod
    def of(cls, name: str, members: Mapping[str, Submission], helpers: Helpers = ()) -> "Project":
        joined = join_files({path: member.source for path, member in members.items()})
        return cls(name, Decoded(joined), None, helpers, tuple(sorted(members.items())))

    @property
    def source(self) -> str:
        return self.file.saved

    @property
    def parts(self) -> tuple[Submission, ...]:
        return tuple(member for _, member in self.members)

    @property
    def lines(self) -> list[str]:
        return [text for text, _ in self._rows]

    def place(self, line: int) -> Place:
        return self._rows[max(1, min(line, len(self._rows))) - 1][1]

    def is_header(self, line: int) -> bool:
        return self._rows[line - 1][0] + "\n" in {header(path) for path, _ in self.members}

    def patched(self, source: str) -> "Project":
        before, after = split_files(self.source), split_files(source)
        members = dict(self.members)
        for path, member in self.members:
            if (text := after.get(path, before[path])) != before[path]:
                unfinished = before[path] != member.source  # its last line has no end
                members[path] = member.patched(text.removesuffix("\n") if unfinished else text)
        return Project.of(self.name, members, self.helpers)

    def with_patch(self, patch: Repair | PartialRepair) -> "Project":
        files = patch.files or {}
        members = {
            path: member.with_text(files[member.name]) if member.name in files else member
            for path, member in self.members
        }
        if files and is_undecodable(patch):
            members = {path: member.decodable() for path, member in members.items()}
        return Project.of(self.name, members, self.helpers)

    def as_patch(self, source: str) -> SavedPatch:
        patched = self.patched(source)
        files = {new.name: new.file.saved for _, new in self.changed(patched)}
        return SavedPatch(None, files, self.diff(patched))

    def changed(self, other: Submission) -> Iterator[tuple[Submission, Submission]]:
        """Each file that differs, before and after."""
        pairs = zip(self.parts, other.parts, strict=True)
        return ((old, new) for old, new in pairs if old.file != new.file)

    def diff(self, other: Submission) -> str:
        return "".join(old.diff(new) for old, new in self.changed(other))

    def patch_file(self, other: Submission) -> bytes:
        return b"".join(old.patch_file(new) for old, new in self.changed(other))

    def to_bytes(self) -> bytes:
        """For `restore`."""
        rows = [
            (path, member.name, base64.b64encode(member.to_bytes()).decode(), member.is_missing)
            for path, member in self.members
        ]
        return _STORED + json.dumps(rows).encode()

    @cached_property
    def _rows(self) -> list[tuple[str, Place]]:
        rows = []
        for path, member in self.members:
            rows.append((header(path).rstrip("\n"), Place(1, None, member.name)))
            for number, text in enumerate(member.lines if member.source else (), 1):
                rows.append((text, member.place(number)._replace(path=member.name)))
        return rows


def restore(name: str, content: bytes) -> Submission:
    """A file or a project from its `to_bytes`, without its helpers."""
    if not content.startswith(_STORED):
        return Submission.from_decoded(name, decode(content))
    members = {
        path: replace(
            Submission.from_decoded(own, decode(base64.b64decode(data)), may_be_blank=True),
            is_missing=is_missing,
        )
        for path, own, data, is_missing in json.loads(content.removeprefix(_STORED))
    }
    return Project.of(name, members)
