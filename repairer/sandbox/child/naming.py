"""How cases name native tests: `file::Class::test[parameters]`, as pytest does."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable

LISTING = "listing"  # the kind of the case that asks what tests there are
MAYBE_SET_UP = "maybe_set_up"  # marks a failure to load that any program might have met


def by_function(test_ids: Iterable[str]) -> dict[str, list[str]]:
    """The ids of each function's sets of parameters, in order."""
    groups: dict[str, list[str]] = {}
    for test_id in test_ids:
        groups.setdefault(function_id(test_id), []).append(test_id)
    return groups


def function_id(test_id: str) -> str:
    file, separator, rest = test_id.partition("::")
    return file + separator + rest.partition("[")[0]


def enclosing_ids(test_id: str) -> list[str]:
    """A case may stand for one test, all its parameters, its class, or its file."""
    parts = function_id(test_id).split("::")
    return [test_id, *("::".join(parts[:end]) for end in range(len(parts), 0, -1))]
