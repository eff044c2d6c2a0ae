"""How cases name native tests: `file::Class::test[parameters]`, as pytest does."""

from __future__ import annotations

LISTING = "listing"  # the kind of the case that asks what tests there are


def enclosing_ids(test_id: str) -> list[str]:
    """A case may stand for one test, all its parameters, its class, or its file."""
    parts = test_id.partition("[")[0].split("::")
    return [test_id, *("::".join(parts[:end]) for end in range(len(parts), 0, -1))]
