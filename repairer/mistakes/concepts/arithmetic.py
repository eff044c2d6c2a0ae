"""Mistakes in operators and numbers."""

import ast
import itertools
import re
from collections import Counter
from itertools import pairwise

from rapidfuzz.distance import OSA

from repairer.analysis import names
from repairer.analysis.scopes import bindings_of
from repairer.analysis.types import NUMBERS, SEQUENCES
from repairer.mistakes.changed_nodes import Difference
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import (
    assigned_name,
    is_result,
    loop_around,
    neutral_start,
    same,
    unbracketed,
)
from repairer.source.edits import Edit, combine
from repairer.source.parsing import unparse
from repairer.source.program import called_name

_OPERATORS: dict[type[ast.operator], dict[str, float]] = {
    ast.Add: {"-": 1.5, "*": 2.5},
    ast.Sub: {"+": 1.5, "*": 3.5},
    ast.Mult: {"**": 1.5, "+": 2.5, "/": 2.5, "//": 3, "%": 3.2},
    ast.Div: {"%": 2, "*": 2.5},
    ast.FloorDiv: {"%": 2, "*": 3},
    ast.Mod: {"//": 1.5, "/": 3},
    ast.Pow: {"*": 2},
    ast.BitAnd: {"and": 1, "%": 2, "|": 2.5},
    ast.BitOr: {"or": 1, "&": 2.5},
    ast.LShift: {">>": 2},
    ast.RShift: {"<<": 2},
}
_TERMS = [(ast.Add(), "+"), (ast.Sub(), "-"), (ast.Mult(), "*"), (ast.FloorDiv(), "//")]
_MOST_TERMS = 6  # variables; each makes four edits that are all long shots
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
    check="Which operation would you use on paper, and what would you get?",
    change="What does the operator in {it} do, and what does the task need done?",
    examples=["x = a «+|*» b"],
)


@WRONG_OPERATOR.fix("area = w «+|*» h")
def other_operator(node: _Operation, site: Site) -> Edits:
    for symbol, cost in _OPERATORS.get(type(node.op), {}).items():
        if isinstance(node, ast.BinOp) or not symbol.isalpha():
            yield _with_operator(node, symbol, site), cost


@WRONG_OPERATOR.fix("side = area «*|**» 0.5")
def root_for_half(node: ast.BinOp, site: Site) -> Edits:
    if isinstance(node.op, ast.Mult) and unparse(node.right) in ("0.5", "1 / 2"):
        yield _with_operator(node, "**", site), 0.5


@WRONG_OPERATOR.fix("total «+=|=» price")
def store_instead(node: ast.AugAssign, site: Site) -> Edits:
    yield site.between(node.target, node.value, "="), 2.5


@WRONG_OPERATOR.recogniser(4)
def _(old: _Operation, new: _Operation, found: Difference) -> Subject:
    return _only_operator_differs(old, new) and found.text(old)


CARET_FOR_POWER = MistakeKind(
    "caret_for_power",
    "`^` is used to raise to a power",
    question="Does each operator mean in Python what it means on a calculator?",
    change="How does Python write the operation that you meant?",
    experiment="Try `3 ^ 2` and `5 ^ 2`. Are they the squares of 3 and 5?",
)


@CARET_FOR_POWER.fix("area = 3.14 * r «^|**» 2")
def power(node: ast.BinOp, site: Site) -> Edits:
    if isinstance(node.op, ast.BitXor):
        yield _with_operator(node, "**", site), 0.2


INTEGER_DIVISION = MistakeKind(
    "integer_division",
    "/ and // are confused",
    question="When you divide, do you want a whole number or a fraction? Which do you get?",
    check="Should this division keep its fraction, or drop it?",
    change="Which kind of division does {line} need?",
    experiment="Try `7 / 2` and `7 // 2`. How do they differ?",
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
    check="Which operation does Python do first here, and which did you mean to come first?",
    change="How can you tell Python which part of {it} to work out first?",
    experiment="Try `10 - 2 * 3`. Is it 24 or 4, and why?",
    examples=["x = «a + b|(a + b)» / 2"],
)


@PRECEDENCE.fix("mean = «a + b|(a + b)» / 2")
def bracket(node: ast.BinOp | ast.BoolOp, site: Site) -> Edits:
    """Groups an operator with its nearest operands, or with a whole side."""
    program = site.program
    operands = node.values if isinstance(node, ast.BoolOp) else [node.left, node.right]
    for left, right in pairwise(operands):
        firsts, lasts = _edge(left, -1, site), _edge(right, 0, site)
        for first, last in itertools.product(firsts, lasts):
            is_whole = first is left and last is right
            is_idle = (
                isinstance(node.op, ast.Add | ast.Mult)
                and last is right
                and same(getattr(left, "op", None), node.op)
            )
            if not (is_whole or is_idle):
                start, end = _extent(first, site)[0], _extent(last, site)[1]
                edit = Edit(start, end, f"({program.source[start:end]})")
                yield edit, 1.5 if first is left or last is right else 2.5


