"""What an instructor chose to say, and which of it is for one program."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from repairer.core.hints import Hint
from repairer.feedback.fixes import Fix


@dataclass(frozen=True)
class GroupNote:
    """For everyone who needs one fix, or else for everyone who made one named mistake."""

    assignment: str = ""
    fix: str = ""
    mistake: str = ""
    text: str = ""
    hints: bool = True  # whether ours go out too
    credit: float | None = None  # the percentage given of what the fix would win back


@dataclass(frozen=True)
class StudentNote:
    assignment: str = ""
    id: str = ""
    name: str = ""  # only for whoever reads the file
    program: str = ""  # a digest: what was said of one submission is not said of the next
    text: str = ""
    hints: bool = True
    mark: float | None = None

    def is_about(self, program: str) -> bool:
        return self.program in ("", program)


@dataclass(frozen=True)
class Chosen:
    """The notes that apply to one program."""

    groups: tuple[tuple[Fix, tuple[GroupNote, ...]], ...] = ()  # for each fix, its own note first
    own: StudentNote = StudentNote()

    @property
    def texts(self) -> tuple[str, ...]:
        written = (self.own.text, *(note.text for _, notes in self.groups for note in notes))
        return tuple(dict.fromkeys(filter(None, map(str.strip, written))))

    def kept(self, hints: Sequence[Hint]) -> tuple[Hint, ...]:
        """With one group's hints held back, a ladder stays only if it points at another fix."""
        held = [fix for fix, notes in self.groups if not all(note.hints for note in notes)]
        elsewhere = {place for fix, _ in self.groups if fix not in held for place in fix.places}
        stays = not held or any((hint.line, hint.cell, hint.path) in elsewhere for hint in hints)
        return tuple(hints) if stays and self.own.hints else ()

    def mark(self, before: float, after: float) -> float:
        """The grader's points plus credit. A patch's fixes share what it wins back equally."""
        if self.own.mark is not None:
            return self.own.mark
        credits = [
            next((note.credit for note in notes if note.credit is not None), 0)
            for fix, notes in self.groups
            if fix.hunks
        ]
        return before + (after - before) * sum(credits) / (100 * len(credits) or 1)


@dataclass(frozen=True)
class SavedFeedback:
    groups: tuple[GroupNote, ...] = ()
    students: tuple[StudentNote, ...] = ()

    def for_program(
        self, fixes: Sequence[Fix], assignment: str = "", student: str = "", program: str = ""
    ) -> Chosen:
        saved = self.for_assignments([assignment])
        return saved.exactly_for(fixes, assignment, student, program)

    def for_assignments(self, names: Sequence[str]) -> "SavedFeedback":
        """A lone assignment is named after its download, so a file on one fits any name."""
        [*ours] = {note.assignment for note in self.groups} | {n.assignment for n in self.students}
        if len(names) != 1 or len(ours) != 1 or ours == list(names):
            return self
        return SavedFeedback(
            tuple(replace(note, assignment=names[0]) for note in self.groups),
            tuple(replace(note, assignment=names[0]) for note in self.students),
        )

    def exactly_for(
        self, fixes: Sequence[Fix], assignment: str, student: str, program: str
    ) -> Chosen:
        def notes(fix: Fix) -> tuple[GroupNote, ...]:
            keys = [(fix.key, ""), *(("", name) for name in fix.mistakes)]
            found = (self._groups.get((scope, *key)) for key in keys for scope in (assignment, ""))
            return tuple(dict.fromkeys(filter(None, found)))

        own = self._students.get((assignment, student)) or self._students.get(("", student))
        is_current = own is not None and own.is_about(program)
        groups = tuple((fix, notes(fix)) for fix in fixes)
        return Chosen(groups, own) if own and is_current else Chosen(groups)

    @cached_property
    def _groups(self) -> dict[tuple[str, str, str], GroupNote]:
        return {(note.assignment, note.fix, note.mistake): note for note in self.groups}

    @cached_property
    def _students(self) -> dict[tuple[str, str], StudentNote]:
        return {(note.assignment, note.id): note for note in self.students}
