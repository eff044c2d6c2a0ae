"""Compiles tests so that a failing assertion leaves its two values, and those that hold count."""

from __future__ import annotations

import ast
import builtins
import operator
import re
import textwrap
from functools import lru_cache
from types import CodeType
from typing import TYPE_CHECKING, Any

from . import outcomes

if TYPE_CHECKING:
    from collections.abc import Callable

    from .outcomes import Outcome
    from .scratch import Scratch

_RECORDER = "__assertions__"
_VALUE_CHARACTERS = 2000
_IN_MESSAGE_CHARACTERS = 120

# How each is judged, and how it describes what was wanted of its left side and of its right side.
_OPERATORS: dict[str, tuple[Callable[[Any, Any], Any], str, str]] = {
    "==": (operator.eq, "", ""),
    "is": (operator.is_, "", ""),
    "!=": (operator.ne, "anything but ", "anything but "),
    "is not": (operator.is_not, "anything but ", "anything but "),
    "<": (operator.lt, "less than ", "more than "),
    "<=": (operator.le, "at most ", "at least "),
    ">": (operator.gt, "more than ", "less than "),
    ">=": (operator.ge, "at least ", "at most "),
    "in": (lambda item, whole: item in whole, "one of ", "something that contains "),
    "not in": (lambda item, whole: item not in whole, "none of ", "something without "),
}
_NODES = (ast.Eq, ast.Is, ast.NotEq, ast.IsNot, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn)
_SYMBOLS = dict(zip(_NODES, _OPERATORS))  # noqa: B905
_METHODS = {
    "assertIs": "is",
    "assertIsNot": "is not",
    "assertNotEqual": "!=",
    "assertLess": "<",
    "assertLessEqual": "<=",
    "assertGreater": ">",
    "assertGreaterEqual": ">=",
    "assertIn": "in",
    "assertNotIn": "not in",
}
_WANTED_BY_METHOD = {"assertTrue": True, "assertFalse": False, "assertIsNone": None}
_EQUALITY_METHOD = re.compile(r"assert(?!Not)\w*(?:Equal|_equal|_allclose)$")
_NAMES_EXPECTED = re.compile(r"(?i)expect|want|correct|solution|^ref")


_SPANS: dict[str, list[tuple[int, int]]] = {}  # by a test file's content: its statements' lines


class Recorder:
    """What the assertions of the running test have seen."""

    def __init__(self) -> None:
        self.held = 0
        # The last assertion's left side, operator, right side, and whether the left was expected.
        self._failed: tuple[Any, str, Any, bool] | None = None
        self._note: str | None = None  # a method's `msg`. None after an `assert` statement

    def start(self) -> None:
        self.held, self._failed = 0, None

    def compare(self, left: Any, right: Any, symbol: str, swapped: bool) -> bool:
        self._failed = None
        if _OPERATORS[symbol][0](left, right):
            self.held += 1
            return True
        self._failed, self._note = (left, symbol, right, swapped), None
        return False

    def truth(self, value: Any, wanted: bool) -> bool:
        self._failed = None
        if bool(value) is wanted:
            self.held += 1
            return True
        self._failed, self._note = (value, "", wanted, False), None
        return False

    def call(self, name: str, swapped: bool, method: Any, /, *given: Any, **options: Any) -> Any:
        """One of unittest's, mock's, numpy's or pandas' assertions."""
        self._failed = None
        try:
            result = method(*given, **options)
        except AssertionError:
            symbol = "==" if _EQUALITY_METHOD.match(name) else _METHODS.get(name)
            if symbol and len(given) > 1:
                self._failed = (given[0], symbol, given[1], swapped)
            elif name in _WANTED_BY_METHOD and given:
                self._failed = (given[0], "", _WANTED_BY_METHOD[name], False)
            rest = given[2 if symbol else 1 :]
            note = options.get("msg", rest[-1] if rest else "")
            self._note = note if isinstance(note, str) else ""
            raise
        self.held += 1
        return result

    def failure(
        self, error: BaseException, scratch: Scratch, printed: str, subtest: str
    ) -> Outcome:
        """A failed assertion in a test is a wrong answer. Anything else was raised."""
        if isinstance(error, OSError) and str(error).startswith("pytest: reading from stdin"):
            error = EOFError("EOF: the test types nothing").with_traceback(error.__traceback__)
        result, _, (classes, message, lines), _, *more = outcomes.from_error(error, scratch)
        printed = printed[: outcomes.EXCERPT_CHARACTERS]
        fields = {"assertions": self.held, "statement": _failed_statement(error, scratch)}
        fields.update(*more[1:])
        if subtest:
            fields["subtest"] = subtest
        if lines or not ("AssertionError" in classes or "Failed" in classes):
            return (result, "", (classes, message, lines), printed, None, fields)
        actual = ""
        if self._failed is not None and "AssertionError" in classes:
            left, symbol, right, swapped = self._failed
            left, right = _shown(left), _shown(right)
            actual, expected = (right, left) if swapped else (left, right)
            fields["expected"] = _OPERATORS[symbol][1:][swapped] + expected if symbol else expected
            fields["note"] = message if self._note is None else self._note
            if self._note is None:
                message = f"{message}\n{_with_values(left, symbol, right)}".lstrip("\n")
        message = message[: outcomes.MESSAGE_CHARACTERS]
        return ("wrong", actual, (["AssertionError"], message, []), printed, None, fields)


