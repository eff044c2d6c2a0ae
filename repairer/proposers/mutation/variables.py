"""Mistakes in names: the wrong variable, or one that is never defined."""

import ast
import re
import sys
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import OSA

from repairer.analysis import names
from repairer.proposers.mutation.site import CONTAINERS, NUMBERS, SEQUENCES, Site
from repairer.proposers.mutation.table import Changes, operator
from repairer.source.edits import Edit, combine
from repairer.source.parsing import dump
from repairer.source.program import Function, called_name

_FROM_ELSEWHERE = {
    "true": "True", "false": "False", "null": "None", "none": "None", "raw_input": "input",
    "xrange": "range", "length": "len", "string": "str", "printf": "print", "sort": "sorted",
    "reverse": "reversed", "long": "int", "double": "float",
}  # fmt: skip
_HOMES = {
    "math": "sqrt pi floor ceil sin cos tan log exp factorial gcd",
    "collections": "Counter defaultdict OrderedDict deque",
    "functools": "reduce",
    "operator": "itemgetter",
}
_ALIASES = {"np": "numpy", "pd": "pandas"}
_STARTING_VALUES = {"0": 0.0, "[]": 0.2, "''": 0.8, "1": 0.8, "-1": 0.6, "False": 1.0, "{}": 1.0}


def undefined_names(site: Site) -> list[str]:
    """The names that a run failed to find."""
    messages = (f.message for f in site.failures if {"NameError", "ImportError"} & set(f.classes))
    missing = (f.message for f in site.failures if f.message.startswith("module "))
    found = [re.findall(r"'(\w+)'", message)[:1] for message in messages]
    found += [re.findall(r"attribute '(\w+)'", message) for message in missing]
    return list(dict.fromkeys(name for group in found for name in group))


def _scopes_using(site: Site, name: str) -> list[ast.AST]:
    reads = (n for n in site.program.nodes if isinstance(n, ast.expr) and name in names.uses([n]))
    return list(dict.fromkeys(map(site.program.scope_of, reads)))


@operator(ast.Name, before="a, b = 1, 2\nc = a + a", after="a, b = 1, 2\nc = a + b")
def wrong_variable(node: ast.Name, site: Site) -> Changes:
    parent = site.program.parent[node]
    if getattr(parent, "func", None) is node:
        return
    kinds = site.kinds(node)
    base = 2.2 if isinstance(node.ctx, ast.Load) else 2.8
    for name in site.variables(node):
        if name != node.id:
            alike = bool(kinds & site.kinds_of_name(name))
            yield site.program.replace(node, name), base if alike else base + 1.3
    if site.is_value(node) and kinds & NUMBERS and not isinstance(parent, ast.Attribute):
        yield site.program.replace(node, "1"), 3.2
        yield site.program.replace(node, "0"), 3.5


@operator(
    ast.Call,
    before="def f(n):\n    return n\na, b = 1, 2\nprint(f(a), f(a))",
    after="def f(n):\n    return n\na, b = 1, 2\nprint(b, b)",
)
def computed_again(node: ast.Call, site: Site) -> Changes:
    """A helper's result where a value that is already at hand was meant."""
    program = site.program
    scope, text = program.scope_of(node), program.text(node)
    if called_name(node) not in program.functions or not site.is_value(node):
        return
    calls = (n for n in names.own_nodes(program, scope) if isinstance(n, ast.Call))
    same = [call for call in calls if program.text(call) == text]
    if same and same[0] is node:
        for name in dict.fromkeys([*site.variables(node), *site.variables(program.tree)]):
            yield combine(program.source, [program.replace(call, name) for call in same]), 2.8


@operator(ast.BoolOp, ast.Compare, before="b = 1\nok = a or a", after="b = 1\nok = a or b")
def copy_never_changed(node: ast.BoolOp | ast.Compare, site: Site) -> Changes:
    program = site.program
    sides = node.values if isinstance(node, ast.BoolOp) else [node.left, *node.comparators]
    for first, copy in pairwise(sides):
        if dump(first) == dump(copy):
            for name in (n for n in program.within(copy) if isinstance(n, ast.Name)):
                yield from ((edit, cost - 1.5) for edit, cost in wrong_variable(name, site))


