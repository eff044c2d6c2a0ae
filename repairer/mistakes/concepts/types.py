"""Values used as a type that they are not."""

import ast

from repairer.analysis.effects import MUTATING_METHODS, changed_object
from repairer.analysis.types import CONTAINERS, NUMBERS, SEQUENCES
from repairer.mistakes.changed_nodes import Difference
from repairer.mistakes.changed_statements import Change
from repairer.mistakes.evidence import ANYTHING
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import (
    is_empty_literal,
    is_hand_sorted,
    is_typed_text,
    same,
    updated_name,
)
from repairer.source.edits import Edit, combine
from repairer.source.program import (
    called_method,
    called_name,
)

_TYPES = (*sorted(NUMBERS), "str", "list", "tuple", "set", "eval")
_TEXT = frozenset({"str"})
_ITERABLES = CONTAINERS | {"range"}
_CHANGES = "|".join(sorted(MUTATING_METHODS))
_CANNOT_CHANGE = f"'tuple' object (?:.* support item|has no attribute '(?:{_CHANGES})')"
# A form, the types that it suits, its cost, and whether a `TypeError` makes it likelier.
_CONVERSIONS = [
    ("int({})", _TEXT | {"float"}, 3.0, True),
    ("float({})", _TEXT | {"int"}, 3.3, True),
    ("str({})", NUMBERS, 3.6, True),
    ("len({})", CONTAINERS, 3.5, True),
    ("list({})", _ITERABLES - {"list"}, 3.6, True),
    ("tuple({})", frozenset({"list"}), 4.5, True),
    ("set({})", frozenset({"list"}), 5.0, False),
    ("[{}]", ANYTHING, 4.2, True),
    ("sorted({})", CONTAINERS - _TEXT, 4.0, False),
    ("abs({})", NUMBERS, 4.8, False),
    ("{}.lower()", _TEXT, 3.0, False),
    ("{}.strip()", _TEXT, 3.5, False),
    ("{}[::-1]", SEQUENCES, 4.0, False),
]


def _converts(outer: ast.AST, inner: ast.AST) -> bool:
    return (
        isinstance(outer, ast.Call) and called_name(outer) in _TYPES and same(outer.args, [inner])
    )


def _converted_in_place(step: ast.stmt | None) -> str | None:
    """`n`, for `n = int(n)`."""
    name = updated_name(step)
    return name if name and called_name(getattr(step, "value", ast.Pass())) in NUMBERS else None


INPUT_NOT_CONVERTED = MistakeKind(
    "input_not_converted",
    "Typed text is used as a number",
    question="What type of value does `input()` give you, even if digits are typed?",
    check="Is that text or a number, and which did you mean?",
    change=(
        "`input()` gives a string, even when digits are typed. Which type does your calculation"
        " need, and where could it get that?"
    ),
    examples=["s = input()\nprint(«s|int(s)» + 1)"],
)


@INPUT_NOT_CONVERTED.fix("a, b = «input().split(|map(int, input().split()»)")
def convert_items(node: ast.Call, site: Site) -> Edits:
    program = site.program
    parent = program.parent[node]
    if called_method(node) == "split" and isinstance(parent, ast.Assign):
        unpacked = isinstance(parent.targets[0], ast.Tuple)
        for kind, cost in (("int", 1.2), ("float", 2)):
            mapped = f"map({kind}, {program.text(node)})"
            yield program.replace(node, mapped if unpacked else f"list({mapped})"), cost
    if called_method(node) == "join" and len(node.args) == 1 and site.raised("TypeError", node):
        yield program.replace(node.args[0], f"map(str, {program.text(node.args[0])})"), 0.5


@INPUT_NOT_CONVERTED.fix("a = «input()|int(input())»\nb = «input()|int(input())»\nprint(a + b)")
def convert_every_input(_: ast.Module, site: Site) -> Edits:
    """Converting only one of them turns a wrong answer into a crash, which looks like a loss."""
    program = site.program
    stored = (step.value for step in program.statements if isinstance(step, ast.Assign))
    reads = [value for value in stored if called_name(value) == "input"]
    for kind, cost in (("int", 1.2), ("float", 1.8)) if len(reads) > 1 else ():
        edits = [program.replace(read, f"{kind}({program.text(read)})") for read in reads]
        yield combine(program.source, edits), cost


@INPUT_NOT_CONVERTED.recogniser(1)
def _(old: ast.expr, new: ast.Call, found: Difference) -> Subject:
    to_number = _converts(new, old) and called_name(new) in NUMBERS
    return to_number and is_typed_text(old, found.before) and found.text(old)


@INPUT_NOT_CONVERTED.recogniser(3)
def _(change: Change) -> Subject:
    name = _converted_in_place(change.step)
    return name is not None and is_typed_text(ast.Name(name, ast.Load()), change.before) and name


MISSING_CONVERSION = MistakeKind(
    "missing_conversion",
    "A value is used as a type that it is not",
    question=(
        "What type of value does each of your variables hold, and what can be done with that type?"
    ),
    check="Which type does each value have here, and which did you mean it to have?",
    change="Python does not convert one type into another by itself. Which type does {line} need,"
    " and how can you turn {it} into that?",
    examples=["n = 1\nprint('a' + «n|str(n)»)"],
)


