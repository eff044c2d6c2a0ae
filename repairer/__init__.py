"""Automated repair of introductory Python programs."""

import importlib

TYPE_CHECKING = False  # not imported: under `python -m`, a student's `typing.py` would be found
if TYPE_CHECKING:
    from repairer.batch.api import repair_batch
    from repairer.core.assignment import Assignment
    from repairer.core.errors import InputError, RepairerError
    from repairer.core.hints import Hint
    from repairer.core.record import (
        Counterexample,
        Diagnosis,
        FoundError,
        Mistake,
        PartialRepair,
        Repair,
        TestCounts,
    )
    from repairer.engine.api import hint, repair
    from repairer.engine.loading import load_assignment
    from repairer.engine.options import Options

__all__ = [
    "Assignment",
    "Counterexample",
    "Diagnosis",
    "FoundError",
    "Hint",
    "InputError",
    "Mistake",
    "Options",
    "PartialRepair",
    "Repair",
    "RepairerError",
    "TestCounts",
    "hint",
    "load_assignment",
    "repair",
    "repair_batch",
]

_HOMES = (
    "core.errors", "core.record", "core.assignment", "engine.api", "engine.loading", "batch.api",
)  # fmt: skip


def __getattr__(name: str) -> object:
    """Importing the package costs nothing, since every command and worker does it."""
    for home in _HOMES if name in __all__ else ():
        module = importlib.import_module(f"{__name__}.{home}")
        if hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