def _edge(node: ast.expr, side: int, site: Site) -> list[ast.expr]:
    """An operand, and those within it that touch one of its ends."""
    found = [node]
    while isinstance(node, ast.BinOp | ast.BoolOp) and not site.is_bracketed(node):
        node = (node.values if isinstance(node, ast.BoolOp) else [node.left, node.right])[side]
        found.append(node)
    return found


def _extent(node: ast.expr, site: Site) -> tuple[int, int]:
    program, around = site.program, site.is_bracketed(node)
    start, end = program.start(node), program.end(node)
    return (
        (program.source.rindex("(", 0, start), program.source.index(")", end) + 1)
        if around
        else (start, end)
    )


@PRECEDENCE.fix("x = a - «(b + c)|b + c»")
def unbracket(node: ast.BinOp | ast.BoolOp, site: Site) -> Edits:
    if isinstance(site.program.parent[node], ast.BinOp | ast.BoolOp) and site.is_bracketed(node):
        yield Edit(*_extent(node, site), site.program.text(node)), 3


@PRECEDENCE.recogniser(3)
def _(old: ast.BinOp | ast.BoolOp, new: ast.BinOp | ast.BoolOp, found: Difference) -> Subject:
    return unbracketed(old) == unbracketed(new) and found.text(old)


SWAPPED_OPERANDS = MistakeKind(
    "swapped_operands",
    "The two sides of an operator are the wrong way round",
    question="For which of your operations does it matter which value comes first?",
    check="Which of the two values did you mean to come first?",
    change="Which value has to come first on {line}?",
    experiment='Try `9 - 2` and `2 - 9`, or `"a" + "b"` and `"b" + "a"`. Does the order matter?',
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
    check=(
        "Work this step out on paper. What do you use that the program does not, or the other"
        " way round?"
    ),
    change="Write the formula for {line} on paper, and set it beside {it}. Which part differs?",
)


@WRONG_FORMULA.fix("area = w * h« * k|»")
def drop_term(node: ast.BinOp | ast.UnaryOp, site: Site) -> Edits:
    if isinstance(node, ast.UnaryOp):
        yield site.lift(node, node.operand), 2
    else:
        yield site.lift(node, node.left), 1.3 if isinstance(node.right, ast.Constant) else 3
        yield site.lift(node, node.right), 3


@WRONG_FORMULA.fix("fee = 1\ntotal = price * n«| + fee»")
def add_term(
    node: ast.Name | ast.BinOp | ast.Call | ast.Subscript | ast.Attribute, site: Site
) -> Edits:
    program = site.program
    if not (is_result(program, node) and site.kinds(node) & NUMBERS):
        return
    used = names.uses(program.within(program.parent[node]))
    stored = assigned_name(program.parent[node])
    for operator, symbol in _TERMS:
        left = site.operand(node, operator)
        for name in site.variables_like(node, NUMBERS)[:_MOST_TERMS]:
            is_unread = name not in site.read_names
            if name not in used and name != stored:
                yield program.replace(node, f"{left} {symbol} {name}"), 2.5 if is_unread else 5
        if symbol not in "+-":
            yield program.replace(node, f"{left} {symbol} 2"), 4.5
    if not isinstance(node, ast.BinOp):
        yield program.replace(node, f"-{program.text(node)}"), 4.5


@WRONG_FORMULA.fix("a = x % m\nb = «a + 1|(a + 1) % m»")
def wrap_around(node: ast.Name | ast.BinOp | ast.Call | ast.Subscript, site: Site) -> Edits:
    """What is reduced by some modulus elsewhere may need that here too."""
    program, parent = site.program, site.program.parent[node]
    is_position = isinstance(node, ast.BinOp) and getattr(parent, "slice", None) is node
    is_reduced = isinstance(getattr(node, "op", None), ast.Mod)
    if is_reduced or not (is_position or is_result(program, node)) or "int" not in site.kinds(node):
        return
    options = dict.fromkeys(site.moduli, 1.5 if isinstance(parent, ast.Call | ast.Return) else 3.0)
    if is_position and isinstance(parent, ast.Subscript):
        options[f"len({program.text(parent.value)})"] = (
            2 if site.raised("IndexError", node) else 4.5
        )
    for modulus, cost in options.items():
        yield program.replace(node, f"{site.operand(node, ast.Mod())} % {modulus}"), cost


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
    check="Which fixed number does the result depend on here, and why did you choose it?",
    change="Work the example out on paper. Which number do you use where your program has {it}?",
    examples=["x = a * «3|9»"],
)


