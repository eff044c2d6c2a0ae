"""Judges as okpy's console does, which is like doctest but not the same."""

from __future__ import annotations

import contextlib
import io
import re
import sys
from typing import TYPE_CHECKING, Any

from ..session import PASSED, Session
from .common import mismatch, read_plan, read_program, run_each
from .notebooks import Kernel

if TYPE_CHECKING:
    from ..outcomes import Outcome

_TRACEBACK = ("Traceback (most recent call last):", "Traceback (innermost last):")
_DEBUG_LINE = re.compile(r"^DEBUG:.*\n?", re.MULTILINE)  # okpy lets students print these


def run(session: Session) -> None:
    plan = read_plan(session)
    tests = {test[0]: test[1:] for test in plan["tests"]}
    session.start_loading()
    kernel = None
    try:
        if plan["preloaded"]:
            kernel = Kernel(session, read_program(session))
            kernel.cells.run_all(kernel.names)
        else:
            _import_early(session)
    except BaseException as error:
        session.failed_to_load("", error)
        tests.clear()

    def judge(test: str) -> Outcome:
        outcome = _judge(session, dict(kernel.names) if kernel else {}, *tests[test])
        return kernel.explained(outcome, str(tests[test])) if kernel else outcome

    run_each(session, tests, judge)


def _import_early(session: Session) -> None:
    """So that every test's coverage has the program's top level. Its errors come again later."""
    with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
        __import__(session.scratch.module)


def _judge(
    session: Session, names: dict[str, Any], setup: Any, code: Any, teardown: Any
) -> Outcome:
    for statements, is_compared in ((setup, False), (code, True), (teardown, False)):
        for text, expected in statements:
            try:
                actual = _shown(text, names)
            except Exception as error:
                if is_compared and _is_expected(error, expected):
                    continue
                if isinstance(error, ModuleNotFoundError):
                    session.failed_to_load("", error)
                return session.failure(error)
            if is_compared and actual != expected:
                found, wanted = "\n".join(actual), "\n".join(expected)
                return mismatch(f"{text} gave {found!r}, not {wanted!r}", found, wanted)
    return PASSED


def _shown(text: str, names: dict[str, Any]) -> list[str]:
    sys.stdout = printed = io.StringIO()
    try:
        code = compile(text, "<test>", "eval", dont_inherit=True)
    except SyntaxError:
        code = compile(text, "<test>", "exec", dont_inherit=True)
    value = eval(code, names)
    output = _DEBUG_LINE.sub("", printed.getvalue())
    return (output + ("" if value is None else repr(value))).splitlines()


def _is_expected(error: Exception, expected: list[str]) -> bool:
    name = type(error).__name__
    if not expected or expected[0] not in _TRACEBACK:
        return expected == [name]
    start = next((i for i, line in enumerate(expected) if i and line[:1].isalnum()), 0)
    return expected[start:] == f"{name}: {error}".splitlines()
