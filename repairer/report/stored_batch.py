"""A whole batch, as every file that is written from it sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from repairer.core.batch import AssignmentSummary
from repairer.feedback import GroupNote, SavedFeedback, StudentNote, fixes_of
from repairer.report.student_result import StudentResult
from repairer.report.term import Estimate, estimate_mastery, weakest_first


@dataclass(frozen=True)
class StoredBatch:
    rows: Sequence[StudentResult]
    mastery: Sequence[Mapping[str, Estimate]]  # for each row
    summaries: Mapping[str, AssignmentSummary] = field(default_factory=dict)
    feedback: SavedFeedback = field(default_factory=SavedFeedback)

    @classmethod
    def of(
        cls,
        rows: Sequence[StudentResult],
        summaries: Mapping[str, AssignmentSummary] | None = None,
        feedback: SavedFeedback | None = None,
    ) -> "StoredBatch":
        """Gives each row its fixes, the notes that apply to it, and its hints in their order."""
        saved = (feedback or SavedFeedback()).for_assignments(assignments_of(rows))
        mastery = estimate_mastery(rows)
        completed = []
        for row, known in zip(rows, mastery, strict=True):
            fixes = fixes_of(row.submission, row.record) if row.submission else ()
            chosen = saved.exactly_for(fixes, row.assignment, row.student.id, row.digest)
            completed.append(replace(weakest_first(row, known), fixes=fixes, chosen=chosen))
        return cls(completed, mastery, summaries or {}, saved)

    def unused_notes(self) -> list[GroupNote | StudentNote]:
        """Such as one on a fix that nobody needs any more, or on a submission since replaced."""
        used: set[object] = {row.chosen.own for row in self.rows}
        used |= {note for row in self.rows for _, notes in row.chosen.groups for note in notes}
        notes: list[GroupNote | StudentNote] = [*self.feedback.groups, *self.feedback.students]
        return [note for note in notes if note not in used]


def assignments_of(rows: Sequence[StudentResult]) -> list[str]:
    return list(dict.fromkeys(row.assignment for row in rows))
