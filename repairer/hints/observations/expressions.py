"""Conditions and calculations that do not mean what they seem to."""

import ast
import operator
from collections.abc import Callable, Iterator
from typing import Any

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
from repairer.hints.observations.operands import parts
from repairer.hints.recording import Step, Value, holds

_NUMBERS = ("int", "float")
_Operations = dict[type, Callable[[Any, Any], Any]]
_SUMS: _Operations = {ast.Add: operator.add, ast.Sub: operator.sub}
_PRODUCTS: _Operations = {
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
}
_FUNCTIONS = ("function", "method", "builtin_function_or_method")


def always_true(run: Run) -> Iterator[Observation]:
    for step, node in evaluated(run):
        if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or):
            left, right = node.values[0], node.values[-1]
            bare = isinstance(left, ast.Compare) and isinstance(right, ast.Constant)
            if bare and not holds(step, left) and holds(step, right):
                yield Observation(
                    node,
                    f"Look for an input that makes {run.code(node)} false. Can you find one?",
                    f"The left of `or` is False, and the right is {run.program.text(right)}.",
                    "What question does the right side ask, taken by itself?",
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
                    f"Print {run.code(node)} just before you use it. Is it what you expect?",
                    f"{state}{state and ', and '}{run.code(node)} is a method.",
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
                f"Both sides of {run.code(node)} are {shown(value)}.",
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
                state = run.state(step, parts(node.test))
                yield Observation(
                    node,
                    "Check each of your conditions by hand for this input. Which are true?",
                    f"{state}{state and ', and '}{run.code(node.test)} is True.",
                    f"Does Python go on to check {run.line(later)}?",
                    "An `elif` gets only the inputs that the checks above it turn down. Which"
                    f" inputs are left for {run.code(later.test)}, and which did you mean it to"
                    " get?",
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
        look_alike = left.text.strip("'") == right.text.strip("'")
        if mixed or (ordered and all(digits) and left.length != right.length):
            yield Observation(
                node,
                f"What type of value do you expect each side of {code} to be?",
                f"{code} compares {shown(left)} with {shown(right)}, and is {result}.",
                "What do the quotes tell you about what is being compared?",
                "Can a string ever equal a number? Which type should both sides have?"
                if mixed
                else "Strings are compared a character at a time, like words in a dictionary. Is"
                " that the order that the task needs, and which type has the right one?",
                "input_not_converted",
                Weight.CERTAIN if mixed and look_alike else Weight.SUSPECT,
                run.origins(node, step),
                experiment="",
            )
        elif ordered and left.text == right.text and not isinstance(step.node, ast.While):
            yield Observation(
                node,
                "Go through the items by hand. Which one does your program treat differently from"
                " the task?"
                if step.loop
                else f"For this input, do you expect {code} to be true or false?",
                f"{on_pass(step)}both sides of {code} are {shown(left)}.",
                "What is the comparison then, and what does the task say for exactly that value?",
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
        prediction = "Do the calculation on paper. At which step does a fraction appear?"
        state = run.state(step, [node.left, node.right])
        facts = f"{state}{state and ', and '}{code} is {shown(result)}."
        if isinstance(node.op, ast.BitXor) and right.text in ("2", "3"):
            prediction = f"What do you expect Python to make of `{shown(left)} ^ {shown(right)}`?"
            question = "Does `^` mean in Python what it means on a calculator?"
            yield Observation(
                node, prediction, facts, question, "", "caret_for_power", Weight.SUSPECT
            )
        elif isinstance(node.op, ast.FloorDiv) and _drops_a_wanted_fraction(run, left, right):
            question = "Where has the fraction gone?"
            yield Observation(
                node, prediction, facts, question, "", "integer_division", Weight.SUSPECT
            )
        elif result.text == run.outcome.actual.strip() and run.is_expected(
            _left_to_right(step, node)
        ):
            last = node.right if isinstance(node.right, ast.BinOp) else node
            yield Observation(
                node,
                f"In {code}, which operation do you expect Python to do first?",
                f"Python first works out {run.code(last)}, which is {shown(step.values[last])}.",
                f"What is {'multiplied' if isinstance(last.op, ast.Mult) else 'divided'} by"
                f" {run.program.text(last.right)} there, and what should be?",
                "Python keeps to the order of operations in maths. How would you show on paper"
                " which part comes first?",
                "precedence",
                Weight.CERTAIN,
                experiment="",
            )
        elif _is_digits(left) and _is_digits(result) and result.text[1:-1] in run.outcome.actual:
            given = " and ".join(shown(one).strip("'") for one in (left, right))
            source = "`input()` give you" if run.case.kind == "stdin" else "your program have"
            is_repeated = isinstance(node.op, ast.Mult)
            yield Observation(
                node,
                f"How could Python have made {shown(result)[1:-1]} out of {given}?",
                f"{state}." if state else facts,
                "What do the quotes tell you about the type?",
                f"Which of the two kinds does {source}, and which does {run.line(node)} need?",
                "input_not_converted",
                Weight.SUSPECT,
                run.origins(node, step),
                experiment=experiments.DIGITS_REPEATED if is_repeated else experiments.DIGITS_ADDED,
            )


def _left_to_right(step: Step, node: ast.BinOp) -> Value | None:
    """What `a + b / c` would be, if it were worked out in the order in which it is written."""
    inner = node.right
    if not (
        isinstance(inner, ast.BinOp) and type(node.op) in _SUMS and type(inner.op) in _PRODUCTS
    ):
        return None
    values = (step.value(one) for one in (node.left, inner.left, inner.right))
    numbers = [n[0] for one in values if one and one.type in _NUMBERS and (n := literal(one.text))]
    if len(numbers) < 3:
        return None
    result = _PRODUCTS[type(inner.op)](_SUMS[type(node.op)](*numbers[:2]), numbers[2])
    return Value(repr(result), type(result).__name__)


def _drops_a_wanted_fraction(run: Run, left: Value, right: Value) -> bool:
    a, b = literal(left.text), literal(right.text)
    numbers = left.type in _NUMBERS and right.type in _NUMBERS
    fractional = "." in run.expected.replace(".0", "") and "." not in run.outcome.actual
    return bool(numbers and a and b and a[0] % b[0] and fractional)


def _is_digits(value: Value) -> bool:
    return value.type == "str" and value.text[1:-1].isdigit()
