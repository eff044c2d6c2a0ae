"""Mistakes in what a function gives back."""

import ast
import itertools
import re
from collections.abc import Iterator

from repairer.analysis import names
from repairer.analysis.calls import functions, qualified_name
from repairer.analysis.classes import last_name, self_name
from repairer.analysis.scopes import scope_inside
from repairer.analysis.stubs import is_stub
from repairer.analysis.types import CONTAINERS, guess_type
from repairer.mistakes.changed_nodes import Difference
from repairer.mistakes.changed_statements import Change
from repairer.mistakes.evidence import ANYTHING
from repairer.mistakes.fit_expressions import fitting_expressions
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, Example, MistakeKind, Subject
from repairer.mistakes.shapes import (
    gives_a_value,
    is_print,
    same,
)
from repairer.source.edits import Edit, combine
from repairer.source.program import (
    Function,
    called_method,
    called_name,
)
from repairer.source.project import is_project

_NEUTRAL = {
    "int": ["0", "1", "-1"], "float": ["0"], "bool": ["False", "True"], "list": ["[]"],
    "tuple": ["()"], "str": ["''"], "dict": ["{}"], "none": ["None"],
}  # fmt: skip


def _plain_results(node: ast.AST, site: Site) -> dict[str, float]:
    """What a novice's function might return, given the type that the tests expect."""
    scope = node if isinstance(node, ast.FunctionDef) else site.program.scope_of(node)
    tested = any(c.given.startswith(f"{getattr(scope, 'name', '')}(") for c, _ in site.runs)
    kinds = site.expected_kinds if tested else ANYTHING - {"tuple", "set", "dict"}
    options = {value: 0.3 for kind in sorted(kinds) for value in _NEUTRAL.get(kind, ())}
    options |= dict.fromkeys(site.variables_like(node, kinds), 0.0)
    options.pop(self_name(site.program, node) or "", None)
    if "int" in kinds:
        options |= {f"len({name})": 0.3 for name in site.variables_like(node, CONTAINERS)}
    return options


PRINT_FOR_RETURN = MistakeKind(
    "print_for_return",
    "A result is printed instead of returned",
    question="How does showing a value differ from handing it back to the caller?",
    check="Who sees a printed value, and who needs this one?",
    change="How does a function hand a value to the code that called it?",
    experiment=(
        "Try `got = print(5)` and then `print(got)`. Is showing a value the same as giving it back?"
    ),
    examples=["def f(x):\n  «print(x)|return x»"],
)


@PRINT_FOR_RETURN.fix("def f(x):\n    «print(x)|return x»")
def return_it(node: ast.Expr, site: Site) -> Edits:
    program = site.program
    if called_name(node.value) != "print" or program.scope_of(node) is program.tree:
        return
    for argument in getattr(node.value, "args", ()):
        cost = 0.2 if site.returned_none else 2.5
        yield program.replace(node, f"return {program.text(argument)}"), cost
    yield (
        program.replace(node, "return" + program.text(node).removeprefix("print")),
        0.5 + 2 * (not site.returned_none),
    )


@PRINT_FOR_RETURN.recogniser()
def _(old: ast.Expr, new: ast.Return, found: Difference) -> Subject:
    return is_print(old)


RETURN_FOR_PRINT = MistakeKind(
    "return_for_print",
    "A result is returned instead of printed",
    question="How does handing a value back differ from showing it on the screen?",
    change="Does the task want the result of {line} handed back, or shown?",
    experiment="Define `def two(): return 2`, and try `got = two()`. What shows on the screen?",
    examples=["def f(x):\n  «return x|print(x)»"],
)


@RETURN_FOR_PRINT.fix("def f(x):\n    «return x|print(x)»")
def print_it(node: ast.Return, site: Site) -> Edits:
    if node.value is not None:
        text = f"print({site.program.text(node.value)})"
        yield site.program.replace(node, text), 2.5 if site.is_script else 5
        is_silent = any(actual in ("", "''") for actual, _ in site.answers)
        if is_silent and guess_type(node.value) == "str":
            yield site.program.replace(node, text), 0.8


