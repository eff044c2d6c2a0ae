"""From a submission and its record to the hints that its author may read."""

from dataclasses import replace

from repairer.core.deadline import Deadline
from repairer.core.hints import Hint, Ladder
from repairer.core.record import Repair
from repairer.engine.engine import Engine, room_to_recurse
from repairer.engine.inquiry import Inquiry
from repairer.hints import ladder
from repairer.hints.choosing import choose_bug
from repairer.hints.leaks import Secrets
from repairer.submissions.submission import Submission


def build_ladder(
    engine: Engine, submission: Submission, record: Repair, deadline: Deadline | None = None
) -> Ladder:
    """`record` is what `engine.repair` gave for this submission, so there is no second search.

    A deadline that passes, or a sandbox or model that fails, gives plainer hints and no exception.
    """
    if record.diagnosis is None or record.diagnosis.label == "none":
        return Ladder()
    deadline = deadline or Deadline.after(engine.options.seconds)
    with room_to_recurse():
        inquiry = Inquiry(engine.bench, submission, record, deadline)
        bug = choose_bug(submission.source, record.diagnosis, inquiry.findings, inquiry)
        secrets = Secrets(submission.source, inquiry.patched, engine.bench.assignment)
        hints = _hints(bug, submission, secrets)
        return Ladder(hints, ladder.fingerprint(bug), inquiry.mistakes)


def _hints(bug: ladder.Bug, submission: Submission, secrets: Secrets) -> tuple[Hint, ...]:
    def name_line(number: int) -> str:
        line, cell = submission.place(number)
        return f"line {line}" + (f" of cell {cell}" if cell else "")

    if secrets.leak_in(ladder.example_of(bug)):  # a program can print what it should not know
        bug = replace(bug, example=None)
    place = submission.place(bug.line) if bug.line else ()
    return (
        Hint(1, f"{ladder.example_of(bug)} {ladder.question(bug)}"),
        Hint(2, ladder.place(bug, name_line), *place),
        Hint(3, ladder.change(bug, name_line), *place),
    )
