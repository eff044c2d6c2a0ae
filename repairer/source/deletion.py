"""Taking statements out of a program, so that what is left still parses."""

import ast

from repairer.source.edits import Edit, combine
from repairer.source.program import Program


def without(program: Program, dead: list[ast.stmt]) -> str:
    """The program less these statements, and less any branch or loop that they leave empty."""
    gone = set(dead)
    edits: list[Edit] = []
    for node in reversed(program.statements):  # children first
        body, orelse = getattr(node, "body", []), getattr(node, "orelse", [])
        no_body, no_else = gone.issuperset(body), gone.issuperset(orelse)
        if node in gone or not body:
            continue
        if no_body and no_else and isinstance(node, ast.If | ast.For | ast.While):
            gone.add(node)
        elif no_body and isinstance(node, ast.If):
            edits.append(_else_alone(program, node))
        elif orelse and no_else:
            edits.append(Edit(program.extent(body)[1], program.extent(orelse)[1], ""))
    edits += [program.restate(node, "") for node in gone if node in program.places]
    outermost_first = sorted(edits, key=lambda edit: (edit.start, -edit.end))
    kept: list[Edit] = []
    for edit in outermost_first:
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
    return combine(program.source, kept).apply(program.source)


def _else_alone(program: Program, node: ast.If) -> Edit:
    start, following = program.start(node), node.orelse[0]
    if program.is_elif(following):
        return Edit(start, program.start(following) + 2 * (not program.is_elif(node)), "")
    if program.is_elif(node):
        return Edit(program.extent([node])[0], program.extent(node.body)[1], "")
    return program.restate(node, program.code(node.orelse))
