"""Other ways to write the same thing, so that one donor serves many styles.

A rewrite need only be right most of the time: every result is tested.
"""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from repairer.analysis import names
from repairer.source.edits import Edit, combine
from repairer.source.program import Program, called_method, called_name, indented, read
from repairer.source.tokens import tokenize

Rewrite = Callable[[Any, Program], Iterator[Edit]]

_MIRRORED = {ast.Lt: ">", ast.LtE: ">=", ast.Gt: "<", ast.GtE: "<=", ast.Eq: "==", ast.NotEq: "!="}
_NEGATED = {ast.Lt: ">=", ast.LtE: ">", ast.Gt: "<=", ast.GtE: "<", ast.Eq: "!=", ast.NotEq: "=="}
_SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Div: "/"}


@dataclass(frozen=True)
class Restyling:
    rewrite: Rewrite
    on: type[ast.AST]
    structural: bool  # changes the shape; the minimiser finds the others when it needs them
    before: str
    after: str


RESTYLINGS: list[Restyling] = []


def restyling(
    on: type[ast.AST], *, before: str, after: str, structural: bool = True
) -> Callable[[Rewrite], Rewrite]:
    def register(rewrite: Rewrite) -> Rewrite:
        RESTYLINGS.append(Restyling(rewrite, on, structural, before, after))
        return rewrite

    return register


def restyled(program: Program, structural_only: bool = False) -> Iterator[str]:
    """The programs that are one rewrite away."""
    for style in RESTYLINGS:
        if style.structural or not structural_only:
            for node in program.nodes:
                if isinstance(node, style.on):
                    yield from (edit.apply(program.source) for edit in style.rewrite(node, program))


@lru_cache(maxsize=64)
def variants(source: str, most: int) -> list[str]:
    """Up to `most` forms of a program, itself first. The shortest are rewritten further first."""
    found = {source: None}
    waiting = [source]
    while waiting and len(found) < most:
        program = read(waiting.pop())
        fresh = [text for text in restyled(program, True) if text not in found] if program else []
        found |= dict.fromkeys(fresh)
        waiting = sorted(waiting + fresh, key=len, reverse=True)
    return list(found)[:most]


@lru_cache(maxsize=256)
def tersest(source: str) -> str:
    """The program after every rewrite that shortens it."""
    while program := read(source):
        shorter = min(restyled(program, True), key=_size, default=source)
        if _size(shorter) >= _size(source):
            break
        source = shorter
    return source


def _size(source: str) -> int:
    return len(tokenize(source))


def _neighbour(program: Program, node: ast.stmt, step: int) -> ast.stmt | None:
    block, index = program.places.get(node, (None, 0))
    return (
        block.statements[index + step]
        if block and 0 <= index + step < len(block.statements)
        else None
    )


def _restate_run(program: Program, first: ast.stmt, count: int, code: str) -> Edit:
    block, index = program.places[first]
    return program.splice(block, index, index + count, code)


def _negation(program: Program, test: ast.expr) -> str:
    if isinstance(test, ast.Compare) and len(test.ops) == 1 and type(test.ops[0]) in _NEGATED:
        left, right = program.text(test.left), program.text(test.comparators[0])
        return f"{left} {_NEGATED[type(test.ops[0])]} {right}"
    if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        return program.text(test.operand)
    return f"not {program.atom(test)}"


def _returned(program: Program, body: list[ast.stmt]) -> str | None:
    only = body[0] if len(body) == 1 else None
    return program.text(only.value) if isinstance(only, ast.Return) and only.value else None


def _loop_parts(program: Program, loop: ast.For) -> tuple[str, list[ast.expr], list[ast.stmt]]:
    """Its `for` clause, the conditions that guard its whole body, and that body."""
    tests, body = [], loop.body
    while len(body) == 1 and isinstance(body[0], ast.If) and not body[0].orelse:
        tests.append(body[0].test)
        body = body[0].body
    return f"for {program.text(loop.target)} in {program.text(loop.iter)}", tests, body


def _all_of(program: Program, tests: list[ast.expr]) -> str:
    either = len(tests) > 1
    return " and ".join(
        program.atom(test) if either and isinstance(test, ast.BoolOp) else program.text(test)
        for test in tests
    )


