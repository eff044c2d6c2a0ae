"""Output that would be right, but for some of what one `print` adds to it."""

import ast
from collections.abc import Iterator

from repairer.hints.observations.base import Observation, Run, Weight, series
from repairer.hints.recording import Step, Value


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
                f"This line prints {printed}. All the rest of the output is as it should be.",
                "Does the task ask for that?",
                "The tests compare everything that is printed, even what was only meant for you.",
                "extra_output",
                Weight.SUSPECT,
            )
        elif steps[-1].loop and is_right_without(steps[:-1]):
            yield Observation(
                node,
                "How many times do you expect your program to print?",
                f"It runs {len(steps)} times, inside the loop, and prints {printed}.",
                "When is the answer ready?",
                "What is indented under a loop runs on every pass. The rest runs once, after it.",
                "wrong_block",
                Weight.SUSPECT,
            )
