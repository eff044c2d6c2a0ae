"""Assignments whose value no path goes on to read."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from repairer.analysis import names
from repairer.analysis.scopes import Scope, is_dynamic, scope_around, scope_inside
from repairer.source.program import Function, Program, per_program
from repairer.source.project import is_project

Live = frozenset[str]
_RUN_AT_ONCE = ast.ListComp | ast.SetComp | ast.DictComp


class _Jumps(NamedTuple):
    """What is live where each kind of jump leads."""

    on_break: Live = frozenset()
    on_continue: Live = frozenset()
    on_error: Live = frozenset()  # and so at every step


def followed_scopes(program: Program) -> list[Function | ast.Module]:
    """Those whose paths can be read from the text."""
    owners: list[Function | ast.Module] = [s for s in program.statements if isinstance(s, Function)]
    owners += [] if is_project(program.source) else [program.tree]  # files run in another order
    return [] if is_dynamic(program) else owners


def shared_names(program: Program) -> frozenset[str]:
    declarations = (s for s in program.statements if isinstance(s, ast.Global | ast.Nonlocal))
    return frozenset(name for one in declarations for name in one.names)


@per_program
def unread_stores(program: Program) -> list[ast.Assign]:
    """To one variable, in a function or a script. One that a closure reads is left out."""
    found: list[ast.Assign] = []
    shared = shared_names(program)
    for owner in followed_scopes(program):
        scope, flow = scope_inside(program, owner), _Flow(program)
        flow.before(owner.body, frozenset(), _Jumps())
        found += [
            store
            for store, (name, is_read) in flow.stores.items()
            if not (is_read or name in shared) and _is_read_only_here(program, scope, name)
        ]
    return sorted(found, key=program.start)


def _is_read_only_here(program: Program, scope: Scope, name: str) -> bool:
    def is_here(read: ast.Name) -> bool:
        around = scope_around(program, read)
        while isinstance(around.node, _RUN_AT_ONCE) and around.parent:
            around = around.parent
        return around is scope

    return all(map(is_here, scope.reads.get(name, ())))


class _Flow:
    """Goes backwards through one scope. Where it cannot tell, a variable stays live."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._read_by_a_pass: dict[ast.stmt, Live] = {}
        self.stores: dict[ast.Assign, tuple[str, bool]] = {}  # its variable, and whether it is read

    def before(self, body: Sequence[ast.stmt], live: Live, jumps: _Jumps) -> Live:
        for statement in reversed(body):
            live = self._before_one(statement, live | jumps.on_error, jumps)
        return live | jumps.on_error

    def _before_one(self, statement: ast.stmt, live: Live, jumps: _Jumps) -> Live:
        match statement:
            case ast.Assign([ast.Name(name)], value):
                was_read = self.stores.get(statement, (name, False))[1]
                self.stores[statement] = name, was_read or name in live
                return live - {name} | self._reads(value)
            case ast.If():
                return self._before_branches(statement, live, jumps)
            case ast.For(_, header) | ast.While(header):
                return self._before_loop(statement, header, live, jumps)
            case ast.Break():
                return jumps.on_break
            case ast.Continue():
                return jumps.on_continue
            case ast.Return() | ast.Raise():
                return self._reads(statement)
            case ast.With(items, body):  # a manager may swallow an exception
                inside = jumps._replace(on_error=live)
                return self.before(body, live, inside).union(*map(self._reads, items))
        inner = (n for n in self._program.within(statement) if isinstance(n, ast.stmt))
        jumps_out = any(isinstance(one, ast.Break | ast.Continue) for one in inner)
        return live.union(self._reads(statement), *(jumps if jumps_out else ()))

    def _before_branches(self, first: ast.If, live: Live, jumps: _Jumps) -> Live:
        """A chain of `elif`s may be longer than Python's stack is deep."""
        found: Live = frozenset()
        rest: Sequence[ast.stmt] = [first]
        while len(rest) == 1 and isinstance(branch := rest[0], ast.If):
            found |= self._reads(branch.test) | self.before(branch.body, live, jumps)
            rest = branch.orelse
        return found | self.before(rest, live, jumps)

    def _before_loop(
        self, loop: ast.For | ast.While, header: ast.expr, live: Live, jumps: _Jumps
    ) -> Live:
        if loop not in self._read_by_a_pass:  # or each level of nesting would double the work
            self._read_by_a_pass[loop] = self.before(loop.body, frozenset(), _Jumps())
        target = self._program.within(loop.target) if isinstance(loop, ast.For) else []
        top = live | self._reads(header) | self.before(loop.orelse, live, jumps)
        top |= self._read_by_a_pass[loop].difference(names.variables(target))
        top = top.union(names.uses(target))
        self.before(loop.body, top, _Jumps(live, top, jumps.on_error))
        return top | jumps.on_error

    def _reads(self, root: ast.AST) -> Live:
        nodes = self._program.within(root)
        updated = (getattr(n.target, "id", "") for n in nodes if isinstance(n, ast.AugAssign))
        return frozenset((*names.uses(nodes), *updated))
