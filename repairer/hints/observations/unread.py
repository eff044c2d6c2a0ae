"""Values that a variable is given, and that nothing reads."""

import ast
from collections.abc import Iterator

from repairer.analysis.scopes import module_scope
from repairer.diagnosis.values import literal
from repairer.hints.observations import experiments
from repairer.hints.observations.base import (
    Observation,
    Run,
    Weight,
    assigned,
    call_text,
    reads_input,
    series,
    shown,
    targets,
    trace_passes,
)
from repairer.hints.observations.loops import is_read_after
from repairer.hints.observations.operands import is_starting_value
from repairer.hints.recording import Call, Loop, Step, Value
from repairer.source.program import called_name


def never_read(run: Run) -> Iterator[Observation]:
    if not run.recording.complete or run.outcome.result != "wrong":
        return
    for step, name, overwriter in _unread(run):
        value, node = step.after[name], step.node
        if mistaken := _meant_for_another(run, step, name):
            yield mistaken
        elif overwriter and run.is_expected(value) and not _is_first_value(step, name):
            parent = run.program.parent[overwriter.node]
            is_else = isinstance(parent, ast.If) and overwriter.node in parent.orelse
            is_else &= step.loop is None and node not in ast.walk(parent)
            yield Observation(
                overwriter.node,
                f"Trace it by hand. Which lines give `{name}` a value, and how many should?",
                f"{run.line(node)} makes `{name}` {shown(value)}, and then"
                f" {run.line(overwriter.node)} makes it {shown(overwriter.after[name])}.",
                "Which `if` does the `else` belong to?"
                if is_else
                else "What lets the second of those run?",
                "Does a true `if` stop Python from checking the next `if`? How could your"
                " branches become one choice?"
                if step.loop is None
                else f"Once `{name}` has the answer, what should the rest of the loop do?",
                "wrong_branching" if step.loop is None else "missing_break",
                Weight.SUSPECT,
                tuple(one.node for one in _between(step, overwriter)),
            )
        elif not overwriter and (early := _used_too_early(step, name)):
            result = early.changed[0]
            yield Observation(
                early.node,
                f"What do you expect `{name}` to be at the moment when `{result}` is worked out?",
                f"{run.line(early.node)} runs while `{name}` is {shown(early.before[name])}. Then"
                f" {run.line(node)} makes `{name}` {shown(value)}.",
                f"Does `{result}` change when `{name}` does?",
                "An assignment works out its value once, when its line runs. At what moment"
                f" should `{result}` be worked out?",
                "wrong_order",
                Weight.SUSPECT,
                (node,),
                experiment="",
            )
        elif not overwriter and _is_wanted(run, value) and not reads_input(run, node):
            yield Observation(
                node,
                "Set your answer beside the right one. What has been left out?",
                f"The last time that {run.line(node)} runs, `{name}` becomes {shown(value)}.",
                "Does any line use that value afterwards?",
                f"What has to happen in your loop for `{name}` to reach the result? Does that"
                " happen after the last item?"
                if step.loop
                else (
                    f"Which variable does the result come from, and where should `{name}` come in?"
                ),
                "",
                Weight.SUSPECT,
                (step.call.steps[-1].node, *([step.loop.node] if step.loop else [])),
            )


