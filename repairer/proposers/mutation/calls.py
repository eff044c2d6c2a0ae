"""Mistakes in calls: the wrong function, a missing conversion, the wrong arguments."""

import ast
import re

from rapidfuzz import process
from rapidfuzz.distance import OSA

from repairer.analysis import names
from repairer.proposers.mutation.site import ANYTHING, CONTAINERS, NUMBERS, SEQUENCES, Site
from repairer.proposers.mutation.table import Changes, operator
from repairer.source.edits import Edit, combine
from repairer.source.program import called_method, called_name

_CONFUSED = [
    ("min", "max"), ("int", "float", "str"), ("int", "round"), ("any", "all"), ("len", "sum"),
    ("list", "tuple", "sorted", "set"), ("sorted", "reversed"), ("range", "enumerate"),
    ("append", "extend"), ("remove", "pop"), ("lower", "upper"), ("sort", "reverse"),
    ("index", "count", "find"), ("keys", "values", "items"), ("strip", "split"),
    ("floor", "ceil"), ("startswith", "endswith"), ("isalpha", "isdigit", "isalnum"),
    ("islower", "lower"), ("isupper", "upper"), ("title", "capitalize"), ("map", "filter"),
]  # fmt: skip
_METHODS = sorted({m for kind in (str, list, dict, set) for m in dir(kind) if m[0] != "_"})
_METHODS_ELSEWHERE = {"add": "append", "push": "append", "append": "add", "sorted": "sort"}
_TEXT = frozenset({"str"})
_ITERABLES = CONTAINERS | {"range"}
# A form, the types that it suits, its surprise, and the exception that makes it likelier.
_CONVERSIONS = [
    ("int({})", _TEXT | {"float"}, 3.0, "TypeError"),
    ("float({})", _TEXT | {"int"}, 3.3, "TypeError"),
    ("str({})", NUMBERS, 3.6, "TypeError"),
    ("len({})", CONTAINERS, 3.5, "TypeError"),
    ("list({})", _ITERABLES - {"list"}, 3.6, "TypeError"),
    ("tuple({})", frozenset({"list"}), 4.5, "TypeError"),
    ("({},)", ANYTHING, 5.0, "TypeError"),
    ("[{}]", ANYTHING, 4.2, "TypeError"),
    ("sorted({})", CONTAINERS - _TEXT, 4.0, ""),
    ("abs({})", NUMBERS, 4.8, ""),
    ("{}.lower()", _TEXT, 3.0, ""),
    ("{}.strip()", _TEXT, 3.5, ""),
    ("{}[::-1]", SEQUENCES, 4.0, ""),
]


def _attribute_edit(site: Site, node: ast.Attribute, name: str) -> Edit:
    end = site.program.end(node)
    return Edit(end - len(node.attr), end, name)


@operator(ast.Call, before="best = min(xs)", after="best = max(xs)")
def wrong_function(node: ast.Call, site: Site) -> Changes:
    name = called_name(node) or called_method(node)
    options = [other for group in _CONFUSED if name in group for other in group]
    if name in site.program.functions:
        options += list(site.program.functions)[:12]
    for other in options:
        if isinstance(node.func, ast.Attribute):
            yield _attribute_edit(site, node.func, other), 1.8
        else:
            yield site.program.replace(node.func, other), 1.8


@operator(ast.Module, before="a = min(xs)\nb = min(ys)", after="a = max(xs)\nb = max(ys)")
def wrong_throughout(_: ast.Module, site: Site) -> Changes:
    """The same slip wherever it could be made."""
    program = site.program
    yield names.rename(program, program.nodes, {"min": "max", "max": "min"}), 1.8
    fields = [n.slice for n in program.nodes if isinstance(n, ast.Subscript)]
    for scope in dict.fromkeys(map(program.scope_of, fields)):
        for old, new in (("0", "1"), ("1", "0")):
            own = [f for f in fields if program.text(f) == old and program.scope_of(f) is scope]
            yield combine(program.source, [program.replace(field, new) for field in own]), 2.5


@operator(
    ast.Attribute,
    before="xs = []\nxs.apend(1)\nprint(xs)",
    after="xs = []\nxs.append(1)\nprint(xs)",
    tests=(("", "[1]"),),
)
def unknown_method(node: ast.Attribute, site: Site) -> Changes:
    if not any(re.search(rf"no attribute '{node.attr}'", f.message) for f in site.failures):
        return
    program = site.program
    near = process.extract(node.attr, _METHODS, scorer=OSA.distance, score_cutoff=2, limit=3)
    for name in (*(name for name, _, _ in near), _METHODS_ELSEWHERE.get(node.attr, node.attr)):
        yield _attribute_edit(site, node, name), 0.5
    call = program.parent[node]
    whole = call if isinstance(call, ast.Call) and call.func is node else node
    value = program.text(node.value)
    function = {"length": "len", "size": "len", "sort": "sorted"}.get(node.attr, node.attr)
    arguments = [*getattr(whole, "args", ()), *getattr(whole, "keywords", ())]
    listed = ", ".join([value, *map(program.text, arguments)])
    if function in names.BUILTINS:
        yield program.replace(whole, f"{function}({listed})"), 0.7
    if node.attr == "reverse":
        yield program.replace(whole, f"{value}[::-1]"), 0.7


