"""Python's scopes: where each name is bound, and which binding each use means."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from repairer.analysis.names import BUILTINS
from repairer.source.program import Function, Program, per_program
from repairer.source.project import locate

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

_DYNAMIC = frozenset({"exec", "eval", "globals", "locals", "vars", "*"})


@dataclass(eq=False)
class Scope:
    """A module, class, function, lambda or comprehension. A project's files share one module."""

    node: ast.AST
    parent: "Scope | None"
    # Each name's binders: a stored `Name`, an `arg`, a `def`, a `class`, an `alias`, a pattern...
    bindings: dict[str, list[ast.AST]] = field(default_factory=dict)
    reads: dict[str, list[ast.Name]] = field(default_factory=dict)  # inner scopes' reads too
    declared: dict[str, ast.Global | ast.Nonlocal] = field(default_factory=dict)

    def chain(self) -> Iterator["Scope"]:
        """The scopes whose names this one sees, innermost first. A method skips its class."""
        yield self
        outer = self.parent
        while outer:
            if not isinstance(outer.node, ast.ClassDef):
                yield outer
            outer = outer.parent

    def resolve(self, name: str) -> "Scope | None":
        """The scope that owns `name` as seen from here. None for a built-in or an unbound name."""
        for scope in self.chain():
            if isinstance(scope.declared.get(name), ast.Global):
                *_, module = self.chain()
                return module if name in module.bindings else None
            if name in scope.bindings and name not in scope.declared:
                return scope
        return None


class _Scopes:
    def __init__(self, program: Program) -> None:
        self.module = Scope(program.tree, None)
        self.opened: dict[ast.AST, Scope] = {program.tree: self.module}
        self.around: dict[ast.AST, Scope] = {}
        self.unresolved: list[ast.Name] = []
        reads: list[ast.Name] = []
        stack: list[tuple[ast.AST, Scope]] = [(program.tree, self.module)]
        while stack:
            node, scope = stack.pop()
            self.around[node] = scope
            if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
                reads.append(node)
            elif isinstance(node, ast.Global | ast.Nonlocal):
                scope.declared |= dict.fromkeys(node.names, node) if scope.parent else {}
            elif not isinstance(node, ast.Constant):
                if name := bound_name(node):
                    scope.bindings.setdefault(name, []).append(node)
                stack += reversed(self._children(node, scope))
        for scope in self.opened.values():
            self._hand_outwards(scope)
        for node in reads:
            owner = self.around[node].resolve(node.id)
            (owner.reads.setdefault(node.id, []) if owner else self.unresolved).append(node)

    def _children(self, node: ast.AST, scope: Scope) -> list[tuple[ast.AST, Scope]]:
        """Each with the scope in which it is evaluated."""
        if isinstance(node, ast.Name):
            return []
        if isinstance(node, ast.NamedExpr):
            outer = next(s for s in scope.chain() if not isinstance(s.node, Comprehension))
            return [(node.target, outer), (node.value, scope)]
        if isinstance(node, ast.arg) and node.annotation:
            return [(node.annotation, scope.parent or scope)]
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.arguments):
            outer = scope.parent or scope
            return [(c, scope if isinstance(c, ast.arg) else outer) for c in children]
        if isinstance(node, ast.comprehension) and isinstance(scope.node, Comprehension):
            outer = scope.parent if scope.parent and node is scope.node.generators[0] else scope
            return [(c, outer if c is node.iter else scope) for c in children]
        if not isinstance(node, Function | ast.ClassDef | ast.Lambda | Comprehension):
            return [(child, scope) for child in children]
        inner = self.opened[node] = Scope(node, scope)
        if isinstance(node, ast.Lambda | Comprehension):
            return [(child, inner) for child in children]
        return [(c, inner if isinstance(c, ast.stmt | ast.arguments) else scope) for c in children]

    def _hand_outwards(self, scope: Scope) -> None:
        """What a function assigns under `global` or `nonlocal` is bound in the outer scope."""
        for name, statement in scope.declared.items():
            owner = self.module if isinstance(statement, ast.Global) else scope.resolve(name)
            if owner and name in scope.bindings:
                owner.bindings.setdefault(name, []).extend(scope.bindings.pop(name))


_scopes = per_program(_Scopes)


def bound_name(node: ast.AST) -> str | None:
    """The name that this one node binds, if any."""
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Store) else None
    if isinstance(node, ast.arg):
        return node.arg
    if isinstance(node, ast.alias):
        return node.asname or node.name.partition(".")[0]
    name = getattr(node, "name", None) or getattr(node, "rest", None)  # also patterns, `except`
    return name if isinstance(name, str) else None


def module_scope(program: Program) -> Scope:
    return _scopes(program).module


def scope_around(program: Program, node: ast.AST) -> Scope:
    """The scope in which a node is evaluated. For a `def`, that is the one outside it."""
    return _scopes(program).around[node]


def scope_inside(program: Program, node: ast.AST) -> Scope:
    """The scope that a module, class, function, lambda or comprehension opens."""
    return _scopes(program).opened[node]


def bindings_of(program: Program, name: ast.Name) -> list[ast.AST]:
    """Everything that binds the variable which this `Name` means."""
    owner = scope_around(program, name).resolve(name.id)
    return owner.bindings[name.id] if owner else []


def visible_names(program: Program, node: ast.AST) -> list[str]:
    """The program's own names that code at `node` can read, innermost first."""
    chain = scope_around(program, node).chain()
    return list(dict.fromkeys(name for scope in chain for name in scope.bindings))


@per_program
def bound_names(program: Program) -> frozenset[str]:
    """Every name that the program binds, in any scope."""
    return frozenset(name for s in _scopes(program).opened.values() for name in s.bindings)


@per_program
def is_dynamic(program: Program) -> bool:
    """Whether it may bind or read names that its text does not show."""
    scopes = _scopes(program)
    return not _DYNAMIC.isdisjoint([*scopes.module.bindings, *(n.id for n in scopes.unresolved)])


@per_program
def unbound_uses(program: Program) -> list[ast.Name]:
    """The reads that must raise NameError, in order. A project's file sees only its own names."""
    scopes = _scopes(program)
    if is_dynamic(program):
        return []
    found = list(scopes.unresolved)

    def file_of(node: ast.AST) -> str | None:
        return locate(program.source, getattr(node, "lineno", 1))[0]

    for name, reads in scopes.module.reads.items() if file_of(program.tree) else ():
        homes = set(map(file_of, scopes.module.bindings[name]))
        found += [node for node in reads if file_of(node) not in homes]
    found = [node for node in found if node.id not in BUILTINS and not node.id.startswith("__")]
    return sorted(found, key=lambda node: (node.lineno, node.col_offset))
