"""The smallest subtrees in which two statements differ, and what is known about each."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from repairer.analysis.names import BUILTINS, definitions, variables
from repairer.core.verdict import Failure
from repairer.source.parsing import unparse
from repairer.source.program import Function, Program, called_method, called_name, is_docstring

Role = Literal["index", "range", "condition", "printed", "returned", "other"]

_BLOCKS = ("body", "orelse", "finalbody", "handlers", "cases")
_NOT_CODE = ("ctx", "kind", "type_comment")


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


def statement_at(program: Program, line: int) -> ast.stmt | None:
    """The statement that starts on a line, or whose header or brackets run on to it."""
    for statement in program.statements:
        body = getattr(statement, "body", None)
        if isinstance(statement, ast.Match):
            body = [statement.cases[0].pattern]
        last = max(statement.lineno, body[0].lineno - 1) if body else statement.end_lineno
        if statement.lineno <= line <= (last or 0):
            return statement
    return None


def joined_to(program: Program, first: ast.stmt) -> list[ast.stmt]:
    """`first`, and the statements that follow it after semicolons."""
    found = [first]
    siblings = (n for n in ast.iter_child_nodes(program.parent[first]) if isinstance(n, ast.stmt))
    for node in siblings:
        if node.lineno == found[-1].end_lineno and program.start(node) > program.start(first):
            found.append(node)
    return found


def same(old: object, new: object) -> bool:
    if isinstance(old, ast.AST) and isinstance(new, ast.AST):
        return type(old) is type(new) and all(
            same(getattr(old, name, None), getattr(new, name, None))
            for name in old._fields
            if name not in _NOT_CODE
        )
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(same, old, new))
    return type(old) is type(new) and old == new


def holds(outer: ast.AST, inner: ast.AST) -> bool:
    return any(same(node, inner) for node in ast.walk(outer) if node is not outer)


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
        if name in _NOT_CODE or same(mine, theirs) or _is_block(old, name):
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


def calls(node: ast.AST, *names: str) -> int:
    """How often any of these functions or methods is called within `node`."""
    return sum((called_name(inner) or called_method(inner)) in names for inner in ast.walk(node))


def is_known(program: Program, name: str) -> bool:
    """Whether anything in the program, or Python itself, gives the name a value."""
    return name in {*BUILTINS, *variables(program.nodes), *definitions(program.nodes)}


def is_stub(function: Function) -> bool:
    fillers = ("pass", "return", "return None", "...")
    return all(is_docstring(step) or unparse(step) in fillers for step in function.body)


def loop_around(program: Program, node: ast.AST) -> ast.For | ast.While | None:
    for above in program.ancestors(node):
        if isinstance(above, Function):
            break
        if isinstance(above, ast.For | ast.While) and node in above.body:
            return above
        node = above
    return None


def is_empty_literal(node: ast.AST) -> bool:
    if isinstance(node, ast.Constant):
        return node.value == ""
    return isinstance(node, ast.List | ast.Tuple | ast.Dict) and not list(ast.walk(node))[2:]


def emptiness_subject(test: ast.AST, program: Program) -> str | None:
    """`x`, for `not x`, `len(x) == 0`, `x == []` and the like, where `x` is some collection."""
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        test = test.operand
    if isinstance(test, ast.Compare) and len(test.ops) == 1:
        if isinstance(test.left, ast.Constant) and isinstance(test.ops[0], ast.Eq):
            test = ast.Compare(test.comparators[0], test.ops, [test.left])
        limit = 1 if isinstance(test.ops[0], ast.Lt | ast.GtE) else 0
        right = test.comparators[0]
        if is_empty_literal(right) and isinstance(test.left, ast.Name):
            return test.left.id
        if not (called_name(test.left) == "len" and same(right, ast.Constant(limit))):
            return None
        test = test.left
    if isinstance(test, ast.Call) and called_name(test) == "len" and test.args:
        return test.args[0].id if isinstance(test.args[0], ast.Name) else None
    return test.id if isinstance(test, ast.Name) and _is_collection(test.id, program) else None


def _is_collection(name: str, program: Program) -> bool:
    for node in program.nodes:
        if isinstance(node, ast.Name) and node.id == name:
            above = program.parent[node]
            indexed = isinstance(above, ast.Subscript) and above.value is node
            measured = called_name(above) in ("len", "enumerate", "sorted", "list", "sum")
            if indexed or measured or node is getattr(above, "iter", None):
                return True
    return False
