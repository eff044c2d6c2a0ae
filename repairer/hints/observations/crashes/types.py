"""A value of the wrong type for what is done with it."""

import ast
import re

from repairer.analysis.names import BUILTINS
from repairer.hints.observations import experiments
from repairer.hints.observations.base import Observation, kind_of, shown
from repairer.hints.observations.crashes.arguments import wrong_arguments
from repairer.hints.observations.crashes.site import Crash
from repairer.hints.recording import Value
from repairer.source.program import called_method, called_name

_COLLECTIONS = ("list", "tuple", "set", "dict")


def type_error(crash: Crash) -> Observation | None:
    node = crash.node
    if isinstance(node, ast.Call) and "not callable" in crash.message:
        return _not_callable(crash, node)
    if isinstance(node, ast.Call) and (found := wrong_arguments(crash, node)):
        return found
    if isinstance(node, ast.Call) and called_method(node) == "join" and "item" in crash.message:
        return _joined(crash, node)
    operands = _operands(node)
    for one in operands:
        if (value := crash.value(one)) and value.text == "None" and "NoneType" in crash.message:
            return none_used(crash, one)
    if subscript := crash.at(ast.Subscript) if "unsupported operand" not in crash.message else None:
        return _indexing(crash, subscript)
    if isinstance(node, ast.BinOp | ast.Compare | ast.AugAssign):
        return _two_types(crash, *operands[:2])
    return _one_type(crash, operands)


def _one_type(crash: Crash, operands: list[ast.expr]) -> Observation | None:
    node = crash.node
    named = [x for x in operands if (v := crash.value(x)) and v.type in crash.message]
    if not named:
        return None
    culprit, code = named[0], crash.run.code(named[0])
    cannot = f"{crash.run.code(node.func)} cannot take" if isinstance(node, ast.Call) else ""
    idea = f"How could you get a value of the type that is needed from {code}?"
    if "not iterable" in crash.message or "non-iterable" in crash.message:
        cannot = "has no items to go through"
        idea = (
            "A loop needs something with items, such as a list or a range of numbers. Which"
            " values did you mean to go through, and what would give you those?"
        )
    elif "unhashable" in crash.message:
        cannot = "cannot be a key of a dictionary, or an item of a set"
        idea = (
            "Those must be values that cannot change. Which type could hold the same, and"
            " not change?"
        )
    elif isinstance(node, ast.UnaryOp):
        cannot, idea = "can have no sign", "Only a number can be made negative. Which did you mean?"
    elif "as an integer" in crash.message:
        idea = f"Only a whole number will do there. What made {code} something else?"
    return crash.observed(
        f"Read the error message. What does it tell you about {code}?",
        f"{crash.typed(culprit)}{cannot and ', which ' + cannot}. {crash.origin(culprit)}",
        "Which type did you mean it to have?",
        idea,
        cause=crash.cause(culprit),
        experiment="" if "iterable" in crash.message else None,
        blames=(culprit,),
    )


def _operands(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.Call):
        return [*node.args, *(one.value for one in node.keywords)]
    if isinstance(node, ast.For):
        return [node.iter]
    children = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    inner = [one.value for one in children if isinstance(one, ast.Subscript)]
    return children + inner + [one.iter for one in getattr(node, "generators", ())]


def none_used(crash: Crash, node: ast.expr) -> Observation:
    code, cause, maker = crash.run.code(node), crash.cause(node), crash.maker(node)
    source = getattr(maker.node, "value", None) if maker else node
    giver = crash.run.code(source) if isinstance(source, ast.Call) else ""
    question = "What did you mean that call to give back?" if giver else "What should it be?"
    mistake, idea = (
        "",
        f"None stands for no value at all. In which case does {code} end up without one, and what"
        " should it be then?",
    )
    if "changes what it is given" in cause:
        mistake = "in_place_result"
        idea = "After that call in your own program, where is the list that you want?"
    elif "no such key" in cause:
        idea = (
            "`get` gives None for a key that is not there yet. Which value do you want in that"
            " case, and how could you supply it?"
        )
    elif "no `return`" in cause:
        question = "Which line of that function was meant to give a value back?"
        mistake, idea = (
            "missing_return",
            "A function gives back None unless it reaches a `return`, whatever it prints or works"
            " out. What should yours hand back, and where?",
        )
    return crash.observed(
        "`NoneType` is the type of None. Which of your values could be None?",
        f"{code} is None. {crash.origin(node).replace(f'{code} got', 'It got')}",
        question,
        idea,
        mistake=mistake,
        blames=(node,),
        cause=cause,
        experiment=experiments.APPEND if cause.startswith("`append`") else None,
    )


