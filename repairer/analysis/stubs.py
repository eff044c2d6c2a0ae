"""Functions that the student has not begun."""

import ast
import re

from repairer.analysis.calls import functions
from repairer.analysis.classes import decorators, last_name
from repairer.core.verdict import Failure
from repairer.source.parsing import dump
from repairer.source.program import Function, Program

_MISSING = re.compile(
    r"(?:'(\w+)' object|object '(\w+)'|module '[\w.]+') has no attribute '(\w+)'"
    r"|cannot import name '(\w+)'"
)


def is_stub(function: Function | ast.ClassDef) -> bool:
    """Nothing but `pass`, `...`, a docstring, a bare `return` or `raise NotImplementedError`."""
    return all(map(is_placeholder, function.body))


def is_placeholder(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Raise) and statement.exc:
        return last_name(getattr(statement.exc, "func", statement.exc)).startswith("NotImplemented")
    if isinstance(statement, ast.Return):
        return statement.value is None or getattr(statement.value, "value", 0) is None
    is_literal = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_literal or isinstance(statement, ast.Pass)


def stubs(program: Program) -> list[str]:
    """By qualified name. An abstract method is meant to be empty."""
    return [
        name
        for name, function in functions(program).items()
        if is_stub(function) and decorators(function).isdisjoint(("abstractmethod", "overload"))
    ]


def changes_a_stub(before: Program, after: Program) -> bool:
    old, new = functions(before), functions(after)
    return any(name in new and dump(old[name]) != dump(new[name]) for name in stubs(before))


def missing_name(failure: Failure | None) -> str | None:
    """What a test itself looked for and did not find, by qualified name."""
    found = _MISSING.search(failure.message) if failure and not failure.line else None
    return ".".join(filter(None, found.groups())) if found else None
