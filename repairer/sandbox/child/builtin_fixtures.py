"""Light versions of the fixtures that pytest and pytest-mock supply."""

from __future__ import annotations

import contextlib
import importlib
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .assertions import subtest_label
from .console import Screen
from .side_effects import NeedsFork

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator


class Partial:
    """Part of one of pytest's objects. A test that needs the rest gets the real one, in a fork."""

    def __init__(self, **attributes: Any) -> None:
        vars(self).update(attributes)

    def __getattr__(self, name: str) -> Any:
        if name == "param" or name.startswith("__"):
            raise AttributeError(name)
        raise NeedsFork


class CaptureResult(NamedTuple):
    out: str
    err: str


def _capsys(_request: Any) -> Any:
    streams: tuple[Any, Any] = (sys.stdout, sys.stderr)
    if any(type(stream) is not Screen for stream in streams):
        raise NeedsFork
    read = [stream.size() for stream in streams]

    def readouterr() -> CaptureResult:
        out, err = (stream.text() for stream in streams)
        result = CaptureResult(out[read[0] :], err[read[1] :])
        read[:] = len(out), len(err)
        return result

    return Partial(readouterr=readouterr)


def _monkeypatch(request: Any) -> Any:
    patch = sys.modules["pytest"].MonkeyPatch()
    request.addfinalizer(patch.undo)
    return patch


def _new_folder(basename: str = "test", numbered: bool = True) -> Path:
    if not numbered:
        raise NeedsFork
    return Path(tempfile.mkdtemp(prefix=basename))


def _tmpdir(request: Any) -> Any:
    return sys.modules["_pytest.compat"].legacy_path(request.getfixturevalue("tmp_path"))


def _mocker(request: Any) -> Any:
    try:
        plugin = importlib.import_module("pytest_mock")
    except ImportError:
        raise NeedsFork from None
    mocker = plugin.MockerFixture(Partial(getini=lambda _name: False))
    request.addfinalizer(mocker.stopall)
    return mocker


def _subtests(request: Any) -> Any:
    @contextlib.contextmanager
    def test(*message: Any, **labels: Any) -> Iterator[None]:
        try:
            yield
        except (Exception, sys.modules["_pytest.outcomes"].OutcomeException) as error:
            request.report_error(error, subtest_label(*message, **labels))

    if not {"_pytest.subtests", "pytest_subtests"} & sys.modules.keys():
        raise NeedsFork
    return Partial(test=test)


# What makes each from a request, and its scope.
BUILTIN_FIXTURES: dict[str, tuple[Callable[[Any], Any], str]] = {
    "capsys": (_capsys, "function"),
    "capfd": (_capsys, "function"),  # whatever writes to a descriptor needs a fork anyway
    "monkeypatch": (_monkeypatch, "function"),
    "mocker": (_mocker, "function"),
    "subtests": (_subtests, "function"),
    "tmp_path": (lambda _request: _new_folder(), "function"),
    "tmpdir": (_tmpdir, "function"),
    "tmp_path_factory": (lambda _request: Partial(mktemp=_new_folder), "session"),
    "pytestconfig": (lambda request: request.config, "session"),
}


class Config(Partial):
    """The parser and the configuration that a `conftest.py` is given, with no option set."""

    def __init__(self, top: Path) -> None:
        self.option, self.rootpath = Partial(), top

    def getgroup(self, *_names: str, **_details: Any) -> Config:
        return self

    def addoption(self, *flags: str, **details: Any) -> None:
        unset = {"store_true": False, "store_false": True}.get(details.get("action", ""))
        value = details.get("default", unset)
        if isinstance(value, str) and "type" in details:
            value = details["type"](value)
        for name in (*flags, details.get("dest") or flags[-1].lstrip("-").replace("-", "_")):
            setattr(self.option, name, value)

    def getoption(self, name: str, *_default: Any, **_details: Any) -> Any:
        return getattr(self.option, name)

    def addinivalue_line(self, name: str, _line: str) -> None:
        if name != "markers":
            raise NeedsFork
