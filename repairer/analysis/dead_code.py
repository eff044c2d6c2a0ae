"""Code that does nothing. Where an alias or a call might give it an effect, it is not listed."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence

from repairer.analysis import names
from repairer.analysis.calls import MODULE, reached
from repairer.analysis.classes import classes, decorators
from repairer.analysis.effects import GROWING_METHODS, changed_object, is_new_object, is_pure
from repairer.analysis.liveness import unread_stores
from repairer.analysis.scopes import Scope, bindings_of, is_dynamic, scope_around
from repairer.source.parsing import dump
from repairer.source.program import Function, Program, called_method, called_name, is_docstring
from repairer.source.project import locate

_Store = ast.Assign | ast.AnnAssign
_JUMPS = (ast.Return, ast.Break, ast.Continue, ast.Raise)

# A kind of deadness, with whatever names it, and the statement that is dead.
Dead = tuple[str, ast.stmt]


def dead_statements(program: Program, tested: frozenset[str] | None) -> list[Dead]:
    """What can be seen without running. `tested` is None where tests may use any global."""
    found = [
        *_unreachable(program),
        *_pointless(program),
        *_idle_jumps(program),
        *_unread(program, tested),
        *_overwritten(program, tested),
        *_inner_uncalled(program),
    ]
    return found if tested is None else found + list(_uncalled(program, tested))


def _unreachable(program: Program) -> Iterator[Dead]:
    at_the_top: set[object] = set()
    for block in program.blocks:
        ended = False
        defined: dict[str, ast.stmt] = {}
        imported = at_the_top if block.owner is program.tree else set(at_the_top)
        for statement in block.statements:
            is_idle = isinstance(statement, ast.Pass) or _is_note(statement, block.statements)
            # A `yield` that never runs still makes its function a generator.
            if ended and not is_idle and not isinstance(getattr(statement, "value", 0), ast.Yield):
                yield "unreachable", statement
            ended = ended or _always_leaves(statement)
            if isinstance(statement, ast.Import | ast.ImportFrom):
                home = _file_of(program, statement), program.text(statement).partition("import ")[0]
                brought = {(*home, one.name, one.asname) for one in statement.names}
                if brought <= imported:
                    yield "imported again", statement
                imported |= brought
            for name in _definitions(statement):
                earlier = defined.get(name)
                if earlier and _file_of(program, earlier) == _file_of(program, statement):
                    yield "redefined", earlier
            if isinstance(statement, Function | ast.ClassDef):
                defined |= dict.fromkeys(_definitions(statement), statement)
            else:
                for name in names.uses(program.within(statement)) if defined else ():
                    defined.pop(name, None)


def _definitions(statement: ast.stmt) -> list[str]:
    """The names that it binds outright."""
    match statement:
        case ast.ClassDef(name):
            return [name]
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) if _is_unregistered(statement):
            return [name]
        case ast.ImportFrom(names=aliases):
            return [alias.asname or alias.name for alias in aliases]
    return []


def _is_unregistered(function: Function) -> bool:
    """Any other decorator may keep the function, or an earlier one of its name, and call it."""
    return decorators(function) <= {"staticmethod", "classmethod"}


def _file_of(program: Program, statement: ast.stmt) -> str | None:
    return locate(program.source, statement.lineno)[0]


def _is_note(statement: ast.stmt, block: Sequence[ast.stmt]) -> bool:
    """A string that ends a block of branches, as a misplaced docstring does."""
    return is_docstring(statement) and not any(isinstance(other, _JUMPS) for other in block)


def _always_leaves(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):
        return all(any(map(_always_leaves, body)) for body in (statement.body, statement.orelse))
    if isinstance(statement, ast.Try):
        bodies = (statement.body + statement.orelse, *(one.body for one in statement.handlers))
        return all(any(map(_always_leaves, body)) for body in bodies)
    if isinstance(statement, ast.With):  # another kind of manager may swallow an exception
        opens_files = all(called_name(item.context_expr) == "open" for item in statement.items)
        return opens_files and any(map(_always_leaves, statement.body))
    if isinstance(statement, ast.While) and getattr(statement.test, "value", None) is True:
        inside = {type(node) for node in ast.walk(statement)}
        return ast.Return in inside and ast.Break not in inside
    return isinstance(statement, _JUMPS)


def _is_inert(program: Program, node: ast.AST) -> bool:
    """It changes nothing, and no `try` or `with` around it is waiting to see whether it raises."""
    return is_pure(program, node) and not any(
        hasattr(up, "handlers") or isinstance(up, ast.With) for up in program.ancestors(node)
    )


def _pointless(program: Program) -> Iterator[Dead]:
    for node in program.statements:
        if isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant):
            if _is_inert(program, node):
                yield "no effect", node
        elif isinstance(node, ast.Assign) and not isinstance(program.parent[node], ast.ClassDef):
            is_to_itself = [program.text(t) for t in node.targets] == [program.text(node.value)]
            if is_to_itself and _is_inert(program, node.value):
                yield "no effect", node
        elif isinstance(node, ast.If | ast.While):
            forever = isinstance(node, ast.While) and getattr(node.test, "value", None) in (True, 1)
            parts = getattr(node.test, "values", [node.test])
            if not forever and any(_is_constant(program, part) for part in parts):
                yield "constant condition", node
            elif isinstance(node, ast.If) and _is_same_either_way(program, node):
                yield "same either way", node.body[0]


def _is_same_either_way(program: Program, node: ast.If) -> bool:
    """Its one step is also its `else`, or is a `return` that comes next anyway."""
    [step, *more], other = node.body, node.orelse
    if node not in program.places or more:
        return False
    if not other and isinstance(step, ast.Return):
        other = program.following(node)[:1]
    is_same = [type(step)] == list(map(type, other)) and dump(step) == dump(other[0])
    return is_same and _is_inert(program, node.test)


def _idle_jumps(program: Program) -> Iterator[Dead]:
    """A `pass` in company, or a `continue` or bare `return` where the code ends anyway."""
    for block in program.blocks:
        *others, last = block.statements
        skips_a_branch = not others and block.field == "body" and getattr(block.owner, "orelse", [])
        if isinstance(last, ast.Continue) and not skips_a_branch and _ends_a_turn(program, last):
            yield "idle continue", last
        if others and isinstance(block.owner, Function) and program.text(last) == "return":
            yield "idle return", last
        if not all(isinstance(statement, ast.Pass) for statement in block.statements):
            yield from (("idle pass", s) for s in block.statements if isinstance(s, ast.Pass))


def _ends_a_turn(program: Program, node: ast.AST) -> bool:
    """Nothing more of its loop's body would run after it."""
    parent = program.parent[node]
    if isinstance(parent, ast.If):
        return node in (parent.body[-1], *parent.orelse[-1:]) and _ends_a_turn(program, parent)
    return isinstance(parent, ast.For | ast.While) and node is parent.body[-1]


