"""Search with no donor: edits that undo the mistakes that novices make."""

import ast
from collections.abc import Iterator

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
from repairer.proposers.mutation.suspicion import doubts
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
        surprises: dict[Edit, float] = {}
        for node, doubt in _suspects(site):
            for operator in _operators_on(type(node)):
                for edit, surprise in operator.changes(node, site):
                    if surprise + doubt < surprises.get(edit, 99):
                        surprises[edit] = surprise + doubt
        for edit, surprise in sorted(surprises.items(), key=lambda item: item[1]):
            if edit.text != lead.source[edit.start : edit.end]:
                yield Candidate(edit.apply(lead.source), self.name, surprise)


def _suspects(site: Site) -> Iterator[tuple[ast.AST, float]]:
    """Each node worth changing, with the doubt of the statement that it is part of."""
    program = site.program
    suspected = doubts(site)
    doubt_of: dict[ast.AST, float | None] = {program.tree: 0.0}
    for node in program.nodes:
        if isinstance(node, ast.stmt):
            doubt_of[node] = suspected.get(node)
        elif node is not program.tree:
            doubt_of[node] = doubt_of[program.parent[node]]
        if (doubt := doubt_of[node]) is not None:
            yield node, doubt


def _operators_on(kind: type[ast.AST]) -> list[Operator]:
    if kind not in _BY_NODE_TYPE:
        _BY_NODE_TYPE[kind] = [operator for operator in OPERATORS if issubclass(kind, operator.on)]
    return _BY_NODE_TYPE[kind]


def mutants(source: str) -> Iterator[str]:
    """Variants one edit away that still compile, the commonest slips first."""
    candidates = MutationProposer().propose(Lead(source, (), Verdict(())))
    return (candidate.source for candidate in candidates if not syntax_error(candidate.source))
