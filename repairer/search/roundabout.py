"""Code that is right but roundabout. It is worth a few tokens to avoid, though not a rewrite."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from repairer.analysis.liveness import unread_stores
from repairer.analysis.names import own_nodes, variables
from repairer.analysis.scopes import unbound_uses
from repairer.analysis.unassigned import maybe_unassigned
from repairer.mistakes.shapes import tested_for_emptiness
from repairer.source.parsing import unparse
from repairer.source.program import Program, called_name

_HARMLESS = ast.Pass | ast.Expr | ast.Break | ast.Continue
_SETTING_UP = re.compile(r"\.__init__\(|[.\[].* = self$")


def roundabout_code(program: Program) -> Iterator[str]:
    """The name of each one, as often as the program has it."""
    yield from ("starting value of another kind" for _ in _mixed_variables(program))
    yield from (f"dead code after {text}" for text in _early_returns(program))
    yield from (f"{name.id} is not defined" for name in unbound_uses(program))
    yield from (f"{name} may have no value" for name in maybe_unassigned(program))
    kept = (store for store in unread_stores(program) if isinstance(store.value, ast.Call))
    yield from (f"{unparse(store.targets[0])} is never read" for store in kept)
    yield from ("step taken twice" for _ in _repeated_steps(program))
    yield from (f"{name} is tested again for emptiness" for name in _retested(program))
    for node in program.nodes:
        if isinstance(node, ast.Compare) and len(node.ops) > 2:
            yield "comparisons run together"
        elif isinstance(node, ast.Assign) and _counts_with_an_offset(program, node):
            yield "count that does not start at zero"
        elif isinstance(node, ast.Return) and _is_written_as_a_call(program, node):
            yield "return written as a call"
        elif isinstance(node, ast.If) and _compares_again(program, node):
            yield "branch that makes up for its condition"
        elif isinstance(node, ast.Call) and _starts_below_zero(node):
            yield "range from below zero"
        elif isinstance(node, ast.Call) and re.fullmatch(r".*, *\)", program.text(node)):
            yield "comma after the last argument"
        elif isinstance(node, ast.For | ast.While) and _never_repeats(program, node):
            yield "loop that never repeats"
        elif isinstance(node, ast.comprehension) and _shadows(program, node):
            yield "one name for two things"


def _mixed_variables(program: Program) -> list[tuple[ast.AST, str]]:
    """Those given `''` here and a list there, or both `0` and `False`."""
    kinds: defaultdict[tuple[ast.AST, str], set[type]] = defaultdict(set)
    for node in program.statements:
        if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
            kind = type(node.value.value if isinstance(node.value, ast.Constant) else node.value)
            kinds[program.scope_of(node), target.id].add(kind)
    return [key for key, seen in kinds.items() if {str, ast.List} <= seen or {int, bool} <= seen]


def _early_returns(program: Program) -> Iterator[str]:
    """Each by its text, so that mending one counts where deleting it would do."""
    for block in program.blocks:
        for statement, following in pairwise(block.statements):
            if isinstance(statement, ast.Return) and not isinstance(following, _HARMLESS):
                yield unparse(statement)


def _repeated_steps(program: Program) -> Iterator[str]:
    """An object set up a second time, to undo the statement between."""
    for block in program.blocks:
        steps = (s for s in block.statements if isinstance(s, ast.Assign | ast.Expr))
        counts = Counter(map(program.text, steps))
        yield from (text for text, n in counts.items() if n > 1 and _SETTING_UP.search(text))


def _retested(program: Program) -> Iterator[str]:
    """A second guard for an empty value, where the first one only needed mending."""
    guards = Counter(
        (program.scope_of(branch), name)
        for branch in program.statements
        if isinstance(branch, ast.If)
        for name in tested_for_emptiness(branch.test, program)
    )
    return (name for (_, name), count in guards.items() for _ in range(count - 1))


def _counts_with_an_offset(program: Program, node: ast.Assign) -> bool:
    """`count = 1`, made up for by `count == 2`."""
    name = getattr(node.targets[0], "id", None)
    if name is None or program.text(node.value) not in ("1", "-1"):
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


def _is_written_as_a_call(program: Program, node: ast.Return) -> bool:
    """`return(x)`, which is cheaper than taking the brackets of a `print` away."""
    return node.value is not None and program.text(node) == f"return({program.text(node.value)})"


def _compares_again(program: Program, branch: ast.If) -> bool:
    """`if n == 1: return True`, and else `return n != 0`, where one comparison would do."""
    otherwise = branch.orelse or program.following(branch)
    match branch.test, [*branch.body, *otherwise]:
        case ast.Compare(subject, [_], [ast.Constant(int(bound))]), (
            [ast.Return(ast.Constant(bool())), ast.Return(ast.Compare() as again)]
            | [ast.Return(ast.Compare() as again), ast.Return(ast.Constant(bool()))]
        ):
            is_near = getattr(again.comparators[0], "value", None) in (bound - 1, bound, bound + 1)
            return is_near and unparse(subject) == unparse(again.left)
    return False


def _starts_below_zero(node: ast.Call) -> bool:
    """`range(-1, n)`, whose first turn only steers the loop round a fault."""
    first = node.args[0] if called_name(node) == "range" and len(node.args) == 2 else None
    return isinstance(first, ast.UnaryOp) and isinstance(first.operand, ast.Constant)


def _never_repeats(program: Program, loop: ast.For | ast.While) -> bool:
    goes_round = any(isinstance(node, ast.Continue) for node in program.within(loop))
    return isinstance(loop.body[-1], ast.Return | ast.Break) and not goes_round


def _shadows(program: Program, clause: ast.comprehension) -> bool:
    """Its variable is named after one that the function assigns or is looping over."""
    loops = (up.target for up in program.ancestors(clause) if isinstance(up, ast.For))
    scope = own_nodes(program, program.scope_of(clause))
    assigned = (node.targets[0] for node in scope if isinstance(node, ast.Assign))
    taken = {name for target in (*loops, *assigned) for name in variables(ast.walk(target))}
    return not taken.isdisjoint(variables(ast.walk(clause.target)))