def _meant_for_another(run: Run, step: Step, name: str) -> Observation | None:
    """A plain name was assigned to, where an item, an attribute or an outer variable was meant."""
    value, node, caller = step.after[name], step.node, step.call.caller
    holds = f"`{name}` becomes {shown(value)}"
    if step.loop and name in assigned(step.loop.passes[0][0]) and _is_item(step):
        items = ast.unparse(getattr(step.loop.node, "iter", node))
        return Observation(
            node,
            f"What do you expect `{name}` and `{items}` to be after {run.code(node)}?",
            f"{holds}, and `{items}` is {shown(step.after[items])}.",
            f"Is `{name}` a place in `{items}`, or a variable of its own?",
            "",
            "loop_variable_assigned",
            Weight.CERTAIN,
            (step.loop.node,),
        )
    is_counter = step.loop and called_name(getattr(step.loop.node, "iter", node)) == "range"
    if step.loop and is_counter and name in assigned(step.loop.passes[0][0]):
        taken = series([steps[0].after[name] for steps in step.loop.passes])
        return Observation(
            node,
            f"Which values do you expect `{name}` to take, pass by pass?",
            f"{run.line(node)} makes `{name}` {shown(value)}, and the passes start with {taken}.",
            f"What does {run.line(step.loop.node)} do to `{name}` at the start of each pass?",
            f"A `for` loop gives `{name}` its next value, whatever you did to it in between. How"
            " could the loop itself give just the values that you want?",
            "wrong_range",
            Weight.NOTABLE,  # it is often only left over from a `while` loop
            (step.loop.node,),
            experiment="",
        )
    attribute = next((n for n in step.after if n.endswith(f".{name}")), None)
    if attribute and step.after[attribute].text != value.text:
        return Observation(
            node,
            f"What do you expect `{attribute}` to be after {call_text(step.call)}?",
            f"{holds}, and `{attribute}` is {shown(step.after[attribute])}.",
            f"Are `{name}` and `{attribute}` the same variable?",
            "",
            "missing_self",
            Weight.CERTAIN,
        )
    if not _is_local(step.call, name):
        return None
    passed = _passed_as(step.call, name)
    if caller and passed and passed in caller.after and caller.after[passed].text != value.text:
        return Observation(
            node,
            f"What do you expect the caller's `{passed}` to be after {call_text(step.call)}?",
            f"{holds}, and on {run.line(caller.node)}, `{passed}` is"
            f" {shown(caller.after[passed])}.",
            "Are those one variable, or two?",
            "",
            "result_not_passed_back",
            Weight.CERTAIN,
            (caller.node,),
        )
    given = step.call.arguments.get(name)
    if not caller and given and given.identity and given.text == run.outcome.actual:
        return Observation(
            node,
            f"What do you expect the caller's {given.type} to be after {run.code(node)}?",
            f"{holds}, and the caller's {given.type} is {shown(given)}.",
            f"Does this line change that {given.type}, or make a new one?",
            "Assigning to a parameter only points the function's own name elsewhere. How could the"
            " caller get to see the result?",
            "result_not_passed_back",
            Weight.SUSPECT,
        )
    outer = module_scope(run.program).bindings.get(name, ())
    if name not in step.call.parameters and outer and isinstance(outer[0], ast.Name):
        return Observation(
            node,
            f"What do you expect the outer `{name}` to be after {call_text(step.call)}?",
            f"{holds}, and the `{name}` of {run.line(outer[0])} does not change.",
            "Are those one variable, or two?",
            "",
            "missing_global",
            Weight.SUSPECT,
            (step.call.node,) if isinstance(step.call.node, ast.stmt) else (),
        )
    return None


def _used_too_early(step: Step, name: str) -> Step | None:
    """The assignment that used a stand-in value, before this step brought the real one."""
    earlier = step.call.steps[: step.call.steps.index(step)] if step.loop is None else []
    writers = [one for one in earlier if name in assigned(one)]
    if len(writers) != 1 or not is_starting_value(writers[0].node):
        return None
    uses = (one for one in earlier if name in map(ast.unparse, one.values) and one.loop is None)
    return next((one for one in uses if isinstance(one.node, ast.Assign) and one.changed), None)


def _passed_as(call: Call, parameter: str) -> str | None:
    """The caller's variable that a parameter got its value from."""
    made = getattr(call.caller.node, "value", None) if call.caller else None
    given = dict(zip(call.parameters, made.args, strict=False)) if type(made) is ast.Call else {}
    return getattr(given.get(parameter), "id", None)


def _is_another(name: str, writer: Call, reader: Call) -> bool:
    """Whether the two calls mean different variables by one name."""
    if writer is reader:
        return False
    is_enclosed = writer.node is not reader.node and reader.node in ast.walk(writer.node)
    return _is_local(reader, name) or (_is_local(writer, name) and not is_enclosed)


