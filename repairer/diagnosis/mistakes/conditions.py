"""Mistakes in conditions and at boundaries."""

import ast

from repairer.diagnosis.mistakes.difference import Difference, calls, emptiness_subject, holds, same
from repairer.diagnosis.mistakes.table import Naming
from repairer.source.program import called_name

_BOUNDARY_PAIRS = ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE})
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def name_emptiness(found: Difference) -> Naming | None:
    old, new = found.old, found.new
    around = found.after.parent.get(new) if isinstance(old, ast.Constant) else None
    if isinstance(around, ast.Compare) and (subject := emptiness_subject(around, found.after)):
        return Naming("missing_empty_case", subject)  # `len(x) == 1` became `len(x) == 0`
    was = emptiness_subject(old, found.before) if isinstance(old, ast.Compare) else None
    tests = new.values if isinstance(new, ast.BoolOp) else [getattr(new, "test", new)]
    for test in tests:
        subject = emptiness_subject(test, found.after)
        if subject is None or same(test, old) or holds(old, test):
            continue
        if subject == was and not calls(old, "len"):
            return Naming("wrong_empty_test", found.text(old))
        if test is not new and emptiness_subject(old, found.before) is None:
            return Naming("missing_empty_case", subject)
    return None


def name_converted_emptiness(found: Difference) -> Naming | None:
    """`x == []` became `list(x) == []`."""
    test = found.parent
    converted = called_name(found.new) in ("list", "tuple") and holds(found.new, found.old)
    if converted and isinstance(test, ast.Compare) and emptiness_subject(test, found.before):
        return Naming("wrong_empty_test", found.text(test))
    return None


def name_comparison(found: Difference) -> Naming | None:
    old, new = found.old, found.new
    if not (isinstance(old, ast.Compare) and isinstance(new, ast.Compare)):
        return None
    if same(old.ops, new.ops) or not same(
        [old.left, *old.comparators], [new.left, *new.comparators]
    ):
        return None
    swaps = [{type(a), type(b)} for a, b in zip(old.ops, new.ops, strict=True) if not same(a, b)]
    at_boundary = all(swap in _BOUNDARY_PAIRS for swap in swaps)
    return Naming("boundary_comparison" if at_boundary else "wrong_comparison", found.text(old))


def name_logic(found: Difference) -> Naming | None:
    old, new = found.old, found.new
    for outer, inner in ((old, new), (new, old)):
        if same(outer, ast.UnaryOp(ast.Not(), inner)):  # type: ignore[arg-type]
            return Naming("inverted_condition", found.text(old))
    if not isinstance(new, ast.BoolOp):
        return None
    mine = old.values if isinstance(old, ast.BoolOp) else [old]
    if same(mine, new.values):
        return Naming("and_for_or", found.text(old))
    kept = all(any(same(value, other) for other in new.values) for value in mine)
    if kept and len(new.values) > len(mine) and found.role == "condition":
        return Naming("incomplete_condition", found.text(old))
    return None


def name_off_by_one(found: Difference) -> Naming | None:
    old, new, parent = found.old, found.new, found.parent
    (base, offset), (other_base, other_offset) = _split_offset(old), _split_offset(new)
    if abs(offset - other_offset) != 1 or not same(base, other_base):
        return None
    if parent is not None and called_name(parent) == "range":
        return Naming("off_by_one", found.text(parent))
    if base is not None:
        return Naming("off_by_one", found.text(old))
    if isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub):
        return Naming("off_by_one", found.text(parent))
    if isinstance(parent, ast.Compare) and isinstance(parent.ops[0], _ORDERINGS):
        return Naming("off_by_one", found.text(parent))
    if isinstance(parent, ast.Slice):
        return Naming("off_by_one", found.text(found.before.parent[parent]))
    return None


def _split_offset(node: ast.AST) -> tuple[ast.AST | None, int]:
    """`n - 1` is `n` and -1; `3` is nothing and 3."""
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return None, node.value
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        base, offset = _split_offset(node.right)
        if base is None:
            return node.left, offset if isinstance(node.op, ast.Add) else -offset
    return node, 0
