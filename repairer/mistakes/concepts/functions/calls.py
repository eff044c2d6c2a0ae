"""Mistakes in calls: the wrong function, the wrong arguments, or no call at all."""

import ast
from itertools import takewhile

from repairer.analysis import names
from repairer.analysis.calls import callees_of, callers, outermost_functions
from repairer.analysis.classes import class_of, classes, is_dunder, last_name, self_name
from repairer.analysis.scopes import scope_around
from repairer.analysis.spelling import close_names
from repairer.analysis.stubs import is_stub
from repairer.analysis.types import SEQUENCES
from repairer.mistakes.changed_nodes import Difference
from repairer.mistakes.definition_edits import unlikeness
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import (
    METHODS,
    same,
)
from repairer.source.edits import Edit, combine
from repairer.source.program import Function, Program, called_method, called_name, per_program

_NEED_ONE = ("len", "int", "float", "str", "range", "sum", "max", "min", "sorted", "list", "abs")
_CONFUSED = [
    ("min", "max"), ("int", "float", "str"), ("int", "round"), ("any", "all"), ("len", "sum"),
    ("list", "tuple", "sorted", "set"), ("sorted", "reversed"), ("range", "enumerate"),
    ("append", "extend"), ("remove", "pop"), ("lower", "upper"), ("sort", "reverse"),
    ("index", "count", "find"), ("keys", "values", "items"), ("strip", "split"),
    ("floor", "ceil"), ("startswith", "endswith"), ("isalpha", "isdigit", "isalnum"),
    ("islower", "lower"), ("isupper", "upper"), ("title", "capitalize"), ("map", "filter"),
    ("read", "readline", "readlines"), ("write", "writelines"), ("load", "loads"),
    ("dump", "dumps"), ("bisect_left", "bisect_right"), ("append", "appendleft"),
    ("pop", "popleft"), ("sin", "cos"), ("radians", "degrees"), ("find", "rfind"),
    ("strip", "lstrip", "rstrip"), ("permutations", "combinations"), ("copy", "deepcopy"),
]  # fmt: skip


NOT_CALLED = MistakeKind(
    "not_called",
    "A function is named but not called",
    question="What is the difference between naming a function and running it?",
    check="Is the function run here, or only named?",
    change="What makes Python run {it}, and not just name it?",
    experiment='Try `"Hi".lower` and `"Hi".lower()`. What does each give?',
    examples=["x = s.lower«|()»"],
)


@NOT_CALLED.fix("low = text.lower«|()»")
def call_it(node: ast.Attribute | ast.Name, site: Site) -> Edits:
    program = site.program
    if getattr(program.parent[node], "func", None) is node:
        return
    if isinstance(node, ast.Attribute):
        known = node.attr in METHODS or node.attr in site.methods or node.attr in ("close", "read")
        known = known and node.attr not in site.attributes
    else:
        known = node.id in ("input", "print") or node.id in program.functions
    if known and isinstance(node.ctx, ast.Load):
        yield program.replace(node, program.text(node) + "()"), 0.5


@NOT_CALLED.recogniser(6)
def _(old: ast.expr, new: ast.Call, found: Difference) -> Subject:
    return same(new.func, old) and found.text(old)


UNUSED_HELPER = MistakeKind(
    "unused_helper",
    "A function is written for one step, and the place that needs that step never calls it",
    question="Which of your functions are run by your own program, and which never are?",
    check="Which steps does the task ask for here, and which of them happened?",
    change="Defining a function does not run it. Which of yours does the job missing near {line}?",
    experiment='Try a program that is only `def hello(): print("hello")`. What does it print?',
)


