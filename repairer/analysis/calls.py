"""Functions by qualified name, such as `Cart.add`, and which of them each may call.

Where a receiver's class is unknown, every method of that name counts, so nothing is missed.
"""

import ast
import re
from collections.abc import Iterable, Iterator

from repairer.analysis.classes import (
    Class,
    class_of,
    classes,
    decorators,
    is_dunder,
    last_name,
    self_name,
)
from repairer.analysis.scopes import bindings_of
from repairer.source.program import Function, Program, called_name, per_program
from repairer.source.project import is_project
from repairer.source.tokens import rows

MODULE = "<module>"  # the caller of all that lies outside every function

_BINDER = re.compile(r"^(?:(?:async +def|def|class) +(\w+)|(\w+) *[=:]|(import|from) )", re.M)


def qualified_name(program: Program, node: ast.AST) -> str:
    """Of a definition, or of the one around any other node. A setter is `Cart.total.setter`."""
    parts = []
    for up in (node, *program.ancestors(node)):
        if isinstance(up, Function | ast.ClassDef):
            parts += [*sorted(decorators(up) & {"setter", "deleter"}), up.name]
    return ".".join(reversed(parts)) or MODULE


@per_program
def functions(program: Program) -> dict[str, Function]:
    """Functions, methods and inner functions, in order. Of two with one name, the later."""
    found = (node for node in program.statements if isinstance(node, Function))
    return {qualified_name(program, node): node for node in found}


@per_program
def outermost_functions(program: Program) -> dict[str, Function]:
    """Functions and methods, but not those inside another function."""
    return {n: f for n, f in functions(program).items() if program.scope_of(f) is program.tree}


def function_at(program: Program, line: int) -> str | None:
    """The innermost function whose `def` spans a line."""
    spans = reversed(functions(program).items())
    return next((name for name, f in spans if f.lineno <= line <= (f.end_lineno or 0)), None)


def functions_entered(program: Program, lines: Iterable[int]) -> list[str]:
    """Those whose bodies ran, given a run's coverage. A `def` line runs on import."""
    ran = set(lines)
    body = (s for s in program.statements if s.lineno in ran)
    scopes = set(map(program.scope_of, body))
    return [name for name, function in functions(program).items() if function in scopes]


@per_program
def call_graph(program: Program) -> dict[str, list[str]]:
    """For each function, and for `MODULE`, the functions that it calls or mentions."""
    name_of: dict[ast.AST, str] = {node: name for name, node in functions(program).items()}
    graph: dict[str, dict[str, None]] = {name: {} for name in (MODULE, *name_of.values())}
    for node in program.nodes:
        for use in ast.walk(node) if isinstance(node, ast.JoinedStr) else (node,):
            if meant := [name_of[f] for f in _meant(program, use, node) if f in name_of]:
                caller = name_of.get(program.scope_of(node), MODULE)
                graph[caller] |= dict.fromkeys(meant)
    return {caller: list(called) for caller, called in graph.items()}


def _meant(program: Program, use: ast.AST, place: ast.AST) -> Iterator[ast.AST]:
    """The definitions that a name or an attribute may stand for."""
    if isinstance(use, ast.Name) and isinstance(use.ctx, ast.Load):
        for binder in bindings_of(program, use):
            if isinstance(binder, ast.alias):
                yield from _top_level(program, binder.name)
            elif isinstance(binder, ast.ClassDef):
                yield from _implicit(classes(program)[binder.name])
            else:
                yield binder
    elif isinstance(use, ast.Attribute):
        for owner in _receivers(program, use, place):
            yield from (m for m in owner.node.body if getattr(m, "name", None) == use.attr)
        if is_project(program.source):
            yield from _top_level(program, use.attr)


def _top_level(program: Program, name: str) -> Iterator[Function]:
    """What another file of a project means by a name."""
    if name in program.functions:
        yield program.functions[name]
    elif name in classes(program):
        yield from _implicit(classes(program)[name])


def _implicit(owner: Class) -> Iterator[Function]:
    """Whoever makes an object may run its constructor and its operators without naming them."""
    return (m for c in owner.lineage for name, m in c.methods.items() if is_dunder(name))


