"""A value of the right type that cannot be used, and a recursion that does not end."""

import ast
from collections import Counter

from repairer.analysis.classes import class_of
from repairer.hints.observations import experiments
from repairer.hints.observations.base import (
    Observation,
    call_text,
    counted,
    listed,
    shown,
    variables_in,
)
from repairer.hints.observations.crashes.site import Crash
from repairer.hints.observations.operands import parts
from repairer.source.program import called_method, called_name

_CALLS_SHOWN = 4
# Enough for a small count to be seen running past its end.
_BRIEF_CALLS_SHOWN, _LONGEST_BRIEF_CALL = 7, 20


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
        "Did you mean that to be 0 here?",
        "Nothing can be divided by 0. What should the answer be in this case, and how could your"
        " program notice it in time?",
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
        if value.type == "dict" and isinstance(node, ast.For):
            return crash.observed(
                f"What do you expect to go into {run.code(target)} on the first pass?",
                f"{run.code(target)} needs {names} values at a time from {shown(value)}.",
                "What would the first pass be given, if the loop had just one name?",
                "Which method of a dictionary gives each key together with its value?",
                blames=(source,),
                experiment=experiments.KEYS_LOOPED,
            )
        size = f", with {counted(value.length, 'item')}" * isinstance(node, ast.Assign)
        return crash.observed(
            f"What do you expect to go into {run.code(target)}?",
            f"{run.code(target)} needs {names} values at a time, and {run.code(source)} is"
            f" {shown(value)}{size}.",
            "Which value goes to which name?",
            "Python needs exactly one value for each name. Should there be another number of"
            " names, or of values?",
            blames=(source,),
        )
    if isinstance(node, ast.Call) and called_name(node) in ("int", "float") and node.args:
        text = crash.value(node.args[0])
        if text is None:
            return None
        wanted = "one whole number" if called_name(node) == "int" else "one number"
        idea = (
            "Only text that spells a number can be converted. What should your program do with"
            " other text, and how could it notice such text?"
        )
        if "." in text.text and called_name(node) == "int":
            idea = (
                "`int` reads only whole numbers. Which type can hold a number with a decimal"
                " point, and how do you convert to it?"
            )
        is_several = " " in text.text.strip("' ")
        if is_several:
            idea = "How could you take a line with several values apart, before you convert them?"
        return crash.observed(
            f"What do you expect {run.code(node)} to make of the text that it gets?",
            f"`{called_name(node)}` is given {shown(text)}, which is not {wanted}."
            f" {crash.origin(node.args[0]) * isinstance(node.args[0], ast.Name)}",
            "What did you mean to happen with such text?",
            idea,
            mistake="wrong_conversion",
            experiment="",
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
    is_brief = not again and len(texts[0]) <= _LONGEST_BRIEF_CALL
    count = _BRIEF_CALLS_SHOWN if is_brief else _CALLS_SHOWN - (again == 1)
    calls = ", ".join(texts[first : first + count])
    tests = [step.node for step in chain[-2].steps if isinstance(step.node, ast.If)]
    stops = listed(run.code(one.test) for one in tests[:2])
    idea = ""
    method, owner = chain[0].name, class_of(run.program, chain[-1].caller.node)
    if not tests and owner and method in owner.inherited_methods:
        idea = (
            f"Through `self`, Python finds this class's own `{method}` first. How can you ask for"
            " the parent's instead?"
        )
    elif tests and again == 1:
        idea = (
            "A recursion gets nearer to its end with each call. Which smaller problem would help"
            " with this one, and which do you pass on?"
        )
    elif tests:
        idea = (
            "At which of these calls should the recursion end? What does your check make of that"
            " one?"
        )
    found = crash.observed(
        f"Write down the first few calls that {texts[0]} leads to. Which one should be the last?",
        f"The calls go {calls}, and so on.",
        f"What is {stops} in each of them?" if stops else "Does any line of yours make them stop?",
        idea,
        mistake="missing_base_case",
        node=chain[-1].caller.node,
        cause="The same arguments come round again." * bool(again),
        experiment="",
        is_proof=not tests and again != 1,
    )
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
            f"Did you mean {name} to be empty here?",
            f"What should the answer be when {name} is empty, and how could you notice that"
            " in time?",
            mistake="missing_empty_case",
            blames=(within[0],),
        )
    if not (seeks and node.args and (sought := crash.value(node.args[0]))):
        return None
    if function == "remove" and sought.type == "int" and 0 <= int(sought.text) < items.length:
        return crash.observed(
            f"Which item do you expect {run.code(node)} to take out?",
            f"`remove` looks in {shown(items)} for an item that equals {sought.text}, and finds"
            " none.",
            f"Did you mean {sought.text} as an item, or as a position?",
            "`remove` goes by value, not by position. If you meant a position, which other way of"
            " taking an item out goes by that? If not, how could you check first that it is"
            " there?",
            blames=(within[0], node.args[0]),
            experiment="",
        )
    role = "index " * ("IndexError" in crash.failure.classes)
    return crash.observed(
        f"What do you expect {name} to hold when `{function}` looks in it?",
        f"{name} is {shown(items)}, which has no {role}{shown(sought)}.",
        "Did you mean it to be there?",
        f"How could you find out whether it is there, before `{function}` looks for it?",
        blames=(within[0], node.args[0]),
    )


def changed_size(crash: Crash) -> Observation | None:
    run = crash.run
    for loop in reversed(run.recording.loops) if "changed size" in crash.message else ():
        names = variables_in(getattr(loop.node, "iter", loop.node), loop.head)
        changes = ((step, name) for step in loop.steps for name in names if name in step.changed)
        for step, name in changes:
            found = crash.observed(
                f"What do you expect your loop to do next, once `{name}` has changed?",
                f"{run.line(step.node)} takes `{name}` from {shown(step.before[name])} to"
                f" {shown(step.after[name])}, while the loop is still going through it.",
                "Is it safe to add or take away items in the middle of that?",
                f"A loop loses its place if `{name}` changes size under it. How could you go"
                " through one collection, and change a separate one?",
                mistake="changed_while_looping",
                node=loop.node,
                is_proof=True,
            )
            return found._replace(related=(step.node,))
    return None


def any_error(crash: Crash) -> Observation | None:
    """The values that the failing step had."""
    node, run = crash.node, crash.run
    inputs = [node.iter] if isinstance(node, ast.For) else parts(node)
    state = run.state(crash.step, inputs)
    idea = "Which of these values can the step not take, and where does it come from?"
    if isinstance(node, ast.Raise) and (earlier := crash.step.call.steps[-2:-1]):
        test = getattr(earlier[0].node, "test", None)
        state = run.state(earlier[0], [*parts(test), test]) if test else state
        idea = "The program raises this itself. For which values does the task want that?"
    if not state:
        return None
    asked = listed(map(run.code, inputs[:2]))
    prediction = asked and f"What do you expect {asked} to be?"
    question = "Is that what you meant?"
    return crash.observed(
        prediction, f"At that moment, {state}.", question, idea, blames=(*inputs,)
    )
