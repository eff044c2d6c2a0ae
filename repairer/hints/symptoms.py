"""With no sure patch to learn from: what the failing test alone says about a bug."""

import ast
import re
from dataclasses import replace

from repairer.analysis.stubs import is_stub
from repairer.core.search import function_of
from repairer.core.verdict import Failure
from repairer.diagnosis.exceptions import missing_name
from repairer.hints.bug import Bug
from repairer.hints.examples import Failing
from repairer.hints.runs import Runs
from repairer.mistakes import UNKNOWN, Naming, name_crash
from repairer.mistakes.shapes import is_empty_literal, resembles
from repairer.source.program import Program, read


def from_symptoms(bug: Bug, runs: Runs) -> Bug:
    """A crash has its line, and a wrong answer gets the line that gave it."""
    program = read(bug.source)
    if bug.example is None or program is None:
        return bug
    example, outcome = bug.example, bug.example.outcome
    if outcome.result == "wrong":
        trace = runs.trace(example.case)
        bug = replace(bug, line=trace.last_line if trace and example.case.kind == "call" else None)
        name, subject = _by_answer(example, program)
    else:
        name, subject = _by_crash(outcome.failure, program) if outcome.failure else Naming(UNKNOWN)
        if name == UNKNOWN and outcome.statement and outcome.failure and not outcome.failure.lines:
            # It is the test's own step that fails, so the class of error says nothing of the bug.
            bug = replace(bug, error=replace(bug.error, label="logic"))
    return replace(bug, mistake=name, subject=subject)


def empty_argument(source: str, example: Failing) -> str | None:
    """The parameter to which the example gives an empty value."""
    program, name = read(source), function_of(example.case)
    if program is None or name not in program.functions:
        return None
    calls = ast.walk(ast.parse(example.case.given))
    arguments = next(node.args for node in calls if isinstance(node, ast.Call))
    pairs = zip(program.functions[name].args.args, arguments, strict=False)
    return next((parameter.arg for parameter, value in pairs if is_empty_literal(value)), None)


def _by_crash(failure: Failure, program: Program) -> Naming:
    if name := missing_name(failure):
        return Naming("wrong_signature" if resembles(name, program) else "unwritten_function", name)
    return name_crash(failure, program) or Naming(UNKNOWN)


def _by_answer(example: Failing, program: Program) -> Naming:
    """Only mistakes that the outcome proves."""
    case, outcome = example
    if case.kind == "call" and outcome.actual == "None":
        function = program.functions.get(function_of(case) or "")
        if function and is_stub(function):
            return Naming("unwritten_function", function.name)
        shown = outcome.printed and outcome.printed.strip() == case.expected.strip("'\"")
        return Naming("print_for_return" if shown else "missing_return")
    if case.kind == "stdin" and outcome.actual.strip():
        actual, expected = ("".join(text.split()) for text in (outcome.actual, case.expected))
        if actual == expected:
            return Naming("output_spacing")
        if actual.lower().rstrip(".") == expected.lower().rstrip("."):
            return Naming("output_text")
        if _with_plain_numbers(outcome.actual) == _with_plain_numbers(case.expected):
            return Naming("number_format")
    return Naming(UNKNOWN)


def _with_plain_numbers(text: str) -> list[str]:
    """2.50 as 2.5, and 3.0 as 3."""
    return re.sub(r"\d\.\d+", lambda number: number[0].rstrip("0").rstrip("."), text).split()
