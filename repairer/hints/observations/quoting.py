"""Quotes, braces and commas that make another value than the one that was meant."""

import ast
from collections.abc import Iterator

from repairer.diagnosis.values import literal
from repairer.hints.observations.base import (
    Observation,
    Run,
    Weight,
    shown,
)
from repairer.hints.recording import Step


def taken_literally(run: Run) -> Iterator[Observation]:
    for step in run.steps if run.outcome.result == "wrong" else ():
        value = getattr(step.node, "value", None)
        for node in ast.walk(value) if value else ():
            is_plain = not isinstance(run.program.parent.get(node), ast.JoinedStr)
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and is_plain:
                yield from _text(run, step, node, node.value)
        result, wanted = step.value(value), literal(run.expected)
        is_result = result and result.text == run.outcome.actual and isinstance(value, ast.Tuple)
        if is_result and result and wanted and isinstance(wanted[0], str):
            yield Observation(
                step.node,
                "How many separate values do you expect the answer to be?",
                f"The result is {shown(result)}.",
                "What do the brackets and the comma tell you about its type?",
                "Outside a call, commas make a tuple. Which type does the task ask for, and how"
                " do pieces of that type go together?",
                weight=Weight.CERTAIN,
            )


def _text(run: Run, step: Step, node: ast.Constant, text: str) -> Iterator[Observation]:
    actual, code = run.outcome.actual, run.code(node)
    if text in ("True", "False", "None") and (actual, run.expected) == (repr(text), text):
        yield Observation(
            node,
            "How do the two differ, and do you expect Python to call them equal?",
            f"The answer is written as {code}.",
            "What type of value do the quotes make it?",
            f"Anything in quotes is a string, even the word {text}. How is Python's own value of"
            " that name written?",
            weight=Weight.CERTAIN,
        )
    for name, value in step.before.items():
        written = f"{{{name}}}" if f"{{{name}}}" in text else name * (text == name)
        is_wanted = value.text.strip("'") in run.expected
        if not (written and is_wanted and actual.count(written) > run.expected.count(written)):
            continue
        found = Observation(
            node,
            f"What do you expect to see in the place of {written!r}, and where is that value kept?",
            f"`{name}` is {shown(value)}, and {code} comes out as it is written.",
            "What do the quotes tell Python?",
            f"How does Python tell the variable `{name}` from a piece of text with the same"
            " letters?",
            weight=Weight.CERTAIN,
        )
        if written != name:
            question = "What did you mean the braces to do?"
            found = found._replace(question=question, idea="", mistake="missing_f_prefix")
        yield found
