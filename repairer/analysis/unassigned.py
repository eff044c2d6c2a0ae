"""Variables that some path reads before it has given them a value."""

import ast
from collections.abc import Sequence

from repairer.analysis.classes import last_name
from repairer.analysis.liveness import followed_scopes, shared_names
from repairer.analysis.names import BUILTINS
from repairer.analysis.scopes import Scope, bound_name, scope_inside
from repairer.source.program import Function, Program, per_program

_JUMPS = ast.Return | ast.Raise | ast.Break | ast.Continue
_EXITS = ("exit", "quit")


@per_program
def maybe_unassigned(program: Program) -> list[str]:
    """Mostly those that are set only in a branch or a loop, and read after it."""
    shared = shared_names(program)
    found: list[str] = []
    for owner in followed_scopes(program):
        paths = _Paths(program, scope_inside(program, owner))
        given = paths.bound_in(owner.args) if isinstance(owner, Function) else BUILTINS
        paths.after(owner.body, shared | given)
        found += sorted(paths.unassigned)
    return found


class _Paths:
    """Goes forwards through one scope. Where it cannot tell, a variable counts as assigned."""

    def __init__(self, program: Program, scope: Scope) -> None:
        self._program = program
        self._everything = frozenset(scope.bindings)
        self._reads = {read for name in scope.bindings for read in scope.reads.get(name, ())}
        self.unassigned: set[str] = set()

    def bound_in(self, root: ast.AST | None) -> frozenset[str]:
        nodes = self._program.within(root) if root else []
        return frozenset(filter(None, map(bound_name, nodes)))

    def after(self, body: Sequence[ast.stmt], known: frozenset[str]) -> frozenset[str]:
        """Those that surely have a value at its end. All, if no path gets there."""
        for statement in body:
            known = self._after_one(statement, known)
        return known

    def _after_one(self, statement: ast.stmt, known: frozenset[str]) -> frozenset[str]:
        match statement:
            case ast.If():
                return self._after_branches(statement, known)
            case ast.For(_, header) | ast.While(header):
                known = self._after_running(header, known)
                known |= self.bound_in(getattr(statement, "target", None))
                self.after(statement.body, known)
                if any(isinstance(node, ast.Break) for node in self._program.within(statement)):
                    known |= self.bound_in(statement)  # a search, which may be sure to succeed
                return self.after(statement.orelse, known)
            case ast.With(items, body):
                return self.after(body, known.union(*map(self.bound_in, items)))
            case ast.Expr(ast.Call(callee)) if last_name(callee) in _EXITS:
                return self._everything
        if hasattr(statement, "body") or hasattr(statement, "cases"):
            return known | self.bound_in(statement)
        known = self._after_running(statement, known)
        return self._everything if isinstance(statement, _JUMPS) else known

    def _after_branches(self, first: ast.If, known: frozenset[str]) -> frozenset[str]:
        """A chain of `elif`s may be longer than Python's stack is deep."""
        found = self._everything
        rest: Sequence[ast.stmt] = [first]
        while len(rest) == 1 and isinstance(branch := rest[0], ast.If):
            known = self._after_running(branch.test, known)
            found &= self.after(branch.body, known)
            rest = branch.orelse
        return found & self.after(rest, known)

    def _after_running(self, root: ast.AST, known: frozenset[str]) -> frozenset[str]:
        nodes = self._program.within(root)
        if not any(isinstance(node, ast.Lambda | ast.NamedExpr) for node in nodes):
            reads = (
                node.id for node in nodes if isinstance(node, ast.Name) and node in self._reads
            )
            self.unassigned.update(name for name in reads if name not in known)
        return known | self.bound_in(root)
