"""Guessing a value's type. A type is its Python name, `none`, `iterator`, or a class's name."""

import ast
from collections.abc import Callable

from repairer.analysis.classes import class_of, classes, last_name, self_name
from repairer.analysis.scopes import bindings_of
from repairer.source.program import Function, Program, per_program

NUMBERS = frozenset({"int", "float"})
SEQUENCES = frozenset({"list", "tuple", "str"})
CONTAINERS = SEQUENCES | {"dict", "set"}
MUTABLE = frozenset({"list", "dict", "set"})
BUILT_IN = NUMBERS | CONTAINERS | {"bool", "none", "range"}

_OF_NODE: dict[type, str] = {
    ast.JoinedStr: "str", ast.List: "list", ast.ListComp: "list", ast.Tuple: "tuple",
    ast.Set: "set", ast.SetComp: "set", ast.Dict: "dict", ast.DictComp: "dict",
    ast.Compare: "bool", ast.GeneratorExp: "iterator",
}  # fmt: skip
_OF_OPENING = {"[": "list", "(": "tuple", "{": "dict", "'": "str", '"': "str"}


def _table(**names_by_type: str) -> dict[str, str]:
    return {name: kind for kind, names in names_by_type.items() for name in names.split()}


_OF_FUNCTION = {name: name for name in BUILT_IN - {"none"}} | _table(
    str="input chr format repr bin hex",
    int="len ord hash",
    float="round",
    bool="isinstance any all",
    list="sorted",
    iterator="map filter zip enumerate reversed iter open",
    none="print",
)
_OF_METHOD = _table(
    str="lower upper strip lstrip rstrip format join title capitalize read readline",
    int="count index find",
    bool="startswith endswith isdigit isalpha isupper islower",
    list="split splitlines readlines",
    none="append extend insert remove sort reverse clear",
)


def type_of_repr(shown: str) -> str:
    """The type of a plain value, from its repr."""
    if shown[:1] in _OF_OPENING:
        return _OF_OPENING[shown[:1]]
    if shown in ("True", "False", "None"):
        return "none" if shown == "None" else "bool"
    return "float" if "." in shown else "int"


def guess_type(
    node: ast.AST, lookup: Callable[[ast.expr], str | None] = lambda _: None
) -> str | None:
    """From an expression alone. `lookup` is asked first about names, attributes and calls."""
    if isinstance(node, ast.Constant):
        return "none" if node.value is None else type(node.value).__name__
    if isinstance(node, ast.Name | ast.Attribute):
        return lookup(node)
    if isinstance(node, ast.Call):
        table = _OF_FUNCTION if isinstance(node.func, ast.Name) else _OF_METHOD
        return lookup(node) or table.get(last_name(node.func))
    if isinstance(node, ast.UnaryOp):
        return "bool" if isinstance(node.op, ast.Not) else guess_type(node.operand, lookup)
    if isinstance(node, ast.Subscript):
        whole = guess_type(node.value, lookup)
        is_same = whole == "str" or (whole in SEQUENCES and isinstance(node.slice, ast.Slice))
        return whole if is_same else None
    if isinstance(node, ast.BinOp):
        return _of_operation(node, lookup)
    return _OF_NODE.get(type(node))


def _of_operation(node: ast.BinOp, lookup: Callable[[ast.expr], str | None]) -> str | None:
    if isinstance(node.op, ast.Div):
        return "float"
    # A long sum leans left, and its last terms say enough.
    first = node.left.right if isinstance(node.left, ast.BinOp) else node.left
    sides = [guess_type(first, lookup), guess_type(node.right, lookup)]
    known = next((kind for kind in (*sorted(CONTAINERS), "float") if kind in sides), None)
    may_repeat = isinstance(node.op, ast.Mult | ast.Mod) and None in sides
    return known or ("int" if "int" in sides and not may_repeat else None)


def type_of(program: Program, node: ast.AST) -> str | None:
    """Also from annotations and assignments. None where they do not tell, or disagree."""
    return guess_type(node, lambda part: _only(declared_types(program, part)))


def declared_types(program: Program, node: ast.expr) -> frozenset[str | None]:
    """What is stored in a variable or in `self.x`, or what a call returns. None is "unknown"."""
    known = _declared(program)
    if node not in known:
        known[node] = frozenset()  # `n = n + 1` leads back here
        known[node] = frozenset(_look_up(program, node))
    return known[node]


@per_program
def _declared(_: Program) -> dict[ast.expr, frozenset[str | None]]:
    return {}


def _only(kinds: frozenset[str | None]) -> str | None:
    return "float" if kinds == NUMBERS else next(iter(kinds)) if len(kinds) == 1 else None


def _look_up(program: Program, node: ast.expr) -> list[str | None]:
    if node not in program.parent:
        return []
    if isinstance(node, ast.Call):
        binders = bindings_of(program, node.func) if isinstance(node.func, ast.Name) else []
        return [_returned(program, binder) for binder in binders]
    own, me = class_of(program, node), self_name(program, node)
    if isinstance(node, ast.Name):
        if own and node.id == me != "cls":
            return [own.name]
        binders = bindings_of(program, node)
    elif isinstance(node, ast.Attribute) and own and getattr(node.value, "id", "") == me:
        binders = [b for c in own.lineage for b in c.instance_attributes.get(node.attr, ())]
    else:
        return []
    given = (b for b in binders if not isinstance(program.parent.get(b), ast.AugAssign))
    return [_stored(program, binder) for binder in given]


def _returned(program: Program, callee: ast.AST) -> str | None:
    if isinstance(callee, ast.ClassDef):
        return callee.name
    if not isinstance(callee, Function):
        return None
    yields = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in program.within(callee))
    return "iterator" if yields else _annotated(program, callee.returns)


def _stored(program: Program, binder: ast.AST) -> str | None:
    statement = program.parent.get(binder)
    if isinstance(binder, ast.arg):
        return _annotated(program, binder.annotation)
    if isinstance(statement, ast.AnnAssign):
        return _annotated(program, statement.annotation)
    if isinstance(statement, ast.Assign):
        return type_of(program, statement.value)
    if isinstance(statement, ast.For | ast.comprehension):
        return {"range": "int", "str": "str"}.get(type_of(program, statement.iter) or "")
    return None


def _annotated(program: Program, annotation: ast.expr | None) -> str | None:
    if isinstance(annotation, ast.Subscript):
        annotation = annotation.value
    if annotation is None:
        return None
    name = str(annotation.value) if isinstance(annotation, ast.Constant) else last_name(annotation)
    return name if name in classes(program) else name.lower() if name.lower() in BUILT_IN else None
