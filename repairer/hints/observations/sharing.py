"""One object in two places, so that a change to it shows where none was meant."""

import ast
from collections.abc import Iterator
from itertools import combinations

from repairer.analysis.classes import class_of
from repairer.hints.observations.base import (
    Observation,
    Run,
    Weight,
    call_text,
    kind_of,
    shown,
)
from repairer.hints.recording import Call, Step, Value
from repairer.source.parsing import parse
from repairer.source.program import Function, called_name

_CONTAINERS = ("list", "dict", "set")


def _changed_in_place(step: Step) -> list[str]:
    old, new = step.before, step.after
    kept = (name for name in step.changed if name in old and old[name].type in _CONTAINERS)
    return [name for name in kept if old[name].identity == new[name].identity]


def _change(step: Step, name: str) -> str:
    return f"from {shown(step.before[name])} to {shown(step.after[name])}"


def two_names(run: Run) -> Iterator[Observation]:
    for step in run.steps:
        for first, second in combinations(_changed_in_place(step), 2):
            if step.after[first].identity != step.after[second].identity:
                continue
            steps = step.call.steps[: step.call.steps.index(step)]
            links = (s for s in steps if isinstance(s.node, ast.Assign) and s.changed)
            link = next((s for s in links if _ties(s.node, {first, second})), None)
            if link and isinstance(link.node, ast.Assign):
                old, new = ast.unparse(link.node.value), ast.unparse(link.node.targets[0])
                what = kind_of(step.after[old]).removeprefix("a ")
                yield Observation(
                    link.node,
                    f"What do you expect `{old}` to be after `{new}` has been changed?",
                    f"When {run.line(step.node)} runs, both `{new}` and `{old}` go"
                    f" {_change(step, old)}.",
                    f"Did this line make a second {what}?",
                    f"Assignment makes no copy. It gives the same {what} a second name.",
                    "missing_copy",
                    Weight.CERTAIN if run.is_expected(step.before[old]) else Weight.SUSPECT,
                    (step.node,),
                )


def _ties(node: ast.stmt, names: set[str]) -> bool:
    sides = [*node.targets, node.value] if isinstance(node, ast.Assign) else []
    return set(map(ast.unparse, sides)) == names


def repeated_rows(run: Run) -> Iterator[Observation]:
    for step in run.steps:
        for name in _changed_in_place(step):
            old, new = step.before[name], step.after[name]
            if old.repeats and old.length == new.length:
                repeating = (s for s in run.steps if name in s.changed and s.after[name].repeats)
                made = next(repeating)
                yield Observation(
                    made.node,
                    f"How many items of `{name}` do you expect one assignment to change?",
                    f"Later, {run.line(step.node)} changes one row, and `{name}` goes"
                    f" {_change(step, name)}.",
                    "How many different rows were ever made?",
                    "The rows are one and the same list, held several times. Each row has to be"
                    " made on its own.",
                    "aliased_rows",
                    Weight.CERTAIN,
                    (step.node,),
                )


def shared_default(run: Run) -> Iterator[Observation]:
    first: dict[tuple[ast.AST, int], Value] = {}
    for call in run.recording.calls:
        for name, default in _defaults(call):
            value = call.arguments.get(name)
            if value is None or value.type not in _CONTAINERS or _is_fixed(default):
                continue
            start = first.setdefault((default, value.identity), value)
            fresh = ast.unparse(default)
            if fresh != value.text and (start.text == fresh or _is_left_out(run, call, name)):
                yield Observation(
                    default,
                    f"What do you expect `{name}` to be at the start of each call?",
                    f"The first call of `{call.name}` starts with `{name}` as {fresh}. A later one,"
                    f" which passes no `{name}` either, starts with it as {shown(value)}.",
                    "Where does that come from?",
                    "A default value is made once, when the `def` runs, and all calls share it.",
                    "mutable_default",
                    Weight.CERTAIN,
                )


def _is_fixed(default: ast.expr) -> bool:
    return not isinstance(default, ast.List | ast.Dict | ast.Set)


