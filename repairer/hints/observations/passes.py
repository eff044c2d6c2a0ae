"""What a loop did, pass by pass."""

import ast

from repairer.diagnosis.values import literal
from repairer.hints.observations import experiments
from repairer.hints.observations.base import (
    MOST_PASSES,
    Observation,
    Run,
    assigned,
    counted,
    listed,
    series,
    shown,
    targets,
    trace_passes,
    variables_in,
)
from repairer.hints.observations.operands import (
    parts,
    topic,
)
from repairer.hints.recording import Loop, Step
from repairer.source.program import called_name

_FIRST_DIFFERENCE = "Set those beside your own working. Is a value wrong, or is one missing?"


def describe_loop(run: Run, loop: Loop, names: list[str] | None = None) -> Observation:
    """`names` are the variables to follow. By default it is the first that changes."""
    node, head = loop.node, loop.head
    if not loop.passes:
        return _no_pass(run, loop)
    changing = [name for step in loop.steps if not step.opens_pass for name in step.changed]
    tested = variables_in(getattr(node, "test", node), head)
    own = assigned(loop.passes[0][0]) or [name for name in tested if name in changing][:2]
    own = [name for name in own if name != "_"]
    kept = sorted(dict.fromkeys(changing), key=lambda name: name not in head.before)
    names = [name for name in (kept if names is None or not own else names) if name not in own][:1]
    taken = listed(_column(name, [steps[0] for steps in loop.passes], "takes") for name in own)
    is_cut = not run.recording.complete and head.call.steps[-1] is loop.passes[-1][-1]
    passes = "at least " * is_cut + counted(len(loop.passes), "pass", "passes")
    facts = f"{taken}{', and so on' * is_cut}." if taken else f"The loop makes {passes}."
    facts = f"{facts} {after_each_pass(loop, names)}".rstrip()
    last = loop.passes[-1][-1].node
    idea = (
        "Do the task by hand, one step at a time. How many passes does it take, and what does"
        " each change that your loop does not?"
    )
    if isinstance(last, ast.Return | ast.Break):
        facts += f" Then {run.line(last)} ends the loop."
        idea = (
            f"Once {run.line(last)} has run, there are no more passes. Should the whole loop stop"
            " there, or go on to the next item?"
        )
    counts = isinstance(node, ast.For) and called_name(node.iter) == "range"
    if own and (counts or not names):
        prediction = (
            f"Do the task by hand. Which values does `{own[0]}` need to take, from first to last?"
        )
        question = "How does that differ from the values that you need?"
    else:
        prediction = trace_passes(names[0]) if names else ""
        question = _FIRST_DIFFERENCE if loop.passes[1:] else "What did you mean that pass to do?"
    return Observation(
        node,
        prediction,
        facts,
        question,
        idea,
        "off_by_one" if counts else "",
        is_thin=not loop.passes[1:],
    )


def _no_pass(run: Run, loop: Loop) -> Observation:
    node, head = loop.node, loop.head
    source = node.iter if isinstance(node, ast.For) else node.test
    state, code = run.state(head, [*parts(source), source]), run.code(source)
    found = Observation(
        node,
        "Trace it by hand. How many times does the body of your loop run?",
        f"The loop makes no pass{state and ': ' + state}.",
        "What did you mean its first pass to work on?",
        "A loop with nothing to go through is skipped. What should the answer be in that case?",
        is_thin=True,
    )
    if isinstance(node, ast.While):
        sides = run.state(head, parts(source))
        return found._replace(
            facts=f"{sides} at the first check." if sides else found.facts,
            question=f"What is {code} then, and where does Python go next?",
            idea=(
                "Say in words when your loop should keep going, and when it should stop. Which of"
                f" the two does {code} describe, and which does a `while` need?"
            ),
            experiment="",
        )
    numbers = head.value(source)
    if called_name(source) != "range" or numbers is None:
        return found
    found = found._replace(
        facts=f"{code} is {shown(numbers)}.",
        question="If you make a list of that range, which numbers are in it?",
        idea="A range stops just before its end. Where should yours start and stop?",
        mistake="off_by_one",
    )
    ends = literal(numbers.text.removeprefix("range"))
    if ends and len(ends[0]) == 2 and ends[0][0] > ends[0][1]:
        idea = "Without one, can a range count down?"
        return found._replace(idea=idea, experiment=experiments.RANGE_STEP, is_thin=False)
    return found


