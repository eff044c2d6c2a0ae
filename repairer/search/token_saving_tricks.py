"""Ways to save a few tokens that no teacher would write, and that show without running."""

import ast
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from types import UnionType
from typing import Any

from repairer.analysis.effects import GROWING_METHODS
from repairer.analysis.names import BUILTINS, uses, variables
from repairer.search.cheating import exits
from repairer.source.parsing import dump, unparse
from repairer.source.program import Function, Program, called_name, is_docstring
from repairer.source.project import locate

# People write `60 * 60` and `2 / 3`, and never `2 + 1` or `2 // 3`.
_NEEDLESS_ON_LITERALS = ast.Add | ast.Sub | ast.FloorDiv | ast.Mod
_PLAIN_VALUES = ast.Name | ast.Constant | ast.List | ast.Tuple | ast.Load


def contrivances(program: Program) -> Iterator[str]:
    """The name of each one, as often as the program has it."""
    yield from ("lines folded together" for _ in program.folded_bodies)
    yield from ("string moved out" for s in program.tree.body[1:] if is_docstring(s))
    yield from ("value stored twice" for block in program.blocks for _ in _reset(block.statements))
    yield from (f"{name} defined twice" for name in _redefinitions(program))
    for node in program.nodes:
        yield from (
            name for kind, name, is_one in _CONTRIVANCES if isinstance(node, kind) and is_one(node)
        )
        if called_name(node) == "print" and not isinstance(program.parent[node], ast.Expr):
            yield "print as a value"
        if isinstance(node, ast.Name) and _is_function_for_data(program, node):
            yield "a function as data"


def _redefinitions(program: Program) -> list[str]:
    """A second class or function of one name, which is cheaper than mending the first."""
    defined = (s for s in program.tree.body if isinstance(s, Function | ast.ClassDef))
    found = Counter((locate(program.source, s.lineno)[0], s.name) for s in defined if s.name != "_")
    return [name for (_, name), count in found.items() for _ in range(count - 1)]


