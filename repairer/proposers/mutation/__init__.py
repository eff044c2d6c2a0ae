"""Search with no donor: edits that undo the mistakes that novices make."""

import ast
import heapq
from collections.abc import Iterator
from itertools import count
from math import inf

from repairer.core.faults import contained
from repairer.core.protocols import Role
from repairer.core.search import Candidate, Lead
from repairer.core.verdict import Verdict
from repairer.proposers.mutation import (  # noqa: F401  (each fills the table as it is imported)
    arithmetic,
    blocks,
    calls,
    conditions,
    data,
    printing,
    results,
    variables,
    wording,
)
from repairer.proposers.mutation.site import Site
from repairer.proposers.mutation.suspicion import statement_costs
from repairer.proposers.mutation.table import OPERATORS, Operator
from repairer.source.edits import Edit
from repairer.source.parsing import syntax_error
from repairer.source.program import read

_BY_NODE_TYPE: dict[type[ast.AST], list[Operator]] = {}


class MutationProposer:
    name = "mutation"
    role: Role = "edit"

    def __init__(self, statement: str = "") -> None:
        self._statement = statement

    def propose(self, lead: Lead) -> Iterator[Candidate]:
        program = read(lead.source)
        if program is None:
            return
        site = Site(program, lead, self._statement)
        for edit, cost in _cheapest_first(site):
            if edit.text != lead.source[edit.start : edit.end]:
                yield Candidate(edit.apply(lead.source), self.name, cost)


def _cheapest_first(site: Site) -> Iterator[tuple[Edit, float]]:
    """A statement's edits are listed only once they are due, so a long program starts quickly."""
    program = site.program
    own: dict[ast.AST, list[ast.AST]] = {}
    for node in program.nodes:
        own[node] = [] if isinstance(node, ast.stmt | ast.Module) else own[program.parent[node]]
        own[node].append(node)
    heap: list[tuple[float, int, Edit]] = []
    order = count()
    seen: set[Edit] = set()
    for statement, floor in [(program.tree, 0.0), *statement_costs(site).items(), (None, inf)]:
        while heap and heap[0][0] <= floor:
            cost, _, edit = heapq.heappop(heap)
            if edit not in seen:
                seen.add(edit)
                yield edit, cost
        for node in own[statement] if statement else ():
            for operator in _operators_on(type(node)):
                with contained(f"the fix {operator.changes.__name__}"):
                    for edit, cost in operator.changes(node, site):
                        heapq.heappush(heap, (floor + cost, next(order), edit))


def _operators_on(kind: type[ast.AST]) -> list[Operator]:
    if kind not in _BY_NODE_TYPE:
        _BY_NODE_TYPE[kind] = [operator for operator in OPERATORS if issubclass(kind, operator.on)]
    return _BY_NODE_TYPE[kind]


def mutants(source: str) -> Iterator[str]:
    """Variants one edit away that still compile, the commonest slips first."""
    candidates = MutationProposer().propose(Lead(source, (), Verdict(())))
    return (candidate.source for candidate in candidates if not syntax_error(candidate.source))
