"""How unlike working code a statement is, though it compiles.

`int(input()) + 1` and `int(input() + 1)` are each one bracket from the same text. Only one can run.
"""

import ast
import re
from collections.abc import Callable, Iterator
from typing import Any

from repairer.proposers.syntax.vocabulary import METHODS, Vocabulary

_MANY = 99
_CODE_IN_TEXT = re.compile(r"""['"]\s*[,+]|[,+]\s*['"]|\.\w+\(|,\s*(?:end|sep)\s*=|^,\s*\w""")
_ARITIES = {
    **dict.fromkeys(["len", "abs", "ord", "chr", "sorted", "reversed", "eval", "type"], (1, 1)),
    **dict.fromkeys(["input", "float", "str", "list", "set", "tuple", "bool", "int"], (0, 1)),
    **dict.fromkeys(["round", "sum", "enumerate"], (1, 2)),
    **dict.fromkeys(["filter", "divmod", "isinstance"], (2, 2)),
    "range": (1, 3),
    "pow": (2, 3),
    "map": (2, _MANY),
    "min": (1, _MANY),
    "max": (1, _MANY),
}
_METHOD_ARITIES = {
    **dict.fromkeys(["append", "join", "extend", "remove", "add", "count", "sqrt"], (1, 1)),
    **dict.fromkeys(["lower", "upper", "keys", "values", "items", "sort", "reverse"], (0, 0)),
    "get": (1, 2),
    "replace": (2, 3),
    "insert": (2, 2),
    "split": (0, 2),
    "strip": (0, 1),
}
_RESULTS = {
    **dict.fromkeys(["int", "float", "len", "round", "abs", "ord", "sum"], "number"),
    **dict.fromkeys(["input", "str", "chr", "format", "join", "lower", "upper", "strip"], "text"),
    **dict.fromkeys(["list", "sorted", "split", "range", "map"], "list"),
    **dict.fromkeys(["print", "append"], "nothing"),
}
_REFUSES = {
    **dict.fromkeys(["len", "sum", "sorted", "list", "set"], ("number", "truth")),
    **dict.fromkeys(["int", "float"], ("list", "tuple", "truth")),
    **dict.fromkeys(["range", "round", "abs"], ("text", "list", "tuple", "truth")),
    **dict.fromkeys(["str", "input"], ("tuple", "truth")),
}
_TYPES: dict[str | None, type] = {"text": str, "number": float, "list": list, "tuple": tuple}
_NODE_KINDS: dict[type, str] = {
    ast.JoinedStr: "text", ast.List: "list", ast.ListComp: "list", ast.Tuple: "tuple",
    ast.Compare: "truth", ast.BoolOp: "truth", ast.Set: "set", ast.Dict: "dict",
}  # fmt: skip


def penalty(tree: ast.AST, vocabulary: Vocabulary) -> float:
    """About 1 for each thing that would fail, or do nothing, when run."""
    nodes = list(ast.walk(tree))
    judge = _Judge(vocabulary, nodes)
    return sum(sum(check(judge, node)) for node in nodes if (check := _CHECKS.get(type(node))))


