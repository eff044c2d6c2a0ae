"""One object in two places, so that a change to it shows where none was meant."""

import ast
from collections.abc import Iterator
from itertools import combinations

from repairer.analysis.classes import class_of
from repairer.hints.observations.base import (
    Observation,
    Run,
    Weight,
    assigned,
    call_text,
    evaluated,
    kind_of,
    shown,
    variables_in,
)
from repairer.hints.recording import Call, Step, Value
from repairer.source.parsing import parse
from repairer.source.program import Function, called_method, called_name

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
                named, other = (new, old) if new in variables_in(step.node, step) else (old, new)
                yield Observation(
                    link.node,
                    f"Your code changes `{named}`. What do you expect to happen to `{other}` at"
                    " that moment?",
                    f"When {run.line(step.node)} runs, both `{new}` and `{old}` go"
                    f" {_change(step, old)}.",
                    f"Did {run.line(link.node)} make a second {what}?",
                    "",
                    "missing_copy",
                    Weight.CERTAIN if run.is_expected(step.before[old]) else Weight.SUSPECT,
                    (step.node,),
                )


def _ties(node: ast.stmt, names: set[str]) -> bool:
    sides = [*node.targets, node.value] if isinstance(node, ast.Assign) else []
    return set(map(ast.unparse, sides)) == names


def added_again(run: Run) -> Iterator[Observation]:
    """One object is appended several times, and changed in between."""
    first: dict[tuple[ast.AST, int], Value] = {}
    for step, node in evaluated(run) if run.outcome.result == "wrong" else ():
        if not (isinstance(node, ast.Call) and called_method(node) == "append" and node.args):
            continue
        name, item = ast.unparse(node.args[0]), step.value(node.args[0])
        if not (item and item.identity and step.loop and name in step.loop.head.before):
            continue
        steps = reversed(step.call.steps[: step.call.steps.index(step)])
        made = next((one for one in steps if name in assigned(one)), None)
        earlier = first.setdefault((node, item.identity), item)
        if made and made.loop is not step.loop and earlier.text != item.text:
            yield Observation(
                made.node,
                f"How many separate {item.type} objects do you expect the loop to put in your"
                " list?",
                f"{run.line(node)} adds `{name}` when it is {shown(earlier)}. By the next time,"
                f" that same object has become {shown(item)}.",
                f"How many times does {run.line(made.node)} make a new one?",
                "`append` stores the object itself and not a copy. How many separate ones does"
                " your list need, and when should each be made?",
                "missing_copy",
                Weight.CERTAIN,
                (step.node,),
                experiment="",
            )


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
                    f"{run.line(step.node)} changes one row, and `{name}` goes"
                    f" {_change(step, name)}.",
                    f"How many different rows did {run.line(made.node)} make?",
                    "",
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
                    "Could anything in that result be left over from somewhere else?",
                    f"`{name}` starts as {fresh} in the first call, and as {shown(value)} in a"
                    f" later one that passes no `{name}`.",
                    f"How many times has Python made that {fresh}?",
                    "",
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
                made = ast.unparse(getattr(home, "value", None) or home)
                is_used = made in ("[]", "{}") and change.before.get(name, value).length
                earlier = " Some of that is from earlier tests." if is_used else ""
                yield Observation(
                    home,
                    "How could something that was given to one object turn up in another?",
                    f"After {run.line(change.node)} runs for one object, `{name}` is"
                    f" {shown(value)} in another.{earlier}",
                    f"If you make two objects, how many times does {run.line(home)} run?",
                    _one_for_each(run, step, attribute),
                    "shared_class_attribute",
                    Weight.CERTAIN,
                    (change.node,),
                )
        for name in _changed_in_place(step):
            changed.setdefault(step.after[name].identity, (step, step.before[own].identity))


def _one_for_each(run: Run, step: Step, attribute: str) -> str:
    """Where the class has an attribute that works, that is the model."""
    owner = class_of(run.program, step.node)
    for other in run.steps:
        if other.call.name == "__init__" and owner and other.node in ast.walk(owner.node):
            for name in (one.partition(".")[2] for one in assigned(other)):
                if name.isidentifier() and name != attribute:
                    return (
                        f"{run.line(other.node)} gives each object its own `{name}`. What is"
                        f" different about where `{attribute}` is made?"
                    )
    return (
        "The body of a class runs once. Which code runs for each new object, and when do you need"
        f" a new `{attribute}`?"
    )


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
            if step and given and name not in variables_in(step.node, step):
                yield from _inner_lists(run, step, name, given)
            elif step and given:
                yield Observation(
                    step.node,
                    f"What do you expect the caller's {given.type} to hold after the call?",
                    f"`{name}` goes {_change(step, name)}, and so does the {given.type} that the"
                    " caller passed.",
                    "Did you mean the caller to see that?",
                    "",
                    "argument_changed",
                    Weight.CERTAIN if run.is_expected(given) else Weight.NOTABLE,
                )


def _inner_lists(run: Run, step: Step, name: str, given: Value) -> Iterator[Observation]:
    """An argument changes through another variable, which is a copy of its outside only."""
    others = (one for one in _changed_in_place(step) if step.after[one].identity != given.identity)
    other = next(others, None)
    if other and (copied := run.source_of(other, step)):
        yield Observation(
            copied.node,
            f"What do you expect `{name}` to be after `{other}` has been changed?",
            f"{run.line(step.node)} changes `{other}`, and `{name}` becomes"
            f" {shown(step.after[name])} too.",
            "If you compare what is inside them with `is`, what do the two still share after"
            f" {run.line(copied.node)}?",
            f"Draw `{name}` and `{other}` as boxes and arrows. Which boxes did"
            f" {run.line(copied.node)} copy, and which do you need copied?",
            "missing_copy",
            Weight.CERTAIN if run.is_expected(given) else Weight.NOTABLE,
            (step.node,),
            experiment="",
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
                    f"Print `{name}` at the start of each call. Is it what you expect?",
                    f"{call_text(earlier)} starts with `{name}` as {shown(start)}. The next call,"
                    f" {call_text(call)}, starts with it as {shown(value)}.",
                    "Did you mean one call to remember another?",
                    f"A variable outside a function lasts from call to call. Where should `{name}`"
                    " start afresh?",
                    "leaking_global",
                    Weight.SUSPECT,
                    tuple(one for one in run.program.tree.body if _assigns(one, name)),
                )
