"""Mistakes in operators and numbers."""

import ast

from repairer.analysis.types import NUMBERS, SEQUENCES
from repairer.mistakes.difference import Difference
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import (
    same,
    unbracketed,
)
from repairer.mistakes.site import Site
from repairer.source.edits import Edit, combine

_OPERATORS: dict[type[ast.operator], dict[str, float]] = {
    ast.Add: {"-": 1.5, "*": 2.5},
    ast.Sub: {"+": 1.5, "*": 3.5},
    ast.Mult: {"**": 1.5, "+": 2.5, "/": 2.5, "//": 3},
    ast.Div: {"%": 2, "*": 2.5},
    ast.FloorDiv: {"%": 2, "*": 3},
    ast.Mod: {"//": 1.5, "/": 3},
    ast.Pow: {"*": 2},
    ast.BitXor: {"**": 0.2},
    ast.BitAnd: {"and": 1},
    ast.BitOr: {"or": 1},
}
_Operation = ast.BinOp | ast.AugAssign


def _operands(node: _Operation) -> tuple[ast.expr, ast.expr]:
    return (node.left, node.right) if isinstance(node, ast.BinOp) else (node.target, node.value)


def _with_operator(node: _Operation, symbol: str, site: Site) -> Edit:
    return site.between(*_operands(node), symbol + "=" * isinstance(node, ast.AugAssign))


def _only_operator_differs(old: _Operation, new: _Operation) -> bool:
    return type(old) is type(new) and all(map(same, _operands(old), _operands(new)))


WRONG_OPERATOR = MistakeKind(
    "wrong_operator",
    "A calculation uses the wrong operator",
    question="Work the calculation out on paper. Does the program do the same operations?",
    change="{it} uses the wrong arithmetic operator.",
    experiment="Try `7 % 2`, `7 ** 2` and `7 ^ 2`. Does each do what you would have guessed?",
    examples=["x = a «+|*» b"],
)


@WRONG_OPERATOR.fix("area = w «+|*» h")
def other_operator(node: _Operation, site: Site) -> Edits:
    for symbol, cost in _OPERATORS.get(type(node.op), {}).items():
        if isinstance(node, ast.BinOp) or not symbol.isalpha():
            yield _with_operator(node, symbol, site), cost


@WRONG_OPERATOR.recogniser(4)
def _(old: _Operation, new: _Operation, found: Difference) -> Subject:
    return _only_operator_differs(old, new) and found.text(old)


INTEGER_DIVISION = MistakeKind(
    "integer_division",
    "/ and // are confused",
    question="When you divide, do you want a whole number or a fraction? Which do you get?",
    change="Python has two kinds of division, and {it} uses the wrong one.",
    experiment="Try `7 / 2`, `7 // 2` and `8 / 2`. Which of them give a whole number?",
    examples=["x = a «/|//» 10"],
)


@INTEGER_DIVISION.fix("half = n «/|//» 2")
def other_division(node: _Operation, site: Site) -> Edits:
    if isinstance(node.op, ast.Div | ast.FloorDiv):
        yield _with_operator(node, "//" if isinstance(node.op, ast.Div) else "/", site), 0.7


@INTEGER_DIVISION.recogniser(3)
def _(old: _Operation, new: _Operation, found: Difference) -> Subject:
    divisions = {type(old.op), type(new.op)} == {ast.Div, ast.FloorDiv}
    return divisions and _only_operator_differs(old, new) and found.text(old)


PRECEDENCE = MistakeKind(
    "precedence",
    "Operations happen in the wrong order",
    question="In a long expression, which operation does Python do first?",
    change="The operations in {it} happen in the wrong order. Think about how they group.",
    experiment="Try `2 + 6 / 2` and `(2 + 6) / 2`. Which operation comes first in each?",
    examples=["x = «a + b|(a + b)» / 2"],
)


@PRECEDENCE.fix("mean = «a + b|(a + b)» / 2")
def bracket(node: ast.BinOp, site: Site) -> Edits:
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


