"""Mistakes in whole statements: missing, needless, out of place, or of the wrong kind."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from repairer.analysis.names import definitions, uses, variables
from repairer.core.verdict import Failure
from repairer.diagnosis.mistakes.difference import (
    Difference,
    calls,
    differing,
    emptiness_subject,
    holds,
    is_stub,
    joined_to,
    loop_around,
    same,
    statement_at,
)
from repairer.diagnosis.mistakes.expressions import name_expression, name_operators
from repairer.diagnosis.mistakes.printing import NUMBER_TYPES, is_typed_text
from repairer.diagnosis.mistakes.table import UNKNOWN, Naming
from repairer.diagnosis.mistakes.unbound import name_unbound
from repairer.source.hunks import Hunk, Row
from repairer.source.program import Function, Program, called_method, called_name

_MOST_DIFFERENCES = 3  # past that, the line was written afresh
_MOST_NEEDLESS_ROWS = 3
_BRANCHES = {"if", "elif", "else"}
_IN_PLACE = ("append", "extend", "insert", "remove", "reverse", "sort", "add", "update")
_JUMPS = (ast.Break, ast.Continue)


class _Sides(NamedTuple):
    """A hunk as statements, outermost first."""

    hunk: Hunk
    old: list[ast.stmt]
    new: list[ast.stmt]
    before: Program
    after: Program
    failure: Failure | None


def name_hunk(
    hunk: Hunk, before: Program, after: Program, failure: Failure | None, *, rewrite: bool
) -> list[Naming]:
    """One or more: mistakes can share a line. A rewrite's hunks correct nothing in particular."""
    old, new = _statements(before, hunk.old), _statements(after, hunk.new)
    found = _by_change(_Sides(hunk, old, new, before, after, failure), rewrite)
    unbound = name_unbound(failure, before) if failure else None
    if unbound is None or unbound.name == "missing_initialisation":
        return found
    if not any(unbound.subject in row.words for row in hunk.old):
        return found
    # The line may be written afresh, but what stopped it was this name.
    named = [
        one for one in found if one.name != UNKNOWN and one != ("undefined_name", unbound.subject)
    ]
    own = next((one for one in named if one.subject == unbound.subject), unbound)
    return list(dict.fromkeys([own, *named]))


def _by_change(sides: _Sides, rewrite: bool) -> list[Naming]:
    hunk, old, new = sides[:3]
    found = _unwritten(sides)
    if found is None and not rewrite:
        found = _misplaced(sides) or _rebranched(sides)
        if found is None and old and new and len(hunk.old) == len(hunk.new) == 1:
            return _within_row(sides)
        found = found or (_added(sides) if not hunk.old else _removed(sides))
    return [found or Naming(UNKNOWN)]


def _statements(program: Program, rows: Sequence[Row]) -> list[ast.stmt]:
    return list(dict.fromkeys(filter(None, (statement_at(program, row.line) for row in rows))))


def _unwritten(sides: _Sides) -> Naming | None:
    for statement in sides.new[:1]:
        function = statement if isinstance(statement, Function) else sides.after.scope_of(statement)
        if not isinstance(function, Function):
            continue
        if mine := sides.before.functions.get(function.name):
            if function is not statement and is_stub(mine):
                return Naming("unwritten_function", function.name)
        elif function is statement and not sides.hunk.old:
            wanted = sides.failure is not None and f"'{function.name}'" in sides.failure.message
            return Naming("unwritten_function", function.name) if wanted else None
    return None


