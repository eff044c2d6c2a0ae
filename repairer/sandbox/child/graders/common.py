"""What the runners share: their reader's plan, tests that must run in order, and verdicts."""

from __future__ import annotations

import json
import os
import re
import sys
from collections import deque
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from .. import outcomes
from ..assertions import compile_tests
from ..session import Session, wrong

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from ..outcomes import Outcome

    # A test's id, or "" for other work, and what to run. None leaves the test for a later step.
    Step = tuple[str, Callable[[], Outcome | None]]

PLAN_FILE = ".grader.json"  # written by the readers in `repairer.suites`

_WANTED = {
    "included": "something that contains ",
    **dict.fromkeys(("regex", "pattern"), "something that matches "),
    **dict.fromkeys(("ending", "last_words", "last_numbers"), "something that ends with "),
}


def read_plan(session: Session) -> Any:
    """It holds the answers, so it is gone before the program runs."""
    path = os.path.join(session.scratch.folder, PLAN_FILE)
    with open(path, encoding="utf-8") as file:
        plan = json.load(file)
    os.unlink(path)
    return plan


def read_program(session: Session) -> str:
    with open(session.scratch.filename, encoding="utf-8") as file:
        return file.read()


def fresh_globals(session: Session, name: str = "__main__") -> dict[str, Any]:
    """For the program, which tests can then also import under its own name."""
    module = ModuleType(name)
    module.__file__ = session.scratch.filename
    sys.modules[name] = sys.modules[session.scratch.module] = module
    return vars(module)


def stand_in(name: str, /, **members: Any) -> ModuleType:
    """A module of the grader's that the tests import."""
    sys.modules[name] = module = ModuleType(name)
    vars(module).update(members)
    return module


def compile_test(text: str) -> CodeType:
    """So that an assertion that fails gives its two values."""
    return compile_tests(text.encode().decode("latin-1"), "<test>")


def mismatch(message: str, actual: str, expected: str) -> Outcome:
    """The two texts let the search tell a near miss from a far one."""
    actual, expected = (text[: outcomes.EXCERPT_CHARACTERS] for text in (actual, expected))
    outcome = wrong(message)
    return outcomes.with_fields((outcome[0], actual, *outcome[2:]), expected=expected)


def other_output(printed: str, expected: str, rule: str = "") -> Outcome:
    wanted = _WANTED.get(rule, "") + repr(re.sub(r"^\(\?\w+\)", "", expected).rstrip("\n"))
    actual = repr(printed.rstrip("\n"))
    return mismatch(f"it printed {actual:.200}, not {wanted:.200}", actual, wanted)


def run_each(session: Session, tests: Iterable[str], run: Callable[[str], Outcome]) -> None:
    session.run_tests(dict.fromkeys(tests, False), lambda test, _following: run(test))


class InOrder:
    """Steps that share state, so that reaching a test runs all that comes before it."""

    def __init__(self, session: Session, start: Callable[[], Iterable[Step]]) -> None:
        self._session, self._start = session, start
        self._steps: deque[Step] | None = None
        self._judged: dict[str, Outcome] = {}

    def outcome(self, test: str) -> Outcome:
        if self._steps is None or self._session.is_tracing:  # a test's coverage starts at the top
            self._steps, self._judged = deque(self._start()), {}
        hidden = self._session.context.settings.hidden
        while test not in self._judged:
            name, step = self._steps.popleft()
            if self._session.is_tracing and name in hidden and test not in hidden:
                continue  # a hint may quote the values that a trace sees
            if name not in self._judged and (outcome := step()) is not None:
                self._judged[name] = outcome
        return self._judged[test]
