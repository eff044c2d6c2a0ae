"""How a wrong result differs from the right one, which says what kind of step to look for."""

import ast

from repairer.hints.examples import Failing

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
        return f"The result has to be {wanted}, and yours is {given}. Find where it becomes one."
    if isinstance(expected, list | tuple):
        return _by_items(list(actual), list(expected))
    if isinstance(expected, bool):
        return (
            f"Your program settles on {actual} where it should not. Follow the example, and"
            " check what each condition on the way is really asking."
        )
    return None


def _by_items(actual: list[object], expected: list[object]) -> str | None:
    extra, missing = _less(actual, expected), _less(expected, actual)
    if not (extra or missing):
        return (
            "The items are right, and their order is not. Check what decides where an item goes,"
            " and which others it is compared with."
        )
    given, wanted = ({_KINDS.get(type(item)) for item in items} for items in (actual, expected))
    if given and wanted and given.isdisjoint(wanted):
        return "The result holds the wrong kind of item. Check just what you put into it each time."
    if not extra:
        return "Items are missing from the result. Find the step that should bring each one in."
    if not missing:
        return "The result has too many items. Find the step that lets one in, or in again."
    return None


def _less(items: list[object], others: list[object]) -> list[object]:
    """By equality, since items may not be hashable."""
    left = list(items)
    for other in others:
        if other in left:
            left.remove(other)
    return left
