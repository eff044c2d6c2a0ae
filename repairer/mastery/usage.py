"""Which concepts a program gives its author a chance to get wrong."""

import ast
from collections.abc import Callable

from repairer.analysis.classes import last_name

_CONVERSIONS = ("int", "float", "str", "bool", "list", "tuple", "set", "dict", "isinstance")
_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)
_CHANGES_IN_PLACE = ("append", "extend", "insert", "remove", "pop", "sort", "update", "copy")
_LOOPS = (ast.For, ast.While, ast.comprehension)


def _calls(node: ast.AST, *names: str) -> bool:
    return isinstance(node, ast.Call) and last_name(node.func) in names


def _has_bound(node: ast.AST) -> bool:
    orders = isinstance(node, ast.Compare) and any(isinstance(op, _ORDERINGS) for op in node.ops)
    return orders or isinstance(node, ast.Slice) or _calls(node, "range")


def _imports_arrays(node: ast.AST) -> bool:
    name = node.name if isinstance(node, ast.alias) else getattr(node, "module", None)
    return str(name).partition(".")[0] in ("numpy", "pandas")


_SIGNS: dict[str, Callable[[ast.AST], bool]] = {
    "syntax": lambda node: isinstance(node, ast.stmt),
    "blocks": lambda node: isinstance(node, ast.If | ast.For | ast.While | ast.Try | ast.With),
    "variables": lambda node: isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store),
    "types": lambda node: _calls(node, *_CONVERSIONS),
    "input and output": lambda node: _calls(node, "input", "print"),
    "arithmetic": lambda node: isinstance(node, ast.BinOp | ast.AugAssign),
    "conditions": lambda node: isinstance(node, ast.If | ast.IfExp | ast.BoolOp | ast.Compare),
    "boundaries": _has_bound,
    "loops": lambda node: isinstance(node, _LOOPS),
    "functions": lambda node: isinstance(node, ast.FunctionDef | ast.Lambda),
    "sequences": lambda node: isinstance(node, ast.Subscript | ast.List | ast.Dict | ast.ListComp),
    "classes": lambda node: isinstance(node, ast.ClassDef),
    "sharing": lambda node: _calls(node, *_CHANGES_IN_PLACE),
    "exceptions": lambda node: isinstance(node, ast.Try | ast.Raise),
    "files": lambda node: _calls(node, "open", "read_text", "write_text"),
    "decorators": lambda node: bool(getattr(node, "decorator_list", None)),
    "generators": lambda node: isinstance(node, ast.Yield | ast.YieldFrom | ast.GeneratorExp),
    "arrays": _imports_arrays,
}

TRACED = frozenset(_SIGNS)  # of any other concept we would see the mistakes and nothing else


def concepts_used(tree: ast.AST) -> set[str]:
    nodes = [node for node in ast.walk(tree) if not isinstance(node, ast.expr_context)]
    return {concept for concept, shows in _SIGNS.items() if any(map(shows, nodes))}
