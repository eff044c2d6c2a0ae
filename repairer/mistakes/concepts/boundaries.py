"""Mistakes at the edges: the first and last value, equal values, and empty input."""

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from repairer.analysis import names
from repairer.analysis.types import CONTAINERS
from repairer.core.search import function_of
from repairer.mistakes.changed_nodes import Difference
from repairer.mistakes.changed_statements import Change
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import (
    calls,
    emptiness_subject,
    holds,
    loop_around,
    same,
    swapped_comparisons,
)
from repairer.source.edits import combine
from repairer.source.parsing import unparse
from repairer.source.program import (
    called_name,
    indented,
    is_docstring,
)

_AT_EQUALITY: dict[type[ast.cmpop], str] = {ast.Lt: "<=", ast.LtE: "<", ast.Gt: ">=", ast.GtE: ">"}
_EMPTY = ("[]", "()", "''", '""', "{}")


OFF_BY_ONE = MistakeKind(
    "off_by_one",
    "A bound, position or count is one too high or too low",
    question="What are the very first and the very last values that you count or visit?",
    check="Work that out by hand. Is it exactly the number that you need?",
    change=(
        "Work out {it} by hand for the first case, and for the last. Which of them is one too"
        " many, or one too few?"
    ),
    examples=["n = 1\nfor i in range(n«| + 1»):\n  pass"],
)


@OFF_BY_ONE.fix("n = 3\nfor i in range(1, n«| + 1»): pass")
def shift(
    node: ast.Name | ast.Call | ast.Subscript | ast.Attribute | ast.BinOp, site: Site
) -> Edits:
    parent = site.program.parent[node]
    if not (site.is_value(node) and "int" in site.kinds(node)) or _split_offset(node)[1]:
        return
    if isinstance(getattr(parent, "op", None), ast.Add | ast.Sub) and isinstance(parent, ast.BinOp):
        return  # the whole sum takes it
    if called_name(parent) == "range":
        cost = 1.0
    elif isinstance(parent, ast.Slice | ast.Return) or getattr(parent, "slice", None) is node:
        cost = 2.0
    elif isinstance(
        parent, ast.Compare | ast.Assign | ast.AugAssign | ast.BinOp | ast.Call | ast.Tuple
    ):
        is_held = isinstance(parent, ast.Compare) and node is parent.left
        cost = 4.2 if is_held else 3.5  # people adjust the bound, and not what is held against it
    else:
        return
    for sign in "+-":
        yield site.put(node, f"{site.operand(node, ast.Add())} {sign} 1"), cost


@OFF_BY_ONE.fix("n = 3\nfor i in range(«n|1, n + 1»): pass")
def count_from_one(node: ast.Call, site: Site) -> Edits:
    program = site.program
    if called_name(node) == "range" and len(node.args) == 1:
        stop = node.args[0]
        after = (
            str(stop.value + 1)
            if isinstance(stop, ast.Constant) and isinstance(stop.value, int)
            else None
        )
        yield program.replace(stop, f"1, {after or site.operand(stop, ast.Add()) + ' + 1'}"), 1.3
        yield program.replace(stop, f"1, {program.text(stop)}"), 2
    elif called_name(node) == "enumerate" and len(node.args) == 1 and not node.keywords:
        yield site.with_argument(node, "1"), 2
    elif called_name(node) == "print" and sum(isinstance(a, ast.Name) for a in node.args) > 1:
        counts = [a for a in node.args if isinstance(a, ast.Name) and "int" in site.kinds(a)]
        yield combine(program.source, [program.replace(a, f"{a.id} + 1") for a in counts]), 3.5


@OFF_BY_ONE.recogniser(3)
def _(old: ast.Call, new: ast.Call, found: Difference) -> Subject:
    gains_start = len(old.args) == 1 and len(new.args) == 2 and same(new.args[0], ast.Constant(1))
    return called_name(old) == called_name(new) == "range" and gains_start and found.text(old)


