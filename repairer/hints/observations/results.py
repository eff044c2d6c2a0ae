"""Values that are worked out and then lost: not kept, not returned, or not stored."""

import ast
from collections.abc import Iterator
from itertools import pairwise

from repairer.analysis.effects import IN_PLACE_METHODS, is_pure
from repairer.hints.observations import experiments
from repairer.hints.observations.base import (
    Observation,
    Run,
    Weight,
    call_text,
    evaluated,
    listed,
    shown,
    variables_in,
)
from repairer.hints.observations.statements import describe_state, describe_step
from repairer.hints.recording import Step
from repairer.source.program import called_method, called_name


def is_discarded(run: Run, step: Step) -> bool:
    node = step.node
    if not isinstance(node, ast.Expr) or isinstance(node.value, ast.Constant):
        return False
    value = step.value(node.value)
    if value is None or value.text == "None" or step.changed or step.printed:
        return False
    if called_name(node.value) in run.program.functions:
        return step.call.name == called_name(node.value) or run.is_expected(value)
    owner = step.value(getattr(getattr(node.value, "func", None), "value", None))
    if owner and owner.type == value.type == "str":  # no method can change a string
        return True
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
                f"{code} is {shown(value)}, and nothing happens.",
                "Is it ever run?",
                f"What makes Python run {code}, and not just name it?",
                "not_called",
                Weight.CERTAIN,
            )
        elif called_name(node.value) in run.program.functions:
            yield _dropped(run, step, node.value)
        else:
            after = f", and afterwards `{name}` is {shown(step.after[name])}" if name else ""
            asks = isinstance(node.value, ast.Compare)
            idea, experiment = "", experiments.STRING_METHOD if value.type == "str" else None
            if isinstance(getattr(node.value, "operand", None), ast.UnaryOp):
                idea = "Python has no `++` or `--`. How else can you give a variable a new value?"
            elif not asks and (model := _kept_result(run, step)):
                idea = (
                    f"The result of {run.code(model.value)} on {run.line(model)} is not lost. What"
                    f" does that line do that {run.line(node)} does not?"
                )
            yield Observation(
                node,
                f"Print `{name}` just before and just after {code}. What changes?" if name else "",
                f"{code} gives {shown(value)}{after}.",
                "Where does that value go?",
                idea,
                "assignment_for_comparison" if asks else "result_discarded",
                Weight.CERTAIN,
                experiment=experiment,
            )


def _kept_result(run: Run, step: Step) -> ast.Assign | None:
    """A line of the student's own that calls a string's method too, and keeps what it gives."""
    for other in step.call.steps if called_method(getattr(step.node, "value", step.node)) else ():
        if isinstance(other.node, ast.Assign) and called_method(other.node.value):
            value = other.value(other.node.value)
            if value and value.type == "str":
                return other.node
    return None


def _dropped(run: Run, step: Step, call: ast.expr) -> Observation:
    """What one of the program's own functions gives back."""
    inner = next(one for one in reversed(run.recording.calls) if one.caller is step)
    value, line, text = shown(step.values[call]), run.line(step.node), call_text(inner)
    idea = (
        f"A call stands for the value that it returns. What does {line} do with the {value}, and"
        " what should it do?"
    )
    # A variable that the inner call changes, and that the caller has under the same name.
    changed = (name for one in inner.steps for name in one.changed if "." not in name)
    twin = next((name for name in changed if name in step.after), None)
    facts = f"{text} returns {value}."
    if twin:
        facts = f"{text} returns {value}, and afterwards `{twin}` is {shown(step.after[twin])}."
        idea = (
            f"Each call has its own `{twin}`. How could the inner call's answer reach the `{twin}`"
            " of its caller?"
        )
    elif run.case.kind == "stdin" and not run.outcome.actual.strip():
        idea = (
            "Does returning a value show it on the screen? Which line was meant to show the"
            f" {value}?"
        )
    elif inner.node is step.call.node and run.outcome.actual == "None":
        idea = (
            "A `return` ends only the call that it is in. What does the outer call do after"
            f" {line}, and what does it give back?"
        )
    return Observation(
        step.node,
        f"On the way, your program calls {text}. What do you expect that call to return?",
        facts,
        f"Where does that {value} go?",
        idea,
        "missing_return",
        Weight.CERTAIN,
        experiment="",
    )


