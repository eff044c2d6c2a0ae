"""Judges as check50 does: each check starts from the files that the one it depends on left."""

from __future__ import annotations

import contextlib
import hashlib
import importlib.util
import inspect
import io
import os
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..forking import SetupFault
from ..session import PASSED, Session
from .check50_process import EOF, Failure, Mismatch, Missing, Run, decimal
from .common import mismatch, read_plan, run_each, stand_in
from .launch import replay

if TYPE_CHECKING:
    from collections.abc import Callable

    from ..outcomes import Outcome

    Files = dict[Path, bytes]

CHECKS_FOLDER = ".checks"  # filled by `repairer.suites.check50`


def run(session: Session) -> None:
    [(path, text)] = read_plan(session).items()
    checker = _Checker(session)
    sys.stdout = io.StringIO()
    session.start_loading()
    try:
        names = {"__name__": "checks", "__file__": str(checker.theirs / path)}
        exec(compile(text, path, "exec", dont_inherit=True), names)
    except Exception as error:
        raise SetupFault(f"{path}: {type(error).__name__}: {error}") from None
    tests = {f"{path}::{check.__name__}": check for check in checker.dependencies}
    run_each(session, tests, lambda test: checker.judge(tests[test]))


class _Checker:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._folder = Path(session.scratch.folder)
        self.theirs = self._folder / CHECKS_FOLDER
        self.dependencies: dict[Any, Any] = {}
        # What each check left: its outcome, the value that it returned, and the files.
        self._left: dict[Any, tuple[Outcome, Any, Files]] = {None: (PASSED, None, self._files())}
        sys.path.append(str(self.theirs))
        py = stand_in("check50.py", append_code=_append_code, import_=_import, compile=_compile)
        stand_in("pexpect", EOF=EOF)
        sys.modules["pexpect.exceptions"] = sys.modules["pexpect"]
        stand_in(
            "check50",
            __path__=[],
            py=py,
            regex=stand_in("check50.regex", decimal=decimal),
            internal=stand_in("check50.internal", check_dir=self.theirs, run_dir=self._folder),
            check=self._check,
            include=self._include,
            exists=_exists,
            run=Run,
            hash=lambda file: hashlib.sha256(Path(_exists(file)).read_bytes()).hexdigest(),
            hidden=lambda _rationale: lambda check: check,
            **dict.fromkeys(("log", "data"), lambda *_, **__: None),
            **{kind.__name__: kind for kind in (EOF, Failure, Mismatch, Missing)},
        )

    def judge(self, check: Any) -> Outcome:
        if check not in self._left:
            dependency = self.dependencies[check]
            outcome = PASSED if dependency is None else self.judge(dependency)
            self._left[check] = self._run(check) if outcome[0] == "passed" else (outcome, None, {})
        return self._left[check][0]

    def _run(self, check: Any) -> tuple[Outcome, Any, Files]:
        _, state, files = self._left[self.dependencies[check]]
        self._restore(files)
        try:
            state = check(*[state][: len(inspect.getfullargspec(check).args)])
        except Failure as failure:
            cause = failure.__cause__
            outcome = mismatch(str(failure), *failure.values)
            return (self._session.failure(cause) if cause else outcome), None, {}
        except Exception as error:
            return self._session.failure(error), None, {}
        finally:
            while Run.started:
                ended = Run.started.pop(0).kill()
                if self._session.is_tracing:
                    replay(ended.command, ended.typed)
        return PASSED, state, self._files() if check in self.dependencies.values() else {}

    def _check(self, dependency: Any = None, *_: Any, **__: Any) -> Callable[[Any], Any]:
        def register(check: Any) -> Any:
            self.dependencies[check] = dependency
            return check

        return register

    def _include(self, *paths: str) -> None:
        for path in (self.theirs / path for path in paths):
            if path.is_dir():
                shutil.copytree(path, path.name, dirs_exist_ok=True)
            else:
                shutil.copy(path, path.name)

    def _files(self) -> Files:
        tops = [path for path in self._folder.iterdir() if path != self.theirs]
        paths = [*tops, *(path for top in tops if top.is_dir() for path in top.rglob("*"))]
        return {path: path.read_bytes() for path in paths if path.is_file()}

    def _restore(self, files: Files) -> None:
        os.chdir(self._folder)
        present = self._files()
        for path in present.keys() - files.keys():
            path.unlink()
            with contextlib.suppress(OSError):
                os.removedirs(path.parent)
        for path, data in files.items():
            if present.get(path) != data:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)


def _exists(*paths: str) -> str:
    for path in paths:
        if not os.path.exists(path):
            raise Failure(f"{path} was not found")
    return paths[0] if paths else ""


def _append_code(original: str, codefile: str) -> None:
    with open(original, "ab") as file:
        file.write(b"\n" + Path(codefile).read_bytes())


def _compile(file: str) -> None:
    try:
        compile(Path(_exists(file)).read_bytes(), os.path.abspath(file), "exec", dont_inherit=True)
    except SyntaxError as error:
        raise Failure(error) from error


def _import(path: str) -> Any:
    spec: Any = importlib.util.spec_from_file_location(
        Path(path).stem, os.path.abspath(_exists(path))
    )
    module = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise Failure(error) from error
    return module
