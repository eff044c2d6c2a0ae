"""Output that would be right, but for some of what one `print` adds to it."""

import ast
from collections.abc import Iterator

from repairer.hints.observations.base import Observation, Run, Weight, series
from repairer.hints.recording import Step, Value
from repairer.source.program import called_name


def none_printed(run: Run) -> Iterator[Observation]:
    if "None" in run.expected or "None" not in run.outcome.actual or run.case.kind != "stdin":
        return
    for step in run.steps:
        call = getattr(step.node, "value", None)
        for one in call.args if isinstance(call, ast.Call) and called_name(call) == "print" else ():
            value = step.value(one)
            if value and value.text == "None" and called_name(one) in run.program.functions:
                inner = (c for c in run.recording.calls if c.caller is step)
                yield Observation(
                    step.node,
                    f"What do you expect the call {run.code(one)} to give back?",
                    f"{run.code(one)} gives back None, and that is printed.",
                    f"Which line of `{called_name(one)}` was meant to give a value back?",
                    "Whose job is the printing: the function's, or its caller's?",
                    "print_for_return",
                    Weight.SUSPECT,
                    tuple(s.node for c in inner for s in c.steps),
                )


def too_much(run: Run) -> Iterator[Observation]:
    if run.case.kind != "stdin" or run.outcome.result != "wrong" or not run.recording.complete:
        return
    by_statement: dict[ast.stmt, list[Step]] = {}
    callers = {call.caller for call in run.recording.calls if any(s.printed for s in call.steps)}
    writers = [step for step in run.steps if step.printed and step not in callers]
    for step in writers:
        by_statement.setdefault(step.node, []).append(step)

    def text(step: Step) -> str:
        return run.outcome.actual[step.printed.start : step.printed.stop]

    def is_right_without(dropped: list[Step]) -> bool:
        rest = "".join(text(step) for step in writers if step not in dropped)
        return rest.split() == run.expected.split() != run.outcome.actual.split()

    for node, steps in by_statement.items():
        printed = series([Value(repr(text(step).removesuffix("\n")), "str") for step in steps])
        if is_right_without(steps):
            yield Observation(
                node,
                "For each line of your output, which statement do you expect to have printed it?",
                f"{run.line(node)} prints {printed}. The rest of the output is right.",
                "Does the task ask for that?",
                "",
                "extra_output",
                Weight.SUSPECT,
            )
        elif steps[-1].loop and is_right_without(steps[:-1]):
            yield Observation(
                node,
                "How many times do you expect your program to print?",
                f"{run.line(node)} runs {len(steps)} times, and prints {printed}.",
                "At what point is the answer ready?",
                "Can one item settle the answer, or only all of them? How could your loop remember"
                " what it has seen until then?"
                if isinstance(run.program.parent[node], ast.If)
                else "",
                "wrong_block",
                Weight.SUSPECT,
            )
