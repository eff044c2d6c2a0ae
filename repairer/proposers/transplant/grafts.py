"""Pieces of several donors, tried one at a time in the student's own code."""

import ast
import math
from collections import Counter
from collections.abc import Iterator

from rapidfuzz.distance import Indel

from repairer.source import names
from repairer.source.edits import Edit
from repairer.source.program import Block, Program, is_docstring, read

_LONGEST_PIECE = 200  # characters, indentation aside
_MOST_PIECES = 60
_MOST_BLOCKS = 30

Grafts = Iterator[tuple[Edit, float]]


class Ingredients:
    """What the nearest donors say, in the student's names, counted by how many say it."""

    def __init__(self, aligned: list[str]) -> None:
        self.statements: Counter[tuple[str, frozenset[str]]] = Counter()
        self.expressions: Counter[tuple[str, str, frozenset[str]]] = Counter()
        for donor in filter(None, map(read, aligned)):
            for statement in donor.statements:
                self._take(donor, statement)

    def _take(self, donor: Program, statement: ast.stmt) -> None:
        block, index = donor.places.get(statement, (None, 0))
        if block and not isinstance(statement, ast.FunctionDef):
            ending = block.statements[index:] if block.owner is donor.scope_of(statement) else []
            for run in ([statement], block.statements[index : index + 2], ending):
                code = donor.code(run)
                if 0 < _size(code) <= _LONGEST_PIECE:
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


def grafts(program: Program, ingredients: Ingredients, lines: frozenset[int]) -> Grafts:
    """Edits within the functions that ran `lines`."""
    entered = {program.scope_of(s) for s in program.statements if s.lineno in lines or not lines}
    blocks = [b for b in program.blocks if program.scope_of(b.statements[0]) in entered]
    if len(entered) > 1 and all(isinstance(s, ast.FunctionDef) for s in program.tree.body):
        blocks = [block for block in blocks if block.owner is not program.tree]
    known = {*names.variables(program.nodes), *names.definitions(program.nodes)}
    common = ingredients.statements.most_common()
    pieces = [(code, count) for (code, free), count in common if free <= known][:_MOST_PIECES]
    for block in blocks[:_MOST_BLOCKS]:
        for code, count in pieces:
            yield from _placements(program, block, code, _rarity(code, count))
    for (slot, text, free), count in ingredients.expressions.most_common(_MOST_PIECES):
        for statement in (s for block in blocks[:_MOST_BLOCKS] for s in block.statements):
            if free <= known:
                yield from _substitutions(program, statement, slot, text, _rarity(text, count))


def _rarity(code: str, count: int) -> float:
    return _size(code) / 60 - 0.4 * math.log(count)


def _placements(program: Program, block: Block, code: str, rarity: float) -> Grafts:
    statements = block.statements
    ends_block = code.rpartition("\n")[2].startswith(("return", "break", "continue"))
    outermost = block.owner is program.scope_of(statements[0])
    for index, statement in enumerate(statements):
        if is_docstring(statement):
            continue
        own = program.text(statement)
        if own == code:
            continue
        likeness = Indel.normalized_similarity(own, code)
        if likeness > 0.35 or isinstance(statement, ast.Pass | ast.Return):
            yield program.splice(block, index, index + 1, code), 4.8 + rarity - 3.5 * likeness
        if not ends_block:
            yield program.insert(block, index, code), 4.2 + rarity - outermost
        if outermost and index + 1 < len(statements) and (ends_block or "print" in code):
            yield program.splice(block, index, len(statements), code), 4.5 + rarity
    if not isinstance(statements[-1], ast.Return | ast.Break | ast.Continue):
        yield program.insert(block, len(statements), code), 3.7 + rarity - outermost


def _substitutions(
    program: Program, statement: ast.stmt, slot: str, text: str, rarity: float
) -> Grafts:
    for own_slot, value in _slots(statement):
        own = program.text(value)
        if own_slot != slot or own == text:
            continue
        likeness = Indel.normalized_similarity(own, text)
        yield program.replace(value, text), 4.5 + rarity - 3.5 * likeness
        if slot == "test" and value is getattr(statement, "test", None) and text not in own:
            for joint in ("and", "or"):
                yield program.replace(value, f"{own} {joint} {text}"), 4 + rarity
                yield program.replace(value, f"{text} {joint} {own}"), 4.2 + rarity