@RETURN_FOR_PRINT.recogniser()
def _(old: ast.Return, new: ast.Expr, found: Difference) -> Subject:
    return is_print(new)


MISSING_RETURN = MistakeKind(
    "missing_return",
    "A function can end without returning its result",
    question="What does a function give back if it ends without being told what to give?",
    check="What does the caller get back in this case?",
    change="A function that ends without reaching a `return` gives back None. Which value should"
    " yours hand back, and which line could do that?",
    examples=["def f(x):\n  «|return »abs(x)"],
)


@MISSING_RETURN.fix("def f(xs):\n    n = len(xs)\n«|    return n\n»")
def add_return(node: ast.FunctionDef, site: Site) -> Edits:
    program = site.program
    last = node.body[-1]
    if isinstance(last, ast.Return) or last not in program.places:
        return
    block, index = program.places[last]
    if node.name in ("__init__", "__post_init__", "__setitem__"):
        return
    base = 0.7 if site.returned_none or site.raised("TypeError") else 3
    for text, cost in _plain_results(node, site).items():
        yield program.insert(block, index + 1, f"return {text}"), base + cost


@MISSING_RETURN.fix("def f(xs):\n    if not xs:\n        «n =|return» 0\n    return xs[0]")
def return_for_store(node: ast.Assign, site: Site) -> Edits:
    """A branch settles the answer, and then lets the function run on."""
    program = site.program
    parent = program.parent[node]
    ends_branch = isinstance(parent, ast.If) and node in (parent.body[-1], *parent.orelse[-1:])
    if ends_branch and program.scope_of(node) is not program.tree:
        cost = 1 if site.returned_none or site.raised("UnboundLocalError") else 2.4
        yield program.replace(node, f"return {program.text(node.value)}"), cost


@MISSING_RETURN.fix("def f(x):\n    «|return »abs(x)")
def return_the_value(node: ast.Expr, site: Site) -> Edits:
    program = site.program
    if gives_a_value(node.value) and program.scope_of(node) is not program.tree:
        yield (
            program.replace(node, f"return {program.text(node)}"),
            0.7 if site.returned_none else 2,
        )


@MISSING_RETURN.fix(
    "def f(n):\n  if n > 9:\n    «|return »f(n - 1)\n  else:\n    «|return »f(n + 1)"
)
def return_every_result(node: ast.FunctionDef, site: Site) -> Edits:
    steps = (step for step in site.program.within(node) if isinstance(step, ast.Expr))
    own = [step for step in steps if last_name(getattr(step.value, "func", step)) == node.name]
    if len(own) > 1:
        edits = [site.program.replace(step, f"return {site.program.text(step)}") for step in own]
        yield combine(site.program.source, edits), 0.6 if site.returned_none else 2


@MISSING_RETURN.recogniser(1)
def _(old: ast.stmt, new: ast.Return, found: Difference) -> Subject:
    value = getattr(old, "value", None)
    is_other = isinstance(old, ast.Assign | ast.Break | ast.Continue)
    return not is_other and found.text(value) * same(value, new.value)


@MISSING_RETURN.recogniser(1)
def _(change: Change) -> Subject:
    return not change.hunk.old and len(change.new) == 1 and isinstance(change.new[0], ast.Return)


WRONG_RETURN_VALUE = MistakeKind(
    "wrong_return_value",
    "A function returns the wrong value",
    question="For each way out of your function, what should the caller get back?",
    check="What should the caller get back in this case?",
    change=(
        "Work out by hand the simplest input that gets to {line}. What should the function return"
        " for it, and what does that line return?"
    ),
    examples=["def f(x):\n  return «True|False»"],
)


