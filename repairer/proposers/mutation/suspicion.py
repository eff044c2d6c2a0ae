"""Which statements to change first, from coverage and tracebacks."""

import ast
import math

from repairer.proposers.mutation.site import Site

_AT_ONCE = 60  # statements whose edits take about 50 ms to list
_PER_DOUBLING = 0.4  # small, so that a common slip far down still comes before a long shot
_UNREACHED = 2.5


def statement_costs(site: Site) -> dict[ast.stmt, float]:
    """The statements worth changing, in order, each with a cost: 0 for the most suspicious."""
    program = site.program
    traces = [trace for _, trace in site.failing or site.runs]
    reached = frozenset[int]().union(*(trace.lines for trace in traces))
    crashes = {line for failure in site.failures for line in failure.lines}
    crashes |= {trace.last_line or 0 for _, trace in site.failing if not site.failures}
    entered = {
        program.scope_of(s) for s in program.statements if s.lineno in reached or not reached
    }
    found = {}
    for statement in program.statements:
        scope = statement if isinstance(statement, ast.FunctionDef) else program.scope_of(statement)
        if scope not in entered:
            continue
        if statement.lineno in crashes or not site.failing:
            found[statement] = 0.0
        elif statement.lineno in reached:
            found[statement] = 0.3 + 1.2 * (1 - _ochiai(site, statement.lineno))
        else:
            found[statement] = _UNREACHED
    ranked = sorted(found.items(), key=lambda item: item[1])
    return {
        statement: cost + _PER_DOUBLING * math.log2(1 + rank // _AT_ONCE)
        for rank, (statement, cost) in enumerate(ranked)
    }


def _ochiai(site: Site, line: int) -> float:
    """1 for a line that runs in every failing case and in no other."""
    failed = sum(line in trace.lines for _, trace in site.failing)
    ran = sum(line in trace.lines for _, trace in site.runs)
    return failed / math.sqrt(len(site.failing) * ran)
