"""A program parsed once, with the spans that edits need."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, wraps
from itertools import accumulate
from typing import Any, TypeVar

from repairer.source.edits import Edit
from repairer.source.parsing import parse
from repairer.source.tokens import indentation, rows

Function = ast.FunctionDef | ast.AsyncFunctionDef
Located = ast.expr | ast.stmt | ast.arg | ast.keyword | ast.ExceptHandler | ast.alias
_Fact = TypeVar("_Fact")

ATOMS = (
    ast.Name, ast.Constant, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.Dict, ast.Set,
    ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.JoinedStr,
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Block:
    """Statements that each start a line, at one indentation."""

    owner: ast.AST
    field: str
    statements: list[ast.stmt]
    indent: str


class Program:
    """Treat it as read-only: `read` hands the same one to everyone who asks."""

    def __init__(self, source: str, tree: ast.Module) -> None:
        self.source = source
        self.tree = tree
        self.lines = source.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self._ascii = source.isascii()
        self.parent: dict[ast.AST, ast.AST] = {}
        self.nodes = self._walk()
        self.facts: dict[object, Any] = {}  # see `per_program`

    def _walk(self) -> list[ast.AST]:
        """Parents before children. An f-string's children are the expressions in its braces."""
        found: list[ast.AST] = []
        stack: list[ast.AST] = [self.tree]
        while stack:
            node = stack.pop()
            found.append(node)
            if isinstance(node, ast.Name | ast.Constant):
                continue
            is_string = isinstance(node, ast.JoinedStr)
            for child in reversed(
                list((self._fields if is_string else ast.iter_child_nodes)(node))
            ):
                if child._fields or isinstance(child, ast.stmt):
                    self.parent[child] = node
                    stack.append(child)
        return found

    def _fields(self, string: ast.AST) -> Iterator[ast.AST]:
        """Before 3.12 a field may be misplaced, as in a string of several lines. It is left out."""
        for part in ast.iter_child_nodes(string):
            if isinstance(part, ast.FormattedValue) and self._is_placed(part.value):
                yield part.value

    def _is_placed(self, field: ast.expr) -> bool:
        if field.lineno != field.end_lineno or field.lineno > len(self.lines):
            return False
        before = self.source[self.line_start(field.lineno) : self.start(field)]
        names = (node for node in ast.walk(field) if isinstance(node, ast.Name))
        return before.rstrip(" (").endswith("{") and all(self.text(n) == n.id for n in names)

    def within(self, root: ast.AST) -> list[ast.AST]:
        """`root` and all below it."""
        return self.nodes[self._spans[root]]

    @cached_property
    def _spans(self) -> dict[ast.AST, slice]:
        spans: dict[ast.AST, slice] = {}
        stops: dict[ast.AST | None, int] = {}
        for index, node in reversed(list(enumerate(self.nodes))):
            stop = stops.get(node, index + 1)
            spans[node] = slice(index, stop)
            stops.setdefault(self.parent.get(node), stop)
        return spans

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parent:
            node = self.parent[node]
            yield node

    def scope_of(self, node: ast.AST) -> Function | ast.Module:
        return next((up for up in self.ancestors(node) if isinstance(up, Function)), self.tree)

    @cached_property
    def statements(self) -> list[ast.stmt]:
        return [node for node in self.nodes if isinstance(node, ast.stmt)]

    @cached_property
    def functions(self) -> dict[str, Function]:
        """The top-level functions. Of two with one name, the later is the one that runs."""
        return {node.name: node for node in self.tree.body if isinstance(node, Function)}

    def _offset(self, line: int, column: int) -> int:
        if not self._ascii:  # `ast` counts UTF-8 bytes
            column = len(self.lines[line - 1].encode()[:column].decode(errors="ignore"))
        return self._starts[line - 1] + column

    def start(self, node: Located) -> int:
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: Located) -> int:
        return self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)

    def name_start(self, definition: Function | ast.ClassDef) -> int:
        word = "class" if isinstance(definition, ast.ClassDef) else "def"
        after = self.source.index(word, self.start(definition)) + len(word)
        return self.source.find(definition.name, after)

    def text(self, node: Located) -> str:
        return self.source[self.start(node) : self.end(node)]

    def atom(self, node: ast.expr) -> str:
        """Its text, bracketed if an operator beside it could split it."""
        text = self.text(node)
        bracketed = isinstance(node, ast.Tuple) and text.startswith("(")
        return text if bracketed or isinstance(node, ATOMS) else f"({text})"

    def replace(self, node: Located, text: str) -> Edit:
        return Edit(self.start(node), self.end(node), text)

    @cached_property
    def blocks(self) -> list[Block]:
        """Not among them: an `elif`, a body on its header's line, statements joined by `;`."""
        found = []
        for node in self.nodes:
            if isinstance(node, ast.expr):
                continue
            for field in ("body", "orelse", "finalbody"):
                body = getattr(node, field, None)
                if body and all(map(self._starts_line, body)) and not self.is_elif(body[0]):
                    indent = indentation(self.lines[body[0].lineno - 1])
                    found.append(Block(node, field, body, indent))
        return found

    @cached_property
    def folded_bodies(self) -> list[ast.stmt]:
        """The statements that follow a colon on its own line."""
        bodies = (getattr(s, field, None) for s in self.statements for field in ("body", "orelse"))
        return [body[0] for body in bodies if body and not self._starts_line(body[0])]

    def _starts_line(self, statement: ast.stmt) -> bool:
        return not self.lines[statement.lineno - 1][: statement.col_offset].strip()

    def is_elif(self, node: ast.AST) -> bool:
        return isinstance(node, ast.If) and self.source.startswith("elif", self.start(node))

    @cached_property
    def places(self) -> dict[ast.stmt, tuple[Block, int]]:
        return {s: (block, i) for block in self.blocks for i, s in enumerate(block.statements)}

    def following(self, statement: ast.stmt) -> list[ast.stmt]:
        """The rest of its block. None of it, for a statement that is in no block."""
        block, index = self.places.get(statement, (None, 0))
        return block.statements[index + 1 :] if block else []

    @cached_property
    def step(self) -> str:
        """One level of indentation, as this program writes it."""
        indents = (block.indent for block in self.blocks if block.indent)
        return min(indents, key=len, default="    ")

    def line_start(self, line: int) -> int:
        return min(self._starts[line - 1], len(self.source))

    def extent(self, statements: Sequence[ast.stmt]) -> tuple[int, int]:
        """The whole lines that a run of statements takes up."""
        first = [*getattr(statements[0], "decorator_list", ()), statements[0]][0]
        last_line = statements[-1].end_lineno or statements[-1].lineno
        return self.line_start(first.lineno), self.line_start(last_line + 1)

    def code(self, statements: Sequence[ast.stmt]) -> str:
        """A run of statements at the left margin, with no final line end."""
        if not statements:
            return ""
        if not self._starts_line(statements[0]):
            return "\n".join(map(self.text, statements))
        start, end = self.extent(statements)
        margin = indentation(self.lines[statements[0].lineno - 1])
        text = self.source[start:end].rstrip("\n")
        return "\n".join(row.removeprefix(margin) for row in rows(text))

    def splice(self, block: Block, first: int, stop: int, code: str) -> Edit:
        """Puts `code`, given at the left margin, in place of `block.statements[first:stop]`."""
        if first < stop:
            start, end = self.extent(block.statements[first:stop])
        elif first:
            start = end = self.extent(block.statements[first - 1 : first])[1]
        else:
            start = end = self.extent(block.statements[:1])[0]
        text = indented(code, block.indent) + "\n" if code else ""
        if start == len(self.source) and not self.source.endswith("\n"):
            text = "\n" + text
        return Edit(start, end, text)

    def insert(self, block: Block, index: int, code: str) -> Edit:
        return self.splice(block, index, index, code)

    def restate(self, statement: ast.stmt, code: str) -> Edit:
        """Puts other statements, or none, in the place of one."""
        if statement not in self.places:
            return self.replace(statement, code.replace("\n", "; ") or "pass")
        block, index = self.places[statement]
        return self.splice(block, index, index + 1, code)


def per_program(compute: Callable[[Program], _Fact]) -> Callable[[Program], _Fact]:
    """Works a fact out on first use, and keeps it for as long as the program lives."""

    @wraps(compute)
    def cached(program: Program) -> _Fact:
        if compute not in program.facts:
            program.facts[compute] = compute(program)
        fact: _Fact = program.facts[compute]
        return fact

    return cached


def indented(code: str, indent: str, margin: str = "") -> str:
    """Moved sideways, from `margin` to `indent`."""
    if "\n" not in code:
        return indent + code.removeprefix(margin)
    return "\n".join(indent + r.removeprefix(margin) if r.strip() else r for r in rows(code))


@lru_cache(maxsize=256)
def read(source: str) -> Program | None:
    """None where the text does not parse."""
    tree = parse(source)
    return None if tree is None else Program(source, tree)


def called_name(node: ast.AST) -> str | None:
    """`f` for `f(...)`."""
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None


def called_method(node: ast.AST) -> str | None:
    """`m` for `x.m(...)`."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        return node.func.attr
    return None


def is_docstring(node: ast.AST) -> bool:
    value = node.value if isinstance(node, ast.Expr) else None
    return isinstance(value, ast.Constant) and isinstance(value.value, str)