@restyling(
    ast.For,
    before="n = 0\nfor x in xs:\n    if x > 0:\n        n += 1\n",
    after="n = sum(x > 0 for x in xs)\n",
)
def loop_as_comprehension(loop: ast.For, program: Program) -> Iterator[Edit]:
    start = _neighbour(program, loop, -1)
    clause, tests, body = _loop_parts(program, loop)
    if not isinstance(start, ast.Assign) or len(body) != 1 or loop.orelse:
        return
    name, initial, step = program.text(start.targets[0]), program.text(start.value), body[0]
    condition = _all_of(program, tests)
    clauses = f"{clause} if {condition}" if tests else clause
    value: ast.AST | None = getattr(step, "value", None)
    if isinstance(value, ast.BinOp) and program.text(step).startswith(name):
        value = value.right if isinstance(step, ast.Assign) else value
    if initial == "0" and isinstance(value, ast.expr) and program.text(step).startswith(name):
        term = program.text(value)
        summed = f"{condition} {clause}" if tests and term == "1" else f"{term} {clauses}"
        yield _restate_run(program, start, 2, f"{name} = sum({summed})")
    elif initial == "[]" and isinstance(value, ast.Call) and called_method(value) == "append":
        items = ", ".join(map(program.text, value.args))
        yield _restate_run(program, start, 2, f"{name} = [{items} {clauses}]")


@restyling(
    ast.For,
    before="def f(xs):\n  for x in xs:\n    if x:\n      return True\n  return False\n",
    after="def f(xs):\n  return any(x for x in xs)\n",
)
def search_as_any(loop: ast.For, program: Program) -> Iterator[Edit]:
    clause, tests, body = _loop_parts(program, loop)
    after = _neighbour(program, loop, 1)
    results = (_returned(program, body), _returned(program, [after] if after else []))
    if tests and results in (("True", "False"), ("False", "True")):
        found = f"any({_all_of(program, tests)} {clause})"
        answer = found if _returned(program, body) == "True" else f"not {found}"
        yield _restate_run(program, loop, 2, f"return {answer}")


@restyling(ast.ListComp, before="a, b = [int(x) for x in xs]", after="a, b = map(int, xs)")
def comprehension_as_map(node: ast.ListComp, program: Program) -> Iterator[Edit]:
    clause, *others = node.generators
    function = called_name(node.elt)
    applied = f"{function}({program.text(clause.target)})" == program.text(node.elt)
    targets = getattr(program.parent[node], "targets", [None])
    if applied and not (others or clause.ifs) and isinstance(targets[0], ast.Tuple):
        yield program.replace(node, f"map({function}, {program.text(clause.iter)})")


@restyling(
    ast.GeneratorExp,
    before="n = sum(p[0] * p[1] for p in pairs)",
    after="n = sum(first * second for first, second in pairs)",
)
def pair_unpacked(node: ast.GeneratorExp, program: Program) -> Iterator[Edit]:
    target = node.generators[0].target
    pair = program.text(target)
    uses = (n for n in program.within(node) if getattr(n, "id", "") == pair and n is not target)
    lookups = [up if isinstance(up := program.parent[use], ast.expr) else node for use in uses]
    if {program.text(lookup) for lookup in lookups} != {f"{pair}[0]", f"{pair}[1]"}:
        return
    taken, local = names.variables(program.nodes), names.own_nodes(program, program.scope_of(node))
    in_use = {*names.variables(local), *names.uses(program.within(node)), *names.RESERVED}
    parts: dict[str, str] = {}
    for part, plain in ((f"{pair}[0]", "first"), (f"{pair}[1]", "second")):
        told = (_name_by_use(program, one) for one in lookups if program.text(one) == part)
        name = next(filter(None, told), plain)
        if name in in_use or name in parts.values():
            name = names.fresh_name(f"other_{name}", [*taken, *parts.values()])
        parts[part] = name
    edits = [program.replace(lookup, parts[program.text(lookup)]) for lookup in lookups]
    yield combine(program.source, [*edits, program.replace(target, ", ".join(parts.values()))])


