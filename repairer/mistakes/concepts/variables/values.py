"""Variables that hold the wrong thing, or are used for one another."""

import ast
import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise

from rapidfuzz.distance import OSA

from repairer.analysis import names
from repairer.analysis.effects import IN_PLACE_METHODS
from repairer.analysis.scopes import Scope, bindings_of, scope_around
from repairer.analysis.types import NUMBERS, SEQUENCES
from repairer.mistakes.changed_nodes import Difference
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import (
    assigned_name,
    gives_a_value,
    holds,
    is_known,
    loop_around,
    neutral_start,
    same,
)
from repairer.source.edits import Edit, combine
from repairer.source.parsing import dump, unparse
from repairer.source.program import Function, Program, called_method, called_name

WRONG_VARIABLE = MistakeKind(
    "wrong_variable",
    "One variable is used where another is meant",
    question="Can you say in words what each variable holds? Is each used for just that?",
    check="Is that the value that you meant to use here?",
    change=(
        "Say in words what {it} holds, and what {line} needs. Which of your variables holds that?"
    ),
    examples=["a = b = 1\nprint(«a|b»)"],
)


@WRONG_VARIABLE.fix("a, b = 1, 2\nc = a + «a|b»")
def other_variable(node: ast.Name, site: Site) -> Edits:
    program, parent = site.program, site.program.parent[node]
    if getattr(parent, "func", None) is node or not _is_variable(node, site):
        return
    stored = (getattr(program.parent.get(b), "value", b) for b in bindings_of(program, node))
    if any(called_method(value) in IN_PLACE_METHODS for value in stored if value):
        return  # the fault is where it got None
    # Nobody writes `a < a`, `a - a` or `a = a`.
    is_paired = isinstance(parent, ast.Compare | ast.Assign) or isinstance(
        getattr(parent, "op", 0), ast.Sub | ast.Div
    )
    beside = [getattr(child, "id", "") for child in ast.iter_child_nodes(parent) if is_paired]
    for name in site.variables_at(node):
        if name != node.id and name not in beside:
            yield program.replace(node, name), _cost_of_mixing(node, name, site)
    if site.is_value(node) and site.kinds(node) & NUMBERS and not isinstance(parent, ast.Attribute):
        is_factor = isinstance(parent, ast.BinOp) and not isinstance(parent.op, ast.Add | ast.Sub)
        for number, cost in (("1", 3.2), ("0", 3.5), ("2", 4.5)):
            if number == "2" or not (
                is_factor or (number == "0" and isinstance(parent, ast.BinOp))
            ):
                yield program.replace(node, number), cost


def _is_variable(node: ast.Name, site: Site) -> bool:
    binders = bindings_of(site.program, node)
    return isinstance(binders[0], ast.Name | ast.arg) if binders else node.id not in names.BUILTINS


def _cost_of_mixing(node: ast.Name, name: str, site: Site) -> float:
    """People mix up variables that are alike, and the one that they meant may then go unused."""
    if not site.kinds(node) & site.kinds_of_name(name):
        return 4
    if isinstance(node.ctx, ast.Store):
        return 3
    program = site.program
    scope = scope_around(program, node)
    (mine, my_loops), (theirs, their_loops) = (_binders(program, scope, n) for n in (node.id, name))

    def is_spent(steps: frozenset[ast.AST | None], loops: frozenset[ast.AST]) -> bool:
        """Only loops give it values, and none of them is running."""
        return bool(loops) and steps == loops and loops.isdisjoint(program.ancestors(node))

    if is_spent(theirs, their_loops):
        return 4.2
    loops = {loop_around(program, step) if step else None for step in mine}
    is_left_over = bool(loops) and None not in loops and loops.isdisjoint(program.ancestors(node))
    is_left_over &= loop_around(program, node) is not None  # from the last pass of another loop
    if not site.read_names[name] or is_spent(mine, my_loops) or is_left_over:
        return 1.2
    if (my_loops and their_loops) or not mine.isdisjoint(theirs):
        return 1.8
    return 2.1 if len(name) > 1 and OSA.distance(name, node.id) <= 1 else 2.6


