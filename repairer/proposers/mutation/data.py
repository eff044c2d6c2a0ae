"""Mistakes with lists, dictionaries, text and objects."""

import ast
import re
from itertools import takewhile

from rapidfuzz.distance import Indel, Levenshtein

from repairer.analysis import names
from repairer.proposers.mutation.site import SEQUENCES, Site
from repairer.proposers.mutation.table import Changes, operator
from repairer.proposers.mutation.variables import undefined_names
from repairer.source.edits import Edit
from repairer.source.program import called_method, called_name

_READING = re.compile(r"(\w+)\s*=\s*(?:(int|float)\s*\(\s*)?input\s*\(.*\)")


@operator(
    ast.Assign,
    before="def top(xs):\n    best = 0",
    after="def top(xs):\n    best = xs[0]",
)
def arbitrary_start(node: ast.Assign, site: Site) -> Changes:
    """A number where the data should have given the first value."""
    if not site.program.text(node.value).lstrip("-").isdigit():
        return
    options = {"float('inf')": 3.0, "float('-inf')": 3.0}
    for name in site.variables_like(node, SEQUENCES)[:3]:
        options |= {f"{name}[0]": 1.5, f"len({name}) - 1": 3, f"len({name})": 3}
    for text, surprise in options.items():
        yield site.program.replace(node.value, text), surprise


@operator(ast.Assign, before="a = [1]\nb = a", after="a = [1]\nb = a.copy()")
def shared_not_copied(node: ast.Assign, site: Site) -> Changes:
    if isinstance(node.value, ast.Name) and site.kinds(node.value) & {"list", "dict", "set"}:
        yield site.program.replace(node.value, f"{node.value.id}.copy()"), 2.5


@operator(ast.List, before="xs = []\nout = [xs[0]]", after="xs = []\nout = xs[:1]")
def first_item_may_be_missing(node: ast.List, site: Site) -> Changes:
    item = node.elts[0] if len(node.elts) == 1 else None
    if isinstance(item, ast.Subscript) and site.program.text(item.slice) == "0":
        surprise = 0.5 if site.raised("IndexError", node) else 3
        yield site.program.replace(node, f"{site.program.atom(item.value)}[:1]"), surprise


@operator(ast.Assign, before="a = b\nb = a\n", after="a, b = b, a\n")
def swap_that_loses_a_value(node: ast.Assign, site: Site) -> Changes:
    program = site.program
    block, index = program.places.get(node, (None, 0))
    following = block.statements[index + 1 : index + 2] if block else []
    if block and following and isinstance(second := following[0], ast.Assign):
        a, b = program.text(node.targets[0]), program.text(second.targets[0])
        values = f"{program.text(node.value)}, {program.text(second.value)}"
        if a in program.text(second.value):
            yield program.splice(block, index, index + 2, f"{a}, {b} = {values}"), 1.5


@operator(
    ast.AugAssign,
    ast.Subscript,
    before="d = {}\nd['a'] += 1\nprint(d)",
    after="d = {}\nd['a'] = d.get('a', 0) + 1\nprint(d)",
    tests=(("", "{'a': 1}"),),
)
def key_not_there_yet(node: ast.AugAssign | ast.Subscript, site: Site) -> Changes:
    program = site.program
    lookup = node.target if isinstance(node, ast.AugAssign) else node
    if not (isinstance(lookup, ast.Subscript) and site.raised("KeyError", node)):
        return
    table, key = program.text(lookup.value), program.text(lookup.slice)
    if isinstance(node, ast.AugAssign):
        update = f"{table}[{key}] = {table}.get({key}, 0) + {program.text(node.value)}"
        yield program.replace(node, update), 0.5
    elif isinstance(program.parent[node], ast.Attribute):
        yield program.replace(node, f"{table}.setdefault({key}, [])"), 0.7
    elif site.is_value(node):
        yield program.replace(node, f"{table}.get({key}, 0)"), 0.7
        yield program.replace(node, f"{table}.get({key})"), 1


@operator(
    ast.Call,
    before="def f(xs):\n    return f(xs)",
    after="def f(xs):\n    return f(xs[1:])",
)
def recursion_gets_no_smaller(node: ast.Call, site: Site) -> Changes:
    program = site.program
    if called_name(node) != getattr(program.scope_of(node), "name", ""):
        return
    surprise = 1 if site.raised("RecursionError") or site.timed_out else 3.5
    for argument in (a for a in node.args if isinstance(a, ast.Name)):
        kinds = site.kinds(argument)
        forms = ["{}[1:]", "{}[:-1]"] * bool(kinds & SEQUENCES)
        for form in forms + ["{} - 1", "{} + 1", "{} // 2", "{} // 10"] * ("int" in kinds):
            yield program.replace(argument, form.format(argument.id)), surprise


