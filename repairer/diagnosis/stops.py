"""Runs that were cut short: by an endless loop, a limit, or the program leaving early."""

import ast

from repairer.core.record import Label
from repairer.core.verdict import Failure
from repairer.source.parsing import parse

_FLOOD = "printed too much"


def explain_timeout(failure: Failure, source: str) -> tuple[int | None, str]:
    loop = _guilty_loop(failure, source)
    if loop is None:
        return failure.line, "The program takes too long, and was stopped at the time limit."
    return loop, "This loop never ends, or takes too long: it was stopped at the time limit."


def explain_stop(failure: Failure, source: str) -> tuple[Label, int | None, str]:
    """A flood from a loop is that loop's logic error. A limit on memory is Python's own error."""
    if _FLOOD in failure.message:
        if loop := _guilty_loop(failure, source):
            return "logic", loop, "This loop printed too much, and was stopped. Does it ever end?"
        return "logic", failure.line, "The program printed too much, and was stopped."
    return "other", failure.line, f"The program stopped: {failure.message}."


def _guilty_loop(failure: Failure, source: str) -> int | None:
    """The innermost `while` that was running, since a `for` mostly ends by itself."""
    tree = parse(source)
    loops = [n for n in ast.walk(tree) if isinstance(n, ast.While | ast.For)] if tree else []
    loops.sort(key=lambda loop: -loop.lineno)
    running = [
        loop
        for line in reversed(failure.lines)
        for loop in loops
        if loop.lineno <= line <= (loop.end_lineno or loop.lineno)
    ]
    whiles = [loop for loop in loops if isinstance(loop, ast.While)]
    if not failure.lines and len(whiles) == 1:
        return whiles[0].lineno
    ranked = sorted(running, key=lambda loop: loop not in whiles)
    return ranked[0].lineno if ranked else None
