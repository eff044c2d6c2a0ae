"""Turns plain assertions about calls into cases for the fast path."""

import ast
import builtins
import copy
from collections.abc import Mapping
from typing import NamedTuple

from repairer.core.suite import Check

_METHODS: dict[str, tuple[Check, str]] = {
    "assertTrue": ("truth", "True"),
    "assertFalse": ("truth", "False"),
    "assertIsNone": ("identical", "None"),
}
_COMPARING_METHODS: dict[str, type[ast.cmpop]] = {"assertEqual": ast.Eq, "assertIs": ast.Is}


class Lifted(NamedTuple):
    call: str
    expected: str
    check: Check


class Bindings(NamedTuple):
    """How a test file refers to the submission."""

    modules: frozenset[str]  # such as `student`, or `s` after `import student as s`
    functions: Mapping[str, str]  # the local name, and the submission's own
    star: bool = False


def is_literal(node: ast.expr) -> bool:
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return False
    return True


def lift_body(
    body: list[ast.stmt], bindings: Bindings, known: Mapping[str, ast.expr]
) -> list[Lifted] | None:
    """The test as independent calls, or None if it does anything else. `known` are parameters."""
    names, lifted = _Substitution(known), []
    for statement in body:
        if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
            continue
        match names.visit(copy.deepcopy(statement)) if names.values else statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if (
                is_literal(value) or call_text(value, bindings)
            ) and name not in names.values:
                names.values[name] = value
                continue
            case ast.Assert(test=test):
                found = _lift_test(test, bindings)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("self"), method), arguments)):
                found = _lift_method(method, arguments, bindings)
            case _:
                found = None
        if found is None:
            return None
        lifted.append(found)
    return lifted if lifted and names.is_faithful() else None


def call_text(node: ast.expr, bindings: Bindings) -> str | None:
    """A call of one of the submission's functions on literals, as the submission would write it."""
    if not isinstance(node, ast.Call):
        return None
    match node.func:
        case ast.Name(id=local) if local in bindings.functions:
            name = bindings.functions[local]
        case ast.Name(id=name) if bindings.star and not _is_reserved(name):
            pass
        case ast.Attribute(value=owner, attr=name) if ast.unparse(owner) in bindings.modules:
            pass
        case _:
            return None
    arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
    if not all(map(is_literal, arguments)):
        return None
    return ast.unparse(ast.Call(ast.Name(name), node.args, node.keywords))


def _is_reserved(name: str) -> bool:
    return name.startswith("_") or hasattr(builtins, name)


def _lift_test(test: ast.expr, bindings: Bindings) -> Lifted | None:
    match test:
        case ast.Compare(left, [ast.Eq() | ast.Is() as operator], [right]):
            subject, literal = (right, left) if is_literal(left) else (left, right)
            if not is_literal(literal):
                return None
            expected = ast.unparse(literal)
            check: Check = "equal" if isinstance(operator, ast.Eq) else "identical"
            if check == "identical" and expected not in ("True", "False", "None"):
                return None
        case ast.UnaryOp(ast.Not(), subject):
            check, expected = "truth", "False"
        case _:
            subject, check, expected = test, "truth", "True"
    call = call_text(subject, bindings)
    return Lifted(call, expected, check) if call else None


def _lift_method(method: str, arguments: list[ast.expr], bindings: Bindings) -> Lifted | None:
    if method in _COMPARING_METHODS and len(arguments) >= 2:
        operator = _COMPARING_METHODS[method]()
        return _lift_test(ast.Compare(arguments[0], [operator], [arguments[1]]), bindings)
    if method in _METHODS and arguments and (call := call_text(arguments[0], bindings)):
        check, expected = _METHODS[method]
        return Lifted(call, expected, check)
    return None


class _Substitution(ast.NodeTransformer):
    """Writes a test's variables out in place."""

    def __init__(self, known: Mapping[str, ast.expr]) -> None:
        self.values = dict(known)
        self._uses: list[str] = []

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self.values or not isinstance(node.ctx, ast.Load):
            return node
        self._uses.append(node.id)
        return self.values[node.id]

    def visit_Assert(self, node: ast.Assert) -> ast.Assert:
        return ast.Assert(self.visit(node.test), None)  # the message has no say in the verdict

    def is_faithful(self) -> bool:
        """Not if a call is dropped or repeated, or a value that it may change is used again."""
        for name, value in self.values.items():
            uses = self._uses.count(name)
            if not is_literal(value):
                if uses != 1:
                    return False
            elif uses > 1 and any(
                isinstance(part, ast.List | ast.Dict | ast.Set | ast.Call)
                for part in ast.walk(value)
            ):
                return False
        return True
