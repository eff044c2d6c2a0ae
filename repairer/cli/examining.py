"""What `diagnose` and `hint` both do first: repair the submission, and show nothing of that."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from repairer.cli.endings import command_deadlines, hard_stop
from repairer.cli.progress import ProgressLine
from repairer.cli.shared import manifest_from, options_from
from repairer.core.deadline import Deadline
from repairer.core.errors import OutOfTime, SandboxError
from repairer.core.record import Diagnosis, Repair
from repairer.engine.engine import Engine
from repairer.engine.loading import read_work
from repairer.submissions.reading import check_submission
from repairer.submissions.submission import Submission

_SHARE_KEPT_BACK = 0.15  # of the time, for what follows the search


class Examined(NamedTuple):
    engine: Engine
    submission: Submission
    record: Repair
    diagnosis: Diagnosis
    deadline: Deadline


@contextlib.contextmanager
def examined(file: str, shared: Mapping[str, Any]) -> Iterator[Examined]:
    """Raises if the program could not even be judged, since then there is nothing to say."""
    options = options_from(shared)
    deadline, limit = command_deadlines(options.seconds)
    manifest = manifest_from(shared)
    check_submission(file)
    with hard_stop(limit):
        assignment, submission = read_work(manifest, file)
    kept_back = _SHARE_KEPT_BACK * deadline.seconds_left
    with Engine(assignment, options) as engine:
        with ProgressLine(shared=options.embeds_model), hard_stop(limit.earlier_by(kept_back)):
            record = engine.repair(submission, deadline.earlier_by(kept_back))
        if record.diagnosis is None:
            raise SandboxError(record.error) if record.error else OutOfTime()
        yield Examined(engine, submission, record, record.diagnosis, deadline)
