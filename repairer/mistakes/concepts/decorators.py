"""Mistakes in functions that wrap other functions."""

import ast
import re

from repairer.analysis import names
from repairer.mistakes.definition_edits import parameter_span
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind
from repairer.mistakes.shapes import is_known
from repairer.source.edits import Edit, combine
from repairer.source.program import Function, Program, called_name


def _wrapped(program: Program, wrapper: Function) -> ast.Call | None:
    """The call that an inner function makes of the function that its outer one was given."""
    outer = program.scope_of(wrapper)
    given = names.variables(program.within(outer.args)) if isinstance(outer, Function) else []
    found = (node for node in program.within(wrapper) if isinstance(node, ast.Call))
    return next((call for call in found if called_name(call) in given), None)


WRAPPER_NOT_RETURNED = MistakeKind(
    "wrapper_not_returned",
    "A decorator does not hand back its inner function",
    question="What takes the place of a function once it is decorated?",
    change="What does your decorator give back at {line}, and can that be called later?",
    experiment="Try `abs` and `abs(-2)`. Which of the two is a function?",
)


@WRAPPER_NOT_RETURNED.fix("def twice(f):\n  def inner():\n    f()\n  return inner«()|»")
def return_it(node: ast.FunctionDef, site: Site) -> Edits:
    program, last = site.program, node.body[-1]
    for inner in (step for step in node.body if isinstance(step, Function)):
        if isinstance(last, ast.Return):
            is_called = last.value is not None and called_name(last.value) == inner.name
            cost = 0.5 if _wrapped(program, inner) else 2.5 if is_called else 4
            yield program.replace(last, f"return {inner.name}"), cost
        else:
            yield site.append(node, f"return {inner.name}"), 0.5


ARGUMENTS_NOT_PASSED_ON = MistakeKind(
    "arguments_not_passed_on",
    "A wrapper does not take, or does not pass on, all of its function's arguments",
    question="With which arguments may the decorated function be called, and where do they go?",
    change="How could the wrapper at {line} take any arguments, and pass them all on?",
    experiment="Try `print((1, 2))` and `print(*(1, 2))`. What does the star do?",
)


@ARGUMENTS_NOT_PASSED_ON.fix(
    "def log(f):\n  def inner(*args«|, **kwargs»):\n    return f(*args«|, **kwargs»)"
)
def pass_everything(node: ast.FunctionDef, site: Site) -> Edits:
    program = site.program
    if not (call := _wrapped(program, node)):
        return
    given = node.args
    rest = f"*{given.vararg.arg if given.vararg else 'args'}"
    named = f"**{given.kwarg.arg if given.kwarg else 'kwargs'}"
    everything = ", ".join([*(parameter.arg for parameter in given.args), rest, named])
    edits = [program.replace(call, f"{called_name(call)}({everything})")]
    if not (given.vararg and given.kwarg):
        edits.append(Edit(*parameter_span(program, node), everything))
    # A call that works values out is there for something else than handing arguments on.
    hands_on = not any(isinstance(one, ast.Call) for one in program.within(call)[1:])
    cost = 0.6 if site.raised("TypeError") else 2
    yield combine(program.source, edits), cost if hands_on else 3


MISSING_WRAPS = MistakeKind(
    "missing_wraps",
    "A wrapper hides the name and the docstring of its function",
    question="After decorating, whose name and docstring does the function have?",
    change=(
        "How can the wrapper at {line} take on the name and docstring of the function that it"
        " wraps?"
    ),
)


@MISSING_WRAPS.fix(
    "«|from functools import wraps\n»def log(f):\n«|  @wraps(f)\n»  def inner():\n    return f()"
)
def add_wraps(node: ast.FunctionDef, site: Site) -> Edits:
    program = site.program
    if (call := _wrapped(program, node)) and node in program.places and not node.decorator_list:
        edits = [program.insert(*program.places[node], f"@wraps({called_name(call)})")]
        if not is_known(program, "wraps"):
            edits.append(site.importing(node, "from functools import wraps"))
        is_asked = re.search("__(name|doc|wrapped)__", site.test_text)
        yield combine(program.source, edits), 0.6 if is_asked else 4


@MISSING_WRAPS.fix("def log(f):\n  @wraps«|(f)»\n  def inner():\n    return f()")
def name_the_wrapped(node: ast.FunctionDef, site: Site) -> Edits:
    program = site.program
    for mark in node.decorator_list:
        name = program.text(mark).removesuffix("()")
        if name.endswith("wraps") and (call := _wrapped(program, node)):
            yield program.replace(mark, f"{name}({called_name(call)})"), 0.2