def _is_constant(program: Program, test: ast.expr) -> bool:
    sides = [test.left, *test.comparators] if isinstance(test, ast.Compare) else []
    if len(sides) == 2 and program.text(sides[0]) == program.text(sides[1]):
        return isinstance(sides[0], ast.Name) or is_pure(program, test)
    read = (node for node in ast.walk(test) if isinstance(node, ast.Name))
    return all(_never_changes(program, name) for name in read)


def _never_changes(program: Program, name: ast.Name) -> bool:
    """A function's variable that only ever holds one literal, as a counter that lost its step."""
    binders = bindings_of(program, name)
    only = program.parent.get(binders[0]) if len(binders) == 1 else None
    if not isinstance(only, ast.Assign):
        return not binders and name.id == "len"
    scope = scope_around(program, only)
    users = (program.parent.get(read, read) for read in scope.reads.get(name.id, ()))
    is_empty = program.text(only.value) in ("[]", "{}") and all(map(_only_looks, users))
    is_fixed = is_empty or isinstance(only.value, ast.Constant)
    return is_fixed and isinstance(scope.node, Function) and name.id not in scope.declared


def _only_looks(user: ast.AST) -> bool:
    """At a list or a dictionary, which it neither changes nor hands on."""
    is_lookup = isinstance(user, ast.Subscript) and isinstance(user.ctx, ast.Load)
    return is_lookup or isinstance(user, ast.Compare) or called_name(user) == "len"


def _updated(statement: ast.stmt) -> str | None:
    """The one variable that a statement sets or adds to."""
    target: ast.AST | None = None
    if isinstance(statement, ast.Assign) and len(statement.targets) == 1:
        target = statement.targets[0]
    elif isinstance(statement, ast.AugAssign | ast.AnnAssign) and statement.value:
        target = statement.target
    elif isinstance(statement, ast.Expr) and called_method(statement.value) in GROWING_METHODS:
        target = changed_object(statement.value)
    return target.id if isinstance(target, ast.Name) else None


