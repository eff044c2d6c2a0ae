"""Which bug to teach first, and which failing test shows it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from repairer.core.record import Diagnosis
from repairer.core.suite import Case
from repairer.core.verdict import Outcome
from repairer.diagnosis.findings import Fault, Findings
from repairer.diagnosis.labels import label_of
from repairer.hints.bug import VAGUE, Bug
from repairer.hints.examples import Failing, most_telling_first
from repairer.hints.runs import Runs
from repairer.hints.symptoms import empty_argument, from_symptoms
from repairer.mistakes import UNKNOWN
from repairer.source.alignment import code_rows
from repairer.source.hunks import Hunk, apply, parts_of
from repairer.source.parsing import syntax_error

_MOST_CONSIDERED = 6

# The smallest patch often bends one of these to get round an empty input.
_WAYS_ROUND_EMPTINESS = (*VAGUE, "off_by_one", "incomplete_condition", "needless_code")
# With one more change, these can make up for a mistake on a third line.
_TUNINGS = ("wrong_constant", "wrong_initial_value")


def parse_bug(source: str, error: Diagnosis, findings: Findings, example: Failing | None) -> Bug:
    """Python's own complaint bears out the name of its cure, however doubtful the whole patch."""
    bug = Bug(source, error, example, line=error.line)
    faults = [fault for fault in findings.faults if fault.error == 0 or not findings.errors]
    return _about(bug, faults[0]) if faults else bug


def choose_bug(
    source: str, error: Diagnosis, findings: Findings, failing: Sequence[Failing], runs: Runs
) -> Bug:
    """The first error that these visible tests show. With none, `error`, which a hidden one does.

    `findings` hold only the faults that may be taught.
    """
    failing = most_telling_first(failing)
    failing.sort(key=lambda one: bool(empty_argument(source, one)))  # it shows least of all
    faults = [fault for fault in findings.faults if not fault.incidental]
    crashing = [one for one in failing if _crash_line(one) == (True, error.line)]
    if not failing or (crashing and error.label != "logic"):
        failing = crashing
        faults = [fault for fault in faults if fault.error == 0 or not findings.errors]
        if crashing and len({f.hunk for f in faults}) > 1 and len({f.name for f in faults}) > 1:
            faults = []  # no one hunk is the cure, and the crash itself says more
    elif error.label != "logic" and any(fault.incidental for fault in findings.faults):
        faults = [fault for fault in faults if fault.error != 0]
    faults.sort(key=lambda fault: fault.line != error.line)
    empty_only = error.label == "logic" or all(empty_argument(source, one) for one in failing)
    every = failing
    if len(faults) > 1 and failing:
        faults, failing = _best_shown(source, faults, failing, findings.hunks, runs)
    if failing and not (crashing and error.label != "logic"):
        error = _error_in(failing[0], error)
        faults = faults if faults and _is_reached(faults[0], failing[0], runs) else []
    hidden_only = not failing and len({case.hidden for case in runs.cases}) == 2
    bug = Bug(source, error, next(iter(failing), None), hidden_only, line=error.line)
    bug = replace(bug, longer=_alike(bug, failing))
    if faults and faults[0].doubtful:
        own = hunks_at(faults[0].line, findings.faults)
        is_lead = len(own) == len(findings.hunks) or _cures(bug, own, runs)
        return from_symptoms(replace(bug, suspect=faults[0].line if is_lead else None), runs)
    bug = _about(bug, faults[0]) if faults else from_symptoms(bug, runs)
    if bug.mistake in _TUNINGS and bug.example and faults:
        own = hunks_at(bug.line, findings.faults)
        is_whole = len(own) == len(findings.hunks) or _cures(bug, own, runs)
        bug = bug if is_whole else replace(bug, is_half_a_cure=True, longer=_alike(bug, every))
    empty = empty_argument(source, failing[0]) if failing and empty_only else None
    never_returns = bug.mistake == "wrong_return_value" and error.label != "logic"
    if empty and (never_returns or bug.mistake in _WAYS_ROUND_EMPTINESS):
        return replace(bug, mistake="missing_empty_case", subject=empty)
    return bug


def _alike(bug: Bug, failing: Sequence[Failing]) -> tuple[Failing, ...]:
    """The other tests that go wrong in the way that the example does."""
    way = _crash_line(bug.example) if bug.example else None
    return tuple(one for one in failing if one != bug.example and _crash_line(one) == way)


def _error_in(example: Failing, first: Diagnosis) -> Diagnosis:
    (crashed, line), failure = _crash_line(example), example.outcome.failure
    if crashed and failure:
        return replace(first, label=label_of(failure.classes), line=line)
    return replace(first, label="logic", line=failure.line if failure else None)


def _crash_line(failing: Failing) -> tuple[bool, int | None]:
    failure = failing.outcome.failure
    crashed = failure is not None and failing.outcome.result in ("raised", "stopped")
    return crashed, failure.line if failure and crashed else None


def hunks_at(line: int | None, faults: Iterable[Fault]) -> list[Hunk]:
    """The hunks of one fix, such as a reordering, share a line."""
    return list(dict.fromkeys(fault.hunk for fault in faults if fault.hunk and fault.line == line))


def outcomes_with(source: str, hunks: Iterable[Hunk], runs: Runs) -> dict[Case, Outcome]:
    text = apply(source, parts_of(hunks)).source
    verdict = None if syntax_error(text) else runs.verdict(text)
    return dict(zip(runs.cases, verdict.outcomes, strict=True)) if verdict else {}


def _cures(bug: Bug, hunks: Sequence[Hunk], runs: Runs) -> bool:
    example = bug.example
    alone = outcomes_with(bug.source, hunks, runs) if example else {}
    return example is not None and alone.get(example.case, example.outcome).passed


def _best_shown(
    source: str,
    faults: list[Fault],
    failing: list[Failing],
    hunks: Sequence[Hunk],
    runs: Runs,
) -> tuple[list[Fault], list[Failing]]:
    """A test shows a mistake best if that hunk alone makes it pass.

    Failing that, if it fails without that hunk, and in just the way that it does now.
    """
    ranked = []
    for fault in faults[:_MOST_CONSIDERED]:
        own = hunks_at(fault.line, faults)
        alone = outcomes_with(source, own, runs)
        without = outcomes_with(source, (hunk for hunk in hunks if hunk not in own), runs)
        for one in failing:
            enough = alone.get(one.case, one.outcome).passed
            left = without.get(one.case, one.outcome)
            rank = (not enough, left.passed, fault.name in VAGUE, left[:2] != one.outcome[:2])
            ranked.append(((fault.name == UNKNOWN and not enough, *rank), fault, one))
    _, fault, example = min(ranked, key=lambda entry: entry[0])
    return [fault], [example]


def _is_reached(fault: Fault, example: Failing, runs: Runs) -> bool:
    """A statement that the example never runs is only the patch's way round the mistake."""
    hunk = fault.hunk
    if hunk is None or hunk.kind in ("added", "indented", "moved"):
        return True
    if any(row.words[-1] == ":" for row in hunk.old):  # no trace records an `else`
        return True
    trace = runs.trace(example.case)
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
