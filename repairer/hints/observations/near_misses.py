"""Tests that fail on values which a person would call the same, or that ask something else."""

import ast
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from repairer.diagnosis.values import literal
from repairer.hints.observations import experiments
from repairer.hints.observations.base import Observation, Run, Weight, evaluated, shown
from repairer.hints.observations.operands import parts
from repairer.hints.recording import Step, holds
from repairer.source.program import called_method


class _Miss(NamedTuple):
    question: str
    idea: str
    experiment: str | None
    mistake: str = ""


_LINE_END = _Miss(
    "How do the two differ, character by character?",
    "Where does that extra character come from, and should it take part in the comparison?",
    None,
    "line_ending",
)
_BLANKS = _LINE_END._replace(mistake="")
_CAPITALS = _Miss(
    "Would the task count that as a match?",
    "How could you make the comparison ignore the difference?",
    experiments.CAPITALS,
)
_ROUNDING = _Miss(
    "Would you call those two numbers equal?",
    "How could you ask whether two such numbers are close enough?",
    experiments.FLOATS,
)
_IDENTITY = _Miss(
    "Did you mean to ask whether they are one object, or whether they hold the same?",
    "Which comparison would ask what the task asks?",
    experiments.IDENTITY,
)
_OBJECTS = _Miss(
    "How would Python know which attributes make two such objects equal?",
    "Unless its class says otherwise, an object equals only itself. Which attributes make two of"
    " yours the same, and how could you compare those?",
    "",
)
_AMONG_VALUES = _Miss(
    "What would you have to look for, to find a match in that dictionary?",
    "Which part of your own dictionary holds what you are looking for?",
    experiments.KEYS_TESTED,
)


def near_misses(run: Run) -> Iterator[Observation]:
    for step, node in evaluated(run) if run.outcome.result == "wrong" else ():
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            yield from _compared(run, step, node)
        elif node is getattr(step.node, "test", None) and isinstance(node, ast.Call):
            yield from _position_as_truth(run, step, node)


def _compared(run: Run, step: Step, node: ast.Compare) -> Iterator[Observation]:
    sides = [node.left, node.comparators[0]]
    values = [literal(value.text) for x in sides if (value := step.value(x)) and value.whole]
    plain = [one[0] for one in values if one]
    if holds(step, node) == isinstance(node.ops[0], ast.Eq | ast.In | ast.Is):
        return
    if miss := _miss(node.ops[0], *plain) if plain[1:] else _alike_objects(step, node):
        state, code = run.state(step, sides), run.code(node)
        named = [run.code(side) for side in sides if literal(ast.unparse(side)) is None]
        prediction = f"For this input, do you expect {code} to be true or false?"
        if miss in (_LINE_END, _BLANKS, _ROUNDING) and named:  # the value is itself the surprise
            prediction = f"What exactly do you expect {named[0]} to be in {code}?"
        elif miss is _AMONG_VALUES:
            prediction = (
                f"Find {run.code(node.left)} in the dictionary by eye. Is it a key, or a value?"
            )
        elif miss is _OBJECTS:
            prediction = (
                f"Look for two separate objects that make {code} come out the other way. Can you"
                " find any?"
            )
        yield Observation(
            node,
            prediction,
            f"{state}, and {code} is {shown(step.values[node])}.",
            miss.question,
            miss.idea,
            miss.mistake,
            Weight.SUSPECT,
            run.origins(node, step),
            experiment=miss.experiment,
        )


def _miss(operator: ast.cmpop, left: Any, right: Any) -> _Miss | None:
    """Why two values that Python found to be different may have been meant to match."""
    if isinstance(operator, ast.Is | ast.IsNot):
        return _IDENTITY if type(left) is type(right) and left == right else None
    if isinstance(operator, ast.Eq | ast.NotEq):
        return _nearly(left, right)
    if not isinstance(operator, ast.In | ast.NotIn):
        return None
    if isinstance(right, dict) and left in right.values():
        return _AMONG_VALUES
    if isinstance(left, str) and isinstance(right, str):
        return _CAPITALS if left.lower() in right.lower() else None
    items = right if isinstance(right, list | tuple | set | dict) else ()
    return next(filter(None, (_nearly(left, item) for item in items)), None)


def _alike_objects(step: Step, node: ast.Compare) -> _Miss | None:
    left, right = step.value(node.left), step.value(node.comparators[0])
    is_own = left and left.whole and left.text.startswith(f"{left.type}(")
    is_alike = is_own and left and right and left.text == right.text
    return _OBJECTS if is_alike and isinstance(node.ops[0], ast.Eq | ast.NotEq) else None


def _nearly(left: Any, right: Any) -> _Miss | None:
    if isinstance(left, str) and isinstance(right, str):
        if left.strip() == right.strip() != "":
            return _LINE_END if "\n" in left + right else _BLANKS
        return _CAPITALS if left.lower() == right.lower() else None
    numbers = {type(left), type(right)} in ({float}, {float, int})
    return _ROUNDING if numbers and math.isclose(left, right) else None


def _position_as_truth(run: Run, step: Step, node: ast.Call) -> Iterator[Observation]:
    value, code = step.values[node], run.code(node)
    if called_method(node) in ("find", "rfind", "index") and value.text in ("0", "-1"):
        state = run.state(step, parts(node))
        yield Observation(
            node,
            f"What do you expect {code} to give when there is a match, and when there is none?",
            f"{state}{state and ', and '}{code} is {value.text}.",
            "What does that number mean, and which way does your condition go for it?",
            "Is that the way round that you need?",
            weight=Weight.SUSPECT,
            experiment=experiments.POSITION_FOUND,
        )
