"""Definitions whose names or parameters do not fit the way that they are called."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations

from repairer.analysis import names
from repairer.analysis.calls import callees_of, functions
from repairer.analysis.classes import class_of, classes, self_name
from repairer.analysis.scopes import scope_inside, unbound_uses
from repairer.mistakes.changed_nodes import Difference
from repairer.mistakes.definition_edits import (
    parameter_span,
    rename_definitions,
    rename_members,
    rename_parameters,
    unlikeness,
)
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import METHODS
from repairer.source.edits import Edit, combine
from repairer.source.program import Function, Located, Program, called_method

_MOST_REORDERED = 6  # parameters, which have 25 moves

WRONG_SIGNATURE = MistakeKind(
    "wrong_signature",
    "A function's name or parameters are not those expected",
    question="Under what name is your function called, and with how many values?",
    change=(
        "Set the `def` on {line} beside a call of it. Do the name and the number of values match?"
    ),
    examples=["def «Total|total»(xs):\n  return 1"],
)


@WRONG_SIGNATURE.fix("def «dubble|double»(x):\n    return 2 * x", ("double(2)", "4"))
def rename(_: ast.Module, site: Site) -> Edits:
    program = site.program
    defined = [*program.functions, *classes(program)]
    for missing in site.undefined_names:
        for name in defined if missing not in defined else ():
            # A name that the task or the program calls is needed as it is.
            is_needed = name in site.asked_names or name in names.uses(program.nodes)
            if not is_needed or unlikeness(name, missing) <= 1 / 2:
                yield rename_definitions(program, {name: missing}), 3 * unlikeness(name, missing)
    if site.undefined_names:
        yield rename_definitions(program, site.renamings(defined)), 0.2


def _blamed(site: Site, complaint: str) -> Iterator[tuple[Function, str]]:
    """The functions whose calls drew a complaint, each with what the pattern's group found."""
    for called, detail in site.complaints(rf"([\w.]+)\(\) {complaint}"):
        for name, function in functions(site.program).items():
            if f".{name}".endswith(f".{called.lstrip('.')}"):
                yield function, detail


@WRONG_SIGNATURE.fix(
    "def area(«w|width»):\n    return 2 * «w|width»\nprint(area(width=2))", ("", "4")
)
def rename_parameter(_: ast.Module, site: Site) -> Edits:
    program = site.program
    for function, wanted in _blamed(site, r"got an unexpected keyword argument '(\w+)'"):
        own = [p.arg for p in function.args.args if p.arg != self_name(program, function)]
        for name in own:
            cost = 0.3 + unlikeness(name, wanted) + 1.5 * (f"{name}=" in site.test_text)
            yield rename_parameters(program, function, {name: wanted}), cost
        yield rename_parameters(program, function, site.renamings(own)), 0.4
    # A dataclass takes its parameters from its fields.
    for called, wanted in site.complaints(r"(\w+)\.__init__\(\) got an unexpected .* '(\w+)'"):
        owner = classes(program).get(called)
        fields = [s for s in owner.node.body if isinstance(s, ast.AnnAssign)] if owner else []
        written = [program.text(field.target) for field in fields]
        for index, (field, name) in enumerate(zip(fields, written, strict=True)):
            if name in written[:index]:
                yield program.replace(field.target, wanted), 0.3
            else:
                cost = 0.3 + unlikeness(name, wanted) + 1.5 * (name in site.asked_names)
                yield rename_members(program, {name: wanted}), cost


@WRONG_SIGNATURE.fix("def add(a«|, b»):\n    return a + b", ("add(1, 2)", "3"))
def add_parameter(_: ast.Module, site: Site) -> Edits:
    program = site.program
    for function, wanted in _blamed(site, r"(?:got an unexpected keyword argument '(\w+)'|takes)"):
        unbound = (use for use in unbound_uses(program) if use in program.within(function))
        free = list(dict.fromkeys(use.id for use in unbound))
        start, end = parameter_span(program, function)
        given = program.source[start:end].rstrip(", \n")
        end, comma = start + len(given), ", " * bool(given)
        if free:
            yield Edit(end, end, comma + ", ".join(free)), 0.5
            yield Edit(start, start, ", ".join(free) + comma), 1
        base_call, inherited = _base_call(program, function)
        for name in [wanted] if wanted else [n for n in inherited if n not in given][:1]:
            parameter = Edit(end, end, f"{comma}{name}=None")
            if base_call and name in inherited:
                is_next = not base_call.keywords and inherited.index(name) == len(base_call.args)
                passed = site.with_argument(base_call, name if is_next else f"{name}={name}")
                yield combine(program.source, [parameter, passed]), 0.5
            yield parameter, 1.5


