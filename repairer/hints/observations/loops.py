"""Loops that never end, end at once, change nothing, or forget what they had."""

import ast
from collections.abc import Iterator

from repairer.hints.observations.base import (
    Observation,
    Run,
    Weight,
    assigned,
    listed,
    reads_input,
    series,
    shown,
    trace_passes,
    variables_in,
    written,
)
from repairer.hints.observations.operands import is_starting_value, parts
from repairer.hints.observations.passes import describe_loop, series_of
from repairer.hints.observations.results import is_discarded
from repairer.hints.observations.statements import describe_step
from repairer.hints.recording import Loop, Step

_ENDLESS = 20  # passes, in a run that was then stopped
_SHOWN = 3


def endless(run: Run) -> Iterator[Observation]:
    if run.outcome.result not in ("timeout", "stopped") or not run.steps:
        return
    around = {run.recording.last.node, *run.program.ancestors(run.recording.last.node)}
    loops = [loop for loop in run.recording.loops if isinstance(loop.node, ast.While)]
    loop = max(loops, key=lambda one: (one.node in around, len(one.passes)), default=None)
    if loop is None or len(loop.passes) < _ENDLESS or not isinstance(loop.node, ast.While):
        return
    heads, test = [steps[0] for steps in loop.passes], loop.node.test
    exits = [s.node.test for s in loop.passes[-2] if isinstance(s.node, ast.If)]
    names = variables_in(test, heads[-1]) or [n for x in exits for n in variables_in(x, heads[-1])]
    names = [name for name in names if all(name in head.before for head in heads[1:])]
    names.sort(key=lambda name: not _writers(loop.node, name))
    names.sort(key=lambda name: heads[-1].before[name].type not in ("int", "float", "bool"))
    if not names:
        return
    states = [[head.before.get(name) for name in names] for head in heads]
    question = f"Can {run.code(test)} ever become false?"
    question = "What can end the loop?" if isinstance(test, ast.Constant) else question
    moving = [name for name in names if heads[-1].before[name] != heads[-2].before[name]]
    name = (moving or names)[0]
    prediction = f"Trace the first two passes of your loop by hand. What is `{name}` after each?"
    writers = tuple(_writers(loop.node, name))
    if moving:
        values = ", ".join(shown(head.before[name]) for head in heads[1:6])
        facts = f"After each pass, `{name}` is {values}, and so on."
        idea = (
            f"Which value of `{name}` would end the loop? Is it moving towards that value, and"
            " can it step over it?"
        )
        yield Observation(loop.node, prediction, facts, question, idea, "", Weight.SUSPECT, writers)
        return
    first = max(next(i for i, state in enumerate(states) if state == states[-1]), 1)
    numbers = listed(map(str, range(first, first + _SHOWN)))
    facts = f"After passes {numbers}, `{name}` is {series([heads[-1].before[name]] * _SHOWN)}."
    idea = (
        "A `while` loop goes on until its condition changes. Which line inside yours gives"
        f" `{name}` its next value?"
    )
    place: ast.stmt = loop.node
    mistake = "missing_update"
    if lost := next((step for step in loop.passes[-2] if is_discarded(run, step)), None):
        place, mistake = lost.node, "result_discarded"
        idea = ""
    elif writers and all(step.node not in writers for step in loop.passes[-2]):
        place, mistake = writers[0], "wrong_block"
        question = f"On which of those passes does {run.line(place)} run?"
        idea = ""
    yield Observation(
        place, prediction, facts, question, idea, mistake, Weight.CERTAIN, (loop.node,)
    )


def _writers(loop: ast.For | ast.While, name: str) -> list[ast.stmt]:
    inner = [node for top in loop.body for node in ast.walk(top) if isinstance(node, ast.stmt)]
    return [node for node in inner if name in map(ast.unparse, written(node))]


def no_passes(run: Run) -> Iterator[Observation]:
    entered = {loop.node for loop in run.recording.loops if loop.passes}
    for loop in run.recording.loops:
        if loop.node not in entered and run.recording.complete:
            yield describe_loop(run, loop)._replace(weight=Weight.NOTABLE)


