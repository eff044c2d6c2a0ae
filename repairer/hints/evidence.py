"""A failing test that the student may see, in words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from repairer.core.record import Label
from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Verdict
from repairer.diagnosis.answers import explain_answer
from repairer.diagnosis.exceptions import missing_name, shorten

UNREADABLE = ("syntax", "indentation", "tab")

_PYTEST_ORIGIN = re.compile(r"(?<=\+  )where .*")


class Failing(NamedTuple):
    case: Case
    outcome: Outcome


def visible_failures(cases: Sequence[Case], verdict: Verdict) -> list[Failing]:
    """Shortest first, since that is the one to follow by hand."""
    pairs = (Failing(*pair) for pair in zip(cases, verdict.outcomes, strict=True))
    failed = [one for one in pairs if one.outcome.result not in ("passed", "skipped")]
    shown = [one for one in failed if not (one.case.hidden or one.case.generated)]
    return sorted(shown, key=lambda one: len(one.case.given) + len(one.case.expected))


def describe(example: Failing | None, label: Label) -> str:
    """With no example, says only that the program fails."""
    if label in UNREADABLE:
        occasion = f"{_occasion(example.case)}, your" if example else "Your"
        return f"{occasion} program does not even start, because Python cannot read it."
    if example is None:
        return (
            "Your program gives a wrong answer on a test."
            if label == "logic"
            else ("Your program stops with an error on a test.")
        )
    case, outcome = example
    failure = outcome.failure
    if outcome.result == "wrong" or failure is None:
        return _wrong_answer(case, outcome)
    if name := missing_name(failure):
        return f"The tests look for `{name}` in your program, and do not find it."
    if outcome.result == "timeout":
        return f"{_occasion(case)}, your program does not finish."
    if outcome.result == "stopped":
        return f"{_occasion(case)}, your program was stopped: {failure.message}."
    detail = ": ".join(filter(None, (*failure.classes[:1], failure.message.partition("\n")[0])))
    return f"{_occasion(case)}, your program stops with an error ({shorten(detail)})."


def _wrong_answer(case: Case, outcome: Outcome) -> str:
    text = explain_answer(case, outcome).removesuffix(" Printing a value does not return it.")
    if case.kind != "native":
        return text
    reason = outcome.failure.message if outcome.failure else outcome.actual
    origin = _PYTEST_ORIGIN.search(reason)  # pytest says on a later line which call gave the value
    return f"{text}, {shorten(origin[0])}." if origin else text.removesuffix(".") + "."


def _occasion(case: Case) -> str:
    if case.kind == "stdin":
        typed = case.given.removesuffix("\n")
        return f"With the input {shorten(typed)!r}" if typed else "With no input"
    return (
        f"When the tests call {shorten(case.given)}" if case.kind == "call" else f"In {case.name}"
    )