@operator(ast.Call, before="a, b = input().split()", after="a, b = map(int, input().split())")
def items_never_converted(node: ast.Call, site: Site) -> Changes:
    program = site.program
    parent = program.parent[node]
    if called_method(node) == "split" and isinstance(parent, ast.Assign):
        unpacked = isinstance(parent.targets[0], ast.Tuple)
        for kind, surprise in (("int", 1.2), ("float", 2)):
            mapped = f"map({kind}, {program.text(node)})"
            yield program.replace(node, mapped if unpacked else f"list({mapped})"), surprise
    if called_method(node) == "join" and len(node.args) == 1 and site.raised("TypeError", node):
        yield program.replace(node.args[0], f"map(str, {program.text(node.args[0])})"), 0.5


@operator(
    ast.Assign,
    before="a = int(input())\nb = int(input())\nprint(a + b)",
    after="a, b = map(int, input().split(','))\nprint(a + b)",
    tests=(("1,2", "3"),),
)
def one_line_read_as_several(node: ast.Assign, site: Site) -> Changes:
    program = site.program
    if node not in program.places or not (site.raised("ValueError") or site.raised("EOFError")):
        return
    block, index = program.places[node]
    readings = (_READING.fullmatch(program.text(s)) for s in block.statements[index : index + 6])
    run = [match for match in takewhile(bool, readings) if match]
    if len(run) > 1 and len({match[2] for match in run}) == 1:
        targets, kind = ", ".join(match[1] for match in run), run[0][2]
        has_commas = any("," in case.given for case, _ in site.failing)
        parts = f"input().split({site.literal(',') * has_commas})"
        code = f"{targets} = map({kind}, {parts})" if kind else f"{targets} = {parts}"
        yield program.splice(block, index, index + len(run), code), 0.3


@operator(ast.Call, before="xs = [1]\nprint(xs)", after="xs = [1]\nprint(*xs)")
def list_printed_whole(node: ast.Call, site: Site) -> Changes:
    if called_name(node) == "print" and len(node.args) == 1:
        shown = node.args[0]
        if site.kinds(shown) & {"list", "tuple"} and not isinstance(shown, ast.Starred):
            text = site.program.atom(shown)
            yield site.program.replace(shown, f"*{text}"), 2.5
            yield site.program.replace(shown, f"{site.literal('')}.join({text})"), 3


@operator(
    ast.Module,
    before="class A:\n  def f(self):\n    self.n = 1\n    return n\nprint(A().f())",
    after="class A:\n  def f(self):\n    self.n = 1\n    return self.n\nprint(A().f())",
    tests=(("", "1"),),
)
def self_left_out(_: ast.Module, site: Site) -> Changes:
    program = site.program
    attributes = {node.attr for node in program.nodes if isinstance(node, ast.Attribute)}
    classes = [node for node in program.statements if isinstance(node, ast.ClassDef)]
    methods = [s for owner in classes for s in owner.body if isinstance(s, ast.FunctionDef)]
    wanted = (attributes | {method.name for method in methods}) & {*undefined_names(site)}
    for method in methods:
        inside = [node for node in program.within(method) if isinstance(node, ast.Name)]
        yield names.rename(program, inside, {name: f"self.{name}" for name in wanted}), 0.3
        for node in inside:
            if node.id in attributes and isinstance(node.ctx, ast.Store):
                yield program.replace(node, f"self.{node.id}"), 1.5
        if not method.args.args or method.args.args[0].arg not in ("self", "cls"):
            opening = program.source.index("(", program.start(method)) + 1
            text = "self, " if method.args.args else "self"
            yield Edit(opening, opening, text), 0.5


@operator(
    ast.Constant,
    ast.JoinedStr,
    before="def hi(name):\n    return f'helo {name}'",
    after="def hi(name):\n    return f'Hello, {name}'",
    tests=(("hi('Al')", "'Hello, Al'"), ("hi('Bo')", "'Hello, Bo'")),
)
def misspelt_text(node: ast.Constant | ast.JoinedStr, site: Site) -> Changes:
    """Text that shows in a wrong answer becomes what the right answer has in its place."""
    program = site.program
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    texts = [p.value for p in parts if isinstance(p, ast.Constant) and isinstance(p.value, str)]
    if not texts or isinstance(program.parent[node], ast.Expr):
        return
    for case, trace in site.failing[:4]:
        actual, expected = trace.outcome.actual[:400], case.expected[:400]
        if case.kind == "call":
            actual, expected = actual.strip("'\""), expected.strip("'\"")
        written = program.text(node)
        for text in texts:
            if len(text.strip()) > 1 and text in actual:
                wanted = _counterpart(actual, expected, actual.index(text), len(text))
                if Indel.normalized_similarity(text.lower(), wanted.lower()) >= 0.5:
                    written = written.replace(text, wanted, 1)
        if "\n" not in written:
            yield program.replace(node, written), 0.9


def _counterpart(actual: str, expected: str, start: int, length: int) -> str:
    """The stretch of `expected` between the text that it shares on either side."""
    shared = [
        (block.a + step, block.b + step)
        for block in Levenshtein.opcodes(actual, expected).as_matching_blocks()
        for step in range(block.size)
    ]
    first = max((b + 1 for a, b in shared if a < start), default=0)
    last = min((b for a, b in shared if a >= start + length), default=len(expected))
    return expected[first:last].rstrip("\n")