def _misplaced(sides: _Sides) -> Naming | None:
    def looped(program: Program, statements: list[ast.stmt], kind: type) -> list[ast.stmt]:
        return [s for s in statements if isinstance(s, kind) and loop_around(program, s)]

    hunk, old, new = sides.hunk, sides.old, sides.new
    if hunk.kind == "changed":
        return None
    if hunk.kind == "indented" and hunk.old[0].words == ("else", ":"):
        old = old or _statements(sides.before, [hunk.old[0]._replace(line=hunk.line + 1)])
        new = new or _statements(sides.after, [hunk.new[0]._replace(line=hunk.new[0].line + 1)])
    returns = looped(sides.before, old, ast.Return)
    if len(returns) > len(looped(sides.after, new, ast.Return)) and (
        hunk.kind in ("indented", "moved") or hunk.old[0].words[0] in ("else", "return")
    ):
        return Naming("return_inside_loop") if len(returns) == 1 else None
    resets = [s for s in looped(sides.before, old, ast.Assign) if not uses(ast.walk(s))]
    if resets and len(old) == 1 and hunk.kind in ("moved", "removed"):
        return Naming("reset_in_loop", *variables(ast.walk(resets[0]))[:1])
    if hunk.kind == "moved" and hunk.old[0].indent == hunk.new[0].indent:
        return Naming("wrong_order")
    return Naming("wrong_block") if hunk.kind in ("indented", "moved") else None


def _rebranched(sides: _Sides) -> Naming | None:
    if not (len(sides.hunk.old) == len(sides.hunk.new) == 1):
        return None
    old, new = sides.hunk.old[0].words[0], sides.hunk.new[0].words[0]
    if (old, new) == ("if", "while"):
        return Naming("missing_loop")
    return Naming("wrong_branching", old) if old != new and {old, new} <= _BRANCHES else None


def _within_row(sides: _Sides) -> list[Naming]:
    old, new = joined_to(sides.before, sides.old[0]), joined_to(sides.after, sides.new[0])
    if len(old) != len(new):
        return [Naming(UNKNOWN)]  # there is no telling which became which
    found = (one for pair in zip(old, new, strict=True) for one in _within(*pair, sides))
    return list(dict.fromkeys(found)) or [Naming(UNKNOWN)]


def _within(old: ast.stmt, new: ast.stmt, sides: _Sides) -> list[Naming]:
    stored = old.value if isinstance(old, ast.Assign) else None
    if stored and _works_in_place(stored, sides.before) and holds(new, stored):
        return [Naming("in_place_result", sides.before.text(stored))]
    pairs = list(differing(old, new))
    differences = [Difference(*pair, sides.before, sides.after, sides.failure) for pair in pairs]
    found = [
        _restated(one) if isinstance(one.old, ast.stmt) else name_expression(one)
        for one in differences
    ]
    named = {naming.name: naming for naming in reversed(found) if naming and naming.name != UNKNOWN}
    alike = len({naming and naming.name for naming in found}) == 1
    if len(found) > _MOST_DIFFERENCES and not alike and not calls(old, "print"):
        return [Naming(UNKNOWN)]
    return list(reversed(named.values())) or [one or Naming(UNKNOWN) for one in found[:1]]


def _works_in_place(call: ast.expr, program: Program) -> bool:
    """The owner must be a variable: numpy's `append` does give a result."""
    if not (isinstance(call, ast.Call) and called_method(call) in _IN_PLACE):
        return False
    return set(uses(ast.walk(call.func))).isdisjoint(definitions(program.nodes))


def _restated(found: Difference) -> Naming | None:
    old, new = found.old, found.new
    value, other = getattr(old, "value", None), getattr(new, "value", None)
    if isinstance(old, Function) and isinstance(new, Function):
        return Naming("wrong_signature", old.name)
    if isinstance(new, ast.Return) and not isinstance(old, (ast.Assign, *_JUMPS)):
        if _is_print(old):
            return Naming("print_for_return")
        return Naming("missing_return", found.text(value) * same(value, other))
    if isinstance(old, ast.Return) and _is_print(new):
        return Naming("return_for_print")
    if isinstance(old, _JUMPS) or isinstance(new, _JUMPS):
        return Naming("wrong_loop_exit") if isinstance(old, _JUMPS) else None
    if isinstance(old, ast.AugAssign) and isinstance(new, ast.AugAssign):
        return Naming(name_operators(old.op, new.op)) if same(value, other) else None
    return _stored(found, value, other) if value and other else None


