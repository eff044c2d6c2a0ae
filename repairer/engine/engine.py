"""One assignment, opened once, repairing any number of submissions in turn."""

import importlib
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from repairer.core.assignment import Assignment
from repairer.core.cache import Cache, content_key
from repairer.core.deadline import Deadline
from repairer.core.errors import OutOfTime, SandboxError
from repairer.core.faults import collecting_faults
from repairer.core.protocols import Model, Usage
from repairer.core.record import Counterexample, Diagnosis, Repair, TestCounts
from repairer.core.suite import Case
from repairer.core.verdict import Verdict
from repairer.diagnosis import diagnose, diagnose_syntax
from repairer.engine.interpreter import room_to_recurse, seldom_collecting
from repairer.engine.options import PROPOSERS, Options, cache_folder
from repairer.engine.prepared import ExtraCases, PreparedAssignment
from repairer.engine.projects import fitted_to
from repairer.engine.records import with_result
from repairer.engine.undecodable import as_saved
from repairer.engine.validate_tests import refuse_broken_tests, variation_warnings
from repairer.source.project import split_files
from repairer.submissions import limits
from repairer.submissions.submission import Submission

Progress = Callable[[int, int | None], None]  # candidates tested, and the best distance so far


class Examination(NamedTuple):
    """A submission as it stands."""

    cases: tuple[Case, ...]
    verdict: Verdict
    diagnosis: Diagnosis


class Engine:
    """A context manager. No record depends on which submissions came before it."""

    def __init__(self, assignment: Assignment, options: Options | None = None) -> None:
        self.options = options or Options()
        self.cache = Cache(cache_folder())
        self.prepared = PreparedAssignment(assignment, self.options, self.cache)
        self._suite_seconds = 0.0  # that the latest submission took under the suite's own runner

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *exception: object) -> None:
        self.prepared.close()

    @cached_property
    def model(self) -> Model | None:
        """It writes hints even where --proposers keeps it out of the search."""
        if not (self.options.model or self.options.base_url):
            return None
        from repairer.llm import open_model

        return open_model(
            self.options.model,
            self.options.base_url,
            cache=self.cache,
            cache_folder=cache_folder(),
            progress=sys.stderr.isatty(),
        )

    @property
    def _usage(self) -> Usage:
        model = vars(self).get("model")  # a correct program does not open it
        return model.usage if model else Usage()

    def isolation_note(self) -> str | None:
        """What the isolation lacks, the first time that this user meets it, and never again."""
        lacking = self.prepared.runner().isolation.lacking
        if lacking is None or self.cache.get("said", content_key(lacking)):
            return None
        self.cache.put("said", content_key(lacking), True)
        return f"{lacking}. --require-isolation refuses to run like this."

    def examine(self, submission: Submission, deadline: Deadline) -> Examination:
        """Runs the tests. Raises `OutOfTime`, `SandboxError`, or `InputError` for the set-up."""
        source = submission.source
        limits.check_nesting(submission.name, source)
        self.prepared.validate_tests(deadline)
        runner, cases = (
            self.prepared.runner(submission.helpers),
            self.prepared.assignment.suite.cases,
        )
        verdict = None
        if all(case.kind != "native" for case in cases):
            (verdict,) = runner.screen([source], cases, deadline=deadline)
        self._suite_seconds = 0.0
        # The suite's own runner has the last word, but would spend seconds on each endless loop.
        if verdict is None or not _times_out(verdict):
            started = time.monotonic()
            verdict = runner.confirm(source, deadline=deadline)
            self._suite_seconds = 0.0 if _times_out(verdict) else time.monotonic() - started
        refuse_broken_tests(cases, verdict)
        return Examination(cases, verdict, _located(diagnose(source, cases, verdict), submission))

    def repair(
        self,
        submission: Submission,
        deadline: Deadline | None = None,
        progress: Progress | None = None,
    ) -> Repair:
        """Running out of time and a broken sandbox or model are records. Bad input raises."""
        deadline = deadline or Deadline.after(self.options.seconds)
        record = Repair(submission.name, "not_repaired", TestCounts(0, 0, 0), None)
        faults: dict[str, str] = {}
        before = self._usage
        try:
            with room_to_recurse(), seldom_collecting(), collecting_faults() as faults:
                self.prepared.runner()
                importlib.import_module("repairer.search")  # while the sandbox starts
                from repairer.engine.explainer import PatchExplainer

                cases, verdict, diagnosis = self.examine(submission, deadline)
                counts = TestCounts(len(cases), verdict.passes, verdict.passes)
                record = replace(record, tests=counts, diagnosis=diagnosis)
                warnings = _missing_packages(verdict, submission) + variation_warnings(verdict)
                record = replace(record, warnings=warnings)
                if verdict.passed:
                    record = replace(record, status="already_correct")
                    record = self._compare(submission, record, deadline)
                else:
                    record = self._search(submission, record, verdict, deadline, progress)
                    explainer = PatchExplainer(self.prepared, submission, record, deadline, verdict)
                    record = explainer.explained(diagnosis)
        except OutOfTime:
            record = replace(record, deadline_hit=True)
        except SandboxError as error:
            self.prepared.close()  # the next submission gets a new one
            if record.status == "already_correct":
                record = replace(record, warnings=(*record.warnings, str(error)))
            else:
                record = replace(record, status="error", error=str(error))
        if record.diagnosis is None:
            unread = diagnose_syntax(submission.source)
            record = replace(
                record,
                tests=TestCounts(len(self.prepared.assignment.suite.cases), 0, 0),
                diagnosis=unread and _located(unread, submission),
            )
        return replace(
            as_saved(record, submission, self.prepared.assignment.suite),
            model_tokens=self._usage.tokens - before.tokens,
            model_seconds=round(self._usage.seconds - before.seconds, 2),
            set_aside=tuple(case.name for case in self.prepared.set_aside),
            warnings=self.prepared.assignment.warnings + record.warnings + tuple(faults.values()),
        )

    def _compare(self, submission: Submission, record: Repair, deadline: Deadline) -> Repair:
        """A program can pass the tests and still be wrong, which its instructor wants to know."""
        assignment = self.prepared.assignment
        if assignment.reference is None and not assignment.peers:
            return record
        generated = [c for c in self.prepared.extra_cases(deadline).generated if not c.doubtful]
        if not generated:
            return record
        runner = self.prepared.runner(submission.helpers)
        (verdict,) = runner.screen([submission.source], generated, patience=1, deadline=deadline)
        found = first_counterexample(generated, verdict)
        return replace(record, agrees_with_reference=found is None, counterexample=found)

    def _search(
        self,
        submission: Submission,
        record: Repair,
        verdict: Verdict,
        deadline: Deadline,
        progress: Progress | None,
    ) -> Repair:
        from repairer.engine.proposers import build_proposers
        from repairer.search import SearchContext, search

        try:  # a patch checked on the tests alone is better than none
            extra = self.prepared.extra_cases(deadline.earlier_by(deadline.seconds_left / 2))
        except OutOfTime:
            extra, record = ExtraCases(), replace(record, deadline_hit=True)
        source, options = submission.source, self.options
        assignment = fitted_to(self.prepared.assignment, submission)
        runner = self.prepared.runner(submission.helpers)
        proposers = build_proposers(
            source,
            assignment,
            runner,
            self.model,
            names=options.proposers or PROPOSERS,
            effort=options.effort,
            seed=options.seed,
            deadline=deadline,
        )
        context = SearchContext(
            submission=source,
            verdict=verdict,
            assignment=assignment,
            runner=runner,
            proposers=proposers,
            generated=extra.generated,
            unlabelled=extra.unlabelled,
            effort=options.effort,
            deadline=deadline,
            suite_seconds=self._suite_seconds,
            embedded_model=self.model is not None and self.model.embedded,
            progress=progress,
        )
        names = tuple(dict.fromkeys(proposer.name for proposer in proposers))
        return with_result(replace(record, proposers=names), search(context), submission)