RECORDER = Recorder()


def install() -> None:
    vars(builtins)[_RECORDER] = RECORDER


def subtest_label(msg: Any = None, **labels: Any) -> str:
    named = [f"{name}={_shown(value)}" for name, value in labels.items()]
    first = [] if msg is None else [msg if isinstance(msg, str) else _shown(msg)]
    return ", ".join(first + named)[:_VALUE_CHARACTERS]


def _failed_statement(error: BaseException, scratch: Scratch) -> str:
    """The innermost one in the suite's own files."""
    place, entry = None, error.__traceback__
    while entry is not None:
        if entry.tb_frame.f_code.co_filename in scratch.suite_files:
            place = entry.tb_frame.f_code.co_filename, entry.tb_lineno
        entry = entry.tb_next
    return _statement_at(scratch.suite_files[place[0]], place[1]) if place else ""


@lru_cache(maxsize=1024)
def _statement_at(data: str, line: int | None) -> str:
    """A compound statement gives only its head."""
    lines = data.encode("latin-1").decode("utf-8", "replace").split("\n")
    for first, last in _SPANS.get(data, ()):
        if line is not None and first <= line <= last:
            return textwrap.dedent("\n".join(lines[first - 1 : last])).strip()[:_VALUE_CHARACTERS]
    return ""


def _shown(value: Any) -> str:
    try:
        return outcomes.without_addresses(repr(value)[:_VALUE_CHARACTERS])
    except BaseException:  # the program's own `__repr__` may do anything
        return f"<{type(value).__name__} object>"


def _with_values(left: str, symbol: str, right: str) -> str:
    left, right = (
        side if len(side) <= _IN_MESSAGE_CHARACTERS else side[:_IN_MESSAGE_CHARACTERS] + "..."
        for side in (left, right)
    )
    if not symbol:
        return f"assert {left}" if right == "True" else f"assert not {left}"
    return f"assert {left} {symbol} {right}"


@lru_cache(maxsize=1024)
def compile_tests(data: str, path: str, is_test: bool = True) -> CodeType:
    """`data` is the file's bytes, one a character."""
    source = data.encode("latin-1")
    if not is_test or not (b"assert" in source or b"test" in source):
        return compile(source, path, "exec", dont_inherit=True)
    tree = ast.parse(source, path)
    pending: list[Any] = list(tree.body)
    spans = _SPANS[data] = []
    for statement in pending:  # which grows as it is walked
        if isinstance(statement, ast.stmt):
            body = getattr(statement, "body", None)
            last = body[0].lineno - 1 if body else statement.end_lineno or 0
            spans.append((statement.lineno, max(last, statement.lineno)))
        if isinstance(statement, ast.Assert):
            statement.test = _recorded(statement.test)
        elif isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
            _record_call(statement.value)
        for block in ("body", "orelse", "handlers", "finalbody", "cases"):
            pending += getattr(statement, block, ())
    return compile(tree, path, "exec", dont_inherit=True)


def _recorded(test: ast.expr) -> ast.expr:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        test.values = [_recorded(value) for value in test.values]
        return test
    if isinstance(test, ast.Compare) and len(test.ops) == 1:
        left, right = test.left, test.comparators[0]
        facts = _constants(test, _SYMBOLS[type(test.ops[0])], _is_swapped(left, right))
        call = ast.Call(_method(test, "compare"), [left, right, *facts], [])
    elif isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
        call = ast.Call(_method(test, "truth"), [test.operand, *_constants(test, False)], [])
    else:
        call = ast.Call(_method(test, "truth"), [test, *_constants(test, True)], [])
    return ast.copy_location(call, test)


def _record_call(call: ast.Call) -> None:
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    is_library = isinstance(call.func, ast.Attribute) or _EQUALITY_METHOD.match(name)
    if name.startswith("assert") and is_library:
        swapped = len(call.args) > 1 and _is_swapped(*call.args[:2])
        call.args[:0] = [*_constants(call, name, swapped), call.func]
        call.func = _method(call, "call")


def _method(place: ast.expr, name: str) -> ast.expr:
    recorder = ast.copy_location(ast.Name(_RECORDER, ast.Load()), place)
    return ast.copy_location(ast.Attribute(recorder, name, ast.Load()), place)


def _constants(place: ast.expr, *values: Any) -> list[ast.expr]:
    return [ast.copy_location(ast.Constant(value), place) for value in values]


def _is_swapped(left: ast.expr, right: ast.expr) -> bool:
    """Whether the expected value is the one on the left."""
    return _looks_expected(left) > _looks_expected(right)


def _looks_expected(side: ast.expr) -> int:
    names = [getattr(node, "id", None) or getattr(node, "attr", "") for node in ast.walk(side)]
    if not any(names) or "approx" in names:
        return 2
    return int(any(map(_NAMES_EXPECTED.search, names)))
