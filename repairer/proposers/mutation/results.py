"""Mistakes in what a function gives back."""

import ast
from collections import Counter

from repairer.analysis import names
from repairer.proposers.mutation.fitting import fitting_expressions
from repairer.proposers.mutation.site import CONTAINERS, Site
from repairer.proposers.mutation.table import Changes, operator
from repairer.source.parsing import unparse
from repairer.source.program import called_name, is_docstring

_NEUTRAL = {
    "int": ["0", "1", "-1"], "float": ["0"], "bool": ["False", "True"], "list": ["[]"],
    "tuple": ["()"], "str": ["''"], "dict": ["{}"], "none": ["None"],
}  # fmt: skip
_EMPTY = ("[]", "()", "''", '""', "{}")


def _plain_results(node: ast.AST, site: Site) -> dict[str, float]:
    """What a novice's function might return, given the type that the tests expect."""
    scope = node if isinstance(node, ast.FunctionDef) else site.program.scope_of(node)
    tested = any(c.given.startswith(f"{getattr(scope, 'name', '')}(") for c, _ in site.runs)
    kinds = site.expected_kinds if tested else frozenset({"int", "bool", "list"})
    options = {value: 0.3 for kind in sorted(kinds) for value in _NEUTRAL.get(kind, ())}
    options |= dict.fromkeys(site.variables_like(node, kinds), 0.0)
    if "int" in kinds:
        options |= {f"len({name})": 0.3 for name in site.variables_like(node, CONTAINERS)}
    return options


@operator(ast.Expr, before="def f(x):\n    print(x)", after="def f(x):\n    return x")
def print_for_return(node: ast.Expr, site: Site) -> Changes:
    program = site.program
    if called_name(node.value) != "print" or program.scope_of(node) is program.tree:
        return
    for argument in getattr(node.value, "args", ()):
        surprise = 0.2 if site.returned_none else 2.5
        yield program.replace(node, f"return {program.text(argument)}"), surprise
    yield (
        program.replace(node, "return" + program.text(node).removeprefix("print")),
        0.5 + 2 * (not site.returned_none),
    )


@operator(ast.Return, before="def f(x):\n    return x", after="def f(x):\n    print(x)")
def return_for_print(node: ast.Return, site: Site) -> Changes:
    if node.value is not None:
        text = f"print({site.program.text(node.value)})"
        yield site.program.replace(node, text), 2.5 if site.is_script else 5


@operator(
    ast.Return,
    ast.Pass,
    ast.Break,
    before="def f(x):\n    return 0",
    after="def f(x):\n    return x",
)
def wrong_result(node: ast.Return | ast.Pass | ast.Break, site: Site) -> Changes:
    program = site.program
    if program.scope_of(node) is program.tree:
        return
    value = getattr(node, "value", None)
    for text, surprise in _plain_results(node, site).items():
        yield program.replace(node, f"return {text}"), surprise + (2.3 if value else 2)
    if value is None or "bool" not in site.expected_kinds:
        return
    if not isinstance(value, ast.Constant | ast.Compare):
        yield program.replace(value, f"not {program.atom(value)}"), 3
    for name in site.variables_like(node, frozenset({"int", "list", "tuple"})):
        size = name if "int" in site.kinds_of_name(name) else f"len({name})"
        for test in ("== 1", "== 0", "> 0"):
            yield program.replace(value, f"{size} {test}"), 3


@operator(
    ast.Assign,
    before="def f(xs):\n    if not xs:\n        n = 0\n    return xs[0]",
    after="def f(xs):\n    if not xs:\n        return 0\n    return xs[0]",
)
def stored_for_returned(node: ast.Assign, site: Site) -> Changes:
    """A branch settles the answer, and then lets the function run on."""
    program = site.program
    parent = program.parent[node]
    ends_branch = isinstance(parent, ast.If) and node in (parent.body[-1], *parent.orelse[-1:])
    if ends_branch and program.scope_of(node) is not program.tree:
        surprise = 1 if site.returned_none or site.raised("UnboundLocalError") else 2.4
        yield program.replace(node, f"return {program.text(node.value)}"), surprise