@UNUSED_HELPER.fix(
    "def lock(door):\n  door.open = False\ndef leave(door):\n  print(door)\n«|  lock(door)\n»"
)
def call_the_helper(node: ast.Assign | ast.AugAssign | ast.Expr, site: Site) -> Edits:
    """Only where a variable has the name of each of its parameters."""
    program = site.program
    for helper in _unused_procedures(program) if node in program.places else ():
        is_method = bool(self_name(program, helper))
        receiver = self_name(program, node) if is_method else ""
        parameters = [parameter.arg for parameter in helper.args.args[is_method:]]
        is_in_reach = class_of(program, helper) in (None, class_of(program, node))
        is_filled = parameters and set(parameters) <= set(site.variables_at(node))
        if (
            is_filled
            and is_in_reach
            and receiver is not None
            and node not in program.within(helper)
        ):
            call = f"{receiver}{'.' * is_method}{helper.name}({', '.join(parameters)})"
            block, index = program.places[node]
            yield program.insert(block, index + 1, call), 2


@per_program
def _unused_procedures(program: Program) -> list[Function]:
    """Those that nothing mentions, and that act and return nothing."""
    return [
        function
        for name, function in outermost_functions(program).items()
        if not (callers(program, name) or is_dunder(function.name) or function.decorator_list)
        and not is_stub(function)
        and not any(isinstance(n, ast.Return) and n.value for n in program.within(function))
    ]


WRONG_FUNCTION = MistakeKind(
    "wrong_function",
    "The wrong function or method is called",
    question="What exactly does each function or method that you call do?",
    check="What did you want this call to do, and what did it do?",
    change=(
        "What does {it} really do, if you try it on a small value? Which other function or method"
        " does what {line} needs?"
    ),
    examples=["x = «min|max»(xs)"],
)


@WRONG_FUNCTION.fix("best = «min|max»(xs)")
def other_function(node: ast.Call, site: Site) -> Edits:
    name = called_name(node) or called_method(node)
    options = [other for group in _CONFUSED if name in group for other in group]
    if name in site.program.functions:
        options += list(site.program.functions)[:12]
    for other in options:
        if isinstance(node.func, ast.Attribute):
            yield site.with_attribute(node.func, other), 1.8
        else:
            yield site.program.replace(node.func, other), 1.8


@WRONG_FUNCTION.fix("rounds = 3\nprint(«rounds|round»(2.6))", ("", "3"))
def similar_builtin(node: ast.Call, site: Site) -> Edits:
    """What is called is a variable, whose name is nearly that of the function."""
    if site.complaints("not callable") and site.raised("TypeError", node):
        for other in close_names(called_name(node) or "", names.BUILTINS)[:2]:
            yield site.program.replace(node.func, other), 0.5


@WRONG_FUNCTION.fix("a = «min|max»(xs)\nb = «min|max»(ys)")
def other_function_throughout(_: ast.Module, site: Site) -> Edits:
    """The same slip wherever it could be made."""
    program = site.program
    yield names.rename(program, program.nodes, {"min": "max", "max": "min"}), 1.8
    fields = [n.slice for n in program.nodes if isinstance(n, ast.Subscript)]
    for scope in dict.fromkeys(map(program.scope_of, fields)):
        for old, new in (("0", "1"), ("1", "0")):
            own = [f for f in fields if program.text(f) == old and program.scope_of(f) is scope]
            yield combine(program.source, [program.replace(field, new) for field in own]), 2.5


@WRONG_FUNCTION.recogniser(2)
def _(old: ast.Attribute, new: ast.Attribute, found: Difference) -> Subject:
    return same(old.value, new.value) and old.attr


@WRONG_FUNCTION.recogniser(2)
def _(old: ast.Name, new: ast.Name, found: Difference) -> Subject:
    return found.is_callee and old.id


WRONG_ARGUMENTS = MistakeKind(
    "wrong_arguments",
    "A call is given the wrong arguments",
    question="What does each function that you call expect to be given, in what order?",
    check="Which value goes to which parameter, and is that what you meant?",
    change=(
        "Arguments go to parameters by position, whatever their names. What does the function"
        " that {line} calls expect in each position?"
    ),
    examples=["xs.insert(«x, 0|0, x»)"],
)


