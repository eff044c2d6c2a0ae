"""Runs tests under the real pytest, forking as late in its start-up as the suite allows."""

from __future__ import annotations

import contextlib
import importlib
import os
import re
import sys
from typing import TYPE_CHECKING, Any

from .forking import SetupFault
from .session import PASSED, Session, wrong
from .stand_in import StandIn

try:
    import pytest
    from _pytest.config import ConftestImportFailure, default_plugins
except ImportError:
    raise SetupFault(f"{sys.executable}: the tests need pytest, which it lacks") from None

if TYPE_CHECKING:
    from collections.abc import Callable

    from .job import Context
    from .outcomes import Outcome

    Serve = Callable[[Callable[[Session], None]], None]

# They only report, or keep state between runs.
_UNUSED_PLUGINS = (
    "cacheprovider",
    "stepwise",
    "faulthandler",
    "junitxml",
    "pastebin",
    "unraisableexception",
    "threadexception",
)
_NEEDS_PLUGINS = re.compile(r"\b(?:mocker|pytest_mock|asyncio|anyio|required_plugins)\b")
_FEEDS_THE_IMPORT = re.compile(r"\b(?:input|stdin)\b")

for _name in (*(f"_pytest.{plugin}" for plugin in default_plugins), "pdb"):
    with contextlib.suppress(ImportError):
        importlib.import_module(_name)


def run(session: Session) -> None:
    """From a cold start, for suites whose `conftest.py` may import the program."""
    reporter = _Reporter(session)
    session.start_loading()
    _start_pytest(session.context, reporter)
    if not reporter.ran:
        reporter.run_items([])


def serve_warm(context: Context, screening: bool, serve: Serve) -> None:
    """Serves from inside a running pytest. Returns if the suite does not allow that."""
    scratch = context.scratch
    scratch.reset()
    scratch.enter()
    if screening and "." not in scratch.module and not _FEEDS_THE_IMPORT.search(scratch.code()):
        stand_in = StandIn(scratch.module, scratch.folder)
        _start_pytest(context, _Collected(stand_in, serve))
        stand_in.discard()
    if not scratch.has("conftest.py"):
        _start_pytest(context, _Configured(serve))


def _start_pytest(context: Context, plugin: object) -> None:
    scratch, settings = context.scratch, context.settings
    if not _NEEDS_PLUGINS.search(scratch.code()):
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    arguments = [
        *(f"-pno:{name}" for name in _UNUSED_PLUGINS),
        f"--rootdir={scratch.folder}",
        f"--confcutdir={scratch.folder}",
        f"--assert={'rewrite' if settings.has_native_cases else 'plain'}",
        "--override-ini=addopts=",
        "--tb=native",
        "-qq",
        *(os.path.join(scratch.folder, file) for file in settings.test_files),
    ]
    pytest.main(arguments, plugins=[plugin])


class _Warm:
    """A pytest plugin that stops part of the way, and forks from there for each program."""

    def __init__(self, serve: Serve) -> None:
        self._serve = serve

    def serve(self, config: Any, load: Callable[[Session], list[Any]]) -> None:
        def run_in_fork(session: Session) -> None:
            config.pluginmanager.getplugin("capturemanager").read_global_capture()  # a dead fork's
            reporter = _Reporter(session)
            config.pluginmanager.register(reporter)
            session.start_loading()
            try:
                items = load(session)
            except BaseException as error:
                session.failed_to_load("", error)
                items = []
            reporter.run_items(items)

        self._serve(run_in_fork)


class _Configured(_Warm):
    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: Any) -> None:
        self.serve(session.config, lambda _: session.perform_collect())


class _Collected(_Warm):
    def __init__(self, stand_in: StandIn, serve: Serve) -> None:
        super().__init__(serve)
        self._stand_in = stand_in
        self._complete = True

    def pytest_collectreport(self, report: Any) -> None:
        self._complete &= report.passed

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> bool:
        def load(_: Session) -> list[Any]:
            self._stand_in.replace()
            return list(session.items)

        if self._complete and session.items and self._stand_in.is_replaceable():
            self.serve(session.config, load)
        return True


class _Reporter:
    """A pytest plugin that runs the wanted tests, and reports each."""

    def __init__(self, session: Session) -> None:
        self.ran = False
        self._session = session
        self._errors: dict[str, BaseException] = {}
        self._outcome: Outcome | None = None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Any:
        self._note_crash((yield))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection(self) -> Any:
        self._note_crash((yield))

    def pytest_exception_interact(self, node: Any, call: Any, report: Any) -> None:
        if report.when == "collect":
            self._errors[node.nodeid] = call.excinfo.value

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
        for test_id, error in self._errors.items():
            wrapped = isinstance(error, (pytest.Collector.CollectError, ConftestImportFailure))
            cause = (error.__cause__ or error.__context__) if wrapped else None
            self._session.failed_to_load(test_id, cause or error)
        by_id = {item.nodeid: item for item in items if _counts(item)}

        def run_item(test_id: str, following: str | None) -> Outcome:
            item, self._outcome = by_id[test_id], None
            item.ihook.pytest_runtest_protocol(item=item, nextitem=by_id.get(following))
            return self._outcome or wrong("the test did not run")

        hidden = {name: bool(item.get_closest_marker("hidden")) for name, item in by_id.items()}
        self._session.run_tests(hidden, run_item)

    def _note_crash(self, result: Any) -> None:
        if result.excinfo is not None:
            self._errors[""] = result.excinfo[1]


def _counts(item: Any) -> bool:
    return not (item.get_closest_marker("skip") or item.get_closest_marker("xfail"))