@operator(
    ast.Return,
    before="def f(x):\n    seen = []\n    return True",
    after="def f(x):\n    seen = []\n    return x in seen",
)
def never_found(node: ast.Return, site: Site) -> Changes:
    """It says yes after its search, even where that turned up nothing."""
    program = site.program
    function = program.scope_of(node)
    if not (isinstance(function, ast.FunctionDef) and node is function.body[-1]):
        return
    if node.value is not None and program.text(node.value) == "True":
        parameters = [parameter.arg for parameter in function.args.args]
        for name in site.variables_like(node, CONTAINERS):
            for wanted in parameters if name not in parameters else ():
                test = "==" if site.kinds_of_name(name) == {"str"} else "in"
                yield program.replace(node.value, f"{wanted} {test} {name}"), 2.5


@operator(
    ast.FunctionDef,
    before="def f(xs):\n    n = len(xs)\n",
    after="def f(xs):\n    n = len(xs)\n    return n\n",
)
def missing_return(node: ast.FunctionDef, site: Site) -> Changes:
    program = site.program
    last = node.body[-1]
    if isinstance(last, ast.Return) or last not in program.places:
        return
    block, index = program.places[last]
    base = 0.7 if site.returned_none or site.raised("TypeError") else 3
    for text, surprise in _plain_results(node, site).items():
        yield program.insert(block, index + 1, f"return {text}"), base + surprise


@operator(
    ast.FunctionDef,
    before="def top(xs):\n    return max(xs)\n",
    after="def top(xs):\n    if not xs:\n        return 0\n    return max(xs)\n",
    tests=(("top([])", "0"), ("top([4, 2])", "4")),
)
def missing_empty_case(node: ast.FunctionDef, site: Site) -> Changes:
    """An empty argument, or zero, which the rest of the function cannot cope with."""
    program = site.program
    if node.body[0] not in program.places:
        return
    block, _ = program.places[node.body[0]]
    first = int(is_docstring(node.body[0]))
    wanted: Counter[tuple[str, str]] = Counter()
    for case, _ in site.failing:
        call = ast.parse(case.given, mode="eval").body if case.kind == "call" else None
        if isinstance(call, ast.Call) and called_name(call) == node.name:
            for parameter, argument in zip(node.args.args, call.args, strict=False):
                given = unparse(argument)
                if given in (*_EMPTY, "0") and case.expected:
                    test = f"{parameter.arg} == 0" if given == "0" else f"not {parameter.arg}"
                    wanted[test, case.expected] += 1
    for (test, result), _ in wanted.most_common(3):
        code = f"if {test}:\n{program.step}return {result}"
        yield program.insert(block, first, code), 1 if test.startswith("not") else 3


@operator(
    ast.Return,
    ast.FunctionDef,
    before="def area(w, h):\n    return w\n",
    after="def area(w, h):\n    return w * h\n",
    tests=(("area(2, 3)", "6"), ("area(4, 5)", "20"), ("area(1, 7)", "7")),
)
def result_that_fits(node: ast.Return | ast.FunctionDef, site: Site) -> Changes:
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
    for text, size in fitting_expressions(own, scopes, [case.expected for case, _ in runs]):
        surprise = 0.8 + size / len(runs)
        if isinstance(node, ast.Return):
            yield program.replace(node, f"return {text}"), surprise
        elif node.body[-1] in program.places and not isinstance(node.body[-1], ast.Return):
            block, index = program.places[node.body[-1]]
            first = index if isinstance(node.body[-1], ast.Pass) else index + 1
            yield program.splice(block, first, index + 1, f"return {text}"), surprise


@operator(
    ast.FunctionDef,
    before="def low(a):\n    return min(a)\ndef high(xs):\n    pass\n",
    after="def low(a):\n    return min(a)\ndef high(xs):\n    return min(xs)\n",
)
def unwritten_twin(node: ast.FunctionDef, site: Site) -> Changes:
    """An empty function starts from the student's own function of the same shape."""
    program = site.program
    body = [statement for statement in node.body if not is_docstring(statement)]
    if len(body) != 1 or body[0] not in program.places:
        return
    if program.text(body[0]) not in ("pass", "return", "return None", "..."):
        return
    for twin in program.functions.values():
        if twin is not node and len(twin.args.args) == len(node.args.args):
            mapping = {a.arg: b.arg for a, b in zip(twin.args.args, node.args.args, strict=True)}
            statements = [s for s in twin.body if not is_docstring(s)]
            copy = names.renamed_code(program, statements, mapping | {twin.name: node.name})
            if statements:
                yield program.restate(body[0], copy), 1.5
