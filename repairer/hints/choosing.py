"""Which bug to teach first, and which failing test shows it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from repairer.core.record import Diagnosis
from repairer.core.suite import Case
from repairer.core.verdict import Trace, Verdict
from repairer.diagnosis.findings import Fault, Findings
from repairer.diagnosis.mistakes import UNKNOWN
from repairer.diagnosis.pieces import apply, parts_of
from repairer.hints.evidence import UNREADABLE, Failing, visible_failures
from repairer.hints.ladder import Bug
from repairer.hints.symptoms import from_symptoms
from repairer.source.parsing import syntax_error

_MOST_CONSIDERED = 6


class Laboratory(Protocol):
    """Runs the tests. None stands for a run that could not be made."""

    @property
    def cases(self) -> Sequence[Case]: ...

    def run(self, source: str) -> Verdict | None: ...

    def trace(self, case: Case, watch: frozenset[int]) -> Trace | None: ...


def choose_bug(source: str, first: Diagnosis, findings: Findings, lab: Laboratory) -> Bug:
    """The first error comes first, as it is the one that the student can see."""
    error = findings.errors[0] if findings.errors else replace(first, line=None)
    bug = Bug(source, error, line=error.line)
    faults = [fault for fault in findings.faults if fault.error == 0]
    if error.label in UNREADABLE:
        return _about(bug, faults[0]) if faults else bug
    verdict = lab.run(source)
    failing = visible_failures(lab.cases, verdict) if verdict else []
    hidden = any(case.hidden for case in lab.cases)
    bug = replace(bug, hidden_only=hidden and verdict is not None and not failing)
    if error.label != "logic":
        failing.sort(key=lambda one: not _crashes_at(one, error.line))
    elif len(findings.pieces) > 1 and failing:
        faults, failing = _best_shown(source, faults, failing, findings, lab)
    bug = replace(bug, example=failing[0] if failing else None)
    if faults and (faults[0].name != UNKNOWN or not findings.rewrite):
        return _about(bug, faults[0])
    return from_symptoms(bug, lab.trace)


def _crashes_at(failing: Failing, line: int | None) -> bool:
    failure = failing.outcome.failure
    return failing.outcome.result != "wrong" and failure is not None and failure.line == line


def _best_shown(
    source: str, faults: list[Fault], failing: list[Failing], findings: Findings, lab: Laboratory
) -> tuple[list[Fault], list[Failing]]:
    """A test shows a mistake if it still fails with all of the patch but that piece.

    It shows it best if it then fails in just the way that it does now.
    """
    ranked = []
    for fault in faults[:_MOST_CONSIDERED]:
        rest = apply(source, parts_of(p for p in findings.pieces if p is not fault.piece)).source
        verdict = None if syntax_error(rest) else lab.run(rest)
        still = dict(visible_failures(lab.cases, verdict)) if verdict else {}
        for one in failing:
            if one.case in still:
                differently = still[one.case][:2] != one.outcome[:2]
                ranked.append(((fault.name == UNKNOWN, differently), fault, one))
    if not ranked:
        return faults, failing
    _, fault, example = min(ranked, key=lambda entry: entry[0])
    return [fault], [example]


def _about(bug: Bug, fault: Fault) -> Bug:
    """A subject that the student has not written, and was not asked for, is the patch's own."""
    asked = bug.example is not None and fault.subject in bug.example.case.given
    unwritten = fault.name == "unwritten_function" and fault.is_omission
    return replace(
        bug,
        mistake=fault.name,
        subject=fault.subject if asked or fault.subject in bug.source else "",
        line=None if unwritten else fault.line,
        omission=fault.is_omission,
        verified=fault.piece is not None,
    )
