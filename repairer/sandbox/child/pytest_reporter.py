"""The pytest plugin that runs the wanted tests, and reports each."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pytest
from _pytest.config import ConftestImportFailure
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

from .session import PASSED, Session, wrong
from .skipping import EXCUSED, is_skip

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
    def pytest_make_collect_report(self, collector: Any) -> Any:
        report = (yield).get_result()
        if report.skipped:
            self.errors[collector.nodeid] = report.call.excinfo.value

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)  # outermost, to see what marks make of it
    def pytest_runtest_makereport(self, call: Any) -> Any:
        raised = call.excinfo  # before pytest puts a skip of its own in the place of unittest's
        report = (yield).get_result()
        raised = raised or call.excinfo
        if self._outcome not in (None, PASSED, EXCUSED):
            return
        if raised is not None and not report.failed and not is_skip(raised.value):
            self._outcome = EXCUSED if report.skipped else PASSED
        elif raised is not None:
            self._outcome = self.session.failure(raised.value, report.capstdout)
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
        by_id = {item.nodeid: item for item in items}
        hidden = {name: bool(item.get_closest_marker("hidden")) for name, item in by_id.items()}
        self.session.run_tests(
            hidden,
            lambda test_id, following: self._run_protocol(by_id[test_id], by_id.get(following)),
            [item.nodeid for item in items if self.session.is_listing and _is_left_out(item)],
        )

    def _run_protocol(self, item: Any, following: Any) -> Outcome:
        self._outcome = None
        item.repr_failure = lambda *_, **__: "failed"  # a report that nobody reads, and slow
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        return self._outcome or wrong("the test did not run")


def _is_left_out(item: Any) -> bool:
    """Whether its marks let it end in any way."""
    try:
        if evaluate_skip_marks(item):
            # Parameters that the program supplies are missing while tests are only listed.
            return not any("empty parameter" in str(mark.kwargs) for mark in item.iter_markers())
        expected = evaluate_xfail_marks(item)
    except (Exception, pytest.fail.Exception):  # it will fail with the cause when it runs
        return False
    if expected:
        return not expected.run or not (expected.strict or expected.raises)
    holders = (getattr(item, "obj", None), getattr(item, "cls", None))
    return any(getattr(holder, "__unittest_skip__", False) is True for holder in holders)
