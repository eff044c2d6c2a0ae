"""One index, slice or remainder, told of apart from the statement around it."""

import ast

from repairer.hints.observations import experiments
from repairer.hints.observations.base import (
    Observation,
    Run,
    shown,
)
from repairer.hints.observations.operands import parts
from repairer.hints.recording import Step


def describe_operation(run: Run, step: Step, node: ast.AST | None) -> Observation | None:
    if not isinstance(node, ast.Subscript | ast.BinOp) or node not in step.values:
        return None
    code, state = run.code(node), run.state(step, parts(node))
    facts = f"{state}{state and ', and '}{code} is {shown(step.values[node])}."
    if isinstance(node, ast.BinOp):
        left = step.value(node.left)
        if not (isinstance(node.op, ast.Mod | ast.FloorDiv) and left and left.type == "int"):
            return None
        return Observation(
            step.node,
            f"What value do you expect {code} to have?",
            facts,
            "How does the operator get that from those numbers?",
            f"Which of the two does {run.line(node)} need?",
            experiment=experiments.REMAINDER,
        )
    items = step.value(node.value)
    if not (items and items.type in ("list", "str", "tuple")):
        return None
    if isinstance(node.slice, ast.Slice):
        return Observation(
            step.node,
            f"Which part of {shown(items)} do you expect {code} to give?",
            facts,
            "Number the positions from 0. Which did you get, and which did you want?",
            "A slice starts at its first number, and stops just before its second. Where should"
            f" your slice of {run.code(node.value)} start and stop?",
            experiment="",
        )
    return Observation(
        step.node,
        f"Which item of {shown(items)} do you expect {code} to pick?",
        facts,
        "Is that the one that you wanted?",
        f"Python counts positions from 0. If you number {shown(items)} that way, at which position"
        " is the item that you want?",
        experiment="",
    )


def describe_lookup(run: Run, step: Step, code: str) -> Observation | None:
    """The index or slice that this piece of the statement is, or stands in."""
    lookups = (node for node in step.values if isinstance(node, ast.Subscript))
    for node in lookups:
        pieces = (x for x in (node, *ast.walk(node.slice)) if isinstance(x, ast.expr))
        if code in map(run.program.text, pieces):
            return describe_operation(run, step, node)
    return None
