"""Runs doctests, which work in the program's own globals."""

from __future__ import annotations

import doctest
import io
import json
import os
import sys
from types import ModuleType
from typing import TYPE_CHECKING, Any

from .graders.common import mismatch
from .session import PASSED, Session

if TYPE_CHECKING:
    from collections.abc import Callable

    from .outcomes import Outcome

# Written by `repairer.suites.doctests`: sessions, each a list of test ids and their text.
SESSIONS_FILE = "doctests.json"


def run(session: Session) -> None:
    session.start_loading()
    tests: dict[str, Callable[[], Outcome]] = {}
    try:
        names = _load_program(session)
        with open(os.path.join(session.scratch.folder, SESSIONS_FILE)) as file:
            for blocks in json.load(file):
                tests.update(Transcript(session, blocks, names).tests())
    except BaseException as error:
        session.failed_to_load("", error)
        tests.clear()
    session.run_tests(dict.fromkeys(tests, False), lambda name, _following: tests[name]())


def _load_program(session: Session) -> dict[str, Any]:
    module = ModuleType(session.scratch.module)
    module.__file__ = session.scratch.filename
    sys.modules[module.__name__] = module
    sys.stdout = io.StringIO()
    exec(session.compile(), vars(module))
    return vars(module)


class Transcript(doctest.DocTestRunner):
    """Blocks of examples that share their variables, so each needs those before it to have run."""

    def __init__(self, session: Session, blocks: list[list[str]], names: dict[str, Any]) -> None:
        super().__init__(verbose=False)
        self._session, self._blocks, self._program = session, blocks, names
        self._names = dict(names)
        self._next = 0
        self._outcome: Outcome = PASSED

    def tests(self) -> dict[str, Callable[[], Outcome]]:
        def test(index: int) -> Callable[[], Outcome]:
            return lambda: self._run_through(index)

        return {name: test(index) for index, (name, _) in enumerate(self._blocks)}

    def _run_through(self, last: int) -> Outcome:
        if last < self._next:
            self._names, self._next = dict(self._program), 0
        for name, text in self._blocks[self._next : last + 1]:
            self._next += 1
            self._outcome = PASSED
            test = doctest.DocTestParser().get_doctest(text, {}, name, None, None)
            test.globs = self._names
            self.run(test, out=lambda _text: None, clear_globs=False)
        return self._outcome

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        if self._outcome is PASSED:
            said = f"{example.source.strip()} gave {got.strip()!r}, not {example.want.strip()!r}"
            self._outcome = mismatch(said, got.strip(), example.want.strip())

    def report_unexpected_exception(self, out: Any, test: Any, example: Any, exc_info: Any) -> None:
        if self._outcome is PASSED:
            self._outcome = self._session.failure(exc_info[1])