def first_counterexample(cases: Sequence[Case], verdict: Verdict) -> Counterexample | None:
    for case, outcome in zip(cases, verdict.outcomes, strict=True):
        if outcome.result not in ("passed", "skipped"):
            failure = outcome.failure
            crash = failure and ": ".join((*failure.classes[:1], failure.message))
            return Counterexample(case.given, case.expected, crash or outcome.actual)
    return None


def _times_out(verdict: Verdict) -> bool:
    return any(outcome.result == "timeout" for outcome in verdict.outcomes)


def _missing_packages(verdict: Verdict, submission: Submission) -> tuple[str, ...]:
    """The import may be right, and the interpreter not the course's."""
    paths = split_files(submission.source)
    own = {part for path in paths for part in path.removesuffix(".py").split("/")}
    failures = (outcome.failure for outcome in verdict.outcomes if outcome.failure)
    missing = [failure.message for failure in failures if "ModuleNotFoundError" in failure.classes]
    missing = [text for text in missing if "." not in text]  # else its package was found
    missing = [text for text in missing if own.isdisjoint(text.split("'")[1:2])]
    return tuple(f"{text}. If the course has it, give --python PATH" for text in missing[:1])


def _located(diagnosis: Diagnosis, submission: Submission) -> Diagnosis:
    if diagnosis.line is None:
        return diagnosis
    place = submission.place(diagnosis.line)
    return replace(diagnosis, line=place.line, cell=place.cell, path=place.path)
