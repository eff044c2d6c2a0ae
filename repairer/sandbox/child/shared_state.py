"""Whether one test could see what an earlier one did. If not, any test may run alone."""

from __future__ import annotations

import re
import sys
from functools import lru_cache
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

_ATOMS = frozenset(
    {int, float, str, bool, bytes, complex, range, type(None), ModuleType, BuiltinFunctionType}
)
_DECLARATIONS = frozenset({"typing", "__future__", "_pytest", "re", "decimal", "fractions", "_abc"})
_ASSIGNED = r"[\w.]*(?:\[.*\])? *(?:[-+*/|&%]|//)?=(?!=)"
_REBINDS = re.compile(
    rf"^[ \t]+(?:global |(?:(?!self\.)(\w+)|type\(self\)|self\.__class__)\.{_ASSIGNED})"
)
# Files, and random generators.
_OUTSIDE_STATE = re.compile(r"open\(|Path\b|\bos\.|shutil|random|setattr\((?:cls|[A-Z]\w*),")


@lru_cache(maxsize=256)
def _rebound_owners(text: str) -> frozenset[str | None]:
    """The names whose attributes some function assigns, with "" for state that is surely shared."""
    return frozenset(map(_rebound_owner, text.split("\n")))


@lru_cache(maxsize=8192)  # a candidate has few new lines
def _rebound_owner(line: str) -> str | None:
    if _OUTSIDE_STATE.search(line):
        return ""
    found = _REBINDS.match(line)
    return (found[1] or "") if found else None


def may_share_state(modules: dict[str, str]) -> bool:
    """`modules` are the names and texts of those that the program and its tests have loaded."""
    for name, text in modules.items():
        names = getattr(sys.modules.get(name), "__dict__", {})
        owners = _rebound_owners(text)
        if "" in owners or "cls" in owners or not owners.isdisjoint(names):
            return True
        if not _all_constant(names, name):
            return True
    return False


def _all_constant(names: Any, module: str) -> bool:
    for name, value in names.items():
        if name == "pytestmark" or (name[:2] == "__" == name[-2:] and not callable(value)):
            continue
        if not _is_constant(value, module):
            return False
    return True


def _is_constant(value: Any, module: str) -> bool:
    kind = type(value)
    if kind is FunctionType:
        if value.__defaults__ is None is value.__closure__ is value.__kwdefaults__:
            return True
        return _holds_only_constants(value, module)
    if kind in _ATOMS:
        return True
    if issubclass(kind, type):  # another module answers for its own classes
        return value.__module__ != module or _all_constant(vars(value), module)
    if kind is tuple or kind is frozenset:
        return all(_is_constant(item, module) for item in value)
    if kind is staticmethod or kind is classmethod:
        return _is_constant(value.__func__, module)
    if kind.__name__ == "FixtureFunctionDefinition":
        return bool(value._fixture_function_marker.scope == "function")
    is_descriptor = kind is property or kind.__name__.endswith("_descriptor")
    return is_descriptor or str(kind.__module__).partition(".")[0] in _DECLARATIONS


def _holds_only_constants(function: FunctionType, module: str) -> bool:
    if function.__module__ != module or function.__code__.co_filename.startswith(sys.base_prefix):
        return True
    cells = set(function.__code__.co_freevars) - {"__class__"}
    if cells and not function.__code__.co_filename.startswith("<"):  # as a dataclass's are
        return False
    defaults = (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
    return all(_is_constant(default, "") for default in defaults)
