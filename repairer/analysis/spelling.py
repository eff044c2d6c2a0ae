"""Whether one name is another, misspelt."""

from collections.abc import Iterable

from rapidfuzz.distance import OSA

# One slip in three letters (`lne`), or two in five. Beyond that, unrelated words begin to match.
_MOST_SLIPS = 0.4


def misspelling(name: str, other: str) -> float:
    """From 0 to 1: the share of letters missing, added, wrong or swapped. Case is free."""
    return OSA.normalized_distance(name.lower(), other.lower())


def is_misspelling(name: str, other: str) -> bool:
    return name != other and misspelling(name, other) <= _MOST_SLIPS


def close_names(name: str, known: Iterable[str]) -> list[str]:
    """Those that `name` may have been meant for, likeliest first."""
    close = {other for other in known if is_misspelling(name, other)}
    return sorted(close, key=lambda other: (misspelling(name, other), other))
