"""The one-call form of the engine."""

from repairer.core.assignment import Assignment
from repairer.core.deadline import Deadline
from repairer.core.hints import Hint
from repairer.core.record import Repair
from repairer.engine.engine import Engine
from repairer.engine.options import Options
from repairer.engine.teaching import build_ladder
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


def hint(
    source: str, assignment: Assignment, options: Options | None = None, *, name: str = "student.py"
) -> tuple[Hint, ...]:
    """Levels 1 to 3, which a student may read. It takes and raises what `repair` does.

    There are none for a correct program, or one that could not be judged in time.
    """
    submission = Submission.from_text(name, source)
    with Engine(assignment, options) as engine:
        deadline = Deadline.after(engine.options.seconds)
        record = engine.repair(submission, deadline.earlier_by(deadline.seconds_left / 4))
        return build_ladder(engine, submission, record, deadline).hints
