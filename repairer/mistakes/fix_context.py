"""What a fix may know: the program, the names in scope, and what its runs showed."""

import ast
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from repairer.analysis import names
from repairer.analysis.classes import classes, is_dunder
from repairer.analysis.effects import GROWING_METHODS, changed_object
from repairer.analysis.scopes import scope_around
from repairer.analysis.types import NUMBERS, type_of, type_of_repr
from repairer.core.faults import contained
from repairer.core.search import Lead
from repairer.mistakes.evidence import ANYTHING, NO_TASK, Evidence, Task
from repairer.mistakes.kind import Fix, fixes_on
from repairer.mistakes.shapes import binding
from repairer.source.edits import Edit
from repairer.source.program import ATOMS, Function, Program, called_method, is_docstring
from repairer.source.project import locate

_MOST_NAMES = 12
_SAME_SCOPE = ast.Call | ast.BinOp | ast.BoolOp | ast.Compare | ast.Subscript | ast.Attribute


class Site(Evidence):
    def __init__(self, program: Program, lead: Lead, task: Task = NO_TASK) -> None:
        super().__init__(program, lead, task)
        self._usable: dict[ast.AST, list[str]] = {}
        self._kinds: dict[ast.expr, frozenset[str]] = {}
        self._variables: dict[ast.AST, list[str]] = {}

    def edits_at(self, node: ast.AST) -> Iterator[tuple[Fix, Edit, float]]:
        """What every fix offers at a node."""
        program = self.program
        if node in self.annotations:
            return
        string = self.strings.get(node)
        for fix in fixes_on(node):
            try:
                offers = list(fix.edits(node, self))
            except Exception:  # a `with` around every call would cost a tenth of the listing
                with contained(f"the fix {fix.name}"):
                    raise
                continue
            for edit, cost in offers:
                if edit.text != program.source[edit.start : edit.end]:
                    yield fix, _requoted(edit, program.text(string)[-1]) if string else edit, cost

    @cached_property
    def annotations(self) -> set[ast.AST]:
        """They change no result, so no fix is offered within them."""
        nodes = self.program.nodes
        roots = (getattr(n, "annotation", None) or getattr(n, "returns", None) for n in nodes)
        return {node for root in roots if root for node in self.program.within(root)}

    @cached_property
    def strings(self) -> dict[ast.AST, ast.JoinedStr]:
        """The f-string around each node that is in one."""
        strings = (node for node in self.program.nodes if isinstance(node, ast.JoinedStr))
        return {node: s for s in strings for node in self.program.within(s)[1:]}

    def variables(self, node: ast.AST) -> list[str]:
        """The variables of the function, or script, that holds `node`."""
        scope = node if isinstance(node, Function) else self.program.scope_of(node)
        if scope not in self._variables:
            found = names.variables(names.own_nodes(self.program, scope))
            self._variables[scope] = found[:_MOST_NAMES] if len(found) > 3 * _MOST_NAMES else found
        return self._variables[scope]

    @cached_property
    def attributes(self) -> list[str]:
        """The names of the data that the program's objects hold."""
        nodes = (n for n in self.program.nodes if isinstance(n, ast.Attribute))
        stored = (node.attr for node in nodes if isinstance(node.ctx, ast.Store))
        declared = (name for owner in classes(self.program).values() for name in owner.attributes)
        return list(dict.fromkeys([*stored, *declared]))

    @cached_property
    def read_names(self) -> Counter[str]:
        """How often each is put to use. Adding to a collection is no use of it."""
        nodes = self.program.nodes
        grown = (changed_object(node) for node in nodes if called_method(node) in GROWING_METHODS)
        return Counter(names.uses(nodes)) - Counter(getattr(one, "id", "") for one in grown)

    @cached_property
    def moduli(self) -> list[str]:
        """The likeliest two of the names and large numbers that follow a `%`."""
        found = re.findall(r"[\w)\]] *%=? *([^\W\d]\w*|\d{4,})(?![\w(\[.])", self.program.source)
        named = re.findall(r"(?im)^ *(mod\w*) *=", self.program.source)
        return [name for name, _ in Counter([*named, *found]).most_common(2)]

    @cached_property
    def methods(self) -> list[str]:
        every = (name for owner in classes(self.program).values() for name in owner.methods)
        return [n for n in dict.fromkeys(every) if not is_dunder(n) and n not in self.attributes]

    @cached_property
    def compound_conditions(self) -> list[ast.BoolOp]:
        return [node for node in self.program.nodes if isinstance(node, ast.BoolOp)]

    @cached_property
    def next_steps(self) -> dict[str, list[ast.stmt]]:
        """For the text of each simple statement, the simple ones that follow it anywhere."""
        found = defaultdict(list)
        for block in self.program.blocks:
            for pair in pairwise(block.statements):
                if all(isinstance(step, ast.Assign | ast.AugAssign | ast.Expr) for step in pair):
                    found[self.program.text(pair[0])].append(pair[1])
        return dict(found)

    def can_reuse(self, code: ast.expr | ast.stmt, at: ast.AST) -> bool:
        """Whether the variables of code from elsewhere in the program also exist at a node."""
        own = set(self.variables(code)).intersection(names.uses(self.program.within(code)))
        return own.issubset(self.variables_at(at))

    def attributes_of(self, text: str, scope: ast.AST) -> list[str]:
        """Those that a scope reads from an expression."""
        nodes = (n for n in self.program.within(scope) if isinstance(n, ast.Attribute))
        own = [
            n.attr
            for n in nodes
            if self.program.text(n.value) == text and n.attr in self.attributes
        ]
        return list(dict.fromkeys(own))

    def variables_like(self, node: ast.AST, kinds: frozenset[str]) -> list[str]:
        return [name for name in self.variables_at(node) if self.kinds_of_name(name) & kinds]

    def variables_at(self, node: ast.AST) -> list[str]:
        """Those that may have a value when `node` runs."""
        program = self.program
        while isinstance(program.parent.get(node), _SAME_SCOPE):
            node = program.parent[node]
        if node not in self._usable:
            around = [node, *program.ancestors(node)]
            loops = [up for up in around if isinstance(up, ast.For | ast.While)]
            last = getattr(loops[-1] if loops else node, "end_lineno", math.inf)
            scopes = list(scope_around(program, node).chain())
            found = []
            for name in self.variables(node):
                binders = next((s.bindings[name] for s in scopes if name in s.bindings), None)
                if isinstance(node, Function) or (
                    binders and getattr(binders[0], "lineno", 0) <= last
                ):
                    found.append(name)
            self._usable[node] = found
        return self._usable[node]

    @cached_property
    def _observed(self) -> dict[str, set[str]]:
        seen: defaultdict[str, set[str]] = defaultdict(set)
        for _, trace in self.runs:
            for snapshot in trace.snapshots[-3:]:
                for name, shown in snapshot.values.items():
                    if shown != "None":  # it stands in for an object, which no snapshot shows
                        seen[name].add(type_of_repr(shown))
        return seen

    def kinds_of_name(self, name: str) -> frozenset[str]:
        return frozenset(self._observed.get(name) or self._declared.get(name) or ANYTHING)

    @cached_property
    def _declared(self) -> dict[str, set[str]]:
        """From the text, for the names whose every value it tells."""
        program, found = self.program, defaultdict(set)
        for node in program.nodes:
            if isinstance(node, ast.Name):
                found[node.id].add(type_of(program, node) or "?")
        return {name: kinds for name, kinds in found.items() if "?" not in kinds}

    def kinds(self, node: ast.expr) -> frozenset[str]:
        """The types that an expression may have; every built-in one where there is no telling."""
        if node not in self._kinds:
            self._kinds[node] = self._guess_kinds(node)
        return self._kinds[node]

    def _guess_kinds(self, node: ast.expr) -> frozenset[str]:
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

    def put(self, node: ast.expr, text: str, operator: ast.AST | None = None) -> Edit:
        """Puts an operation, by default a sum, in the place of `node`, bracketed if it must be."""
        program, parent = self.program, self.program.parent[node]
        own, around = binding(operator or ast.Add()), binding(parent)
        if isinstance(parent, ast.Attribute | ast.Subscript) and parent.value is node:
            around = math.inf
        is_right = isinstance(parent, ast.BinOp) and parent.right is node
        is_split = own < around or (
            own == around and is_right and not isinstance(getattr(parent, "op", 0), ast.Add)
        )
        return program.replace(
            node, f"({text})" if is_split and not self.is_bracketed(node) else text
        )

    def lift(self, node: ast.expr, part: ast.expr) -> Edit:
        """Puts a part of an expression in the place of the whole."""
        program = self.program
        if not isinstance(part, ATOMS):
            return self.put(node, program.text(part), part)
        start, end = program.start(node), program.end(node)
        parent = program.parent[node]
        is_call = isinstance(parent, ast.Call | ast.Tuple)
        spare = (
            self.is_bracketed(node)
            and not is_call
            and program.source[start - 1] + program.source[end] == "()"
        )
        return Edit(start - spare, end + spare, program.text(part))

    def operand(self, node: ast.expr, operator: ast.AST) -> str:
        """Its text, fit to stand left of an operator."""
        is_loose = not isinstance(node, ATOMS) and binding(node) < binding(operator)
        return self.program.atom(node) if is_loose else self.program.text(node)

    def is_bracketed(self, node: ast.expr) -> bool:
        source, start, end = self.program.source, self.program.start(node), self.program.end(node)
        return source[:start].rstrip().endswith("(") and source[end:].lstrip().startswith(")")

    def prepend(self, function: Function | ast.For, code: str) -> Edit:
        """Makes it the function's first step, after any docstring."""
        if function.body[0] not in self.program.places:
            return Edit(0, 0, "")
        block, _ = self.program.places[function.body[0]]
        return self.program.insert(block, int(is_docstring(function.body[0])), code)

    def append(self, function: Function, code: str) -> Edit:
        """Makes it the function's last step."""
        if function.body[-1] not in self.program.places:
            return Edit(0, 0, "")
        block, index = self.program.places[function.body[-1]]
        return self.program.splice(
            block, index + (not isinstance(function.body[-1], ast.Pass)), index + 1, code
        )

    def importing(self, node: ast.expr | ast.stmt, code: str) -> Edit:
        """Puts an import at the top of the file that holds `node`."""
        program = self.program
        top = node.lineno - locate(program.source, node.lineno)[1]
        own = [s for s in program.tree.body if s.lineno > top]
        is_first = "__future__" in code
        first = next(
            s
            for s in own
            if s is own[-1]
            or not (is_docstring(s) or (not is_first and getattr(s, "module", "") == "__future__"))
        )
        start = program.extent([first])[0]
        return Edit(start, start, code + "\n")

    def with_argument(self, call: ast.Call, text: str) -> Edit:
        program = self.program
        given: list[ast.expr | ast.keyword] = [*call.args, *call.keywords]
        closing = program.end(call) - 1
        if given and program.end(given[0]) > closing:  # a generator shares the call's brackets
            return program.replace(given[0], f"({program.text(given[0])}, {text})")
        end = len(program.source[:closing].rstrip())
        return Edit(end, end, {"(": "", ",": " "}.get(program.source[end - 1], ", ") + text)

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
