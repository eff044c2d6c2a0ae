"""How a wrong result differs from the right one, which says what kind of step to look for."""

import ast

from repairer.diagnosis.values import abridge
from repairer.hints.examples import Failing

_LONGEST_ITEM = 30
_KINDS = {
    bool: "True or False",
    int: "a number",
    float: "a number",
    str: "a string",
    list: "a list",
    tuple: "a tuple",
    dict: "a dictionary",
    set: "a set",
}


def contrast(example: Failing) -> str | None:
    """It uses nothing but the two values, which level 1 has shown."""
    case, outcome = example
    if case.kind != "call" or outcome.result != "wrong":
        return None
    try:
        actual, expected = ast.literal_eval(outcome.actual), ast.literal_eval(case.expected)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return None
    given, wanted = _KINDS.get(type(actual)), _KINDS.get(type(expected))
    if given is None or wanted is None:
        return None
    if given != wanted:
        return (
            f"The result has to be {wanted}, and yours is {given}. Which step should make it"
            f" {wanted}?"
        )
    if isinstance(expected, list | tuple):
        return _by_items(list(actual), list(expected))
    return _by_characters(actual, expected) if isinstance(expected, str) else None


def _by_characters(actual: str, expected: str) -> str | None:
    if sorted(actual) == sorted(expected):
        return (
            "The characters are right, and their order is not. Does each new one go before or"
            " after what you have so far, and which should it?"
        )
    if expected and actual.startswith(expected):
        extra = _item(actual.removeprefix(expected))
        return (
            f"Only the {extra} at the end is wrong. Does the last item need one, and how could you"
            " put it only between items?"
        )
    return None


def _by_items(actual: list[object], expected: list[object]) -> str | None:
    extra, missing = _less(actual, expected), _less(expected, actual)
    if not (extra or missing):
        return "The items are right, and their order is not. What decides where each one goes?"
    given, wanted = ({_KINDS.get(type(item)) for item in items} for items in (actual, expected))
    if given and wanted and given.isdisjoint(wanted):
        return "The result holds the wrong kind of item. What exactly do you put in each time?"
    if not extra:
        return f"The result lacks {_item(missing[0])}. Which step should bring it in, and when?"
    if not missing:
        return (
            f"The result has {_item(extra[0])} once too often. Which line puts it in, and what"
            " should have stopped that?"
        )
    return None


def _item(value: object) -> str:
    return abridge(repr(value), _LONGEST_ITEM)


def _less(items: list[object], others: list[object]) -> list[object]:
    """By equality, since items may not be hashable."""
    left = list(items)
    for other in others:
        if other in left:
            left.remove(other)
    return left