def _callee(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


class _Judge:
    def __init__(self, vocabulary: Vocabulary, nodes: list[ast.AST]) -> None:
        self.vocabulary = vocabulary
        self.bound = {
            n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        } | {n.arg for n in nodes if isinstance(n, ast.arg)}
        self.formatted = {
            id(part) for n in nodes if isinstance(n, ast.JoinedStr) for part in n.values
        }
        self.called = {id(n.func) for n in nodes if isinstance(n, ast.Call)}

    def kind(self, node: ast.AST) -> str | None:
        if isinstance(node, ast.Constant):
            return {str: "text", int: "number", float: "number"}.get(type(node.value))
        if isinstance(node, ast.Name):
            if self.vocabulary.is_function(node.id) and node.id not in self.bound:
                return "function"
            return self.vocabulary.variables.get(node.id)
        if isinstance(node, ast.Call):
            return _RESULTS.get(_callee(node))
        if isinstance(node, ast.BinOp):
            if isinstance(node.op, ast.Sub | ast.Div | ast.FloorDiv | ast.Pow):
                return "number"
            if isinstance(node.op, ast.Add):
                return self.kind(node.right)
        return _NODE_KINDS.get(type(node))

    def name(self, node: ast.Name) -> Iterator[float]:
        if not self.vocabulary.knows(node.id) and node.id not in self.bound:
            yield 1.0

    def call(self, node: ast.Call) -> Iterator[float]:
        name = _callee(node)
        if isinstance(node.func, ast.Name):
            fewest, most = self.vocabulary.arities.get(name) or _ARITIES.get(name, (0, _MANY))
            if name in self.vocabulary.variables and not self.vocabulary.is_function(name):
                yield 0.3 if name in _ARITIES else 1.5
        elif isinstance(node.func, ast.Attribute):
            fewest, most = _METHOD_ARITIES.get(name, (0, _MANY))
            if name == "format" and isinstance(template := node.func.value, ast.Constant):
                fewest = most = str(template.value).count("{")
        else:
            yield 2.0
            return
        if not fewest <= len(node.args) <= most:
            yield 1.2
        yield from self._arguments(name, node)

    def _arguments(self, name: str, node: ast.Call) -> Iterator[float]:
        if not node.args and name in ("int", "float", "str", "print"):
            yield 0.8
        for argument in node.args:
            if self.kind(argument) in (*_REFUSES.get(name, ()), "nothing", "set"):
                yield 1.0
            elif name == "print" and self.kind(argument) in ("tuple", "function"):
                yield 0.6
            elif name in _REFUSES and self.kind(argument) == "function":
                yield 1.0
        if node.keywords and name in _ARITIES and name not in ("sorted", "min", "max", "enumerate"):
            yield 1.2
        if name == "print":
            yield sum(word.arg not in ("end", "sep", "file", "flush") for word in node.keywords)

    def arithmetic(self, node: ast.BinOp) -> Iterator[float]:
        kinds = {left := self.kind(node.left), self.kind(node.right)}
        if isinstance(node.op, ast.Mod) and left == "text":
            yield 0.0 if "%" in str(getattr(node.left, "value", "%")) else 1.2
        elif kinds & {"nothing", "function", "tuple", "set", "truth"}:
            yield 1.2
        elif isinstance(node.op, ast.Add):
            yield 1.2 * (len(kinds - {None}) > 1)
        elif kinds & {"text", "list"}:
            yield 1.2 * (not isinstance(node.op, ast.Mult) or not kinds & {"number", None})

    def comparison(self, node: ast.Compare) -> Iterator[float]:
        kinds = {self.kind(node.left), self.kind(node.comparators[0])} - {None}
        if kinds & {"function", "nothing"}:
            yield 1.0
        elif len(kinds) > 1 and not isinstance(node.ops[0], ast.In | ast.NotIn):
            yield 0.6

    def subscript(self, node: ast.Subscript) -> Iterator[float]:
        if self.kind(node.value) in ("number", "function", "truth", "nothing"):
            yield 1.2
        if self.kind(node.slice) in ("truth", "list"):
            yield 1.0

    def attribute(self, node: ast.Attribute) -> Iterator[float]:
        kind = self.kind(node.value)
        if kind == "nothing" or (kind in _TYPES and not hasattr(_TYPES[kind], node.attr)):
            yield 1.5
        elif node.attr not in self.vocabulary.names:
            yield 0.5 * (node.attr not in METHODS or id(node) not in self.called)

    def text(self, node: ast.Constant) -> Iterator[float]:
        """A string that we closed should not have swallowed code."""
        if id(node) in self.formatted:
            return
        if isinstance(text := node.value, str) and text not in self.vocabulary.strings:
            yield 0.7 * (text.count("(") != text.count(")"))
            operands = re.findall(r"[,+]\s*(\w+)\s*(?=[,+(]|$)|^\s*(\w+)\s*[,+]", text)
            yield 0.7 * any((a or b) in self.vocabulary.names for a, b in operands)
            yield 1.5 * len(_CODE_IN_TEXT.findall(text))

    def statement(self, node: ast.Expr) -> Iterator[float]:
        if not isinstance(node.value, ast.Call | ast.Await | ast.Yield | ast.Constant):
            yield 1.5
        elif isinstance(node.value, ast.Call) and _callee(node.value) in _REFUSES:
            yield 0.8 * (_callee(node.value) != "input")

    def annotation(self, node: ast.AnnAssign) -> Iterator[float]:
        yield 2.0 if node.value is None else 1.0

    def assignment(self, node: ast.Assign) -> Iterator[float]:
        yield 0.4 * (len(node.targets) > 1)
        yield 0.8 * self.vocabulary.is_function(getattr(node.targets[0], "id", ""))
        unpacks = any(isinstance(target, ast.Tuple) for target in node.targets)
        kind = self.kind(node.value)
        yield 1.0 * (kind == "number" if unpacks else kind in ("tuple", "function", "nothing"))

    def condition(self, node: ast.If | ast.While) -> Iterator[float]:
        yield 1.2 * (self.kind(node.test) == "tuple")

    def loop(self, node: ast.For) -> Iterator[float]:
        yield 1.0 * (self.kind(node.iter) in ("number", "truth", "function", "tuple"))


_CHECKS: dict[type, Callable[[_Judge, Any], Iterator[float]]] = {
    ast.Name: _Judge.name,
    ast.Call: _Judge.call,
    ast.BinOp: _Judge.arithmetic,
    ast.Compare: _Judge.comparison,
    ast.Subscript: _Judge.subscript,
    ast.Attribute: _Judge.attribute,
    ast.Constant: _Judge.text,
    ast.Expr: _Judge.statement,
    ast.AnnAssign: _Judge.annotation,
    ast.Assign: _Judge.assignment,
    ast.If: _Judge.condition,
    ast.While: _Judge.condition,
    ast.For: _Judge.loop,
}