def _is_left_out(run: Run, call: Call, name: str) -> bool:
    """By the test's own text, since the call that spoilt the default may be another test's."""
    tree = parse(run.outcome.statement) if call.caller is None else None
    own = [n for n in ast.walk(tree) if called_name(n) == call.name] if tree else []
    return bool(own) and all(
        isinstance(one, ast.Call)
        and not one.keywords
        and len(one.args) <= call.parameters.index(name)
        for one in own
    )


def _defaults(call: Call) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(call.node, Function):
        given = call.node.args
        named = [*given.posonlyargs, *given.args]
        pairs = zip(reversed(named), reversed(given.defaults), strict=False)
        yield from ((one.arg, default) for one, default in pairs)


def shared_attribute(run: Run) -> Iterator[Observation]:
    changed: dict[int, tuple[Step, int]] = {}
    for step in run.steps:
        owner = class_of(run.program, step.node)
        own = next(iter(step.call.parameters), "")
        if owner is None or own not in step.before:
            continue
        for name, value in step.before.items():
            change, by = changed.get(value.identity, (step, step.before[own].identity))
            attribute = name.removeprefix(f"{own}.")
            homes = (one for base in owner.lineage for one in base.node.body)
            home = next((x for x in homes if _assigns(x, attribute)), None)
            if home and name != attribute and by != step.before[own].identity:
                yield Observation(
                    home,
                    f"What do you expect `{attribute}` to hold in each of two objects?",
                    f"In one object, {run.line(change.node)} changes `{name}`. In another object,"
                    f" `{name}` is then {shown(value)} too.",
                    "How many times does this line run, however many objects are made?",
                    "What is assigned in the body of a class is made once, and all its objects"
                    " share it. What each object needs for itself is made when the object is.",
                    "shared_class_attribute",
                    Weight.CERTAIN,
                    (change.node,),
                )
        for name in _changed_in_place(step):
            changed.setdefault(step.after[name].identity, (step, step.before[own].identity))


def _assigns(node: ast.stmt, name: str) -> bool:
    target = node.targets[0] if isinstance(node, ast.Assign) else getattr(node, "target", None)
    return getattr(target, "id", None) == name


def argument_changed(run: Run) -> Iterator[Observation]:
    """Only a test that keeps hold of what it passed can mind."""
    for call in run.outer_calls if run.case.kind == "native" else ():
        for name in call.parameters:
            given = call.arguments.get(name)
            steps = (step for step in call.steps if name in _changed_in_place(step))
            step = next((s for s in steps if given and s.after[name][3] == given.identity), None)
            if step and given:
                yield Observation(
                    step.node,
                    f"What do you expect the caller's {given.type} to hold after the call?",
                    f"`{name}` is the very {given.type} that the caller passed, and this line"
                    f" changes it {_change(step, name)}.",
                    "What does the caller see afterwards?",
                    "A function gets the caller's own object, and no copy. To leave it as it was,"
                    " work on a new one.",
                    "argument_changed",
                    Weight.CERTAIN if run.is_expected(given) else Weight.NOTABLE,
                )


def lasting_state(run: Run) -> Iterator[Observation]:
    """A variable outside the function, with which a later call starts where the last left off."""
    for earlier, call in zip(run.outer_calls, run.outer_calls[1:], strict=False):
        for name, value in call.arguments.items() if call.node is earlier.node else ():
            start = earlier.arguments.get(name, value)
            step = next((one for one in earlier.steps if name in one.changed), None)
            if step and start.text != value.text and name.split(".")[0] not in call.parameters:
                yield Observation(
                    step.node,
                    f"What do you expect `{name}` to be at the start of each call?",
                    f"{call_text(earlier)} starts with `{name}` as {shown(start)}. The next call,"
                    f" {call_text(call)}, starts with it as {shown(value)}.",
                    "Should one call remember another?",
                    "A variable outside a function keeps its value from call to call.",
                    "leaking_global",
                    Weight.SUSPECT,
                    tuple(one for one in run.program.tree.body if _assigns(one, name)),
                )
