"""The mistakes that students make: how each is fixed, recognised and explained.

Each is a `MistakeKind` in a module under `concepts`, which is all that adding one takes.
"""

from importlib import import_module
from pkgutil import walk_packages

from repairer.mistakes import concepts
from repairer.mistakes.kind import KINDS, UNKNOWN, MistakeKind
from repairer.mistakes.naming import Naming, PatchNames, name_crash, name_parse_error

for _module in walk_packages(concepts.__path__, f"{concepts.__name__}."):
    import_module(_module.name)

CONCEPTS = {name: kind.concept for name, kind in KINDS.items()} | {UNKNOWN: UNKNOWN}
MEANINGS = {name: kind.meaning for name, kind in KINDS.items()}
MEANINGS[UNKNOWN] = "The change fits no mistake in this table"

__all__ = [
    "CONCEPTS",
    "KINDS",
    "MEANINGS",
    "UNKNOWN",
    "MistakeKind",
    "Naming",
    "PatchNames",
    "name_crash",
    "name_parse_error",
]