@MISSING_CONVERSION.fix("n = 1\nprint('a' + «n|str(n)»)")
def convert(
    node: ast.Name | ast.Call | ast.Subscript | ast.BinOp | ast.Attribute, site: Site
) -> Edits:
    program, parent = site.program, site.program.parent[node]
    if not site.is_value(node) or changed_object(parent) is node:  # a copy's change is lost
        return
    kinds = site.kinds(node)
    discount = 2.0 if called_name(node) == "input" else 0.0
    if isinstance(parent, ast.Return | ast.Assign | ast.For):
        discount += 0.7
    if isinstance(getattr(parent, "op", None), ast.Add) and site.complaints("concatenate tuple"):
        yield program.replace(node, f"({program.text(node)},)"), 1
    present = {called_name(parent), called_name(node)}
    is_unfit = isinstance(parent, ast.Attribute) or called_name(parent) in NUMBERS
    takes_a_call = not is_unfit or site.raised("Exception", node)
    evidence = 2.0 if site.raised("TypeError", node) else 0.0
    whole, atom = program.replace(node, program.text(node)), program.atom(node)
    for form, suits, cost, cures_crashes in _CONVERSIONS:
        is_method = form[0] == "{"
        if kinds.isdisjoint(suits) or form.partition("(")[0] in present:
            continue
        if (is_method or takes_a_call) and not (
            form == "sorted({})" and is_hand_sorted(program, node)
        ):
            edit = Edit(whole.start, whole.end, form.format(atom if is_method else whole.text))
            yield edit, max(cost - discount - evidence * cures_crashes, 0.5)


@MISSING_CONVERSION.recogniser(1)
def _(old: ast.expr, new: ast.Call, found: Difference) -> Subject:
    return _converts(new, old) and found.text(old)


@MISSING_CONVERSION.recogniser(3)
def _(change: Change) -> Subject:
    return _converted_in_place(change.step)


WRONG_CONVERSION = MistakeKind(
    "wrong_conversion",
    "A value is converted to the wrong type",
    question="What kinds of value can turn up here, and does your chosen type fit them all?",
    change="Which type suits all the values that {it} may meet?",
    experiment='Try `int(2.5)` and `int("2.5")`. What is lost, and which gives an error?',
    examples=["x = «int|float»(input())"],
)


@WRONG_CONVERSION.fix("print(«int(mean)|mean»)")
def unwrap(node: ast.Call, site: Site) -> Edits:
    if not site.is_value(node):
        return
    program = site.program
    if isinstance(node.func, ast.Attribute):
        yield program.replace(node, program.text(node.func.value)), 2.8
    elif node.args and not isinstance(node.args[0], ast.Starred):
        is_needed = called_name(node) in ("range", "input", "super", "open", "isinstance")
        yield from () if is_needed else [(site.lift(node, node.args[0]), 2.5)]


@WRONG_CONVERSION.fix("ok = «'True'|True»")
def unquote(node: ast.Constant, site: Site) -> Edits:
    text = node.value
    if isinstance(text, str):
        if text.capitalize() in ("True", "False", "None"):
            yield site.program.replace(node, text.capitalize()), 0.5
        elif text in site.variables(node) or (text.isascii() and text.isdigit()):
            yield site.program.replace(node, text), 1.5
    elif type(text) is int and isinstance(site.program.parent[node], ast.Compare):
        yield site.program.replace(node, site.literal(str(text))), 3.5


@WRONG_CONVERSION.recogniser(1)
def _(old: ast.Call, new: ast.expr, found: Difference) -> Subject:
    return _converts(old, new) and found.text(old)


@WRONG_CONVERSION.recogniser(1)
def _(old: ast.Name, new: ast.Name, found: Difference) -> Subject:
    return old.id in _TYPES and new.id in _TYPES and found.text(found.parent)


WRONG_CONTAINER = MistakeKind(
    "wrong_container",
    "A list, tuple, string or dictionary is used in place of another",
    question="How do a list, a tuple and a string differ, and which do you need?",
    check="Which kind of collection is this, and which does the task need?",
    change="Which type does the task ask for, and what makes {it} a different one?",
    experiment="Try `[1] == (1,)`. Are a list and a tuple with the same items equal?",
    examples=["xs = «()|[]»"],
)


@WRONG_CONTAINER.fix("found = «()|[]»")
def other_container(node: ast.List | ast.Tuple | ast.Dict, site: Site) -> Edits:
    program = site.program
    if not site.is_value(node):
        return
    items = [] if isinstance(node, ast.Dict) else [program.text(item) for item in node.elts]
    if not (node.keys if isinstance(node, ast.Dict) else items):
        for other, cost in (("[]", 1.5), ("()", 2), ("{}", 3), ("0", 2.5), ("''", 3.5)):
            yield program.replace(node, other), cost
    elif isinstance(node, ast.Tuple):
        cost = 0.5 if site.complaints(_CANNOT_CHANGE) else 2
        yield program.replace(node, "[" + program.text(node).strip("()") + "]"), cost
        yield program.replace(node, "[" + ", ".join(items) + "]"), cost + 0.5
        yield program.replace(node, "(" + ", ".join(items[::-1]) + ")"), 3.5
    elif items:
        cost = 0.8 if site.complaints("unhashable type: 'list'") else 3
        yield program.replace(node, "(" + ", ".join(items) + "," * (len(items) == 1) + ")"), cost
    if len(items) == 1:
        yield program.replace(node, items[0]), 2.5


@WRONG_CONTAINER.recogniser(2)
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    if isinstance(old, ast.List | ast.Tuple) and isinstance(new, ast.List | ast.Tuple):
        return same(old.elts, new.elts) and found.text(old)
    return is_empty_literal(old) and is_empty_literal(new) and found.text(old)