def _stored(found: Difference, value: ast.expr, other: ast.expr) -> Naming | None:
    old, new = found.old, found.new
    if isinstance(old, ast.Expr) and isinstance(new, ast.Assign | ast.AugAssign):
        if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
            return Naming("assignment_for_comparison", "==")
        kept = same(value, other) or (isinstance(new, ast.AugAssign) and holds(value, other))
        return Naming("result_discarded", found.text(value)) if kept else None
    if isinstance(old, ast.Assign) and isinstance(new, ast.AugAssign):
        looped = loop_around(found.before, old) and same(old.targets, [new.target])
        return Naming("reset_in_loop", found.text(old.targets[0])) if looped else None
    return None


def _is_print(statement: ast.AST) -> bool:
    return isinstance(statement, ast.Expr) and called_name(statement.value) == "print"


def _added(sides: _Sides) -> Naming | None:
    if sides.hunk.new[0].words[0] in ("else", "except"):
        returns = len(sides.new) == 1 and isinstance(sides.new[0], ast.Return)
        return Naming("missing_return" if returns else "missing_case")
    if not sides.new:
        return None
    first = sides.new[0]
    if isinstance(first, ast.If):
        if sides.failure and "RecursionError" in sides.failure.classes:
            return Naming("missing_base_case")
        subject = emptiness_subject(first.test, sides.after)
        return Naming("missing_empty_case", subject) if subject else Naming("missing_case")
    if len(sides.new) > 1 and not all(map(_is_print, sides.new)):
        return None
    return _added_step(first, sides) or _added_assignment(first, sides)


def _added_step(statement: ast.stmt, sides: _Sides) -> Naming | None:
    kinds = {
        "missing_import": isinstance(statement, ast.Import | ast.ImportFrom) and sides.failure,
        "missing_global": isinstance(statement, ast.Global | ast.Nonlocal),
        "missing_return": isinstance(statement, ast.Return),
        "missing_loop": isinstance(statement, ast.For | ast.While),
        "missing_break": isinstance(statement, ast.Break),
        "missing_output": _is_print(statement),
        "input_reading": calls(statement, "input"),
        "wrong_sort_order": calls(statement, "sort", "reverse"),
    }
    return next((Naming(name) for name, fits in kinds.items() if fits), None)


def _added_assignment(statement: ast.stmt, sides: _Sides) -> Naming | None:
    if not isinstance(statement, ast.Assign | ast.AugAssign):
        return None
    name = next(iter(variables(ast.walk(statement))), "")
    if sides.failure and "NameError" in sides.failure.classes:
        return (
            Naming("missing_initialisation", name) if f"'{name}'" in sides.failure.message else None
        )
    updates = isinstance(statement, ast.AugAssign) or name in uses(ast.walk(statement.value))
    if updates and called_name(statement.value) in NUMBER_TYPES:
        typed = is_typed_text(ast.Name(name, ast.Load()), sides.before)
        return Naming("input_not_converted" if typed else "missing_conversion", name)
    if updates and called_name(statement.value) == "round":
        return Naming("number_format", name)
    return (
        Naming("missing_update", name) if updates and loop_around(sides.after, statement) else None
    )


def _removed(sides: _Sides) -> Naming | None:
    if sides.hunk.new or not sides.old:
        return None
    if all(map(_is_print, sides.old)):
        return Naming("extra_output")
    if len(sides.old) == 1 and isinstance(sides.old[0], _JUMPS):
        return Naming("wrong_loop_exit")
    if len(sides.old) == 1 and calls(sides.old[0], "input"):
        return Naming("input_reading")
    return Naming("needless_code") if len(sides.hunk.old) <= _MOST_NEEDLESS_ROWS else None
