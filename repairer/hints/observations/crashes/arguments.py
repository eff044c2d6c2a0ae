"""A call that does not fit the parameters of its function."""

import ast
import re
from collections.abc import Callable

from repairer.hints.observations.base import Observation, Weight, counted, listed
from repairer.hints.observations.crashes.site import Crash
from repairer.source.program import Function, Program

_ARGUMENTS = re.compile(r"positional argument|takes no arguments|keyword argument|multiple values")
_ARITY = re.compile(r"(?:takes|expected) ([a-z ]*\w+ arguments?)\b")
_CALLED = re.compile(r"(?:[\w<>]+\.)*?(?:(\w+)\.)?(\w+)\(\)")
_WHICH_IS_WHICH = "Which argument goes to which parameter?"


def wrong_arguments(crash: Crash, node: ast.Call) -> Observation | None:
    run, arity = crash.run, _ARITY.search(crash.message)
    if not (arity or _ARGUMENTS.search(crash.message)):
        return None
    given = f"This call gives {counted(len(node.args) + len(node.keywords), 'argument')}"
    if function := function_named_in(run.program, crash.message):
        found = misfit(run.program, function, given, run.name_line)
        owner = getattr(node.func, "value", None)
        is_class = (value := crash.value(owner)) and value.type in ("type", "ABCMeta")
        if owner and is_class and "argument: 'self'" in crash.message:
            found = found._replace(
                prediction=f"What kind of thing do you expect {run.code(owner)} to be?",
                facts=f"{run.code(owner)} is a class, not an object. {crash.origin(owner)}",
                question="Which object did you mean the method to work on?",
                idea="A class is only the plan for its objects. How do you make an object from"
                " it, to call the method on?",
                is_proof=True,
                mistake="not_called",
                experiment="",
            )
        elif owner and node.args[:1] and ast.dump(owner) == ast.dump(node.args[0]):
            found = found._replace(
                question="Python counts one more. What could that extra value be?",
                idea="Python passes what stands before the dot as the first argument, by itself."
                f" How many times does {run.code(node)} then pass {run.code(owner)}?",
                experiment="",
            )
        return found._replace(node=node, related=(function,))
    code = run.code(node.func)
    return crash.observed(
        f"How many values do you expect {code} to take?",
        f"{given}. Python says that {code} takes {arity[1] if arity else 'others'}.",
        _WHICH_IS_WHICH,
        f"`help` lists the parameters of a function. Which does {code} have?",
        mistake="wrong_arguments",
    )


def function_named_in(program: Program, message: str) -> Function | None:
    """Of several methods with one name, that of the class which the message names."""
    called = _CALLED.match(message)
    if called is None:
        return None
    own = [n for n in program.statements if isinstance(n, Function) and n.name == called[2]]
    own.sort(key=lambda one: getattr(program.parent[one], "name", None) != called[1])
    return next(iter(own), None)


def misfit(
    program: Program, function: Function, given: str, name_line: Callable[[int], str]
) -> Observation:
    """`given` says what the call gives."""
    names = [f"`{one.arg}`" for one in (*function.args.posonlyargs, *function.args.args)]
    is_method = isinstance(program.parent[function], ast.ClassDef) and not function.decorator_list
    lacks_self = is_method and names[:1] != ["`self`"]
    question = _WHICH_IS_WHICH
    idea = "A call needs one argument for each parameter. What has to change for the two to fit?"
    if lacks_self:
        question = "Python counts one more. What could that extra value be?"
        idea = (
            f"A method is also given the object before the dot. Set the `def` of `{function.name}`"
            " beside that of a method that works. How do they differ?"
        )
    parameters = listed(names) or "no parameters"
    return Observation(
        function,
        f"Read the error message. How many values does `{function.name}` take, and how many does"
        " it get?",
        f"{given}, and the `def` on {name_line(function.lineno)} has {parameters}.",
        question,
        idea,
        "missing_self" if lacks_self else "wrong_arguments",
        Weight.CERTAIN,
        is_proof=lacks_self,
        cause="Python adds the object itself, as the first argument." * is_method,
    )