@operator(ast.Constant, before="for i in xs: print(1)", after="for i in xs: print(i)")
def constant_for_variable(node: ast.Constant, site: Site) -> Changes:
    if type(node.value) is int:
        for name in site.variables_like(node, NUMBERS):
            yield site.program.replace(node, name), 3


@operator(
    ast.Name,
    ast.Subscript,
    before="for i in range(3): print(i)\nxs = []",
    after="for i in range(3): print(xs[i])\nxs = []",
)
def item_for_whole(node: ast.Name | ast.Subscript, site: Site) -> Changes:
    """An index where its item was meant, a record for its field, or the other way round."""
    program = site.program
    if isinstance(node, ast.Subscript):
        yield program.replace(node, program.text(node.value)), 2.5
        if not isinstance(node.slice, ast.Slice | ast.Constant):
            yield program.replace(node, program.text(node.slice)), 2.5
    if not site.is_value(node):
        return
    text, kinds = program.text(node), site.kinds(node)
    if kinds & SEQUENCES:
        for index, surprise in (("0", 2.8), ("1", 2.6), ("-1", 3.8)):
            yield program.replace(node, f"{text}[{index}]"), surprise
        for name in site.variables_like(node, frozenset({"int"}))[:4]:
            yield program.replace(node, f"{text}[{name}]"), 4
    if "int" in kinds and isinstance(node, ast.Name):
        for name in site.variables_like(node, CONTAINERS)[:4]:
            yield program.replace(node, f"{name}[{text}]"), 3.5


@operator(ast.Assign, before="item = best", after="best = item")
def reversed_assignment(node: ast.Assign, site: Site) -> Changes:
    if isinstance(node.value, ast.Name | ast.Subscript):
        text = site.program.text
        yield site.program.replace(node, f"{text(node.value)} = {text(node.targets[0])}"), 2


@operator(ast.Assign, before="a[0], b[0] = b[0], a[0]", after="a, b = b, a")
def fields_for_records(node: ast.Assign, site: Site) -> Changes:
    program = site.program
    sides = [*getattr(node.targets[0], "elts", ()), *getattr(node.value, "elts", ())]
    fields = [s for s in sides if isinstance(getattr(s, "slice", None), ast.Constant)]
    edits = [program.replace(field, program.text(field.value)) for field in fields]
    yield combine(program.source, edits), 2


@operator(
    ast.Module,
    before="total = 1\nprint(totl, totl)",
    after="total = 1\nprint(total, total)",
    tests=(("", "1 1"),),
)
def misspelt_name(_: ast.Module, site: Site) -> Changes:
    program = site.program
    bound = {*names.variables(program.nodes), *names.definitions(program.nodes)}
    foreign = {name: known for name, known in _FROM_ELSEWHERE.items() if name not in bound}
    yield names.rename(program, program.nodes, foreign), 0
    for missing in undefined_names(site):
        for scope in _scopes_using(site, missing):
            nodes = names.own_nodes(program, scope)
            own = [*names.variables(nodes), *names.definitions(program.nodes)]
            unread = set(own) - set(names.uses(program.nodes))
            options = {
                name: 1.5 * OSA.normalized_distance(missing.lower(), name.lower())
                - 0.5 * (name in unread)
                for name in own
                if name != missing
            }
            near = process.extract(
                missing.lower(), sorted(names.BUILTINS), scorer=OSA.distance, score_cutoff=1
            )
            options |= {name: 0.7 for name, _, _ in near if len(missing) > 2}
            if missing.lower() in _FROM_ELSEWHERE:
                options[_FROM_ELSEWHERE[missing.lower()]] = 0
            for name, surprise in options.items():
                yield names.rename(program, nodes, {missing: name}), max(surprise, 0)
                if name in unread:  # the slip may be at the definition
                    yield names.rename(program, nodes, {name: missing}), max(surprise, 0) + 0.3


