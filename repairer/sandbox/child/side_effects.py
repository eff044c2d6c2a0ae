"""Undoes what a program and its tests change in a process that other candidates will use."""

from __future__ import annotations

import builtins
import os
import re
import sys
from functools import lru_cache
from types import ModuleType
from typing import TYPE_CHECKING, Any

from .imports import HARMLESS, imported_names, preload

if TYPE_CHECKING:
    from .scratch import Scratch

# Putting their names back, with the files and the environment, undoes what a novice does with them.
_RESTORABLE = HARMLESS | frozenset(
    """base64 binascii builtins codecs colorsys configparser contextlib difflib errno fnmatch glob
    graphlib hashlib html inspect io os pandas pathlib pickle platform queue reprlib secrets shutil
    struct tempfile traceback types typing_extensions uuid weakref xml zoneinfo""".split()  # noqa: SIM905
)
_MEDDLING = re.compile(
    r"\b(?:sys\.modules|meta_path|settrace|setprofile|set_\w*options?|set_int_\w+|seterr|__import__"
    r"|[gs]etcontext|setfirstweekday|__std\w+__|register_dialect|pd\.options"
    r"|os\.(?:write|read|close\w*|dup2?|fdopen|umask|nice|_exit|abort))\b"
)
# Enough to rule out most programs without the slower pattern.
_MEDDLING_HINT = re.compile(r"sys|set|__import__|context|register_|options|os\.")
_TESTS_NEED_A_PROCESS = re.compile(r"\b(?:signal|timeout_decorator|settrace|setrlimit|dup2)\b")

_CHANGES_FILES = frozenset(
    """os.chdir os.chmod os.link os.mkdir os.remove os.rename os.rmdir os.symlink os.truncate
    os.utime""".split()  # noqa: SIM905
)
_CHANGES_ENVIRONMENT = frozenset({"os.putenv", "os.unsetenv"})
_OUTLIVES_A_TEST = frozenset(
    """_thread.start_joinable_thread _thread.start_new_thread os.exec os.fork os.forkpty os.kill
    os.killpg os.posix_spawn os.system socket.__new__ subprocess.Popen""".split()  # noqa: SIM905
)
_WATCHED = _CHANGES_FILES | _CHANGES_ENVIRONMENT | _OUTLIVES_A_TEST | {"open"}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT


class NeedsFork(BaseException):
    """This test needs the suite's own runner and a process of its own, even if that is caught."""

    was_raised = False

    def __init__(self) -> None:
        NeedsFork.was_raised = True


@lru_cache(maxsize=64)
def _needs(text: str) -> frozenset[str] | None:
    """The modules that some code imports, or None if it changes what cannot be put back."""
    if _MEDDLING_HINT.search(text) and _MEDDLING.search(text):
        return None
    return imported_names(text)


class SideEffects:
    def __init__(self, scratch: Scratch) -> None:
        self.files_changed = True
        self.tests_can_share = not _TESTS_NEED_A_PROCESS.search(scratch.code())
        self._scratch = scratch
        self._environment_changed = False
        self._environment = dict(os.environ)
        self._pristine: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {}
        self._layout = -1
        self._own: set[str] = set()
        self._helpers: list[str] = []
        self._shadows = False  # whether one of the student's modules hides a library in use
        self._of_tests = self._remember(imported_names(scratch.code()) | {"builtins", "time"})
        self._in_use: list[str] = []
        self._path = list(sys.path)
        self._streams = (sys.stdin, sys.stdout, sys.stderr)
        self._limit = sys.getrecursionlimit()
        sys.addaudithook(self._audit)

    def libraries(self) -> set[str] | None:
        """Those that the program imports. None if it must have a process of its own."""
        scratch = self._scratch
        if self._layout != scratch.layout:
            self._layout, self.files_changed = scratch.layout, True
            paths = [path for path in (*scratch.files, *scratch.program) if path.endswith(".py")]
            parts = (path[len(scratch.folder) : -len(".py")].split(os.sep) for path in paths)
            self._own = {name for names in parts for name in names}
            helpers = [path for path in paths if path not in scratch.suite_files]
            self._helpers = [scratch.files[path] for path in helpers if path in scratch.files]
            self._shadows = not scratch.own_modules().isdisjoint(sys.modules)
        names: set[str] = set()
        for text in (*scratch.program.values(), *self._helpers):
            needed = _needs(text)
            if needed is None or self._shadows:
                return None
            names.update(name for name in needed if self._is_used_library(name, text))
        return names if _RESTORABLE.issuperset(name.partition(".")[0] for name in names) else None

    def _is_used_library(self, name: str, text: str) -> bool:
        package = name.partition(".")[0]
        if package in _RESTORABLE:
            return True
        # Editors add imports that nothing uses.
        last = name.rpartition(".")[2]
        unused = text.count(last) == 1 and f"import {last}\n" in text
        is_from = "." not in name and f"from {name}" in text
        return package not in self._own and not unused and not is_from

    def is_new(self, libraries: set[str]) -> bool:
        return not self._pristine.keys() >= libraries

    def expect(self, libraries: set[str]) -> None:
        """Imports them, and notes how they stand before the program has run."""
        self._in_use = [*self._of_tests, *self._remember(libraries)]

    def _remember(self, names: Any) -> list[str]:
        own = self._scratch.own_modules() if self.is_new(names) else set()
        for name in sorted(names - self._pristine.keys()):
            package = name.partition(".")[0]
            if package not in own and not os.path.isdir(
                os.path.join(self._scratch.folder, package)
            ):
                preload([name])
            module = sys.modules.get(name)
            scope = vars(module) if isinstance(module, ModuleType) else {}
            self._pristine[name] = (scope, dict(scope))
        return [name for name in names if self._pristine[name][0]]

    def undo(self) -> None:
        mock = sys.modules.get("unittest.mock")
        if mock is not None and mock._patch._active_patches:
            mock.patch.stopall()
        for name in self._in_use:
            scope, pristine = self._pristine[name]
            scope.update(pristine)
            if len(scope) > len(pristine):
                for added in scope.keys() - pristine.keys():
                    if isinstance(scope[added], ModuleType) or _is_ours(scope, added):
                        pristine[added] = scope[added]
                    else:
                        del scope[added]
        sys.stdin, sys.stdout, sys.stderr = self._streams
        sys.path[:] = self._path
        sys.setrecursionlimit(self._limit)
        if self._environment_changed:
            os.environ.clear()
            os.environ.update(self._environment)
            self._environment_changed = False

    def _audit(self, event: str, details: Any) -> None:
        if event not in _WATCHED:
            return
        if event == "open":
            if details[2] & _WRITING:
                self.files_changed = True
            if details[0] in (0, 1, 2):
                raise NeedsFork
        elif event in _CHANGES_FILES:
            self.files_changed = True
        elif event in _CHANGES_ENVIRONMENT:
            self._environment_changed = True
        else:
            raise NeedsFork


def _is_ours(scope: dict[str, Any], name: str) -> bool:
    return scope is vars(builtins) and name.startswith("__")
