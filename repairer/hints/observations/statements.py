"""What any statement did: the values of its parts, what it changed, and a loop pass by pass."""

import ast

from repairer.diagnosis.values import literal
from repairer.hints.observations.base import (
    Observation,
    Run,
    assigned,
    call_text,
    is_showable,
    listed,
    shown,
    variables_in,
)
from repairer.hints.observations.calls import describe_arguments, describe_recursion
from repairer.hints.observations.moments import moment, when
from repairer.hints.observations.operands import (
    MOST_PARTS,
    is_starting_value,
    parts,
    readable,
    topic,
)
from repairer.hints.observations.operations import describe_operation
from repairer.hints.observations.passes import (
    after_each_pass,
    describe_head,
    describe_loop,
    loop_that_changes,
    on_each_pass,
    series_of,
    updates,
)
from repairer.hints.recording import Step, holds
from repairer.source.program import called_name


def describe_step(run: Run, step: Step, *, is_at_fault: bool = False) -> Observation | None:
    """Unless it is known to be at fault, a statement with no variables tells how it was reached."""
    node = step.node
    if isinstance(node, ast.For | ast.While):
        own = (loop for loop in run.recording.loops if loop.node is node)
        loop = next((one for one in own if step is one.head or step in one.steps), None)
        if loop is None:
            return None
        return describe_head(run, loop) if is_at_fault else describe_loop(run, loop)
    if isinstance(node, ast.If):
        return _condition(run, step, node.test, [step] if is_at_fault else on_each_pass(step))
    if is_starting_value(node) and (loop := loop_that_changes(run, step)):
        name = assigned(step)[0]
        found = describe_loop(run, loop, [name])
        if name in step.after and (after := after_each_pass(loop, [name])):
            found = found._replace(facts=f"`{name}` starts as {shown(step.after[name])}. {after}")
        return found._replace(node=node, related=(loop.node,))
    if step.loop and len(repeats := on_each_pass(step)) > 1 and step.changed:
        return updates(run, step, repeats)
    return describe_recursion(run, step) or _once(run, step, is_at_fault)


def describe_part(run: Run, step: Step, code: str) -> str:
    """The values of one expression within a statement."""
    own = (n for n in step.values if isinstance(n, ast.expr) and run.program.text(n) == code)
    node = next(own, None)
    if node is None or literal(code) or step.values[node].text in ("None", "True", "False"):
        return ""
    if not is_showable(step.values[node]):
        return ""
    if node is getattr(step.node, "value", None):  # which has been shown as the result
        return ""
    repeats = on_each_pass(step)
    text = series_of(run, node, repeats) if repeats[1:] else run.state(step, [node])
    return text and f"{text}."


def _condition(run: Run, step: Step, test: ast.expr, repeats: list[Step]) -> Observation | None:
    value, code = step.value(test), run.code(test)
    if value is None:
        return None
    idea = (
        f"Say in words when this branch should run. Then read {code} aloud: does it really ask"
        " that?"
    )
    if len(repeats) > 1:
        used = listed(series_of(run, one, repeats) for one in parts(test))
        facts = f"Pass by pass, {used}{used and ', and '}{series_of(run, test, repeats)}."
        prediction = f"On which passes do you expect {code} to be true?"
        question = "On which pass does it not go the way that you meant?"
        return Observation(step.node, prediction, facts, question, idea, topic(test))
    state = run.state(step, readable(step, parts(test)))
    if isinstance(test, ast.Name) and (made := run.origins(test, step)):
        state = f"{code} is {shown(value)}, from {run.line(made[0])}"
        idea = f"Is it the condition that is wrong, or what {run.line(made[0])} has left for it?"
    result, experiment = f"the condition is {holds(step, test)}", None
    asked = f"do you expect {code} to be true or false?"
    if isinstance(test, ast.BoolOp):
        asked = f"what do you expect each part of {code} to be?"
    elif value.type != "bool":
        result = f"{code} is {shown(value)}, which counts as {str(holds(step, test)).lower()}"
        asked = f"what value do you expect {code} to have?"
        if value.type == "int":
            idea = (
                "As a condition, 0 counts as false and any other number as true. For which values"
                f" of {code} should this branch run?"
            )
            experiment = ""
    return Observation(
        step.node,
        f"{moment(run, step)}, {asked}",
        f"{when(run, step)}{state}{state and ', and '}{result}.",
        "Which way did you mean it to go for these values?",
        idea,
        topic(test),
        experiment=experiment,
    )


