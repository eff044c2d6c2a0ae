"""What the student wrote beside their code: put back if a patch wrote over it, and kept true."""

import ast
from functools import cached_property

from repairer.analysis.calls import functions
from repairer.source.deletion import without
from repairer.source.layout import restore_layout
from repairer.source.parsing import unparse
from repairer.source.program import Function, Program, is_docstring
from repairer.source.project import is_project

_DEFINING = Function | ast.ClassDef | ast.Import | ast.ImportFrom


class Notes:
    def __init__(self, start: Program, is_script: bool) -> None:
        self._start, self._is_script = start, is_script
        self._closing = {
            name: start.text(function.body[-1])
            for name, function in start.functions.items()
            if is_docstring(function.body[-1])
        }

    def with_closing_note(self, program: Program) -> str | None:
        """A string that ends one of the student's functions is a comment, so it stays."""
        for name, note in self._closing.items():
            function = program.functions.get(name)
            if function and function.body[-1] in program.places and note not in program.source:
                block, index = program.places[function.body[-1]]
                after = not isinstance(function.body[-1], ast.Return)
                return program.insert(block, index + after, note).apply(program.source)
        return None

    def with_true_annotation(self, program: Program) -> str | None:
        """`-> None`, for a function that the patch leaves with no result."""
        own = functions(self._start)
        for name, function in functions(program).items():
            promise = function.returns
            if promise is None or program.text(promise) == "None" or name not in own:
                continue
            is_unwritten = isinstance(function.body[-1], ast.Raise)
            has_lost_it = _has_result(self._start, own[name]) and not _has_result(program, function)
            if has_lost_it and not is_unwritten:
                return program.replace(promise, "None").apply(program.source)
        return None

    def with_trial_calls(self, program: Program) -> str | None:
        """The student's own trials of their code. They may fail a test, so this needs running."""
        start, trials = self._start, self._trials
        if not trials:
            return None
        steps = _top_level_steps(program)
        wanted, present = set(map(unparse, trials)), set(steps.values())
        may_be_mended = not present <= self._own_steps
        if may_be_mended or wanted <= present:
            return None
        rest = without(program, [step for step, text in steps.items() if text in wanted])
        return restore_layout(start.source, f"{rest.rstrip()}\n{start.code(trials)}\n")

    @cached_property
    def _own_steps(self) -> set[str]:
        return set(_top_level_steps(self._start).values())

    @cached_property
    def _trials(self) -> list[ast.stmt]:
        """What follows the last definition, in a file that the tests import."""
        if self._is_script or is_project(self._start.source):
            return []
        body = self._start.tree.body
        ends = [at for at, s in enumerate(body, 1) if isinstance(s, Function | ast.ClassDef)]
        last = body[ends[-1] :] if ends else []
        return [] if any(isinstance(statement, _DEFINING) for statement in last) else last


def _top_level_steps(program: Program) -> dict[ast.stmt, str]:
    return {s: unparse(s) for s in program.tree.body if not isinstance(s, _DEFINING)}


def _has_result(program: Program, function: Function) -> bool:
    def is_result(node: ast.AST) -> bool:
        if isinstance(node, ast.Return):
            return node.value is not None and program.text(node.value) != "None"
        return isinstance(node, ast.Yield | ast.YieldFrom)

    results = filter(is_result, program.within(function))
    return any(program.scope_of(result) is function for result in results)
