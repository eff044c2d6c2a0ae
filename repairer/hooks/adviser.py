"""The supervised process. It prints each advice as it has it, so a later hang loses nothing."""

import contextlib
import math
import os
import pickle
import signal
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from repairer.core.assignment import Assignment
from repairer.core.cache import content_key
from repairer.core.deadline import Deadline
from repairer.core.errors import InputError, OutOfTime, RepairerError
from repairer.core.hints import Hint
from repairer.core.record import Repair
from repairer.engine.engine import Engine
from repairer.engine.loading import read_work
from repairer.engine.options import Options
from repairer.engine.teaching import build_ladder
from repairer.feedback import fixes_of, read_feedback
from repairer.hooks.advice import Advice, Request
from repairer.submissions.reading import check_submission
from repairer.submissions.submission import Submission

_SEARCH_SHARE = 0.75  # of the time left; the rest turns the patch into hints
_SHARE_BEFORE_MODEL = 0.5
_WORK_SHARE = 0.95  # the rest gets the answer out
_NO_MODEL = "the model did not answer, so the hint comes from search alone"


def main() -> None:
    request: Request = pickle.load(sys.stdin.buffer)
    _become_expendable(request.deadline)
    with open(os.dup(1), "w") as supervisor:
        os.dup2(2, 1)  # whatever a library prints is no advice
        for advice in _advise_or_explain(request):
            print(advice.to_line(), file=supervisor, flush=True)


def _become_expendable(deadline: Deadline) -> None:
    """The kernel ends us if the supervisor cannot, and before the grader if memory runs out."""
    if hasattr(signal, "alarm"):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(math.ceil(deadline.seconds_left) + 1)
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")


def _advise_or_explain(request: Request) -> Iterator[Advice]:
    try:
        check_submission(request.file)
        for path in request.manifest.paths.values():
            if not path.exists():
                raise InputError(f"{path}: no such file or folder")
    except InputError as error:
        yield Advice(problem=str(error))
        return
    try:
        if request.feedback is not None:
            read_feedback(request.feedback)
    except InputError as error:  # which may quote the file
        yield Advice(problem="the feedback file cannot be read", detail=str(error))
        return
    try:
        yield from _advise(request)
    except OutOfTime:
        yield Advice(problem="the time limit passed")
    except RepairerError as error:
        yield Advice(problem="the tests could not be run; try `repair check`", detail=str(error))


def _advise(request: Request) -> Iterator[Advice]:
    """Search goes first and alone, so that no failure of a model can cost the student a hint."""
    options, deadline = request.options, _share(request.deadline, _WORK_SHARE)
    has_model = bool(options.model or options.base_url)
    assignment, submission = read_work(request.manifest, request.file)
    with Engine(assignment, _no_model(options)) as engine:
        assignment = _hide_tests(engine, request)
        limit = _share(deadline, _SHARE_BEFORE_MODEL) if has_model else deadline
        record = engine.repair(submission, _share(limit, _SEARCH_SHARE))
        advice = _advice(request, engine, submission, record, limit)
        if not (advice.hints and has_model):
            yield advice
            return
        yield replace(advice, problem=_NO_MODEL)  # true until the next one takes its place
    with Engine(assignment, options) as engine:
        second = record  # a model that --proposers leaves out still words the questions
        if options.uses_model:
            second = engine.repair(submission, _share(deadline, _SEARCH_SHARE))
        if _size(second) < _size(record):
            yield _advice(request, engine, submission, second, deadline)
        elif failures := _new_complaints(record, second):
            yield replace(advice, problem=_NO_MODEL, detail=failures[0])
        elif second is record or not second.deadline_hit:
            yield _advice(request, engine, submission, record, deadline)


def _advice(
    request: Request, engine: Engine, submission: Submission, record: Repair, deadline: Deadline
) -> Advice:
    if record.status == "already_correct":
        return Advice()
    if record.error:
        raise RepairerError(record.error)
    if missing := [warning for warning in record.warnings if "--python" in warning]:
        # The grader may well have the package, and then the hint would blame the student for us.
        return Advice(problem="a package is missing; see --python", detail=missing[0])
    ladder = build_ladder(engine, submission, record, deadline)
    if not ladder.hints:
        raise OutOfTime
    hints = _with_feedback(request, ladder.hints, submission, record)
    if not hints:
        return Advice(problem="the instructor's feedback holds this hint back")
    program = content_key(submission.source, submission.helpers)[:16]
    patch = record.partial or record
    advice = Advice(hints, ladder.bug or "", program, patch.diff or "", patch is not record)
    if ladder.review and ladder.review.error:
        return replace(
            advice, problem="the model did not word the hint", detail=ladder.review.error
        )
    return advice


def _with_feedback(
    request: Request, hints: tuple[Hint, ...], submission: Submission, record: Repair
) -> tuple[Hint, ...]:
    """The instructor's words come first, at every level."""
    if request.feedback is None:
        return hints
    fixes = fixes_of(submission, record)
    chosen = read_feedback(request.feedback).for_program(fixes, request.assignment)
    return (*(Hint(1, text) for text in chosen.texts), *chosen.kept(hints))


def _hide_tests(engine: Engine, request: Request) -> Assignment:
    prepared = engine.prepared
    if request.visibility.hidden:
        prepared.discover(request.deadline)  # until then, a case may stand for several tests
        prepared.close()
        suite = request.visibility.applied_to(prepared.assignment.suite)
        prepared.assignment = replace(prepared.assignment, suite=suite)
    return prepared.assignment


def _no_model(options: Options) -> Options:
    others = tuple(name for name in options.proposers or () if name != "model")
    return replace(options, model=None, base_url=None, proposers=others or None)


def _new_complaints(first: Repair, second: Repair) -> list[str]:
    return [
        text for text in (second.error, *second.warnings) if text and text not in first.warnings
    ]


def _size(record: Repair) -> tuple[bool, int, bool, int]:
    """The more tests a patch passes the better, and agreeing with the reference beats size."""
    patch = record.partial or record
    passed = record.partial.passed if record.partial else 0
    disagrees = record.agrees_with_reference is False
    return record.diff is None, -passed, disagrees, patch.edit_distance or 0


def _share(deadline: Deadline, share: float) -> Deadline:
    return Deadline.after(deadline.seconds_left * share)
