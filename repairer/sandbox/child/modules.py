"""Imports the program's and the tests' modules from code that is already compiled."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from .assertions import compile_tests
from .instrument import compile_program, compile_whole

if TYPE_CHECKING:
    from collections.abc import Sequence

    from .scratch import Scratch


class Finder:
    """For `sys.meta_path`. The files themselves stay as written, for tests that read them."""

    def __init__(self, scratch: Scratch, counts_steps: bool, names: Any = None) -> None:
        """`names` are the builtins for the modules, if not the real ones."""
        self.scratch, self.counts_steps, self.builtins = scratch, counts_steps, names
        self.loaded: list[str] = []
        self.roots: list[str] = []  # searched before `sys.path`, by this finder alone
        self._layout = -1
        self._found: dict[tuple[str, ...], str | None] = {}

    def has_loaded_program(self) -> bool:
        return not self.scratch.program.keys().isdisjoint(self._found.values())

    def forget(self) -> None:
        """The next import of any of them runs it afresh."""
        for name in self.loaded:
            sys.modules.pop(name, None)
        self.loaded.clear()

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, _target: object = None
    ) -> Any:
        if self._layout != self.scratch.layout:
            self._layout, self._found = self.scratch.layout, {}
        key = (name, *(self.roots + sys.path if path is None else path))
        if key not in self._found:
            self._found[key] = self._locate(name, key[1:])
        origin = self._found[key]
        if origin is None:
            return None
        self.loaded.append(name)
        if not origin.endswith(".py"):
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [origin]
            return spec
        spec = ModuleSpec(name, _Loader(name, origin, self), origin=origin)
        spec.has_location = True
        spec.cached = origin + "c"  # or it is worked out, slowly, for every import
        if origin.endswith(os.sep + "__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(origin)]
        return spec

    def _locate(self, name: str, entries: Sequence[str]) -> str | None:
        """The module's file, or the folder of a package that has no `__init__.py`."""
        scratch, tail = self.scratch, name.rpartition(".")[2]
        paths = {*scratch.program, *scratch.files}
        places = [os.path.abspath(os.path.join(entry, tail)) for entry in entries]
        if name in sys.builtin_module_names:
            return None
        for place in places:
            for path in (os.path.join(place, "__init__.py"), place + ".py"):
                if path in paths:
                    return path
        folders = [place for place in places if any(p.startswith(place + os.sep) for p in paths)]
        if len(set(folders)) != 1:
            return None
        library = PathFinder.find_spec(tail, list(entries))
        return folders[0] if library is None or library.origin is None else None

    def pieces(self, path: str) -> list[CodeType]:
        scratch = self.scratch
        if path in scratch.program and self.counts_steps:
            return compile_program(scratch.program[path], path)
        return [self.code(path)]

    def code(self, path: str) -> CodeType:
        scratch = self.scratch
        if path not in scratch.program:
            return compile_tests(scratch.files[path], path, path in scratch.suite_files)
        if self.counts_steps:
            return compile_whole(scratch.program[path], path)
        return compile(scratch.program[path], path, "exec", dont_inherit=True)


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, finder: Finder) -> None:
        super().__init__(name, path)
        self._finder = finder

    def get_code(self, _name: str) -> CodeType:
        return self._finder.code(os.fspath(self.path))

    def exec_module(self, module: ModuleType) -> None:
        names = vars(module)
        if self._finder.builtins is not None:
            names["__builtins__"] = self._finder.builtins
        for piece in self._finder.pieces(os.fspath(self.path)):
            exec(piece, names)
