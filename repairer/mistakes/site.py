"""What a fix may know: the program, the names in scope, and what its runs showed."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from repairer.analysis import names
from repairer.analysis.types import CONTAINERS, NUMBERS, type_of, type_of_repr
from repairer.core.faults import contained
from repairer.core.search import Lead
from repairer.core.suite import Case
from repairer.core.verdict import Failure, Trace
from repairer.mistakes.kind import Fix, fixes_on
from repairer.source.edits import Edit
from repairer.source.program import Function, Program, is_docstring

ANYTHING = NUMBERS | CONTAINERS | {"bool"}

_MOST_NAMES = 12


class Site:
    def __init__(self, program: Program, lead: Lead, statement: str = "") -> None:
        self.program = program
        self.statement = statement
        self.runs: list[tuple[Case, Trace]] = list(zip(lead.cases, lead.traces, strict=False))
        self.failing = [(case, trace) for case, trace in self.runs if not trace.outcome.passed]
        self.is_script = any(case.kind == "stdin" for case in lead.cases)
        self._variables: dict[ast.AST, list[str]] = {}

    def edits_at(self, node: ast.AST) -> Iterator[tuple[Fix, Edit, float]]:
        """What every fix offers at a node."""
        program = self.program
        if node in self._annotations:
            return
        string = self._strings.get(node)
        for fix in fixes_on(node):
            offers: list[tuple[Edit, float]] = []
            with contained(f"the fix {fix.name}"):
                offers += fix.edits(node, self)
            for edit, cost in offers:
                if edit.text != program.source[edit.start : edit.end]:
                    yield fix, _requoted(edit, program.text(string)[-1]) if string else edit, cost

    @cached_property
    def _annotations(self) -> set[ast.AST]:
        """They change no result."""
        nodes = self.program.nodes
        roots = (getattr(n, "annotation", None) or getattr(n, "returns", None) for n in nodes)
        return {node for root in roots if root for node in self.program.within(root)}

    @cached_property
    def _strings(self) -> dict[ast.AST, ast.JoinedStr]:
        """The f-string around each node that is in one."""
        strings = (node for node in self.program.nodes if isinstance(node, ast.JoinedStr))
        return {node: s for s in strings for node in self.program.within(s)[1:]}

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

    def complaints(self, pattern: str) -> list[Any]:
        """What the pattern finds in the messages of the exceptions."""
        found = (one for failure in self.failures for one in re.findall(pattern, failure.message))
        return list(dict.fromkeys(found))

    @cached_property
    def undefined_names(self) -> list[str]:
        """The names that a run failed to find."""
        patterns = ("(?:name|variable) '(\\w+)'", "^module .* attribute '(\\w+)'")
        return list(dict.fromkeys(name for one in patterns for name in self.complaints(one)))

    @cached_property
    def answers(self) -> list[tuple[str, str]]:
        """What each failing run gave, and what it should have: printed text, or two reprs."""
        pairs = ((t.outcome.actual, c.expected or t.outcome.expected) for c, t in self.failing)
        return list(dict.fromkeys(pair for pair in pairs if pair[1]))

    @cached_property
    def timed_out(self) -> bool:
        return any(trace.outcome.result in ("timeout", "stopped") for _, trace in self.failing)

    @cached_property
    def returned_none(self) -> bool:
        gave = any(c.kind != "stdin" and t.outcome.actual == "None" for c, t in self.failing)
        return gave or bool(self.complaints("'NoneType'"))

    @cached_property
    def expected_kinds(self) -> frozenset[str]:
        kinds = frozenset(
            type_of_repr(case.expected) for case, _ in self.runs if case.kind == "call"
        )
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
                    seen[name].add(type_of_repr(shown))
        return seen

    def kinds_of_name(self, name: str) -> frozenset[str]:
        return frozenset(self._observed.get(name) or ANYTHING)

    def kinds(self, node: ast.expr) -> frozenset[str]:
        """The types that an expression may have; every built-in one where there is no telling."""
        if isinstance(node, ast.Name) and node.id in self._observed:
            return self.kinds_of_name(node.id)
        if kind := type_of(self.program, node):
            return frozenset({kind})
        is_number = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub | ast.Pow)
        return NUMBERS if is_number else ANYTHING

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

    def prepend(self, function: Function, code: str) -> Edit:
        """Makes it the function's first step, after any docstring."""
        if function.body[0] not in self.program.places:
            return Edit(0, 0, "")
        block, _ = self.program.places[function.body[0]]
        return self.program.insert(block, int(is_docstring(function.body[0])), code)

    def with_attribute(self, node: ast.Attribute, name: str) -> Edit:
        end = self.program.end(node)
        return Edit(end - len(node.attr), end, name)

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


def _requoted(edit: Edit, quote: str) -> Edit:
    """Before 3.12, an f-string's field cannot hold the string's own quote."""
    return edit._replace(text=edit.text.replace(quote, "'" if quote == '"' else '"'))