@lru_cache(maxsize=128)
def _binders(
    program: Program, scope: Scope, name: str
) -> tuple[frozenset[ast.AST | None], frozenset[ast.AST]]:
    """What gives a variable its values, and the loops among that."""
    owner = scope.resolve(name)
    steps = frozenset(map(program.parent.get, owner.bindings[name] if owner else ()))
    return steps, frozenset(step for step in steps if isinstance(step, ast.For))


@WRONG_VARIABLE.fix("a = b = 0\nok = «a|b»[0] < «a|b»[1]")
def other_variable_throughout(node: ast.stmt, site: Site) -> Edits:
    """The same slip twice in a line, or two variables each in the other's place."""
    program = site.program
    root = getattr(node, "test", None) or getattr(node, "iter", None) or node
    if hasattr(root, "body") and isinstance(root, ast.stmt):
        return
    inside = (n for n in program.within(root) if isinstance(n, ast.Name) and _is_variable(n, site))
    uses = [use for use in inside if getattr(program.parent[use], "func", None) is not use]
    firsts = {use.id: use for use in reversed(uses)}
    for name, count in Counter(use.id for use in uses).items():
        for other in site.variables_at(firsts[name]):
            if other == name or (count == 1 and other not in firsts):
                continue
            cost = _cost_of_mixing(firsts[name], other, site)
            if other in firsts and name < other and cost <= 3:
                yield names.rename(program, uses, {name: other, other: name}), cost + 1
            if count > 1 and cost <= 3:
                yield names.rename(program, uses, {name: other}), cost + 1.2


@WRONG_VARIABLE.fix("a = b = 1\nok = a or «a|b»")
def vary_the_copy(node: ast.BoolOp | ast.Compare, site: Site) -> Edits:
    program = site.program
    sides = node.values if isinstance(node, ast.BoolOp) else [node.left, *node.comparators]
    for first, copy in pairwise(sides):
        if dump(first) == dump(copy):
            for name in (n for n in program.within(copy) if isinstance(n, ast.Name)):
                yield from ((edit, cost - 1.5) for edit, cost in other_variable(name, site))


@WRONG_VARIABLE.fix("for i in range(3): x = 2 * «1|i»")
def variable_for_number(node: ast.Constant, site: Site) -> Edits:
    if type(node.value) is int:
        is_start = node.value == neutral_start(site.program, node)
        for name in site.variables_like(node, NUMBERS):
            cost = 5 if is_start else 3.2 if site.read_names[name] else 1.8
            if name != assigned_name(site.program.parent[node]):
                yield site.program.replace(node, name), cost


@WRONG_VARIABLE.fix("def load(path):\n  file = open(«'data.txt'|path»)")
def parameter_for_text(node: ast.Constant | ast.JoinedStr, site: Site) -> Edits:
    """The text that the student tried a function on stands where its unused parameter should."""
    program, function = site.program, site.program.scope_of(node)
    is_text = isinstance(node, ast.JoinedStr) or isinstance(node.value, str)
    if is_text and isinstance(function, Function) and isinstance(program.parent[node], ast.Call):
        unused = set(names.variables(function.args.args)) - names.RECEIVERS
        for name in sorted(unused.difference(names.uses(program.within(function)))):
            yield program.replace(node, name), 1.2


@WRONG_VARIABLE.fix("least = 0\nok = x == «min(xs)|least»")
def variable_for_calculation(node: ast.Call | ast.Subscript, site: Site) -> Edits:
    """A value is worked out afresh, and wrongly, where a variable was made to hold it."""
    program, parent = site.program, site.program.parent[node]
    is_used = isinstance(parent, ast.Compare | ast.BinOp | ast.Return | ast.For)
    if not (is_used and site.is_value(node)):
        return
    words = set(re.findall(r"[^\W_]+", program.text(node).lower()))
    kinds = SEQUENCES if isinstance(parent, ast.For) else site.kinds(node)
    for name in site.variables_like(node, kinds):
        is_alike = "_" in name and words.issuperset(name.lower().split("_"))
        if is_alike or not site.read_names[name]:
            yield program.replace(node, name), 1.8 if is_alike else 2.5


