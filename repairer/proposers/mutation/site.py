"""What an operator may know: the program, the names in scope, and what its runs showed."""

import ast
import re
from collections import defaultdict
from functools import cached_property

from repairer.analysis import names
from repairer.core.search import Lead
from repairer.core.suite import Case
from repairer.core.verdict import Failure, Trace
from repairer.source.edits import Edit
from repairer.source.program import Function, Program, called_method, called_name

NUMBERS = frozenset({"int", "float"})
SEQUENCES = frozenset({"list", "tuple", "str"})
CONTAINERS = SEQUENCES | {"dict", "set"}
ANYTHING = NUMBERS | CONTAINERS | {"bool"}

_MOST_NAMES = 12
_KIND_BY_OPENING = {"[": "list", "(": "tuple", "{": "dict", "'": "str", '"': "str"}
_KIND_BY_CALL = {
    "input": "str", "str": "str", "int": "int", "len": "int", "float": "float", "round": "float",
    "list": "list", "sorted": "list", "tuple": "tuple", "range": "range", "split": "list",
    "lower": "str", "upper": "str", "strip": "str", "format": "str", "print": "none",
}  # fmt: skip


def kind_of(shown: str) -> str:
    """The type of a value, from its repr."""
    if shown[:1] in _KIND_BY_OPENING:
        return _KIND_BY_OPENING[shown[:1]]
    if shown in ("True", "False", "None"):
        return "none" if shown == "None" else "bool"
    return "float" if "." in shown else "int"


class Site:
    def __init__(self, program: Program, lead: Lead, statement: str = "") -> None:
        self.program = program
        self.statement = statement
        self.runs: list[tuple[Case, Trace]] = list(zip(lead.cases, lead.traces, strict=False))
        self.failing = [(case, trace) for case, trace in self.runs if not trace.outcome.passed]
        self.is_script = any(case.kind == "stdin" for case in lead.cases)
        self._variables: dict[ast.AST, list[str]] = {}

    @cached_property
    def failures(self) -> list[Failure]:
        """The distinct exceptions that were raised."""
        raised = (trace.outcome.failure for _, trace in self.failing)
        return list(dict.fromkeys(failure for failure in raised if failure and failure.classes))

    def raised(self, exception: str, at: ast.expr | ast.stmt | None = None) -> bool:
        return any(
            exception in failure.classes and (at is None or at.lineno == failure.line)
            for failure in self.failures
        )

    @cached_property
    def timed_out(self) -> bool:
        return any(trace.outcome.result in ("timeout", "stopped") for _, trace in self.failing)

    @cached_property
    def returned_none(self) -> bool:
        return any(c.kind == "call" and t.outcome.actual == "None" for c, t in self.failing)

    @cached_property
    def expected_kinds(self) -> frozenset[str]:
        kinds = frozenset(kind_of(case.expected) for case, _ in self.runs if case.kind == "call")
        return kinds or ANYTHING

    @cached_property
    def numbers(self) -> list[str]:
        """Numbers that the task mentions or the program uses: never those of a test."""
        prose = re.split(r"(?im)^\W*(?:example|input\b|sample)", self.statement)[0]
        found = re.findall(r"(?<![\w.])\d{1,4}(?:\.\d+)?(?!\w)", f"{prose}\n{self.program.source}")
        return [number for number in dict.fromkeys(found) if not re.match(r"0\d", number)][:10]

    @cached_property
    def decimals(self) -> int:
        """The most decimal places that a test expects, where that looks like rounding."""
        expected = " ".join(case.expected for case, _ in self.runs)
        places = max(map(len, re.findall(r"\d\.(\d+)", expected)), default=0)
        return places if places <= 6 else 0

    def variables(self, node: ast.AST) -> list[str]:
        """The variables of the function, or script, that holds `node`."""
        scope = node if isinstance(node, Function) else self.program.scope_of(node)
        if scope not in self._variables:
            found = names.variables(names.own_nodes(self.program, scope))
            self._variables[scope] = found[:_MOST_NAMES] if len(found) > 3 * _MOST_NAMES else found
        return self._variables[scope]

    def variables_like(self, node: ast.AST, kinds: frozenset[str]) -> list[str]:
        return [name for name in self.variables(node) if self.kinds_of_name(name) & kinds]

    @cached_property
    def _observed(self) -> dict[str, set[str]]:
        seen: defaultdict[str, set[str]] = defaultdict(set)
        for _, trace in self.runs:
            for snapshot in trace.snapshots[-3:]:
                for name, shown in snapshot.values.items():
                    seen[name].add(kind_of(shown))
        return seen

    def kinds_of_name(self, name: str) -> frozenset[str]:
        return frozenset(self._observed.get(name) or ANYTHING)

    def kinds(self, node: ast.expr) -> frozenset[str]:
        """The types that an expression may have; every type where there is no telling."""
        if isinstance(node, ast.Name):
            return self.kinds_of_name(node.id)
        if isinstance(node, ast.Constant):
            return frozenset({kind_of(repr(node.value))})
        if isinstance(node, ast.Compare):
            return frozenset({"bool"})
        if isinstance(node, ast.List | ast.ListComp | ast.Tuple):
            return frozenset({"tuple" if isinstance(node, ast.Tuple) else "list"})
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub | ast.Div | ast.Pow):
            return NUMBERS
        kind = _KIND_BY_CALL.get(called_name(node) or called_method(node) or "")
        return frozenset({kind}) if kind else ANYTHING

    def is_value(self, node: ast.expr) -> bool:
        """True where another expression could stand: not a target, a callee or a statement."""
        if not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return False
        parent = self.program.parent[node]
        return not (isinstance(parent, ast.Expr) or getattr(parent, "func", None) is node)

    def put(self, node: ast.expr, text: str) -> Edit:
        """Puts a sum or the like in the place of `node`, bracketed where it would be split."""
        parent = self.program.parent[node]
        tight = isinstance(parent, ast.Attribute | ast.Subscript) and parent.value is node
        if isinstance(parent, ast.BinOp):
            tight = not isinstance(parent.op, ast.Add)
        return self.program.replace(node, f"({text})" if tight else text)

    def between(self, left: ast.expr, right: ast.expr, text: str) -> Edit:
        """Replaces the operator between two operands."""
        start, end = self.program.end(left), self.program.start(right)
        gap = self.program.source[start:end]
        first = len(gap) - len(gap.lstrip(") \t\n\\"))
        last = len(gap.rstrip("( \t\n\\"))
        if text[0].isalpha():
            text = " " * (first == 0) + text + " " * (last == len(gap))
        return Edit(start + first, start + last, text)

    @cached_property
    def quote(self) -> str:
        source = self.program.source
        return '"' if source.count('"') > source.count("'") else "'"

    def literal(self, text: str) -> str:
        """A string literal in the program's own quotes."""
        shown = repr(text)
        return f'"{shown[1:-1]}"' if self.quote == '"' and '"' not in shown else shown
