"""Statements that a patch keeps only to save tokens, where a person would have deleted them.

This is for suites with too few cases to show that code is needless, so only what the patch itself
wrote or left unread is suspected.
"""

import ast
import re
from collections.abc import Callable, Sequence

from repairer.analysis.effects import MUTATING_METHODS
from repairer.analysis.liveness import unread_stores
from repairer.analysis.names import definitions, uses
from repairer.search.simplify import squeezed
from repairer.source.alignment import Row
from repairer.source.deletion import without
from repairer.source.hunks import Hunk
from repairer.source.parsing import unparse
from repairer.source.program import Function, Program, called_method, called_name
from repairer.source.project import locate
from repairer.source.tokens import row_words
from repairer.source.tree_diff import files

_STEPS = ast.Assign | ast.AugAssign | ast.Expr
_OWNERS = Function | ast.ClassDef | ast.Module


def without_filler(
    program: Program,
    statements: list[ast.stmt],
    start: Program,
    hunks: list[Hunk],
    worked: Callable[[int], bool],
) -> list[str]:
    """Each is less one of `statements`. `worked` tells the lines of `start` that needed no mend."""
    made_up = filter(_is_made_up, hunks)
    lines = {row.line for hunk in made_up for row in hunk.new if not _is_mended(row, hunk.old)}
    changed = (hunk for hunk in hunks if hunk.kind == "changed" and worked(hunk.old[0].line))
    words = set(row_words(program.source))
    lines |= {hunk.new[0].line for hunk in changed if not _is_renamed(hunk.old[0], words)}
    steps = [s for s in statements if isinstance(s, _STEPS)]
    stores = (s for s in unread_stores(program) if program.scope_of(s) is not program.tree)
    never_read = set(map(_name, unread_stores(start)))
    unread = [s for s in stores if s in steps and _name(s) not in never_read]
    filler = [s for s in steps if s.lineno in lines]
    imports = (s for s in statements if s.lineno in lines and _is_idle_import(program, s, start))
    spare = (s for s in unread if _only_makes_a_value(program, s))
    trials = [without(program, [step]) for step in (*spare, *filler, *imports)]
    calls = (s for s in unread if isinstance(s.value, ast.Call))
    return trials + [program.replace(s, program.text(s.value)).apply(program.source) for s in calls]


def _is_idle_import(program: Program, statement: ast.stmt, start: Program) -> bool:
    """Its file needs nothing from it, and it is not the student's own with the path mended."""
    if not isinstance(statement, ast.Import | ast.ImportFrom):
        return False
    brought = definitions(statement.names)
    if brought in (definitions(start.within(s)) for s in start.statements):
        return False
    _, own = files(program)[locate(program.source, statement.lineno)[0] or ""]
    nodes = [node for top in own for node in program.within(top) if node not in statement.names]
    return {"*", "annotations", *uses(nodes)}.difference(definitions(nodes)).isdisjoint(brought)


def _is_renamed(row: Row, words: set[str]) -> bool:
    return any(word.isidentifier() and word not in words for word in row.words)


def superseded(program: Program, hunks: list[Hunk]) -> list[ast.stmt]:
    """The student's steps whose job a patch does again, where it may need only to mend or move."""
    added = {row.line for hunk in hunks if hunk.kind in ("added", "replaced") for row in hunk.new}
    jobs = {step: job for step in program.statements if added and (job := _job(program, step))}
    new = {step for step in jobs if not added.isdisjoint(_own_lines(step))}
    done_again = {jobs[step] for step in new}
    return [step for step, job in jobs.items() if step not in new and job in done_again]


def _own_lines(step: ast.stmt) -> range:
    last = step.test if isinstance(step, ast.If) else step
    return range(step.lineno, (last.end_lineno or step.lineno) + 1)


def _job(program: Program, step: ast.stmt) -> tuple[ast.AST, str] | None:
    """Within its function or class: what it overwrites or calls, or the steps that an `if` guards.

    Steps that add to what is there do one job only if they are the same.
    """
    match step:
        case ast.Assign([part], value) | ast.AnnAssign(part, _, value):
            is_update = value is not None and unparse(part) in unparse(value)
            text = unparse(step if is_update else part)
        case ast.AugAssign():
            text = unparse(step)
        # Few tests would notice that a `print` is gone.
        case ast.Expr(ast.Call(part) as call) if called_name(call) != "print":
            text = unparse(step if called_method(call) in MUTATING_METHODS else part)
        case ast.If(_, body, []) if isinstance(body[-1], _STEPS):  # guards may rightly be alike
            text = program.code(body)
        case _:
            return None
    return next(up for up in program.ancestors(step) if isinstance(up, _OWNERS)), text


def _is_made_up(hunk: Hunk) -> bool:
    """Rows that have changed by more than a name or a number."""
    if hunk.kind != "changed":
        return hunk.kind == "replaced"
    return hunk.is_heavy() or len(hunk.old[0].words) != len(hunk.new[0].words)


def _is_mended(row: Row, own: Sequence[Row]) -> bool:
    """A step of the student's with other values, or a call that has only lost its `return`."""
    code = squeezed(row.code)
    opening = re.match(r"[^(=]*.?", code)
    theirs = (squeezed(other.code) for other in own)
    return any(code in text or (opening and text.startswith(opening[0])) for text in theirs)


def _only_makes_a_value(program: Program, store: ast.Assign) -> bool:
    """It calls nothing but a class. Any other call may be there for what it does."""
    calls = (node for node in program.within(store) if isinstance(node, ast.Call))
    return all((called_name(call) or "")[:1].isupper() for call in calls)


def _name(store: ast.Assign) -> str:
    return unparse(store.targets[0])
