"""Runs tests under unittest, buffered, with gradescope-utils' rule for partial credit."""

from __future__ import annotations

import importlib
import os
import sys
import unittest
from typing import TYPE_CHECKING, Any

from .assertions import subtest_label
from .outcomes import with_fields
from .session import PASSED, Session, wrong
from .skipping import EXCUSED

if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import ModuleType

    from .outcomes import Outcome
    from .scratch import Scratch


def run(session: Session) -> None:
    session.start_loading()
    tests: dict[str, unittest.TestCase] = {}
    for file in session.context.settings.test_files:
        try:
            module = _import(session.scratch, file)
            found = list(_flatten(unittest.TestLoader().loadTestsFromModule(module)))
        except BaseException as error:
            session.failed_to_load(file, error)
            continue
        for test in filter(_counts, found):
            name = f"{file}::{type(test).__name__}::{test._testMethodName}"
            tests[f"{name}[{len(tests)}]" if name in tests else name] = test
    result = _Result(session)
    hidden = {name: _is_hidden(test) for name, test in tests.items()}
    skipped = [name for name, test in tests.items() if _is_skipped(test)]
    session.run_tests(hidden, lambda name, _following: result.run(tests[name]), skipped)


def import_name(scratch: Scratch, file: str) -> tuple[str, str]:
    """The folder to import a test file from, and its name there: dotted, if it is in a package."""
    folder, name = os.path.split(os.path.join(scratch.folder, file[: -len(".py")]))
    while folder != scratch.folder and os.path.join(folder, "__init__.py") in scratch.files:
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    return folder, name


def _import(scratch: Scratch, file: str) -> ModuleType:
    folder, name = import_name(scratch, file)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    return importlib.import_module(name)


def shortfall(test: unittest.TestCase) -> str | None:
    """For a test that passed with partial credit."""
    score, weight = _mark(test, "__score__"), _mark(test, "__weight__") or 0
    return f"it scored {score} of {weight}" if score is not None and score < weight else None


def label_of(subtest: Any) -> str:
    message = [subtest._message] if type(subtest._message) is not object else []
    return subtest_label(*message, **subtest.params)


def _flatten(suite: Any) -> Iterator[unittest.TestCase]:
    for member in suite:
        yield from _flatten(member) if isinstance(member, unittest.TestSuite) else [member]


def _mark(test: unittest.TestCase, name: str) -> Any:
    return getattr(getattr(test, test._testMethodName), name, getattr(test, name, None))


def _counts(test: unittest.TestCase) -> bool:
    marks = ("__leaderboard_column__", "__unittest_expecting_failure__")
    return not any(_mark(test, name) for name in marks)


def _is_skipped(test: unittest.TestCase) -> bool:
    return bool(_mark(test, "__unittest_skip__"))


def _is_hidden(test: unittest.TestCase) -> bool:
    shown = _mark(test, "__visibility__") in (None, "visible")
    return not shown or bool(_mark(test, "__hide_errors__"))


class _Result(unittest.TestResult):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.buffer = True
        self._testRunEntered = True  # so that class and module fixtures last from test to test
        self._session = session
        self._outcome: Outcome | None = None
        self._fixture_failure: Outcome = wrong("the test did not run")

    def run(self, test: unittest.TestCase) -> Outcome:
        self._outcome = None
        unittest.TestSuite([test]).run(self)
        return self._outcome or self._fixture_failure

    def addSuccess(self, test: unittest.TestCase) -> None:
        message = shortfall(test)
        self._record(test, wrong(message) if message else PASSED)

    def addError(self, test: unittest.TestCase, err: Any, subtest: str = "") -> None:
        printed = getattr(sys.stdout, "getvalue", str)() if not sys.stdout.closed else ""
        self._record(test, self._session.failure(err[1], printed, subtest))

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err is not None:
            self.addError(test, err, label_of(subtest))

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        error = sys.exc_info()[1]  # none if a decorator skips it
        self._record(test, EXCUSED if error is None else self._session.failure(error))

    def _record(self, test: object, outcome: Outcome) -> None:
        if not isinstance(test, unittest.TestCase):  # `setUpClass` or the like
            self._fixture_failure = outcome
        elif self._outcome in (None, PASSED, EXCUSED):
            score, weight = _mark(test, "__score__"), _mark(test, "__weight__")
            is_partial = score and weight and outcome[0] != "passed"
            self._outcome = with_fields(outcome, credit=score / weight) if is_partial else outcome
