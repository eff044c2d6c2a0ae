"""Small pieces of donors, tried one at a time in the student's own code."""

import ast
import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from rapidfuzz.distance import Indel

from repairer.analysis import names
from repairer.analysis.calls import functions, outermost_functions
from repairer.analysis.classes import classes, is_name
from repairer.analysis.scopes import visible_names
from repairer.core.verdict import Trace, lines_of
from repairer.proposers.transplant import members
from repairer.proposers.transplant.donors import Aligned
from repairer.proposers.transplant.interface import Interface
from repairer.proposers.transplant.merging import Merge
from repairer.source.edits import Edit
from repairer.source.program import Block, Function, Program, is_docstring, read
from repairer.source.tree_diff import Difference

_LONGEST_PIECE = 200  # characters, indentation aside
_MOST_PIECES = 60
_MOST_BODIES = 12
_DECLARATIONS = Function | ast.ClassDef | ast.Import | ast.ImportFrom

Grafts = Iterator[tuple[Edit, float]]  # each with its cost
Piece = tuple[str, float]  # code, and what it adds to the cost
Plan = tuple[float, Callable[..., Edit], tuple[Any, ...]]  # most edits are never made, so they wait


def aligned_grafts(
    program: Program, donors: Sequence[Aligned], tests: Interface, traces: Sequence[Trace]
) -> Grafts:
    """What a donor has in the same place: a name, a part of a statement, a statement, a function.

    A graft is the likelier, the smaller it is, the more donors agree on it, and the less else
    sets their function apart from the student's.
    """
    entered = _entered(program, traces)
    costs: dict[Edit, list[float]] = {}
    for donor, renames in donors:
        merge = Merge(program, donor, tests)
        found = dict(_from_donor(merge, entered))
        if merge.is_library and (loadable := merge.loadable()) != program.source:
            found[Edit(0, len(program.source), loadable)] = 1.5
        for chosen in {(*renames,), *((one,) for one in renames)} if renames else ():
            if (renamed := members.renamed(program, list(chosen)).source) != program.source:
                found[Edit(0, len(program.source), renamed)] = (
                    1 if len(chosen) == len(renames) else 2
                )
        for edit, cost in found.items():
            costs.setdefault(edit, []).append(cost)
    agreed = ((edit, min(each) - 0.4 * math.log(len(each))) for edit, each in costs.items())
    return iter(sorted(((edit, max(cost, 1)) for edit, cost in agreed), key=itemgetter(1, 0)))


def _from_donor(merge: Merge, entered: set[ast.AST]) -> Grafts:
    by_owner: dict[ast.AST, list[Difference]] = {}
    for one in merge.differences:
        if one.kind == "extra":
            yield one.edits[0], 3.5
        elif one.kind == "missing" and merge.is_required(one):
            yield merge.of([one]), 2.5 + _length([one]) / 150
        # A call that does not fit its function's header never enters it.
        elif one.kind == "changed" and (one.owner in entered or one.owner in one.old):
            by_owner.setdefault(one.owner, []).append(one)
    for owner, group in by_owner.items():
        doubt = 1.8 + 0.7 * math.log(len(group))
        for one in group:
            yield merge.of([one]), doubt + _length([one]) / 40
            for edit in one.edits if len(one.edits) > 1 else ():
                yield merge.of_part(one, edit), doubt + 0.4 + _size(edit.text) / 40
        if len(group) > 1 and not isinstance(owner, ast.Module):
            yield merge.of(group), 2.5 + _length(group) / 150


def _length(group: list[Difference]) -> float:
    return sum(_size(e.text) + (e.end - e.start) / 4 for one in group for e in one.edits)


def _entered(program: Program, traces: Sequence[Trace]) -> set[ast.AST]:
    """The functions, the classes and the module that the failing runs reached."""
    failing = [trace for trace in traces if not trace.outcome.passed] or traces
    lines = lines_of(failing)
    ran = {program.scope_of(s) for s in program.statements if s.lineno in lines or not lines}
    return {*ran, *(owner.node for owner in classes(program).values())}


class Ingredients:
    """What the nearest donors say, in the student's names."""

    def __init__(self, aligned: list[str]) -> None:
        self._donors = list(filter(None, map(read, aligned)))
        self.functions = [(donor, f) for donor in self._donors for f in donor.functions.values()]
        self._pools: dict[frozenset[str], _Pool] = {}

    def outside(self, others: frozenset[str]) -> "_Pool":
        """All but what lies in these functions, where it does another job."""
        if others not in self._pools:
            self._pools[others] = pool = _Pool()
            for donor in self._donors:
                apart = (f for name, f in functions(donor).items() if name in others)
                skipped = {node for function in apart for node in donor.within(function)}
                for statement in donor.statements:
                    if statement not in skipped:
                        pool.take(donor, statement)
        return self._pools[others]


