"""Conditions and calculations that do not mean what they seem to."""

import ast
from collections.abc import Iterator

from repairer.analysis.effects import is_pure
from repairer.diagnosis.values import literal
from repairer.hints.observations import experiments
from repairer.hints.observations.base import (
    Observation,
    Run,
    Weight,
    evaluated,
    on_pass,
    shown,
)
from repairer.hints.recording import Value, holds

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
                    f"What do you expect each side of the `or` in {run.code(node)} to be?",
                    f"The left of `or` is False, and the right is just {run.program.text(right)},"
                    " yet the whole counts as true.",
                    "Is there any input for which it would be false?",
                    "",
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
                    f"When {state}, what do you expect {run.code(node)} to be?",
                    f"When {state}, {run.code(node)} is neither True nor False: it is a method.",
                    "Has that method been run?",
                    "",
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
                "Which two things did you mean to set side by side?",
                f"Can {run.code(node)} ever come out differently? Which side should be"
                " another value?",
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
                    "Which of your conditions do you expect to be true for this input?",
                    f"{run.code(node.test)} is True, and {run.line(later)} is never reached.",
                    f"Can you find any input that gets as far as {run.code(later.test)} and makes"
                    " it true?",
                    "When several conditions of an `if` and its `elif`s are true, only one branch"
                    " runs. Which one, and what does that mean for how you arrange them?",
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
        ordered = isinstance(node.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE)
        digits = [_is_digits(left), _is_digits(right)]
        mixed = any(digits) and (left.type in _NUMBERS or right.type in _NUMBERS)
        if mixed or (ordered and all(digits) and left.length != right.length):
            yield Observation(
                node,
                f"What type of value do you expect each side of {code} to be?",
                f"{code} compares {shown(left)} with {shown(right)}, and is {result}.",
                "What do the quotes tell you about what is being compared?",
                "How can you get a number from text before you compare it?",
                "input_not_converted",
                Weight.SUSPECT,
                run.origins(node, step),
                experiment=experiments.DIGITS_COMPARED,
            )
        elif ordered and left.text == right.text and not isinstance(step.node, ast.While):
            yield Observation(
                node,
                f"Do you expect {code} to be true when both sides are {shown(left)}?",
                f"{on_pass(step)}both sides of {code} are {shown(left)}, and it is {result}.",
                "What does the task ask for in just that case?",
                "",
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
        prediction = f"What do you expect {code} to be here?"
        state = run.state(step, [node.left, node.right])
        facts = f"{state}{state and ', so '}{code} is {shown(result)}."
        if isinstance(node.op, ast.BitXor) and right.text in ("2", "3"):
            prediction = f"What do you expect Python to make of `{shown(left)} ^ {shown(right)}`?"
            question = "Does `^` mean in Python what it means on a calculator?"
            yield Observation(
                node, prediction, facts, question, "", "caret_for_power", Weight.SUSPECT
            )
        elif isinstance(node.op, ast.FloorDiv) and _drops_a_wanted_fraction(run, left, right):
            question = (
                f"What is {shown(left)} divided by {shown(right)} on paper, and what is lost?"
            )
            yield Observation(
                node, prediction, facts, question, "", "integer_division", Weight.SUSPECT
            )
        elif _is_digits(left) and _is_digits(result) and result.text[1:-1] in run.outcome.actual:
            yield Observation(
                node,
                f"What type of value do you expect {run.code(node.left)} to hold?",
                facts,
                "What do the quotes tell you, and what does the operator do with such values?",
                "",
                "input_not_converted",
                Weight.SUSPECT,
                run.origins(node, step),
            )


def _drops_a_wanted_fraction(run: Run, left: Value, right: Value) -> bool:
    a, b = literal(left.text), literal(right.text)
    numbers = left.type in _NUMBERS and right.type in _NUMBERS
    fractional = "." in run.expected.replace(".0", "") and "." not in run.outcome.actual
    return bool(numbers and a and b and a[0] % b[0] and fractional)


def _is_digits(value: Value) -> bool:
    return value.type == "str" and value.text[1:-1].isdigit()
