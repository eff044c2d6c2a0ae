"""Rows made up for the report, with no program run."""

from repairer.core.batch import Extras, QuestionPoints
from repairer.core.hints import Hint
from repairer.core.record import Diagnosis, Mistake, Repair, TestCounts
from repairer.report.student_result import StudentResult
from repairer.submissions.course_systems import Student
from repairer.submissions.submission import Submission

OFF_BY_ONE, NO_COLON = Mistake("off_by_one", "boundaries", 1), Mistake("missing_colon", "syntax", 1)
POINTS = Extras((QuestionPoints("q1", 6, 2, 6), QuestionPoints("q2", 4, 0, 4)))


def row(id, name="", *, assignment="week 1", code="", mistake=OFF_BY_ONE, edits=1, **fields):
    source = f"print(n + 1)\n{code}"
    mistakes = fields.pop("mistakes", (mistake,))
    diagnosis = Diagnosis("logic", "logic", None, name, ("logic",), mistakes=mistakes)
    fields = {"repaired_source": source.replace("+ 1", "+ 2"), "edit_distance": edits, **fields}
    status = fields.pop("status", "repaired")
    if status != "repaired":
        fields |= {"repaired_source": None, "edit_distance": None}
    if status == "already_correct":
        diagnosis = Diagnosis("none", "none", None, "", ())
    record = Repair(f"{id}.py", status, TestCounts(4, 1, 4), diagnosis, **fields)
    submission = Submission.from_text(record.submission, source)
    hints = (Hint(1, f"Why? {name}"),) * (status != "already_correct")
    return StudentResult(assignment, Student(id, name), submission, record, hints, extras=POINTS)