def _unread(program: Program, tested: frozenset[str] | None) -> Iterator[Dead]:
    """Variables that feed nothing but themselves."""
    updates: dict[tuple[Scope, str], list[ast.stmt]] = {}
    for statement in program.statements:
        if (name := _updated(statement)) and (
            owner := scope_around(program, statement).resolve(name)
        ):
            updates.setdefault((owner, name), []).append(statement)
    attributes = {node.attr for node in program.nodes if isinstance(node, ast.Attribute)}
    for (scope, name), statements in updates.items():
        is_exported = tested is None or name in tested or name in attributes
        if isinstance(scope.node, ast.ClassDef) or (scope.node is program.tree and is_exported):
            continue
        own = {node for statement in statements for node in program.within(statement)}
        if all(_is_inert(program, statement) for statement in statements):  # else a guard stays
            own |= {node for test in _guards(program, statements) for node in program.within(test)}
        if own.issuperset(scope.reads.get(name, ())) and not is_dynamic(program):
            is_private = own.issuperset(scope.bindings[name]) and all(
                is_new_object(program, s.value)
                for s in statements
                if isinstance(s, _Store) and s.value
            )
            yield from ((f"unread {name}", s) for s in _needless(program, statements, is_private))


def _guards(program: Program, statements: list[ast.stmt]) -> Iterator[ast.expr]:
    """The conditions that decide nothing but whether some of these run."""
    for branch in {program.parent[statement] for statement in statements}:
        if isinstance(branch, ast.If) and {*branch.body, *branch.orelse} <= set(statements):
            yield from [branch.test] * _is_inert(program, branch.test)


def _needless(program: Program, updates: list[ast.stmt], is_private: bool) -> list[ast.stmt]:
    """Of an unread variable's updates. Unless its object is private, others see it change."""

    def is_needed(statement: ast.stmt) -> bool:
        if isinstance(statement, _Store):
            return not _is_inert(program, statement)
        *_, value = ast.iter_child_nodes(statement)
        given = getattr(value, "args", []) if isinstance(statement, ast.Expr) else [value]
        return not (is_private and all(_is_inert(program, one) for one in given))

    needed = list(filter(is_needed, updates))
    name = _updated(updates[0])
    if any(isinstance(s, ast.AugAssign) or name in names.uses(program.within(s)) for s in needed):
        return []
    return [statement for statement in updates if statement not in needed]


def _overwritten(program: Program, tested: frozenset[str] | None) -> Iterator[Dead]:
    """Values that a variable loses, or that are left behind, before anything has read them."""
    for store in unread_stores(program):
        name, scope = _updated(store) or "", scope_around(program, store)
        is_reset = name in map(_updated, program.following(store))
        # Some people give every variable a first value, and tests may read a global's last one.
        may_serve = scope.bindings[name][0] is store.targets[0] and is_new_object(
            program, store.value
        )
        may_serve |= scope.node is program.tree and (tested is None or name in tested)
        if scope.reads.get(name) and (is_reset or not may_serve) and _is_inert(program, store):
            yield f"overwritten {name}", store


def _inner_uncalled(program: Program) -> Iterator[Dead]:
    for node in program.statements:
        if isinstance(node, Function) and not node.decorator_list:
            scope = scope_around(program, node)
            is_local = isinstance(scope.node, Function) and node.name in scope.bindings
            if is_local and set(ast.walk(node)).issuperset(scope.reads.get(node.name, ())):
                yield f"uncalled inner {node.name}", node


def _uncalled(program: Program, tested: frozenset[str]) -> Iterator[Dead]:
    registered = (name for name, f in program.functions.items() if f.decorator_list)
    used = reached(program, MODULE, *tested, *registered, *classes(program))
    for name, function in program.functions.items():
        if name not in used and not is_dynamic(program):
            yield f"uncalled {name}", function


def unused_functions(program: Program) -> Iterator[str]:
    """Functions and plain methods that the program names nowhere but within them."""

    def named(nodes: Sequence[ast.AST]) -> Counter[str]:
        reads = (node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Load))
        return Counter(getattr(node, "id", None) or getattr(node, "attr", "") for node in reads)

    everywhere = named(program.nodes)
    for node in program.statements:
        if not isinstance(node, Function) or node.name.startswith("__"):
            continue
        is_named = everywhere[node.name] > named(program.within(node))[node.name]
        if _is_unregistered(node) and not is_named:
            yield node.name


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