@WRONG_ARGUMENTS.fix("xs.insert(«x, 0|0, x»)")
def drop_or_swap(node: ast.Call, site: Site) -> Edits:
    program = site.program
    arguments: list[ast.expr | ast.keyword] = [*node.args, *node.keywords]
    if not arguments or isinstance(arguments[0], ast.GeneratorExp):
        return
    texts = [program.text(argument) for argument in arguments]
    start, end = min(map(program.start, arguments)), max(map(program.end, arguments))
    prompt = called_name(node) == "input"
    for index in range(len(texts)) if len(texts) > 1 or called_name(node) not in _NEED_ONE else ():
        others = ", ".join(texts[:index] + texts[index + 1 :])
        yield Edit(start, end, others), 0.3 if prompt else 2.8
    for index in range(len(node.args) - 1):
        swapped = [*texts[:index], texts[index + 1], texts[index], *texts[index + 2 :]]
        yield Edit(start, end, ", ".join(swapped)), 3


def _parameters(site: Site, call: ast.Call) -> list[str]:
    """Those that a call of the program's own function has to fill, in order."""
    for callee in callees_of(site.program, call)[:1]:
        given = [parameter.arg for parameter in callee.args.args]
        is_unbound = last_name(getattr(call.func, "value", call)) in classes(site.program)
        has_receiver = self_name(site.program, callee) in given[:1]
        return given[has_receiver and not (is_unbound and given[0] == "self") :]
    return []


@WRONG_ARGUMENTS.fix("def box(w, h, d): pass\nbox(«h, d, w|w, h, d»)")
def match_by_name(node: ast.Call, site: Site) -> Edits:
    """An argument that has the name of another parameter than the one that it fills."""
    program, parameters = site.program, _parameters(site, node)
    named = {last_name(argument): program.text(argument) for argument in node.args}
    filled = parameters[: len(node.args)]
    strays = [a for a, p in zip(node.args, filled, strict=False) if last_name(a) != p]
    strays = [argument for argument in strays if last_name(argument) in parameters]
    if not strays:
        return
    others = (text for name, text in named.items() if name not in filled)
    if len(named) == len(node.args) == len(filled) and last_name(strays[0]) in filled:
        edits = (
            program.replace(argument, named.get(parameter) or next(others))
            for argument, parameter in zip(node.args, filled, strict=True)
        )
        yield combine(program.source, edits), 0.5
    elif strays[-1] is node.args[-1]:
        start = program.start(strays[-1])
        yield Edit(start, start, f"{last_name(strays[-1])}="), 0.7


@WRONG_ARGUMENTS.fix("def box(w, h): pass\ndef make(w, h):\n  box(«|w, h»)")
def pass_the_namesakes(node: ast.Call, site: Site) -> Edits:
    """Each parameter that is left out takes the variable, or the attribute, of its name."""
    given = [keyword.arg for keyword in node.keywords]
    lacking = [name for name in _parameters(site, node)[len(node.args) :] if name not in given]
    if not lacking or None in given or any(isinstance(a, ast.Starred) for a in node.args):
        return
    variables = site.variables_at(node)
    for owner in ("", *(f"{name}." for name in variables[:4])):
        known = list(takewhile((site.attributes if owner else variables).__contains__, lacking))
        listed = ", ".join(f"{name}=" * bool(given) + owner + name for name in known)
        if listed:
            is_blamed = site.raised("TypeError", node)
            yield site.with_argument(node, listed), (0.4 if is_blamed else 1.4) + 0.6 * bool(owner)


