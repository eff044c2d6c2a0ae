"""A `for` loop that hands its variable something other than what the body takes it for."""

import ast
from collections.abc import Iterator

from repairer.diagnosis.values import literal
from repairer.hints.observations.base import (
    Observation,
    Run,
    Weight,
    series,
    shown,
)
from repairer.hints.observations.operands import parts
from repairer.hints.observations.passes import describe_head
from repairer.hints.recording import Value
from repairer.source.program import called_name

_WORDS = ("word", "name", "token", "number", "num")  # which nobody calls one character


def wrong_items(run: Run) -> Iterator[Observation]:
    for loop in run.recording.loops if run.outcome.result == "wrong" else ():
        node = loop.node
        if not (isinstance(node, ast.For) and isinstance(node.target, ast.Name) and loop.passes):
            continue
        name, source = node.target.id, loop.head.value(node.iter)
        if source and (texts := _mix_up(run, node, name, source)):
            values = series([steps[0].after[name] for steps in loop.passes])
            yield Observation(
                node,
                f"Print `{name}` on each pass of your loop. Is it what you expect?",
                f"`{name}` takes {values}.",
                *texts,
                weight=Weight.SUSPECT,
                related=(*run.origins(node.iter, loop.head), *node.body * (source.type != "dict")),
                is_thin=not loop.passes[1:],
            )


def stops_short(run: Run) -> Iterator[Observation]:
    """The result lacks just the number at which a range ends."""
    for loop in run.recording.loops if run.outcome.result == "wrong" else ():
        node = loop.node
        if not (isinstance(node, ast.For) and isinstance(node.iter, ast.Call) and loop.passes[1:]):
            continue
        ends, name = node.iter.args, ast.unparse(node.target)
        if called_name(node.iter) != "range" or len(ends) > 2 or called_name(ends[-1]) == "len":
            continue
        end = loop.head.value(ends[-1])
        takers = (s for s in loop.steps if s.changed and name in map(ast.unparse, parts(s.node)))
        step = next(takers, None)
        if end and end.type == "int" and step and _lacks_only(run, step.node, int(end.text)):
            yield describe_head(run, loop)._replace(
                prediction="Work the answer out by hand. What is missing from yours?",
                question="Which number did you use by hand that is not among those?",
                weight=Weight.SUSPECT,
                related=(step.node,),
            )


def _lacks_only(run: Run, update: ast.stmt, number: int) -> bool:
    actual, expected = literal(run.outcome.actual.strip()), literal(run.expected.strip())
    if not (actual and expected):
        return False
    if isinstance(actual[0], list):
        return bool(expected[0] == [*actual[0], number])
    if not isinstance(actual[0], int):
        return False
    is_product = any(isinstance(one, ast.Mult) for one in ast.walk(update))
    return bool(expected[0] == (actual[0] * number if is_product else actual[0] + number))


def one_name_for_two_loops(run: Run) -> Iterator[Observation]:
    for loop in run.recording.loops if run.outcome.result == "wrong" else ():
        name = getattr(getattr(loop.node, "target", None), "id", "")
        around = (one for one in run.program.ancestors(loop.node) if isinstance(one, ast.For))
        outer = next((one for one in around if ast.unparse(one.target) == name), None)
        reads = (s for s in loop.steps if name in map(ast.unparse, s.values))
        step = next((s for s in reads if s.before.get(name) != loop.head.before.get(name)), None)
        if outer and step and name in loop.head.before:
            yield Observation(
                loop.node,
                f"Inside both of your loops, which loop's `{name}` do you expect to get?",
                f"{run.line(outer)} makes `{name}` {shown(loop.head.before[name])}, and then"
                f" {run.line(loop.node)} makes it {shown(step.before[name])}.",
                f"Can {run.line(step.node)} still get at the outer loop's value?",
                "One variable holds one value at a time. How many values do your two loops need"
                " to keep?",
                weight=Weight.SUSPECT,
                related=(outer, step.node),
            )


def _mix_up(run: Run, loop: ast.For, name: str, source: Value) -> tuple[str, str] | None:
    """The question and the idea."""
    code = run.code(loop.iter)
    if source.type == "str" and _is_taken_for_a_word(run, loop, name, source):
        return (
            f"Are those the pieces of {code} that you meant?",
            "A `for` loop goes through a string one character at a time. What marks off the"
            f" pieces of {code} that you want, and how could you get at them?",
        )
    keys = literal(source.text) if source.type == "dict" else None
    if keys and _is_only_use(run, loop.iter) and all(str(k) not in run.expected for k in keys[0]):
        return (
            f"Are those the keys of {code}, or its values?",
            f"What does a loop over a dictionary hand you, and which part of {code} does the task"
            " need?",
        )
    size = loop.iter.args[-1] if isinstance(loop.iter, ast.Call) and loop.iter.args else None
    is_counted = called_name(loop.iter) == "range" and size and called_name(size) == "len"
    is_used = sum(getattr(node, "id", "") == name for node in ast.walk(loop)) > 1
    if is_counted and is_used and isinstance(size, ast.Call) and _is_only_use(run, size.args[0]):
        items = run.code(size.args[0])
        return (
            f"Are those the items of {items}, or something else?",
            f"A `range` gives positions. What does your loop need from {items}, and how does"
            f" `{name}` lead to it?",
        )
    return None


def _is_taken_for_a_word(run: Run, loop: ast.For, name: str, text: Value) -> bool:
    uses = (run.program.parent[n] for n in ast.walk(loop) if getattr(n, "id", "") == name)
    is_measured = any(called_name(use) == "len" for use in uses)
    return is_measured or (name in _WORDS and not {" ", ","}.isdisjoint(text.text))


def _is_only_use(run: Run, node: ast.expr) -> bool:
    """Of a variable, in its function, but for its length: so nothing is ever looked up in it."""
    names = (n for n in ast.walk(run.program.scope_of(node)) if isinstance(n, ast.Name))
    reads = (n for n in names if n is not node and isinstance(n.ctx, ast.Load))
    others = {n.id for n in reads if called_name(run.program.parent[n]) != "len"}
    return isinstance(node, ast.Name) and node.id not in others
