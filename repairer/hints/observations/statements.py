"""What any statement did: the values of its parts, what it changed, and a loop pass by pass."""

import ast
from collections.abc import Iterator

from repairer.diagnosis.values import literal
from repairer.hints.observations.base import (
    MOST_PASSES,
    Observation,
    Run,
    assigned,
    call_text,
    counted,
    listed,
    series,
    shown,
    variables_in,
)
from repairer.hints.recording import Loop, Step, holds
from repairer.source.program import called_name

_MOST_PARTS = 3  # more values than these in one sentence go unread
_WRAPPERS = (
    ast.Slice, ast.keyword, ast.FormattedValue, ast.JoinedStr, ast.GeneratorExp, ast.Starred,
)  # fmt: skip
_BY_HAND = "Work the example out on paper, and find the first of these values that is not yours."
_STEP_BY_STEP = "Work this step out on paper, one operation at a time, and compare."
_BOTH_PARTS = "Must both parts hold, or is one enough?"


def describe_step(run: Run, step: Step, *, is_at_fault: bool = False) -> Observation | None:
    """Unless it is known to be at fault, a statement with no variables tells how it was reached."""
    node = step.node
    if isinstance(node, ast.For | ast.While):
        own = (loop for loop in run.recording.loops if loop.node is node)
        loop = next((one for one in own if step is one.head or step in one.steps), None)
        return describe_loop(run, loop) if loop else None
    if isinstance(node, ast.If):
        return _condition(run, step, node.test)
    if is_starting_value(node) and (loop := _loop_that_changes(run, step)):
        found = describe_loop(run, loop, assigned(step))
        return found._replace(node=node, related=(loop.node,))
    if step.loop and len(repeats := _on_each_pass(step)) > 1 and step.changed:
        return _updates(run, step, repeats)
    return _once(run, step, is_at_fault)


def is_starting_value(node: ast.AST) -> bool:
    return isinstance(node, ast.Assign) and literal(ast.unparse(node.value)) is not None


def describe_loop(run: Run, loop: Loop, names: list[str] | None = None) -> Observation:
    """`names` are the variables to follow. By default they are those that change."""
    node, head = loop.node, loop.head
    if not loop.passes:
        source = node.iter if isinstance(node, ast.For) else node.test
        state = run.state(head, [*parts(source), source])
        counts, numbers = called_name(source) == "range", head.value(source)
        if counts and numbers:
            state = f"{run.code(source)} is {shown(numbers)}, which holds no numbers"
        return Observation(
            node,
            "How many times do you expect your loop to go round?",
            f"The loop makes no pass at all{state and ': ' + state}.",
            "What does that leave as the result?",
            "A loop may run no times. Check where it starts and stops, and what follows it.",
            "off_by_one" if counts else "",
        )
    own = assigned(loop.passes[0][0]) or variables_in(getattr(node, "test", node), head)[:2]
    own = [name for name in own if name != "_"]
    changing = [name for step in loop.steps if not step.opens_pass for name in step.changed]
    kept = sorted(dict.fromkeys(changing), key=lambda name: name not in head.before)
    asked = names
    names = [name for name in names or kept if name not in own][:2]
    taken = listed(_column(name, [steps[0] for steps in loop.passes], "takes") for name in own)
    after = listed(_column(name, [steps[-1] for steps in loop.passes], "is") for name in names)
    is_cut = not run.recording.complete and head.call.steps[-1] is loop.passes[-1][-1]
    passes = "at least " * is_cut + counted(len(loop.passes), "pass", "passes")
    facts = f"The loop makes {passes}{taken and ': ' + taken}."
    if len(names) == 1 and names[0] in head.before:
        facts += f" `{names[0]}` starts as {shown(head.before[names[0]])}."
    facts += after and f" After {'each' if loop.passes[1:] else 'that'} pass, {after}."
    last = loop.passes[-1][-1].node
    if isinstance(last, ast.Return | ast.Break):
        facts += f" Then {run.line(last)} ends the loop."
    counts = isinstance(node, ast.For) and called_name(node.iter) == "range"
    if own and not (names and (asked or not counts)):
        prediction = f"Which values do you expect `{own[0]}` to take?"
    else:
        prediction = f"What do you expect `{names[0]}` to be after each pass?" if names else ""
    return Observation(
        node,
        prediction,
        facts,
        "Are those the values that you meant?",
        f"{_BY_HAND} Look hardest at the first pass and the last.",
        "off_by_one" if counts else "",
    )