def _reset(statements: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """`self.a = a` or `table[key] = []` again, with nothing between that could have read it."""
    just_set: dict[str, ast.expr] = {}
    for statement in statements:
        match statement:
            case ast.Assign(
                [(ast.Attribute(ast.Name()) | ast.Subscript(slice=ast.Name())) as target], value
            ) if all(isinstance(part, _PLAIN_VALUES) for part in ast.walk(value)):
                if unparse(target) in just_set:
                    yield statement
                just_set[unparse(target)] = value
            case ast.Expr(ast.Call(ast.Attribute(target, method))) if method in GROWING_METHODS:
                # What it adds to a new list is lost with that list.
                text = unparse(target)
                just_set = {text: target} if isinstance(just_set.get(text), ast.List) else {}
            case _:
                just_set.clear()


def _is_function_for_data(program: Program, node: ast.Name) -> bool:
    """A function's name, or `list[i]` with no such variable, stands where any value would do."""
    user = program.parent[node]
    if node.id in program.functions:
        misused = isinstance(user, ast.Return) or _is_passed_as_data(program, node, user)
    else:
        indexed = node.id in BUILTINS and isinstance(user, ast.Subscript) and user.value is node
        is_a_type = set(uses(program.within(user))) <= BUILTINS and not _is_by_number(user)
        misused = indexed and not is_a_type
    return misused and node.id not in variables(program.nodes)


def _is_by_number(lookup: ast.AST) -> bool:
    return type(getattr(getattr(lookup, "slice", None), "value", None)) is int


def _is_passed_as_data(program: Program, argument: ast.Name, call: ast.AST) -> bool:
    """To a function of the program's own that neither calls it nor hands it on."""
    callee = program.functions.get(called_name(call) or "")
    if callee is None or not isinstance(call, ast.Call):
        return False
    pairs = zip(call.args, callee.args.args, strict=False)
    name = next((parameter.arg for given, parameter in pairs if given is argument), None)
    users = (program.parent[n] for n in program.within(callee) if getattr(n, "id", "") == name)
    return name is not None and not any(isinstance(user, ast.Call | ast.keyword) for user in users)


def _changes_nothing(node: ast.AST) -> bool:
    """`n - 0`, which is one token cheaper than taking `- 1` away."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return getattr(node.operand, "value", None) == 0
    if isinstance(node, ast.AugAssign):
        node = ast.BinOp(node.target, node.op, node.value)
    if not isinstance(node, ast.BinOp):
        return False
    left, right = (getattr(side, "value", None) for side in (node.left, node.right))
    if type(left) is type(right) is int and isinstance(node.op, _NEEDLESS_ON_LITERALS):
        return True
    if isinstance(node.op, ast.Add | ast.Sub):
        return right in (0, "") or (left in (0, "") and isinstance(node.op, ast.Add))
    if isinstance(node.op, ast.Mult):
        return left in (0, 1) or right in (0, 1)
    if isinstance(node.op, ast.LShift | ast.RShift | ast.BitAnd | ast.BitOr | ast.BitXor):
        return 0 in (left, right)
    return right == 1 and isinstance(node.op, ast.Div | ast.FloorDiv | ast.Pow)


def _rounds_nothing(call: ast.Call) -> bool:
    """`round(x, 20)`, which is cheaper than taking `round` away."""
    places = getattr(call.args[-1], "value", 0) if called_name(call) == "round" and call.args else 0
    return type(places) is int and places >= sys.float_info.dig


def _tests_again(node: ast.AST) -> bool:
    """`a and a`, or an `if` that opens the body of another and compares the same things."""
    if isinstance(node, ast.BoolOp):
        parts = node.values
    elif isinstance(node, ast.If) and isinstance(inner := node.body[0], ast.If):
        alone = len(node.body) == 1 and not inner.orelse
        could_merge = not node.orelse or all(map(_is_equality, (node.test, inner.test)))
        if alone and could_merge and _sides(node.test) == _sides(inner.test):
            return True
        parts = [*_conjuncts(node.test), *_conjuncts(inner.test)]
    else:
        return False
    return len(set(map(dump, parts))) < len(parts)


def _shares_a_bound(chain: ast.Compare) -> bool:
    """`9 >= a >= 5 >= b`, which is cheaper than two comparisons."""
    inner = chain.comparators[:-1]
    return len(inner) > 1 and any(isinstance(one, ast.Constant) for one in inner)


def _is_equality(test: ast.expr) -> bool:
    return isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq)


def _sides(test: ast.expr) -> set[str]:
    sides = [test.left, *test.comparators] if isinstance(test, ast.Compare) else [test]
    return set(map(dump, sides))


def _conjuncts(test: ast.expr) -> list[ast.expr]:
    return test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]


def _else_for_nothing(node: ast.For | ast.While) -> bool:
    """A loop's `else` that is there only to keep some lines indented."""
    inside = (inner for statement in node.body for inner in ast.walk(statement))
    return bool(node.orelse) and not any(isinstance(inner, ast.Break) for inner in inside)


def _loops_once(node: ast.For) -> bool:
    """`for x in [y]`, which is cheaper than taking the loop away."""
    over = node.iter
    if isinstance(over, ast.Call) and called_name(over) == "enumerate" and over.args:
        over = over.args[0]
    return isinstance(over, ast.List | ast.Tuple) and len(over.elts) == 1


def _runs_past_the_end(loop: ast.For) -> bool:
    """`range(len(xs) + 1)` around `xs[i]`, which is safe only as long as a `return` comes first."""
    if called_name(loop.iter) != "range":
        return False
    whole = re.fullmatch(r"range\((?:0, )?len\((\w+)\) \+ \d+\)", unparse(loop.iter))
    if whole is None:
        return False
    parts = {unparse(n) for n in ast.walk(loop) if isinstance(n, ast.Subscript | ast.Compare)}
    index, name = unparse(loop.target), whole[1]
    is_guarded = any(re.fullmatch(rf"{re.escape(index)} \S+ len\({name}\)", one) for one in parts)
    return f"{name}[{index}]" in parts and not is_guarded


def _assigns_to_itself(node: ast.Assign) -> bool:
    """`n = self.n = n`, which is cheaper than turning an assignment round."""
    return unparse(node.value) in map(unparse, node.targets)


def _fails_on_purpose(call: ast.Call) -> bool:
    """`setattr(ValueError, ...)`, which is cheaper than a `raise`."""
    first = getattr(call.args[0], "id", "") if call.args else ""
    return called_name(call) in BUILTINS and first in BUILTINS and first.endswith("Error")


def _empty_branch(node: ast.If) -> bool:
    return all(isinstance(statement, ast.Pass) for statement in node.body)


def _overwrites_parameter(function: ast.FunctionDef) -> bool:
    """The first step throws away what the caller gave."""
    first = next((step for step in function.body if not is_docstring(step)), None)
    if not isinstance(first, ast.Assign):
        return False
    unread = set(variables(function.args.args)).difference(uses(ast.walk(first)))
    return not unread.isdisjoint(variables(first.targets))


_CONTRIVANCES: list[tuple[type[ast.AST] | UnionType, str, Callable[[Any], bool]]] = [
    (ast.For, "loop over one item", _loops_once),
    (ast.For, "range past the end", _runs_past_the_end),
    (ast.For | ast.While, "idle else", _else_for_nothing),
    (ast.BoolOp | ast.If, "repeated condition", _tests_again),
    (ast.Compare, "bound shared by two comparisons", _shares_a_bound),
    (ast.Assign, "assigned to itself", _assigns_to_itself),
    (ast.If, "empty branch", _empty_branch),
    (ast.FunctionDef, "parameter overwritten", _overwrites_parameter),
    (ast.Call, "an exception as data", _fails_on_purpose),
    (ast.Call, "early exit", exits),
    (ast.Call, "idle rounding", _rounds_nothing),
    (ast.UnaryOp | ast.BinOp | ast.AugAssign, "idle arithmetic", _changes_nothing),
]
