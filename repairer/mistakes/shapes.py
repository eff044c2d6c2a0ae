"""Shapes of code that several mistakes ask about."""

import ast
import re
from functools import lru_cache

from repairer.analysis import names
from repairer.analysis.effects import IN_PLACE_METHODS, changed_object
from repairer.analysis.scopes import bound_names
from repairer.analysis.spelling import close_names, misspelling
from repairer.analysis.types import NUMBERS
from repairer.source.parsing import unparse
from repairer.source.program import (
    Function,
    Program,
    called_method,
    called_name,
)

METHODS = sorted({m for kind in (str, list, dict, set) for m in dir(kind) if m[0] != "_"})
NOT_CODE = ("ctx", "kind", "type_comment")


def same(old: object, new: object) -> bool:
    if isinstance(old, ast.AST) and isinstance(new, ast.AST):
        return type(old) is type(new) and all(
            same(getattr(old, name, None), getattr(new, name, None))
            for name in old._fields
            if name not in NOT_CODE
        )
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(same, old, new))
    return type(old) is type(new) and old == new


def holds(outer: ast.AST, inner: ast.AST) -> bool:
    return any(same(node, inner) for node in ast.walk(outer) if node is not outer)


def calls(node: ast.AST, *names: str) -> int:
    """How often any of these functions or methods is called within `node`."""
    return sum((called_name(inner) or called_method(inner)) in names for inner in ast.walk(node))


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


def tested_for_emptiness(condition: ast.expr, program: Program) -> set[str]:
    """By any part of it. `x == 0` counts, as an attempt at one."""
    parts = condition.values if isinstance(condition, ast.BoolOp) else [condition]
    zeros = (p for p in parts if isinstance(p, ast.Compare) and unparse(p).endswith(" == 0"))
    tests = (*parts, *(comparison.left for comparison in zeros))
    return {name for test in tests if (name := emptiness_subject(test, program))}


def _is_collection(name: str, program: Program) -> bool:
    for node in program.nodes:
        if isinstance(node, ast.Name) and node.id == name:
            above = program.parent[node]
            indexed = isinstance(above, ast.Subscript) and above.value is node
            measured = called_name(above) in ("len", "enumerate", "sorted", "list", "sum")
            if indexed or measured or node is getattr(above, "iter", None):
                return True
    return False


def else_line(program: Program, node: ast.If | ast.For | ast.While) -> int:
    """The line of the `else` or `elif` that follows the body."""
    after_body = (node.body[-1].end_lineno or node.lineno) + 1
    lines = range(after_body, node.orelse[0].lineno + 1)
    return next((n for n in lines if program.lines[n - 1].lstrip().startswith("el")), after_body)


def is_typed_text(node: ast.AST, program: Program) -> bool:
    """Whether a value comes from `input()` with no conversion on the way."""
    texts: set[str] = set()

    def is_text(value: ast.AST) -> bool:
        from_input = calls(value, "input") or texts & set(names.uses(ast.walk(value)))
        return bool(from_input) and not calls(value, *NUMBERS, "len", "eval", "map")

    for statement in program.statements:
        if isinstance(statement, ast.Assign) and is_text(statement.value):
            texts.update(names.variables(ast.walk(statement)))
        elif isinstance(statement, ast.For) and is_text(statement.iter):
            texts.update(names.variables(ast.walk(statement.target)))
    return is_text(node)


def is_known(program: Program, name: str) -> bool:
    """Whether anything in the program, or Python itself, gives the name a value."""
    return name in names.BUILTINS or name in bound_names(program)


def resembles(name: str, program: Program) -> bool:
    """Whether it is a slip away from a known name. Any word is two away from some built-in."""
    close = close_names(name, bound_names(program) | names.BUILTINS)
    return bool(close) and misspelling(name, close[0]) <= 1 / 3


def is_print(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Expr) and called_name(statement.value) == "print"