def none_kept(run: Run) -> Iterator[Observation]:
    """A method that works in place is taken to give its list back."""
    for step, node in evaluated(run) if run.outcome.result == "wrong" else ():
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)):
            continue
        owner, method = step.value(node.func.value), node.func.attr
        is_kept = isinstance(step.node, ast.Assign | ast.Return) and step.node.value is node
        is_none = step.values[node].text == "None" and method in IN_PLACE_METHODS
        if is_kept and is_none and owner and owner.type == "list":
            yield Observation(
                node,
                f"What do you expect {run.code(node)} to give back?",
                f"{run.code(node)} gives back None.",
                f"What has it done to {run.code(node.func.value)}?",
                f"Does `{method}` make a new list, or change the one that it is called on? Where"
                " is the list that you want once it has run?",
                "in_place_result",
                Weight.CERTAIN,
                experiment="",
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
                    f"The program prints {shown(printed[0])}, and the caller gets None.",
                    "Who sees a printed value, and who needs this one?",
                    "",
                    "print_for_return",
                    Weight.CERTAIN,
                )
                return
    is_branch = isinstance(last.node, ast.If)
    state = describe_step(run, last) if is_branch else describe_state(run, last, last.node.lineno)
    yield Observation(
        last.node,
        f"Which `return` do you expect {call_text(call)} to reach?",
        f"{state.facts if state else ''} Then `{call.name}` comes to its end.".lstrip(),
        "What did you mean it to give back in this case, and which line says so?",
        "A function that ends without a `return` gives back None. Does every way through yours"
        " meet one?",
        "missing_return",
        Weight.SUSPECT,
        (*(step.node for step in call.steps), *call.node.body[-1:]),
        experiment="",
    )


def unreachable(run: Run) -> Iterator[Observation]:
    for step in run.steps if run.outcome.result == "wrong" else ():
        node, parent = step.node, run.program.parent[step.node]
        block = getattr(parent, "body", []) if isinstance(node, ast.Return) else []
        if node in block[:-1] and not isinstance(rest := block[block.index(node) + 1], ast.Pass):
            yield Observation(
                rest,
                f"When do you expect {run.code(rest)} to run?",
                f"{run.line(node)} runs, and {run.line(rest)} does not.",
                "Where does Python go after a `return`?",
                "A function ends at the first `return` that it meets. What has to be done before"
                " yours may end?",
                "wrong_order",
                Weight.SUSPECT,
                (node,),
                experiment="",
            )


def not_stored(run: Run) -> Iterator[Observation]:
    """A method works out what the test then looks for in the object, and only returns it."""
    for call in run.outer_calls if run.outcome.result == "wrong" else ():
        last = call.steps[-1] if call.steps else None
        if last is None or not isinstance(last.node, ast.Return) or last.node.value is None:
            continue
        value, names = last.value(last.node.value), variables_in(last.node, last)
        stale = (n for n in names if "." in n and last.after[n].text == run.outcome.actual)
        if value and run.is_expected(value) and (name := next(stale, None)):
            yield Observation(
                last.node,
                f"What do you expect `{name}` to be after {call_text(call)}?",
                f"{run.code(last.node.value)} is {shown(value)}, and afterwards `{name}` is"
                f" {shown(last.after[name])}.",
                "Does returning a value change the object?",
                "",
                "state_not_updated",
                Weight.SUSPECT,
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
            names = (one for one in (name, *sides) if one in step.after)
            state = listed(f"`{one}` is {shown(step.after[one])}" for one in names)
            yield Observation(
                first,
                "Trace the swap by hand, a step at a time. Which value goes missing?",
                f"After {run.line(first)}, {state}.",
                f"Which value did you mean {run.line(second)} to copy, and where is it now?",
                "",
                "lost_in_swap",
                Weight.CERTAIN,
                (second,),
            )