@WRONG_RETURN_VALUE.fix("def f(x):\n    return «0|x»")
def plain_result(node: ast.Return | ast.Pass | ast.Break, site: Site) -> Edits:
    program = site.program
    if program.scope_of(node) is program.tree:
        return
    value = getattr(node, "value", None)
    for text, cost in _plain_results(node, site).items():
        yield program.replace(node, f"return {text}"), cost + (2.3 if value else 2)
    if value is None or "bool" not in site.expected_kinds:
        return
    if not isinstance(value, ast.Constant | ast.Compare):
        yield program.replace(value, f"not {program.atom(value)}"), 3
    for name in site.variables_like(node, frozenset({"int", "list", "tuple"})):
        size = name if "int" in site.kinds_of_name(name) else f"len({name})"
        for test in ("== 1", "== 0", "> 0"):
            yield program.replace(value, f"{size} {test}"), 3
    # The function has collected things, and may be asked whether one of them is there.
    for call in (n for n in program.within(program.scope_of(node)) if isinstance(n, ast.Call)):
        if called_method(call) in ("append", "add") and isinstance(call.func, ast.Attribute):
            for item in (a.id for a in call.args if isinstance(a, ast.Name)):
                yield program.replace(value, f"{item} in {program.text(call.func.value)}"), 2.8


@WRONG_RETURN_VALUE.fix(
    "def area(w, h):\n    return w«| * h»\n",
    ("area(2, 3)", "6"),
    ("area(4, 5)", "20"),
    ("area(1, 7)", "7"),
)
def result_that_fits(node: ast.Return | ast.FunctionDef, site: Site) -> Edits:
    """A small expression over the values in scope that gives every expected result."""
    program = site.program
    function = node if isinstance(node, ast.FunctionDef) else program.scope_of(node)
    prefix = f"{getattr(function, 'name', '')}("
    runs = [(c, t) for c, t in site.runs if c.given.startswith(prefix) and c.expected]
    if isinstance(node, ast.Return):
        runs = [(case, trace) for case, trace in runs if trace.last_line == node.lineno]
    else:
        runs = [(case, trace) for case, trace in runs if trace.outcome.actual == "None"]
    runs = [(case, trace) for case, trace in runs if trace.snapshots]
    if all(trace.outcome.passed for _, trace in runs):
        return
    scopes = [trace.snapshots[-1].values for _, trace in runs]
    own = site.variables(node)
    has_loop = any(isinstance(inner, ast.For | ast.While) for inner in program.within(function))
    given = "|".join(names.variables(program.within(getattr(function, "args", function))))
    for text, size in fitting_expressions(own, scopes, [case.expected for case, _ in runs]):
        if has_loop and re.fullmatch(rf"(sorted|sum|max|min)\(({given})\)|({given})\[::-1\]", text):
            continue  # it would do the whole exercise in the student's place
        cost = 0.8 + size / len(runs)
        if isinstance(node, ast.Return):
            yield program.replace(node, f"return {text}"), cost
        elif node.body[-1] in program.places and not isinstance(node.body[-1], ast.Return):
            block, index = program.places[node.body[-1]]
            first = index if isinstance(node.body[-1], ast.Pass) else index + 1
            yield program.splice(block, first, index + 1, f"return {text}"), cost


@WRONG_RETURN_VALUE.recogniser(9)
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    return found.is_small_change_of("returned")


UNWRITTEN_FUNCTION = MistakeKind(
    "unwritten_function",
    "A function is missing, or is still a stub",
    question="Which functions does the task ask for, and what should each give back?",
    change="{it} has still to be written. Put its steps in words first, then in code.",
    examples=["def f(xs):\n  return«| sum(xs)»"],
)


