"""What a worker finds out about a program once it has its record."""

from dataclasses import replace

from repairer.core.batch import Extras, QuestionPoints, StoredLadder
from repairer.core.deadline import Deadline
from repairer.core.errors import OutOfTime, SandboxError
from repairer.core.faults import contained
from repairer.core.hints import Ladder
from repairer.core.points import score_questions
from repairer.core.record import Counterexample, Repair, is_undecodable
from repairer.core.verdict import Outcome, Verdict
from repairer.engine.engine import Engine, Examination, first_counterexample
from repairer.engine.interpreter import room_to_recurse
from repairer.engine.teaching import build_ladder, build_ladders
from repairer.submissions.submission import Submission

_GENERATED_STEPS = 200_000  # so that an endless loop does not cost the time limit on every input
_LONGEST_INPUT = 1000  # characters; nobody would paste a longer one into their tests


class RememberingEngine(Engine):
    """Counting points needs the verdict that the repair began with, which can take seconds."""

    _last: tuple[Submission, Examination] | None = None

    def examine(self, submission: Submission, deadline: Deadline) -> Examination:
        if self._last is None or self._last[0] is not submission:
            self._last = submission, super().examine(submission, deadline)
        return self._last[1]


def find_extras(
    engine: Engine, submission: Submission, record: Repair, model_hints: bool
) -> Extras:
    """A fault in any of these must not cost the patch."""
    extras = Extras()
    if record.diagnosis is None or record.status == "error":
        return extras
    with contained("the hints"):
        extras = _hints(engine, submission, record, model_hints)
    deadline = Deadline.after(engine.options.seconds)
    try:
        with contained("the points"), room_to_recurse():
            extras = replace(extras, questions=_points(engine, submission, record, deadline))
            extras = replace(extras, caught_by=_caught_by(engine, submission, record, deadline))
    except OutOfTime:
        pass  # no points are better than wrong ones
    except SandboxError:
        engine.prepared.close()  # the next submission gets a new one
    return extras


def _hints(engine: Engine, submission: Submission, record: Repair, model_hints: bool) -> Extras:
    deadline = Deadline.after(engine.options.seconds)
    ladders = list(build_ladders(engine, submission, record, deadline, every_concept=True))
    review = None
    if model_hints and ladders:  # only the first, as each costs three requests or more
        ladders[0] = build_ladder(engine, submission, record, deadline)
        review = ladders[0].review
    accepted = review.accepted is not None if review and review.drafts else None
    return Extras(ladders=tuple(map(_stored, ladders)), hint_accepted=accepted)


def _stored(ladder: Ladder) -> StoredLadder:
    attempted = {one.concept for one in ladder.mistakes if one.name != "unwritten_function"}
    return StoredLadder(
        ladder.hints, ladder.question, ladder.concept * (ladder.concept in attempted)
    )


def _points(
    engine: Engine, submission: Submission, record: Repair, deadline: Deadline
) -> tuple[QuestionPoints, ...]:
    cases, before, _ = engine.examine(submission, deadline)
    runner = engine.prepared.runner(submission.helpers)
    if is_undecodable(record):
        before = Verdict((Outcome("raised"),) * len(cases))
    after = before
    if record.status == "repaired":
        after = Verdict((Outcome("passed"),) * len(cases))
    elif record.partial:
        after = runner.confirm(submission.with_patch(record.partial).source, deadline=deadline)
    scores = zip(score_questions(cases, before), score_questions(cases, after), strict=True)
    return tuple(QuestionPoints(a.question, a.points, a.earned, b.earned) for a, b in scores)


def _caught_by(
    engine: Engine, submission: Submission, record: Repair, deadline: Deadline
) -> tuple[Counterexample, ...]:
    """The record has one such input, and to choose the best tests to add we need them all."""
    if record.status != "already_correct" or record.counterexample is None:
        return ()
    generated = engine.prepared.extra_cases(deadline).generated
    cases = [case for case in generated if not case.doubtful and len(case.given) <= _LONGEST_INPUT]
    runner = engine.prepared.runner(submission.helpers)
    [verdict] = runner.screen([submission.source], cases, steps=_GENERATED_STEPS, deadline=deadline)
    found = (
        first_counterexample([case], Verdict((outcome,)))
        for case, outcome in zip(cases, verdict.outcomes, strict=True)
        if outcome.result != "timeout"
    )
    return tuple(replace(one, actual=one.actual[:_LONGEST_INPUT]) for one in found if one)