@OFF_BY_ONE.recogniser(3)
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    parent = found.parent
    (base, offset), (other_base, other_offset) = _split_offset(old), _split_offset(new)
    if abs(offset - other_offset) != 1 or not same(base, other_base) or parent is None:
        return None
    if called_name(parent) == "range":
        return found.text(parent)
    if base is not None:
        return found.text(old)
    if isinstance(parent, ast.Slice):
        return found.text(found.before.parent[parent])
    adds = isinstance(parent, ast.BinOp) and isinstance(parent.op, ast.Add | ast.Sub)
    bounds = isinstance(parent, ast.Compare) and type(parent.ops[0]) in _AT_EQUALITY
    return (adds or bounds) and found.text(parent)


def _split_offset(node: ast.AST) -> tuple[ast.AST | None, int]:
    """`n - 1` is `n` and -1; `3` is nothing and 3."""
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return None, node.value
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        base, offset = _split_offset(node.right)
        if base is None:
            return node.left, offset if isinstance(node.op, ast.Add) else -offset
    return node, 0


BOUNDARY_COMPARISON = MistakeKind(
    "boundary_comparison",
    "A comparison is wrong where both sides are equal",
    question="What should happen when two values that you compare are exactly equal?",
    change=(
        "Say the rule of the task in words, and then read your comparison aloud. Do they agree"
        " when the two values are equal?"
    ),
    examples=["x = a «<|<=» b"],
    counterexamples=["x = a «<|>=» b"],
)


@BOUNDARY_COMPARISON.fix("ok = age «>|>=» 18")
def flip_equality(node: ast.Compare, site: Site) -> Edits:
    for op, (left, right) in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True):
        if type(op) in _AT_EQUALITY:
            other = _AT_EQUALITY[type(op)]
            is_bound_first = isinstance(left, ast.Constant) or right is not node.comparators[-1]
            # Between equals, the usual range wins: with its start, and without its end.
            is_usual = (other in ("<", ">=")) != is_bound_first
            yield site.between(left, right, other), 0.5 if is_usual else 0.54


@BOUNDARY_COMPARISON.fix("ok = low «<|<=» x «<|<=» high")
def flip_every_equality(node: ast.Compare | ast.BoolOp, site: Site) -> Edits:
    parts = (part for part in site.program.within(node) if isinstance(part, ast.Compare))
    edits = [edit for part in parts for edit, _ in flip_equality(part, site)]
    if len(edits) > 1:
        yield combine(site.program.source, edits), 1.2


@BOUNDARY_COMPARISON.recogniser(3)
def _(old: ast.Compare, new: ast.Compare, found: Difference) -> Subject:
    swaps = swapped_comparisons(old, new)
    at_boundary = all(swap in ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE}) for swap in swaps)
    return bool(swaps) and at_boundary and found.text(old)


MISSING_EMPTY_CASE = MistakeKind(
    "missing_empty_case",
    "Empty input is not dealt with",
    question="What is the smallest input there could be, and what should it give?",
    check="What did you mean to happen when there is nothing to work on?",
    change=(
        "What should the answer be when {it} is empty, and how could your program notice that in"
        " time?"
    ),
    examples=[
        "def f(xs):\n«|  if not xs:\n    return 0\n»  return xs[0]",
        "def f(xs):\n  if len(xs) == «1|0»:\n    return xs",
    ],
)