@operator(
    ast.Name, ast.Call, ast.Subscript, ast.BinOp, before="n = input()", after="n = int(input())"
)
def missing_conversion(node: ast.expr, site: Site) -> Changes:
    if not site.is_value(node):
        return
    program, kinds = site.program, site.kinds(node)
    parent = program.parent[node]
    discount = 2.0 if called_name(node) == "input" else 0.0
    if isinstance(parent, ast.Return | ast.Assign | ast.For):
        discount += 0.7
    for form, suits, surprise, exception in _CONVERSIONS:
        if kinds & suits and not form.startswith(f"{called_name(parent)}("):
            text = program.atom(node) if form.startswith("{") else program.text(node)
            evidence = 2.0 if site.raised(exception, node) else 0.0
            yield program.replace(node, form.format(text)), max(surprise - discount - evidence, 0.5)


@operator(ast.For, before="for i in len(xs): pass", after="for i in range(len(xs)): pass")
def wrong_iteration(node: ast.For, site: Site) -> Changes:
    program, over = site.program, site.program.text(node.iter)
    surprise = 1.0 if site.raised("TypeError") else 3.5
    if isinstance(node.target, ast.Tuple):
        forms = [f"enumerate({over})", f"{over}.items()"]
    else:
        forms = [f"range({over})", f"range(len({over}))"]
    for form in forms:
        yield program.replace(node.iter, form), surprise
    if site.kinds(node.iter) == _TEXT:
        yield program.replace(node.iter, f"range(int({over}))"), 1.5
    if isinstance(node.iter, ast.Name):
        yield program.replace(node.iter, f"{over}[:]"), 3  # it may change while the loop runs
        if re.search(rf"\b{over}\.(remove|pop)\(", program.text(node)) and "\n" in program.text(
            node
        ):
            start, end = program.start(node), program.end(node.iter)
            yield Edit(start, end, f"while {over}"), 1.5
    for inner in program.within(node.iter)[1:]:
        if isinstance(inner, ast.Name) and site.is_value(inner):
            yield program.replace(node.iter, inner.id), surprise + 0.5
        elif isinstance(inner, ast.Call) and called_name(inner) == "len" and inner.args:
            body = (n for statement in node.body for n in program.within(statement))
            indexes = any(isinstance(getattr(n, "slice", None), ast.Name) for n in body)
            yield program.replace(node.iter, program.text(inner.args[0])), 4 if indexes else 1.5


@operator(ast.Call, before="print(int(mean))", after="print(mean)")
def needless_call(node: ast.Call, site: Site) -> Changes:
    if not site.is_value(node):
        return
    program = site.program
    if isinstance(node.func, ast.Attribute):
        yield program.replace(node, program.text(node.func.value)), 2.8
    elif node.args and called_name(node) not in ("range", "input"):
        yield program.replace(node, program.text(node.args[0])), 2.5
        yield program.replace(node, program.atom(node.args[0])), 3


@operator(ast.Attribute, ast.Name, before="low = text.lower", after="low = text.lower()")
def never_called(node: ast.Attribute | ast.Name, site: Site) -> Changes:
    program = site.program
    if getattr(program.parent[node], "func", None) is node:
        return
    if isinstance(node, ast.Attribute):
        known = node.attr in _METHODS
    else:
        known = node.id in ("input", "print") or node.id in program.functions
    if known and isinstance(node.ctx, ast.Load):
        yield program.replace(node, program.text(node) + "()"), 0.5


@operator(ast.Subscript, ast.Call, before="xs.pop[0]", after="xs.pop(0)")
def wrong_brackets(node: ast.Subscript | ast.Call, site: Site) -> Changes:
    text = site.program.text
    surprise = 0.5 if site.raised("TypeError", node) else 4
    if isinstance(node, ast.Subscript):
        if isinstance(node.value, ast.Attribute) or text(node.value) in names.BUILTINS:
            yield site.program.replace(node, f"{text(node.value)}({text(node.slice)})"), surprise
    elif len(node.args) == 1 and "not callable" in "".join(f.message for f in site.failures):
        yield site.program.replace(node, f"{text(node.func)}[{text(node.args[0])}]"), surprise
        yield site.program.replace(node, f"{text(node.func)} * ({text(node.args[0])})"), surprise


@operator(ast.Call, before="n = len(xs - 1)", after="n = len(xs) - 1")
def bracket_closed_late(node: ast.Call, site: Site) -> Changes:
    if len(node.args) == 1 and isinstance(inner := node.args[0], ast.BinOp | ast.Compare):
        program = site.program
        cut, end = program.end(inner.left), program.end(node)
        rest = program.source[cut : end - 1]
        yield Edit(cut, end, ")" + rest), 0.7 if site.raised("TypeError", node) else 3.5


