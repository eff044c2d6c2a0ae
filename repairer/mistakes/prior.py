"""How much likelier each kind of edit is than its hand-set cost says, counted from real fixes.

For each kind the table holds how often people made it, and how often the costs expected them to.
The log of the ratio corrects the cost. `bench/prior.py` rebuilds `prior.json`.
"""

import ast
import json
import math
import re
from collections import defaultdict
from functools import cache, cached_property, lru_cache
from importlib.resources import files

from repairer.analysis import names
from repairer.mistakes.kind import Fix
from repairer.mistakes.shapes import METHODS
from repairer.source.edits import Edit
from repairer.source.program import Program, called_name

Kinds = tuple[str, str, str]  # an edit's fix, then also its place, and also its shape
Counts = dict[str, tuple[float, float]]  # made, expected

_PSEUDO_COUNT = 3  # the hand-set cost weighs as much as this many fixes
# Most counts come from contests, where novices' slips are rare. So a cost rises only this far,
# and by at most half.
_MOST_RISE, _MOST_FALL = 1.2, 2.0
_LEAST_COST = 0.1
_LONGEST_SHAPE = 6  # tokens
_FINER = re.compile(r"(\S+ -?[\d.]+)([ :])")  # a kind, and the start of a place or of a shape
_TOKEN = re.compile(r"""[a-z]?"[^"\n]*"|[a-z]?'[^'\n]*'|\w+|[<>=!*/+%-]=|//|\*\*|\S""")


class Prior:
    def __init__(self, *tables: Counts) -> None:
        """Each table corrects what those before it leave."""
        self.tables = tables
        self._shifts: defaultdict[str, float] = defaultdict(float)
        for kind, counts in (item for table in tables for item in table.items()):
            self._shifts[kind] += _shift(*counts)
        self.least_cost = lru_cache(maxsize=4096)(self._least_cost)

    def cost(self, kinds: Kinds, estimate: float) -> float:
        return _corrected(estimate, sum(self._shifts.get(kind, 0.0) for kind in kinds))

    def _least_cost(self, fix: Fix, estimate: float) -> float:
        """In the likeliest place and with the likeliest shape, which need not be worked out."""
        kind = _kind_of(fix, estimate)
        return _corrected(estimate, self._shifts.get(kind, 0.0) + self._most_falls.get(kind, 0.0))

    @cached_property
    def _most_falls(self) -> dict[str, float]:
        least: defaultdict[tuple[str, str], float] = defaultdict(float)
        for finer, shift in self._shifts.items():
            if found := _FINER.match(finer):
                least[found[1], found[2]] = min(least[found[1], found[2]], shift)
        return {kind: least[kind, " "] + least[kind, ":"] for kind, _ in list(least)}


def _shift(made: float, expected: float) -> float:
    return math.log((expected + _PSEUDO_COUNT) / (made + _PSEUDO_COUNT))


def _corrected(estimate: float, shift: float) -> float:
    return max(
        estimate + min(max(shift, -_MOST_FALL), _MOST_RISE, estimate / 2),
        min(estimate, _LEAST_COST + estimate / 100),  # even there, the estimates keep their order
    )


@cache
def learnt_prior() -> Prior:
    return Prior(json.loads(files(__package__).joinpath("prior.json").read_text("utf-8")))


def _kind_of(fix: Fix, estimate: float) -> str:
    """The estimate is part of it, so that what evidence made cheap is counted by itself."""
    return f"{fix.name} {estimate:.1f}"


def kinds_of(fix: Fix, edit: Edit, estimate: float, node: ast.AST, program: Program) -> Kinds:
    kind = _kind_of(fix, estimate)
    parent = program.parent.get(node)
    called = called_name(parent) if parent else None
    place = called if called in names.BUILTINS else type(getattr(parent, "op", parent)).__name__
    if isinstance(parent, ast.Compare):  # people adjust the bound, and not what is held against it
        place += " left" if node is parent.left else " right"
    old = program.source[edit.start : edit.end]
    return kind, f"{kind} {type(node).__name__} in {place}", f"{kind}: {_shape(old, edit.text)}"


@lru_cache(maxsize=8192)
def _shape(old: str, new: str) -> str:
    """The tokens that differ, with no name, string or large number of the program's left."""
    if len(old) + len(new) > 400:
        return "..."
    gone, come = _TOKEN.findall(old), _TOKEN.findall(new)
    while gone and come and gone[-1] == come[-1]:
        del gone[-1], come[-1]
    while gone and come and gone[0] == come[0]:
        del gone[0], come[0]
    sides = (side if len(side) <= _LONGEST_SHAPE else ["..."] for side in (gone, come))
    return " => ".join(" ".join(map(_abstract, side)) for side in sides)


def _abstract(token: str) -> str:
    if token[-1] in "'\"":
        return "TEXT"
    if token[0].isdigit():
        return token if token in ("0", "1", "2") else "NUMBER"
    is_pythons = token in names.RESERVED or token in METHODS
    return "NAME" if (token[0].isalnum() or token[0] == "_") and not is_pythons else token
