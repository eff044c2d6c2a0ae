"""One student's submission to one assignment, with all that a batch found out about it."""

from dataclasses import dataclass

from repairer.core.hints import Hint
from repairer.core.record import Mistake, Repair
from repairer.submissions.layouts import Student
from repairer.submissions.submission import Submission


@dataclass(frozen=True)
class StudentResult:
    assignment: str
    student: Student
    submission: Submission | None  # None where no program could be read
    record: Repair
    hints: tuple[Hint, ...] = ()
    retryable: bool = False  # something failed on our side, so the next run does it again

    @property
    def mistakes(self) -> tuple[Mistake, ...]:
        return self.record.diagnosis.mistakes if self.record.diagnosis else ()
