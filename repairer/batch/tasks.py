"""The work that a worker is given. A task travels as a pickle, and needs no path or shared disk."""

import pickle
import time
from dataclasses import dataclass, replace
from functools import cache
from importlib import metadata
from typing import Generic, NamedTuple, Protocol, TypeVar

from repairer.batch.duplicates import adapt
from repairer.batch.extras import RememberingEngine, find_extras
from repairer.batch.privacy import BUDGET_SPENT, BatchModel
from repairer.core.assignment import Assignment
from repairer.core.cache import content_key
from repairer.core.deadline import Deadline
from repairer.core.errors import InputError, OutOfTime, SandboxError
from repairer.core.faults import collecting_faults
from repairer.core.protocols import Usage
from repairer.core.record import Repair, TestCounts
from repairer.engine.engine import Engine
from repairer.engine.interpreter import room_to_recurse
from repairer.engine.options import Options
from repairer.store import Result
from repairer.submissions.submission import Submission

Answer = TypeVar("Answer", covariant=True)

_PREPARING_SECONDS = 600.0
_GRADING_STEPS = 200_000  # a slower program is still judged in full, and only lends no code
_LEEWAY_SECONDS = 60.0


@cache
def version() -> str:
    return metadata.version("repairer")


class WorkerSetup(NamedTuple):
    """An assignment and the options, pickled once and sent to each worker once."""

    key: str
    payload: bytes | None  # left out where the worker is thought to have it

    @classmethod
    def of(cls, assignment: Assignment, options: Options, names: tuple[str, ...]) -> "WorkerSetup":
        payload = pickle.dumps((version(), assignment, options, names))
        return cls(content_key(payload), payload)


def open_engine(payload: bytes) -> Engine:
    theirs, assignment, options, names = pickle.loads(payload)
    if theirs != version():
        raise InputError(f"a worker has repairer {version()}, and this machine has {theirs}")
    engine = RememberingEngine(assignment, options)
    if engine.model is not None:
        engine.model = BatchModel(engine.model, names)
    return engine


class Task(Protocol, Generic[Answer]):
    @property
    def seconds(self) -> float:
        """A worker that is silent for longer than this is stuck."""

    def run(self, engine: Engine) -> Answer: ...


@dataclass(frozen=True)
class PrepareTask:
    """Runs alone before the rest: it shows up a bad set-up, and fills the cache for the others."""

    generate: bool
    seconds: float = _PREPARING_SECONDS + _LEEWAY_SECONDS

    def run(self, engine: Engine) -> str | None:
        _prepare(engine, self.generate)
        return engine.isolation_note()


@dataclass(frozen=True)
class GradeTask:
    """Which programs pass on the fast path, and so may lend code to the others."""

    submissions: tuple[Submission, ...]
    each: float

    @property
    def seconds(self) -> float:
        return _PREPARING_SECONDS + self.each * len(self.submissions)

    def run(self, engine: Engine) -> list[bool]:
        _prepare(engine, generate=False)
        return [self._passes(engine, submission) for submission in self.submissions]

    def _passes(self, engine: Engine, submission: Submission) -> bool:
        try:
            [verdict] = engine.prepared.runner(submission.helpers).screen(
                [submission.source],
                engine.prepared.assignment.suite.cases,
                patience=1,
                steps=_GRADING_STEPS,
                deadline=Deadline.after(self.each),
            )
        except OutOfTime:
            return False
        return verdict.passed


@dataclass(frozen=True)
class RepairTask:
    """Programs that differ only in comments and spacing. The first is searched for them all."""

    submissions: tuple[Submission, ...]
    each: float
    model_hints: bool = False
    tokens: int | None = None  # that the model may use

    @property
    def seconds(self) -> float:
        return _PREPARING_SECONDS + (3 * self.each + _LEEWAY_SECONDS) * len(self.submissions)

    def run(self, engine: Engine) -> list[Result]:
        _prepare(engine, generate=True)  # outside any one submission's time limit
        if isinstance(engine.model, BatchModel):
            engine.model.allow(self.tokens)
        first, *duplicates = self.submissions
        result = _repair(engine, first, self.model_hints)
        rest = (_repair(engine, one, self.model_hints, (first, result)) for one in duplicates)
        return [result, *rest]


def failure(cause: str, *, retryable: bool) -> Result:
    return Result(Repair("", "error", TestCounts(0, 0, 0), None, error=cause), retryable=retryable)


def _prepare(engine: Engine, generate: bool) -> None:
    deadline = Deadline.after(_PREPARING_SECONDS)
    try:
        with room_to_recurse():
            engine.prepared.validate_tests(deadline)
            if generate:
                engine.prepared.extra_cases(deadline)
    except OutOfTime:
        raise SandboxError(f"preparing the tests took over {_PREPARING_SECONDS:.0f} s") from None


def _repair(
    engine: Engine,
    submission: Submission,
    model_hints: bool,
    first: tuple[Submission, Result] | None = None,
) -> Result:
    """`first` is a duplicate of this program, and what became of it."""
    model = engine.model if isinstance(engine.model, BatchModel) else None
    started, before = time.monotonic(), model.usage if model else Usage()
    try:
        record = first and adapt(engine, submission, first[0], first[1].record)
        record = record or engine.repair(submission)
    except InputError as error:
        return failure(str(error), retryable=False)
    seconds = time.monotonic() - started
    with collecting_faults() as warnings:
        extras = find_extras(engine, submission, record, model_hints)
    faults, after = (sorted(model.faults), model.usage) if model else ([], before)
    # The search reports a fault that it could not get past. The hints report none.
    cuts = [one for one in faults if one in (BUDGET_SPENT, *record.warnings) or model_hints]
    record = replace(
        record,
        submission="",
        diff=None,
        partial=record.partial and replace(record.partial, diff=None),
        warnings=tuple(dict.fromkeys((*record.warnings, *warnings.values(), *cuts))),
        model_tokens=after.tokens - before.tokens,  # with its hints', and without a duplicate's
        model_seconds=round(after.seconds - before.seconds, 2),
    )
    hints = extras.ladders[0].hints if extras.ladders else ()
    retryable = record.status == "error" or bool(cuts)
    return Result(record, hints, retryable, replace(extras, seconds=seconds))
