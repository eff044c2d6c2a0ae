"""A wrong answer, shown by the first place where it differs."""

from itertools import zip_longest

from repairer.core.suite import Case
from repairer.core.verdict import Outcome
from repairer.diagnosis.exceptions import shorten


def explain_answer(case: Case, outcome: Outcome) -> str:
    if case.hidden:
        return "The program runs, but gives a wrong answer on a hidden test."
    if case.kind == "call":
        return _explain_result(case, outcome)
    if case.kind == "stdin":
        typed = f"With the input {_quote(case.given.removesuffix(chr(10)))}"
        return f"{typed if case.given else 'With no input'}, {_difference(case, outcome)}."
    reason = (outcome.failure.message if outcome.failure else outcome.actual).partition("\n")[0]
    return f"The program runs, but fails {case.name}" + (f": {shorten(reason)}" if reason else ".")


def _explain_result(case: Case, outcome: Outcome) -> str:
    call, actual, expected = map(shorten, (case.given, outcome.actual, case.expected))
    message = f"{call} returns {actual}, and should return {expected}."
    if actual == "None" and outcome.printed:
        return f"{message} Printing a value does not return it."
    return message


def _difference(case: Case, outcome: Outcome) -> str:
    printed, wanted = _lines(outcome.actual), _lines(case.expected)
    if not printed:
        return f"the program prints nothing, and should print {_quote(case.expected.strip())}"
    for number, (actual, expected) in enumerate(zip_longest(printed, wanted), 1):
        if actual is None:
            return f"the output ends early: line {number} should be {_quote(expected)}"
        if expected is None:
            return f"the output has a line too many: {_quote(actual)}"
        if actual != expected:
            part = "the output" if len(printed) == len(wanted) == 1 else f"output line {number}"
            return f"{part} is {_quote(actual)}, and should be {_quote(expected)}"
    return "the output differs from what is expected only in blanks at the ends of lines"


def _lines(text: str) -> list[str]:
    lines = "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")
    return lines.split("\n") if lines else []


def _quote(text: str) -> str:
    return repr(shorten(text))
