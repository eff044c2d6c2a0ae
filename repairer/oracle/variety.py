"""Choosing a few of many, so that rare kinds survive and come early."""

import itertools
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")

KEPT = 240


def varied(
    items: Iterable[T], kind: Callable[[T], object], size: Callable[[T], int], limit: int
) -> list[T]:
    """One of each kind in turn, each kind starting with its smallest."""
    groups: dict[object, list[T]] = {}
    for item in items:
        groups.setdefault(kind(item), []).append(item)
    ranked = sorted((sorted(g, key=size) for g in groups.values()), key=lambda g: size(g[0]))
    turns = (at for row in itertools.count() for at, g in enumerate(ranked) if row < len(g))
    order = list(itertools.islice(turns, min(limit, sum(map(len, ranked)))))
    chosen = [iter(_spread(group, order.count(at))) for at, group in enumerate(ranked)]
    return [next(chosen[at]) for at in order]


def _spread(ranked: list[T], count: int) -> list[T]:
    """The smallest few, where boundaries lie, and then evenly up to the largest."""
    smallest = (count + 4) // 5
    rest, wanted = ranked[smallest:], count - smallest
    evenly = [rest[(2 * n + 1) * len(rest) // (2 * wanted)] for n in range(wanted)]
    chosen = ranked[:smallest] + evenly
    # Many faults need a few items to show, so small ones alternate with middling ones.
    chosen[::2], chosen[1::2] = chosen[: (count + 1) // 2], chosen[(count + 1) // 2 :]
    return chosen
