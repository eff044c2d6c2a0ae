"""Runs tests under the real pytest, forking as late in its start-up as the suite allows."""

from __future__ import annotations

import contextlib
import importlib
import os
import re
import sys
from typing import TYPE_CHECKING, Any

from .forking import SetupFault
from .stand_in import StandIn

try:
    import pytest
    from _pytest.config import default_plugins

    from .pytest_reporter import Reporter
except ImportError:
    raise SetupFault(f"{sys.executable}: the tests need pytest, which it lacks") from None

if TYPE_CHECKING:
    from collections.abc import Callable

    from .job import Context
    from .session import Session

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
    reporter = _Cold()
    reporter.session = session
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


class _Cold(Reporter):
    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self) -> Any:
        self._note_crash((yield))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection(self) -> Any:
        self._note_crash((yield))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> bool:
        self.run_items(session.items)
        return True

    def _note_crash(self, result: Any) -> None:
        if result.excinfo is not None:
            self.errors[""] = result.excinfo[1]


class _Warm(Reporter):
    """Stops pytest part of the way, and forks from there for each program."""

    def __init__(self, serve: Serve) -> None:
        super().__init__()
        self._serve = serve

    def serve(self, config: Any, load: Callable[[], list[Any]]) -> None:
        def run_in_fork(session: Session) -> None:
            config.pluginmanager.getplugin("capturemanager").read_global_capture()  # a dead fork's
            self.session = session
            session.start_loading()
            try:
                items = load()
            except BaseException as error:
                session.failed_to_load("", error)
                items = []
            self.run_items(items)

        self._serve(run_in_fork)


class _Configured(_Warm):
    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: Any) -> None:
        self.serve(session.config, session.perform_collect)


class _Collected(_Warm):
    def __init__(self, stand_in: StandIn, serve: Serve) -> None:
        super().__init__(serve)
        self._stand_in = stand_in
        self._complete = True

    def pytest_collectreport(self, report: Any) -> None:
        self._complete &= report.passed

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: Any) -> bool:
        def load() -> list[Any]:
            self._stand_in.replace()
            return list(session.items)

        if self._complete and session.items and self._stand_in.is_replaceable():
            self.serve(session.config, load)
        return True
