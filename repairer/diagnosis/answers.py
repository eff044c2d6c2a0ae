"""A wrong answer, shown by the first place where it differs."""

from itertools import zip_longest

from repairer.core.suite import Case
from repairer.core.verdict import Outcome
from repairer.diagnosis.assertions import explain_assertion
from repairer.diagnosis.exceptions import shorten
from repairer.diagnosis.values import first_difference, side_by_side

_MOST_LINES, _LONGEST_LISTED = 6, 80


def explain_answer(case: Case, outcome: Outcome) -> str:
    if case.hidden:
        return "The program runs, but gives a wrong answer on a hidden test."
    if case.kind == "call":
        return _explain_result(case, outcome)
    if case.kind == "stdin":
        return f"With {typed_input(case.given)}, {_difference(case, outcome)}."
    return explain_assertion(case, outcome)


def typed_input(given: str) -> str:
    text = given.removesuffix("\n")
    if lines := _listed_lines(text):
        return f"the input lines {lines}"
    return f"the input {_quote(text)}" if given else "no input"


def _listed_lines(text: str) -> str:
    """A few short lines are listed, since a beginner does not read an escape as a line break."""
    *first, last = map(repr, text.split("\n"))
    is_short = 0 < len(first) < _MOST_LINES and len(text) <= _LONGEST_LISTED
    return f"{', '.join(first)} and {last}" if is_short else ""


def _explain_result(case: Case, outcome: Outcome) -> str:
    call = shorten(case.given)
    actual, expected = side_by_side(outcome.actual, case.expected)
    if case.check == "truth":
        expected = f"something {'false' if case.expected == 'False' else 'true'}"
    if not actual:  # the shell shows nothing for None, and the runner's last word has no value
        wanted = f"should return {expected}" if expected else "should show nothing"
        return f"{call} {wanted}, and does not."
    if not expected:
        return f"{call} gives {actual}, and should give nothing."
    message = f"{call} returns {actual}, and should return {expected}."
    if actual == "None" and outcome.printed:
        return f"{message} Printing a value does not return it."
    return f"{message} {first_difference(outcome.actual, case.expected)}".rstrip()


def _difference(case: Case, outcome: Outcome) -> str:
    printed, wanted = _lines(outcome.actual), _lines(case.expected)
    if not printed:
        return f"the program prints nothing, and should print {_quote(case.expected.strip())}"
    if len(printed) > len(wanted) == 1:
        whole = "\n".join(printed)
        lines = _listed_lines(whole)
        shown = (
            f"{len(printed)} lines, {lines}"
            if lines
            else f"{_quote(whole)}, in {len(printed)} lines"
        )
        return f"the output is {shown}, and should be {_quote(wanted[0])}"
    for number, (actual, expected) in enumerate(zip_longest(printed, wanted), 1):
        if actual is None:
            return f"the output ends early: {_quote(expected)} should come next"
        if expected is None:
            return f"the output has a line too many: {_quote(actual)}"
        if actual != expected:
            alone = len(printed) == len(wanted) == 1
            part = "the output" if alone else f"the {_ordinal(number)} line of the output"
            actual, expected = side_by_side(actual, expected)
            return f"{part} is {actual!r}, and should be {expected!r}"
    return "the output differs from what is expected only in blanks at the ends of lines"


def _ordinal(number: int) -> str:
    """ "Line 2" is kept for the program's own lines."""
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10 if number % 100 // 10 != 1 else 0, "th")
    return f"{number}{ending}"


def _lines(text: str) -> list[str]:
    lines = "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")
    return lines.split("\n") if lines else []


def _quote(text: str) -> str:
    return repr(shorten(text))