@WRONG_ARGUMENTS.fix("last = xs.pop(«|0»)")
def add_argument(node: ast.Call, site: Site) -> Edits:
    name = called_name(node) or called_method(node)
    present = {keyword.arg for keyword in node.keywords}
    options: dict[str, float] = {}
    if name in ("sort", "sorted") and "reverse" not in present:
        options["reverse=True"] = 1
    if name in ("sort", "sorted", "min", "max") and "key" not in present:
        item = names.fresh_name("x", site.variables(node))
        options |= {f"key=lambda {item}: {item}[{field}]": 2 for field in (1, 0)} | {"key=len": 3}
    if name == "print":
        wanted = {"end"} | ({"sep"} if len(node.args) > 1 else set())
        for keyword in sorted(wanted - present):
            options |= {f"{keyword}={site.literal(text)}": 2.2 for text in ("", " ")}
    if name == "split" and not node.args:
        options[site.literal(",")] = 1.5
    if name == "round" and len(node.args) == 1:
        options |= {"2": 1.5, "1": 2, "3": 2.5, str(site.decimals or 2): 0.8}
    if name == "pop" and not node.args:
        options["0"] = 1.5
    if site.complaints(rf"(?:\b{name}|{name}\.__init__)\(\) missing"):
        owner = class_of(site.program, node)
        own = [f"self.{attribute}" for attribute in owner.attributes] if owner else []
        options |= dict.fromkeys([*site.variables_at(node), *own, *site.quoted_in_statement], 1.0)
    elif name in site.methods or name == "__init__":
        options |= {
            v: 2 for v in site.variables(node) if v not in scope_around(site.program, node).reads
        }
    if name == "range" and len(node.args) == 2:
        options |= {"-1": 2.5, "2": 4}
    yield from ((site.with_argument(node, text), cost) for text, cost in options.items())


@WRONG_ARGUMENTS.fix("ys = max(xs, «|key=»lambda x: x[1])")
def name_argument(node: ast.Call, site: Site) -> Edits:
    name = called_name(node) or called_method(node)
    if name in ("sort", "sorted", "min", "max") and len(node.args) > (name != "sort"):
        last = node.args[-1]
        is_flag = isinstance(last, ast.Constant) and isinstance(last.value, bool)
        if is_flag or isinstance(last, ast.Lambda) or site.raised("TypeError", node):
            start = site.program.start(last)
            yield Edit(start, start, "reverse=" if is_flag else "key="), 0.5


@WRONG_ARGUMENTS.fix("def f(n):\n    f(n«| // 2»)")
def shrink_argument(node: ast.Call, site: Site) -> Edits:
    program = site.program
    if called_name(node) != getattr(program.scope_of(node), "name", ""):
        return
    cost = 1 if site.raised("RecursionError") or site.timed_out else 3.5
    for argument in (a for a in node.args if isinstance(a, ast.Name)):
        kinds = site.kinds(argument)
        forms = ["{}[1:]", "{}[:-1]"] * bool(kinds & SEQUENCES)
        for form in forms + ["{} - 1", "{} + 1", "{} // 2", "{} // 10"] * ("int" in kinds):
            yield program.replace(argument, form.format(argument.id)), cost


@WRONG_ARGUMENTS.fix("def f(width): pass\nf(«widht|width»=1)")
def other_keyword(node: ast.Call, site: Site) -> Edits:
    program, known = site.program, _parameters(site, node) if node.keywords else []
    given = [keyword.arg for keyword in node.keywords]
    for keyword in (k for k in node.keywords if k.arg and k.arg not in known):
        start, name = program.start(keyword), keyword.arg or ""
        for other in (n for n in known if n not in given):
            yield Edit(start, start + len(name), other), 0.4 + unlikeness(name, other)


@WRONG_ARGUMENTS.recogniser(6)
def _(old: ast.keyword, new: ast.keyword, found: Difference) -> Subject:
    return same(old.value, new.value) and found.role != "printed" and found.text(found.parent)


@WRONG_ARGUMENTS.recogniser(8)
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    call = found.parent
    is_theirs = isinstance(call, ast.Call) and called_name(call) in found.before.functions
    return is_theirs and not found.is_callee and found.is_small and found.text(call)


@WRONG_ARGUMENTS.recogniser(6)
def _(old: ast.Call, new: ast.Call, found: Difference) -> Subject:
    is_other = called_name(old) in ("range", "print")
    return same(old.func, new.func) and not is_other and found.is_small and found.text(old)
