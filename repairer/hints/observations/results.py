"""Values that are worked out and then lost: not kept, never read, or never returned."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from repairer.analysis.effects import is_pure
from repairer.diagnosis.values import literal
from repairer.hints.observations.base import (
    Observation,
    Run,
    Weight,
    assigned,
    call_text,
    reads_input,
    shown,
    variables_in,
)
from repairer.hints.observations.statements import describe_state, describe_step, is_starting_value
from repairer.hints.recording import Step, Value
from repairer.source.program import called_name


def is_discarded(run: Run, step: Step) -> bool:
    node = step.node
    if not isinstance(node, ast.Expr) or isinstance(node.value, ast.Constant):
        return False
    value = step.value(node.value)
    if value is None or value.text == "None" or step.changed or step.printed:
        return False
    if called_name(node.value) in run.program.functions:
        return step.call.name == called_name(node.value) or run.is_expected(value)
    # `int(text)` or `items[0]` alone in a `try` is a question put to Python.
    return is_pure(run.program, node) and not isinstance(run.program.parent[node], ast.Try)


def discarded(run: Run) -> Iterator[Observation]:
    for step in run.steps:
        node = step.node
        if not (isinstance(node, ast.Expr) and is_discarded(run, step)):
            continue
        value, code = step.values[node.value], run.code(node.value)
        name = next(iter(variables_in(node, step)), None)
        if value.text.startswith("<") and isinstance(node.value, ast.Name | ast.Attribute):
            yield Observation(
                node,
                f"What do you expect {code} to do?",
                f"{code} is {shown(value)}, and nothing changes when this line runs.",
                "Is it ever called?",
                "Naming a function does not run it. Only a call does.",
                "not_called",
                Weight.CERTAIN,
            )
        elif called_name(node.value) in run.program.functions:
            yield Observation(
                node,
                f"What do you expect the call {code} to give back, and where does that go?",
                f"In {call_text(step.call)}, {code} gives back {shown(value)}, which is not used.",
                f"What does {call_text(step.call)} itself then give back?",
                "A `return` hands its value back by one call only. Each call has to pass it on.",
                "missing_return",
                Weight.CERTAIN,
            )
        else:
            still = f", and afterwards `{name}` is still {shown(step.after[name])}" if name else ""
            asks = isinstance(node.value, ast.Compare)
            idea = "This makes a new value and leaves the old one as it was. Nothing keeps it."
            if asks:
                idea = "A comparison only asks a question. It stores nothing."
            elif isinstance(getattr(node.value, "operand", None), ast.UnaryOp):
                idea = "Python has no `++` or `--`: they read as two signs, and change nothing."
            yield Observation(
                node,
                f"What do you expect `{name}` to be after {code}?" if name else "",
                f"{code} gives {shown(value)}{still}.",
                "Where does that value go?",
                idea,
                "assignment_for_comparison" if asks else "result_discarded",
                Weight.CERTAIN,
            )


def returns_nothing(run: Run) -> Iterator[Observation]:
    call = run.outer_calls[-1] if run.outer_calls else None
    if not (call and call.name and call.finished and call.steps and run.outcome.actual == "None"):
        return
    last = call.steps[-1]
    if run.outcome.result != "wrong" or isinstance(last.node, ast.Return):
        return
    for step in reversed(call.steps):
        value = getattr(step.node, "value", None)
        if isinstance(value, ast.Call) and called_name(value) == "print":
            printed = [one for one in map(step.value, value.args) if one and run.is_expected(one)]
            if printed:
                yield Observation(
                    step.node,
                    f"After `x = {call_text(call)[1:]}, what do you expect `x` to hold?",
                    f"This line shows {shown(printed[0])} on the screen. Then `{call.name}` ends"
                    " with no `return`, so its caller gets None.",
                    "Who can use a value that was only printed?",
                    "Printing shows a value to a person. The caller gets only what is returned.",
                    "print_for_return",
                    Weight.CERTAIN,
                )
                return
    is_branch = isinstance(last.node, ast.If)
    state = describe_step(run, last) if is_branch else describe_state(run, last, last.node.lineno)
    yield Observation(
        last.node,
        f"Which `return` do you expect {call_text(call)} to reach?",
        f"{state.facts if state else ''} After this line `{call.name}` comes to its end with no"
        " `return`, so it gives back None.".lstrip(),
        "What should it give back in this case?",
        "Every way through a function needs a `return`, or the caller gets None.",
        "missing_return",
        Weight.SUSPECT,
        (*(step.node for step in call.steps), *call.node.body[-1:]),
    )


def never_read(run: Run) -> Iterator[Observation]:
    if not run.recording.complete or run.outcome.result != "wrong":
        return
    for step, name, overwriter in _unread(run):
        value, node = step.after[name], step.node
        holds = f"This line makes `{name}` {shown(value)}"
        outer = next((n for n in step.after if n.endswith(f".{name}")), None)
        if step.loop and name in assigned(step.loop.passes[0][0]) and _is_item(step):
            items = ast.unparse(getattr(step.loop.node, "iter", node))
            yield Observation(
                node,
                f"What do you expect `{items}` to be after the first pass?",
                f"{holds}, and `{items}` is still {shown(step.after[items])}.",
                f"Is `{name}` a place in `{items}`, or a variable of its own?",
                "Assigning to a loop's variable only points that name at another value. The list"
                " changes only when one of its positions is assigned to.",
                "loop_variable_assigned",
                Weight.CERTAIN,
                (step.loop.node,),
            )
        elif outer and step.after[outer].text != value.text:
            yield Observation(
                node,
                f"What do you expect `{outer}` to be after {call_text(step.call)}?",
                f"{holds}, and `{outer}` is still {shown(step.after[outer])}.",
                f"Are `{name}` and `{outer}` the same variable?",
                "A plain name in a method is a local variable, which is gone when the method ends."
                " Only the object's attributes last.",
                "missing_self",
                Weight.CERTAIN,
            )
        elif overwriter and run.is_expected(value) and not _is_first_value(step, name):
            yield Observation(
                overwriter.node,
                f"How many times do you expect `{name}` to be given a value?",
                f"At {run.line(node)}, `{name}` becomes {shown(value)}, as it should. Then this"
                f" line runs too, and makes it {shown(overwriter.after[name])}.",
                "Should both have run?",
                "A later assignment replaces an earlier one. Check what lets the run go on to it.",
                "wrong_branching" if step.loop is None else "missing_break",
                Weight.SUSPECT,
                tuple(one.node for one in _between(step, overwriter)),
            )
        elif not overwriter and _is_wanted(run, value) and not reads_input(run, node):
            yield Observation(
                node,
                f"What do you expect `{name}` to hold at the end, and what should happen to it?",
                f"The last time that it runs, this line makes `{name}` {shown(value)}, and nothing"
                f" reads `{name}` after that.",
                "How was that value to get into the result?",
                f"What `{name}` holds at the end is never used. Find the step that uses it at other"
                " times, and what has to happen for that step to run.",
                "",
                Weight.SUSPECT,
                (step.call.steps[-1].node, *([step.loop.node] if step.loop else [])),
            )


def lost_in_swap(run: Run) -> Iterator[Observation]:
    for step, following in pairwise(run.steps):
        first, second = step.node, following.node
        if not (isinstance(first, ast.Assign) and isinstance(second, ast.Assign) and step.changed):
            continue
        sides = [
            ast.unparse(side) for one in (first, second) for side in (one.targets[0], one.value)
        ]
        if sides == sides[::-1] and (name := step.changed[0]) in step.before:
            yield Observation(
                first,
                f"What do you expect `{name}` to be halfway through the swap?",
                f"This line takes `{name}` from {shown(step.before[name])} to"
                f" {shown(step.after[name])}. Only then does {run.line(second)} read `{sides[0]}`.",
                f"Where is the old `{sides[0]}` by then?",
                "An assignment wipes out what was there. A value that is still needed has to be"
                " kept first.",
                "lost_in_swap",
                Weight.CERTAIN,
                (second,),
            )


def _is_first_value(step: Step, name: str) -> bool:
    """A default that is set for all cases, as against the answer of one branch."""
    return name not in step.before and step.node in step.call.node.body


def _is_item(step: Step) -> bool:
    source = getattr(step.loop.node, "iter", None) if step.loop else None
    return source is not None and ast.unparse(source) in step.after


def _between(first: Step, last: Step) -> list[Step]:
    steps = first.call.steps
    return steps[steps.index(first) : steps.index(last)]


def _is_wanted(run: Run, value: Value) -> bool:
    """It is the expected result, or an item that the result lacks."""
    held, expected, actual = map(literal, (value.text, run.expected, run.outcome.actual))
    if held and expected and actual and isinstance(expected[0], list) and type(actual[0]) is list:
        return expected[0] in (held[0], [*actual[0], held[0]])
    return run.is_expected(value) and value.type != "bool"


def _unread(run: Run) -> Iterator[tuple[Step, str, Step | None]]:
    """Each new value of a variable that nothing reads, and the step that overwrites it."""
    pending: dict[tuple[object, str], Step] = {}
    for step in run.steps:
        read = {node.id for node in step.values if isinstance(node, ast.Name)}
        read.update(assigned(step) if isinstance(step.node, ast.AugAssign) else ())
        pending = {key: one for key, one in pending.items() if key[1] not in read}
        for name in filter(str.isidentifier, assigned(step)):
            if earlier := pending.pop((step.call, name), None):
                yield earlier, name, step
            is_plain = isinstance(step.node, ast.Assign | ast.AugAssign | ast.AnnAssign)
            idle = is_starting_value(step.node) and step.loop is not None
            if is_plain and name in step.changed and not idle:
                pending[step.call, name] = step
    yield from ((step, name, None) for (_, name), step in pending.items())
