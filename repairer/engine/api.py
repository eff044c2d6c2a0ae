"""The one-call form of the engine."""

import os
from collections.abc import Mapping

from repairer.core.assignment import Assignment
from repairer.core.deadline import Deadline
from repairer.core.hints import Hint
from repairer.core.record import Repair
from repairer.engine.engine import Engine
from repairer.engine.options import Options
from repairer.engine.teaching import build_ladder
from repairer.submissions.reading import from_texts, read_submission
from repairer.submissions.submission import Submission

Source = str | Mapping[str, str | bytes] | os.PathLike[str]


def repair(
    source: Source,
    assignment: Assignment,
    options: Options | None = None,
    *,
    name: str = "student.py",
) -> Repair:
    """Diagnoses a program and finds its smallest patch.

    `source` is the program's text, a project's files by path, or a `Path` to a file or folder.
    `name` goes into the record and the diff; if it ends in `.ipynb`, `source` is a notebook's JSON.
    Raises `InputError` if the text or the set-up cannot be used. A failure of the sandbox or of
    a model is a record whose status is `error`.
    """
    with Engine(assignment, options) as engine:
        return engine.repair(_submission(source, name, assignment))


def hint(
    source: Source,
    assignment: Assignment,
    options: Options | None = None,
    *,
    name: str = "student.py",
) -> tuple[Hint, ...]:
    """Levels 1 to 3, which a student may read. It takes and raises what `repair` does.

    There are none for a correct program, or one that could not be judged in time.
    """
    submission = _submission(source, name, assignment)
    with Engine(assignment, options) as engine:
        deadline = Deadline.after(engine.options.seconds)
        record = engine.repair(submission, deadline.earlier_by(deadline.seconds_left / 4))
        return build_ladder(engine, submission, record, deadline).hints


def _submission(source: Source, name: str, assignment: Assignment) -> Submission:
    if isinstance(source, str):
        return Submission.from_text(name, source)
    if isinstance(source, Mapping):
        return from_texts(name, source, assignment)
    return read_submission(os.fspath(source), assignment=assignment)
