"""Puts probes in a program, so that a run reports each statement and the value of each expression.

The probes call `sandbox/child/recorder.py`, and know a node by its index in `Program.nodes`.
Nothing is evaluated twice or out of turn, so the program behaves as it did.
"""

import ast
from itertools import groupby

from repairer.source.program import Function, Program, is_docstring
from repairer.source.project import is_project, join_files, locate, split_files

# Their values are in the text already, or they may not stand as the argument of a call.
_UNPROBED = (ast.Constant, ast.Starred, ast.Slice, ast.Lambda, ast.FormattedValue)
_NOT_EVALUATED_HERE = ("annotation", "returns", "pattern", "type_params")


def with_probes(program: Program) -> str:
    tree = ast.parse(program.source)
    index = {node: number for number, node in enumerate(program.nodes)}
    twins = zip(ast.walk(tree), ast.walk(program.tree), strict=True)
    prober = _Prober({copy: index[node] for copy, node in twins if node in index})
    if not is_project(program.source):
        return prober.module(tree.body)
    files = dict.fromkeys(split_files(program.source), "")
    for path, body in groupby(tree.body, lambda one: locate(program.source, one.lineno)[0]):
        files[path or ""] = prober.module(list(body))
    return join_files(files)


class _Prober:
    def __init__(self, numbers: dict[ast.AST, int]) -> None:
        self._numbers = numbers

    def module(self, body: list[ast.stmt]) -> str:
        first = sum(getattr(one, "module", None) == "__future__" for one in body)
        first += bool(body) and is_docstring(body[0])
        enter, leave = (ast.Expr(_probe(name, 0)) for name in ("enter", "leave"))
        body = [*body[:first], enter, *self._block(body[first:]), leave]
        return ast.unparse(ast.Module(body, [])) + "\n"

    def _block(self, body: list[ast.stmt]) -> list[ast.stmt]:
        probed: list[ast.stmt] = []
        for statement in body:
            if not isinstance(statement, ast.If | ast.While):
                probed.append(self._mark("step", statement))
            probed.append(self._statement(statement))
        return probed

    def _statement(self, node: ast.stmt) -> ast.stmt:
        if isinstance(node, Function):
            first = int(is_docstring(node.body[0]))
            body = self._block(node.body[first:]) or [ast.Pass()]
            guarded = ast.Try(body, [], [], [self._mark("leave", node)])
            node.body = [*node.body[:first], self._mark("enter", node), guarded]
        elif isinstance(node, ast.ClassDef):
            inner = (one for one in node.body if isinstance(one, Function | ast.ClassDef))
            for definition in inner:
                self._statement(definition)
        else:
            self._children(node)
        if isinstance(node, ast.If | ast.While):
            node.test = ast.BoolOp(ast.And(), [_probe("step", self._numbers[node]), node.test])
        elif isinstance(node, ast.For):
            node.body = [self._mark("step", node.target), *node.body, self._mark("between", node)]
        return node

    def _children(self, node: ast.AST) -> None:
        for field, value in ast.iter_fields(node):
            if field in _NOT_EVALUATED_HERE:
                continue
            if isinstance(value, ast.AST):
                setattr(node, field, self._expression(value, noted=field != "func"))
            elif isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                setattr(node, field, self._block(value))
            elif isinstance(value, list):
                value[:] = (self._expression(x) if isinstance(x, ast.AST) else x for x in value)

    def _expression(self, node: ast.AST, noted: bool = True) -> ast.AST:
        self._children(node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not isinstance(node, ast.expr) or isinstance(node, _UNPROBED) or not is_read:
            return node
        sliced = isinstance(node, ast.Tuple) and any(isinstance(x, ast.Slice) for x in node.elts)
        if sliced or node not in self._numbers:
            return node
        call = _probe("end", None)
        call.args = [_probe("begin", self._numbers[node]), node]
        call.args += [] if noted else [ast.Constant(False)]
        return call

    def _mark(self, name: str, node: ast.AST) -> ast.stmt:
        return ast.Expr(_probe(name, self._numbers[node]))


def _probe(name: str, number: int | None) -> ast.Call:
    method = ast.Attribute(ast.Name("__record__", ast.Load()), name, ast.Load())
    return ast.Call(method, [ast.Constant(number)], [])
