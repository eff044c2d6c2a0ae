"""Runs tests under the real pytest, forking as late in its start-up as the suite allows."""

from __future__ import annotations

import ast
import contextlib
import importlib
import os
import re
import sys
from typing import TYPE_CHECKING, Any

from .console import Screen
from .forking import SetupFault
from .imports import imported_names

try:
    import pytest
    from _pytest.config import default_plugins

    from .pytest_reporter import Reporter
except ImportError:
    raise SetupFault(f"{sys.executable}: the tests need pytest, which it lacks") from None

if TYPE_CHECKING:
    from collections.abc import Callable

    from .job import Context
    from .scratch import Scratch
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
    "repairer",  # our own hook, whose code the sandbox may not be allowed to read
)
_ACTS_AT_THE_START = re.compile(r"pytest_(?:configure|sessionstart|plugins)|^from \.", re.MULTILINE)
_NEEDS_PLUGINS = re.compile(r"\b(?:mocker|pytest_mock|asyncio|anyio|required_plugins)\b")

for _name in (*(f"_pytest.{plugin}" for plugin in default_plugins), "pdb"):
    with contextlib.suppress(ImportError):
        importlib.import_module(_name)


def run(session: Session) -> None:
    """From a cold start, for suites whose `conftest.py` may import the program."""
    reporter = _Cold()
    reporter.session = session
    session.start_loading()
    sys.stdout = sys.stderr = said = Screen()
    _start_pytest(session.context, reporter)
    if not reporter.ran:
        if not reporter.errors:
            lines = [line for line in said.text().splitlines() if line.strip()]
            cause = next((line for line in lines if "rror: " in line), "".join(lines[:1]))
            reporter.errors[""] = pytest.UsageError(cause or "pytest ran no tests")
        reporter.run_items([])


def serve_warm(context: Context, serve: Serve) -> None:
    """Serves from inside a running pytest. Returns if the suite does not allow that."""
    scratch = context.scratch
    scratch.reset()
    scratch.enter()
    conftests = [data for path, data in scratch.suite_files.items() if path.endswith("conftest.py")]
    if all(_only_defines(data, scratch) for data in conftests) and " -p " not in scratch.code():
        _start_pytest(context, _Warm(serve))


def _only_defines(conftest: str, scratch: Scratch) -> bool:
    """Whether loading it once, before there is a program, is the same as loading it for each."""
    try:
        body = ast.parse(conftest.encode("latin-1")).body
    except (SyntaxError, ValueError):
        return False
    paths = (
        path[len(scratch.folder) : -len(".py")] for path in (*scratch.suite_files, scratch.filename)
    )
    local = {name for path in paths for name in path.split(os.sep)}
    if any(name.partition(".")[0] in local for name in imported_names(conftest)):
        return False
    return not _ACTS_AT_THE_START.search(conftest) and all(
        isinstance(node, (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef))
        or not any(isinstance(part, ast.Call) for part in ast.walk(node))
        for node in body
    )


def _start_pytest(context: Context, plugin: object) -> None:
    scratch, settings = context.scratch, context.settings
    if not _NEEDS_PLUGINS.search(scratch.code()):
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    arguments = [
        *(f"-pno:{name}" for name in _UNUSED_PLUGINS),
        f"--rootdir={scratch.folder}",
        f"--confcutdir={scratch.folder}",
        "--assert=plain",  # `assertions` rewrites them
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

    def pytest_internalerror(self, excinfo: Any) -> None:
        self.errors[""] = excinfo.value

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        self.errors.setdefault("", excinfo.value)

    def _note_crash(self, result: Any) -> None:
        if result.excinfo is not None:
            self.errors[""] = result.excinfo[1]


class _Warm(Reporter):
    """Stops pytest before it collects, and forks from there for each program."""

    def __init__(self, serve: Serve) -> None:
        super().__init__()
        self._serve = serve

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: Any) -> None:
        capture = session.config.pluginmanager.getplugin("capturemanager")

        def run_in_fork(ours: Session) -> None:
            capture.read_global_capture()  # a dead fork's
            self.session = ours
            ours.start_loading()
            try:
                items = session.perform_collect()
            except BaseException as error:
                ours.failed_to_load("", error)
                items = []
            self.run_items(items)

        self._serve(run_in_fork)
