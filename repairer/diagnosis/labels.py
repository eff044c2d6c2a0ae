"""PyMETA's taxonomy: error or none, then logic or explicit, then the class of exception."""

from collections.abc import Iterable

from repairer.core.record import Group, Label

_BY_EXCEPTION: dict[str, Label] = {
    "SyntaxError": "syntax",
    "NameError": "name",
    "TypeError": "type",
    "IndentationError": "indentation",
    "UnboundLocalError": "unbound_local",
    "KeyError": "key",
    "IndexError": "index",
    "EOFError": "eof",
    "RecursionError": "recursion",
    "ValueError": "value",
    "TabError": "tab",
}


def label_of(classes: Iterable[str]) -> Label:
    """`classes` is an exception's class and then its bases, so the most specific one wins."""
    return next((_BY_EXCEPTION[name] for name in classes if name in _BY_EXCEPTION), "other")


def group_of(label: Label) -> Group:
    if label == "none":
        return "none"
    return "logic" if label == "logic" else "explicit"
