"""Simpler forms of what a patch wrote. If one of them passes too, the patch was padded.

Distance rewards keeping the student's tokens, so a search left alone learns to bend them into
something harmless, such as `int(x)` around an integer, where it should delete them.
"""

import ast
import re
from collections.abc import Iterator

from rapidfuzz.distance import Indel

from repairer.search.deadcode import without
from repairer.source import names
from repairer.source.edits import combine
from repairer.source.program import Program, called_name

_CONVERSIONS = ("int", "float", "str", "list", "tuple", "abs", "sorted", "set", "bool")
_MAY_BE_PADDED = (ast.Call, ast.BoolOp, ast.Compare, ast.IfExp, ast.Subscript)


def squeezed(line: str) -> str:
    return "".join(line.partition("#")[0].split())


def first_line(program: Program, statement: ast.stmt) -> str:
    return squeezed(program.lines[statement.lineno - 1])


def written(program: Program, start: Program | None) -> list[ast.stmt]:
    """The statements whose first line the patch wrote, moved or altered."""
    before = [squeezed(line) for line in start.lines] if start else []
    differences = Indel.editops([squeezed(line) for line in program.lines], before)
    lines = {op.src_pos + 1 for op in differences if op.tag == "delete"}
    return [statement for statement in program.statements if statement.lineno in lines]


def plainer_expressions(program: Program, statements: list[ast.stmt], start: str) -> Iterator[str]:
    """Without a conversion, method, option, index or condition that `start`, squeezed, lacks."""
    for statement in statements:
        headers = (
            child for child in ast.iter_child_nodes(statement) if isinstance(child, ast.expr)
        )
        for node in (node for header in headers for node in program.within(header)):
            if not isinstance(node, _MAY_BE_PADDED):
                continue
            if squeezed(program.text(node)) not in start:
                for text in _plainer(program, node, start):
                    yield program.replace(node, text).apply(program.source)


def _plainer(program: Program, node: ast.expr, start: str) -> Iterator[str]:
    if isinstance(node, ast.Call):
        yield from _plainer_calls(program, node, start)
    elif isinstance(node, ast.IfExp):
        if _without_signs(squeezed(program.text(node.test))) not in _without_signs(start):
            yield from map(program.text, (node.body, node.orelse))
    elif isinstance(node, ast.Subscript):
        if isinstance(node.value, ast.Subscript) and not names.uses(program.within(node.slice)):
            yield program.text(node.value)
    elif isinstance(node, ast.BoolOp):
        joint = " and " if isinstance(node.op, ast.And) else " or "
        parts = [
            program.atom(v) if isinstance(v, ast.BoolOp) else program.text(v) for v in node.values
        ]
        for index, part in enumerate(parts):
            if squeezed(part) not in start:
                yield joint.join(parts[:index] + parts[index + 1 :])
    elif isinstance(node, ast.Compare) and len(node.ops) > 1:
        yield program.source[program.start(node.comparators[0]) : program.end(node)]
        yield program.source[program.start(node) : program.end(node.comparators[-2])]


def _without_signs(code: str) -> str:
    """A condition is still the student's when only its comparison has been corrected."""
    return re.sub(r"[<>!=]", "", code)


def _plainer_calls(program: Program, node: ast.Call, start: str) -> Iterator[str]:
    if called_name(node) in _CONVERSIONS and len(node.args) == 1:
        reads_number = called_name(node) != "str" and called_name(node.args[0]) == "input"
        if not (node.keywords or reads_number):
            yield program.atom(node.args[0])
        return
    if isinstance(node.func, ast.Attribute) and not (node.args or node.keywords):
        yield program.text(node.func.value)
    for option in node.keywords if node.args else ():
        if squeezed(program.text(option)) not in start:
            before = program.source[program.start(node) : program.start(option)].rstrip(", ")
            yield before + program.source[program.end(option) : program.end(node)]


def without_aliases(program: Program, statements: list[ast.stmt]) -> Iterator[str]:
    """With one variable where a value is stored in one only to be moved to another."""
    for copy in statements:
        block, index = program.places.get(copy, (None, 0))
        first = block.statements[index - 1] if block and index else None
        if isinstance(copy, ast.Assign) and isinstance(first, ast.Assign):
            name = program.text(first.targets[0])
            if program.text(copy.value) == name and names.uses(program.nodes).count(name) == 1:
                merged = program.replace(first.targets[0], program.text(copy.targets[0]))
                edit = combine(program.source, [merged, program.restate(copy, "")])
                yield edit.apply(program.source)


def plainer_blocks(
    program: Program, statements: list[ast.stmt], start: Program | None
) -> Iterator[str]:
    """Without a branch or a loop that stands where the student had nothing like it."""
    familiar = {mark for s in start.statements for mark in _marks(start, s)} if start else set()
    for statement in statements:
        is_block = isinstance(statement, ast.If | ast.For | ast.While)
        if is_block and familiar.isdisjoint(_marks(program, statement)):
            body = getattr(statement, "body", [])
            yield without(program, body)
            if statement in program.places:
                yield program.restate(statement, program.code(body)).apply(program.source)


def _marks(program: Program, statement: ast.stmt) -> list[tuple[object, ...]]:
    """A block is known by what encloses it, together with its header or its first line."""
    if not isinstance(statement, ast.If | ast.For | ast.While):
        return []
    around = tuple(type(up) for up in program.ancestors(statement) if not isinstance(up, ast.If))
    header = first_line(program, statement).removeprefix("el")
    return [(around, header), (around, header[:2], first_line(program, statement.body[0]))]
