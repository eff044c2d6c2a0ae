"""Running a program with parts of its patch, to find every error and name every mistake."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from repairer.core.deadline import Deadline
from repairer.core.errors import OutOfTime, RepairerError, SandboxError
from repairer.core.record import Diagnosis, FoundError, Mistake, Repair
from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Trace, Verdict
from repairer.diagnosis.findings import Findings, investigate
from repairer.diagnosis.reading import read_through
from repairer.diagnosis.static import unbound_names
from repairer.engine.prepared import PreparedAssignment
from repairer.mistakes import CONCEPTS
from repairer.source.parsing import syntax_error
from repairer.submissions.submission import Submission

_MOST_RUNS = 30
_MOST_NATIVE_RUNS = 8  # each takes a test runner's time
_FEW_STEPS = 3000  # half a patch often loops for ever, and most right programs need fewer
_MOST_STEPS = 1_000_000
_HEADROOM = 10
_UNRUN = "No error shows in the text. With no tests, the program was not run."


class PatchExplainer:
    """One submission and its record. With no time or no sandbox, it finds less and never raises."""

    def __init__(
        self,
        prepared: PreparedAssignment,
        submission: Submission,
        record: Repair,
        deadline: Deadline,
        verdict: Verdict | None = None,
    ) -> None:
        self._prepared, self._deadline = prepared, deadline
        self.submission, self.record = submission, record
        self.cases = prepared.assignment.suite.cases
        native = any(case.kind == "native" for case in self.cases)
        self._runs_left = _MOST_NATIVE_RUNS if native else _MOST_RUNS
        self._verdicts = {} if verdict is None else {submission.source: verdict}

    @cached_property
    def patched(self) -> str:
        """With no repair, the likeliest reading still shows the parse errors."""
        if self.record.repaired_source is not None:
            return self.submission.with_text(self.record.repaired_source).source
        return self._reading()

    def _reading(self) -> str:
        source = self.submission.source
        return likeliest_reading(source) if self._deadline.seconds_left else source

    @cached_property
    def findings(self) -> Findings:
        source = self.submission.source
        verdict = None if syntax_error(source) else self.run(source)
        return investigate(
            source,
            self.patched,
            self.cases,
            verdict,
            self.run,
            rewrite=self.record.rewrite,
            plain_reading=self._reading if self.record.repaired_source else None,
        )

    def completed(self, first: Diagnosis) -> Diagnosis:
        return _completed(first, self.findings, self.submission)

    def explained(self, first: Diagnosis) -> Repair:
        """The record with its errors and mistakes. A fault in naming must not cost the patch."""
        try:
            return replace(self.record, diagnosis=self.completed(first))
        except RepairerError:
            raise
        except Exception as error:
            if sys.flags.dev_mode:
                raise
            warning = f"no mistakes named: internal {error!r}"
            warnings = dict.fromkeys((*self.record.warnings, warning))  # a twin's may have it
            return replace(self.record, diagnosis=first, warnings=tuple(warnings))

    def run(self, source: str) -> Verdict | None:
        if source not in self._verdicts and self._runs_left > 0:
            self._runs_left -= 1
            try:
                verdict = self._screen(source, _FEW_STEPS)
                slow = any(outcome.result == "timeout" for outcome in verdict.outcomes)
                if slow and self._fair_steps > _FEW_STEPS:
                    verdict = self._screen(source, self._fair_steps)
                self._verdicts[source] = verdict
            except (OutOfTime, SandboxError) as error:
                self._give_up(error)
        return self._verdicts.get(source)

    def trace(self, case: Case, watch: frozenset[int]) -> Trace | None:
        try:
            return self._trace(self.submission.source, [case], watch)[0]
        except (OutOfTime, SandboxError) as error:
            self._give_up(error)
            return None

    def _give_up(self, error: Exception) -> None:
        self._runs_left = 0
        if isinstance(error, SandboxError):
            self._prepared.close()  # the next submission gets a new one

    def _screen(self, source: str, steps: int) -> Verdict:
        self._deadline.check()
        runner = self._prepared.runner(self.submission.helpers)
        outcomes: dict[Case, Outcome] = {}
        # In separate processes, so that nothing from a hidden test can be printed on a visible one.
        for hidden in (False, True):
            if cases := [case for case in self.cases if case.hidden == hidden]:
                (verdict,) = runner.screen([source], cases, steps=steps, deadline=self._deadline)
                outcomes.update(zip(cases, verdict.outcomes, strict=True))
        return Verdict(tuple(outcomes[case] for case in self.cases))

    def _trace(
        self, source: str, cases: Sequence[Case], watch: frozenset[int] = frozenset()
    ) -> tuple[Trace, ...]:
        self._deadline.check()
        runner = self._prepared.runner(self.submission.helpers)
        return runner.trace(source, cases, watch=watch, steps=_MOST_STEPS, deadline=self._deadline)

    @cached_property
    def _fair_steps(self) -> int:
        if self.record.repaired_source is None:
            return _FEW_STEPS * _HEADROOM
        needed = max(trace.steps for trace in self._trace(self.patched, self.cases))
        return _HEADROOM * needed


def likeliest_reading(source: str) -> str:
    if syntax_error(source) is None:
        return source
    from repairer.proposers.syntax import readings

    return next((reading.source for reading in readings(source)), source)


def diagnose_statically(submission: Submission) -> Diagnosis:
    """What can be known with no tests."""
    source = submission.source
    readable = likeliest_reading(source)
    findings = investigate(source, readable, (), None, lambda text: None)
    version = read_through(source, readable).version
    errors = list(findings.errors)
    for error in unbound_names(version.source) if version else ():
        if version and (line := version.origin(error.line)):
            errors.append(replace(error, line=line))
    if not errors:
        return Diagnosis("none", "none", None, _UNRUN, ())
    first = replace(errors[0], **_place(errors[0].line, submission))
    return _completed(first, replace(findings, errors=tuple(errors)), submission)


def _completed(first: Diagnosis, findings: Findings, submission: Submission) -> Diagnosis:
    errors = [
        FoundError(error.label, message=error.message, **_place(error.line, submission))
        for error in findings.errors
    ]
    if not errors or errors[0].label != first.label:  # the program is not the same on every run
        errors.insert(0, FoundError(first.label, first.line, first.message, first.cell))
    mistakes = (
        Mistake(fault.name, CONCEPTS[fault.name], **_place(fault.line, submission))
        for fault in findings.faults
    )
    return replace(
        first,
        labels=tuple(dict.fromkeys(error.label for error in errors)),
        errors=tuple(dict.fromkeys(errors)),
        mistakes=tuple(dict.fromkeys(mistakes)),
    )


def _place(line: int | None, submission: Submission) -> dict[str, Any]:
    return submission.place(line)._asdict() if line else {"line": None, "cell": None}
