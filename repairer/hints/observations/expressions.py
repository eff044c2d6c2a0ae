"""Conditions and calculations that do not mean what they seem to."""

import ast
from collections.abc import Iterator

from repairer.analysis.effects import is_pure
from repairer.diagnosis.values import literal
from repairer.hints.observations.base import (
    Observation,
    Run,
    Weight,
    evaluated,
    kind_of,
    shown,
)
from repairer.hints.recording import Step, Value, holds

_NUMBERS = ("int", "float")
_FUNCTIONS = ("function", "method", "builtin_function_or_method")


def always_true(run: Run) -> Iterator[Observation]:
    for step, node in evaluated(run):
        if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or):
            left, right = node.values[0], node.values[-1]
            bare = isinstance(left, ast.Compare) and isinstance(right, ast.Constant)
            if bare and not holds(step, left) and holds(step, right):
                yield Observation(
                    node,
                    f"What do you expect each side of {run.code(node)} to be?",
                    f"The left of `or` is False, and the right is just {run.program.text(right)},"
                    " which counts as true.",
                    "Which side looks at your variable?",
                    "Each side of `or` is judged alone, so each has to be a whole condition.",
                    "comparison_not_repeated",
                    Weight.CERTAIN,
                )
        elif isinstance(node, ast.Attribute) and step.values[node].type in _FUNCTIONS:
            parent = run.program.parent[node]
            tested = getattr(parent, "test", None) is node
            if tested or isinstance(parent, ast.BoolOp | ast.UnaryOp | ast.Compare | ast.Return):
                state = run.state(step, [node.value])
                yield Observation(
                    node,
                    f"What do you expect the value of {run.code(node)} to be?",
                    f"When {state}, {run.code(node)} is the method itself, and no answer from it.",
                    "When does the method run?",
                    "Naming a method does not run it, and the method itself always counts as true.",
                    "not_called",
                    Weight.CERTAIN,
                )


def set_against_itself(run: Run) -> Iterator[Observation]:
    for step, node in evaluated(run):
        if isinstance(node, ast.Compare):
            left, right = node.left, node.comparators[0]
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub):
            left, right = node.left, node.right
        else:
            continue
        value = step.values.get(left)
        is_same = value and value == step.values.get(right) and ast.dump(left) == ast.dump(right)
        if value and is_same and value.type != "float" and is_pure(run.program, node):  # or NaN
            yield Observation(
                node,
                f"Which values do you expect {run.code(node)} to have?",
                f"Both sides of {run.code(node)} are {shown(value)}, and they are always the same.",
                "Which two things did you mean?",
                "Setting a value against itself gives the same answer every time.",
                weight=Weight.CERTAIN,
            )


def earlier_branch(run: Run) -> Iterator[Observation]:
    """A later branch of the same `if` holds the expected result, and is never asked."""
    for step in run.steps:
        node = step.node
        if not (isinstance(node, ast.If) and holds(step, node.test)):
            continue
        later = node
        while later.orelse and run.program.is_elif(later.orelse[0]):
            later = next(one for one in later.orelse if isinstance(one, ast.If))
            constants = (n for x in later.body for n in ast.walk(x) if isinstance(n, ast.Constant))
            if any(type(n.value) is str and run.is_expected(step.value(n)) for n in constants):
                yield Observation(
                    node,
                    "Which of your conditions do you expect to be true here? Is it only one?",
                    f"{run.code(node.test)} is True, so this branch runs, and Python never gets to"
                    f" ask {run.code(later.test)} on {run.line(later)}.",
                    "For which inputs can it get there?",
                    "Of an `if` and its `elif`s, only the first that is true runs. So it matters"
                    " what each condition lets through, and in which order they come.",
                    "branch_order",
                    Weight.SUSPECT,
                    (later,),
                )


