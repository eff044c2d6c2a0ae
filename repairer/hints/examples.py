"""The tests that a student may see: which to show, and in what words."""

import ast
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from repairer.core.record import Label
from repairer.core.search import function_of
from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Verdict
from repairer.diagnosis.answers import explain_answer, typed_input
from repairer.diagnosis.assertions import checked_in, test_name
from repairer.diagnosis.exceptions import headline, missing_name, shorten
from repairer.diagnosis.values import literal
from repairer.source.parsing import parse

UNREADABLE = ("syntax", "indentation", "tab")

_LONGEST_CONTRAST = 60  # characters; a longer input is not compared at a glance
_LONGEST_TRACED = 120  # characters of input and answer that are still easy to follow by hand


class Failing(NamedTuple):
    case: Case
    outcome: Outcome


def failures(cases: Sequence[Case], verdict: Verdict) -> list[Failing]:
    """Shortest first, since that is the one to follow by hand."""
    pairs = (Failing(*pair) for pair in zip(cases, verdict.outcomes, strict=True))
    failed = [one for one in pairs if one.outcome.result not in ("passed", "skipped")]
    return sorted(failed, key=_size)


def visible(failing: Iterable[Failing]) -> list[Failing]:
    return [one for one in failing if not one.case.hidden]


def _size(failing: Failing) -> int:
    case, outcome = failing
    if case.kind == "native":
        return len(case.text) + len(outcome.expected)
    return len(case.given) + len(case.expected)


def most_telling_first(failing: Iterable[Failing]) -> list[Failing]:
    """Of the tests that are short enough to follow, those in which a pattern can show."""
    return sorted(failing, key=lambda one: (max(_size(one), _LONGEST_TRACED), _dullness(one.case)))


def _dullness(case: Case) -> int:
    """How many of its values are so plain that many different mistakes look alike on them."""
    if case.kind == "stdin":
        is_echoed = case.given.split() == case.expected.split()
        return is_echoed + sum(
            text.strip() in ("", "0", "1") for text in (case.given, case.expected)
        )
    tree = parse(case.given) if case.kind == "call" else None
    call = next((n for n in ast.walk(tree) if isinstance(n, ast.Call)), None) if tree else None
    values = [found[0] for one in call.args if (found := literal(ast.unparse(one)))] if call else []
    answer = literal(case.expected)
    lists = [answer[0]] if answer and isinstance(answer[0], list) else []
    return sum(map(_is_dull, [*values, *lists]))


def _is_dull(value: object) -> bool:
    if isinstance(value, list | tuple):
        return len({*map(repr, value)}) < 2 or any(item in ([], ()) for item in value)
    return len(value) < 2 if isinstance(value, str | dict | set) else value in (0, 1)


def nearest_passing(example: Case, cases: Sequence[Case], verdict: Verdict) -> Case | None:
    """The visible test of the same function that passes, and is most like the example."""
    pairs = zip(cases, verdict.outcomes, strict=True)
    alike = (
        case
        for case, outcome in pairs
        if outcome.passed and not case.hidden and case.kind == example.kind != "native"
        if function_of(case) == function_of(example) and 0 < len(case.given) <= _LONGEST_CONTRAST
        if not _dullness(case)  # that it works says nothing
    )
    return min(alike, key=lambda c: Levenshtein.distance(c.given, example.given), default=None)


def describe_passing(case: Case) -> str:
    if case.kind == "stdin":
        return f"It works with {typed_input(case.given)}."
    return f"It works for {case.given}."


def describe(example: Failing | None, label: Label) -> str:
    """With no example, says only that the program fails."""
    if label in UNREADABLE:
        has_input = example and example.case.kind != "native"  # a test's name adds nothing here
        occasion = f"{_occasion(example)}, your" if example and has_input else "Your"
        return f"{occasion} program does not even start, because Python cannot read it."
    if example is None:
        fault = "gives a wrong answer" if label == "logic" else "stops with an error"
        return f"Your program {fault} on a test."
    case, outcome = example
    failure = outcome.failure
    if outcome.result == "wrong" or failure is None:
        return explain_answer(case, outcome).removesuffix(" Printing a value does not return it.")
    if name := missing_name(failure):
        return f"The tests look for `{name}` in your program, and do not find it."
    subject = shorten(case.given) if case.kind == "call" else f"{_occasion(example)}, your program"
    if outcome.result == "timeout":
        return f"{subject} does not finish."
    if outcome.result == "stopped":
        return f"{_occasion(example)}, your program was stopped: {failure.message}."
    if not failure.lines and outcome.statement:
        statement = shorten(" ".join(checked_in(outcome.statement).split()))
        return f"{_occasion(example)}, `{statement}` ends in an error ({headline(failure)})."
    note = outcome.note and f' The test says: "{" ".join(outcome.note.split())}"'
    return f"{subject} stops with an error ({headline(failure)}).{note}"


def _occasion(example: Failing) -> str:
    case = example.case
    if case.kind == "stdin":
        return f"With {typed_input(case.given)}"
    if case.kind == "call":
        return f"{'On' if case.generated else 'When the tests call'} {shorten(case.given)}"
    return f"In {test_name(*example)}"