class _Pool:
    """Statements and values, counted by how many donors say them."""

    def __init__(self) -> None:
        self.statements: Counter[tuple[str, frozenset[str]]] = Counter()
        self.expressions: Counter[tuple[str, str, frozenset[str]]] = Counter()

    def usable(self, known: frozenset[str]) -> tuple[list[Piece], dict[str, list[Piece]]]:
        """The commonest statements, and values for each slot, that need only these names."""
        statements = [
            (code, _piece_cost(code, count))
            for (code, free), count in self.statements.most_common()
            if free <= known
        ]
        values: dict[str, list[Piece]] = {}
        for (slot, text, free), count in self.expressions.most_common(_MOST_PIECES):
            if free <= known:
                values.setdefault(slot, []).append((text, _piece_cost(text, count)))
        return statements[:_MOST_PIECES], values

    def take(self, donor: Program, statement: ast.stmt) -> None:
        block, index = donor.places.get(statement, (None, 0))
        if block and not isinstance(statement, Function | ast.ClassDef):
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
    """The variables, and the members of `self`, that must exist already."""
    own = (n.attr for n in nodes if isinstance(n, ast.Attribute) and is_name(n.value, "self"))
    return frozenset(names.uses(nodes)) - {*names.variables(nodes), *names.BUILTINS} | {*own}


def _slots(statement: ast.stmt) -> Iterator[tuple[str, ast.expr]]:
    for slot in ("test", "iter", "value"):
        value = getattr(statement, slot, None)
        if isinstance(value, ast.expr) and not is_docstring(statement):
            yield slot, value
            if isinstance(value, ast.BoolOp):
                yield from ((slot, operand) for operand in value.values)


def grafts(program: Program, ingredients: Ingredients, traces: Sequence[Trace]) -> Grafts:
    """A donor's piece at any place in the functions that the failing runs entered."""
    entered = _entered(program, traces)
    outermost = outermost_functions(program)
    is_library = bool(outermost) and all(isinstance(s, _DECLARATIONS) for s in program.tree.body)
    known_members = [name for owner in classes(program).values() for name in owner.members]
    by_scope: dict[Function | ast.Module, list[Block]] = {}
    for block in program.blocks:
        scope = program.scope_of(block.statements[0])
        if scope in entered and not (is_library and scope is program.tree):
            by_scope.setdefault(scope, []).append(block)
    plans: list[Plan] = []
    for scope, blocks in by_scope.items():
        around = {scope, *program.ancestors(scope)}
        pool = ingredients.outside(frozenset(n for n, f in outermost.items() if f not in around))
        known = [*visible_names(program, blocks[0].statements[0]), *known_members]
        pieces, values = pool.usable(frozenset(known))
        for block in blocks:
            plans += _placements(program, block, pieces)
            for statement in block.statements:
                plans += _substitutions(program, statement, values)
    if program.tree in entered and not is_library:
        for function in (f for f in program.functions.values() if f in entered):
            plans += _bodies(program, function, ingredients.functions[:_MOST_BODIES])
    plans.sort(key=itemgetter(0))
    return ((make(*arguments), cost) for cost, make, arguments in plans)


def _piece_cost(code: str, count: int) -> float:
    return _size(code) / 60 - 0.4 * math.log(count)


def _placements(program: Program, block: Block, pieces: list[Piece]) -> Iterator[Plan]:
    statements, splice = block.statements, program.splice
    count = len(statements)
    outermost = block.owner is program.scope_of(statements[0])
    texts = {i: program.text(s) for i, s in enumerate(statements) if not is_docstring(s)}
    is_open = not isinstance(statements[-1], ast.Return | ast.Break | ast.Continue)
    for code, cost in pieces:
        ends_block = code.rpartition("\n")[2].startswith(("return", "break", "continue"))
        for index, own in texts.items():
            likeness = Indel.normalized_similarity(own, code)
            if own == code:
                continue
            if likeness > 0.35 or isinstance(statements[index], ast.Pass | ast.Return):
                yield 4.8 + cost - 3.5 * likeness, splice, (block, index, index + 1, code)
            if not ends_block:
                yield 4.2 + cost - outermost, splice, (block, index, index, code)
            if outermost and index + 1 < count and (ends_block or "print" in code):
                yield 4.5 + cost, splice, (block, index, count, code)
        if is_open:
            yield 3.7 + cost - outermost, splice, (block, count, count, code)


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
    program: Program, statement: ast.stmt, values: dict[str, list[Piece]]
) -> Iterator[Plan]:
    for slot, value in _slots(statement):
        own = program.text(value)
        for text, cost in values.get(slot, ()):
            likeness = Indel.normalized_similarity(own, text)
            if own != text:
                yield 4.5 + cost - 3.5 * likeness, program.replace, (value, text)
            if value is getattr(statement, "test", None) and text not in own:
                for joint in ("and", "or"):
                    yield 4 + cost, program.replace, (value, f"{own} {joint} {text}")
                    yield 4.2 + cost, program.replace, (value, f"{text} {joint} {own}")