def _is_local(call: Call, name: str) -> bool:
    declared = (n for n in ast.walk(call.node) if isinstance(n, ast.Global | ast.Nonlocal))
    if not call.name or any(name in one.names for one in declared):
        return False
    stored = (n for n in ast.walk(call.node) if isinstance(getattr(n, "ctx", None), ast.Store))
    return name in call.parameters or any(getattr(one, "id", None) == name for one in stored)


def forgotten(run: Run) -> Iterator[Observation]:
    """Each pass stores over what the last one stored, which nothing has looked at."""
    for loop in run.recording.loops if run.outcome.result == "wrong" else ():
        stores: dict[tuple[str, str], list[Step]] = {}
        for step in loop.steps:
            for target in targets(step.node) if isinstance(step.node, ast.Assign) else ():
                key = step.value(target.slice) if isinstance(target, ast.Subscript) else None
                name = ast.unparse(getattr(target, "value", target) if key else target)
                stores.setdefault((name, key.text if key else ""), []).append(step)
        for (name, key_text), steps in stores.items():
            is_repeated = len({one.pass_number for one in steps if one.loop is loop}) > 1
            if is_repeated and name in steps[0].after and _is_only_stored(run, loop, name):
                yield from _stored_over(run, loop, name, key_text, steps)


def _is_only_stored(run: Run, loop: Loop, name: str) -> bool:
    """It is read once the loop is over, and never within it."""
    uses = (n for n in ast.walk(loop.node) if isinstance(n, ast.Name | ast.Attribute))
    own = [one for one in uses if ast.unparse(one) == name]
    around = ((one, run.program.parent[one]) for one in own)
    is_stored = (any(isinstance(getattr(n, "ctx", 0), ast.Store) for n in two) for two in around)
    return all(is_stored) and is_read_after(loop, name)


def _stored_over(
    run: Run, loop: Loop, name: str, key: str, steps: list[Step]
) -> Iterator[Observation]:
    values = [passed[-1].after[name] for passed in loop.passes if name in passed[-1].after]
    if not key and len({step.after[name].text for step in steps}) < 2:
        return  # a flag that is only ever raised loses nothing
    last = steps[-1]
    question = "What becomes of what the earlier passes found?"
    idea = (
        f"An `=` replaces what was there. What should `{name}` hold after the second pass, and"
        " which values go into that?"
    )
    if values[0].type == "bool":
        idea = (
            f"Which item decides what `{name}` is at the end? Once one item has settled the"
            " answer, should a later one be able to change it?"
        )
    if key:
        question = f"What did you mean to happen when {key} comes round again?"
        idea = f"How could {run.line(last.node)} build on the old value, when there is one?"
    yield Observation(
        last.node,
        trace_passes(name),
        f"After each pass, `{name}` is {series(values)}.",
        question,
        idea,
        "reset_in_loop",
        Weight.SUSPECT,
        tuple(step.node for step in steps),
        is_proof=False,
        experiment=experiments.KEY_STORED if key and values[0].type == "dict" else "",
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
    pending: dict[tuple[Call, str], Step] = {}
    for step in run.steps:
        read = {node.id for node in step.values if isinstance(node, ast.Name)}
        read.update(assigned(step) if isinstance(step.node, ast.AugAssign) else ())
        pending = {
            (call, name): one
            for (call, name), one in pending.items()
            if name not in read or _is_another(name, call, step.call)
        }
        for name in filter(str.isidentifier, assigned(step)):
            if earlier := pending.pop((step.call, name), None):
                yield earlier, name, step
            is_plain = isinstance(step.node, ast.Assign | ast.AugAssign | ast.AnnAssign)
            idle = is_starting_value(step.node) and step.loop is not None
            if is_plain and name in step.changed and not idle:
                pending[step.call, name] = step
    yield from ((step, name, None) for (_, name), step in pending.items())