def _name_by_use(program: Program, value: ast.expr) -> str | None:
    """Of the variable that it is compared with, or of the parameter that it fills."""
    match user := program.parent[value]:
        case ast.Compare(ast.Name(name), [ast.Eq()]) | ast.Compare(_, [ast.Eq()], [ast.Name(name)]):
            return name
        case ast.Call(args=given) if callee := program.functions.get(called_name(user) or ""):
            pairs = zip(given, callee.args.args, strict=False)
            return next((parameter.arg for one, parameter in pairs if one is value), None)
    return None


@restyling(ast.Assign, before="a = f()\nprint(a)\n", after="print(f())\n")
def inline_variable(node: ast.Assign, program: Program) -> Iterator[Edit]:
    target = node.targets[0]
    if not isinstance(target, ast.Name) or _neighbour(program, node, 1) is None:
        return
    scope = names.own_nodes(program, program.scope_of(node))
    others = [n for n in scope if isinstance(n, ast.Name) and n.id == target.id and n is not target]
    if len(others) == 1 and isinstance(others[0].ctx, ast.Load) and others[0].lineno > node.lineno:
        loose = isinstance(program.parent[others[0]], ast.Call | ast.stmt | ast.Compare)
        text = program.text(node.value) if loose else program.atom(node.value)
        yield combine(program.source, [program.restate(node, ""), program.replace(others[0], text)])


@restyling(ast.Assign, before="t = a\na = b\nb = t\n", after="a, b = b, a\n")
def swap_in_one_line(node: ast.Assign, program: Program) -> Iterator[Edit]:
    second, third = _neighbour(program, node, 1), _neighbour(program, node, 2)
    if isinstance(second, ast.Assign) and isinstance(third, ast.Assign):
        a, b = program.text(node.value), program.text(second.value)
        if [program.text(s.targets[0]) for s in (second, third)] == [a, b]:
            yield _restate_run(program, node, 3, f"{a}, {b} = {b}, {a}")


@restyling(
    ast.Return,
    before="def f(n):\n    return n == 1\n",
    after="def f(n):\n    if n == 1:\n        return True\n    else:\n        return False\n",
)
def condition_as_branches(node: ast.Return, program: Program) -> Iterator[Edit]:
    if isinstance(node.value, ast.Compare | ast.BoolOp) and node in program.places:
        step = program.step
        for test, first, second in (
            (program.text(node.value), True, False),
            (_negation(program, node.value), False, True),
        ):
            opening = f"if {test}:\n{step}return {first}\n"
            yield program.restate(node, f"{opening}else:\n{step}return {second}")
            yield program.restate(node, f"{opening}return {second}")


@restyling(
    ast.If,
    before="def f(n):\n    if n:\n        return True\n    return False\n",
    after="def f(n):\n    return n\n",
)
def branches_as_condition(node: ast.If, program: Program) -> Iterator[Edit]:
    after = _neighbour(program, node, 1)
    rest = node.orelse or ([after] if after else [])
    results = (_returned(program, node.body), _returned(program, rest))
    if node in program.places and results in (("True", "False"), ("False", "True")):
        test = program.text(node.test) if results[0] == "True" else _negation(program, node.test)
        yield _restate_run(program, node, 1 if node.orelse else 2, f"return {test}")


@restyling(
    ast.For,
    before="for i in range(len(xs)):\n    print(xs[i])\n",
    after="for i, item in enumerate(xs):\n    print(item)\n",
)
def indexes_as_items(loop: ast.For, program: Program) -> Iterator[Edit]:
    over = program.text(loop.iter).replace(" ", "").replace("range(0,", "range(")
    if not (over.startswith("range(len(") and over[10:-2].isidentifier()):
        return
    index, sequence = program.text(loop.target), over[10:-2]
    item = names.fresh_name("item", names.variables(program.nodes))
    lookups = [n for n in program.within(loop) if isinstance(n, ast.Subscript)]
    edits = [program.replace(n, item) for n in lookups if program.text(n) == f"{sequence}[{index}]"]
    header = f"{index}, {item} in enumerate({sequence})"
    edits.append(Edit(program.start(loop.target), program.end(loop.iter), header))
    yield combine(program.source, edits)


