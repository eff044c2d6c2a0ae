"""The cases that a patch has to pass: all of a submission's, or one function's."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass, replace

from repairer.analysis.calls import reached
from repairer.core.search import function_of, tested_functions
from repairer.core.suite import Case
from repairer.search.context import SearchContext
from repairer.source.program import Program, read


@dataclass(frozen=True)
class Goal:
    tests: tuple[Case, ...]  # the instructor's
    generated: tuple[Case, ...] = ()  # answered by the reference, on inputs that are fair
    doubtful: tuple[Case, ...] = ()  # answered too, on inputs that the task may exclude
    unlabelled: tuple[Case, ...] = ()  # no answer is known, but they should not crash
    settled: tuple[Case, ...] = ()  # other functions' cases, which must go on passing
    focus: str | None = None
    others: frozenset[str] = frozenset()  # the tested functions that are not in focus

    @property
    def required(self) -> tuple[Case, ...]:
        """The instructor's tests among its cases."""
        return self.tests + tuple(case for case in self.settled if not case.generated)

    def statements_in(self, program: Program) -> list[ast.stmt]:
        """Those that its cases can speak for."""
        if self.focus is None:
            return program.statements
        own = (name for name in reached(program, self.focus) if name in program.functions)
        own = (name for name in own if name not in self.others)
        nodes = (node for name in own for node in program.within(program.functions[name])[1:])
        return [node for node in nodes if isinstance(node, ast.stmt)]


def whole_goal(context: SearchContext) -> Goal:
    tests = context.assignment.suite.cases
    generated = [_strict_about_truth(case) for case in context.generated]
    goal = Goal(
        tests,
        generated=tuple(case for case in generated if not case.doubtful),
        doubtful=tuple(case for case in generated if case.doubtful),
        unlabelled=() if generated else tuple(c for c in context.unlabelled if not c.doubtful),
    )
    functions = set(map(function_of, tests))
    return replace(goal, focus=functions.pop()) if len(functions) == 1 else goal


def _strict_about_truth(case: Case) -> Case:
    """`1 == True`, but a count in the place of an answer is no repair."""
    is_truth = case.kind == "call" and case.check == "equal" and case.expected in ("True", "False")
    return replace(case, check="identical") if is_truth else case


def by_function(goal: Goal, programs: Sequence[str]) -> list[Goal]:
    """A goal for each tested function, callees first. None where a test is not a call of one."""
    if None in map(function_of, goal.tests):
        return []
    tested = tested_functions(goal.tests)
    parsed = [program for program in map(read, programs) if program]

    def callees(name: str) -> int:
        return len({c for program in parsed for c in reached(program, name)} & tested - {name})

    def own(cases: tuple[Case, ...], name: str) -> tuple[Case, ...]:
        return tuple(case for case in cases if function_of(case) == name)

    return [
        Goal(
            own(goal.tests, name),
            generated=own(goal.generated, name),
            doubtful=own(goal.doubtful, name),
            unlabelled=own(goal.unlabelled, name),
            focus=name,
            others=tested - {name},
        )
        for name in sorted(dict.fromkeys(filter(None, map(function_of, goal.tests))), key=callees)
    ]