@WRONG_VARIABLE.fix("for i in range(3):\n  t = a[«0|i»]\n  a[«0|i»] = a[k]")
def counter_for_position(node: ast.For, site: Site) -> Edits:
    """A fixed position, wherever the loop means its counter."""
    program = site.program
    indexes = [getattr(inner, "slice", None) for inner in program.within(node)]
    fixed = [index for index in indexes if isinstance(index, ast.Constant)]
    for written, count in Counter(map(program.text, fixed)).items():
        if count > 1 and isinstance(node.target, ast.Name) and called_name(node.iter) == "range":
            edits = [
                program.replace(i, node.target.id) for i in fixed if program.text(i) == written
            ]
            yield combine(program.source, edits), 2.2


@WRONG_VARIABLE.fix("best = item = 0\n«item = best|best = item»")
def reverse_assignment(node: ast.Assign, site: Site) -> Edits:
    if isinstance(node.value, ast.Name | ast.Subscript | ast.Attribute):
        text = site.program.text
        yield site.program.replace(node, f"{text(node.value)} = {text(node.targets[0])}"), 2


@WRONG_VARIABLE.recogniser(8)
def _(old: ast.Call, new: ast.Name, found: Difference) -> Subject:
    return is_known(found.before, new.id) and not holds(old, new) and found.text(old)


@WRONG_VARIABLE.recogniser(3)
def _(old: ast.Name, new: ast.Name, found: Difference) -> Subject:
    # A name that is new to the program comes from a patch that renames, or has its own variable.
    return not found.is_callee and is_known(found.before, new.id) and old.id


WRONG_INITIAL_VALUE = MistakeKind(
    "wrong_initial_value",
    "A variable starts from the wrong value",
    question="What should each variable hold before the loop has run at all?",
    check="Is that starting value right, before any item has been looked at?",
    change="The value that {it} starts with takes part in the result. What must it start as, for"
    " the very first pass to give the right value?",
    examples=["t = «1|0»\nfor x in xs:\n  t += x"],
)


@WRONG_INITIAL_VALUE.fix("def top(xs):\n    best = «0|xs[0]»")
def start_from_the_data(node: ast.Assign, site: Site) -> Edits:
    """A number where the data should have given the first value."""
    is_number = re.fullmatch(r"-?\d+( *(\*\*|<<) *\d+)?", site.program.text(node.value))
    if not is_number or neutral_start(site.program, node.value) is not None:
        return
    options = {"float('inf')": 3.0, "float('-inf')": 3.0}
    for name in site.variables_like(node, SEQUENCES)[:3]:
        options |= {f"{name}[0]": 1.5, f"len({name}) - 1": 3, f"len({name})": 3}
    for text, cost in options.items():
        yield site.program.replace(node.value, text), cost


@WRONG_INITIAL_VALUE.fix("at = [0, 0«, 0|»]\nfor x in xs:\n  at[0] += x")
def other_length(node: ast.List | ast.Tuple, site: Site) -> Edits:
    """A row of equal values has one too many, or one too few."""
    program = site.program
    if len(node.elts) > 1 and all(same(item, node.elts[0]) for item in node.elts):
        end, before = program.end(node.elts[-1]), program.end(node.elts[-2])
        is_shown = any(unparse(node) in actual for actual, _ in site.answers)
        cost = 1 if is_shown or site.raised("IndexError") else 3.5
        yield Edit(before, end, ""), cost
        yield Edit(end, end, program.source[before:end]), cost