def describe_head(run: Run, loop: Loop) -> Observation:
    found, source = describe_loop(run, loop, []), getattr(loop.node, "iter", None)
    if source is None or called_name(source) != "range" or not loop.passes:
        return found
    idea = f"Which are the first and the last numbers that you need from {run.code(source)}?"
    return found._replace(idea=idea, experiment=experiments.RANGE)


def after_each_pass(loop: Loop, names: list[str]) -> str:
    after = listed(_column(name, [steps[-1] for steps in loop.passes], "is") for name in names)
    return after and f"After {'each' if loop.passes[1:] else 'the only'} pass, {after}."


def _column(name: str, steps: list[Step], verb: str) -> str:
    values = [step.after[name] for step in steps if name in step.after]
    return f"`{name}` {verb} {series(values)}" if values else ""


def loop_that_changes(run: Run, step: Step) -> Loop | None:
    later = set(step.call.steps[step.call.steps.index(step) :])
    loops = (loop for loop in run.recording.loops if loop.head in later and loop.passes)
    names = set(assigned(step))
    return next((loop for loop in loops if names & set(variables_in(loop.node, step))), None)


def on_each_pass(step: Step) -> list[Step]:
    """The step alone, if it lies in the middle of a series, which is left out."""
    repeats = [one for one in step.loop.steps if one.node is step.node] if step.loop else [step]
    return [step] if step in repeats[MOST_PASSES:-1] else repeats


def describe_updates(run: Run, step: Step) -> Observation | None:
    """A statement in a loop, with the condition that lets it run or else what it works on."""
    guard = run.program.parent[step.node]
    asked = [one for one in step.loop.steps if one.node is guard] if step.loop else []
    if isinstance(guard, ast.If) and asked[1:] and step.loop and step.changed:
        name = step.changed[0]
        tested = [x for x in parts(guard.test) or [guard.test] if ast.unparse(x) != name]
        if used := listed(series_of(run, one, asked) for one in tested):
            return Observation(
                guard,
                trace_passes(name),
                f"Pass by pass, {used}. {after_each_pass(step.loop, [name])}",
                _FIRST_DIFFERENCE,
                f"Say in words what `{name}` should stand for, and when it should change. Do"
                f" {run.code(guard.test)} and {run.code(step.node)} say just that?",
                related=(step.node,),
            )
    repeats = on_each_pass(step)
    is_telling = repeats[1:] and step.changed and _used(run, step, repeats)
    return updates(run, step, repeats) if is_telling else None


def _used(run: Run, step: Step, repeats: list[Step]) -> str:
    keys = [one.slice for one in targets(step.node) if isinstance(one, ast.Subscript)]
    inputs = [one for one in (*keys, *parts(step.node)) if not isinstance(one, ast.Constant)]
    inputs = [one for one in inputs if ast.unparse(one) != step.changed[0]][:2]
    varying = [one for one in inputs if len({step.value(one) for step in repeats}) > 1]
    return listed(series_of(run, one, repeats) for one in varying or inputs)


def updates(run: Run, step: Step, repeats: list[Step]) -> Observation:
    name, used = step.changed[0], _used(run, step, repeats)
    return Observation(
        step.node,
        trace_passes(name),
        f"Pass by pass, {used}{used and ', and '}{_column(name, repeats, 'becomes')}.",
        _FIRST_DIFFERENCE,
        f"If a value is wrong, what should {run.code(step.node)} have done on that pass? If one is"
        " missing, what decides how many passes there are?",
        topic(step.node),
    )


def series_of(run: Run, node: ast.expr, steps: list[Step]) -> str:
    values = [value for step in steps if (value := step.value(node))]
    if len(values) < len(steps) or values[0].text.startswith("<"):
        return ""
    steady = len({value.text for value in values}) == 1
    return f"{run.code(node)} is {'always ' + shown(values[0]) if steady else series(values)}"
