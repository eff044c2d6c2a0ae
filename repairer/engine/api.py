"""The one-call form of the engine."""

from repairer.core.assignment import Assignment
from repairer.core.record import Repair
from repairer.engine.engine import Engine
from repairer.engine.options import Options
from repairer.submissions.submission import Submission


def repair(
    source: str, assignment: Assignment, options: Options | None = None, *, name: str = "student.py"
) -> Repair:
    """Diagnoses a program and finds its smallest patch.

    `name` goes into the record and the diff; if it ends in `.ipynb`, `source` is a notebook's JSON.
    Raises `InputError` if the text or the set-up cannot be used. A failure of the sandbox or of
    a model is a record whose status is `error`.
    """
    with Engine(assignment, options) as engine:
        return engine.repair(Submission.from_text(name, source))
