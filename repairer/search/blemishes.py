"""Code that is right but roundabout. It is worth a few tokens to avoid, though not a rewrite."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from repairer.source.program import Program, called_name

TOKENS_PER_BLEMISH = 4


def blemishes(program: Program) -> Iterator[str]:
    """The name of each one, as often as the program has it."""
    yield from ("starting value of another kind" for _ in _mixed_variables(program))
    for node in program.nodes:
        if isinstance(node, ast.Assign) and _counts_from_one(program, node):
            yield "count that starts at one"
        elif isinstance(node, ast.If) and _same_either_way(program, node):
            yield "same either way"
        elif isinstance(node, ast.Call) and _starts_below_zero(node):
            yield "range from below zero"


def _mixed_variables(program: Program) -> list[tuple[ast.AST, str]]:
    """Those given `''` here and a list there, or both `0` and `False`."""
    kinds: defaultdict[tuple[ast.AST, str], set[type]] = defaultdict(set)
    for node in program.statements:
        if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
            kind = type(node.value.value if isinstance(node.value, ast.Constant) else node.value)
            kinds[program.scope_of(node), target.id].add(kind)
    return [key for key, seen in kinds.items() if {str, ast.List} <= seen or {int, bool} <= seen]


def _counts_from_one(program: Program, node: ast.Assign) -> bool:
    """`count = 1`, made up for by `count == 2`."""
    name = getattr(node.targets[0], "id", None)
    if name is None or program.text(node.value) != "1":
        return False
    scope = program.within(program.scope_of(node))
    users = [program.parent[inner] for inner in scope if getattr(inner, "id", None) == name]
    steps = [user for user in users if isinstance(getattr(user, "op", None), ast.Add)]
    checks = [
        user
        for user in users
        if isinstance(user, ast.Compare) and isinstance(user.comparators[0], ast.Constant)
        if not isinstance(program.parent[user], ast.While)
    ]
    return bool(steps and checks) and len(users) == 1 + len(steps) + len(checks)


def _same_either_way(program: Program, node: ast.If) -> bool:
    """A branch that returns just what the next statement would."""
    block, index = program.places.get(node, (None, 0))
    if block is None or node.orelse or not isinstance(node.body[0], ast.Return):
        return False
    return program.text(node.body[0]) in map(program.text, block.statements[index + 1 : index + 2])


def _starts_below_zero(node: ast.Call) -> bool:
    """`range(-1, n)`, whose first turn only steers the loop round a fault."""
    first = node.args[0] if called_name(node) == "range" and len(node.args) == 2 else None
    return isinstance(first, ast.UnaryOp) and isinstance(first.operand, ast.Constant)