@operator(
    ast.Module,
    before="def dubble(x):\n    return 2 * x",
    after="def double(x):\n    return 2 * x",
    tests=(("double(2)", "4"),),
)
def misnamed_function(_: ast.Module, site: Site) -> Changes:
    program = site.program
    for missing in undefined_names(site):
        for name in program.functions:
            surprise = 3 * OSA.normalized_distance(missing, name)
            yield names.rename(program, program.nodes, {name: missing}), surprise


@operator(
    ast.Module,
    before="print(math.floor(2.5))",
    after="import math\nprint(math.floor(2.5))",
    tests=(("", "2"),),
)
def missing_import(_: ast.Module, site: Site) -> Changes:
    for missing in undefined_names(site):
        if missing in _ALIASES:
            yield Edit(0, 0, f"import {_ALIASES[missing]} as {missing}\n"), 0.2
        elif missing in sys.stdlib_module_names and f"{missing}." in site.program.source:
            yield Edit(0, 0, f"import {missing}\n"), 0.2
        for module, members in _HOMES.items():
            if missing in members.split():
                yield Edit(0, 0, f"from {module} import {missing}\n"), 0.2


@operator(
    ast.Module,
    before="for x in (1, 2):\n    total += x\nprint(total)",
    after="total = 0\nfor x in (1, 2):\n    total += x\nprint(total)",
    tests=(("", "3"),),
)
def never_initialised(_: ast.Module, site: Site) -> Changes:
    program = site.program
    for missing in undefined_names(site):
        mentions = [n for n in program.nodes if isinstance(n, ast.Name) and n.id == missing]
        if any(called_name(program.parent[node]) == missing for node in mentions):
            continue
        for scope in dict.fromkeys(map(program.scope_of, mentions)):
            first = next(node for node in mentions if program.scope_of(node) is scope)
            outermost = next((up for up in program.ancestors(first) if up in scope.body), None)
            if not isinstance(outermost, ast.stmt) or outermost not in program.places:
                continue
            block, index = program.places[outermost]
            values = dict(_STARTING_VALUES)
            if site.is_script:
                values |= {"input()": 0.5, "int(input())": 0.5, "float(input())": 0.7}
            for value, surprise in values.items():
                yield program.insert(block, index, f"{missing} = {value}"), 1 + surprise
            if isinstance(scope, Function):
                yield program.insert(block, 0, f"global {missing}"), 1.5


@operator(
    ast.Expr,
    before="int(input())\nprint(n + 1)",
    after="n = int(input())\nprint(n + 1)",
    tests=(("1", "2"),),
)
def never_stored(node: ast.Expr, site: Site) -> Changes:
    value = node.value
    if isinstance(value, ast.Call) and called_name(value) == "print" and len(value.args) == 1:
        value = value.args[0]
    text = site.program.text(value)
    for missing in undefined_names(site):
        if missing not in names.uses(site.program.within(node)):
            yield site.program.replace(node, f"{missing} = {text}"), 1 if "input" in text else 2.5


@operator(
    ast.FunctionDef,
    before="def add(a):\n    return a + b",
    after="def add(a, b):\n    return a + b",
    tests=(("add(1, 2)", "3"),),
)
def wrong_parameters(node: ast.FunctionDef, site: Site) -> Changes:
    program, parameters = site.program, node.args.args
    if len(parameters) >= 2:
        first, second = parameters[:2]
        edits = [program.replace(first, second.arg), program.replace(second, first.arg)]
        yield combine(program.source, edits), 3.5
    if not any(f"{node.name}()" in failure.message for failure in site.failures):
        return
    inside = program.within(node)
    known = {*names.variables(inside), *names.definitions(program.nodes), *names.BUILTINS}
    free = [name for name in dict.fromkeys(names.uses(inside)) if name not in known]
    opening = program.source.index("(", program.start(node)) + 1
    end = program.end(parameters[-1]) if parameters else opening
    current = [parameter.arg for parameter in parameters]
    yield Edit(opening, end, ", ".join(current + free)), 0.5
    yield Edit(opening, end, ", ".join(free + current)), 1
    for dropped in current:
        yield Edit(opening, end, ", ".join(name for name in current if name != dropped)), 1.5
