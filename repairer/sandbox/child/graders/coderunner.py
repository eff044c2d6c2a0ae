"""Judges as CodeRunner's `python3` does: the program, then a test's code, and what they print."""

from __future__ import annotations

import builtins
import sys
from functools import partial
from typing import TYPE_CHECKING, Any

from ..comparison import matcher
from ..console import Keyboard, Screen, make_input
from ..session import PASSED, Session
from .common import InOrder, fresh_globals, other_output, read_plan, read_program, run_each

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..outcomes import Outcome
    from .common import Step


def run(session: Session) -> None:
    plan, source = read_plan(session), read_program(session)
    tests = {test[0]: test[1:] for test in plan["tests"]}
    builtins.input = make_input(session.context.settings.prompts)

    def judge(test: str, names: dict[str, Any]) -> Outcome:
        """The program runs first if `names` are empty, and its output counts as this test's."""
        code, typed, rule, expected = tests[test]
        sys.stdin, sys.stdout = Keyboard(typed), Screen()
        screen = sys.stdout
        try:
            if not names:
                program = fresh_globals(session)
                exec(session.compile(), program)
                program["__student_answer__"] = source
                names["program"] = program
            exec(compile(code, "<test>", "exec", dont_inherit=True), names["program"])
        except (Exception, SystemExit) as error:
            if not isinstance(error, SystemExit) or error.code not in (None, 0):
                return session.failure(error, screen.text())
        printed = screen.text()
        if matcher(expected, rule, None)(printed):
            return PASSED
        return other_output(printed, expected, rule)

    def steps() -> Iterator[Step]:
        shared: dict[str, Any] = {}
        return ((test, partial(judge, test, shared)) for test in tests)

    session.start_loading()
    in_order = InOrder(session, steps).outcome
    run_each(session, tests, in_order if plan["combined"] else lambda test: judge(test, {}))
