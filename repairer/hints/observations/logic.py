"""Conditions whose parts or branches do not fit together as they seem to."""

import ast
import operator
from collections.abc import Callable, Iterator
from typing import Any

from repairer.diagnosis.values import literal
from repairer.hints.observations.base import (
    Observation,
    Run,
    Weight,
    evaluated,
    shown,
)
from repairer.hints.recording import Step, holds

_TESTS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def foregone(run: Run) -> Iterator[Observation]:
    """An `or` that no value makes false, or an `and` that none makes true."""
    for step, node in evaluated(run):
        if not (isinstance(node, ast.BoolOp) and _is_foregone(node)):
            continue
        first, second = map(run.code, node.values)
        subject = next(x.left for x in node.values if isinstance(x, ast.Compare))
        is_or = isinstance(node.op, ast.Or)
        yield Observation(
            node,
            f"Work out {first} and {second} by hand for this input. What is each?",
            f"{run.state(step, [subject])}, and the whole condition is {is_or}.",
            f"Can you find any value of {run.code(subject)} that makes both parts"
            f" {str(not is_or).lower()}?",
            "How many of its parts does an `or` need to be true? For the answer that you want, is"
            " one enough, or must both hold?"
            if is_or
            else "How many of its parts does an `and` need to be true? For the answer that you"
            " want, must both hold, or is one enough?",
            "and_for_or",
            Weight.CERTAIN,
            is_proof=False,
            experiment="",
        )


def _is_foregone(node: ast.BoolOp) -> bool:
    """Two comparisons of one value with constants are tried on, between and beyond those."""
    pair = [x for x in node.values if isinstance(x, ast.Compare) and len(x.ops) == 1]
    tests = [(_TESTS.get(type(x.ops[0])), literal(ast.unparse(x.comparators[0]))) for x in pair]
    known = [(test, bound[0]) for test, bound in tests if test and bound]
    if not len(node.values) == len(known) == 2 or len({ast.dump(x.left) for x in pair}) > 1:
        return False
    a, b = (bound for _, bound in known)
    if isinstance(a, str) and isinstance(b, str):
        samples: list[Any] = [a, b, "", f"{a} ", f"{b} "]
    elif isinstance(a, int | float) and isinstance(b, int | float):
        samples = [a, b, (a + b) / 2, min(a, b) - 1, max(a, b) + 1]
    else:
        return False
    join = any if isinstance(node.op, ast.Or) else all
    return len({join(test(x, bound) for test, bound in known) for x in samples}) == 1


def uncompared_part(run: Run) -> Iterator[Observation]:
    """`a and b > 0`, as it would be said in English."""
    for step, node in evaluated(run) if run.outcome.result == "wrong" else ():
        if not (isinstance(node, ast.BoolOp) and isinstance(node.values[-1], ast.Compare)):
            continue
        bare, last = node.values[0], node.values[-1]
        value = step.value(bare)
        is_guard = ast.dump(bare) in map(ast.dump, ast.walk(last))  # `xs and xs[0] > 1`
        is_plain = isinstance(bare, ast.Name | ast.Constant) and not is_guard
        if is_plain and value and value.type in ("int", "float", "str"):
            word, code = type(node.op).__name__.lower(), run.code(bare)
            yield Observation(
                node,
                f"What do you expect each side of the `{word}` in {run.code(node)} to be?",
                f"The left side is {shown(value)}, which counts as"
                f" {str(holds(step, bare)).lower()}.",
                f"Is {code} compared with anything?",
                f"Python works out each side of `{word}` by itself. What did you mean to ask about"
                f" {code}, and which side asks it?",
                "comparison_not_repeated",
                Weight.SUSPECT,
                experiment="",
            )


def else_of_another(run: Run) -> Iterator[Observation]:
    """A branch of one `if` runs, and then the `else` of a later one about the same value."""
    for step in run.steps if run.outcome.result == "wrong" else ():
        node = step.node
        if not (isinstance(node, ast.If) and node.orelse) or holds(step, node.test):
            continue
        taken = None if run.program.is_elif(node.orelse[0]) else _taken_before(run, step, node)
        if taken:
            yield Observation(
                taken,
                "Trace it by hand. How many of your branches run, and how many should?",
                f"The `if` on {run.line(taken)} runs its branch, and then"
                f" {run.line(node.orelse[0])} runs as well.",
                "Which `if` does the `else` belong to?",
                "Each `if` starts a new choice. How many choices does the task make here, and how"
                " does Python write one with several branches?",
                "wrong_branching",
                Weight.SUSPECT,
                tuple(x for x in _block(run, node) if isinstance(x, ast.If)),
            )


def _block(run: Run, node: ast.stmt) -> list[ast.stmt]:
    body = getattr(run.program.parent[node], "body", [])
    return body if node in body else []


def _taken_before(run: Run, step: Step, node: ast.If) -> ast.If | None:
    block, steps = _block(run, node), step.call.steps
    for other in reversed(block[: block.index(node)] if block else []):
        if not isinstance(other, ast.If) or other.orelse:
            break
        asked = next(s for s in reversed(steps[: steps.index(step)]) if s.node is other)
        is_related = len({ast.dump(getattr(x.test, "left", x.test)) for x in (other, node)}) == 1
        if is_related and holds(asked, other.test):
            return other
    return None
