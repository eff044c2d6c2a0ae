"""Which bug to teach first, and which failing test shows it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from repairer.core.record import Diagnosis
from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Trace, Verdict
from repairer.diagnosis.findings import Fault, Findings
from repairer.hints.evidence import UNREADABLE, Failing, visible_failures
from repairer.hints.ladder import Bug
from repairer.hints.symptoms import empty_argument, from_symptoms
from repairer.mistakes import UNKNOWN
from repairer.source.hunks import Hunk, apply, code_rows, parts_of
from repairer.source.parsing import syntax_error

_MOST_CONSIDERED = 6

# These say where a change is more than why, so anything more definite goes before them.
_VAGUE = (UNKNOWN, "wrong_condition", "wrong_range", "wrong_index", "wrong_variable")
# The smallest patch often bends one of these to get round an empty input.
_WAYS_ROUND_EMPTINESS = (*_VAGUE, "off_by_one", "incomplete_condition", "needless_code")


class Laboratory(Protocol):
    """Runs the tests. None stands for a run that could not be made."""

    @property
    def cases(self) -> Sequence[Case]: ...

    def run(self, source: str) -> Verdict | None: ...

    def trace(self, case: Case, watch: frozenset[int]) -> Trace | None: ...


def choose_bug(source: str, first: Diagnosis, findings: Findings, lab: Laboratory) -> Bug:
    """The first error, unless only hidden tests show it and visible ones show another."""
    error = findings.errors[0] if findings.errors else replace(first, line=None)
    faults = [fault for fault in findings.faults if fault.error == 0 or not findings.errors]
    if error.label in UNREADABLE:
        unstarted = Verdict((Outcome("raised"),) * len(lab.cases))
        example = next(iter(visible_failures(lab.cases, unstarted)), None)
        bug = Bug(source, error, example, line=error.line)
        return _about(bug, faults[0]) if faults else bug
    verdict = lab.run(source)
    failing = visible_failures(lab.cases, verdict) if verdict else []
    failing.sort(key=lambda one: bool(empty_argument(source, one)))  # it shows little else
    if error.label != "logic" and failing:
        if crashing := [one for one in failing if _crash_line(one) == (True, error.line)]:
            failing = crashing
            if len({f.hunk for f in faults}) > 1 and len({f.name for f in faults}) > 1:
                faults = []  # no one hunk is the cure, and the crash itself says more
        else:
            crashed, line = _crash_line(failing[0])
            error = replace(error, label="other" if crashed else "logic", line=line)
            reworked = any(fault.incidental for fault in findings.faults)
            faults = [fault for fault in findings.faults if not (reworked and fault.error == 0)]
    faults = [fault for fault in faults if not fault.incidental]
    faults.sort(key=lambda fault: fault.line != error.line)
    empty_only = error.label == "logic" or all(empty_argument(source, one) for one in failing)
    if len(faults) > 1 and failing:
        faults, failing = _best_shown(source, faults, failing, findings.hunks, lab)
    if faults and failing and error.label == "logic":
        faults = faults if _is_reached(faults[0], failing[0], lab) else []
    both_kinds = len({case.hidden for case in lab.cases}) == 2
    hidden_only = not failing and verdict is not None and both_kinds
    bug = Bug(source, error, next(iter(failing), None), hidden_only, line=error.line)
    bug = _about(bug, faults[0]) if faults else from_symptoms(bug, lab.trace)
    empty = empty_argument(source, failing[0]) if failing and empty_only else None
    never_returns = bug.mistake == "wrong_return_value" and error.label != "logic"
    if empty and (never_returns or bug.mistake in _WAYS_ROUND_EMPTINESS):
        return replace(bug, mistake="missing_empty_case", subject=empty)
    return bug


def _crash_line(failing: Failing) -> tuple[bool, int | None]:
    failure = failing.outcome.failure
    crashed = failure is not None and failing.outcome.result in ("raised", "stopped")
    return crashed, failure.line if failure and crashed else None


def _best_shown(
    source: str,
    faults: list[Fault],
    failing: list[Failing],
    hunks: Sequence[Hunk],
    lab: Laboratory,
) -> tuple[list[Fault], list[Failing]]:
    """A test shows a mistake best if that hunk alone makes it pass.

    Failing that, if it fails without that hunk, and in just the way that it does now.
    """

    def outcomes(chosen: Iterable[Hunk]) -> dict[Case, Outcome]:
        text = apply(source, parts_of(chosen)).source
        verdict = None if syntax_error(text) else lab.run(text)
        return dict(zip(lab.cases, verdict.outcomes, strict=True)) if verdict else {}

    ranked = []
    for fault in faults[:_MOST_CONSIDERED]:
        alone = outcomes(hunk for hunk in hunks if hunk is fault.hunk)
        without = outcomes(hunk for hunk in hunks if hunk is not fault.hunk)
        for one in failing:
            enough = alone.get(one.case, one.outcome).passed
            left = without.get(one.case, one.outcome)
            rank = (not enough, left.passed, fault.name in _VAGUE, left[:2] != one.outcome[:2])
            ranked.append(((fault.name == UNKNOWN and not enough, *rank), fault, one))
    _, fault, example = min(ranked, key=lambda entry: entry[0])
    return [fault], [example]


def _is_reached(fault: Fault, example: Failing, lab: Laboratory) -> bool:
    """A statement that the example never runs is only the patch's way round the mistake."""
    hunk = fault.hunk
    if hunk is None or hunk.kind in ("added", "indented", "moved"):
        return True
    if any(row.words[-1] == ":" for row in hunk.old):  # no trace records an `else`
        return True
    trace = lab.trace(example.case, frozenset())
    return trace is None or not trace.lines or any(row.line in trace.lines for row in hunk.old)


def _about(bug: Bug, fault: Fault) -> Bug:
    """A subject that the student has not written, and was not asked for, is the patch's own."""
    asked = bug.example is not None and bug.example.case.given.startswith(f"{fault.subject}(")
    shape = fault.hunk.kind if fault.hunk else None
    return replace(
        bug,
        mistake=fault.name,
        subject=fault.subject if asked or fault.subject in bug.source else "",
        line=None if fault.name == "unwritten_function" and shape == "added" else fault.line,
        shape=shape,
        after_block=_block_left(bug.source, fault) if shape == "added" else "",
    )


def _block_left(source: str, fault: Fault) -> str:
    """The keyword of the student's statement that the added code follows, if it is a block."""
    added = fault.hunk.new[0] if fault.hunk else None
    above = [row for row in code_rows(source) if row.line <= (fault.line or 0)]
    if added is None or not above or len(above[-1].indent) <= len(added.indent):
        return ""
    level = next((row for row in reversed(above) if row.indent == added.indent), None)
    return level.words[0] if level and level.words[-1] == ":" else ""