@MISSING_EMPTY_CASE.fix(
    "def top(xs):\n«|    if not xs:\n        return 0\n»    return xs[0]\n",
    ("top([])", "0"),
    ("top([4, 2])", "4"),
)
def return_early(node: ast.FunctionDef, site: Site) -> Edits:
    """An empty argument, or zero, which the rest of the function cannot cope with."""
    program = site.program
    if node.body[0] not in program.places:
        return
    block, _ = program.places[node.body[0]]
    first = int(is_docstring(node.body[0]))
    wanted: Counter[tuple[str, str]] = Counter()
    for case, _ in site.failing:
        call = ast.parse(case.given, mode="eval").body if function_of(case) else None
        if isinstance(call, ast.Call) and called_name(call) == node.name:
            for parameter, argument in zip(node.args.args, call.args, strict=False):
                given = unparse(argument)
                is_empty = given in (*_EMPTY, "0") and case.expected
                if is_empty and (len(call.args) == 1 or site.is_fixed_answer(case.expected)):
                    test = f"{parameter.arg} == 0" if given == "0" else f"not {parameter.arg}"
                    wanted[test, case.expected] += 1
    for (test, result), _ in wanted.most_common(3):
        code = f"if {test}:\n{program.step}return {result}"
        yield program.insert(block, first, code), 1 if test.startswith("not") else 3


@MISSING_EMPTY_CASE.fix("def f(xs):\n    if«| not xs or» xs[0] < 0:\n        return 0")
def guard(node: ast.If | ast.While | ast.IfExp, site: Site) -> Edits:
    """It looks into something that may be empty, or past its end."""
    program = site.program
    cost = 1 if site.raised("IndexError", node) or site.raised("ValueError", node) else 4
    test = program.text(node.test)
    tight = program.atom(node.test) if isinstance(node.test, ast.BoolOp) else test
    for name in site.variables_like(node, CONTAINERS)[:4]:
        yield program.replace(node.test, f"not {name} or {test}"), cost
        yield program.replace(node.test, f"{name} and {tight}"), cost + 0.3
    for inner in program.within(node.test):
        if isinstance(inner, ast.Subscript) and not isinstance(inner.slice, ast.Constant):
            index, length = program.text(inner.slice), f"len({program.text(inner.value)})"
            # Under a `for`, it is the range that goes too far.
            more = 1.5 if isinstance(loop_around(program, node), ast.For) else 0.5
            yield program.replace(node.test, f"{index} < {length} and {tight}"), cost + more
            yield program.replace(node.test, f"{index} == {length} or {test}"), cost + more + 0.5


@MISSING_EMPTY_CASE.fix("xs = []\nout = «[xs[0]|xs[:1»]")
def slice_the_first(node: ast.List, site: Site) -> Edits:
    item = node.elts[0] if len(node.elts) == 1 else None
    if isinstance(item, ast.Subscript) and site.program.text(item.slice) == "0":
        cost = 0.5 if site.raised("IndexError", node) else 3
        yield site.program.replace(node, f"{site.program.atom(item.value)}[:1]"), cost


@MISSING_EMPTY_CASE.fix("def top(xs):\n  return max(xs«|, default=0»)", ("top([])", "0"))
def default_for_empty(node: ast.Call, site: Site) -> Edits:
    if (
        called_name(node) in ("max", "min")
        and len(node.args) == 1
        and site.raised("ValueError", node)
    ):
        for value in ("0", "None", "[]"):
            yield site.with_argument(node, f"default={value}"), 0.6 if value == "0" else 1.2


@MISSING_EMPTY_CASE.fix(
    "def mean(xs):\n«|  if not xs:\n    return 0\n»  return sum(xs) / len(xs)", ("mean([])", "0")
)
def guard_the_step(node: ast.Return | ast.Assign | ast.Expr, site: Site) -> Edits:
    """The step that crashes is skipped when something that it uses is empty, or zero."""
    program, function = site.program, site.program.scope_of(node)
    crashes = ("ValueError", "IndexError", "ZeroDivisionError", "FileNotFoundError")
    if node not in program.places or not any(site.raised(name, node) for name in crashes):
        return
    inside = program.within(node)
    given = [name for name in names.uses(inside) if name in site.variables_at(node)]
    given += [
        program.text(n)
        for n in inside
        if isinstance(n, ast.Attribute) and n.attr in site.attributes
    ]
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
        for test in dict.fromkeys([*map(program.text, node.value.args[:1]), *given[:2]]):
            yield (
                program.restate(
                    node, f"if {test}:\n{indented(program.code([node]), program.step)}"
                ),
                1.5,
            )
    for name in list(dict.fromkeys(given))[:3] if function is not program.tree else ():
        for value in ("0", "None", "[]", "False"):
            code = f"if not {name}:\n{program.step}return {value}"
            yield program.insert(*program.places[node], code), 1.3 if value == "0" else 1.8