@WRONG_INITIAL_VALUE.recogniser(6)
def _(old: ast.Constant | ast.List | ast.Tuple, new: ast.expr, found: Difference) -> Subject:
    statement, program = found.parent, found.before
    if not (isinstance(statement, ast.Assign) and found.is_small):
        return None
    target = statement.targets[0]
    if not isinstance(target, ast.Name) or loop_around(program, statement):
        return None
    uses = (n for n in program.nodes if isinstance(n, ast.Name) and n.id == target.id)
    return any(n.lineno > statement.lineno and loop_around(program, n) for n in uses) and target.id


RESULT_DISCARDED = MistakeKind(
    "result_discarded",
    "A result is computed and not kept",
    question="When Python works out a value, where does the result go?",
    check="Where does that value go?",
    change="How can you keep the value that {line} works out?",
    experiment="Try `age = 7`, then `age + 1`, then `print(age)`. Why is it still 7?",
    examples=["«|s = »s.lower()"],
)


@RESULT_DISCARDED.fix("s = input()\n«|s = »s.lower()")
def keep(node: ast.Expr, site: Site) -> Edits:
    program, value = site.program, node.value
    if not gives_a_value(value):
        return
    text = program.text(value)
    if isinstance(value, ast.BinOp) and isinstance(
        value.left, ast.Name | ast.Attribute | ast.Subscript
    ):
        symbol = program.source[program.end(value.left) : program.start(value.right)].strip("() ")
        yield site.between(value.left, value.right, f"{symbol}="), 0.7
        yield site.between(value.left, value.right, "="), 1.5
    for name in dict.fromkeys(names.uses(program.within(value))):
        if name in site.variables(node):
            yield program.replace(node, f"{name} = {text}"), 1.5


@RESULT_DISCARDED.fix("def size(xs):\n  n = 1\n  if xs:\n    «|n += »size(xs[1:])\n  return n")
def add_to_the_result(node: ast.Expr, site: Site) -> Edits:
    """A recursive call is taken to share its caller's variables."""
    program, function = site.program, site.program.scope_of(node)
    if isinstance(function, Function) and called_name(node.value) == function.name:
        results = (n.value for n in program.within(function) if isinstance(n, ast.Return))
        for name in dict.fromkeys(one.id for one in results if isinstance(one, ast.Name)):
            yield program.replace(node, f"{name} += {program.text(node)}"), 1
            yield program.replace(node, f"{name} = {program.text(node)}"), 1.5


@RESULT_DISCARDED.fix("«|n = »int(input())\nprint(n + 1)", ("1", "2"))
def store(node: ast.Expr, site: Site) -> Edits:
    value = node.value
    if isinstance(value, ast.Call) and called_name(value) == "print" and len(value.args) == 1:
        value = value.args[0]
    text = site.program.text(value)
    for missing in site.undefined_names:
        if missing not in names.uses(site.program.within(node)):
            yield site.program.replace(node, f"{missing} = {text}"), 1 if "input" in text else 2.5


@RESULT_DISCARDED.recogniser(1)
def _(old: ast.Expr, new: ast.Assign | ast.AugAssign, found: Difference) -> Subject:
    updates = isinstance(new, ast.AugAssign) and holds(old.value, new.value)
    return (updates or same(old.value, new.value)) and found.text(old.value)


LOST_IN_SWAP = MistakeKind(
    "lost_in_swap",
    "Two variables change together, and the second sees the first one's new value",
    question="When two variables change together, which values does the second assignment see?",
    check="Does the next assignment need the old value, or the new one?",
    change=(
        "An assignment replaces what was there. Where could the old value wait until it is needed?"
    ),
)


@LOST_IN_SWAP.fix("a« = b\nb =|, b = b,» a\n")
def assign_together(node: ast.Assign, site: Site) -> Edits:
    program = site.program
    block, index = program.places.get(node, (None, 0))
    following = block.statements[index + 1 : index + 2] if block else []
    if block and following and isinstance(second := following[0], ast.Assign):
        a, b = program.text(node.targets[0]), program.text(second.targets[0])
        values = f"{program.text(node.value)}, {program.text(second.value)}"
        if a in program.text(second.value):
            yield program.splice(block, index, index + 2, f"{a}, {b} = {values}"), 1.5
