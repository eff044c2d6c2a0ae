"""Running a program with parts of its patch, to find every error and name every mistake."""

from collections.abc import Sequence
from functools import cached_property

from repairer.core.deadline import Deadline
from repairer.core.errors import OutOfTime, SandboxError
from repairer.core.hints import Mistake
from repairer.core.record import Repair
from repairer.core.suite import Case
from repairer.core.verdict import Trace, Verdict
from repairer.diagnosis.findings import Findings, investigate
from repairer.diagnosis.mistakes import CONCEPTS
from repairer.engine.workbench import Workbench
from repairer.source.parsing import syntax_error
from repairer.submissions.submission import Submission

_MOST_RUNS = 30
_MOST_NATIVE_RUNS = 8  # each takes a test runner's time
_FEW_STEPS = 3000  # half a patch often loops for ever, and most right programs need fewer
_MOST_STEPS = 1_000_000
_HEADROOM = 10


class Inquiry:
    """One submission and its record. With no time or no sandbox, it finds less and never raises."""

    def __init__(
        self,
        bench: Workbench,
        submission: Submission,
        record: Repair,
        deadline: Deadline,
        verdict: Verdict | None = None,
    ) -> None:
        self._bench, self._deadline = bench, deadline
        self.submission, self.record = submission, record
        self.cases = bench.assignment.suite.cases
        native = any(case.kind == "native" for case in self.cases)
        self._runs_left = _MOST_NATIVE_RUNS if native else _MOST_RUNS
        self._verdicts = {} if verdict is None else {submission.source: verdict}

    @cached_property
    def patched(self) -> str:
        """With no repair, the likeliest reading still shows the parse errors."""
        if self.record.repaired_source is not None:
            return self.submission.with_text(self.record.repaired_source).source
        return likeliest_reading(self.submission.source)

    @cached_property
    def findings(self) -> Findings:
        source = self.submission.source
        verdict = None if syntax_error(source) else self.run(source)
        return investigate(
            source, self.patched, self.cases, verdict, self.run, rewrite=self.record.rewrite
        )

    @property
    def mistakes(self) -> tuple[Mistake, ...]:
        return mistakes_of(self.findings, self.submission)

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
            self._bench.close()  # the next submission gets a new one

    def _screen(self, source: str, steps: int) -> Verdict:
        self._deadline.check()
        runner = self._bench.runner(self.submission.helpers)
        return runner.screen([source], self.cases, steps=steps, deadline=self._deadline)[0]

    def _trace(
        self, source: str, cases: Sequence[Case], watch: frozenset[int] = frozenset()
    ) -> tuple[Trace, ...]:
        self._deadline.check()
        runner = self._bench.runner(self.submission.helpers)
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


def mistakes_of(findings: Findings, submission: Submission) -> tuple[Mistake, ...]:
    found = (
        Mistake(f.name, CONCEPTS[f.name], *(submission.place(f.line) if f.line else (None, None)))
        for f in findings.faults
    )
    return tuple(dict.fromkeys(found))