def _two_types(crash: Crash, left: ast.expr, right: ast.expr) -> Observation:
    kinds = {side: value.type for side in (left, right) if (value := crash.value(side))}
    variable = [side for side in kinds if not isinstance(side, ast.Constant)]
    variable.sort(key=lambda x: (not crash.origin(x), isinstance(x, ast.BinOp), kinds[x] != "str"))
    origin = crash.origin(variable[0]) if variable else ""
    cause, experiment = crash.cause(variable[0]) if variable else "", None
    question = "Can Python combine values of those two types?"
    idea = "Python does not convert one type into another by itself. Which type should both be?"
    mistake, is_proof = "missing_conversion", False
    if "`input`" in cause:
        mistake, idea = "input_not_converted", ""
    elif "concatenate str" in crash.message and kinds.get(right) in ("int", "float"):
        question, experiment = "What can `+` do with one of each?", ""
        cause, origin = f"{origin} {cause}".strip(), ""  # the line that made it is mostly right
        idea = (
            "`+` joins two strings, or adds two numbers. Which do you want here, and which of the"
            " two values is not ready for it?"
        )
    elif "The loop on" in origin and _loops_over_a_dictionary(crash, variable[0]):
        question, mistake = "Which part of the dictionary is that?", "wrong_range"
        is_proof = True
        idea, experiment = (
            "Which part of the dictionary does your calculation need?",
            experiments.KEYS_LOOPED,
        )
    elif {*kinds.values()} & {"function", "method", "builtin_function_or_method"}:
        mistake, idea = "not_called", "What makes Python run a function, and not just name it?"
    elif {*kinds.values()} & {*_COLLECTIONS}:
        mistake, idea = "wrong_container", "Which kind of collection should both sides be?"
        if len({*kinds.values()}) == 1 or not {*kinds.values()} <= {*_COLLECTIONS}:
            mistake = "item_for_list" if isinstance(getattr(crash.node, "op", 0), ast.Add) else ""
            idea = "Did you mean the whole collection, one of its items, or its length?"
            if mistake and kinds.get(left) == "list":
                idea = (
                    "`+` joins a list only to another list. How can you add one item to"
                    f" {crash.run.code(left)}?"
                )
                experiment = ""
    asked = crash.run.code(variable[0]) if variable else ""
    return crash.observed(
        asked
        and f"Read the error message. Which types does it name, and which of them is {asked}?",
        f"{crash.typed(left)}, and {crash.typed(right)}. {origin}",
        question,
        idea,
        mistake=mistake,
        blames=(left, right),
        cause=cause,
        experiment=experiment,
        is_proof=is_proof,
    )


def _loops_over_a_dictionary(crash: Crash, node: ast.expr) -> bool:
    step = crash.maker(node)
    source = step.loop.head.value(getattr(step.node, "iter", None)) if step and step.loop else None
    return source is not None and source.type == "dict"


