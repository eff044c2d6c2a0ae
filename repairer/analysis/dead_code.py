"""Code that does nothing. A patch may not leave the student's code like that to save distance."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from repairer.analysis import names
from repairer.source.edits import Edit, combine
from repairer.source.program import Function, Program, called_method, called_name, is_docstring

_JUMPS = (ast.Return, ast.Break, ast.Continue)
_PURE_FUNCTIONS = names.BUILTINS - {
    "input",
    "print",
    "open",
    "next",
    "exit",
    "quit",
    "eval",
    "exec",
    "setattr",
}
_PURE_METHODS = {m for m in dir(str) if m[0] != "_"} | {"copy", "get", "keys", "values", "items"}
_COLLECTING = ("append", "extend", "add", "insert")

# A kind of deadness, with whatever names it, and the statement that is dead.
Dead = tuple[str, ast.stmt]


def dead_statements(program: Program, tested: frozenset[str] | None) -> list[Dead]:
    """What can be seen without running. `tested` is None where any function may be a test's."""
    found = [
        *_unreachable(program),
        *_pointless(program),
        *_idle_jumps(program),
        *_unread(program),
        *_overwritten(program),
        *_inner_uncalled(program),
    ]
    return found if tested is None else found + list(_uncalled(program, tested))


def _unreachable(program: Program) -> Iterator[Dead]:
    for block in program.blocks:
        ended = False
        defined: dict[str, ast.stmt] = {}
        for statement in block.statements:
            if ended and not (
                isinstance(statement, ast.Pass) or _is_note(statement, block.statements)
            ):
                yield "unreachable", statement
            ended = ended or _always_leaves(statement)
            if isinstance(statement, Function) and not statement.decorator_list:
                if statement.name in defined:
                    yield "redefined", defined[statement.name]
                defined[statement.name] = statement


def _is_note(statement: ast.stmt, block: Sequence[ast.stmt]) -> bool:
    """A string that ends a block of branches, as a misplaced docstring does."""
    return is_docstring(statement) and not any(isinstance(other, _JUMPS) for other in block)


def _always_leaves(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):
        return all(any(map(_always_leaves, body)) for body in (statement.body, statement.orelse))
    return isinstance(statement, _JUMPS)


def _is_pure(program: Program, node: ast.AST) -> bool:
    calls = (inner for inner in program.within(node) if isinstance(inner, ast.Call | ast.Yield))
    return all(
        called_name(c) in _PURE_FUNCTIONS or called_method(c) in _PURE_METHODS for c in calls
    )


def _pointless(program: Program) -> Iterator[Dead]:
    for node in program.statements:
        if isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant):
            if _is_pure(program, node):
                yield "no effect", node
        elif isinstance(node, ast.Assign):
            if program.text(node.targets[0]) == program.text(node.value):
                yield "no effect", node
        elif isinstance(node, ast.If | ast.While):
            forever = isinstance(node, ast.While) and getattr(node.test, "value", None) in (True, 1)
            parts = getattr(node.test, "values", [node.test])
            if not forever and any(_is_constant(program, part) for part in parts):
                yield "constant condition", node


def _idle_jumps(program: Program) -> Iterator[Dead]:
    """A `pass` in company, or a `continue` where the loop would go on anyway."""
    for block in program.blocks:
        *others, last = block.statements
        skips_a_branch = not others and block.field == "body" and getattr(block.owner, "orelse", [])
        if isinstance(last, ast.Continue) and not skips_a_branch and _ends_a_turn(program, last):
            yield "idle continue", last
        if not all(isinstance(statement, ast.Pass) for statement in block.statements):
            yield from (("idle pass", s) for s in block.statements if isinstance(s, ast.Pass))


def _ends_a_turn(program: Program, node: ast.AST) -> bool:
    """Nothing more of its loop's body would run after it."""
    parent = program.parent[node]
    if isinstance(parent, ast.If):
        return node in (parent.body[-1], *parent.orelse[-1:]) and _ends_a_turn(program, parent)
    return isinstance(parent, ast.For | ast.While) and node is parent.body[-1]


def _is_constant(program: Program, test: ast.expr) -> bool:
    if isinstance(test, ast.Compare) and program.text(test.left) == program.text(
        test.comparators[0]
    ):
        return True
    return all(_never_changes(program, test, name) for name in names.uses(program.within(test)))


def _never_changes(program: Program, test: ast.expr, name: str) -> bool:
    """A function's variable that only ever holds one literal, as a counter that lost its step."""
    scope = program.scope_of(test)
    if scope is program.tree:
        return False
    nodes = program.within(scope)
    shared = (n.names for n in program.statements if isinstance(n, ast.Global | ast.Nonlocal))
    captured = (n.name for n in nodes if isinstance(n, ast.MatchAs | ast.MatchStar))
    if name in (*chain.from_iterable(shared), *captured, *names.definitions(nodes)):
        return False
    bindings = [program.parent[n] for n in nodes if names.variables([n]) == [name]]
    only = bindings[0] if len(bindings) == 1 else None
    return isinstance(only, ast.Assign) and isinstance(only.value, ast.Constant)