def _once(run: Run, step: Step, is_at_fault: bool) -> Observation | None:
    node, whole = step.node, getattr(step.node, "value", None)
    inputs = readable(step, parts(node))
    state, value = describe_arguments(run, step) or run.state(step, inputs), step.value(whole)
    changed = [name for name in step.changed if is_showable(step.after[name])]
    changes = [f"`{name}` becomes {shown(step.after[name])}" for name in changed[:2]]
    if isinstance(node, ast.Return) and value:
        changes = [f"the function returns {shown(value)}"]
    elif step.printed and run.case.kind == "stdin" and value:
        text = run.outcome.actual[step.printed.start : step.printed.stop].removesuffix("\n")
        changes += [f"the program prints {shown(step.value(ast.Constant(text)) or value)}"]
    elif step.printed:
        state = state and f"{state}, and that is printed"
    if not state and (way := _way_there(run, step, changes, is_at_fault)):
        return way
    if not (state or changes):
        return None
    # The step may well be right, so nothing here says that it is not.
    question = "Is that what you get when you work the example out by hand?"
    idea = (
        f"If the right values reach {run.line(node)}, what should it do with them? If they do not,"
        " which earlier line gave them?"
    )
    if isinstance(whole, ast.BoolOp):
        question, idea = "What did you mean the whole to be, with parts like those?", ""
    elif isinstance(whole, ast.BinOp | ast.Compare) and run.origins(whole, step):
        question = "Are those the values that you meant it to work with?"
        named = listed(f"`{name}`" for name in variables_in(whole, step)[:MOST_PARTS])
        idea = f"Say in words what is in {named} at that moment. Is that what this step needs?"
    elif describe_arguments(run, step):
        question = "Does each parameter get the value that you meant for it?"
        idea = (
            f"Set {run.line(node)} beside the `def`. How does Python decide which value goes to"
            " which parameter?"
        )
    return describe_operation(run, step, whole) or Observation(
        node,
        _prediction(run, step, changed, inputs),
        f"{when(run, step)}{', and '.join(filter(None, (state, listed(changes))))}.",
        question,
        idea,
        topic(node),
        is_thin=step.loop is not None and not step.loop.passes[1:],
    )


def _prediction(run: Run, step: Step, changed: list[str], inputs: list[ast.expr]) -> str:
    """About a value that the failing test has not shown yet, if there is one."""
    whole = getattr(step.node, "value", None)
    given = set(step.call.parameters) if step.call.caller is None else set()
    given.update(assigned(step.loop.passes[0][0]) if step.loop else ())  # the moment names them
    unknown = [run.code(one) for one in inputs if ast.unparse(one) not in given and step.value(one)]
    if isinstance(whole, ast.BinOp) and isinstance(step.node, ast.Assign):
        return f"Work out {run.code(whole)} by hand for this input. What do you expect it to be?"
    if changed:
        return f"What do you expect `{changed[0]}` to be after {run.code(step.node)}?"
    if whole and called_name(whole) == "print":
        return f"What exactly do you expect {run.code(whole)} to show?"
    if isinstance(whole, ast.Constant) and isinstance(step.node, ast.Return):
        if step.call.caller:
            return f"What do you expect {call_text(step.call)} to give back?"
        return "Follow that call by hand. Which `return` do you expect it to reach?"
    if unknown:
        return f"{moment(run, step)}, what do you expect {listed(unknown[:2])} to be?"
    verb = "do" if isinstance(step.node, ast.Expr) else "give"
    is_worked_out = whole and not isinstance(whole, ast.Constant | ast.Name)
    return (
        f"What do you expect {run.code(whole)} to {verb} here?" if whole and is_worked_out else ""
    )


def _way_there(run: Run, step: Step, changes: list[str], is_at_fault: bool) -> Observation | None:
    """The condition or the exception that led to a statement which has no values of its own."""
    node, index = step.node, run.steps.index(step)
    previous = run.steps[index - 1] if index else None
    if previous is None or (is_at_fault and changes):
        return None
    handler = run.program.parent[node]
    if isinstance(handler, ast.ExceptHandler) and node is handler.body[0]:
        state = run.state(previous, readable(previous, parts(previous.node)))
        return Observation(
            previous.node,
            "Which of the steps in your `try` do you expect to fail for this input, if any?",
            f"{state}{state and ', and '}{run.line(previous.node)} raises an exception, which takes"
            f" the run to {run.line(node)}.",
            "Did you mean it to fail here?",
            "An `except` hides what went wrong. If you print the exception, what does it say?",
            related=(node,),
        )
    is_decision = previous.call is step.call and isinstance(previous.node, ast.If)
    test = getattr(previous.node, "test", None)
    way = _condition(run, previous, test, [previous]) if is_decision and test else None
    if way is None:
        return None
    facts = f"{way.facts} After {run.line(previous.node)}, {run.line(node)} runs."
    if isinstance(node, ast.Return) and step.loop and test:
        idea = (
            f"A `return` ends the loop at once. What does {run.code(test)} really ask, and is one"
            " such pass enough to be sure of the whole answer?"
        )
        way = way._replace(idea=idea)
    return way._replace(node=node, facts=facts, related=(previous.node,))


def describe_state(run: Run, step: Step, line: int) -> Observation | None:
    """The variables once a step is done, for a place where something has to be added."""
    earlier = step.call.steps[: step.call.steps.index(step) + 1]
    recent = dict.fromkeys(name for one in reversed(earlier) for name in one.changed)
    names = [name for name in (*recent, *step.after) if not step.after[name].text.startswith("<")]
    names = [n for n in dict.fromkeys(names) if not any(x.startswith(f"{n}.") for x in names)]
    state = listed(f"`{name}` is {shown(step.after[name])}" for name in names[:MOST_PARTS])
    if not state:
        return None
    asked = next(iter(recent), None) if step.node.lineno <= line else None
    prediction = f"What do you expect `{asked}` to be at the end?" if asked else ""
    return Observation(
        step.node, prediction, f"{state}.", "What should happen next, and does any line do that?"
    )
