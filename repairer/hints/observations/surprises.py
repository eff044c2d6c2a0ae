"""Built-in functions and methods that do something other than a beginner takes them to."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

from repairer.diagnosis.values import literal
from repairer.hints.observations import experiments
from repairer.hints.observations.base import Observation, Run, Weight, evaluated, shown
from repairer.hints.recording import Step
from repairer.source.program import called_method, called_name

_Texts = tuple[str, str, str]  # the question, the idea and the experiment


def surprises(run: Run) -> Iterator[Observation]:
    for step, node in evaluated(run) if run.outcome.result == "wrong" else ():
        if not isinstance(node, ast.Call) or node.keywords:
            continue
        name = called_method(node) or called_name(node)
        inputs = [*([node.func.value] if isinstance(node.func, ast.Attribute) else []), *node.args]
        explain = _BY_NAME.get(name or "")
        given = [_plain(step, one) for one in inputs] if explain else []
        if explain and given and (texts := explain(_plain(step, node), *given[:2])):
            state, code, result = run.state(step, inputs), run.code(node), step.values[node]
            outcome = "" if result.text == "None" else f"{code} is {shown(result)}"
            yield Observation(
                node,
                f"How do you expect {code} to arrive at its result?",
                f"{', and '.join(filter(None, (state, outcome)))}.",
                *texts[:2],
                weight=Weight.SUSPECT,
                related=run.origins(node, step),
                experiment=texts[2],
            )


def _plain(step: Step, node: ast.AST) -> Any:
    value = step.value(node)
    found = literal(value.text) if value and value.whole else None
    return found[0] if found else None


def _ordered(_result: Any, items: Any, other: Any = None) -> _Texts | None:
    if isinstance(items, dict) and len(items) > 1:
        return (
            "Which part of the dictionary did that compare, and which did you mean?",
            "How could you have the values compared instead?",
            experiments.KEYS_ORDERED,
        )
    words = [items, other] if other else items if isinstance(items, list | tuple) else []
    are_digits = all(isinstance(word, str) and word.isdecimal() for word in words)
    if are_digits and sorted(words) != sorted(words, key=int):
        return (
            "What do the quotes tell you about what is being compared?",
            "How could you have them compared as numbers?",
            experiments.DIGITS_COMPARED,
        )
    return None


def _stripped(result: Any, text: Any, ending: Any = None) -> _Texts | None:
    if not all(isinstance(one, str) for one in (result, text, ending)) or not ending[1:].isalnum():
        return None
    if result in (text, text.removesuffix(ending), text.removeprefix(ending)):
        return None
    return (
        f"Which characters were taken off, and what have they to do with {ending!r}?",
        "How could you take off that one piece of text and no more?",
        experiments.STRIP,
    )


def _first_match(_result: Any, items: Any, sought: Any = None) -> _Texts | None:
    if not isinstance(items, list | tuple) or items.count(sought) < 2:
        return None
    return (
        f"Which {sought!r} does that find, and which did you mean?",
        "How could you know the position of an item without searching for it?",
        experiments.FIRST_MATCH,
    )


def _truth(_result: Any, text: Any) -> _Texts | None:
    if not isinstance(text, str) or text.lower() not in ("false", "no", "n", "0"):
        return None
    return (
        "What about that text could make it count as true?",
        "How could you ask what the text says?",
        experiments.TRUTH_OF_TEXT,
    )


_BY_NAME: dict[str, Callable[..., _Texts | None]] = {
    "bool": _truth,
    **dict.fromkeys(("max", "min", "sorted", "sort"), _ordered),
    **dict.fromkeys(("strip", "lstrip", "rstrip"), _stripped),
    "index": _first_match,
}
