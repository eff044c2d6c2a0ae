"""The parts of a statement whose values are worth showing, and what they explore."""

import ast
from collections.abc import Iterator

from repairer.diagnosis.values import literal
from repairer.hints.recording import Step

MOST_PARTS = 3  # more values than these in one sentence go unread
_WRAPPERS = (
    ast.Slice, ast.keyword, ast.FormattedValue, ast.JoinedStr, ast.GeneratorExp, ast.Starred,
)  # fmt: skip


def is_starting_value(node: ast.AST) -> bool:
    return isinstance(node, ast.Assign) and literal(ast.unparse(node.value)) is not None


def parts(node: ast.AST) -> list[ast.expr]:
    """The operands of a statement or an expression whose values say most about its own."""
    if isinstance(node, ast.stmt):
        value = getattr(node, "value", None) or getattr(node, "exc", None)
        if value is None:
            return []
        whole = isinstance(node, ast.AugAssign) or isinstance(value, ast.Name | ast.Attribute)
        return [value] if whole and literal(ast.unparse(value)) is None else parts(value)
    found = {ast.unparse(one): one for one in _operands(node)}
    return [one for text, one in found.items() if literal(text) is None][:MOST_PARTS]


def readable(step: Step, nodes: list[ast.expr]) -> list[ast.expr]:
    """A `map` or a generator has no value to show, and what it was made from has."""
    found = []
    for node in nodes:
        value = step.value(node)
        found += readable(step, parts(node)) if value and value.text[0] == "<" else [node]
    return found[:MOST_PARTS]


def _operands(node: ast.AST) -> Iterator[ast.expr]:
    if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
        yield node.generators[0].iter
        return
    for child in ast.iter_child_nodes(node):
        if isinstance(node, ast.Call) and child is node.func:
            yield from [child.value] if isinstance(child, ast.Attribute) else []
        elif isinstance(child, _WRAPPERS):
            yield from _operands(child)
        elif isinstance(child, ast.expr) and not isinstance(child, ast.Lambda):
            yield child


def topic(node: ast.AST) -> str:
    """The mistake whose experiment explores what this code does."""
    for one in ast.walk(node):
        if isinstance(one, ast.Slice):
            return "wrong_index"
        if isinstance(one, ast.BoolOp):
            return "and_for_or"
        if isinstance(one, ast.BinOp) and isinstance(one.op, ast.Add | ast.Sub):
            if isinstance(getattr(one.right, "op", None), ast.Div | ast.FloorDiv):
                return "precedence"
        elif isinstance(one, ast.BinOp) and isinstance(one.op, ast.FloorDiv):
            return "integer_division"
    return ""
