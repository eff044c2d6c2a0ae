"""Signs in the run that a sure patch passes the tests and yet is not the fix."""

import ast

from repairer.analysis.names import BUILTINS
from repairer.hints.bug import Bug
from repairer.hints.observations import Observation, Run, oddities
from repairer.hints.observations.operands import is_starting_value
from repairer.hints.observations.origins import is_long
from repairer.hints.runs import Runs
from repairer.source.program import Program


def only_makes_up_for(odd: list[Observation], line: int, run: Run, runs: Runs) -> bool:
    """Whether the patch leaves a proved mistake in place, and bends a use of its variable."""
    statement = statement_at(run.program, line)
    proved = [one for one in odd if one.proves and line not in one.lines]
    patched = runs.watch_patched(run.case) if proved and run.outcome.result == "wrong" else None
    if statement is None or patched is None or not patched.outcome.passed:
        return False
    lasting = set(map(sense, oddities(patched)))
    used = names_in(getattr(statement, "test", statement))
    is_result = isinstance(statement, ast.Return)  # which a dropped result was meant for
    return any(
        used & names_in(one.node) or (is_result and one.mistake == "missing_return")
        for one in proved
        if sense(one) in lasting
    )


def looks_contrived(bug: Bug, line: int, run: Run, runs: Runs) -> bool:
    """In a few lines, a first value that helps only with more changes, or a sum for a yes or no."""
    if run.outcome.result != "wrong" or is_long(run, run.recording.last):
        return False
    statement, patched = statement_at(run.program, line), runs.watch_patched(run.case)
    if bug.shape == "changed" and patched and _is_a_verdict(statement):
        other = statement_at(patched.program, line)
        return isinstance(other, ast.Return) and isinstance(other.value, ast.Compare | ast.BinOp)
    return bug.is_half_a_cure and statement is not None and is_starting_value(statement)


def _is_a_verdict(statement: ast.stmt | None) -> bool:
    value = statement.value if isinstance(statement, ast.Return) else None
    return isinstance(value, ast.Constant) and isinstance(value.value, bool)


def names_in(node: ast.AST) -> set[str]:
    names = (getattr(one, "id", None) or getattr(one, "attr", "") for one in ast.walk(node))
    return set(filter(None, names)) - BUILTINS - {"self"}


def sense(seen: Observation) -> tuple[str, str]:
    """Equal for one oddity in two runs, whatever its line and values."""
    return seen.observer, seen.mistake


def statement_at(program: Program, line: int) -> ast.stmt | None:
    """The innermost one that holds the line, but the head of `if x: y` before its body."""
    around = [one for one in program.statements if one.lineno <= line <= (one.end_lineno or 0)]
    return max(around, key=lambda one: one.lineno, default=None)
