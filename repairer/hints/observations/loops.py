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
    variables_in,
    written,
)
from repairer.hints.observations.operands import is_starting_value
from repairer.hints.observations.passes import describe_loop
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
    prediction = f"What do you expect `{name}` to be after the first pass of your loop?"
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
        f"A `while` loop ends only when its condition changes, and `{name}` does not change by"
        f" itself. How should `{name}` get its next value, and where in the loop?"
    )
    place: ast.stmt = loop.node
    mistake = "missing_update"
    if lost := next((step for step in loop.passes[-2] if is_discarded(run, step)), None):
        place, mistake = lost.node, "result_discarded"
        idea = ""
    elif writers and all(step.node not in writers for step in loop.passes[-2]):
        place, mistake = writers[0], "wrong_block"
        facts = f"{facts[:-1]}, and {run.line(place)} is not reached."
        question = "What has to be true for that line to run?"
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
            "Follow the failing test by hand. How many passes do you expect your loop to need?",
            f"{run.line(last)} runs on the first pass{state and ', when ' + state}.",
            f"What does a `{word}` do to the loop around it, and to the passes that are still to"
            " come?",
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
            f"Print `{item}` at the start of each pass. Which values do you expect to see, and"
            " which do you get?",
            f"`{item}` takes only {visited}. On pass {first}, {run.line(step.node)} turns `{name}`"
            f" into {shown(step.after[name])}.",
            "Which item has moved into the gap, and which position does the loop look at next?",
            "A `for` loop goes by position, so taking an item out makes it skip the next. How"
            f" could you get your result without changing `{name}` while you loop over it?",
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
            values = [steps[-1].after[name] for steps in loop.passes if name in steps[-1].after]
            yield Observation(
                node,
                f"What do you expect `{name}` to be after each pass?",
                f"After each pass, `{name}` is {series(values)}. On pass {step.pass_number},"
                f" {run.line(node)} takes it from {shown(step.before[name])} back to"
                f" {shown(step.after[name])}.",
                "How many times did you mean that line to run?",
                "Everything inside a loop runs on every pass. Which of your steps should happen"
                " once, and which for each item?",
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
            first = f"the {shown(start)} from {run.line(origin.node)}"
            idea, mistake = "", "wrong_initial_value"
            prediction = f"What do you expect `{name}` to be after each pass?"
            if ran:
                facts = f"{run.line(ran.node)} runs, but `{name}` stays at {first}."
                found = describe_loop(run, loop, [name])._replace(node=ran.node, facts=facts)
                question = f"What does {run.code(ran.node)} do to that value?"
                if start.text == "0" and any(isinstance(n, ast.Mult) for n in ast.walk(ran.node)):
                    question = "What do you get when you multiply any number by 0?"
                    idea = (
                        "A sum can start at 0, because adding 0 changes nothing. Which number"
                        f" changes nothing when you multiply by it, and so could start `{name}`"
                        " off?"
                    )
            elif asked and isinstance(guard, ast.If) and (way := describe_step(run, asked)):
                if _is_on_a_boundary(asked, guard.test):  # which is told of by itself
                    continue
                never = f"{run.line(writers[0])} never runs"
                found = way._replace(facts=f"{way.facts} So {never}.")
                if name in variables_in(guard.test, asked):
                    prediction = f"Which item do you expect to be the first that changes `{name}`?"
                    found = way._replace(
                        facts=f"{run.code(guard.test)} is never true, so {never} and `{name}` is"
                        f" still {first}."
                    )
                    question = f"Why can none of the items beat that {shown(start)}?"
                    idea = (
                        "The starting value competes with the real items, and can win. What could"
                        f" `{name}` start as, so that it is always one of them?"
                    )
                else:
                    question = f"For which item did you mean {run.line(writers[0])} to run?"
                    idea, mistake = way.idea, way.mistake
            else:
                continue
            yield found._replace(
                prediction=prediction,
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
                    f"What do you expect to happen to `{result}` when {marker} is typed?",
                    f"When `{name}` is {marker}, {run.line(step.node)} still takes `{result}` from"
                    f" {shown(step.before[result])} to {shown(step.after[result])}.",
                    f"Did you mean that {marker} to count, or only to end the loop?",
                    "A `while` checks its condition only at the top of a pass, not as soon as"
                    f" `{name}` changes. How could each value be checked after it is read, and"
                    " before it is used?",
                    "wrong_order",
                    Weight.CERTAIN,
                    (loop.node,),
                    experiment="",
                )


def _is_on_a_boundary(step: Step, test: ast.expr) -> bool:
    sides = (test.left, *test.comparators) if isinstance(test, ast.Compare) else ()
    return len(sides) == 2 and step.value(sides[0]) == step.value(sides[1])
