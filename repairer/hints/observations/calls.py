"""What the program's own functions were given, and what each call of a recursion gave back."""

import ast

from repairer.hints.observations.base import Observation, Run, call_text, is_showable, listed, shown
from repairer.hints.recording import Call, Step, Value
from repairer.source.program import called_name

_CALLS_SHOWN = 4


def describe_arguments(run: Run, step: Step) -> str:
    """Only where there are several, which may have gone to the wrong parameters."""
    name = called_name(getattr(step.node, "value", step.node))
    call = next((c for c in run.recording.calls if c.caller is step and c.name == name), None)
    if call is None:
        return ""
    given = [one for one in call.parameters if is_showable(call.arguments.get(one))]
    values = listed(f"`{one}` as {shown(call.arguments[one])}" for one in given)
    return f"`{name}` starts with {values}" if given[1:] else ""


def describe_recursion(run: Run, step: Step) -> Observation | None:
    """From the innermost call outwards, since that is the order in which the answers arrive."""
    if not isinstance(step.node, ast.Return) or not run.recording.complete:
        return None
    own = (call for call in run.recording.calls if call.outermost is step.call.outermost)
    call = max((one for one in own if one.node is step.call.node), key=lambda c: len(_chain(c)))
    results = {call_text(one): value for one in _chain(call) if (value := _result(one))}
    if len(results) < 2:
        return None
    texts = list(results)[:_CALLS_SHOWN]
    asked = listed(texts[: min(2, len(results) - 1)])
    return Observation(
        step.node,
        f"What do you expect {asked} to give back?",
        f"{listed(f'{text} gives {shown(results[text])}' for text in texts)}.",
        "Which is the first of these that is wrong?",
        "Suppose that the smaller call gives the right answer. What must this call do with that"
        " answer to get its own?",
    )


def _chain(call: Call) -> list[Call]:
    """The call, and those of the same function that are waiting for it."""
    chain = [call]
    while (caller := chain[-1].caller) and caller.call.node is call.node:
        chain.append(caller.call)
    return chain


def _result(call: Call) -> Value | None:
    last = call.steps[-1] if call.steps else None
    return last.value(last.node.value) if last and isinstance(last.node, ast.Return) else None
