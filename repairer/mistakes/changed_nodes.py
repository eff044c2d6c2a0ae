"""The smallest subtrees in which two statements differ, and what is known about each."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from repairer.core.verdict import Failure
from repairer.mistakes.kind import Subject
from repairer.mistakes.shapes import NOT_CODE, holds, same
from repairer.source.distance import token_distance
from repairer.source.parsing import unparse
from repairer.source.program import Program, called_name

Part = ast.expr | ast.keyword | ast.comprehension  # of a statement
Role = Literal["index", "range", "condition", "printed", "returned", "other"]

_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_SMALL = 6  # tokens; a larger change to a condition, say, is another idea and not a correction


@dataclass(frozen=True)
class Difference:
    old: ast.AST
    new: ast.AST
    before: Program
    after: Program
    failure: Failure | None  # the crash that this piece cures

    @property
    def parent(self) -> ast.AST | None:
        return self.before.parent.get(self.old)

    @cached_property
    def role(self) -> Role:
        """What the innermost construct that cares does with the old value."""
        child = self.old
        if called_name(child) in ("range", "print"):
            return "range" if called_name(child) == "range" else "printed"
        for node in self.before.ancestors(child):
            if isinstance(node, ast.Subscript) and child is node.slice:
                return "index"
            if called_name(node) == "range" or child is getattr(node, "iter", None):
                return "range"
            if child is getattr(node, "test", None) or child in getattr(node, "ifs", ()):
                return "condition"
            if called_name(node) == "print":
                return "printed"
            if isinstance(node, ast.stmt):
                return "returned" if isinstance(node, ast.Return) else "other"
            child = node
        return "other"

    def text(self, node: ast.AST | None) -> str:
        return self.before.text(node) if isinstance(node, ast.expr) else ""

    @property
    def is_callee(self) -> bool:
        return self.old is getattr(self.parent, "func", None)

    @cached_property
    def is_small(self) -> bool:
        return token_distance(unparse(self.old), unparse(self.new)) <= _SMALL

    def is_small_change_of(self, role: Role) -> Subject:
        return self.role == role and self.is_small and self.text(self.old)

    def cures(self, exception: str) -> bool:
        return self.failure is not None and exception in self.failure.classes


def differing(old: ast.AST, new: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
    """The body of a compound statement is other pieces' business, unless it shares the line."""
    children = _differing_children(old, new)
    if children is None or (isinstance(old, ast.expr) and _is_whole(old, new, children)):
        yield old, new
    else:
        for pair in children:
            yield from differing(*pair)


def _is_whole(old: ast.AST, new: ast.AST, children: list[tuple[ast.AST, ast.AST]]) -> bool:
    if not children:
        return False
    separable = called_name(old) == "print" or isinstance(old, ast.BoolOp)
    reindexed = all(
        same(getattr(a, "value", a), b) or same(a, getattr(b, "value", b)) for a, b in children
    )
    several = len(children) > 1 and not separable and not reindexed
    return several or isinstance(old, ast.JoinedStr) or holds(old, new) or holds(new, old)


def _differing_children(old: ast.AST, new: ast.AST) -> list[tuple[ast.AST, ast.AST]] | None:
    """None where the nodes themselves differ: in type, operator, name or number of children."""
    if type(old) is not type(new):
        return None
    pairs: list[tuple[Any, Any]] = []
    for name in old._fields:
        mine, theirs = getattr(old, name, None), getattr(new, name, None)
        if name in NOT_CODE or same(mine, theirs) or _is_block(old, name):
            continue
        mine, theirs = (side if isinstance(side, list) else [side] for side in (mine, theirs))
        if len(mine) != len(theirs) or not all(map(_has_place, [*mine, *theirs])):
            return None
        pairs += [(a, b) for a, b in zip(mine, theirs, strict=True) if not same(a, b)]
    return pairs


def _is_block(node: ast.AST, field: str) -> bool:
    if not isinstance(node, ast.stmt) or field not in _BLOCKS:
        return False
    return field != "body" or getattr(node, field)[0].lineno != node.lineno


def _has_place(node: object) -> bool:
    return isinstance(node, ast.expr | ast.stmt | ast.keyword | ast.comprehension)
