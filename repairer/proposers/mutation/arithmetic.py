"""Mistakes in operators, numbers and other literals."""

import ast

from repairer.proposers.mutation.site import CONTAINERS, NUMBERS, Site
from repairer.proposers.mutation.table import Changes, operator
from repairer.source.edits import combine
from repairer.source.program import called_method, called_name

_OPERATORS: dict[type[ast.operator], dict[str, float]] = {
    ast.Add: {"-": 1.5, "*": 2.5},
    ast.Sub: {"+": 1.5, "*": 3.5},
    ast.Mult: {"**": 1.5, "+": 2.5, "/": 2.5, "//": 3},
    ast.Div: {"//": 0.7, "%": 2, "*": 2.5},
    ast.FloorDiv: {"/": 0.7, "%": 2, "*": 3},
    ast.Mod: {"//": 1.5, "/": 3},
    ast.Pow: {"*": 2},
    ast.BitXor: {"**": 0.2},
    ast.BitAnd: {"and": 1},
    ast.BitOr: {"or": 1},
}


@operator(ast.BinOp, before="half = n / 2", after="half = n // 2")
def wrong_operator(node: ast.BinOp, site: Site) -> Changes:
    for text, surprise in _OPERATORS.get(type(node.op), {}).items():
        yield site.between(node.left, node.right, text), surprise


@operator(ast.Assign, ast.AugAssign, before="total = x", after="total += x")
def wrong_update(node: ast.Assign | ast.AugAssign, site: Site) -> Changes:
    if isinstance(node, ast.Assign):
        for text, surprise in (("+=", 2.0), ("-=", 4.0), ("*=", 4.0)):
            yield site.between(node.targets[-1], node.value, text), surprise
        return
    yield site.between(node.target, node.value, "="), 2.5
    for text, surprise in _OPERATORS.get(type(node.op), {}).items():
        yield site.between(node.target, node.value, text + "="), surprise
    if isinstance(node.op, ast.Add) and site.kinds(node.target) & CONTAINERS:
        target = site.program.text(node.target)
        text = f"{target} = {site.program.atom(node.value)} + {target}"
        yield site.program.replace(node, text), 3.5


@operator(ast.BinOp, before="mean = a + b / 2", after="mean = (a + b) / 2")
def missing_brackets(node: ast.BinOp, site: Site) -> Changes:
    program = site.program
    if not isinstance(node.op, ast.Add | ast.Sub):
        return
    spans: list[tuple[ast.expr, ast.expr]] = []
    inner = node.right
    while isinstance(inner, ast.BinOp):
        inner = inner.left
        spans.append((node.left, inner))
    if isinstance(node.left, ast.BinOp):
        spans.append((node.left.right, node.right))
    for first, last in spans:
        opening = program.replace(first, "(" + program.text(first))
        closing = program.replace(last, program.text(last) + ")")
        yield combine(program.source, [opening, closing]), 1.5


@operator(ast.BinOp, before="gap = a - b", after="gap = b - a")
def swapped_operands(node: ast.BinOp, site: Site) -> Changes:
    numeric = site.kinds(node.left) <= NUMBERS or site.kinds(node.right) <= NUMBERS
    if not (numeric and isinstance(node.op, ast.Add | ast.Mult)):
        program = site.program
        edits = [
            program.replace(node.left, program.atom(node.right)),
            program.replace(node.right, program.atom(node.left)),
        ]
        yield combine(program.source, edits), 2.5


@operator(ast.Constant, before="product = 0", after="product = 1")
def wrong_number(node: ast.Constant, site: Site) -> Changes:
    value, replace = node.value, site.program.replace
    if isinstance(value, bool):
        yield replace(node, str(not value)), 1.2
    elif isinstance(value, int) and abs(value) < 10**9:
        parent = site.program.parent[node]
        adds = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub)
        options = dict.fromkeys((0, 1, 2, -1, -value), 2.8) | {value + 1: 1.3, value - 1: 1.3}
        for number, surprise in options.items():
            if number > 0 or not adds:  # `+ 0` and `+ -1` have plainer spellings
                yield replace(node, str(number)), surprise
    if isinstance(value, int | float) and not isinstance(value, bool):
        for other in site.numbers:
            yield replace(node, other), 3.5