@UNWRITTEN_FUNCTION.fix(
    "def one():\n  return 1\n«|\n\ndef two(*args):\n  raise NotImplementedError\n»",
    raised="ImportError: cannot import name 'two'",
)
def define_stubs(node: ast.Module, site: Site) -> Edits:
    """One name that the tests cannot import fails them all, and hides the work that is done."""
    program = site.program
    if not (site.unimportable_names and node.body) or is_project(program.source):
        return
    function, step = "def {}(*args):\n{}raise NotImplementedError", program.step
    stubs = (
        ("class {}:\n{}pass" if name[0].isupper() else function).format(name, step)
        for name in site.unimportable_names
    )
    # Annotations may name the classes, so a program that has none of them yet gets them first.
    is_named = not set(site.unimportable_names).isdisjoint(site.read_names)
    definitions = [s for s in node.body if isinstance(s, Function | ast.ClassDef)] or node.body
    code = "\n\n\n".join(stubs)
    if definitions[0] in program.places:
        block, index = program.places[definitions[0 if is_named else -1]]
        code = f"{code}\n\n" if is_named else f"\n\n{code}"
        yield program.insert(block, index + (not is_named), code), 0.5


@UNWRITTEN_FUNCTION.recogniser()
def _(change: Change) -> Subject:
    if not change.new:
        return None
    first = change.new[0]
    if isinstance(first, Function | ast.ClassDef) and not change.hunk.old and is_stub(first):
        return change.cures("ImportError") and first.name
    function = first if isinstance(first, Function) else change.after.scope_of(first)
    if not isinstance(function, Function):
        return None
    if mine := functions(change.before).get(qualified_name(change.after, function)):
        return function is not first and is_stub(mine) and function.name
    wanted = change.failure is not None and f"'{function.name}'" in change.failure.message
    return function is first and not change.hunk.old and wanted and function.name


MISSING_BASE_CASE = MistakeKind(
    "missing_base_case",
    "A recursion has no case that ends it",
    question="For which input can your function answer without calling itself?",
    change=(
        "Which input is so simple that its answer needs no further call? What should your"
        " function do for that one?"
    ),
    examples=[
        Example("def f(n):\n«|  if n == 0:\n    return 1\n»  return f(n - 1)", [("f(2)", "1")])
    ],
)


@MISSING_BASE_CASE.recogniser(1)
def _(change: Change) -> Subject:
    adds_case = bool(change.added) and isinstance(change.added[0], ast.If)
    return adds_case and change.cures("RecursionError")


RESULT_NOT_PASSED_BACK = MistakeKind(
    "result_not_passed_back",
    "A function assigns to its parameter, in the hope of changing the caller's variable",
    question=(
        "When a function gives its parameter a new value, what does the caller's variable hold?"
    ),
    change=(
        "A function's parameters are its own variables. How can the value from {line} get back"
        " to the caller?"
    ),
)


@RESULT_NOT_PASSED_BACK.fix("def add(n):\n  n = n + 1\n«|  return n\n»k = 1\n«|k = »add(k)")
def pass_it_back(_: ast.Module, site: Site) -> Edits:
    program = site.program
    repairs = [list(_passed_back(function, site)) for function in program.functions.values()]
    for edits in repairs:
        yield combine(program.source, edits), 1
    yield combine(program.source, itertools.chain(*repairs)), 0.8


def _passed_back(function: Function, site: Site) -> Iterator[Edit]:
    program, bindings = site.program, scope_inside(site.program, function).bindings
    assigned = [
        (i, p.arg) for i, p in enumerate(function.args.args) if len(bindings.get(p.arg, ())) > 1
    ]
    if len(assigned) != 1 or any(isinstance(node, ast.Return) for node in program.within(function)):
        return
    index, name = assigned[0]
    steps = (s.value for s in program.statements if isinstance(s, ast.Expr))
    own = [
        call for call in steps if isinstance(call, ast.Call) and called_name(call) == function.name
    ]
    kept = [(call, call.args[index]) for call in own if index < len(call.args)]
    if kept and all(isinstance(argument, ast.Name) for _, argument in kept):
        yield site.append(function, f"return {name}")
        for call, argument in kept:
            yield program.replace(call, f"{program.text(argument)} = {program.text(call)}")