def _column(name: str, steps: list[Step], verb: str) -> str:
    values = [step.after[name] for step in steps if name in step.after]
    return f"`{name}` {verb} {series(values)}" if values else ""


def _loop_that_changes(run: Run, step: Step) -> Loop | None:
    later = set(step.call.steps[step.call.steps.index(step) :])
    loops = (loop for loop in run.recording.loops if loop.head in later and loop.passes)
    names = set(assigned(step))
    return next((loop for loop in loops if names & set(variables_in(loop.node, step))), None)


def _on_each_pass(step: Step) -> list[Step]:
    """The step alone, if it lies in the middle of a series, which is left out."""
    repeats = [one for one in step.loop.steps if one.node is step.node] if step.loop else [step]
    return [step] if step in repeats[MOST_PASSES:-1] else repeats


def _updates(run: Run, step: Step, repeats: list[Step]) -> Observation:
    name = step.changed[0]
    inputs = [one for one in parts(step.node) if ast.unparse(one) != name][:2]
    used = listed(_series_of(run, one, repeats) for one in inputs)
    result = _column(name, repeats, "becomes")
    return Observation(
        step.node,
        f"What do you expect `{name}` to be after each pass?",
        f"It runs {len(repeats)} times{used and ': ' + used}, and {result}.",
        "Are those the values that you meant?",
        _BY_HAND,
        _topic(step.node),
    )


def _series_of(run: Run, node: ast.expr, steps: list[Step]) -> str:
    values = [value for step in steps if (value := step.value(node))]
    if len(values) < len(steps) or values[0].text.startswith("<"):
        return ""
    steady = len({value.text for value in values}) == 1
    return f"{run.code(node)} is {'always ' + shown(values[0]) if steady else series(values)}"


def describe_part(run: Run, step: Step, code: str) -> str:
    """The values of one expression within a statement."""
    own = (n for n in step.values if isinstance(n, ast.expr) and run.program.text(n) == code)
    node = next(own, None)
    if node is None or literal(code) or step.values[node].text in ("None", "True", "False"):
        return ""
    if node is getattr(step.node, "value", None):  # which has been shown as the result
        return ""
    repeats = _on_each_pass(step)
    text = _series_of(run, node, repeats) if repeats[1:] else run.state(step, [node])
    return text and f"{text}."


def _condition(run: Run, step: Step, test: ast.expr) -> Observation | None:
    if step.value(test) is None:
        return None
    repeats = _on_each_pass(step)
    idea = "Say in words when this branch should run. Is that what its condition asks?"
    if len(repeats) > 1:
        used = listed(_series_of(run, one, repeats) for one in parts(test))
        facts = f"Pass by pass, {used}{used and ', so '}{_series_of(run, test, repeats)}."
        prediction = f"On which passes do you expect {run.code(test)} to be true?"
        question = "On which pass does it not go the way that you meant?"
        return Observation(step.node, prediction, facts, question, idea, _topic(test))
    state = run.state(step, _readable(step, parts(test)))
    facts = f"{_when(step)} {state}{state and ', so '}the condition is {holds(step, test)}."
    prediction = f"Do you expect {run.code(test)} to be true or false here?"
    question = "Is that the way that it should go?"
    return Observation(step.node, prediction, facts, question, idea, _topic(test))