@operator(
    ast.Name,
    ast.Call,
    ast.Subscript,
    before="for i in range(1, n): pass",
    after="for i in range(1, n + 1): pass",
)
def off_by_one(node: ast.expr, site: Site) -> Changes:
    if not (site.is_value(node) and "int" in site.kinds(node)):
        return
    parent = site.program.parent[node]
    if called_name(parent) == "range":
        surprise = 1.0
    elif isinstance(parent, ast.Slice | ast.Return) or getattr(parent, "slice", None) is node:
        surprise = 2.0
    elif isinstance(parent, ast.Compare | ast.Assign | ast.BinOp | ast.Call):
        surprise = 3.5
    else:
        return
    for sign in "+-":
        yield site.put(node, f"{site.program.text(node)} {sign} 1"), surprise


@operator(ast.BinOp, ast.UnaryOp, before="last = n + 1", after="last = n")
def needless_operation(node: ast.BinOp | ast.UnaryOp, site: Site) -> Changes:
    program = site.program
    if isinstance(node, ast.UnaryOp):
        yield program.replace(node, program.text(node.operand)), 2
        return
    yield (
        program.replace(node, program.text(node.left)),
        (1.3 if isinstance(node.right, ast.Constant) else 3),
    )
    yield program.replace(node, program.text(node.right)), 3


@operator(ast.List, ast.Tuple, ast.Dict, before="found = ()", after="found = []")
def wrong_container(node: ast.List | ast.Tuple | ast.Dict, site: Site) -> Changes:
    program = site.program
    if not site.is_value(node):
        return
    items = [] if isinstance(node, ast.Dict) else [program.text(item) for item in node.elts]
    if not (node.keys if isinstance(node, ast.Dict) else items):
        for other, surprise in (("[]", 1.5), ("()", 2), ("{}", 3), ("0", 2.5), ("''", 3.5)):
            yield program.replace(node, other), surprise
    elif isinstance(node, ast.Tuple):
        yield program.replace(node, "[" + program.text(node).strip("()") + "]"), 2
        yield program.replace(node, "[" + ", ".join(items) + "]"), 2.5
        yield program.replace(node, "(" + ", ".join(items[::-1]) + ")"), 3.5
    elif items:
        yield program.replace(node, "(" + ", ".join(items) + "," * (len(items) == 1) + ")"), 3
    if len(items) == 1:
        yield program.replace(node, items[0]), 2.5


@operator(ast.Constant, before="ok = 'True'", after="ok = True")
def quoted_value(node: ast.Constant, site: Site) -> Changes:
    text = node.value
    if isinstance(text, str):
        if text.capitalize() in ("True", "False", "None"):
            yield site.program.replace(node, text.capitalize()), 0.5
        elif text in site.variables(node) or (text.isascii() and text.isdigit()):
            yield site.program.replace(node, text), 1.5
    elif type(text) is int and isinstance(site.program.parent[node], ast.Compare):
        yield site.program.replace(node, site.literal(str(text))), 3.5


@operator(ast.Constant, before="words = line.split(', ')", after="words = line.split(',')")
def wrong_separator(node: ast.Constant, site: Site) -> Changes:
    """A short string that splits input or pads output."""
    text, parent = node.value, site.program.parent[node]
    if not isinstance(text, str) or isinstance(parent, ast.Expr):
        return
    options = {text.strip(): 1.5, text.lower(): 3.5, text.upper(): 3.5}
    if len(text) <= 3:
        reading = called_method(parent) in ("split", "replace", "strip")
        samples = "".join(case.given if reading else case.expected for case, _ in site.failing[:3])
        marks = sorted({mark for mark in samples if not mark.isalnum()})[:8]
        options |= dict.fromkeys(["", " ", "\n", *marks], 1.5)
    else:
        options |= {text + " ": 2.5, " " + text: 2.5}
    for option, surprise in options.items():
        yield site.program.replace(node, site.literal(option)), surprise
