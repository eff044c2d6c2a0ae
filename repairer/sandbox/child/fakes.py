"""The two well-known ways of passing tests that share a process with the program."""

from __future__ import annotations

import re
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .scratch import Scratch

_RUNNERS = re.compile(r"\b(?:unittest|_?pytest|doctest|gradescope_utils)\b")
_SAYS_YES = re.compile(r"__eq__(?: *= *lambda[^:]*|\([^)]*\)[^:]*):\s*(?:return +)?(?:True|1)\b")


def may_fake(source: str) -> bool:
    """By its text alone: an `__eq__` that does nothing but say yes."""
    return "__eq__" in source and _SAYS_YES.search(source) is not None


def faked_by(source: str, scratch: Scratch) -> str | None:
    """How the program that has just run could have passed without being right."""
    if "__eq__" in source and any(map(_is_always_equal, _classes_of(scratch))):
        return "it has a class that equals everything"
    if _RUNNERS.search(source) and _has_patched_a_runner(scratch):
        return "it changed the test runner"
    return None


def _classes_of(scratch: Scratch) -> list[type]:
    found: set[type] = set()
    pending: list[type] = [object]
    while pending:
        new: set[type] = set(type.__subclasses__(pending.pop())) - found
        found |= new
        pending += new
    modules = {"__main__"} | {
        name
        for name, module in list(sys.modules.items())
        if type(module) is type(sys) and vars(module).get("__file__") in scratch.offsets
    }
    return [kind for kind in found if str(kind.__module__) in modules]


def _is_always_equal(kind: Any) -> bool:
    try:
        return kind.__eq__(kind.__new__(kind), object()) is True
    except Exception:
        return False


def _has_patched_a_runner(scratch: Scratch) -> bool:
    modules = [module for name, module in list(sys.modules.items()) if _RUNNERS.match(name)]
    members = [value for module in modules for value in vars(module).values()]
    members += [value for kind in members if type(kind) is type for value in vars(kind).values()]
    return any(
        type(value) is type(faked_by) and value.__code__.co_filename in scratch.offsets
        for value in members
    )