def left_on_first_pass(run: Run) -> Iterator[Observation]:
    for loop in run.recording.loops:
        if len(loop.passes) != 1 or not _always_leaves(loop.node.body):
            continue
        last = loop.passes[0][-1].node
        items = loop.head.value(getattr(loop.node, "iter", None))
        if not isinstance(last, ast.Return | ast.Break) or (items and items.length == 1):
            continue
        head, word = loop.passes[0][0], "return" if isinstance(last, ast.Return) else "break"
        state = listed(
            f"`{n}` is {shown(head.after[n])}" for n in assigned(head) if n in head.after
        )
        yield Observation(
            last,
            "Trace it by hand. How many passes does your loop make, and how many does it need?",
            f"{run.line(last)} runs on the first pass{state and ', when ' + state}.",
            f"What does Python do straight after that `{word}`?",
            "",
            "return_inside_loop" if word == "return" else "wrong_loop_exit",
            Weight.CERTAIN,
            tuple(n for n in ast.walk(loop.node) if isinstance(n, ast.If | ast.Return | ast.Break)),
        )


def _always_leaves(body: list[ast.stmt]) -> bool:
    if not body or any(isinstance(n, ast.Continue) for one in body for n in ast.walk(one)):
        return False
    last = body[-1]
    if isinstance(last, ast.If):
        return _always_leaves(last.body) and _always_leaves(last.orelse)
    return isinstance(last, ast.Return | ast.Break)


def changed_while_looping(run: Run) -> Iterator[Observation]:
    for loop in run.recording.loops:
        source = getattr(loop.node, "iter", None)
        start, name = loop.head.value(source), ast.unparse(source) if source else ""
        if not (start and start.type == "list" and name in loop.head.before and loop.passes):
            continue
        shrunk = (s for s in loop.steps if (s.after[name].length or 0) < (start.length or 0))
        step = next((one for one in shrunk if one.after[name].identity == start.identity), None)
        item = assigned(loop.passes[0][0])[0]
        if step is None or item not in step.after or len(loop.passes) == start.length:
            continue
        if isinstance(loop.passes[-1][-1].node, ast.Return | ast.Break):
            continue
        first = step.pass_number
        visited = series([steps[0].after[item] for steps in loop.passes])
        yield Observation(
            loop.node,
            f"Print `{item}` at the start of each pass. Does every item get its turn?",
            f"`{item}` takes {visited}. After {run.line(step.node)} on pass {first}, `{name}` is"
            f" {shown(step.after[name])}.",
            "Which position does the loop look at next, and which item is there now?",
            f"A `for` loop goes by position. Is it safe to shorten `{name}` while it runs, and how"
            " else could you get your result?",
            "changed_while_looping",
            Weight.CERTAIN,
            (step.node,),
        )


def reset(run: Run) -> Iterator[Observation]:
    for step in run.steps:
        loop, node = step.loop, step.node
        if not (loop and step.pass_number > 1 and is_starting_value(node) and step.changed):
            continue
        name = step.changed[0]
        others = [one for one in _writers(loop.node, name) if one is not node]
        if node in loop.node.body and others and is_read_after(loop, name):
            yield Observation(
                node,
                trace_passes(name),
                f"On pass {step.pass_number}, `{name}` is {shown(step.before[name])} before"
                f" {run.line(node)}, and {shown(step.after[name])} after it.",
                "How many times does that line run?",
                f"Should `{name}` get its starting value once, or on every pass? What decides how"
                " often a line runs?",
                "reset_in_loop",
                Weight.CERTAIN,
            )


def is_read_after(loop: Loop, name: str) -> bool:
    for step in _steps_after(loop):
        if name in map(ast.unparse, step.values):
            return True
        if name in assigned(step):
            return isinstance(step.node, ast.AugAssign)
    return False


def _steps_after(loop: Loop) -> list[Step]:
    steps = loop.head.call.steps
    return steps[steps.index(loop.passes[-1][-1]) + 1 :]