def _base_call(program: Program, method: Function) -> tuple[ast.Call | None, list[str]]:
    """Its call of the method that it overrides, and that method's parameters."""
    owner = class_of(program, method)
    inherited = (c.methods.get(method.name) for c in owner.lineage[1:]) if owner else ()
    base = next(filter(None, inherited), None)
    found = (n for n in program.within(method) if isinstance(n, ast.Call))
    call = next((one for one in found if called_method(one) == method.name), None)
    return call, [parameter.arg for parameter in base.args.args[1:]] if base else []


@WRONG_SIGNATURE.fix("def one(a«, b|»):\n    return a", ("one(1)", "1"))
def spare_parameter(_: ast.Module, site: Site) -> Edits:
    """One that its callers leave out is dropped, or gets a default."""
    program = site.program
    for function, listed in _blamed(site, r"missing \d+ required \S+ arguments?: (.*)"):
        given, reads = function.args.args, scope_inside(program, function).reads
        for index, parameter in enumerate(given):
            if parameter.arg not in reads and parameter.arg != self_name(program, function):
                start = program.end(given[index - 1]) if index else program.start(parameter)
                end = program.start(given[1]) if not index and given[1:] else program.end(parameter)
                yield Edit(start, end, ""), 0.8
        lacking = [parameter for parameter in given if f"'{parameter.arg}'" in listed]
        for value in ("None", "0", "1", "False", "True", *site.quoted_in_statement):
            sign = " = " if lacking and lacking[0].annotation else "="
            edits = [Edit(program.end(p), program.end(p), sign + value) for p in lacking]
            yield combine(program.source, edits), 1.2 if value == "None" else 1.6


@WRONG_SIGNATURE.fix("def gap(«a, b|b, a»):\n    return a - b")
def swap_parameters(node: ast.FunctionDef, site: Site) -> Edits:
    program = site.program
    for pair in pairwise(_required(program, node)):
        yield combine(program.source, _reordered(program, pair, (1, 0))), 3.2


@WRONG_SIGNATURE.fix(
    "def tag(«n, word|word, n»):\n    return word.upper() * n",
    ("tag('b', 1)", "'B'"),
)
def move_parameter(node: ast.FunctionDef, site: Site) -> Edits:
    """The tests pass it in another place. The program's own calls go on meaning what they did."""
    program, own = site.program, _required(site.program, node)
    callee = getattr(program.parent[node], "name", "") if node.name == "__init__" else node.name
    if len(own) > _MOST_REORDERED or not re.search(rf"\b{callee}\(", site.test_text):
        return
    if (given := _arguments_by_place(program, node, len(own))) is None:
        return
    runs: list[Sequence[Located]] = [own, *given]
    is_misfit = site.raised("TypeError", node) or site.raised("AttributeError", node)
    for start, end in permutations(range(len(own)), 2):
        order = [index for index in range(len(own)) if index != start]
        order.insert(end, start)
        if end != start - 1:  # that is the swap which its neighbour's move makes
            edits = [edit for run in runs for edit in _reordered(program, run, order)]
            yield combine(program.source, edits), 1.5 if is_misfit else 3.4


def _arguments_by_place(
    program: Program, function: Function, count: int
) -> list[list[ast.expr]] | None:
    """In each of the program's calls of it. None if one of them cannot be followed for sure."""
    every = (one for one in program.nodes if isinstance(one, ast.Call) and one.args)
    calls = [call for call in every if function in callees_of(program, call)]
    found = []
    for call in calls:
        receiver = getattr(call.func, "value", None)
        is_unbound = getattr(receiver, "id", "") in classes(program)
        skips_self = is_unbound and self_name(program, function) == "self"
        arguments = call.args[skips_self:][:count]
        is_plain = not any(
            isinstance(n, ast.Starred) or n in calls for n in program.within(call)[1:]
        )
        is_another = len(callees_of(program, call)) > 1 or (receiver and function.name in METHODS)
        if is_another or not is_plain or len(arguments) < count:
            return None
        found.append(arguments)
    return None if function.args.posonlyargs else found


def _required(program: Program, function: Function) -> list[ast.arg]:
    own = [p for p in function.args.args if p.arg != self_name(program, function)]
    return own[: len(own) - len(function.args.defaults)]


def _reordered(program: Program, items: Sequence[Located], order: Sequence[int]) -> list[Edit]:
    moves = zip(items, order, strict=True)
    return [program.replace(item, program.text(items[index])) for item, index in moves]


@WRONG_SIGNATURE.recogniser(1)
def _(old: Function | ast.ClassDef, new: Function | ast.ClassDef, found: Difference) -> Subject:
    return old.name
