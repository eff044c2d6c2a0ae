"""What a program may import while it shares a process with other candidates.

A module is harmless if putting its names back undoes anything a novice does with it. Any other
import sends the run to a process of its own.
"""

from __future__ import annotations

import builtins
import contextlib
import importlib
import re
import sys
from functools import lru_cache
from types import ModuleType
from typing import TYPE_CHECKING, Any

from . import limits

if TYPE_CHECKING:
    from collections.abc import Iterable

HARMLESS = frozenset(
    """__future__ _strptime abc array ast bisect calendar cmath collections copy csv dataclasses
    datetime decimal enum fractions functools heapq itertools json keyword math numbers numpy
    operator pprint random re scipy statistics string sys textwrap time typing
    unicodedata""".split()  # noqa: SIM905
)
# Ways in which those modules do keep state, or reach files.
_MEDDLING = re.compile(
    r"\b(?:modules|meta_path|settrace|setprofile|_getframe|set_\w+options|set_int_\w+|seterr"
    r"|[gs]etcontext|setfirstweekday|sys\.path|save\w*|tofile|__std\w+__)\b"
)
_COMMENT_LINE = re.compile(r"^[ \t]*#[^'\"\n]*$", re.MULTILINE)
_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|[\w., \t*]+)",
    re.MULTILINE,
)
_ACT_ON_IMPORT = ("this", "antigravity", "__main__", "__hello__")
_real_import = builtins.__import__


class NeedsOwnProcess(BaseException):
    pass


@lru_cache(maxsize=4)
def _meddles(source: str) -> bool:
    return bool(_MEDDLING.search(_COMMENT_LINE.sub("", source)))


def imported_names(text: str) -> frozenset[str]:
    """The absolute imports in code that may not parse. `from a import b` gives `a` and `a.b`."""
    names: set[str] = set()
    for package, listed in _IMPORT.findall(text) if "import" in text else ():
        items = {item.split()[0] for item in listed.strip("()").split(",") if item.strip()}
        if not package.startswith("."):
            names |= {package, *(f"{package}.{item}" for item in items)} if package else items
    return frozenset(names)


def preload(names: Iterable[str]) -> None:
    """Imports installed modules ahead of time, so that no fork pays for them."""
    for name in names:
        if name not in sys.modules and name not in _ACT_ON_IMPORT:
            with contextlib.suppress(Exception, SystemExit):
                importlib.import_module(name)


def seed_generators(number: int, code: str) -> None:
    """Before `code` runs, and never after, since it may choose a seed of its own."""
    if "random" in code:
        preload(["random", "numpy.random"][: 1 + ("numpy" in sys.modules)])
    for name in ("random", "numpy.random"):
        seed = getattr(sys.modules.get(name), "seed", None)
        if seed is not None:
            seed(number)


class Imports:
    """The `__import__` of screened programs."""

    def __init__(self) -> None:
        self.source = ""
        self.seed = 0
        self.own_modules: set[str] = set()  # those that need their files
        self.project_modules: set[str] = set()  # the program's, which `Finder` supplies
        self.shared = True  # false in a process that runs one case
        self.refused: str | None = None
        self.touched: list[ModuleType] = []
        self.loaded_more = False
        self._pristine: dict[ModuleType, dict[str, Any]] = {}

    def __call__(self, name: str, *scope: Any, **options: Any) -> ModuleType:
        is_relative = len(scope) > 3 and scope[3]
        if is_relative or name.partition(".")[0] in self.project_modules:
            if self.shared and not self.project_modules:
                self.refused = ""
                raise NeedsOwnProcess
            return _real_import(name, *scope, **options)
        if self.shared and not self._is_harmless(name):
            self.refused = name
            raise NeedsOwnProcess
        if self.shared and name not in sys.modules:
            limits.limit_memory(4 * limits.MEMORY_BYTES)
            self.loaded_more = True
        module: ModuleType = _real_import(name, *scope, **options)
        if not self.touched and "random" in self.source and "random" not in self.own_modules:
            seed_generators(self.seed, self.source)
        if module not in self._pristine:
            self._pristine[module] = dict(vars(module))
        self.touched.append(module)
        return module

    def restore(self) -> None:
        for module in self.touched:
            names, pristine = vars(module), self._pristine[module]
            names.update(pristine)
            if len(names) > len(pristine):
                for name in names.keys() - pristine.keys():
                    if not isinstance(names[name], ModuleType):
                        del names[name]
        self.touched.clear()

    def _is_harmless(self, name: str) -> bool:
        package = name.partition(".")[0]
        if package in self.own_modules:
            return False
        if package in HARMLESS:
            return package == "math" or not _meddles(self.source)
        unused = self.source.count(name) == 1 and f"import {name}\n" in self.source
        return unused and name in sys.modules