def comparisons(run: Run) -> Iterator[Observation]:
    for step, node in evaluated(run):
        if not (isinstance(node, ast.Compare) and len(node.ops) == 1):
            continue
        left, right = step.value(node.left), step.value(node.comparators[0])
        if not (left and right):
            continue
        code, result = run.code(node), shown(step.values[node])
        prediction = f"Do you expect {code} to be true or false here?"
        ordered = isinstance(node.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE)
        digits = [_is_digits(left), _is_digits(right)]
        mixed = any(digits) and (left.type in _NUMBERS or right.type in _NUMBERS)
        if mixed or (ordered and all(digits) and left.length != right.length):
            yield Observation(
                node,
                prediction,
                f"It compares {_typed(left)} with {_typed(right)}, and is {result}.",
                "Are those the types that you meant to compare?",
                "Digits in a string are text: never equal to a number, and ordered like words.",
                "input_not_converted",
                Weight.SUSPECT,
                _origins(run, step, node),
            )
        elif ordered and left.text == right.text and not isinstance(step.node, ast.While):
            yield Observation(
                node,
                f"What do you expect {code} to be when its two sides are equal?",
                f"{_on_pass(step)}both sides of {code} are {shown(left)}, and it is {result}.",
                "What does the task ask for in just that case?",
                "This input lies right on a boundary. Check on which side of it the task puts it.",
                "boundary_comparison",
                Weight.NOTABLE,
            )


def calculations(run: Run) -> Iterator[Observation]:
    for step, node in evaluated(run):
        if not isinstance(node, ast.BinOp):
            continue
        left, right, result = step.value(node.left), step.value(node.right), step.values[node]
        if not (left and right):
            continue
        code = run.code(node)
        symbol = "^" if isinstance(node.op, ast.BitXor) else "//"
        prediction = f"What do you expect `{shown(left)} {symbol} {shown(right)}` to be in Python?"
        state = run.state(step, [node.left, node.right])
        facts = f"{state}{state and ', so '}{code} is {shown(result)}."
        if isinstance(node.op, ast.BitXor) and right.text in ("2", "3"):
            question = "Is that what `^` means on a calculator?"
            idea = "In Python, `^` works on the bits of a number. Powers have another operator."
            yield Observation(
                node, prediction, facts, question, idea, "caret_for_power", Weight.SUSPECT
            )
        elif isinstance(node.op, ast.FloorDiv) and _drops_a_wanted_fraction(run, left, right):
            question, idea = (
                "Where has the fraction gone?",
                "One kind of division rounds down, and one does not.",
            )
            yield Observation(
                node, prediction, facts, question, idea, "integer_division", Weight.SUSPECT
            )
        elif _is_digits(left) and _is_digits(result) and result.text[1:-1] in run.outcome.actual:
            yield Observation(
                node,
                f"What type of value do you expect {run.code(node.left)} to hold?",
                facts,
                "What do the quotes tell you?",
                "These are strings, so the operator joins or repeats them, and does no arithmetic.",
                "input_not_converted",
                Weight.SUSPECT,
                _origins(run, step, node),
            )


def _drops_a_wanted_fraction(run: Run, left: Value, right: Value) -> bool:
    a, b = literal(left.text), literal(right.text)
    numbers = left.type in _NUMBERS and right.type in _NUMBERS
    fractional = "." in run.expected.replace(".0", "") and "." not in run.outcome.actual
    return bool(numbers and a and b and a[0] % b[0] and fractional)


def _is_digits(value: Value) -> bool:
    return value.type == "str" and value.text[1:-1].isdigit()


def _typed(value: Value) -> str:
    return f"{shown(value)}, {kind_of(value)},"


def _on_pass(step: Step) -> str:
    return f"On pass {step.pass_number}, " if step.loop else "Here "


def _origins(run: Run, step: Step, node: ast.AST) -> tuple[ast.stmt, ...]:
    names = (one.id for one in ast.walk(node) if isinstance(one, ast.Name))
    return tuple(found.node for name in names if (found := run.source_of(name, step)))
