"""Edits to a definition, and to its name wherever that is used."""

import ast
import re
from collections.abc import Mapping

from repairer.analysis.classes import class_of, classes, last_name
from repairer.analysis.spelling import misspelling
from repairer.source.edits import Edit, combine
from repairer.source.program import Function, Program


def parameter_span(program: Program, function: Function) -> tuple[int, int]:
    """What lies between the brackets of a `def`."""
    source = program.source
    start = source.index("(", program.start(function)) + 1
    parts = (n for n in program.within(function.args) if isinstance(n, ast.arg | ast.expr))
    last = max(map(program.end, parts), default=start)
    return start, source.index(")", last)


def without_decorator(program: Program, function: Function, name: str) -> Edit:
    line = next(
        d.lineno for d in function.decorator_list if last_name(getattr(d, "func", d)) == name
    )
    return Edit(program.line_start(line), program.line_start(line + 1), "")


def unlikeness(name: str, wanted: str) -> float:
    """From 0 to 1. A name that only says more, as `x_position` does for `x`, is close."""
    mine, theirs = (set(word.lower().split("_")) for word in (name, wanted))
    shared = len(mine & theirs) / len(mine | theirs)
    return min(misspelling(name, wanted), 0.3 if mine < theirs or theirs < mine else 1 - shared / 2)


def _replaced(source: str, before: str, renamings: Mapping[str, str]) -> list[Edit]:
    """Each of the names, where the pattern `before` leads up to it."""
    pattern = rf"{before}({'|'.join(renamings)})\b"
    found = re.finditer(pattern, source) if renamings else ()
    return [Edit(*match.span(1), renamings[match[1]]) for match in found]


def rename_definitions(program: Program, renamings: Mapping[str, str]) -> Edit:
    """Of top-level functions and classes."""
    source = program.source
    edits = _replaced(source, r"\b(?:def|class|import) +", renamings)
    uses = (n for n in program.nodes if isinstance(n, ast.Name) and n.id in renamings)
    return combine(source, [*edits, *(program.replace(use, renamings[use.id]) for use in uses)])


def rename_members(program: Program, renamings: Mapping[str, str]) -> Edit:
    """Of attributes, methods and the fields of a dataclass."""
    source = program.source
    edits = _replaced(source, r"(?:[\w)\]]\.|[ \t]def +|@)", renamings)
    for owner in classes(program).values():
        for name in renamings.keys() & owner.class_attributes.keys():
            start = program.start(owner.class_attributes[name])
            edits.append(Edit(start, start + len(name), renamings[name]))
        if "__init__" not in owner.methods:
            edits += _keywords_renamed(program, owner.name, renamings)
    return combine(source, edits)


def rename_parameters(program: Program, function: Function, renamings: Mapping[str, str]) -> Edit:
    owner = class_of(program, function)
    called = owner.name if owner and function.name == "__init__" else function.name
    edits = _keywords_renamed(program, called, renamings)
    for node in program.within(function):
        name = node.id if isinstance(node, ast.Name) else getattr(node, "arg", "")
        if isinstance(node, ast.Name | ast.arg) and name in renamings:
            edits.append(
                Edit(program.start(node), program.start(node) + len(name), renamings[name])
            )
    return combine(program.source, edits)


def _keywords_renamed(program: Program, called: str, renamings: Mapping[str, str]) -> list[Edit]:
    found = (n for n in program.nodes if isinstance(n, ast.Call) and last_name(n.func) == called)
    keywords = ((k.arg or "", program.start(k)) for call in found for k in call.keywords)
    return [Edit(at, at + len(name), renamings[name]) for name, at in keywords if name in renamings]
