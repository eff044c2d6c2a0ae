"""Loops that never end, end at once, change nothing, or forget what they had."""

import ast
from collections.abc import Iterator

from repairer.hints.observations.base import (
    Observation,
    Run,
    Weight,
    assigned,
    counted,
    listed,
    series,
    shown,
    variables_in,
    written,
)
from repairer.hints.observations.results import is_discarded
from repairer.hints.observations.statements import describe_loop, describe_step, is_starting_value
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
        idea = "Each pass must bring the loop nearer to its end, and must not step over that end."
        yield Observation(loop.node, prediction, facts, question, idea, "", Weight.SUSPECT, writers)
        return
    first = max(next(i for i, state in enumerate(states) if state == states[-1]), 1)
    numbers = listed(map(str, range(first, first + _SHOWN)))
    facts = f"After passes {numbers}, `{name}` is {series([heads[-1].before[name]] * _SHOWN)}."
    idea = f"A `while` loop ends only if something inside it changes `{name}`, on every pass."
    place: ast.stmt = loop.node
    mistake = "missing_update"
    if lost := next((step for step in loop.passes[-2] if is_discarded(run, step)), None):
        place, mistake = lost.node, "result_discarded"
        idea = "Working out a value changes no variable. Only an assignment does."
    elif writers and all(step.node not in writers for step in loop.passes[-2]):
        place, mistake = writers[0], "wrong_block"
        facts += f" On those passes, {run.line(place)} is not reached."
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
            "How many passes do you expect your loop to make?",
            f"The loop makes just one pass{state and ', where ' + state}, and this line ends it.",
            "What is never looked at?",
            f"A `{word}` ends the loop at once. Can the answer be known before all has been seen?",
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
        rows = (
            f"Pass {number}: `{item}` is {shown(head.after[item])}, and `{name}` is"
            f" {shown(head.after[name])}."
            for number, (head, *_) in enumerate(loop.passes[first - 1 : first + 1], first)
        )
        total = f"{counted(len(loop.passes), 'pass', 'passes')} for {start.length} items"
        yield Observation(
            loop.node,
            f"Which values do you expect `{item}` to take?",
            f"{' '.join(rows)} The loop makes {total}.",
            "Which item is never visited?",
            f"The loop changes `{name}` as it goes, and so skips items. Keep the two apart.",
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
        if node in loop.node.body and others and _is_read_after(run, loop, name):
            values = [steps[-1].after[name] for steps in loop.passes if name in steps[-1].after]
            yield Observation(
                node,
                f"What do you expect `{name}` to be after each pass?",
                f"After each pass, `{name}` is {series(values)}. On pass {step.pass_number},"
                f" this line takes it from {shown(step.before[name])} back to"
                f" {shown(step.after[name])}.",
                "How often should this line run?",
                "A line inside a loop runs on every pass, so what was built up before is lost.",
                "reset_in_loop",
                Weight.CERTAIN,
            )


def _is_read_after(run: Run, loop: Loop, name: str) -> bool:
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
            keeps = f"`{name}` keeps the {shown(start)} that {run.line(origin.node)} gave it"
            if ran:
                found = describe_loop(run, loop, [name])
                found = found._replace(node=ran.node, mistake="wrong_initial_value")
                found = found._replace(facts=f"{found.facts} So {keeps}.")
            elif asked and isinstance(guard, ast.If) and (way := describe_step(run, asked)):
                if _is_on_a_boundary(asked, guard.test):  # which is told of by itself
                    continue
                never = f"So {run.line(writers[0])} never runs, and {keeps}."
                found = way._replace(facts=f"{way.facts} {never}")
            else:
                continue
            yield found._replace(
                prediction=f"What do you expect `{name}` to be after each pass?",
                question=f"Why does `{name}` never change?",
                idea=f"The result is just what `{name}` starts from. Think about whether that"
                " start suits every input, and about what should move it on.",
                weight=Weight.SUSPECT,
                related=(origin.node, *writers),
            )


def _is_on_a_boundary(step: Step, test: ast.expr) -> bool:
    sides = (test.left, *test.comparators) if isinstance(test, ast.Compare) else ()
    return len(sides) == 2 and step.value(sides[0]) == step.value(sides[1])
