"""From a submission and its record to the hints that its author may read."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

from repairer.core.deadline import Deadline
from repairer.core.errors import OutOfTime, SandboxError
from repairer.core.faults import contained
from repairer.core.hints import Hint, Ladder, Review, Wording
from repairer.core.record import Diagnosis, Repair, is_undecodable
from repairer.core.suite import Case
from repairer.diagnosis.syntax import foreign_operator
from repairer.engine.engine import Engine
from repairer.engine.explainer import PatchExplainer
from repairer.engine.interpreter import room_to_recurse
from repairer.hints import ladder
from repairer.hints.agenda import Topic, agenda, more
from repairer.hints.bug import Bug, fingerprint
from repairer.hints.evidence import with_evidence
from repairer.hints.examples import Failing, describe, failures
from repairer.hints.leaks import Secrets
from repairer.hints.observations import Weight
from repairer.hints.tutor import Tutor
from repairer.mistakes import KINDS
from repairer.source.parsing import syntax_error
from repairer.source.program import read
from repairer.submissions.submission import Submission

_MOST_LADDERS = 8  # more than a student takes in from one file of feedback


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
    found = build_ladders(engine, submission, record, deadline, with_model=with_model, most=1)
    return found[0] if found else Ladder(diagnosis=record.diagnosis)


def build_ladders(
    engine: Engine,
    submission: Submission,
    record: Repair,
    deadline: Deadline | None = None,
    *,
    with_model: bool = False,
    every_concept: bool = False,
    most: int = _MOST_LADDERS,
) -> tuple[Ladder, ...]:
    """One for each failing question, in the order to teach them.

    With `every_concept`, those follow that could be taught first instead, on another concept.
    """
    if record.diagnosis is None or record.diagnosis.label == "none":
        return ()
    if is_undecodable(record):  # nothing else can be tried until that is done
        first = replace(record.diagnosis, errors=(), mistakes=())
        text = f"{first.path}: {first.message}" if first.path else first.message
        return (Ladder((Hint(1, text),), "encoding", diagnosis=first),)
    deadline = deadline or Deadline.after(engine.options.seconds)
    with room_to_recurse():
        teacher = _Teacher(engine, submission, record, record.diagnosis, deadline)
        return tuple(islice(teacher.ladders(with_model, every_concept), most))


class _Teacher:
    def __init__(
        self,
        engine: Engine,
        submission: Submission,
        record: Repair,
        first: Diagnosis,
        deadline: Deadline,
    ) -> None:
        self._engine, self._first, self._deadline = engine, first, deadline
        self._submission, self._assignment = submission, engine.prepared.assignment
        self._explainer = PatchExplainer(engine.prepared, submission, record, deadline)
        self._secrets = Secrets(submission.source, self._explainer.patched, self._assignment)

    def ladders(self, with_model: bool, every_concept: bool) -> Iterator[Ladder]:
        explainer, told = self._explainer, set()
        topics = agenda(
            self._submission.source,
            self._first,
            explainer.findings,
            explainer,
            patched=explainer.patched,
            unwritten=explainer.record.unwritten,
            generated=self._generated_failures,
            every_concept=every_concept,
        )
        for topic in topics:
            bug = self._with_evidence(topic.bug)
            if (key := fingerprint(bug)) not in told:  # one bug can fail several questions
                told.add(key)
                yield self._ladder(topic._replace(bug=bug), with_model)

    def _is_safe(self, text: str) -> bool:
        return self._secrets.leak_in(text, ours=True) is None

    def _with_evidence(self, bug: Bug) -> Bug:
        if not self._is_safe(ladder.example_of(bug)):  # a program can print what it should not know
            return replace(bug, example=None)
        with contained("the evidence from the run"):
            return with_evidence(bug, self._explainer, self._is_safe)
        return bug

    def _generated_failures(self) -> list[Failing]:
        """For a program that fails only hidden tests, if the instructor allows it."""
        prepared, source = self._engine.prepared, self._submission.source
        if not self._assignment.hints.show_generated_inputs:
            return []
        try:
            made = prepared.extra_cases(self._deadline).generated
        except (OutOfTime, SandboxError):
            return []
        secret = {case.given.strip() for case in self._assignment.suite.cases if case.hidden}
        fair: list[Case] = [
            replace(case, hidden=False)
            for case in made
            if not case.doubtful and case.given.strip() not in secret
        ]
        verdict = self._explainer.verdict_on(source, fair)
        return failures(fair, verdict) if verdict else []

    def _ladder(self, topic: Topic, with_model: bool) -> Ladder:
        bug, engine, review = topic.bug, self._engine, None
        wording = self._wording(bug)
        if with_model and engine.model is not None and not (wording.question or wording.off):
            statement = self._assignment.statement
            tutor = Tutor(engine.model, bug, statement, self._secrets, self._deadline)
            review = tutor.review(engine.options.seed)
        return Ladder(
            self._hints(topic, wording, review),
            fingerprint(bug),
            self._completed.mistakes,
            self._for_student,
            review,
            topic.question if self._is_safe(topic.question) else "",
            KINDS[bug.mistake].concept if bug.mistake in KINDS else "",
        )

    def _wording(self, bug: Bug) -> Wording:
        """The teacher's, for the mistake that is named or else for the one that was seen."""
        seen = bug.observation
        names = [bug.mistake, *([seen.mistake] if seen and seen.weight >= Weight.SUSPECT else [])]
        own = (
            one for name in names for one in self._assignment.hints.wording if one.mistake == name
        )
        return next(own, Wording(bug.mistake))

    def _hints(self, topic: Topic, wording: Wording, review: Review | None) -> tuple[Hint, ...]:
        bug, name_line = topic.bug, self._explainer.name_line
        example = ladder.example_of(bug)
        remaining = topic.remaining or more(bug.other_places, "thing to fix", "things to fix")
        if wording.off:
            return (Hint(1, f"{example} {remaining}".rstrip()),)
        draft = review.accepted if review else None
        asked = " ".join(draft.questions) if draft else wording.question or ladder.question(bug)
        trial, closing = ladder.idea(bug, name_line)
        idea = f"{trial if self._is_safe(trial) else ''} {closing}".lstrip()
        place: tuple[Any, ...] = ()
        if bug.line:
            place = (*self._submission.place(bug.line), *_columns(bug))
        return (
            Hint(1, f"{example} {asked} {remaining}".rstrip()),
            Hint(2, ladder.place(bug, name_line), *place),
            Hint(3, wording.idea or idea, *place),
        )

    @cached_property
    def _completed(self) -> Diagnosis:
        return self._explainer.with_findings(self._first)

    @cached_property
    def _for_student(self) -> Diagnosis:
        """The record's message may come from a process that had already met the hidden tests."""
        first, explainer = self._first, self._explainer
        again = [one.message for one in explainer.findings.errors[:1] if one.label == first.label]
        if not any(case.hidden for case in explainer.cases):
            again.append(first.message)
        message = next(filter(self._is_safe, again), describe(None, first.label))
        return replace(first, message=message, errors=(), mistakes=())  # those are levels 2 and 3


def _columns(bug: Bug) -> tuple[int, int] | tuple[()]:
    """The part of its line that failed or was seen, counted from 1, with the end left out."""
    program, seen = read(bug.source), bug.observation
    if program is None:
        if foreign := foreign_operator(bug.source.split("\n")[(bug.line or 1) - 1]):
            return foreign[0][0] + 1, foreign[0][1] + 1
        error = syntax_error(bug.source)
        if error is None or not error.offset or not error.lineno == error.end_lineno == bug.line:
            return ()
        return error.offset, max(error.end_offset or 0, error.offset + 1)
    node = seen.node if seen else None
    if not isinstance(node, ast.expr) or not node.lineno == node.end_lineno == bug.line:
        return ()
    margin = program.line_start(node.lineno) - 1
    return program.start(node) - margin, program.end(node) - margin