def never_changes(run: Run) -> Iterator[Observation]:
    """The result is a variable that the loop was to update, and it still has its first value."""
    for loop in run.recording.loops:
        later = _steps_after(loop) if loop.passes else []
        for name, start in loop.head.before.items() if later else ():
            writers = _writers(loop.node, name)
            if not writers or start.text != run.outcome.actual.strip():
                continue
            origin = run.source_of(name, loop.head)
            if origin is None or any(name in step.changed for step in loop.steps):
                continue
            ran = next((step for step in loop.steps if step.node in writers), None)
            guard = run.program.parent[writers[0]]
            asked = next((step for step in loop.steps if step.node is guard), None)
            first = shown(start)
            idea, contrast, mistake = "", "", "wrong_initial_value"
            prediction = trace_passes(name)
            if ran:
                facts = f"`{name}` is {first} before {run.line(ran.node)}, and {first} after it."
                found = describe_loop(run, loop, [name])._replace(node=ran.node, facts=facts)
                question = f"What does {run.code(ran.node)} do to that value?"
                if start.text == "0" and any(isinstance(n, ast.Mult) for n in ast.walk(ran.node)):
                    question = "What can multiplying do to that value?"
                    idea = (
                        f"Adding to 0 is a good start for a sum. Which value of `{name}` would be"
                        " as good a start for a product?"
                    )
            elif asked and isinstance(guard, ast.If) and (way := describe_step(run, asked)):
                if _is_on_a_boundary(asked, guard.test):  # which is told of by itself
                    continue
                found = way
                if name in variables_in(guard.test, asked):
                    prediction = f"Where could that {first} have come from?"
                    contrast = (
                        f"How do the two inputs differ, and where could that {first} have come"
                        " from?"
                    )
                    checks = [step for step in loop.steps if step.node is guard]
                    sides = listed(series_of(run, one, checks) for one in parts(guard.test))
                    found = way._replace(facts=f"Pass by pass, {sides}.") if sides else way
                    question = f"For which of those does {run.line(writers[0])} run?"
                    idea = (
                        f"What does starting `{name}` at {first} take for granted about the items?"
                        " Which start would be safe for any input?"
                    )
                else:
                    question = f"For which item did you mean {run.line(writers[0])} to run?"
                    idea, mistake = way.idea, way.mistake
            else:
                continue
            yield found._replace(
                prediction=prediction,
                contrast=contrast,
                question=question,
                idea=idea
                or f"What would `{name}` have to start as, for the first pass to give the right"
                " value?",
                mistake=mistake,
                weight=Weight.SUSPECT,
                related=(origin.node, *writers),
                is_proof=False,
                is_thin=not loop.passes[1:],
            )


def end_marker_used(run: Run) -> Iterator[Observation]:
    """The value that ends a `while` loop is first treated as data, which spoils a right result."""
    for loop in run.recording.loops:
        test = getattr(loop.node, "test", None)
        if not (isinstance(test, ast.Compare) and loop.passes and run.outcome.result == "wrong"):
            continue
        name, steps = ast.unparse(test.left), loop.passes[-1]
        read = next((s for s in steps if name in assigned(s) and reads_input(run, s.node)), None)
        for step in steps[steps.index(read) + 1 :] if read else ():
            spoilt = (one for one in step.changed if run.is_expected(step.before.get(one)))
            if (result := next(spoilt, None)) and name in step.after:
                marker = shown(step.after[name])
                yield Observation(
                    step.node,
                    f"Trace the last pass by hand. What happens to `{result}` when {marker} is"
                    " typed?",
                    f"When `{name}` is {marker}, {run.line(step.node)} takes `{result}` from"
                    f" {shown(step.before[result])} to {shown(step.after[result])}.",
                    f"Has anything checked `{name}` since that {marker} was read?",
                    "A `while` checks its condition only at the top of a pass. What do you need"
                    f" to know about `{name}` before {run.line(step.node)} runs?",
                    "wrong_order",
                    Weight.CERTAIN,
                    (loop.node,),
                    experiment="",
                )


def _is_on_a_boundary(step: Step, test: ast.expr) -> bool:
    sides = (test.left, *test.comparators) if isinstance(test, ast.Compare) else ()
    return len(sides) == 2 and step.value(sides[0]) == step.value(sides[1])
