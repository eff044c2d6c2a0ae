"""Bounds that are one out, and comparisons that are wrong between equals."""

import ast
from collections.abc import Iterator
from itertools import pairwise, product

from repairer.mistakes.changed_nodes import Difference
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import (
    same,
    swapped_comparisons,
)
from repairer.source.edits import Edit, combine
from repairer.source.parsing import dump
from repairer.source.program import (
    called_name,
)

_AT_EQUALITY: dict[type[ast.cmpop], str] = {ast.Lt: "<=", ast.LtE: "<", ast.Gt: ">=", ast.GtE: ">"}


OFF_BY_ONE = MistakeKind(
    "off_by_one",
    "A bound, position or count is one too high or too low",
    question="What are the very first and the very last values that you count or visit?",
    check="Work that out by hand. Is it exactly the number that you need?",
    change=(
        "Work out {it} by hand for the first case, and for the last. Which of them is one too"
        " many, or one too few?"
    ),
    examples=["n = 1\nfor i in range(n«| + 1»):\n  pass"],
)


@OFF_BY_ONE.fix("n = 3\nfor i in range(1, n«| + 1»): pass")
def shift(
    node: ast.Name | ast.Call | ast.Subscript | ast.Attribute | ast.BinOp, site: Site
) -> Edits:
    parent = site.program.parent[node]
    if not (site.is_value(node) and "int" in site.kinds(node)) or _split_offset(node)[1]:
        return
    if isinstance(getattr(parent, "op", None), ast.Add | ast.Sub) and isinstance(parent, ast.BinOp):
        return  # the whole sum takes it
    if called_name(parent) == "range":
        cost = 1.0
    elif isinstance(parent, ast.Slice | ast.Return) or getattr(parent, "slice", None) is node:
        cost = 2.0
    elif isinstance(
        parent, ast.Compare | ast.Assign | ast.AugAssign | ast.BinOp | ast.Call | ast.Tuple
    ):
        is_held = isinstance(parent, ast.Compare) and node is parent.left
        cost = 4.2 if is_held else 3.5  # people adjust the bound, and not what is held against it
    else:
        return
    for sign in "+-":
        yield site.put(node, f"{site.operand(node, ast.Add())} {sign} 1"), cost


@OFF_BY_ONE.fix("n = 3\nfor i in range(«n|1, n + 1»): pass")
def count_from_one(node: ast.Call, site: Site) -> Edits:
    program = site.program
    if called_name(node) == "range" and len(node.args) == 1:
        stop = node.args[0]
        after = (
            str(stop.value + 1)
            if isinstance(stop, ast.Constant) and isinstance(stop.value, int)
            else None
        )
        yield program.replace(stop, f"1, {after or site.operand(stop, ast.Add()) + ' + 1'}"), 1.3
        yield program.replace(stop, f"1, {program.text(stop)}"), 2
    elif called_name(node) == "enumerate" and len(node.args) == 1 and not node.keywords:
        yield site.with_argument(node, "1"), 2
    elif called_name(node) == "print" and sum(isinstance(a, ast.Name) for a in node.args) > 1:
        counts = [a for a in node.args if isinstance(a, ast.Name) and "int" in site.kinds(a)]
        yield combine(program.source, [program.replace(a, f"{a.id} + 1") for a in counts]), 3.5


@OFF_BY_ONE.recogniser(3)
def _(old: ast.Call, new: ast.Call, found: Difference) -> Subject:
    gains_start = len(old.args) == 1 and len(new.args) == 2 and same(new.args[0], ast.Constant(1))
    return called_name(old) == called_name(new) == "range" and gains_start and found.text(old)


@OFF_BY_ONE.recogniser(3)
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    parent = found.parent
    (base, offset), (other_base, other_offset) = _split_offset(old), _split_offset(new)
    if abs(offset - other_offset) != 1 or not same(base, other_base) or parent is None:
        return None
    if called_name(parent) == "range":
        return found.text(parent)
    if base is not None:
        return found.text(old)
    if isinstance(parent, ast.Slice):
        return found.text(found.before.parent[parent])
    adds = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub)
    bounds = isinstance(parent, ast.Compare) and type(parent.ops[0]) in _AT_EQUALITY
    return (adds or bounds) and found.text(parent)


def _split_offset(node: ast.AST) -> tuple[ast.AST | None, int]:
    """`n - 1` is `n` and -1; `3` is nothing and 3."""
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return None, node.value
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        base, offset = _split_offset(node.right)
        if base is None:
            return node.left, offset if isinstance(node.op, ast.Add) else -offset
    return node, 0


BOUNDARY_COMPARISON = MistakeKind(
    "boundary_comparison",
    "A comparison is wrong where both sides are equal",
    question="What should happen when two values that you compare are exactly equal?",
    change=(
        "Say the rule of the task in words, and then read your comparison aloud. Do they agree"
        " when the two values are equal?"
    ),
    examples=["x = a «<|<=» b"],
    counterexamples=["x = a «<|>=» b"],
)


@BOUNDARY_COMPARISON.fix("ok = age «>|>=» 18")
def flip_equality(node: ast.Compare, site: Site) -> Edits:
    for left, right, other in _flips(node):
        is_bound_first = isinstance(left, ast.Constant) or right is not node.comparators[-1]
        # Between equals, the usual range wins: with its start, and without its end.
        is_usual = (other in ("<", ">=")) != is_bound_first
        yield site.between(left, right, other), 0.5 if is_usual else 0.54


def _flips(node: ast.Compare) -> Iterator[tuple[ast.expr, ast.expr, str]]:
    """The sides of each comparison of order, and the sign that differs only between equals."""
    for op, (left, right) in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True):
        if type(op) in _AT_EQUALITY:
            yield left, right, _AT_EQUALITY[type(op)]


@BOUNDARY_COMPARISON.fix("ok = low «<|<=» x «<|<=» high")
def flip_every_equality(node: ast.Compare | ast.BoolOp, site: Site) -> Edits:
    parts = (part for part in site.program.within(node) if isinstance(part, ast.Compare))
    edits = [edit for part in parts for edit, _ in flip_equality(part, site)]
    if len(edits) > 1:
        yield combine(site.program.source, edits), 1.2


@BOUNDARY_COMPARISON.fix("if n «>|>=» 50:\n  print(1)\nelif n «<=|<» 50:\n  print(0)")
def move_between_branches(node: ast.If, site: Site) -> Edits:
    """Two conditions meet at one bound, and changing either alone leaves a gap or an overlap."""
    program = site.program
    following = node.orelse or program.following(node)
    if not (following and isinstance(following[0], ast.If)):
        return
    for first, second in product(*(_bounds(one.test, site) for one in (node, following[0]))):
        if first[0] == second[0]:
            yield combine(program.source, [first[1], second[1]]), 0.7


def _bounds(test: ast.expr, site: Site) -> Iterator[tuple[set[str], Edit]]:
    """The two sides of each comparison of order, with the edit that flips it between equals."""
    for part in site.program.within(test):
        if isinstance(part, ast.Compare):
            for left, right, other in _flips(part):
                yield {dump(left), dump(right)}, site.between(left, right, other)


@BOUNDARY_COMPARISON.recogniser(3)
def _(old: ast.Compare, new: ast.Compare, found: Difference) -> Subject:
    swaps = swapped_comparisons(old, new)
    at_boundary = all(swap in ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE}) for swap in swaps)
    return bool(swaps) and at_boundary and found.text(old)
