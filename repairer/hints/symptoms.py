"""With no patch to learn from: what the failing test alone says about a bug."""

import ast
from collections.abc import Callable
from dataclasses import replace

from rapidfuzz.distance import Prefix

from repairer.core.suite import Case
from repairer.core.verdict import Trace
from repairer.diagnosis.mistakes import UNKNOWN
from repairer.hints.evidence import Failing
from repairer.hints.ladder import Bug
from repairer.source.program import called_name, read

Tracer = Callable[[Case, frozenset[int]], Trace | None]


def from_symptoms(bug: Bug, trace: Tracer) -> Bug:
    """A crash has its line. A wrong answer gets the line that gave it."""
    if bug.example is None or bug.example.outcome.result != "wrong":
        return bug
    return replace(bug, line=_culprit(bug.source, bug.example, trace), mistake=_plain(bug.example))


def _plain(example: Failing) -> str:
    """Only mistakes that the outcome proves."""
    case, outcome = example
    if case.kind == "call" and outcome.actual == "None":
        shown = outcome.printed.strip() == case.expected.strip("'\"")
        return "print_for_return" if shown and outcome.printed else "missing_return"
    if case.kind == "stdin" and outcome.actual.strip():
        actual, expected = ("".join(text.split()) for text in (outcome.actual, case.expected))
        if actual == expected:
            return "output_spacing"
        if actual.lower().replace(".", "") == expected.lower().replace(".", ""):
            return "output_text" if any(map(str.isalpha, expected)) else UNKNOWN
    return UNKNOWN


def _culprit(source: str, example: Failing, trace: Tracer) -> int | None:
    case, outcome = example
    program = read(source)
    nodes = program.nodes if program else []
    prints = frozenset(
        n.lineno for n in nodes if isinstance(n, ast.Call) and called_name(n) == "print"
    )
    traced = trace(case, prints if case.kind == "stdin" else frozenset())
    if traced is None:
        return None
    agreed = Prefix.similarity(outcome.actual, case.expected)
    earlier = [one.line for one in traced.snapshots if one.line and one.printed <= agreed]
    return earlier[-1] if earlier else traced.last_line if case.kind != "stdin" else None
