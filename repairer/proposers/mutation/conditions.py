"""Mistakes in comparisons and logic."""

import ast

from repairer.proposers.mutation.site import CONTAINERS, NUMBERS, Site
from repairer.proposers.mutation.table import Changes, operator
from repairer.source.edits import combine

_COMPARISONS: dict[type[ast.cmpop], dict[str, float]] = {
    ast.Lt: {"<=": 0.5, ">": 1, ">=": 1.5, "==": 2, "!=": 2},
    ast.LtE: {"<": 0.5, ">=": 1, ">": 1.5, "==": 1, "!=": 2.5},
    ast.Gt: {">=": 0.5, "<": 1, "<=": 1.5, "==": 2, "!=": 1.2},
    ast.GtE: {">": 0.5, "<=": 1, "<": 1.5, "==": 1.5, "!=": 2.5},
    ast.Eq: {"!=": 1.5, "<=": 1.5, ">=": 1.5, "<": 2, ">": 2, "in": 2},
    ast.NotEq: {"==": 1.5, "<": 2, ">": 2, "<=": 2.5, ">=": 2.5, "not in": 2.5},
    ast.In: {"==": 1, "not in": 1.5},
    ast.NotIn: {"!=": 1, "in": 1.5},
    ast.Is: {"==": 0.5, "is not": 2},
    ast.IsNot: {"!=": 0.5, "is": 2},
}


@operator(ast.Compare, before="ok = age > 18", after="ok = age >= 18")
def wrong_comparison(node: ast.Compare, site: Site) -> Changes:
    operands = [node.left, *node.comparators]
    for op, left, right in zip(node.ops, operands, node.comparators, strict=False):
        for text, surprise in _COMPARISONS[type(op)].items():
            yield site.between(left, right, text), surprise


@operator(ast.BoolOp, before="ok = a or b", after="ok = a and b")
def wrong_connective(node: ast.BoolOp, site: Site) -> Changes:
    other = "or" if isinstance(node.op, ast.And) else "and"
    for left, right in zip(node.values, node.values[1:], strict=False):
        yield site.between(left, right, other), 1.5


@operator(ast.BoolOp, before="ok = xs[0] > 1 and xs", after="ok = xs and xs[0] > 1")
def misplaced_operand(node: ast.BoolOp, site: Site) -> Changes:
    """One that is not needed, or that comes too late to guard the others."""
    joint = " and " if isinstance(node.op, ast.And) else " or "
    text, atom = site.program.text, site.program.atom
    parts = [atom(v) if isinstance(v, ast.BoolOp | ast.IfExp) else text(v) for v in node.values]
    for index, part in enumerate(parts):
        others = parts[:index] + parts[index + 1 :]
        yield site.program.replace(node, joint.join(others)), 2.5
        yield site.program.replace(node, joint.join([part, *others])), 2.5
        yield site.program.replace(node, joint.join([*others, part])), 2.5


@operator(ast.BoolOp, before="ok = c == 'y' or 'Y'", after="ok = c == 'y' or c == 'Y'")
def comparison_not_repeated(node: ast.BoolOp, site: Site) -> Changes:
    first, program = node.values[0], site.program
    if isinstance(first, ast.Compare):
        opening = program.source[program.start(first) : program.start(first.comparators[0])]
        bare = [v for v in node.values[1:] if isinstance(v, ast.Constant | ast.List | ast.Tuple)]
        edits = [program.replace(value, opening + program.text(value)) for value in bare]
        yield combine(program.source, edits), 0.5


@operator(ast.If, ast.While, ast.IfExp, before="if done: pass", after="if not done: pass")
def inverted_condition(node: ast.If | ast.While | ast.IfExp, site: Site) -> Changes:
    if not isinstance(node.test, ast.Compare | ast.UnaryOp | ast.Constant):
        yield site.program.replace(node.test, f"not {site.program.atom(node.test)}"), 2


@operator(ast.Compare, before="xs = ()\nok = xs == []", after="xs = ()\nok = not xs")
def one_kind_of_empty(node: ast.Compare, site: Site) -> Changes:
    other = site.program.text(node.comparators[0]).replace(" ", "")
    if other in ("[]", "()", "''", '""', "{}", "None", "False", "0"):
        value = site.program.atom(node.left)
        empty = isinstance(node.ops[0], ast.Eq | ast.Is)
        yield site.program.replace(node, f"not {value}" if empty else value), 0.8
        if other in ("[]", "()"):
            edits = [
                site.program.replace(node.left, f"len({value})"),
                site.program.replace(node.comparators[0], "0"),
            ]
            yield combine(site.program.source, edits), 1.5


@operator(
    ast.If,
    ast.While,
    ast.IfExp,
    before="def f(xs):\n    if xs[0] < 0:\n        return 0",
    after="def f(xs):\n    if not xs or xs[0] < 0:\n        return 0",
)
def unguarded_condition(node: ast.If | ast.While | ast.IfExp, site: Site) -> Changes:
    """It looks into something that may be empty, or past its end."""
    program = site.program
    surprise = 1 if site.raised("IndexError", node) or site.raised("ValueError", node) else 4
    test = program.text(node.test)
    tight = program.atom(node.test) if isinstance(node.test, ast.BoolOp) else test
    for name in site.variables_like(node, CONTAINERS)[:4]:
        yield program.replace(node.test, f"not {name} or {test}"), surprise
        yield program.replace(node.test, f"{name} and {tight}"), surprise + 0.3
    for inner in program.within(node.test):
        if isinstance(inner, ast.Subscript) and not isinstance(inner.slice, ast.Constant):
            index, length = program.text(inner.slice), f"len({program.text(inner.value)})"
            yield program.replace(node.test, f"{index} < {length} and {tight}"), surprise + 0.5
            yield program.replace(node.test, f"{index} == {length} or {test}"), surprise + 1


@operator(ast.Compare, before="ok = a > b", after="ok = a[1] > b[1]")
def compared_whole(node: ast.Compare, site: Site) -> Changes:
    """Both sides need the same treatment: a field, one case, or a number."""
    program = site.program
    sides = [node.left, node.comparators[0]]
    if any(isinstance(side, ast.Constant) for side in sides):
        return
    kinds = site.kinds(sides[0]) & site.kinds(sides[1])
    forms = []
    if kinds & {"list", "tuple"}:
        forms += [("{}[1]", 1.5), ("{}[0]", 1.8), ("{}[2]", 3), ("len({})", 3)]
    if "str" in kinds:
        forms += [("{}.lower()", 1.5), ("int({})", 2.5), ("len({})", 3)]
    if kinds & NUMBERS:
        forms += [("abs({})", 4)]
    for form, surprise in forms:
        edits = [program.replace(side, form.format(program.atom(side))) for side in sides]
        yield combine(program.source, edits), surprise
