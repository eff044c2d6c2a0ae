"""A value that is passed in, and is then lost or lands in the wrong parameter."""

import ast
from collections.abc import Iterator

from repairer.hints.observations.base import (
    Observation,
    Run,
    Weight,
    assigned,
    is_showable,
    shown,
)
from repairer.hints.recording import Step


def replaced_unread(run: Run) -> Iterator[Observation]:
    for call in run.recording.calls if run.outcome.result == "wrong" else ():
        unread = {name for name in call.parameters if is_showable(call.arguments.get(name))}
        for step in call.steps:
            unread -= {node.id for node in step.values if isinstance(node, ast.Name)}
            lost = unread.intersection(assigned(step), step.changed)
            unread -= set(assigned(step))
            if lost and isinstance(step.node, ast.Assign) and step.node in call.node.body:
                yield _replaced(run, step, min(lost), step.node.value)


def _replaced(run: Run, step: Step, name: str, value: ast.expr) -> Observation:
    given, line = shown(step.before[name]), run.line(step.node)
    found = Observation(
        step.node,
        f"Where do you expect your function to use the {given} that it is given?",
        f"`{name}` is {given} when the call starts, and {shown(step.after[name])} after {line}.",
        f"What becomes of the {given}?",
        "A parameter already has its value, from the call, when the function starts. What do you"
        f" need {line} for?",
        "needless_code",
        Weight.SUSPECT,
    )
    if not isinstance(value, ast.Attribute):
        return found
    return found._replace(
        prediction=f"Where do you expect the {given} to be kept once `{step.call.name}` has run?",
        question=f"Does that line change {run.code(value)} at all?",
        idea=f"An `=` changes only what is on its left. Which of `{name}` and {run.code(value)}"
        " did you mean to change?",
        mistake="swapped_operands",
        weight=Weight.CERTAIN,
        experiment="",
    )
