"""Runs tests under the real pytest."""

from __future__ import annotations

import contextlib
import importlib
import os
from typing import TYPE_CHECKING, Any

from .forking import SetupFault
from .session import PASSED, Session, covers, wrong

try:
    import pytest
    from _pytest.config import default_plugins
except ImportError:
    raise SetupFault("these tests need pytest, which this interpreter lacks") from None

if TYPE_CHECKING:
    from .outcomes import Outcome

# They only report, or keep state between runs.
_UNUSED_PLUGINS = ("cacheprovider", "stepwise", "faulthandler", "junitxml", "pastebin")

for _name in (*(f"_pytest.{plugin}" for plugin in default_plugins), "pdb"):
    with contextlib.suppress(ImportError):
        importlib.import_module(_name)


def arguments(folder: str, files: list[str], explain: bool) -> list[str]:
    return [
        *(f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS),
        f"--rootdir={folder}",
        f"--confcutdir={folder}",
        f"--assert={'rewrite' if explain else 'plain'}",
        "--continue-on-collection-errors",
        "--override-ini=addopts=",
        "--tb=no",
        "-qq",
        *files,
    ]


def run(session: Session) -> None:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    explain = any(case.kind == "native" for case in session.cases.values())
    reporter = Reporter(session)
    session.start()
    pytest.main(arguments(session.scratch.folder, session.files(), explain), plugins=[reporter])
    if not reporter.ran:  # a conftest.py failed, most likely on importing the program
        session.stop()
        session.start()
        try:
            importlib.import_module(session.scratch.module)
        except BaseException as error:
            outcome = session.stop(session.failure(error))
        else:
            raise SetupFault("pytest could not start on these tests")
        for index in session.cases:
            session.report(index, outcome)


class Reporter:
    """A pytest plugin that runs the wanted tests in order, and reports each."""

    def __init__(self, session: Session) -> None:
        self.ran = False
        self._session = session
        self._broken: dict[str, Outcome] = {}
        self._outcome: Outcome | None = None

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        if report.when == "collect":
            error = call.excinfo.value
            if isinstance(error, pytest.Collector.CollectError):
                error = error.__cause__ or error.__context__ or error
            self._broken[node.nodeid] = self._session.failure(error)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: Any) -> Any:
        report = (yield).get_result()
        if self._outcome not in (None, PASSED):
            return
        if call.excinfo is not None:
            self._outcome = self._session.failure(call.excinfo.value, report.capstdout)
        elif not report.passed:
            self._outcome = wrong(str(report.longrepr), report.capstdout)
        elif report.when == "call":
            self._outcome = PASSED

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> bool:
        self.run_items(session.items)
        return True

    def run_items(self, items: list[Any]) -> None:
        self.ran = True
        session = self._session
        loading = session.stop()
        plan = [
            (index, [item for item in items if covers(case.given, item.nodeid)])
            for index, case in session.cases.items()
        ]
        following = [item for _, chosen in plan for item in chosen][:0:-1]
        for index, chosen in plan:
            if session.patience <= 0:
                break
            outcome = loading if loading[0] != "passed" else self._why_missing(index, loading)
            for position, item in enumerate(chosen if loading[0] == "passed" else ()):
                result = self._run_item(index, item, following.pop() if following else None)
                if position == 0 or outcome[0] == "passed":
                    outcome = result
            session.report(index, outcome)

    def _run_item(self, index: int, item: Any, following: Any) -> Outcome:
        self._outcome = None
        self._session.start(index)
        try:
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        except BaseException as error:
            self._outcome = self._session.failure(error)
        return self._session.stop(self._outcome or wrong("the test did not run"))

    def _why_missing(self, index: int, loading: Outcome) -> Outcome:
        wanted = self._session.cases[index].given
        causes = (cause for node, cause in self._broken.items() if covers(node, wanted))
        cause = next(causes, None) or next(iter(self._broken.values()), None)
        return (*(cause or wrong("pytest did not find this test")), *loading[4:])
