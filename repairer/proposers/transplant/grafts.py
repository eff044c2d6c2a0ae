"""Hunks of several donors, tried one at a time in the student's own code."""

import ast
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from rapidfuzz.distance import Indel

from repairer.analysis import names
from repairer.core.verdict import Trace
from repairer.source.edits import Edit
from repairer.source.program import Block, Function, Program, is_docstring, read

_LONGEST_PIECE = 200  # characters, indentation aside
_MOST_PIECES = 60
_MOST_BODIES = 12

Grafts = Iterator[tuple[Edit, float]]
Hunk = tuple[str, float]  # code, and its rarity
Plan = tuple[float, Callable[..., Edit], tuple[Any, ...]]  # most edits are never made, so they wait


class Ingredients:
    """What the nearest donors say, in the student's names, counted by how many say it."""

    def __init__(self, aligned: list[str]) -> None:
        self.statements: Counter[tuple[str, frozenset[str]]] = Counter()
        self.expressions: Counter[tuple[str, str, frozenset[str]]] = Counter()
        self.functions: list[tuple[Program, Function]] = []
        for donor in filter(None, map(read, aligned)):
            self.functions += [(donor, function) for function in donor.functions.values()]
            for statement in donor.statements:
                self._take(donor, statement)

    def usable(self, known: frozenset[str]) -> tuple[list[Hunk], dict[str, list[Hunk]]]:
        """The commonest statements, and values for each slot, that need only these names."""
        statements = [
            (code, _rarity(code, count))
            for (code, free), count in self.statements.most_common()
            if free <= known
        ]
        values: dict[str, list[Hunk]] = {}
        for (slot, text, free), count in self.expressions.most_common(_MOST_PIECES):
            if free <= known:
                values.setdefault(slot, []).append((text, _rarity(text, count)))
        return statements[:_MOST_PIECES], values

    def _take(self, donor: Program, statement: ast.stmt) -> None:
        block, index = donor.places.get(statement, (None, 0))
        if block and not isinstance(statement, ast.FunctionDef):
            ending = block.statements[index:] if block.owner is donor.scope_of(statement) else []
            for run in ([statement], block.statements[index : index + 2], ending):
                code = donor.code(run)
                if 0 < _size(code) <= _LONGEST_PIECE and "exit(" not in code:
                    nodes = [node for member in run for node in donor.within(member)]
                    self.statements[code, _free(nodes)] += 1
        if isinstance(statement, ast.If):
            code = f"if {donor.text(statement.test)}:\n{donor.step}{donor.code(statement.body)}"
            if len(statement.body) == 1 and code.count("\n") == 1:
                nodes = donor.within(statement.test) + donor.within(statement.body[0])
                self.statements[code, _free(nodes)] += 1
        for slot, value in _slots(statement):
            self.expressions[slot, donor.text(value), _free(donor.within(value))] += 1


def _size(code: str) -> int:
    return len("".join(code.split()))


def _free(nodes: list[ast.AST]) -> frozenset[str]:
    return frozenset(names.uses(nodes)) - set(names.variables(nodes)) - names.BUILTINS


def _slots(statement: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    for slot in ("test", "iter", "value"):
        value = getattr(statement, slot, None)
        if isinstance(value, ast.expr) and not is_docstring(statement):
            yield slot, value
            if isinstance(value, ast.BoolOp):
                yield from ((slot, operand) for operand in value.values)


def grafts(program: Program, ingredients: Ingredients, traces: Sequence[Trace]) -> Grafts:
    """Edits within the functions that the failing runs entered, likeliest first."""
    failing = [trace for trace in traces if not trace.outcome.passed] or traces
    lines = frozenset[int]().union(*(trace.lines for trace in failing))
    entered = {program.scope_of(s) for s in program.statements if s.lineno in lines or not lines}
    blocks = [b for b in program.blocks if program.scope_of(b.statements[0]) in entered]
    if len(entered) > 1 and all(isinstance(s, ast.FunctionDef) for s in program.tree.body):
        blocks = [block for block in blocks if block.owner is not program.tree]
    known = {*names.variables(program.nodes), *names.definitions(program.nodes)}
    hunks, values = ingredients.usable(frozenset(known))
    plans: list[Plan] = []
    for block in blocks:
        plans += _placements(program, block, hunks)
        for statement in block.statements:
            plans += _substitutions(program, statement, values)
    if program.tree in entered and not all(isinstance(s, Function) for s in program.tree.body):
        for function in (f for f in program.functions.values() if f in entered):
            plans += _bodies(program, function, ingredients.functions[:_MOST_BODIES])
    plans.sort(key=itemgetter(0))
    return ((make(*arguments), surprise) for surprise, make, arguments in plans)


def _rarity(code: str, count: int) -> float:
    return _size(code) / 60 - 0.4 * math.log(count)


def _placements(program: Program, block: Block, hunks: list[Hunk]) -> Iterator[Plan]:
    statements, splice = block.statements, program.splice
    count = len(statements)
    outermost = block.owner is program.scope_of(statements[0])
    texts = {i: program.text(s) for i, s in enumerate(statements) if not is_docstring(s)}
    is_open = not isinstance(statements[-1], ast.Return | ast.Break | ast.Continue)
    for code, rarity in hunks:
        ends_block = code.rpartition("\n")[2].startswith(("return", "break", "continue"))
        for index, own in texts.items():
            likeness = Indel.normalized_similarity(own, code)
            if own == code:
                continue
            if likeness > 0.35 or isinstance(statements[index], ast.Pass | ast.Return):
                yield 4.8 + rarity - 3.5 * likeness, splice, (block, index, index + 1, code)
            if not ends_block:
                yield 4.2 + rarity - outermost, splice, (block, index, index, code)
            if outermost and index + 1 < count and (ends_block or "print" in code):
                yield 4.5 + rarity, splice, (block, index, count, code)
        if is_open:
            yield 3.7 + rarity - outermost, splice, (block, count, count, code)


def _bodies(
    program: Program, function: Function, donors: list[tuple[Program, Function]]
) -> Iterator[Plan]:
    """A donor's helper in the place of one of a script's, whatever each is called."""

    def receive(donor: Program, theirs: Function) -> Edit:
        pairs = zip(theirs.args.args, function.args.args, strict=False)
        mapping = {a.arg: b.arg for a, b in pairs} | {theirs.name: function.name}
        mapping |= {b: a for a, b in mapping.items() if b not in mapping}
        block, _ = program.places[function.body[0]]
        body = names.renamed_code(donor, theirs.body, mapping)
        return program.splice(block, is_docstring(function.body[0]), len(function.body), body)

    for rank, (donor, theirs) in enumerate(donors):
        spare = len(function.args.args) - len(theirs.args.args)
        if 0 <= spare <= len(function.args.defaults) and function.body[0] in program.places:
            yield 2.5 + rank / 10, receive, (donor, theirs)


def _substitutions(
    program: Program, statement: ast.stmt, values: dict[str, list[Hunk]]
) -> Iterator[Plan]:
    for slot, value in _slots(statement):
        own = program.text(value)
        for text, rarity in values.get(slot, ()):
            likeness = Indel.normalized_similarity(own, text)
            if own != text:
                yield 4.5 + rarity - 3.5 * likeness, program.replace, (value, text)
            if value is getattr(statement, "test", None) and text not in own:
                for joint in ("and", "or"):
                    yield 4 + rarity, program.replace, (value, f"{own} {joint} {text}")
                    yield 4.2 + rarity, program.replace, (value, f"{text} {joint} {own}")
