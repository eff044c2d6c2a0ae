"""A failed assertion of pytest, unittest or doctest, in a beginner's words."""

import ast
import re

from repairer.core.suite import Case
from repairer.core.verdict import Outcome
from repairer.diagnosis.exceptions import shorten
from repairer.diagnosis.values import abridge, first_difference, literal, side_by_side
from repairer.source.parsing import parse

_LONGEST_SUBJECT = 100
_NAMES_EXPECTED = re.compile(r"expect|want|correct|approx", re.IGNORECASE)
_RUNNERS_WORDS = {
    r"DID NOT RAISE \W*(?:class ')?(?:\w+\.)*(\w+)": r"`\1` should be raised, and is not",
    r"(\w+) not raised": r"`\1` should be raised, and is not",
    r"(?s)Regex pattern did not match.*(?:Regex|regex): (.*?)\n.*(?:Input|message): (.*)": (
        r"the error's message is \2, and should match \1"
    ),
    r'"(.*)" does not match "(.*)"': r"the error's message is '\2', and should match '\1'",
    r"(?s)Expected '(\w+)' to (?:have been|be) called.*": r"`\1` is not called as it should be",
    r"(?s)expected call not found.\s*Expected: (.*?)\s*Actual: (.*?)(?:\n.*)?$": (
        r"the call should be \1, and is \2"
    ),
    r"(?s)(.+) gave (.*), not (.*)": r"`\1` shows \2, and should show \3",
}
_RUNNERS_OWN = re.compile(r"\s*(assert\b|\+ +(where|and)\b|At index|Use -v|Full diff|[-+?] )")


def explain_assertion(case: Case, outcome: Outcome) -> str:
    """The instructor's message is kept whole. The runner's is put in other words, or left out."""
    fault, note = _fault(outcome), outcome.note
    if not outcome.expected and not note and fault is None:
        note = _before_the_runners_words(outcome.failure.message if outcome.failure else "")
    test = f"In {test_name(case, outcome)}, "
    statement = " ".join(outcome.statement.split())
    if fault is None and statement and not note:
        fault = f"this check fails: `{abridge(statement, 2 * _LONGEST_SUBJECT)}`"
    sentences = [
        f"{test}{fault or 'a check fails'}.",
        first_difference(outcome.actual, outcome.expected),
        note.strip() and f'The test says: "{" ".join(note.split())}"',
    ]
    return " ".join(filter(None, sentences))


def test_name(case: Case, outcome: Outcome) -> str:
    name = shorten(case.name.rpartition("::")[2] if "[" not in case.name else _last(case.name))
    return f"{name} ({shorten(outcome.subtest)})" if outcome.subtest else name


def checked_in(statement: str) -> str:
    """An assertion without its message, which is code for a text that was never made."""
    tree = parse(statement)
    first = tree.body[0] if tree and tree.body else None
    return ast.unparse(first.test) if isinstance(first, ast.Assert) and first.msg else statement


def _last(name: str) -> str:
    """Parameters may hold `::` themselves."""
    function, bracket, parameters = name.partition("[")
    return function.rpartition("::")[2] + bracket + parameters


def _fault(outcome: Outcome) -> str | None:
    if outcome.expected:
        subject = _subject(outcome.statement)
        named = f"`{abridge(subject, _LONGEST_SUBJECT)}`" if subject else "the value"
        actual, expected = side_by_side(outcome.actual, outcome.expected)
        if actual == expected:
            return (
                f"{named} looks like {expected}, as it should, but is not the same object or type"
            )
        return f"{named} is {actual or 'blank'}, and should be {expected}"
    message = outcome.failure.message if outcome.failure else ""
    for pattern, words in _RUNNERS_WORDS.items():
        if found := re.match(pattern, message):
            return shorten(found.expand(words))
    return None


def _subject(statement: str) -> str:
    """The side of an assertion that holds the program's value."""
    tree = parse(statement)
    first = tree.body[0] if tree and tree.body else None
    if isinstance(first, ast.Assert):
        test = first.test
        test = test.operand if isinstance(test, ast.UnaryOp) else test
        is_pair = isinstance(test, ast.Compare) and len(test.ops) == 1
        sides = (
            [test.left, *test.comparators] if isinstance(test, ast.Compare) and is_pair else [test]
        )
        sides = [] if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else sides
    else:
        sides = getattr(getattr(first, "value", None), "args", [])[:2]
    texts = [text for text in map(ast.unparse, sides) if literal(text) is None]
    return min(texts, key=lambda text: bool(_NAMES_EXPECTED.search(text)), default="")


def _before_the_runners_words(message: str) -> str:
    lines = message.split("\n")
    end = next((n for n, line in enumerate(lines) if _RUNNERS_OWN.match(line)), len(lines))
    return "\n".join(lines[:end])
