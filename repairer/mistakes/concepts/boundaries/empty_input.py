"""Empty input that is not dealt with, or is tested for in the wrong way or place."""

import ast
from collections import Counter
from collections.abc import Iterator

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
    tested_for_emptiness,
)
from repairer.source.deletion import without
from repairer.source.edits import Edit, combine
from repairer.source.parsing import unparse
from repairer.source.program import (
    called_name,
    indented,
    is_docstring,
)

_EMPTY = ("[]", "()", "''", '""', "{}")
# Only the cheapest of leads that behave alike is followed, so a second guard must cost more
# than mending the first.
_GUARDED_ALREADY = 1.5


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
    wanted = Counter(
        (name, given == "0", expected)
        for name, given, expected in _empty_arguments(node, site)
        if len(node.args.args) == 1 or site.is_fixed_answer(expected)
    )
    for (name, is_zero, result), _ in wanted.most_common(3):
        test = f"{name} == 0" if is_zero else f"not {name}"
        cost = 3 if is_zero else 1 + _for_a_second_guard(site, node, name)
        yield program.insert(block, first, f"if {test}:\n{program.step}return {result}"), cost


def _empty_arguments(function: ast.AST, site: Site) -> Iterator[tuple[str, str, str]]:
    """In the failing calls of a function: the parameter, its value, and the expected result."""
    if not isinstance(function, ast.FunctionDef):
        return
    for case, _ in site.failing:
        call = ast.parse(case.given, mode="eval").body if function_of(case) else None
        if isinstance(call, ast.Call) and called_name(call) == function.name and case.expected:
            for parameter, given in zip(function.args.args, map(unparse, call.args), strict=False):
                if given in (*_EMPTY, "0"):
                    yield parameter.arg, given, case.expected


def _for_a_second_guard(site: Site, scope: ast.AST, name: str) -> float:
    tests = (one.test for one in site.program.within(scope) if isinstance(one, ast.If))
    return _GUARDED_ALREADY * any(name in tested_for_emptiness(t, site.program) for t in tests)


@MISSING_EMPTY_CASE.fix("def f(xs):\n    if«| not xs or» xs[0] < 0:\n        return 0")
def guard(node: ast.If | ast.While | ast.IfExp, site: Site) -> Edits:
    """It looks into something that may be empty, or past its end."""
    program = site.program
    cost = 1 if site.raised("IndexError", node) or site.raised("ValueError", node) else 4
    test = program.text(node.test)
    tight = program.atom(node.test) if isinstance(node.test, ast.BoolOp) else test
    for name in site.variables_like(node, CONTAINERS)[:4]:
        more = _for_a_second_guard(site, program.scope_of(node), name)
        yield program.replace(node.test, f"not {name} or {test}"), cost + more
        yield program.replace(node.test, f"{name} and {tight}"), cost + more + 0.3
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
        failing = _empty_arguments(site.program.scope_of(node), site)
        is_missed = any(name == value and given not in (other, "0") for name, given, _ in failing)
        cost = 0.1 if is_missed else 0.8
        yield site.program.replace(node, f"not {value}" if empty else value), cost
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


MISPLACED_EMPTY_TEST = MistakeKind(
    "misplaced_empty_test",
    "A test for empty input is inside a loop, which empty input never enters",
    question="How many times does the body of a loop run when there is nothing to go through?",
    check="Does your program get as far as that test when the input is empty?",
    change="When the input is empty, does Python ever reach {line}? Where would it be reached?",
    experiment="Try `for letter in '': print('inside')`. What is printed, and why?",
)


@MISPLACED_EMPTY_TEST.fix(
    "def f(xs):\n«|  if not xs:\n    return 0\n»  for x in xs:\n"
    "«    if not xs:\n      return 0\n|»    print(x)\n"
)
def take_it_out_of_the_loop(node: ast.For | ast.While, site: Site) -> Edits:
    program = site.program
    looped = names.uses(program.within(node.iter if isinstance(node, ast.For) else node.test))
    guards = (one for step in node.body for one in program.within(step) if isinstance(one, ast.If))
    for guard in guards if node in program.places else ():
        subjects = tested_for_emptiness(guard.test, program).intersection(looped)
        if not (subjects and isinstance(guard.body[-1], ast.Return)):
            continue
        rest, body = without(program, guard.body), indented(program.code(guard.body), program.step)
        for test, cost in ((program.text(guard.test), 0.2), (f"not {min(subjects)}", 0.3)):
            before = program.insert(*program.places[node], f"if {test}:\n{body}")
            yield Edit(0, len(program.source), before.apply(rest)), cost