def _once(run: Run, step: Step, is_at_fault: bool) -> Observation | None:
    node = step.node
    inputs = _readable(step, parts(node))
    state, value = run.state(step, inputs), step.value(getattr(node, "value", None))
    changes = [f"`{name}` becomes {shown(step.after[name])}" for name in step.changed[:2]]
    if isinstance(node, ast.Return) and value:
        changes = [f"it returns {shown(value)}"]
    elif step.printed and run.case.kind == "stdin":
        text = run.outcome.actual[step.printed.start : step.printed.stop].removesuffix("\n")
        changes += [f"it prints {shown(step.value(ast.Constant(text)) or value)}"] if value else []
    if not (state or is_at_fault) and (decided := _last_decision(step)):
        way = _condition(run, decided, decided.node.test) if type(decided.node) is ast.If else None
        if way:
            facts = f"It is reached from {run.line(decided.node)}. {way.facts}"
            return way._replace(node=node, facts=facts, related=(decided.node,))
    if not (state or changes):
        return None
    given = set(step.call.parameters) if step.call.caller is None else set()
    unknown = [run.code(one) for one in inputs if ast.unparse(one) not in given and step.value(one)]
    asked = listed([f"`{name}`" for name in step.changed[:1]] or unknown[:2])
    if isinstance(getattr(node, "value", None), ast.BoolOp):
        question, idea = _BOTH_PARTS, "`and` needs both of its sides to be true, and `or` only one."
    else:
        question, idea = "Is that what you meant it to do?", _STEP_BY_STEP
    return Observation(
        node,
        asked and f"What do you expect {asked} to be?",
        f"{_when(step)} {', so '.join(filter(None, (state, listed(changes))))}.",
        question,
        idea,
        _topic(node),
    )


def _last_decision(step: Step) -> Step | None:
    steps = step.call.steps
    previous = steps[steps.index(step) - 1] if step in steps[1:] else None
    return previous if previous and isinstance(previous.node, ast.If) else None


def describe_state(run: Run, step: Step, line: int) -> Observation | None:
    """The variables once a step is done, for a place where something has to be added."""
    earlier = step.call.steps[: step.call.steps.index(step) + 1]
    recent = dict.fromkeys(name for one in reversed(earlier) for name in one.changed)
    names = [name for name in (*recent, *step.after) if not step.after[name].text.startswith("<")]
    names = [n for n in dict.fromkeys(names) if not any(x.startswith(f"{n}.") for x in names)]
    state = listed(f"`{name}` is {shown(step.after[name])}" for name in names[:_MOST_PARTS])
    if not state:
        return None
    asked = next(iter(recent), None) if step.node.lineno <= line else None
    prediction = f"What do you expect `{asked}` to be at the end?" if asked else ""
    return Observation(step.node, prediction, f"When the run gets there, {state}.")


def _when(step: Step) -> str:
    if step.loop and len(step.loop.passes) > 1:
        return f"On pass {step.pass_number},"
    return f"In the call {call_text(step.call)}," if step.call.caller else "Here"


def parts(node: ast.AST) -> list[ast.expr]:
    """The operands of a statement or an expression whose values say most about its own."""
    if isinstance(node, ast.stmt):
        value = getattr(node, "value", None) or getattr(node, "exc", None)
        if value is None:
            return []
        whole = isinstance(node, ast.AugAssign) or isinstance(value, ast.Name | ast.Attribute)
        return [value] if whole and literal(ast.unparse(value)) is None else parts(value)
    found = {ast.unparse(one): one for one in _operands(node)}
    return [one for text, one in found.items() if literal(text) is None][:_MOST_PARTS]


def _readable(step: Step, nodes: list[ast.expr]) -> list[ast.expr]:
    """A `map` or a generator has no value to show, and what it was made from has."""
    found = []
    for node in nodes:
        value = step.value(node)
        found += _readable(step, parts(node)) if value and value.text[0] == "<" else [node]
    return found[:_MOST_PARTS]


def _operands(node: ast.AST) -> Iterator[ast.expr]:
    if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
        yield node.generators[0].iter
        return
    for child in ast.iter_child_nodes(node):
        if isinstance(node, ast.Call) and child is node.func:
            yield from [child.value] if isinstance(child, ast.Attribute) else []
        elif isinstance(child, _WRAPPERS):
            yield from _operands(child)
        elif isinstance(child, ast.expr) and not isinstance(child, ast.Lambda):
            yield child


def _topic(node: ast.AST) -> str:
    """The mistake whose experiment explores what this code does."""
    for one in ast.walk(node):
        if isinstance(one, ast.Slice):
            return "wrong_index"
        if isinstance(one, ast.BoolOp):
            return "and_for_or"
        if isinstance(one, ast.BinOp) and isinstance(one.op, ast.Add | ast.Sub):
            if isinstance(getattr(one.right, "op", None), ast.Div | ast.FloorDiv):
                return "precedence"
        elif isinstance(one, ast.BinOp) and isinstance(one.op, ast.FloorDiv):
            return "integer_division"
    return ""
