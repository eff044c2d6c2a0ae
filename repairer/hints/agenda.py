"""Which questions of the task still fail, in what order to teach them, and how much remains."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from repairer.analysis.calls import function_at, functions_entered
from repairer.analysis.stubs import is_stub
from repairer.core.record import Diagnosis
from repairer.core.search import function_of
from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Verdict
from repairer.diagnosis.exceptions import missing_name
from repairer.diagnosis.findings import Fault, Findings
from repairer.hints.bug import WEAK, Bug
from repairer.hints.choosing import choose_bug, hunks_at, outcomes_with, parse_bug
from repairer.hints.examples import UNREADABLE, Failing, failures, visible
from repairer.hints.runs import Runs
from repairer.mistakes import CONCEPTS, KINDS
from repairer.source.program import Function, Program, read

_WORD = re.compile(r"\w+")


class Topic(NamedTuple):
    bug: Bug
    question: str = ""  # empty where only one fails
    remaining: str = ""  # a sentence on what else is wrong


def agenda(
    source: str,
    first: Diagnosis,
    findings: Findings,
    runs: Runs,
    *,
    patched: str,
    unwritten: Sequence[str],
    generated: Callable[[], list[Failing]],
    every_concept: bool,
) -> Iterator[Topic]:
    """Attempted code goes before a stub, and a bug that the patch cures before one it does not."""
    error = findings.errors[0] if findings.errors else replace(first, line=None)
    program = read(source)
    if program is None or error.label in UNREADABLE:
        unstarted = Verdict((Outcome("raised"),) * len(runs.cases))
        example = next(iter(visible(failures(runs.cases, unstarted))), None)
        later = sum(one.label in UNREADABLE for one in findings.errors[1:])
        remaining = more(later, "place that Python cannot read", "places that Python cannot read")
        yield Topic(parse_bug(source, error, findings, example), "", remaining)
        return
    verdict = runs.verdict(source)
    failing = visible(failures(runs.cases, verdict)) if verdict else []
    failing = failing or (generated() if verdict else [])
    if not failing:
        bug = choose_bug(source, error, findings, (), runs)
        yield Topic(replace(bug, hidden_only=bug.hidden_only and verdict is not None))
        return
    after = runs.verdict(patched) if patched != source else None
    left = dict(failures(runs.cases, after)) if after else {}

    def rank(one: Failing) -> tuple[bool, bool]:
        unhelped = one.case in left and left[one.case][:2] == one.outcome[:2]
        return _is_unwritten(one, program, unwritten), unhelped

    groups = _by_question(failing, runs.cases, program)
    ordered = sorted(
        groups,
        key=lambda q: (min(map(rank, groups[q])), all(_line(f) != error.line for f in groups[q])),
    )
    others = []
    for question in ordered:
        best = min(map(rank, groups[question]))
        shown = [one for one in groups[question] if rank(one) == best]
        faults = [] if best[1] else list(findings.faults)
        if len(groups) > 1 or left:
            faults = _met_by(faults, shown, program, runs)
        own = replace(findings, faults=tuple(faults))
        bug = choose_bug(source, error, own, shown, runs)
        sure = [fault for fault in faults if fault.name in KINDS and not fault.doubtful]
        remaining = more(len(groups) - 1, "question that fails", "questions that fail")
        title = question if len(groups) > 1 else ""
        places = 0 if remaining else _other_places(bug, sure, runs)
        yield Topic(replace(bug, other_places=places), title, remaining)
        concepts = {CONCEPTS[f.name]: f for f in sure if CONCEPTS[f.name] != CONCEPTS[bug.mistake]}
        if bug.error.label == "logic":  # behind a crash, no other mistake can be seen at work
            others += [(fault, shown, title, remaining) for fault in concepts.values()]
    for fault, shown, title, remaining in others if every_concept else ():
        alone = replace(findings, faults=(fault,))
        yield Topic(choose_bug(source, error, alone, shown, runs), title, remaining)


def _line(failing: Failing) -> int | None:
    return failing.outcome.failure.line if failing.outcome.failure else None


def _other_places(bug: Bug, faults: Sequence[Fault], runs: Runs) -> int:
    """None if this one is enough for the tests, since the rest is then only the patch's taste."""
    # The same mistake on another line is one thing to learn, and is found with the first.
    lines = {fault.line for fault in faults if fault.name != bug.mistake} - {bug.line}
    is_in_doubt = bug.error.label != "logic" and bug.mistake in WEAK
    if is_in_doubt or not (bug.shape and lines):
        return 0
    alone = outcomes_with(bug.source, hunks_at(bug.line, faults), runs).values()
    return 0 if alone and all(outcome.passed for outcome in alone) else len(lines)


def more(count: int, one: str, several: str) -> str:
    if not count:
        return ""
    return f"(There is 1 more {one}.)" if count == 1 else f"(There are {count} more {several}.)"


def _met_by(
    faults: list[Fault], failing: list[Failing], program: Program, runs: Runs
) -> list[Fault]:
    """Those outside every function, or in one that the smallest of the tests enters."""
    trace = runs.trace(failing[0].case) if faults else None
    if trace is None:
        return faults
    entered = {None, *functions_entered(program, trace.lines)}
    met = [fault for fault in faults if function_at(program, fault.line or 0) in entered]
    if _missing(failing[0]):
        return [
            fault for fault in faults if fault.name in ("unwritten_function", "wrong_signature")
        ]
    return [
        fault for fault in met if fault.name != "unwritten_function" or fault.subject in entered
    ]


def _by_question(
    failing: Sequence[Failing], cases: Sequence[Case], program: Program
) -> dict[str, list[Failing]]:
    """In the order of the suite. A question is the grader's, or else a function or a class."""
    defined = [n.name for n in program.tree.body if isinstance(n, Function | ast.ClassDef)]
    used = {case: set(_WORD.findall(case.text)).intersection(defined) for case in cases}
    tests_using = Counter(name for names in used.values() for name in names)

    def question(one: Failing) -> str:
        case = one.case
        # Of several that a test uses, the others are likely to be its set-up.
        own = min(used.get(case, ()), key=lambda name: (tests_using[name], name), default="")
        return case.question or function_of(case) or _missing(one) or own

    order = {case: index for index, case in enumerate(cases)}
    groups: dict[str, list[Failing]] = {}
    for one in failing:
        groups.setdefault(question(one), []).append(one)
    return dict(sorted(groups.items(), key=lambda g: min(order.get(f.case, 0) for f in g[1])))


def _is_unwritten(failing: Failing, program: Program, unwritten: Sequence[str]) -> bool:
    """Whether the test is about something that is missing, or is still a stub."""
    name = function_of(failing.case)
    if _missing(failing):
        return True
    if name in program.functions:
        return is_stub(program.functions[name]) or name in unwritten
    words = set(_WORD.findall(failing.case.text))
    stubs = [one.rpartition(".")[2] for one in unwritten]
    stubs += [name for name, function in program.functions.items() if is_stub(function)]
    return not words.isdisjoint(stubs)


def _missing(failing: Failing) -> str | None:
    return missing_name(failing.outcome.failure) if failing.outcome.failure else None
