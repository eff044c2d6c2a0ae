"""A patch that hands the exercise to a built-in, where the student set out to do it themselves."""

import ast
import re

from repairer.analysis.calls import functions
from repairer.core.assignment import Assignment
from repairer.search.evaluator import Evaluator
from repairer.source.program import Function, Program, called_name, read

# A method that works in place stands for the function that gives the same result.
_AS_A_VALUE = {
    "sort": ("sorted({})", "sorted({}, reverse=True)"),
    "sorted": ("sorted({})", "sorted({}, reverse=True)"),
    "reverse": ("list(reversed({}))", "''.join(reversed({}))"),
    "reversed": ("list(reversed({}))", "''.join(reversed({}))"),
}
_PLUMBING = frozenset(("len", "range", "print", "int", "str", "float", "list", "tuple", "append"))


class Bypasses:
    """A call does the whole task if a function that only returns it passes the tests."""

    def __init__(self, evaluator: Evaluator, assignment: Assignment, start: str) -> None:
        self._evaluator = evaluator
        self._assignment = assignment
        self._start = read(start)
        self._does_the_task: dict[tuple[str, str], bool] = {}

    def found_in(self, source: str) -> str | None:
        start, program = self._start, read(source)
        if start is None or program is None:
            return None
        for name, function in functions(program).items():
            own = functions(start).get(name)
            if own is None or not _is_worked_out(start, own):
                continue
            known = {*_calls(start, start.tree), *functions(program), *_PLUMBING}
            for callee, call in _calls(program, function).items():
                if callee in known or self._is_expected(callee):
                    continue
                if (name, callee) not in self._does_the_task:
                    self._does_the_task[name, callee] = self._suffices(
                        program, function, callee, call
                    )
                if self._does_the_task[name, callee]:
                    return f"{callee} does the whole exercise"
        return None

    def _suffices(self, program: Program, function: Function, callee: str, call: ast.Call) -> bool:
        """Anything passes in a function that no test needs."""
        values = _shortcuts(program, function, callee, call)
        if not values or function.body[0] not in program.places:
            return False
        block, size = program.places[function.body[0]][0], len(function.body)
        edits = (program.splice(block, 0, size, f"return {value}") for value in ("None", *values))
        idle, *shortcuts = (edit.apply(program.source) for edit in edits)
        passing = self._evaluator.passing_known([idle, *shortcuts])
        return bool(passing) and idle not in passing

    def _is_expected(self, callee: str) -> bool:
        """The reference uses it or, with none, most of the class does."""
        assignment, call = self._assignment, re.compile(rf"\b{re.escape(callee)}\(")
        programs = [assignment.reference] if assignment.reference else assignment.peers
        return 2 * sum(bool(call.search(program)) for program in programs) > len(programs)


def _is_worked_out(program: Program, function: Function) -> bool:
    """With a loop or a recursion."""
    return any(
        isinstance(node, ast.For | ast.While) or called_name(node) == function.name
        for node in program.within(function)
    )


def _calls(program: Program, root: ast.AST) -> dict[str, ast.Call]:
    calls = (node for node in program.within(root) if isinstance(node, ast.Call))
    named = {getattr(call.func, "attr", called_name(call)): call for call in calls}
    return {name: call for name, call in named.items() if name}


def _shortcuts(program: Program, function: Function, callee: str, call: ast.Call) -> list[str]:
    """Each way of making the call on the function's parameters."""
    parameters = [parameter.arg for parameter in function.args.args]
    if not parameters:
        return []
    first, rest = parameters[0], ", ".join(parameters[1:])
    return [
        f"{program.text(call.func)}({', '.join(parameters)})",
        f"{first}.{callee}({rest})",
        *(form.format(first) for form in _AS_A_VALUE.get(callee, ())),
    ]