@PRECEDENCE.recogniser(3)
def _(old: ast.BinOp | ast.BoolOp, new: ast.BinOp | ast.BoolOp, found: Difference) -> Subject:
    return unbracketed(old) == unbracketed(new) and found.text(old)


SWAPPED_OPERANDS = MistakeKind(
    "swapped_operands",
    "The two sides of an operator are the wrong way round",
    question="For which of your operations does it matter which value comes first?",
    change="The operation on {line} takes its two values in the wrong order.",
    experiment='Try `9 - 2` and `2 - 9`, then `"a" + "b"` and `"b" + "a"`.',
)


@SWAPPED_OPERANDS.fix("gap = «a - b|b - a»")
def swap(node: ast.BinOp, site: Site) -> Edits:
    numeric = site.kinds(node.left) <= NUMBERS or site.kinds(node.right) <= NUMBERS
    if not (numeric and isinstance(node.op, ast.Add | ast.Mult)):
        program = site.program
        edits = [
            program.replace(node.left, program.atom(node.right)),
            program.replace(node.right, program.atom(node.left)),
        ]
        yield combine(program.source, edits), 2.5


@SWAPPED_OPERANDS.fix("word = ''\nword «+= c|= c + word»")
def prepend(node: ast.AugAssign, site: Site) -> Edits:
    if isinstance(node.op, ast.Add) and site.kinds(node.target) & SEQUENCES:
        target = site.program.text(node.target)
        yield (
            site.program.replace(node, f"{target} = {site.program.atom(node.value)} + {target}"),
            3.5,
        )


WRONG_FORMULA = MistakeKind(
    "wrong_formula",
    "A calculation has a term too many or too few",
    question="Write the formula on paper first. Does your calculation have just the same terms?",
    change="{it} does not have the terms that the calculation needs.",
)


@WRONG_FORMULA.fix("area = w * h« * k|»")
def drop_term(node: ast.BinOp | ast.UnaryOp, site: Site) -> Edits:
    program = site.program
    if isinstance(node, ast.UnaryOp):
        yield program.replace(node, program.text(node.operand)), 2
        return
    yield (
        program.replace(node, program.text(node.left)),
        (1.3 if isinstance(node.right, ast.Constant) else 3),
    )
    yield program.replace(node, program.text(node.right)), 3


@WRONG_FORMULA.recogniser(9)
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    pairs = ((old, new), (new, old))
    has_term = any(
        isinstance(a, ast.BinOp) and (same(a.left, b) or same(a.right, b)) for a, b in pairs
    )
    return has_term and found.is_small_change_of("other")


WRONG_CONSTANT = MistakeKind(
    "wrong_constant",
    "A fixed value is wrong",
    question="Where does each fixed number in your program come from in the task?",
    change="{it} is not the number that {line} needs. Check it against the task.",
    examples=["x = a * «3|9»"],
)


@WRONG_CONSTANT.fix("product = «0|1»")
def other_number(node: ast.Constant, site: Site) -> Edits:
    value, replace = node.value, site.program.replace
    if isinstance(value, bool):
        yield replace(node, str(not value)), 1.2
    elif isinstance(value, int) and abs(value) < 10**9:
        parent = site.program.parent[node]
        adds = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub)
        options = dict.fromkeys((0, 1, 2, -1, -value), 2.8) | {value + 1: 1.3, value - 1: 1.3}
        for number, cost in options.items():
            if number > 0 or not adds:  # `+ 0` and `+ -1` have plainer spellings
                yield replace(node, str(number)), cost
    if isinstance(value, int | float) and not isinstance(value, bool):
        for other in site.numbers:
            yield replace(node, other), 3.5


@WRONG_CONSTANT.recogniser(8)
def _(old: ast.Constant, new: ast.Constant, found: Difference) -> Subject:
    numbers = {type(old.value), type(new.value)} <= {int, float}
    is_elsewhere = found.role == "range" or isinstance(found.parent, ast.Return)
    return numbers and not is_elsewhere and found.text(old)