@operator(ast.Call, before="name = input('Name? ')", after="name = input()")
def wrong_arguments(node: ast.Call, site: Site) -> Changes:
    program = site.program
    arguments: list[ast.expr | ast.keyword] = [*node.args, *node.keywords]
    if not arguments or isinstance(arguments[0], ast.GeneratorExp):
        return
    texts = [program.text(argument) for argument in arguments]
    start, end = min(map(program.start, arguments)), max(map(program.end, arguments))
    prompt = called_name(node) == "input"
    for index in range(len(texts)):
        others = ", ".join(texts[:index] + texts[index + 1 :])
        yield Edit(start, end, others), 0.3 if prompt else 2.8
    for index in range(len(node.args) - 1):
        swapped = [*texts[:index], texts[index + 1], texts[index], *texts[index + 2 :]]
        yield Edit(start, end, ", ".join(swapped)), 3


@operator(ast.Module, before="a = input('a')\nb = input('b')", after="a = input()\nb = input()")
def unwanted_prompts(_: ast.Module, site: Site) -> Changes:
    calls = [n for n in site.program.nodes if isinstance(n, ast.Call) and called_name(n) == "input"]
    edits = [site.program.replace(call.args[0], "") for call in calls if call.args]
    yield combine(site.program.source, edits), 0.2


@operator(ast.Call, before="xs.sort()", after="xs.sort(reverse=True)")
def missing_argument(node: ast.Call, site: Site) -> Changes:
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
        options |= {"2": 1.5, "1": 2, "3": 2.5}
    if name == "pop" and not node.args:
        options["0"] = 1.5
    if name == "range" and len(node.args) == 2:
        options |= {"-1": 2.5, "2": 4}
    if name in site.program.functions and site.raised("TypeError", node):
        options |= dict.fromkeys(site.variables(node), 1.0)
    yield from _with_argument(node, site, options)
    if name == "range" and len(node.args) == 1:
        yield site.program.replace(node.args[0], f"1, {site.program.text(node.args[0])}"), 2
        yield site.program.replace(node.args[0], f"1, {site.program.text(node.args[0])} + 1"), 2


@operator(ast.Call, before="xs.sort(lambda x: x[1])", after="xs.sort(key=lambda x: x[1])")
def argument_not_named(node: ast.Call, site: Site) -> Changes:
    name = called_name(node) or called_method(node)
    if name in ("sort", "sorted", "min", "max") and len(node.args) > (name != "sort"):
        last = node.args[-1]
        is_flag = isinstance(last, ast.Constant) and isinstance(last.value, bool)
        if is_flag or isinstance(last, ast.Lambda) or site.raised("TypeError", node):
            start = site.program.start(last)
            yield Edit(start, start, "reverse=" if is_flag else "key="), 0.5


def _with_argument(node: ast.Call, site: Site, options: dict[str, float]) -> Changes:
    closing = site.program.end(node) - 1
    comma = "" if site.program.source[:closing].rstrip().endswith(("(", ",")) else ", "
    for text, surprise in options.items():
        yield Edit(closing, closing, comma + text), surprise


@operator(ast.Return, ast.Assign, before="ys = xs.sort()", after="ys = sorted(xs)")
def result_of_change_in_place(node: ast.Return | ast.Assign, site: Site) -> Changes:
    """`sort`, `reverse` and `append` return None."""
    call, program = node.value, site.program
    method = call.func if isinstance(call, ast.Call) else call
    if call is None or not isinstance(method, ast.Attribute):
        return
    if method.attr not in ("sort", "reverse", "append", "extend", "insert", "remove"):
        return
    value = program.text(method.value)
    action = program.text(call) + "()" * (call is method)
    opening = program.source[program.start(node) : program.start(call)]
    yield program.restate(node, f"{action}\n{opening}{value}"), 0.8
    if isinstance(node, ast.Assign):
        yield program.restate(node, action), 0.5
    if method.attr == "sort":
        keywords = [program.text(keyword) for keyword in getattr(call, "keywords", ())]
        yield program.replace(call, f"sorted({', '.join([value, *keywords])})"), 0.3
    if method.attr == "reverse":
        yield program.replace(call, f"{value}[::-1]"), 0.3


@operator(ast.Expr, before="s = input()\ns.lower()", after="s = input()\ns = s.lower()")
def result_thrown_away(node: ast.Expr, site: Site) -> Changes:
    program, value = site.program, node.value
    if isinstance(value, ast.Constant) or called_name(value) == "print":
        return
    if called_method(value) in ("append", "sort", "reverse", "extend", "insert", "remove"):
        return
    text = program.text(value)
    if isinstance(value, ast.Compare) and isinstance(value.ops[0], ast.Eq):
        yield site.between(value.left, value.comparators[0], "="), 0.3
    if isinstance(value, ast.BinOp):
        yield site.between(value.left, value.right, "="), 1.5
        yield site.between(value.left, value.right, "+="), 1
    own = [name for name in names.uses(program.within(value)) if name in site.variables(node)]
    for name in dict.fromkeys(own):
        yield program.replace(node, f"{name} = {text}"), 1.5
    yield program.replace(node, f"return {text}"), 1.5
    if site.is_script:
        yield program.replace(node, f"print({text})"), 1.5
