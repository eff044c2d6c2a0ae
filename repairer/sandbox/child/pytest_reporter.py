"""The pytest plugin that runs the wanted tests, and reports each."""

from __future__ import annotations

import inspect
import io
import re
import sys
from typing import TYPE_CHECKING, Any

import pytest
from _pytest.config import ConftestImportFailure

from .session import PASSED, Session, wrong

if TYPE_CHECKING:
    from .outcomes import Outcome


class Reporter:
    session: Session  # set in the process that runs the program

    def __init__(self) -> None:
        self.ran = False
        self.errors: dict[str, BaseException] = {}  # by the id of what did not load
        self._outcome: Outcome | None = None

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        if report.when == "collect":
            self.errors[node.nodeid] = call.excinfo.value

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: Any) -> Any:
        report = (yield).get_result()
        if self._outcome not in (None, PASSED):
            return
        if call.excinfo is not None:
            self._outcome = self.session.failure(call.excinfo.value, report.capstdout)
        elif not report.passed:
            self._outcome = wrong(str(report.longrepr), report.capstdout)
        elif report.when == "call":
            self._outcome = PASSED

    def run_items(self, items: list[Any]) -> None:
        self.ran = True
        for test_id, error in self.errors.items():
            wrapped = isinstance(error, (pytest.Collector.CollectError, ConftestImportFailure))
            cause = (error.__cause__ or error.__context__) if wrapped else None
            self.session.failed_to_load(test_id, cause or error)
        by_id = {item.nodeid: item for item in items if _counts(item)}
        hidden = {name: bool(item.get_closest_marker("hidden")) for name, item in by_id.items()}

        def run(test_id: str, following: str | None) -> Outcome:
            item = by_id[test_id]
            if self.session.is_screening and _needs_only_its_parameters(item):
                return self._call(item)
            after = by_id.get(following)
            if self.session.is_screening and after and _needs_only_its_parameters(after):
                after = None  # pytest will not see that test, so it must tear everything down
            return self._run_protocol(item, after)

        self.session.run_tests(hidden, run)

    def _run_protocol(self, item: Any, following: Any) -> Outcome:
        self._outcome = None
        item.repr_failure = lambda *_, **__: "failed"  # a report that nobody reads, and slow
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        return self._outcome or wrong("the test did not run")

    def _call(self, item: Any) -> Outcome:
        """Around a plain function, pytest's protocol is most of the cost and changes nothing."""
        stdout, sys.stdout = sys.stdout, io.StringIO()
        printed = sys.stdout
        try:
            item.obj(**_parameters(item))
        except BaseException as error:
            return self.session.failure(error, "" if printed.closed else printed.getvalue())
        finally:
            sys.stdout = stdout
        return PASSED


def _counts(item: Any) -> bool:
    return not (item.get_closest_marker("skip") or item.get_closest_marker("xfail"))


def _parameters(item: Any) -> dict[str, Any]:
    return dict(item.callspec.params) if hasattr(item, "callspec") else {}


def _needs_only_its_parameters(item: Any) -> bool:
    if type(item) is not pytest.Function or inspect.iscoroutinefunction(item.obj):
        return False
    marks = list(item.iter_markers())
    if any(mark.name != "parametrize" or mark.kwargs.get("indirect") for mark in marks):
        return False
    direct = {name for mark in marks for name in re.findall(r"\w+", str(mark.args[:1]))}
    return set(item.fixturenames) == set(_parameters(item)) == direct
