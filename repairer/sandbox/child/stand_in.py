"""Lets the tests be collected before there is a program, and a program be put in afterwards."""

from __future__ import annotations

import gc
import importlib
import sys
from types import FrameType, ModuleType
from typing import Any

_EVERYTHING = "_all_public_names"


class _Placeholder:
    """It can do nothing, so a test file that uses one as it loads fails to load."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name


class StandIn:
    def __init__(self, name: str, folder: str) -> None:
        self._name, self._folder = name, folder
        self._placeholders: dict[str, _Placeholder] = {}
        self._uses: list[tuple[dict[str, Any], str, str | None]] = []
        sys.modules[name] = self._module = ModuleType(name)
        vars(self._module).update(__getattr__=self._placeholder, __all__=[_EVERYTHING])
        self._own_names = set(vars(self._module))

    def is_replaceable(self) -> bool:
        """Whether the tests did no more with it than bind global names."""
        scopes = [vars(module) for module in self._test_modules().values()]
        for scope in scopes:
            for local, value in scope.items():
                if value is self._module or type(value) is _Placeholder:
                    self._uses.append((scope, local, None if value is self._module else value.name))
        held = (self._module, *self._placeholders.values())
        known = {*map(id, scopes), *map(id, (held, self, self._placeholders, sys.modules))}
        known.add(id(vars(self)))
        gc.collect()
        strangers = [
            holder
            for holder in gc.get_referrers(*held)
            if id(holder) not in known and not isinstance(holder, FrameType)
        ]
        return not strangers and set(vars(self._module)) == self._own_names

    def replace(self) -> None:
        """Imports the program, and binds the tests' names to its own."""
        del sys.modules[self._name]
        if not self._uses:
            return
        program = importlib.import_module(self._name)
        names = vars(program)
        for scope, local, name in self._uses:
            if name is None:
                scope[local] = program
            elif name == _EVERYTHING:
                public = names.get("__all__", [key for key in names if not key.startswith("_")])
                scope.update({key: names[key] for key in public if key not in scope})
            elif name in names:
                scope[local] = names[name]
            else:  # only the tests that use it fail, so that adding it is seen as progress
                del scope[local]

    def discard(self) -> None:
        for name in (self._name, *self._test_modules()):
            sys.modules.pop(name, None)

    def _placeholder(self, name: str) -> _Placeholder:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._placeholders.setdefault(name, _Placeholder(name))

    def _test_modules(self) -> dict[str, ModuleType]:
        return {
            name: module
            for name, module in list(sys.modules.items())
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(self._folder)
        }
