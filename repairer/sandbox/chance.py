"""Whether a program's results could depend on chance, so that one run does not settle them."""

import ast
import re
from functools import lru_cache

from repairer.source.project import split_files

_DRAWS = re.compile(r"\b(?:random|secrets|urandom|uuid4)\b")
_SEEDS = re.compile(r"\bseed\(\s*[^\s)]")
_IMPORTS_RANDOM = re.compile(r"^[ \t]*(?:import|from) .*\brandom\b|\.random\.", re.MULTILINE)
_MAY_HASH = re.compile(r"set\(|hash\(|\{|\.(?:keys|items)\(\) *[-&|^]")
_ORDER_BLIND = frozenset({"len", "sorted", "min", "max", "any", "all", "bool", "isinstance"})
_BLIND_METHODS = frozenset(
    {"add", "clear", "discard", "isdisjoint", "issubset", "issuperset", "remove", "update"}
)
_SET_METHODS = frozenset({"copy", "difference", "intersection", "symmetric_difference", "union"})


def draws_at_random(source: str, tests: str) -> bool:
    """Tests that seed their own inputs leave nothing to chance, but a program may seed too late."""
    if "import" in source and _DRAWS.search(source):
        return True
    return bool(_IMPORTS_RANDOM.search(tests)) and not _SEEDS.search(tests)


@lru_cache(maxsize=64)
def sees_hash_order(source: str) -> bool:
    """Whether a hash, or the order of a set, may get out. It errs towards yes."""
    if not _MAY_HASH.search(source):
        return False
    try:
        trees = [ast.parse(text) for text in split_files(source).values() or [source]]
    except (SyntaxError, ValueError, RecursionError):
        return False
    return any(_SetUses(tree).any_shows_order() for tree in trees)


class _SetUses:
    def __init__(self, tree: ast.Module) -> None:
        self._parents = {
            child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)
        }
        self._followed: set[str] = set()

    def any_shows_order(self) -> bool:
        for node in self._parents:
            match node:
                case ast.Call(ast.Name("hash")) if not self._is_within(node, "__hash__"):
                    return True
                case (
                    ast.Set()
                    | ast.SetComp()
                    | ast.Call(ast.Name("set" | "frozenset"))
                    | ast.BinOp(ast.Call(ast.Attribute(attr="keys" | "items")))
                ) if self._shows_order(node):
                    return True
        return False

    def _is_within(self, node: ast.AST, function: str) -> bool:
        while node in self._parents and not isinstance(node, ast.FunctionDef):
            node = self._parents[node]
        return getattr(node, "name", None) == function

    def _shows_order(self, value: ast.AST) -> bool:
        parent = self._parents[value]
        match parent:
            case ast.Compare() | ast.If() | ast.While() | ast.UnaryOp() | ast.Expr():
                return False
            case ast.Call(ast.Name(name), keywords=[]) if name in _ORDER_BLIND:
                return False
            case ast.Attribute(attr=method) if method in _BLIND_METHODS:
                return False
            case ast.Attribute(attr=method) if method in _SET_METHODS:
                return self._shows_order(self._parents[parent])
            case ast.BinOp(op=ast.BitAnd() | ast.BitOr() | ast.BitXor() | ast.Sub()):
                return self._shows_order(parent)
            case (
                ast.Assign(targets=[ast.Name(id=name) | ast.Attribute(attr=name)])
                | ast.AnnAssign(target=ast.Name(id=name) | ast.Attribute(attr=name))
            ):
                return self._any_use_shows_order(name)
        return True

    def _any_use_shows_order(self, name: str) -> bool:
        if name in self._followed:
            return False
        self._followed.add(name)
        return any(
            isinstance(node.ctx, ast.Load) and self._shows_order(node)
            for node in self._parents
            if (isinstance(node, ast.Name) and node.id == name)
            or (isinstance(node, ast.Attribute) and node.attr == name)
        )
