"""A value of the right type that cannot be used, and a recursion that does not end."""

import ast
from collections import Counter

from repairer.hints.observations.base import Observation, call_text, counted, listed, shown
from repairer.hints.observations.crashes.site import Crash
from repairer.hints.observations.statements import parts
from repairer.source.program import called_method, called_name

_CALLS_SHOWN = 4


def zero_division(crash: Crash) -> Observation | None:
    node, run = crash.node, crash.run
    if not isinstance(node, ast.BinOp | ast.AugAssign):
        return None
    divisor = node.right if isinstance(node, ast.BinOp) else node.value
    because = run.state(crash.step, parts(divisor))
    return crash.observed(
        f"What is the smallest value that you expect {run.code(divisor)} to have?",
        f"It divides by {run.code(divisor)}, which is 0{because and ', since ' + because}."
        f" {crash.origin(divisor)}",
        "Should that be 0 here? If so, what should happen instead?",
        "Nothing can be divided by 0, with `/`, `//` or `%`. That case has to be kept away.",
        blames=(divisor,),
    )


def value_error(crash: Crash) -> Observation | None:
    node, run = crash.node, crash.run
    if "to unpack" in crash.message and isinstance(node, ast.Assign | ast.For):
        target = node.target if isinstance(node, ast.For) else node.targets[0]
        source = node.iter if isinstance(node, ast.For) else node.value
        value, names = crash.value(source), len(getattr(target, "elts", ()))
        if value is None or value.length is None:
            return None
        size = f", with {counted(value.length, 'item')}" * isinstance(node, ast.Assign)
        return crash.observed(
            f"What do you expect to go into {run.code(target)}?",
            f"{run.code(target)} needs {names} values at a time, and {run.code(source)} is"
            f" {shown(value)}{size}.",
            "Which value goes to which name?",
            "Unpacking needs just as many values as there are names.",
            blames=(source,),
        )
    if isinstance(node, ast.Call) and called_name(node) in ("int", "float") and node.args:
        text = crash.value(node.args[0])
        if text is None:
            return None
        wanted = "one whole number" if called_name(node) == "int" else "one number"
        idea = f"`{called_name(node)}` reads text that is {wanted} and nothing else."
        if " " in text.text.strip("' "):
            idea += " A line with several values has to be taken apart first."
        return crash.observed(
            f"What text do you expect {run.code(node.args[0])} to hold?",
            f"`{called_name(node)}` is given {shown(text)}, which is not {wanted}."
            f" {crash.origin(node.args[0]) * isinstance(node.args[0], ast.Name)}",
            "What is in that text?",
            idea,
            mistake="wrong_conversion",
            blames=(node.args[0],),
        )
    return None


def recursion_error(crash: Crash) -> Observation | None:
    run = crash.run
    counts = Counter(call.node for call in run.recording.calls if call.name)
    deepest = [call for call in run.recording.calls if call.name and not call.finished]
    deepest = deepest or run.recording.calls
    function = max(counts, key=counts.__getitem__, default=None)
    chain = [call for call in run.recording.calls if call.node is function and call in deepest]
    if len(chain) < _CALLS_SHOWN or chain[-1].caller is None:
        return None
    texts = [call_text(call) for call in chain]
    again = next((i for i, text in enumerate(texts) if text in texts[:i]), None)
    first = max(texts.index(texts[again]) - 1, 0) if again else 0
    calls = ", then ".join(texts[first : first + _CALLS_SHOWN - (again == 1)])
    tests = [step.node for step in chain[-2].steps if isinstance(step.node, ast.If)]
    stops = listed(run.code(one.test) for one in tests[:2])
    idea = "Each call has to be on a smaller problem, which leads to a case that needs no call."
    found = crash.observed(
        f"Which call do you expect {texts[0]} to make next, and which is the last?",
        f"The calls go {calls}, and so on{': the same arguments come round again' * bool(again)}.",
        f"Will they ever get past {stops} in another way?" if stops else "What could stop them?",
        idea,
        mistake="missing_base_case",
        node=chain[-1].caller.node,
    )
    if len(tests) == 1:
        found = found._replace(question=f"Will {stops} ever come out differently?")
    return found._replace(related=(*tests, *chain[0].node.body[:1]))


def no_such_item(crash: Crash) -> Observation | None:
    """A call that looks for an item which is not there, or needs one and has none."""
    node, run = crash.node, crash.run
    if not isinstance(node, ast.Call) or "TypeError" in crash.failure.classes:
        return None
    seeks = called_method(node) in ("index", "remove", "pop")
    within = [getattr(node.func, "value", node.func)] * seeks or node.args[:1]
    items = crash.value(within[0]) if within else None
    if items is None or items.length is None:
        return None
    name, function = run.code(within[0]), called_method(node) or called_name(node)
    if items.length == 0 and (seeks or "empty" in crash.message):
        return crash.observed(
            f"How short do you expect {name} ever to be?",
            f"{name} is {shown(items)}, and `{function}` needs an item. {crash.origin(within[0])}",
            f"Should {name} be empty here? If so, what should happen?",
            "An empty value has no items, so that case has to be settled before any is asked for.",
            mistake="missing_empty_case",
            blames=(within[0],),
        )
    if not (seeks and node.args and (sought := crash.value(node.args[0]))):
        return None
    role = "index " * ("IndexError" in crash.failure.classes)
    return crash.observed(
        f"What do you expect {name} to hold when `{function}` looks in it?",
        f"{name} is {shown(items)}, which has no {role}{shown(sought)}.",
        "Should it be there? If not, what should happen?",
        f"`{function}` fails if it does not find what it is asked for, so that must be sure first.",
        blames=(within[0], node.args[0]),
    )


def any_error(crash: Crash) -> Observation | None:
    """The values that the failing step had."""
    node, run = crash.node, crash.run
    inputs = [node.iter] if isinstance(node, ast.For) else parts(node)
    state = run.state(crash.step, inputs)
    idea = "Find which of these values the step cannot take, and where that value comes from."
    if "changed size" in crash.message:
        idea = "A dictionary or a set must not grow or shrink while a loop goes over it."
    elif isinstance(node, ast.Raise) and (earlier := crash.step.call.steps[-2:-1]):
        test = getattr(earlier[0].node, "test", None)
        state = run.state(earlier[0], [*parts(test), test]) if test else state
        idea = "The program raises this itself. Check whether it should, for these values."
    if not state:
        return None
    asked = listed(map(run.code, inputs[:2]))
    prediction = asked and f"What do you expect {asked} to be?"
    return crash.observed(
        prediction, f"At that moment, {state}.", "Is that what you meant?", idea, blames=(*inputs,)
    )
