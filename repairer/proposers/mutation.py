"""Search with no donor: the fixes of every known mistake, the likeliest first."""

import ast
import heapq
import math
from collections.abc import Callable, Iterator
from itertools import count

from repairer.analysis.suspicion import suspicious_lines
from repairer.core.protocols import Role
from repairer.core.search import Candidate, Lead
from repairer.core.verdict import Verdict
from repairer.mistakes.evidence import NO_TASK, Task
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Fix
from repairer.mistakes.prior import Prior, kinds_of, learnt_prior
from repairer.source.edits import Edit
from repairer.source.parsing import syntax_error
from repairer.source.program import Function, read

_AT_ONCE = 60  # statements whose edits take about 50 ms to list
_PER_DOUBLING = 0.4  # small, so that a common slip far down still comes before a long shot
_UNREACHED = 2.5


class MutationProposer:
    name = "mutation"
    role: Role = "edit"

    def __init__(self, task: Task = NO_TASK, prior: Callable[[], Prior] = learnt_prior) -> None:
        self._task, self._prior = task, prior

    def propose(self, lead: Lead) -> Iterator[Candidate]:
        program = read(lead.source)
        if program is None:
            return
        for edit, cost in self._cheapest_first(Site(program, lead, self._task)):
            yield Candidate(edit.apply(lead.source), self.name, cost)

    def _cheapest_first(self, site: Site) -> Iterator[tuple[Edit, float]]:
        """A statement's edits are listed only when due, so a long program starts quickly."""
        program, prior = site.program, self._prior()
        own: dict[ast.AST, list[ast.AST]] = {}
        for node in program.nodes:
            is_root = isinstance(node, ast.stmt | ast.Module)
            own[node] = [] if is_root else own[program.parent[node]]
            own[node].append(node)
        crashes = {failure.line for failure in site.failures}

        def priced(fix: Fix, edit: Edit, estimate: float, node: ast.AST) -> float:
            cost = prior.cost(kinds_of(fix, edit, estimate, node, program), estimate)
            # The counts know nothing of runs.
            return min(cost, estimate) if getattr(node, "lineno", 0) in crashes else cost

        # Most edits are never reached, so each waits at its least cost, and is priced in its turn.
        heap: list[tuple[float, int, Edit, tuple[float, Fix, float, ast.AST] | None]] = []
        order = count()
        seen: set[Edit] = set()
        places = [(program.tree, 0.0), *_statement_costs(site).items(), (None, math.inf)]
        for statement, floor in places:
            while heap and heap[0][0] <= floor:
                cost, position, edit, unpriced = heapq.heappop(heap)
                if unpriced:
                    base, fix, estimate, node = unpriced
                    cost = base + priced(fix, edit, estimate, node)
                    heapq.heappush(heap, (cost, position, edit, None))
                elif edit not in seen:
                    seen.add(edit)
                    yield edit, cost
            for node in own[statement] if statement else ():
                for fix, edit, estimate in site.edits_at(node):
                    least = floor + min(prior.least_cost(fix, estimate), estimate)
                    heapq.heappush(heap, (least, next(order), edit, (floor, fix, estimate, node)))


def _statement_costs(site: Site) -> dict[ast.stmt, float]:
    """The statements worth changing, in order, each with a cost: 0 for the most suspicious."""
    program = site.program
    suspicion = suspicious_lines(trace for _, trace in site.runs)
    crashes = {line for failure in site.failures for line in failure.lines}
    crashes |= {trace.last_line or 0 for _, trace in site.failing if not site.failures}
    entered = {program.scope_of(s) for s in program.statements if s.lineno in suspicion}
    found = {}
    for statement in program.statements:
        if statement.lineno in crashes or not site.failing:
            found[statement] = 0.0
        elif statement.lineno in suspicion:
            found[statement] = 0.3 + 1.2 * (1 - suspicion[statement.lineno])
        elif program.scope_of(statement) in (program.tree, *entered) or not suspicion:
            found[statement] = _UNREACHED
    for statement in reversed(list(found)):  # a definition is as suspicious as its body
        for around in program.ancestors(statement):
            if isinstance(around, Function | ast.ClassDef) and around in found:
                found[around] = min(found[around], found[statement])
    ranked = sorted(found.items(), key=lambda item: item[1])
    return {
        statement: cost + _PER_DOUBLING * math.log2(1 + rank // _AT_ONCE)
        for rank, (statement, cost) in enumerate(ranked)
    }


def mutants(source: str) -> Iterator[str]:
    """Variants one edit away that still compile, the commonest slips first."""
    candidates = MutationProposer().propose(Lead(source, (), Verdict(())))
    return (candidate.source for candidate in candidates if not syntax_error(candidate.source))
