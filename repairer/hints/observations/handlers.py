"""A `try` that lets an exception through, or that catches one too far away."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from repairer.hints.observations.base import Observation, Run, Weight, assigned, listed, shown
from repairer.source.program import called_name


def not_caught(run: Run) -> Iterator[Observation]:
    failure, step = run.outcome.failure, run.recording.last
    if run.outcome.result != "raised" or not (failure and failure.lines and failure.classes):
        return
    around = [step.node, *run.program.ancestors(step.node)]
    for inner, node in pairwise(around):
        handlers = node.handlers if isinstance(node, ast.Try) and inner in node.body else []
        # Nobody means to catch these, so the handler is not what is wrong.
        is_slip = {"NameError", "AttributeError", "TypeError"}.intersection(failure.classes)
        if handlers and not is_slip and not isinstance(step.node, ast.Raise):
            named = listed(run.code(one.type) for one in handlers if one.type)
            yield Observation(
                handlers[0],
                f"What do you expect to happen when {run.code(step.node)} fails?",
                f"{run.line(step.node)} raises `{failure.classes[0]}`, and the `except` on"
                f" {run.line(handlers[0])} does not run.",
                "Which kind of exception is it waiting for?",
                f"Set {named} beside the name in the error message. How does Python decide whether"
                " an `except` applies?",
                "wrong_exception",
                Weight.CERTAIN,
                (step.node,),
                is_proof=False,
                experiment="",
            )
            return


def never_raised(run: Run) -> Iterator[Observation]:
    for step in run.steps if run.outcome.result == "wrong" else ():
        made = step.node.value if isinstance(step.node, ast.Return | ast.Expr) else None
        name = called_name(made) if made else None
        if made and name and name.endswith(("Error", "Exception")):
            yield Observation(
                step.node,
                f"What do you expect to happen in the caller once `{name}` has been made?",
                f"{run.line(step.node)} makes {run.code(made)}, and the program carries on as"
                " usual.",
                "Does the caller get an error, or an ordinary value?",
                mistake="return_for_raise",
                weight=Weight.CERTAIN,
            )


def caught_too_soon(run: Run) -> Iterator[Observation]:
    for step in run.steps if run.outcome.result == "wrong" else ():
        handler = run.program.parent[step.node]
        if (
            not isinstance(handler, ast.ExceptHandler)
            or getattr(handler.type, "id", "") != "Exception"
        ):
            continue
        handlers = getattr(run.program.parent[handler], "handlers", [])
        for later in handlers[handlers.index(handler) + 1 :][:1]:
            yield Observation(
                handler,
                "Which `except` do you expect to run for this input?",
                f"The `except` on {run.line(handler)} runs, and the one on {run.line(later)} does"
                " not.",
                "Which kinds of error does `Exception` cover?",
                "Python takes the first `except` that fits. Which errors are left for the one on"
                f" {run.line(later)}?",
                "wrong_order",
                Weight.SUSPECT,
                (later,),
            )


def loop_abandoned(run: Run) -> Iterator[Observation]:
    """An exception in one pass is caught outside the loop, so the other items are never seen."""
    for loop in run.recording.loops if run.outcome.result == "wrong" else ():
        items = loop.head.value(getattr(loop.node, "iter", None))
        if not (loop.passes and items and len(loop.passes) < (items.length or 0)):
            continue
        last, steps = loop.passes[-1][-1], loop.head.call.steps
        following = steps[steps.index(last) + 1 :][:1]
        handler = run.program.parent[following[0].node] if following else None
        if not isinstance(handler, ast.ExceptHandler) or isinstance(last.node, ast.Break):
            continue
        name = assigned(loop.passes[0][0])[0]
        if name in last.after:
            item = shown(last.after[name])
            yield Observation(
                last.node,
                f"When your loop meets {item}, what do you expect it to do next?",
                f"When `{name}` is {item}, {run.line(last.node)} fails and the `except` on"
                f" {run.line(handler)} runs. The loop makes no more passes.",
                "What did you mean to happen to the remaining items?",
                "After an `except`, Python carries on below the whole `try`. How much of your code"
                " should one bad item skip?",
                weight=Weight.SUSPECT,
                related=(loop.node, handler, *loop.node.body),
            )
