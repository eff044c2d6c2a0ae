"""Running a program with parts of its patch, to find every error and name every mistake."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from repairer.core.deadline import Deadline
from repairer.core.errors import OutOfTime, SandboxError
from repairer.core.faults import collecting_faults, contained
from repairer.core.record import Diagnosis, FoundError, Mistake, Repair
from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Trace, Verdict
from repairer.diagnosis.findings import Findings, investigate
from repairer.diagnosis.reading import read_through
from repairer.diagnosis.static import unbound_names
from repairer.engine.prepared import PreparedAssignment
from repairer.hints.observations import Run, crashed
from repairer.hints.observations.base import sentences
from repairer.hints.probes import with_probes
from repairer.hints.recording import read_recording
from repairer.mistakes import CONCEPTS
from repairer.source.parsing import syntax_error
from repairer.source.program import read
from repairer.submissions.submission import Submission

_MOST_RUNS = 30
_MOST_NATIVE_RUNS = 8  # each takes a test runner's time
_FEW_STEPS = 3000  # half a patch often loops for ever, and most right programs need fewer
_MOST_STEPS = 1_000_000
_WATCHED_STEPS = 20_000  # several times as many as a recording holds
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
        self._patch = record if record.status == "repaired" else record.partial
        self._watched: dict[tuple[str, Case], Run | None] = {}

    @cached_property
    def patched(self) -> str:
        """With no repair, the likeliest reading still shows the parse errors."""
        return self.submission.with_patch(self._patch).source if self._patch else self._reading()

    def _reading(self) -> str:
        source = self.submission.source
        return likeliest_reading(source) if self._deadline.seconds_left else source

    @cached_property
    def findings(self) -> Findings:
        source = self.submission.source
        verdict = None if syntax_error(source) else self.verdict(source)
        if verdict and (verdict.passed or verdict.passes > self.record.tests.passed_before > 0):
            verdict = self._under_the_runner(verdict)
        return investigate(
            source,
            self.patched,
            self.cases,
            verdict,
            self.verdict,
            rewrite=self.record.rewrite,
            doubtful=self.record.confidence == "low",
            plain_reading=self._reading if self._patch else None,
        )

    def _under_the_runner(self, verdict: Verdict) -> Verdict | None:
        """A lifted call gets fresh globals, and so hides state that leaks from call to call."""
        whole = {
            case.test_id or case: replace(
                case, kind="native", given=case.test_id, name=case.test_id, expected=""
            )
            if case.test_id
            else case
            for case in self.cases
        }
        if not any(case.test_id for case in self.cases):
            return verdict
        self.cases = tuple(whole.values())
        self._verdicts.clear()
        return self.verdict(self.submission.source)

    def with_findings(self, first: Diagnosis) -> Diagnosis:
        return _completed(first, self.findings, self.submission)

    def completed(self, first: Diagnosis) -> Diagnosis:
        completed = self.with_findings(first)
        if facts := self._values_at_the_crash():
            error, *others = completed.errors
            message = f"{first.message} {facts}"
            errors = (replace(error, message=f"{error.message} {facts}"), *others)
            return replace(completed, message=message, errors=errors)
        return completed

    def _values_at_the_crash(self) -> str:
        source, errors = self.submission.source, self.findings.errors
        verdict = self._verdicts.get(source)
        if verdict is None or not errors or errors[0].group != "explicit":
            return ""
        told = errors[0].message  # which quotes the exception of the first test that shows it
        for case, outcome in zip(self.cases, verdict.outcomes, strict=True):
            failure = outcome.failure
            if not case.hidden and failure and failure.lines and failure.line == errors[0].line:
                run = (
                    self.watch(case, outcome)
                    if failure.classes[:1] and failure.classes[0] in told
                    else None
                )
                seen = next(crashed(run), None) if run else None
                return sentences(seen.facts, seen.cause) if seen else ""
        return ""

    def explained(self, first: Diagnosis) -> Repair:
        """The record with its errors and mistakes. A fault in naming must not cost the patch."""
        with collecting_faults() as faults, contained("naming the mistakes"):
            first = self.completed(first)
        warnings = dict.fromkeys((*self.record.warnings, *faults.values()))  # a duplicate has them
        return replace(self.record, diagnosis=first, warnings=tuple(warnings))

    def verdict(self, source: str) -> Verdict | None:
        if source not in self._verdicts and self._runs_left > 0:
            self._runs_left -= 1
            try:
                verdict = self._screen(source, self.cases, _FEW_STEPS)
                slow = any(outcome.result == "timeout" for outcome in verdict.outcomes)
                if slow and self._fair_steps > _FEW_STEPS:
                    verdict = self._screen(source, self.cases, self._fair_steps)
                self._verdicts[source] = verdict
            except (OutOfTime, SandboxError) as error:
                self._give_up(error)
        return self._verdicts.get(source)

    def verdict_on(self, source: str, cases: Sequence[Case]) -> Verdict | None:
        try:
            return self._screen(source, cases, max(self._fair_steps, _FEW_STEPS))
        except (OutOfTime, SandboxError) as error:
            self._give_up(error)
            return None

    def trace(self, case: Case) -> Trace | None:
        return self._trace_one(self.submission.source, case, _WATCHED_STEPS)

    def watch(self, case: Case, outcome: Outcome | None = None) -> Run | None:
        run = self._watch(self.submission.source, case)
        if run is None or outcome is None:
            return run
        return replace(run, outcome=outcome) if _is_alike(run.outcome, outcome) else None

    def watch_patched(self, case: Case) -> Run | None:
        return self._watch(self.patched, case) if self._patch else None

    def name_line(self, number: int) -> str:
        line, cell, path = self.submission.place(number)
        return (
            f"line {line}" + (f" of cell {cell}" if cell else "") + (f" of {path}" if path else "")
        )

    def _watch(self, source: str, case: Case) -> Run | None:
        program = read(source)
        if program and not case.hidden and (source, case) not in self._watched:
            self._watched[source, case] = None
            trace = self._trace_one(with_probes(program), case, _WATCHED_STEPS)
            recording = trace and read_recording(program, trace.recording, case.kind == "stdin")
            if trace and recording:
                self._watched[source, case] = Run(recording, case, trace.outcome, self.name_line)
        return self._watched.get((source, case))

    def _trace_one(self, source: str, case: Case, steps: int) -> Trace | None:
        try:
            return self._trace(source, [case], steps)[0]
        except (OutOfTime, SandboxError) as error:
            self._give_up(error)
            return None

    def _give_up(self, error: Exception) -> None:
        self._runs_left = 0
        if isinstance(error, SandboxError):
            self._prepared.close()  # the next submission gets a new one

    def _screen(self, source: str, every: Sequence[Case], steps: int) -> Verdict:
        self._deadline.check()
        runner = self._prepared.runner(self.submission.helpers)
        outcomes: dict[Case, Outcome] = {}
        # In separate processes, so that nothing from a hidden test can be printed on a visible one.
        for hidden in (False, True):
            if cases := [case for case in every if case.hidden == hidden]:
                (verdict,) = runner.screen([source], cases, steps=steps, deadline=self._deadline)
                outcomes.update(zip(cases, verdict.outcomes, strict=True))
        return Verdict(tuple(outcomes[case] for case in every))

    def _trace(self, source: str, cases: Sequence[Case], steps: int) -> tuple[Trace, ...]:
        self._deadline.check()
        runner = self._prepared.runner(self.submission.helpers)
        return runner.trace(source, cases, steps=steps, deadline=self._deadline)

    @cached_property
    def _fair_steps(self) -> int:
        if self._patch is None:
            return _FEW_STEPS * _HEADROOM
        traces = self._trace(self.patched, self.cases, _MOST_STEPS)
        return _HEADROOM * max(
            (t.steps for t in traces if t.outcome.result != "timeout"), default=0
        )


def _is_alike(watched: Outcome, plain: Outcome) -> bool:
    """Probes slow a program down, and a few tests read its text."""
    if plain.result in ("timeout", "stopped"):
        return watched.result in ("timeout", "stopped")
    classes = [one.failure.classes[:1] if one.failure else () for one in (watched, plain)]
    same_value = watched.actual == plain.actual or not plain.actual
    return (
        watched.result == plain.result
        and same_value
        and (plain.result == "wrong" or classes[0] == classes[1])
    )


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
        errors.insert(0, FoundError(first.label, first.line, first.message, first.cell, first.path))
    mistakes = (
        Mistake(
            fault.name,
            CONCEPTS[fault.name],
            doubtful=fault.doubtful,
            **_place(fault.line, submission),
        )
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
