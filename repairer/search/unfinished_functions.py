"""With no whole patch: which functions are still wrong, and which are not written yet."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from repairer.analysis.calls import function_at, functions, functions_entered, reached
from repairer.analysis.stubs import missing_name, stubs
from repairer.core.search import function_of
from repairer.core.suite import Case
from repairer.core.verdict import Trace
from repairer.search.patch import Patch
from repairer.search.problem import RepairProblem
from repairer.source.program import Program, read

_MOST_TRACED = 60


class Unfinished(NamedTuple):
    """By qualified name, such as `Cart.add`."""

    still_wrong: tuple[str, ...] = ()
    unwritten: tuple[str, ...] = ()


def unfinished_functions(problem: RepairProblem, partial: Patch | None) -> Unfinished:
    context = problem.context
    source = problem.as_returned(partial) if partial else problem.start.source
    program = read(source)
    if program is None:
        return Unfinished()
    real = context.confirmer.known(source)
    cases = [case for case in problem.goal.tests if case.kind != "call" or not function_of(case)]
    cases.sort(key=lambda case: case in real and real[case].passed)
    cases = [case for case in cases if case not in context.fast_path.deferred][:_MOST_TRACED]
    traces = problem.evaluator.trace(source, cases) if cases and functions(program) else ()
    blamed = _blamed_by_coverage(program, traces) + _blamed_by_calls(problem, program)
    defined, empty = functions(program), stubs(program)
    names = list(dict.fromkeys(blamed))
    return Unfinished(
        still_wrong=tuple(name for name in defined if name in names and name not in empty),
        unwritten=tuple(name for name in names if name in empty or name not in defined),
    )


def _blamed_by_calls(problem: RepairProblem, program: Program) -> list[str]:
    """The function that each failing test calls, unless it waits on a stub."""
    calls: list[Case] = [case for case in problem.goal.tests if function_of(case)]
    real = problem.context.confirmer.known(program.source)
    if calls and not real:
        [verdict] = problem.evaluator.run([program.source], calls)
        real = dict(zip(calls, verdict.outcomes, strict=True))
    blamed = []
    for name in filter(None, (function_of(case) for case in calls if not real[case].passed)):
        blamed += [stub for stub in stubs(program) if stub in reached(program, name)] or [name]
    return blamed


def _blamed_by_coverage(program: Program, traces: Sequence[Trace]) -> list[str]:
    """For each failing test: what it found missing, where it crashed, or its likeliest function."""
    entered = [functions_entered(program, trace.lines) for trace in traces]
    runs = list(zip(traces, entered, strict=True))
    in_passing = Counter(name for trace, names in runs if trace.outcome.passed for name in names)
    in_any = Counter(name for names in entered for name in names)
    empty = stubs(program)
    blamed = []
    for trace, names in runs:
        if trace.outcome.passed:
            continue
        failure = trace.outcome.failure
        crashed = function_at(program, failure.line) if failure and failure.line else None
        if waiting := [name for name in names if name in empty]:
            blamed += waiting
        elif name := crashed or missing_name(failure):
            blamed.append(name)
        elif names:  # the one that passing tests vouch for least, and that is most this test's own
            blamed.append(min(reversed(names), key=lambda n: (in_passing[n], in_any[n])))
    return blamed
