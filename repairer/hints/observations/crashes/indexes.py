"""An index that is past the end."""

import ast

from repairer.hints.observations.base import Observation, shown
from repairer.hints.observations.crashes.site import Crash
from repairer.hints.recording import Value

_FROM_ZERO = "Indexes start at 0, so the last is one less than the length."


def index_error(crash: Crash) -> Observation | None:
    node, code = crash.at(ast.Subscript), crash.run.code
    if node is None:
        return None
    items, index = crash.value(node.value), crash.value(node.slice)
    if not (items and index) or items.length is None:
        return None
    if shrunk := _shrunk_in_the_loop(crash, node, items):
        return shrunk
    name, size = code(node.value), items.length
    facts = (
        f"{code(node)} asks for index {shown(index)} of {shown(items)}, which has length {size}."
    )
    cause = f"Its last index is {size - 1}." if size else "It has no index at all."
    prediction = f"Write the index under each item of {shown(items)}. Which is the highest?"
    question, idea = _past_the_end(crash, node, size)
    mistake = "off_by_one"
    experiment: str | None = ""
    counter = [node.slice.left] if isinstance(node.slice, ast.BinOp) else []
    if state := crash.run.state(crash.step, counter):
        facts = f"{state}, and {facts}"
    maker = crash.maker(node.slice)
    if maker and isinstance(maker.node, ast.For) and code(maker.node.iter) == name:
        cause = f"It has length {size}. {cause}"
        facts = f"{code(node.slice)} is {shown(index)}, and {name} is {shown(items)}."
        cause += f" The loop on {crash.run.line(maker.node)} took that {shown(index)} from {name}."
        prediction = f"Trace your loop by hand. What is {code(node.slice)} on each pass?"
        question = f"Did the loop give you that {shown(index)} as a position, or as an item?"
        idea, mistake, experiment = "", "item_as_index", None
    elif isinstance(node.ctx, ast.Store) and index.text == str(size):
        prediction = f"How long do you expect {name} to be just before {code(node)} is set?"
        question, mistake = "Is there an item there to replace?", ""
        idea, experiment = (
            "Assigning to an index only replaces an item. What do you want to happen to the"
            f" length of {name} here?",
            "",
        )
    elif not size:
        prediction = f"How short do you expect {name} ever to get?"
        question, mistake = f"What did you mean to happen when {name} is empty?", ""
        idea = (
            "What should the answer be when there are no items, and how could your program notice"
            " that in time?"
        )
        facts = (
            f"{name} is {shown(items)}, and has no index {shown(index)}. {crash.origin(node.value)}"
        )
        caller = crash.step.call.caller
        if caller and caller.call.node is crash.step.call.node:
            prediction = f"Write down {name} for each call in turn. What is it in the last one?"
            cause = f"{cause} {crash.origin(node.value)}"
            facts = f"In the last call, {name} is {shown(items)}."
            question = "Which of your checks was meant to stop there?"
            idea = (
                f"What are the smallest values that {name} can shrink to? Does your recursion stop"
                " at each?"
            )
    elif maker is None and isinstance(node.slice, ast.Name):
        facts += f" {crash.origin(node.slice).replace('It was', 'That index was')}"
    elif isinstance(node.slice, ast.Constant | ast.UnaryOp):
        prediction = f"How many items do you expect {name} to have?"
        idea = "Which item did you mean to get, and is it always there?"
    blames = (node.value, *(n for n in ast.walk(node.slice) if isinstance(n, ast.Name)))
    found = crash.observed(
        prediction, facts, question, idea, mistake=mistake, blames=blames, node=node
    )
    return found._replace(cause=cause, experiment=experiment)


def _past_the_end(crash: Crash, node: ast.Subscript, size: int) -> tuple[str, str]:
    """The question and the idea."""
    question, loop = "What is the last index that it does have?", crash.step.loop
    if loop is None:
        return question, f"{_FROM_ZERO} At which index is the item that you want?"
    line = crash.run.line(loop.node)
    if size > 1 and ast.unparse(node.slice).endswith(" + 1"):
        return (
            f"Does the item at index {size - 1} have a next one?",
            "Each pass looks at an item and the next one. How many such pairs are there among"
            f" {size} items, and how many passes does {line} make?",
        )
    return (
        question,
        f"{_FROM_ZERO} How far may {crash.run.code(node.slice)} go, and how far does the loop on"
        f" {line} take it?",
    )


def _shrunk_in_the_loop(crash: Crash, node: ast.Subscript, items: Value) -> Observation | None:
    loop, name = crash.step.loop, ast.unparse(node.value)
    start = loop.head.before.get(name) if loop and isinstance(loop.node, ast.For) else None
    if not (loop and start and start.identity and start.identity == items.identity):
        return None
    is_counted = f"len({name})" in map(ast.unparse, loop.head.values)
    if not is_counted or (start.length or 0) <= (items.length or 0):
        return None
    return crash.observed(
        f"How long do you expect `{name}` to be on the last pass of your loop?",
        f"`{name}` had {start.length} items when the loop began. By the time that"
        f" {crash.run.code(node)} fails, it is {shown(items)}.",
        f"When does {crash.run.line(loop.node)} work out how many passes to make?",
        "A `for` loop fixes its range at the start. What does that take for granted about"
        f" `{name}`, and how could you keep it true?",
        mistake="changed_while_looping",
        node=node,
        is_proof=True,
    )
