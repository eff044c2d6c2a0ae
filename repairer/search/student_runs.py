"""What the student's own program does on the cases, so that a patch is not blamed for it."""

import ast
from collections.abc import Iterator
from functools import cached_property

from repairer.core.search import function_of
from repairer.core.suite import Case
from repairer.core.verdict import Trace, lines_of
from repairer.mistakes.shapes import is_empty_literal, tested_for_emptiness
from repairer.search.evaluator import Evaluator
from repairer.search.simplify import first_line, removable
from repairer.source.deletion import without
from repairer.source.parsing import unparse
from repairer.source.program import Program

_SAMPLE = 24  # of the further cases, since a traced run costs a dozen plain ones
_MOST_TRIALS = 40  # statements to try without; the rest get the benefit of the doubt


class StudentRuns:
    """Statements are known by their text, which outlasts a patch. Nothing runs until asked for."""

    def __init__(self, evaluator: Evaluator, program: Program | None) -> None:
        self._evaluator, self._program = evaluator, program

    @cached_property
    def _runs(self) -> list[tuple[Case, Trace]]:
        evaluator = self._evaluator
        cases = [*evaluator.scored, *evaluator.further[:_SAMPLE]]
        traces = evaluator.trace(self._program.source, cases) if self._program else ()
        return list(zip(cases, traces, strict=False))

    @cached_property
    def _lines(self) -> frozenset[int]:
        return lines_of(trace for _, trace in self._runs)

    def runs_cleanly(self, line: int) -> bool:
        failures = (trace.outcome.failure for _, trace in self._runs)
        return line in self._lines and not any(one and line in one.lines for one in failures)

    @cached_property
    def reached(self) -> set[str]:
        program, lines = self._program, self._lines
        if program is None:
            return set()
        return {first_line(program, s) for s in program.statements if s.lineno in lines}

    def never_reached(self, program: Program, statement: ast.stmt) -> bool:
        """Whether a statement of a patch was idle all along, under the same header."""
        return _with_header(program, statement) in self._idle

    @cached_property
    def _idle(self) -> set[tuple[str, str]]:
        program, lines = self._program, self._lines
        if program is None:
            return set()
        missed = [case for case, trace in self._runs if not trace.outcome.passed]
        idle = (s for s in program.statements if s.lineno not in lines)
        return {_with_header(program, s) for s in idle if not _is_failed_guard(program, s, missed)}

    @cached_property
    def inert(self) -> set[str]:
        """The statements that make no difference to any result."""
        program, evaluator = self._program, self._evaluator
        if program is None:
            return set()
        statements = removable(evaluator.goal.statements_in(program))
        tried, untried = statements[:_MOST_TRIALS], statements[_MOST_TRIALS:]
        sources = [program.source, *(without(program, [statement]) for statement in tried)]
        own, *others = (
            [o[:2] for o in v.outcomes] for v in evaluator.run(sources, evaluator.scored)
        )
        inert = [s for s, other in zip(tried, others, strict=True) if other == own]
        return {first_line(program, statement) for statement in inert + untried}


def _with_header(program: Program, statement: ast.stmt) -> tuple[str, str]:
    parent = program.parent[statement]
    header = first_line(program, parent) if isinstance(parent, ast.stmt) else ""
    return header, first_line(program, statement)


def _is_failed_guard(program: Program, statement: ast.stmt, missed: list[Case]) -> bool:
    """It has the answer for an empty argument, and did not run on one. That is the mistake."""
    function = program.scope_of(statement)
    match function, program.parent[statement], statement:
        case ast.FunctionDef(name, parameters), ast.If(test, [*_, last]), ast.Return(answer):
            own = (case for case in missed if function_of(case) == name and last is statement)
            due = (case for case in own if answer and case.expected == unparse(answer))
            empty = {one for case in due for one in _given_empty(case, parameters)}
            return not empty.isdisjoint(tested_for_emptiness(test, program))
    return False


def _given_empty(case: Case, parameters: ast.arguments) -> Iterator[str]:
    arguments = getattr(ast.parse(case.given, mode="eval").body, "args", ())
    pairs = zip(parameters.args, arguments, strict=False)
    return (parameter.arg for parameter, given in pairs if is_empty_literal(given))
