"""The first moment at which the student's run parts from the run of the patched program."""

import ast
from collections.abc import Iterator

from repairer.hints.observations.base import assigned
from repairer.hints.recording import Recording, Step


def parting_step(own: Recording, patched: Recording | None, node: ast.AST) -> Step | None:
    """Of the times that a statement runs, the last before the runs part, or else the first."""
    steps = own.steps_at(node)
    if patched is None or len(steps) < 2:
        return next(iter(steps), None)
    shared = _names(own) & _names(patched)
    pairs = zip(_effects(own, shared), _effects(patched, shared), strict=False)
    parting = next((index for (index, mine), (_, theirs) in pairs if mine != theirs), None)
    before = set(own.steps if parting is None else own.steps[: parting + 1])
    return next((step for step in reversed(steps) if step in before), steps[0])


def _names(recording: Recording) -> set[str]:
    return {name for call in recording.calls for name in call.variables}


def _effects(recording: Recording, names: set[str]) -> Iterator[tuple[int, object]]:
    """What each step did. Lines are no part of it, so that added or moved ones do not matter."""
    for index, step in enumerate(recording.steps):
        touched = assigned(step) if step.opens_pass else step.changed
        changes = [(n, step.after[n].text) for n in touched if n in names and n in step.after]
        result = step.value(step.node.value) if isinstance(step.node, ast.Return) else None
        if changes or result or step.printed:
            yield index, (changes, result and result.text, len(step.printed))