def _updated(statement: ast.stmt) -> str | None:
    """The one variable that a statement sets or adds to."""
    target: ast.AST | None = None
    if isinstance(statement, ast.Assign) and len(statement.targets) == 1:
        target = statement.targets[0]
    elif isinstance(statement, ast.AugAssign):
        target = statement.target
    elif isinstance(statement, ast.Expr) and called_method(statement.value) in _COLLECTING:
        target = statement.value.func.value  # type: ignore[attr-defined]
    return target.id if isinstance(target, ast.Name) else None


def _unread(program: Program) -> Iterator[Dead]:
    """Variables that feed nothing but themselves."""
    updates: dict[tuple[ast.AST, str], list[ast.stmt]] = {}
    for statement in program.statements:
        in_class = isinstance(program.parent[statement], ast.ClassDef)
        if (name := _updated(statement)) and not in_class:
            updates.setdefault((program.scope_of(statement), name), []).append(statement)
    reads = {scope: Counter(names.uses(program.within(scope))) for scope, _ in updates}
    shared = {
        n for s in program.statements if isinstance(s, ast.Global | ast.Nonlocal) for n in s.names
    }
    for (scope, name), statements in updates.items():
        own_reads = sum(names.uses(program.within(s)).count(name) for s in statements)
        assigned = any(isinstance(statement, ast.Assign) for statement in statements)
        if reads[scope][name] == own_reads and assigned and name not in shared:
            for statement in statements:
                if isinstance(statement, ast.Expr) or _is_pure(program, statement):
                    yield f"unread {name}", statement


def _overwritten(program: Program) -> Iterator[Dead]:
    for block in program.blocks:
        pending: dict[str, ast.stmt] = {}
        for statement in block.statements:
            if not isinstance(statement, ast.Assign):
                if not isinstance(statement, ast.Expr) or not _is_pure(program, statement):
                    pending.clear()
                continue
            for name in names.uses(program.within(statement)):
                pending.pop(name, None)
            if name_set := _updated(statement):
                if name_set in pending:
                    yield "overwritten", pending.pop(name_set)
                if _is_pure(program, statement):
                    pending[name_set] = statement


def _inner_uncalled(program: Program) -> Iterator[Dead]:
    for node in program.statements:
        if isinstance(node, Function) and not node.decorator_list:
            outer = program.parent[node]
            if outer is not program.tree and not isinstance(outer, ast.ClassDef):
                elsewhere = set(program.within(program.scope_of(node))) - set(program.within(node))
                if node.name not in names.uses(elsewhere):
                    yield f"uncalled inner {node.name}", node


def _uncalled(program: Program, tested: frozenset[str]) -> Iterator[Dead]:
    outside = names.uses(names.own_nodes(program, program.tree))
    classes = [s for s in program.tree.body if isinstance(s, ast.ClassDef)]
    roots = {*tested, *outside, *(n for c in classes for n in names.uses(program.within(c)))}
    reached = {callee for root in roots for callee in names.callees(program, root)}
    for name, function in program.functions.items():
        if name not in reached:
            yield f"uncalled {name}", function


def never_run(program: Program, lines: frozenset[int]) -> list[ast.stmt]:
    """The first statement of each stretch that no case reached, in the functions that ran."""
    found = []
    for node in program.nodes:
        if isinstance(node, ast.expr | ast.ExceptHandler | ast.Module) or not _ran(
            program, node, lines
        ):
            continue
        for body in (getattr(node, "body", []), getattr(node, "orelse", [])):
            idle = [s for s in body if not _ran(program, s, lines) and not _leaves_no_trace(s)]
            if idle and not (
                isinstance(node, Function) and not any(_ran(program, s, lines) for s in body)
            ):
                found.append(idle[0])
    return found


def _ran(program: Program, node: ast.AST, lines: frozenset[int]) -> bool:
    first = getattr(node, "lineno", 0)
    return not lines.isdisjoint(range(first, getattr(node, "end_lineno", first) + 1))


def _leaves_no_trace(statement: ast.stmt) -> bool:
    constant = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return constant or isinstance(statement, ast.Pass | ast.Global | ast.Nonlocal | ast.Raise)


def without(program: Program, dead: list[ast.stmt]) -> str:
    """The program less these statements, and less any branch or loop that they leave empty."""
    gone = set(dead)
    edits: list[Edit] = []
    for node in reversed(program.statements):  # children first
        body, orelse = getattr(node, "body", []), getattr(node, "orelse", [])
        no_body, no_else = gone.issuperset(body), gone.issuperset(orelse)
        if node in gone or not body:
            continue
        if no_body and no_else and isinstance(node, ast.If | ast.For | ast.While):
            gone.add(node)
        elif no_body and isinstance(node, ast.If):
            edits.append(_else_alone(program, node))
        elif orelse and no_else:
            edits.append(Edit(program.extent(body)[1], program.extent(orelse)[1], ""))
    edits += [program.restate(node, "") for node in gone if node in program.places]
    outermost_first = sorted(edits, key=lambda edit: (edit.start, -edit.end))
    kept: list[Edit] = []
    for edit in outermost_first:
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
    return combine(program.source, kept).apply(program.source)


def _else_alone(program: Program, node: ast.If) -> Edit:
    start, following = program.start(node), node.orelse[0]
    if program.is_elif(following):
        return Edit(start, program.start(following) + 2 * (not program.is_elif(node)), "")
    if program.is_elif(node):
        return Edit(program.extent([node])[0], program.extent(node.body)[1], "")
    return program.restate(node, program.code(node.orelse))