def _indexing(crash: Crash, node: ast.Subscript) -> Observation | None:
    culprit, mistake, experiment = node.value, "", None
    if "item assignment" in crash.message or "item deletion" in crash.message:
        owner, code = crash.value(culprit), crash.run.code(culprit)
        kind = kind_of(owner) if owner else "such a value"
        facts = f"{crash.typed(culprit)}, and the line tries to change one of its items."
        question = f"Can {kind} be changed in place, as a list can?"
        idea = (
            f"{kind.capitalize()} stays as it was made. Which pieces of {code} belong in the"
            " answer, and how could you build a new one from them?"
        )
        mistake, experiment = "wrong_container", ""
    elif "not subscriptable" in crash.message:
        facts = f"{crash.typed(culprit)}, which has no items to look up. {crash.origin(culprit)}"
        idea = (
            "Square brackets pick an item out of a list, a string or a dictionary. Did you mean"
            f" {crash.run.code(culprit)} to be one of those, or did you mean other brackets?"
        )
        question, mistake = "What are the square brackets meant to do?", "wrong_brackets"
    else:
        bounds = [x for x in ast.iter_child_nodes(node.slice) if isinstance(x, ast.expr)]
        odd = (x for x in bounds if (value := crash.value(x)) and value.type != "int")
        culprit = next(odd, node.slice) if isinstance(node.slice, ast.Slice) else node.slice
        owner = crash.value(node.value)
        if owner is None:
            return None
        role = "a key" if owner.type == "dict" else "an index"
        facts = f"{crash.typed(culprit)}, which cannot be {role} of {kind_of(owner)}."
        facts += f" {crash.origin(culprit)}"
        question = f"What type must {role} be?"
        idea = f"Did you mean {crash.run.code(culprit)} as a position? How could you get one?"
        if owner.type == "dict":
            idea = "A key must be a value that cannot change. Which type would do?"
        elif "not float" in crash.message:
            idea, experiment = "How could you get a whole number there?", experiments.DIVISION_TYPE
    prediction = f"Read the error message. What does it tell you about {crash.run.code(culprit)}?"
    found = crash.observed(
        prediction, facts, question, idea, mistake=mistake, blames=(culprit,), node=node
    )
    is_proof = mistake == "wrong_container" and bool(
        {"'str'", "'tuple'"} & {*crash.message.split()}
    )
    return found._replace(experiment=experiment, is_proof=is_proof)


def _not_callable(crash: Crash, node: ast.Call) -> Observation:
    code, value = crash.run.code(node.func), crash.value(node.func)
    facts = f"The brackets call {code}, but {crash.typed(node.func)}. {crash.origin(node.func)}"
    question, mistake = "What are the brackets meant to do?", "wrong_brackets"
    idea, cause = (
        "Round brackets straight after a value ask Python to call it as a function. Which"
        " operation did you mean there, and how does Python write it?",
        "",
    )
    if called_name(node) in {*BUILTINS, *crash.run.program.functions}:
        which = "Python's built-in function" if called_name(node) in BUILTINS else "your function"
        cause = f"That hides {which} of the same name."
        maker = crash.maker(node.func)
        where = f" since {crash.run.line(maker.node)}" if maker else ""
        facts = (
            f"The brackets call {code}, which has been"
            f" {shown(value) if value else 'a value'}{where}."
        )
        question, mistake = f"What did {code} mean before that?", "shadowed_builtin"
        idea = f"{code} is also the name of {which}. Can one name stand for both at once?"
    elif value and value.length is not None and node.args:
        idea = "Round brackets call a function. Which kind of brackets looks up an item?"
    elif called_method(node):
        idea = (
            f"Round brackets are for calling a method, and {code} holds a plain value. How do you"
            " read a value without calling it? If you meant a method, can one name be both?"
        )
    return crash.observed(
        f"The error says that something cannot be called. What does {code} stand for at that"
        " moment?",
        facts,
        question,
        idea,
        mistake=mistake,
        blames=(node.func,),
        experiment="",
        cause=cause,
    )


def _joined(crash: Crash, node: ast.Call) -> Observation | None:
    found = re.search(r"item (\d+): .* (\w+) found", crash.message)
    if not (found and node.args):
        return None
    items, kind = node.args[0], kind_of(Value("", found[2]))
    return crash.observed(
        f"What type do you expect each item of {crash.run.code(items)} to have?",
        f"{crash.run.state(crash.step, [items]) or 'The list is joined'}, and its item at index"
        f" {found[1]} is {kind}.",
        "What type does the error say that `join` expected?",
        "Unlike `print`, `join` does not turn things into text for you. Where in your program"
        " could each item be made into a string?",
        experiment="",
        mistake="missing_conversion",
        blames=(items,),
    )