@WRONG_CONSTANT.fix("product = «0|1»")
def other_number(node: ast.Constant | ast.UnaryOp, site: Site) -> Edits:
    program, parent = site.program, site.program.parent[node]
    value, written = _number(node), program.text(node)
    if value is None or _number(parent) is not None:
        return
    if isinstance(value, bool):
        yield program.replace(node, str(not value)), 1.2
        return
    options = dict.fromkeys(site.numbers, 3.5)
    # A number that the task gives and the program lacks is likely to be the one meant.
    options |= {n: 2 for n in site.stated_numbers if not re.search(rf"\b{n}\b", program.source)}
    options |= {n: 0.7 for n in site.stated_numbers if len(n) > 3 and OSA.distance(n, written) <= 2}
    if isinstance(value, int):
        options |= dict.fromkeys(map(str, (0, 1, 2, -1, -value)), 2.8)
        options |= dict.fromkeys(map(str, (value + 1, value - 1)), 1.3 if abs(value) < 20 else 2.4)
        options |= dict.fromkeys([f"{value}0", str(value // 10)], 2.6) if abs(value) >= 100 else {}
    neutral = neutral_start(program, node)
    # Tuning a number that the task gives, or a sum's start, hides a fault that lies elsewhere.
    is_right = value == neutral or (abs(value) > 2 and written in site.stated_numbers)
    if called_name(parent) == "range" and node in getattr(parent, "args", [])[2:]:
        # A loop may run the wrong way, but seldom skips items by a slip.
        options |= {text: 4 for text in options if abs(value) == 1 != abs(float(text))}
    options = {text: cost + 1.7 * is_right for text, cost in options.items()}
    if neutral is not None and abs(value) <= 2:  # a larger start is a size or a price, and meant
        options[str(neutral)] = 0.6
    for text, cost in options.items():
        if not _is_idle(text, node, parent):
            yield program.replace(node, text), cost


def _number(node: ast.AST) -> float | None:
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        size = _number(node.operand) if isinstance(node.operand, ast.Constant) else None
        return size and -size
    value = node.value if isinstance(node, ast.Constant) else None
    return value if isinstance(value, int | float) and abs(value) < 10**20 else None


def _is_idle(number: str, node: ast.expr, parent: ast.AST) -> bool:
    """Nobody writes `+ 0`, `- -1`, `* 1` or `% 0`."""
    if not isinstance(parent, _Operation):
        return False
    if isinstance(parent.op, ast.Add | ast.Sub):
        return number == "0" or (number[0] == "-" and node is _operands(parent)[1])
    return number in ("0", "1") and (
        isinstance(parent.op, ast.Mult) or node is _operands(parent)[1]
    )


@WRONG_CONSTANT.fix("a = h * «24|60»\nb = k * «24|60»\nc = 60")
def other_number_throughout(_: ast.Module, site: Site) -> Edits:
    program = site.program
    constants = [node for node in program.nodes if isinstance(node, ast.Constant)]
    for written, count in Counter(map(program.text, constants)).items():
        if (
            count > 1
            and written[0].isdigit()
            and written not in ("0", "1", "2", *site.stated_numbers)
        ):
            own = [node for node in constants if program.text(node) == written]
            for other in site.numbers:
                edits = [program.replace(node, other) for node in own]
                yield combine(program.source, edits), 2.5 if other in site.stated_numbers else 4


@WRONG_CONSTANT.recogniser(8)
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    numbers = {type(_number(old)), type(_number(new))} <= {int, float}
    is_elsewhere = found.role == "range" or isinstance(found.parent, ast.Return)
    return numbers and not is_elsewhere and found.text(old)


MISSING_LIMIT = MistakeKind(
    "missing_limit",
    "A value is not kept within a bound, or the best so far is overwritten",
    question="Can any of your values go below, or above, what makes sense for it?",
    check="Is that value within what the task allows?",
    change="What should happen when {it} goes past its limit?",
    experiment="Try `max(0, 3 - 5)` and `max(0, 5 - 3)`. What does `max` do to each?",
)


@MISSING_LIMIT.fix("left = «stock - sold|max(0, stock - sold)»")
def not_below_zero(node: ast.BinOp | ast.Name, site: Site) -> Edits:
    program, parent = site.program, site.program.parent[node]
    subtracts = isinstance(getattr(node, "op", None), ast.Sub)
    is_bound = isinstance(parent, ast.Slice) or called_name(parent) == "range"
    if (is_result(program, node) or (subtracts and is_bound)) and site.kinds(node) & NUMBERS:
        cost = 3.2 if "-" in program.text(node) else 5
        yield program.replace(node, f"max(0, {program.text(node)})"), cost


@MISSING_LIMIT.fix("best = 0\nfor x in xs:\n  best = «x|max(best, x)»")
def keep_the_best(node: ast.Assign, site: Site) -> Edits:
    program, target = site.program, node.targets[0]
    is_chosen = called_name(node.value) in ("max", "min") or isinstance(node.value, ast.Constant)
    if is_chosen or isinstance(target, ast.Tuple) or not loop_around(program, node):
        return
    is_kept = not isinstance(target, ast.Name) or len(bindings_of(program, target)) > 1
    for best in ("max", "min") if is_kept and site.kinds(node.value) & NUMBERS else ():
        text = f"{best}({program.text(target)}, {program.text(node.value)})"
        yield program.replace(node.value, text), 3.2
