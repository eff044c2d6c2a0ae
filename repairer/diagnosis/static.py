"""Errors that are certain without running a program, wherever their line is reached."""

import ast
from collections.abc import Iterator

from repairer.analysis.names import BUILTINS, definitions, variables
from repairer.core.record import Diagnosis, Label
from repairer.source.program import Function, read

_HIDDEN_BINDERS = frozenset({"exec", "eval", "globals", "locals", "vars", "*"})


def unbound_names(source: str) -> list[Diagnosis]:
    """One for each name, at its first use."""
    program = read(source)
    if program is None:
        return []
    nodes = list(ast.walk(program.tree))
    known = {*variables(nodes), *definitions(nodes), *_captures(nodes)}
    names = [node for node in nodes if isinstance(node, ast.Name)]
    found: dict[str, Diagnosis] = {}
    if not _HIDDEN_BINDERS & {*known, *(node.id for node in names)}:
        for node in sorted(names, key=lambda node: node.lineno):
            if node.id not in known and node.id not in BUILTINS and not node.id.startswith("__"):
                message = f"`{node.id}` is used here, and nothing in the program defines it."
                found.setdefault(node.id, _error("name", node.lineno, message))
    for function in nodes:
        for node in _only_updated(function) if isinstance(function, Function) else ():
            message = f"`{node.id}` is updated here before this function has given it a value."
            found.setdefault(node.id, _error("unbound_local", node.lineno, message))
    return sorted(found.values(), key=lambda error: error.line or 0)


def _captures(nodes: list[ast.AST]) -> Iterator[str]:
    """Names bound by `match` patterns and type parameters."""
    for node in nodes:
        yield from filter(None, (getattr(node, "name", None), getattr(node, "rest", None)))


def _only_updated(function: Function) -> list[ast.Name]:
    nodes = list(ast.walk(function))
    targets = (node.target for node in nodes if isinstance(node, ast.AugAssign))
    updated = [target for target in targets if isinstance(target, ast.Name)]
    outer = (name for n in nodes if isinstance(n, ast.Global | ast.Nonlocal) for name in n.names)
    given = {*variables(n for n in nodes if n not in updated), *definitions(nodes), *outer}
    return [target for target in updated if target.id not in {*given, *_captures(nodes)}]


def _error(label: Label, line: int, message: str) -> Diagnosis:
    return Diagnosis(label, "explicit", line, message, (label,))