@restyling(
    ast.For,
    before="for x in xs:\n    print(x)\n",
    after="for i in range(len(xs)):\n    print(xs[i])\n",
)
def items_as_indexes(loop: ast.For, program: Program) -> Iterator[Edit]:
    if isinstance(loop.iter, ast.Name) and isinstance(loop.target, ast.Name):
        index = names.fresh_name("i", names.variables(program.nodes))
        lookup = {loop.target.id: f"{loop.iter.id}[{index}]"}
        body = [node for statement in loop.body for node in program.within(statement)]
        header = f"{index} in range(len({loop.iter.id}))"
        edit = Edit(program.start(loop.target), program.end(loop.iter), header)
        yield combine(program.source, [edit, names.rename(program, body, lookup)])


@restyling(
    ast.For,
    before="for i in range(n):\n    print(i)\n",
    after="i = 0\nwhile i < n:\n    print(i)\n    i += 1\n",
)
def for_as_while(loop: ast.For, program: Program) -> Iterator[Edit]:
    bounds = getattr(loop.iter, "args", ())
    if called_name(loop.iter) == "range" and len(bounds) in (1, 2) and loop in program.places:
        index = program.text(loop.target)
        first, stop = ["0", *map(program.text, bounds)][-2:]
        body = indented(f"{program.code(loop.body)}\n{index} += 1", program.step)
        yield program.restate(loop, f"{index} = {first}\nwhile {index} < {stop}:\n{body}")


@restyling(ast.Expr, before="def main():\n    print(1)\nmain()\n", after="print(1)\n")
def inline_main(call: ast.Expr, program: Program) -> Iterator[Edit]:
    function = program.functions.get(called_name(call.value) or "")
    if function and not function.args.args:
        edits = [program.restate(function, ""), program.restate(call, program.code(function.body))]
        yield combine(program.source, edits)


@restyling(
    ast.If,
    before="if a == b:\n    x = 1\nelse:\n    x = 2\n",
    after="if a != b:\n    x = 2\nelse:\n    x = 1\n",
    structural=False,
)
def branches_swapped(node: ast.If, program: Program) -> Iterator[Edit]:
    if node.orelse and node in program.places and not program.is_elif(node.orelse[0]):
        yes, no = (indented(program.code(body), program.step) for body in (node.body, node.orelse))
        yield program.restate(node, f"if {_negation(program, node.test)}:\n{no}\nelse:\n{yes}")


@restyling(ast.Compare, before="ok = a < b", after="ok = b > a", structural=False)
def comparison_mirrored(node: ast.Compare, program: Program) -> Iterator[Edit]:
    if len(node.ops) == 1 and type(node.ops[0]) in _MIRRORED:
        left, right = program.text(node.left), program.text(node.comparators[0])
        yield program.replace(node, f"{right} {_MIRRORED[type(node.ops[0])]} {left}")


@restyling(ast.Compare, before="ok = len(xs) > 0", after="ok = bool(xs)", structural=False)
def length_as_truth(node: ast.Compare, program: Program) -> Iterator[Edit]:
    measured = getattr(node.left, "args", None) if called_name(node.left) == "len" else None
    if measured and [program.text(other) for other in node.comparators] == ["0"]:
        if isinstance(node.ops[0], ast.Eq):
            yield program.replace(node, f"not {program.atom(measured[0])}")
        elif isinstance(node.ops[0], ast.NotEq | ast.Gt):
            yield program.replace(node, f"bool({program.text(measured[0])})")


@restyling(ast.AugAssign, before="n += 1", after="n = n + 1", structural=False)
def update_spelt_out(node: ast.AugAssign, program: Program) -> Iterator[Edit]:
    if type(node.op) in _SYMBOLS:
        target, value = program.text(node.target), program.text(node.value)
        yield program.replace(node, f"{target} = {target} {_SYMBOLS[type(node.op)]} {value}")


@restyling(ast.Assign, before="n = n + 1", after="n += 1", structural=False)
def update_in_short(node: ast.Assign, program: Program) -> Iterator[Edit]:
    value, target = node.value, program.text(node.targets[0])
    if (
        isinstance(value, ast.BinOp)
        and type(value.op) in _SYMBOLS
        and program.text(value.left) == target
    ):
        yield program.replace(
            node, f"{target} {_SYMBOLS[type(value.op)]}= {program.text(value.right)}"
        )
