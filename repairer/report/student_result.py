"""One student's submission to one assignment, with all that a batch found out about it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from repairer.core.batch import Extras, StoredLadder
from repairer.core.cache import content_key
from repairer.core.hints import Hint
from repairer.core.record import Mistake, Repair
from repairer.feedback import Chosen, Fix
from repairer.feedback.fixes import sure_mistakes
from repairer.submissions.course_systems import Student
from repairer.submissions.submission import Submission

_DIGEST_DIGITS = 12


class Points(NamedTuple):
    total: float
    before: float
    after: float


@dataclass(frozen=True)
class StudentResult:
    assignment: str
    student: Student
    submission: Submission | None  # None where no program could be read
    record: Repair
    hints: tuple[Hint, ...] = ()  # the ladder to climb first
    retryable: bool = False  # something failed on our side, so the next run does it again
    extras: Extras = field(default_factory=Extras)
    fixes: tuple[Fix, ...] = ()
    chosen: Chosen = field(default_factory=Chosen)  # the instructor's notes that apply
    platform: str = ""
    download_name: str = ""

    @property
    def mistakes(self) -> tuple[Mistake, ...]:
        return sure_mistakes(self.record)

    @property
    def ladders(self) -> tuple[StoredLadder, ...]:
        """The first for each failing question. An older batch stored only `hints`."""
        by_question: dict[str, StoredLadder] = {}
        for ladder in self.extras.ladders or [StoredLadder(self.hints)] * bool(self.hints):
            by_question.setdefault(ladder.question, ladder)
        return tuple(by_question.values())

    @property
    def patched(self) -> Submission | None:
        """With its patch, whole or partial, if it has one."""
        return self.submission and self.submission.with_patch(self.record.partial or self.record)

    @property
    def edit_distance(self) -> int | None:
        return (self.record.partial or self.record).edit_distance

    @property
    def points(self) -> Points | None:
        questions = ((one.points, one.before, one.after) for one in self.extras.questions)
        sums = [sum(column) for column in zip(*questions, strict=True)]
        return Points(*sums) if sums else None

    @property
    def mark(self) -> float | None:
        """What the grader gave, with whatever the instructor has added. Never a patch's points."""
        points = self.points
        return self.chosen.mark(points.before, points.after) if points else self.chosen.own.mark

    @property
    def digest(self) -> str:
        """Tells this submission from the student's next."""
        return content_key(self.submission and self.submission.source)[:_DIGEST_DIGITS]


def people_of(rows: Sequence[StudentResult]) -> list[int]:
    """A number for each row's student, the same across assignments.

    Moodle gives a student a new id for each assignment, so an unshared name counts first.
    """
    uses = Counter((row.assignment, row.student.name) for row in rows)
    shared = {name for (_, name), count in uses.items() if count > 1} | {""}
    by_id: dict[str, int] = {}
    by_name: dict[str, int] = {}
    people = []
    for index, (id, name) in enumerate(row.student for row in rows):
        person = by_id.get(id, index)
        if name not in shared:
            person = by_name.setdefault(name, person)
        by_id.setdefault(id, person)
        people.append(person)
    return people
