"""Relations that concern a length: counts, equal lengths and indexes."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from repairer.oracle.shapes.base import Random
from repairer.oracle.shapes.containers import Collection, items_of
from repairer.oracle.shapes.numbers import Number
from repairer.oracle.shapes.records import Relation, Slot, slots
from repairer.oracle.shapes.texts import Text

_FEWEST_INDEXES = 4  # fewer keep under some bound by chance


@dataclass(frozen=True)
class Size:
    """The length of a slot's value, or the length of its rows."""

    slot: Slot
    across: bool = False

    def of(self, record: Any) -> int:
        value = self.slot.get(record)
        return len(items_of(value)[0]) if self.across and value else len(value)


@dataclass(frozen=True)
class SameLength(Relation):
    slot: Slot
    size: Size

    def impose(self, record: Any, random: Random) -> Any:
        assert isinstance(self.slot.shape, Collection | Text)
        resized = self.slot.shape.resize(self.slot.get(record), self.size.of(record), random)
        return self.slot.put(record, resized)

    def holds(self, record: Any) -> bool:
        return len(self.slot.get(record)) == self.size.of(record)


@dataclass(frozen=True)
class Count(Relation):
    slot: Slot
    size: Size
    surplus: bool  # some example has more items than it announces

    def impose(self, record: Any, random: Random) -> Any:
        size = self.size.of(record)
        if self.surplus and size > 1 and random.chance(15):
            size = random.between(1, size - 1)
        return self.slot.put(record, size)


@dataclass(frozen=True)
class Index(Relation):
    slot: Slot
    size: Size
    first: int
    past_end: int  # 0 where the length itself may be given, else -1

    def impose(self, record: Any, random: Random) -> Any:
        if self.holds(record):
            return record
        return self.slot.put(
            record, random.between(self.first, self.size.of(record) + self.past_end)
        )

    def holds(self, record: Any) -> bool:
        return bool(self.first <= self.slot.get(record) <= self.size.of(record) + self.past_end)


@dataclass(frozen=True)
class Indexes(Relation):
    """A column of positions, such as the ends of a graph's edges."""

    slot: Slot
    column: Slot
    bound: Size | Slot
    first: int
    past_end: int

    def impose(self, record: Any, random: Random) -> Any:
        items, last = self.slot.get(record), _bound(self.bound, record) + self.past_end
        if not isinstance(items, list | tuple) or last < self.first:
            return record
        inside = (
            self.column.put(item, random.between(self.first, last))
            if self.column.get(item) > last
            else item
            for item in items
        )
        return self.slot.put(record, type(items)(inside))

    def holds(self, record: Any) -> bool:
        last = _bound(self.bound, record) + self.past_end
        return all(self.column.get(item) <= last for item in items_of(self.slot.get(record)))


def size_relations(places: Sequence[Slot], records: Sequence[Any]) -> Iterator[Relation]:
    """In the order in which they can be imposed: lengths first, then what depends on them."""
    sized = [slot for slot in places if isinstance(slot.shape, Collection | Text)]
    sizes = [Size(slot) for slot in sized]
    sizes += [Size(slot, across=True) for slot in sized if getattr(slot.shape, "rectangular", 0)]
    for slot in sized:
        same = (SameLength(slot, size) for size in sizes if size.slot.path < slot.path)
        enough = 3 if isinstance(slot.shape, Text) else 2
        if len(records) >= enough:
            yield from _first_kept(same, records)
    whole = [slot for slot in places if all(type(slot.get(record)) is int for record in records)]
    for slot in whole:
        counts = [_count(slot, size, records) for size in sizes]
        if found := [count for count in counts if count is not None]:
            yield min(found, key=lambda count: count.surplus)
        elif len(records) >= 3:
            first = min(1, *(slot.get(record) for record in records))
            indexes = (Index(slot, size, first, end) for size in sizes for end in (first - 1, 0))
            yield from _first_kept(indexes, records) if first >= 0 else ()
    for slot in sized:
        yield from _index_columns(slot, [*whole, *sizes], records)


def _first_kept(relations: Iterator[Relation], records: Sequence[Any]) -> Iterator[Relation]:
    return itertools.islice(
        (relation for relation in relations if all(map(relation.holds, records))), 1
    )


def _count(slot: Slot, size: Size, records: Sequence[Any]) -> Count | None:
    gaps = [size.of(record) - slot.get(record) for record in records]
    if min(gaps) < 0 or gaps.count(0) < 0.7 * len(gaps):
        return None
    return Count(slot, size, surplus=any(gaps))


def _bound(bound: Size | Slot, record: Any) -> int:
    return bound.of(record) if isinstance(bound, Size) else int(bound.get(record))


def _index_columns(
    slot: Slot, bounds: list[Size | Slot], records: Sequence[Any]
) -> Iterator[Relation]:
    if not isinstance(slot.shape, Collection):
        return
    for column in slots(slot.shape.item):
        shape = column.shape
        values = sum(len(slot.get(record)) for record in records)
        if (
            not isinstance(shape, Number)
            or shape.places
            or shape.low < 0
            or values < _FEWEST_INDEXES
        ):
            continue
        # A bound says something only if a value of one example would break it in another.
        least = [min(_bound(bound, record) for record in records) for bound in bounds]
        relations = (
            Indexes(slot, column, bound, int(min(1, *shape.seen)), end)
            for end in (-1, 0)
            for bound, low in zip(bounds, least, strict=True)
            if low + end < max(shape.seen)
        )
        yield from _first_kept(relations, records)