def gives_a_value(node: ast.expr) -> bool:
    """Whether an expression that stands alone may have been meant for its value."""
    if isinstance(node, ast.Constant | ast.Yield | ast.YieldFrom):
        return False
    return called_name(node) != "print" and called_method(node) not in IN_PLACE_METHODS


def assigned_name(statement: ast.AST | None) -> str | None:
    assigns = isinstance(statement, ast.Assign | ast.AugAssign)
    return next(iter(names.variables(ast.walk(statement))), None) if statement and assigns else None


def updated_name(statement: ast.stmt | None) -> str | None:
    """`n`, for `n += 1` and `n = n // 2`."""
    name = assigned_name(statement)
    is_read = statement is not None and name in names.uses(ast.walk(statement))
    return name if is_read or isinstance(statement, ast.AugAssign) else None


def is_copy_of(new: ast.AST, old: ast.AST) -> bool:
    forms = ("{}[:]", "{}.copy()", "list({})", "dict({})", "set({})", "tuple({})", "deepcopy({})")
    return unparse(new).removeprefix("copy.") in (form.format(unparse(old)) for form in forms)


def swapped_comparisons(old: ast.Compare, new: ast.Compare) -> list[set[type]]:
    """Each changed operator with what it became, where the operands stay."""
    if not same([old.left, *old.comparators], [new.left, *new.comparators]):
        return []
    return [{type(a), type(b)} for a, b in zip(old.ops, new.ops, strict=True) if not same(a, b)]


def unbracketed(node: ast.AST) -> str:
    return re.sub(r"[()]", "", unparse(node))


_BINDING: list[tuple[type, ...]] = [
    (ast.Tuple, ast.Lambda, ast.IfExp, ast.NamedExpr), (ast.Or,), (ast.And,), (ast.Not,),
    (ast.Compare,), (ast.BitOr,), (ast.BitXor,), (ast.BitAnd,), (ast.LShift, ast.RShift),
    (ast.Add, ast.Sub), (ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.MatMult),
    (ast.USub, ast.UAdd, ast.Invert), (ast.Pow,),
]  # fmt: skip
_LEVELS = {kind: level for level, kinds in enumerate(_BINDING) for kind in kinds}


def binding(node: ast.AST) -> float:
    """How tightly an operator, or an operation, holds its operands."""
    operator = node.op if isinstance(node, ast.BinOp | ast.BoolOp | ast.UnaryOp) else node
    return _LEVELS.get(type(operator), 0)


def is_result(program: Program, node: ast.AST) -> bool:
    """Whether an expression is the whole of what is printed, returned or stored."""
    parent = program.parent[node]
    if isinstance(parent, ast.Call):
        return called_name(parent) == "print" and node in parent.args
    return isinstance(parent, ast.Return | ast.Assign | ast.AugAssign) and parent.value is node


def neutral_start(program: Program, node: ast.AST) -> int | None:
    """What the value that starts a running sum or product should be: 0 or 1."""
    start = program.parent[node]
    if not (
        isinstance(start, ast.Assign) and isinstance(start.targets[0], ast.Name | ast.Attribute)
    ):
        return None
    name = re.escape(program.text(start.targets[0]))
    update = re.search(rf"(?<![\w.]){name} *(?:([+*])=|= *{name} *([+*]))", program.source)
    return update and int("*" in update.groups())


def is_hand_sorted(program: Program, node: ast.AST) -> bool:
    """Whether the function around a node puts items in order with loops of its own."""
    return _sorts(program, node if isinstance(node, Function) else program.scope_of(node))


@lru_cache(maxsize=16)
def _sorts(program: Program, function: Function | ast.Module) -> bool:
    loops = [n for n in program.within(function) if isinstance(n, ast.For | ast.While)]
    is_nested = any(loop_around(program, loop) for loop in loops)
    moves = (n for loop in loops for n in program.within(loop) if changed_object(n))
    is_named = "sort" in getattr(function, "name", "").lower()
    return bool(loops) and (is_named or (is_nested and function is not program.tree and any(moves)))
