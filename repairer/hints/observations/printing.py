"""Output that would be right, but for some of what one `print` adds to it."""

import ast
from collections.abc import Iterator
from itertools import accumulate

from repairer.diagnosis.values import abridge
from repairer.hints.observations.base import Observation, Run, Weight, series
from repairer.hints.observations.moments import moment
from repairer.hints.recording import Step, Value
from repairer.source.program import called_name

_LONGEST_PIECE = 40
_COUNT_THE_LINES = "Count the lines of your output. Where could the extra ones come from?"


def never_called(run: Run) -> Iterator[Observation]:
    if run.case.kind != "stdin" or run.outcome.result != "wrong" or run.outcome.actual.strip():
        return
    used = {node.id for node in run.program.nodes if isinstance(node, ast.Name)}
    for name, function in run.program.functions.items():
        if name not in used and not any(call.name for call in run.recording.calls):
            yield Observation(
                function,
                "Which line of your program do you expect Python to run first?",
                f"{run.line(function)} defines `{name}`, and no line inside it runs.",
                f"Which line tells Python to run `{name}`?",
                "A `def` only says what a function would do. What makes `print` do its work, and"
                f" where does the same happen for `{name}`?",
                "not_called",
                Weight.CERTAIN,
                experiment="",
            )


def broken_lines(run: Run) -> Iterator[Observation]:
    """The right characters on too many lines, from a `print` that is meant to carry on a line."""
    actual, expected = run.outcome.actual.strip(), run.expected.strip()
    is_same = run.case.kind == "stdin" and "".join(actual.split()) == "".join(expected.split())
    for step in run.steps if is_same and actual.count("\n") > expected.count("\n") else ():
        call = getattr(step.node, "value", None)
        text = run.outcome.actual[step.printed.start : step.printed.stop]
        is_plain = isinstance(call, ast.Call) and called_name(call) == "print" and not call.keywords
        before = "".join(run.outcome.actual[: step.printed.stop].split())
        ends = accumulate("".join(line.split()) for line in expected.split("\n"))
        if is_plain and text.strip() and before not in ends:
            yield Observation(
                step.node,
                "The characters are all there. Where do you expect each line of the output to end?",
                f"{run.line(step.node)} prints {abridge(repr(text[:-1]), _LONGEST_PIECE)}, and"
                " whatever comes next starts on a new line.",
                "What does `print` write after the values that you give it?",
                "Each `print` ends the line, unless it is told otherwise. At which points should"
                " a line of your output end?",
                "output_spacing",
                Weight.SUSPECT,
                experiment="",
            )
            return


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
                    "A function with no `return` gives back None, whatever it prints. Whose job"
                    " is the printing here: the function's, or its caller's?",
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
        is_verdict = steps[0].loop and isinstance(run.program.parent[node], ast.If)
        is_spare = is_right_without(steps) or (steps[1:] and is_right_without(steps[:-1]))
        if is_verdict and is_spare and len(run.expected.strip().splitlines()) == 1:
            yield _early_verdict(run, steps[0], text(steps[0]))
        elif is_right_without(steps):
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
                _COUNT_THE_LINES,
                f"{run.line(node)} prints {printed}.",
                "Why does that one line print more than once?",
                "At what point is your answer finished? What tells Python whether"
                f" {run.line(node)} is part of the loop, or comes after it?",
                "wrong_block",
                Weight.SUSPECT,
            )


def _early_verdict(run: Run, step: Step, text: str) -> Observation:
    """One item is taken to settle what only all of them can."""
    said = abridge(repr(text.removesuffix("\n")), _LONGEST_PIECE)
    return Observation(
        step.node,
        _COUNT_THE_LINES,
        f"{moment(run, step)}, {run.line(step.node)} prints {said}.",
        "Which items has the loop checked by then, and which not?",
        f"Can one item settle the answer, or only all of them? When is it safe to say {said}, and"
        " what must your program remember until then?",
        "wrong_block",
        Weight.SUSPECT,
        tuple(x for x in run.program.ancestors(step.node) if isinstance(x, ast.If)),
    )