@MISSING_EMPTY_CASE.recogniser()
def _(old: ast.Call, new: ast.Call, found: Difference) -> Subject:
    mine, theirs = (any(k.arg == "default" for k in call.keywords) for call in (old, new))
    return theirs and not mine and bool(old.args) and found.text(old.args[0])


@MISSING_EMPTY_CASE.recogniser(2)
def _(old: ast.Constant, new: ast.expr, found: Difference) -> Subject:
    test = found.after.parent.get(new)
    return isinstance(test, ast.Compare) and emptiness_subject(test, found.after)


@MISSING_EMPTY_CASE.recogniser(2)
def _(old: ast.expr, new: ast.BoolOp | ast.IfExp, found: Difference) -> Subject:
    return emptiness_subject(old, found.before) is None and next(_new_empty_tests(found), None)


@MISSING_EMPTY_CASE.recogniser(2)
def _(change: Change) -> Subject:
    first = change.added[0] if change.added else None
    return isinstance(first, ast.If) and emptiness_subject(first.test, change.after)


def _new_empty_tests(found: Difference) -> Iterator[str]:
    """The collections that the patch now tests for emptiness."""
    old, new = found.old, found.new
    for test in new.values if isinstance(new, ast.BoolOp) else [getattr(new, "test", new)]:
        subject = emptiness_subject(test, found.after)
        if subject and not same(test, old) and not holds(old, test):
            yield subject


WRONG_EMPTY_TEST = MistakeKind(
    "wrong_empty_test",
    "A test for emptiness misses some empty values",
    question="In how many ways can a value be empty? Does Python think them all equal?",
    change="How could {it} notice an empty value of any type?",
    experiment="Try `() == []`, and then `len(())` and `len([])`. What do the two have in common?",
    examples=[
        "def f(xs):\n  if «xs == ()|len(xs) == 0»:\n    return 0",
        "xs = ()\nif «xs|list(xs)» == []:\n  pass",
    ],
)


@WRONG_EMPTY_TEST.fix("xs = ()\nok = «xs == []|not xs»")
def test_any_empty(node: ast.Compare, site: Site) -> Edits:
    other = site.program.text(node.comparators[0]).replace(" ", "")
    if other in ("[]", "()", "''", '""', "{}", "None", "False", "0"):
        value = site.program.atom(node.left)
        empty = isinstance(node.ops[0], ast.Eq | ast.Is)
        yield site.program.replace(node, f"not {value}" if empty else value), 0.8
        if other in ("[]", "()"):
            edits = [
                site.program.replace(node.left, f"len({value})"),
                site.program.replace(node.comparators[0], "0"),
            ]
            yield combine(site.program.source, edits), 1.5


@WRONG_EMPTY_TEST.recogniser(2)
def _(old: ast.Compare, new: ast.expr, found: Difference) -> Subject:
    retested = emptiness_subject(old, found.before) in list(_new_empty_tests(found))
    return retested and not calls(old, "len") and found.text(old)


@WRONG_EMPTY_TEST.recogniser()
def _(old: ast.expr, new: ast.Call, found: Difference) -> Subject:
    test = found.parent
    is_test = isinstance(test, ast.Compare) and bool(emptiness_subject(test, found.before))
    return (
        is_test and called_name(new) in ("list", "tuple") and holds(new, old) and found.text(test)
    )