def _receivers(program: Program, use: ast.Attribute, place: ast.AST) -> Iterable[Class]:
    every = classes(program)
    own, receiver = class_of(program, place), getattr(use.value, "id", "")
    if own and called_name(use.value) == "super":
        return own.lineage[1:]
    if own and receiver == self_name(program, place):
        return [*own.lineage, *(other for other in every.values() if own in other.lineage)]
    return every[receiver].lineage if receiver in every else every.values()


def reached(program: Program, *roots: str) -> list[str]:
    """The functions that the roots may lead to, the roots first. A class stands for its methods."""
    graph = call_graph(program)
    found = [root for root in roots if root in graph]
    for owner in (
        c for root in roots if root in classes(program) for c in classes(program)[root].lineage
    ):
        found += [name for name in graph if name.startswith(f"{owner.name}.")]
    found = list(dict.fromkeys(found))
    for caller in found:  # the list grows as it is read
        found += [callee for callee in graph[caller] if callee not in found]
    return [name for name in found if name != MODULE]


def callers(program: Program, name: str) -> list[str]:
    return [caller for caller, called in call_graph(program).items() if name in called]


def callees_of(program: Program, call: ast.Call) -> list[Function]:
    """The program's functions whose parameters a call may fill. For a class, its constructor."""
    name, own = last_name(call.func), class_of(program, call)
    if made := own if name == "cls" else classes(program).get(name):
        return list(filter(None, [made.method("__init__")]))
    found = [f for f in _meant(program, call.func, call) if isinstance(f, Function)]
    return found[:1] if called_name(getattr(call.func, "value", call)) == "super" else found


def attributes_set_by_calls(program: Program, root: ast.AST) -> set[str]:
    return _attributes(_run_by_calls(program, root), ast.Store)


def attributes_read(program: Program, root: ast.AST) -> set[str]:
    """By some code, or by the functions that it calls."""
    return _attributes([*program.within(root), *_run_by_calls(program, root)], ast.Load)


def _run_by_calls(program: Program, root: ast.AST) -> Iterator[ast.AST]:
    calls = (node for node in program.within(root) if isinstance(node, ast.Call))
    called = [qualified_name(program, f) for call in calls for f in callees_of(program, call)]
    for name in reached(program, *called) if called else ():
        yield from program.within(functions(program)[name])


def _attributes(nodes: Iterable[ast.AST], use: type[ast.expr_context]) -> set[str]:
    return {n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, use)}


def keywords_for(program: Program, function: Function) -> list[ast.keyword]:
    """The arguments that the program passes to a function by name."""
    return _keywords(program).get(function, [])


@per_program
def _keywords(program: Program) -> dict[Function, list[ast.keyword]]:
    found: dict[Function, list[ast.keyword]] = {}
    for call in (node for node in program.nodes if isinstance(node, ast.Call) and node.keywords):
        for callee in callees_of(program, call):
            found.setdefault(callee, []).extend(call.keywords)
    return found


def reached_text(source: str, root: str | None, apart: frozenset[str]) -> str:
    """A definition with the imports and the top-level names that it reaches, but for `apart`.

    It goes by the text, so that a thousand programs need no parsing. With no root, the whole text.
    """
    if root is None or is_project(source):
        return source
    chunks = [""]
    for row in rows(source):
        is_decorated = chunks[-1].rstrip().rpartition("\n")[2].startswith("@")
        if row[:1] not in " \t#)]}" and not is_decorated:
            chunks.append("")
        chunks[-1] += row + "\n"
    bound = [(match[1] or match[2] or "", c) for c in chunks if (match := _BINDER.search(c))]
    defined = dict(bound)
    needed = [root] if root in defined else []
    for name in needed:  # the list grows as it is read
        others = (other for other in defined if other not in (*needed, *apart, ""))
        needed += [other for other in others if re.search(rf"\b{other}\b", defined[name])]
    kept = (c for name, c in bound if not name or (name in needed and c is defined[name]))
    return "".join(kept) if needed else ""
