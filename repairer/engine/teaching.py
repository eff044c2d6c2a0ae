"""From a submission and its record to the hints that its author may read."""

from dataclasses import replace

from repairer.core.deadline import Deadline
from repairer.core.hints import Hint, Ladder, Review
from repairer.core.record import Diagnosis, Repair
from repairer.engine.engine import Engine
from repairer.engine.explainer import PatchExplainer
from repairer.engine.interpreter import room_to_recurse
from repairer.hints import ladder
from repairer.hints.choosing import choose_bug
from repairer.hints.evidence import describe
from repairer.hints.leaks import Secrets
from repairer.hints.tutor import Tutor
from repairer.submissions.submission import Submission


def build_ladder(
    engine: Engine,
    submission: Submission,
    record: Repair,
    deadline: Deadline | None = None,
    *,
    with_model: bool = True,
) -> Ladder:
    """`record` is what `engine.repair` gave for this submission, so there is no second search.

    A deadline that passes, or a sandbox or model that fails, gives plainer hints and no exception.
    """
    first = record.diagnosis
    if first is None or first.label == "none":
        return Ladder(diagnosis=first)
    deadline = deadline or Deadline.after(engine.options.seconds)
    with room_to_recurse():
        explainer = PatchExplainer(engine.prepared, submission, record, deadline)
        assignment = engine.prepared.assignment
        secrets = Secrets(submission.source, explainer.patched, assignment)
        bug = choose_bug(submission.source, first, explainer.findings, explainer)
        if secrets.leak_in(ladder.example_of(bug)):  # a program can print what it should not know
            bug = replace(bug, example=None)
        review = None
        if with_model and engine.model is not None:
            tutor = Tutor(engine.model, bug, assignment.statement, secrets, deadline)
            review = tutor.review(engine.options.seed)
        return Ladder(
            _hints(bug, review, submission),
            ladder.fingerprint(bug),
            explainer.completed(first).mistakes,
            _for_student(first, explainer, secrets),
            review,
        )


def _hints(bug: ladder.Bug, review: Review | None, submission: Submission) -> tuple[Hint, ...]:
    def name_line(number: int) -> str:
        line, cell, _ = submission.place(number)
        return f"line {line}" + (f" of cell {cell}" if cell else "")

    draft = review.accepted if review else None
    questions = draft.questions if draft else (ladder.question(bug),)
    place = submission.place(bug.line) if bug.line else ()
    return (
        Hint(1, " ".join((ladder.example_of(bug), *questions))),
        Hint(2, ladder.place(bug, name_line), *place),
        Hint(3, ladder.change(bug, name_line), *place),
    )


def _for_student(diagnosis: Diagnosis, explainer: PatchExplainer, secrets: Secrets) -> Diagnosis:
    """The record's message may come from a process that had already met the hidden tests."""
    again = [
        error.message for error in explainer.findings.errors[:1] if error.label == diagnosis.label
    ]
    if not any(case.hidden for case in explainer.cases):
        again = [diagnosis.message]
    safe = (message for message in again if not secrets.leak_in(message))
    message = next(safe, describe(None, diagnosis.label))
    return replace(diagnosis, message=message, errors=(), mistakes=())  # those are levels 2 and 3
