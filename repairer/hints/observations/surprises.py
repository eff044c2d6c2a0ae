"""Built-in functions and methods that do something other than a beginner takes them to."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

from repairer.diagnosis.values import literal
from repairer.hints.observations import experiments
from repairer.hints.observations.base import Observation, Run, Weight, evaluated, shown
from repairer.hints.recording import Step, Value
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
                f"What do you expect {code} to give for this input?",
                f"{', and '.join(filter(None, (state, outcome)))}.",
                *texts[:2],
                weight=Weight.SUSPECT,
                related=run.origins(node, step),
                experiment=texts[2],
            )


def wrong_depth(run: Run) -> Iterator[Observation]:
    """A whole list goes in as one item, or a string goes in letter by letter."""
    wanted = literal(run.expected) if run.outcome.result == "wrong" else None
    items = wanted[0] if wanted and isinstance(wanted[0], list) else []
    for step in run.steps if items else ():
        node, name = step.node, next(iter(step.changed), "")
        value = getattr(node, "value", None)
        method = called_method(value) if value else None
        given = value.args[0] if method and isinstance(value, ast.Call) and value.args else value
        added = _plain(step, given) if given else None
        if not (given and added and name in step.before and step.after[name].type == "list"):
            continue
        code, is_spread = run.code(given), method == "extend" or isinstance(node, ast.AugAssign)
        if method == "append" and isinstance(added, list) and all(x in items for x in added):
            idea = (
                f"`append` adds exactly one item, whatever it is. Do you want {code} itself in the"
                " list, or what it holds?"
            )
        elif is_spread and isinstance(added, str) and added[1:] and added in items:
            idea = (
                "This way of adding goes through a string letter by letter. How can you add"
                f" {code} to a list as one item?"
            )
        else:
            continue
        yield Observation(
            node,
            "How many items do you expect the result to have, and how many does yours have?",
            f"{code} is {shown(Value(repr(added), type(added).__name__))}, and `{name}` becomes"
            f" {shown(step.after[name])}.",
            f"How many items did `{name}` gain, and how many did you mean it to?",
            idea,
            "item_for_list",
            Weight.SUSPECT,
            experiment="",
        )


def cut_off(run: Run) -> Iterator[Observation]:
    """`int` is taken to round."""
    for step, node in evaluated(run) if run.outcome.result == "wrong" else ():
        if not (isinstance(node, ast.Call) and called_name(node) == "int" and node.args):
            continue
        number, result = _plain(step, node.args[0]), step.values[node]
        is_the_answer = isinstance(number, float) and result.text == run.outcome.actual.strip()
        if is_the_answer and run.is_expected(Value(str(round(number)), "int")):
            yield Observation(
                node,
                f"What do you expect `int` to make of {number}?",
                f"{run.code(node)} turns {number} into {result.text}.",
                "Is that the nearest whole number?",
                "Does `int` round, or cut off? Which of the two does the task need?",
                weight=Weight.SUSPECT,
            )


def order_lost(run: Run) -> Iterator[Observation]:
    actual, wanted = literal(run.outcome.actual), literal(run.expected)
    if not (actual and wanted and isinstance(actual[0], list) and isinstance(wanted[0], list)):
        return
    is_shuffled = actual != wanted and sorted(map(repr, actual[0])) == sorted(map(repr, wanted[0]))
    for step, node in evaluated(run) if is_shuffled else ():
        if called_name(node) == "list" and isinstance(node, ast.Call) and node.args:
            given = step.value(node.args[0])
            if given and given.type == "set":
                yield Observation(
                    node,
                    f"In which order do you expect {run.code(node.args[0])} to hold its items?",
                    f"{run.code(node)} is {shown(step.values[node])}.",
                    "Is that the order in which the items came?",
                    "Does a set keep its items in any order? Which kind of collection does the"
                    " task need?",
                    weight=Weight.SUSPECT,
                )


def _plain(step: Step, node: ast.AST) -> Any:
    value = step.value(node)
    found = literal(value.text) if value and value.whole else None
    return found[0] if found else None


def _ordered(_result: Any, items: Any, other: Any = None) -> _Texts | None:
    if isinstance(items, dict) and len(items) > 1:
        return (
            "Which part of the dictionary did that compare, and which did you mean?",
            "Which part of your own dictionary should decide the answer?",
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
        "How could your loop keep count of the position, without searching for the item?",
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
