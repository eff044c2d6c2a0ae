"""A value of the wrong type for what is done with it."""

import ast
import re

from repairer.analysis.names import BUILTINS
from repairer.hints.observations.base import Observation, counted, kind_of, listed
from repairer.hints.observations.crashes.site import Crash
from repairer.hints.recording import Value
from repairer.source.program import Function, called_method, called_name

_ARGUMENTS = re.compile(r"positional argument|takes no arguments|keyword argument|multiple values")
_ARITY = re.compile(r"(?:takes|expected) ([a-z ]*\w+ arguments?)\b")
_COLLECTIONS = ("list", "tuple", "set", "dict")


def type_error(crash: Crash) -> Observation | None:
    node = crash.node
    if isinstance(node, ast.Call) and "not callable" in crash.message:
        return _not_callable(crash, node)
    if isinstance(node, ast.Call) and (_ARGUMENTS.search(crash.message) or _arity(crash)):
        return _arguments(crash, node)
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
    idea = "Check what type is needed there, and where this value was given another."
    if "not iterable" in crash.message or "non-iterable" in crash.message:
        cannot, idea = "has no items to go through", "Only a collection, or a range, has items."
    elif "unhashable" in crash.message:
        cannot = "cannot be a key of a dictionary, or an item of a set"
        idea = "Those must be values that cannot change, such as numbers, strings and tuples."
    elif isinstance(node, ast.UnaryOp):
        cannot, idea = "can have no sign", "Only a number can be made negative."
    elif "as an integer" in crash.message:
        idea = "Only a whole number will do there. `/` gives a float, and `input` a string."
    return crash.observed(
        f"What type of value do you expect {code} to be?",
        f"{crash.typed(culprit)}{cannot and ', which ' + cannot}. {crash.origin(culprit)}",
        "What is needed there?",
        idea,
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
    code, origin = crash.run.code(node), crash.origin(node)
    mistake, idea = "", "None stands for no value at all. Go back to where it came from."
    if "changes what it is given" in origin:
        mistake = "in_place_result"
        idea = "A method that changes a list in place does not also give the list back."
    elif "no `return`" in origin:
        mistake, idea = "missing_return", "A function that ends with no `return` gives back None."
    return crash.observed(
        f"What do you expect {code} to hold?",
        f"{code} is None. {origin}",
        "What did you mean it to be?",
        idea,
        mistake=mistake,
        blames=(node,),
    )


def _two_types(crash: Crash, left: ast.expr, right: ast.expr) -> Observation:
    kinds = {side: value.type for side in (left, right) if (value := crash.value(side))}
    variable = [side for side in kinds if not isinstance(side, ast.Constant)]
    variable.sort(key=lambda x: (not crash.origin(x), isinstance(x, ast.BinOp), kinds[x] != "str"))
    origin = crash.origin(variable[0]) if variable else ""
    question, mistake = "Can this operator work on those two types?", "missing_conversion"
    idea = "Python does not turn one type into another by itself. One side has to be converted."
    if "`input`" in origin:
        mistake, idea = "input_not_converted", "Typed digits are text until they are converted."
    elif "The loop on" in origin and _loops_over_a_dictionary(crash, variable[0]):
        question, mistake = "Which part of the dictionary is that?", ""
        idea = "A `for` over a dictionary gives its keys. The values have to be asked for."
    elif {*kinds.values()} & {"function", "method", "builtin_function_or_method"}:
        mistake, idea = "not_called", "Naming a function does not run it. Only a call does."
    elif {*kinds.values()} & {*_COLLECTIONS}:
        mistake, idea = "wrong_container", "Two kinds of collection do not mix."
        if not {*kinds.values()} <= {*_COLLECTIONS}:
            mistake = "item_for_list" if isinstance(getattr(crash.node, "op", 0), ast.Add) else ""
            idea = "A collection is not the same as one of its items, or as its length."
    asked = crash.run.code(variable[0]) if variable else ""
    return crash.observed(
        asked and f"What type of value do you expect {asked} to be?",
        f"{crash.typed(left)}, and {crash.typed(right)}. {origin}",
        question,
        idea,
        mistake=mistake,
        blames=(left, right),
    )


def _loops_over_a_dictionary(crash: Crash, node: ast.expr) -> bool:
    step = crash.maker(node)
    source = step.loop.head.value(getattr(step.node, "iter", None)) if step and step.loop else None
    return source is not None and source.type == "dict"


def _indexing(crash: Crash, node: ast.Subscript) -> Observation | None:
    culprit, question, mistake = node.value, "What can be done with that type?", ""
    if "item assignment" in crash.message or "item deletion" in crash.message:
        facts = f"{crash.typed(culprit)}, whose items cannot be changed."
        idea = "A string or a tuple never changes. A new one has to be built from its parts."
    elif "not subscriptable" in crash.message:
        facts = f"{crash.typed(culprit)}, which has no items to look up. {crash.origin(culprit)}"
        idea = "Square brackets look up an item in a collection. Round ones call a function."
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
        idea = "An index is a whole number. `/` gives a float, and a `for` over a list its items."
        idea = "A key must be a value that cannot change." if owner.type == "dict" else idea
    prediction = f"What type of value do you expect {crash.run.code(culprit)} to be?"
    return crash.observed(
        prediction, facts, question, idea, mistake=mistake, blames=(culprit,), node=node
    )


def _not_callable(crash: Crash, node: ast.Call) -> Observation:
    code, value = crash.run.code(node.func), crash.value(node.func)
    facts = f"The brackets call {code}, but {crash.typed(node.func)}. {crash.origin(node.func)}"
    question, mistake = "What are the brackets meant to do?", "wrong_brackets"
    idea = "Round brackets after a value call it. Multiplying needs its operator written out."
    if called_name(node) in {*BUILTINS, *crash.run.program.functions}:
        which = "Python's built-in function" if called_name(node) in BUILTINS else "your function"
        facts += f" That hides {which} of the same name."
        question, mistake = "Can one name mean both?", "shadowed_builtin"
        idea = "A name means one thing at a time, so a variable needs a name of its own."
    elif value and value.length is not None:
        idea = "Round brackets call a function. Looking up an item takes another kind."
    elif called_method(node):
        idea = "An attribute or a property is a value, and needs no call. It also hides a method."
    return crash.observed(
        f"What do you expect the name {code} to stand for?",
        facts,
        question,
        idea,
        mistake=mistake,
        blames=(node.func,),
    )


def _joined(crash: Crash, node: ast.Call) -> Observation | None:
    found = re.search(r"item (\d+): .* (\w+) found", crash.message)
    if not (found and node.args):
        return None
    items, kind = node.args[0], kind_of(Value("", found[2]))
    return crash.observed(
        f"What type do you expect each item of {crash.run.code(items)} to have?",
        f"{crash.typed(items)}, and its item at index {found[1]} is {kind}.",
        "What can be joined into one text?",
        "`join` takes only strings, and converts nothing by itself.",
        mistake="missing_conversion",
        blames=(items,),
    )


def _arity(crash: Crash) -> str:
    found = _ARITY.search(crash.message)
    return found[1] if found else ""


def _arguments(crash: Crash, node: ast.Call) -> Observation:
    run, called = crash.run, re.match(r"(?:[\w<>]+\.)*(\w+)\(\)", crash.message)
    own = (n for n in run.program.statements if isinstance(n, Function))
    function = next((n for n in own if called and n.name == called[1]), None)
    given = counted(len(node.args) + len(node.keywords), "argument")
    question = "Which argument goes to which parameter?"
    if function is None:
        code = run.code(node.func)
        return crash.observed(
            f"How many values do you expect {code} to take?",
            f"This call gives {given}. Python says that {code} takes {_arity(crash) or 'others'}.",
            question,
            "Each function takes its own arguments, in its own order. `help` lists them.",
            mistake="wrong_arguments",
        )
    names = [f"`{one.arg}`" for one in (*function.args.posonlyargs, *function.args.args)]
    is_method = isinstance(run.program.parent[function], ast.ClassDef)
    facts = (
        f"This call gives {given}{', and Python adds the object itself' * is_method}."
        f" The `def` on {run.line(function)} has {listed(names) or 'no parameters'}."
    )
    idea = "A call has to give one argument for each parameter, in the same order."
    idea += " A method's first parameter takes the object." * is_method
    prediction = f"How many values do you expect `{function.name}` to be given?"
    found = crash.observed(prediction, facts, question, idea, mistake="wrong_arguments")
    return found._replace(related=(function,))
