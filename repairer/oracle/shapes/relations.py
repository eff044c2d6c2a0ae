"""Relations between values: membership, order, likeness and sentinels."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from repairer.oracle.shapes.base import Category, Context, Random, is_number
from repairer.oracle.shapes.containers import Collection, items_of
from repairer.oracle.shapes.numbers import Number
from repairer.oracle.shapes.records import Relation, Slot, slots
from repairer.oracle.shapes.sizes import size_relations
from repairer.oracle.shapes.texts import Text

_MOST_SLOTS = 12  # pairs grow with the square, and so do relations that hold by chance


@dataclass(frozen=True)
class Column:
    """One field of every item of a collection."""

    slot: Slot
    field: Slot

    def of(self, record: Any) -> list[Any]:
        return [self.field.get(item) for item in items_of(self.slot.get(record))]


@dataclass(frozen=True)
class Member(Relation):
    """A value to look for: in the column, next to one of its values, or beyond them all."""

    slot: Slot
    column: Column
    always: bool

    def impose(self, record: Any, random: Random) -> Any:
        members = self.column.of(record)
        if not members or (self.holds(record) and random.chance(35)):
            return record
        value = random.pick(members)
        if isinstance(shape := self.slot.shape, Number) and not self.always:
            low, high = min(members), max(members)
            near = (value - 1, value + 1, low - 1, high + 1, low, high)
            value = shape.clamp(random.pick(near) if random.chance(55) else value)
        return self.slot.put(record, value)

    def holds(self, record: Any) -> bool:
        return not self.always or self.slot.get(record) in self.column.of(record)


@dataclass(frozen=True)
class Sentinel(Relation):
    slot: Slot
    column: Column

    def holds(self, record: Any) -> bool:
        return str(self.slot.get(record)) not in map(str, self.column.of(record))


@dataclass(frozen=True)
class Ordered(Relation):
    lower: Slot
    upper: Slot
    strict: bool

    def impose(self, record: Any, random: Random) -> Any:
        if self.holds(record):
            return record
        low, high = self.upper.get(record), self.lower.get(record)
        return _put_within(self.upper, _put_within(self.lower, record, low), high)

    def holds(self, record: Any) -> bool:
        low, high = self.lower.get(record), self.upper.get(record)
        return bool(low < high if self.strict else low <= high)


@dataclass(frozen=True)
class Alike(Relation):
    """Now and then one value is made from another: a copy, a part, or a rearrangement."""

    slot: Slot
    source: Slot

    def impose(self, record: Any, random: Random) -> Any:
        value = self.source.get(record)
        if is_number(value):
            return _put_within(self.slot, record, value) if random.chance(10) else record
        if not random.chance(35):
            return record
        items = items_of(value)
        start = random.between(0, len(items) - 1)
        part = items[start : random.between(start + 1, len(items))]
        items = random.pick((items, part, part, items[::-1], random.shuffled(items)))
        made = "".join(items) if isinstance(value, str) else type(value)(items)
        return self.slot.put(record, self.slot.shape.constrain(made, random))


def _put_within(slot: Slot, record: Any, value: Any) -> Any:
    return slot.put(record, slot.shape.clamp(value) if isinstance(slot.shape, Number) else value)


def infer_relations(
    places: Sequence[Slot], records: Sequence[Any], context: Context
) -> tuple[Relation, ...]:
    """Mere tendencies come first, so that the rules which follow them have the last word."""
    places = places[:_MOST_SLOTS]
    # Each nested record has already linked its own fields.
    pairs = [(a, b) for a, b in itertools.permutations(places, 2) if a.path[0] != b.path[0]]
    sizes = list(size_relations(places, records))
    counted = [getattr(relation, "slot", None) for relation in sizes]
    free = [(a, b) for a, b in pairs if not (a in counted and isinstance(a.shape, Number))]
    alike = [Alike(a, b) for a, b in free if _are_alike(a, b, records)]
    members = [relation for a, b in free for relation in _memberships(a, b, records, context)]
    ordered = [relation for a, b in pairs for relation in _orderings(a, b, records, context)]
    return (*alike, *sizes, *members, *ordered)


def _are_alike(a: Slot, b: Slot, records: Sequence[Any]) -> bool:
    if isinstance(a.shape, Number) and isinstance(b.shape, Number):
        return a.path > b.path
    if not isinstance(a.shape, Text | Collection) or type(a.shape) is not type(b.shape):
        return False
    if len({isinstance(slot.get(record), dict) for slot in (a, b) for record in records}) > 1:
        return False
    items = [(items_of(a.get(record)), items_of(b.get(record))) for record in records]
    if len({type(item) for ours, theirs in items for item in ours + theirs}) > 1:
        return False
    return any(ours and all(item in theirs for item in ours) for ours, theirs in items)


def _memberships(
    slot: Slot, holder: Slot, records: Sequence[Any], context: Context
) -> Iterator[Relation]:
    if not isinstance(holder.shape, Collection) or isinstance(slot.shape, Collection):
        return
    for field in slots(holder.shape.item):
        column = Column(holder, field)
        found = sum(slot.get(record) in column.of(record) for record in records)
        if isinstance(slot.shape, Category) and len(slot.shape.values) == 1:
            yield from () if found else (Sentinel(slot, column),)
            continue
        types = {type(value) for r in records for value in (slot.get(r), *column.of(r))}
        numeric = isinstance(slot.shape, Number) and isinstance(field.shape, Number)
        if (found and len(types) == 1) or (numeric and (found or not field.path)):
            # A predicate has an answer for a value that is not there: no.
            may_miss = context.predicate or context.edge == "absent"
            yield Member(slot, column, always=found == len(records) and not may_miss)


def _orderings(a: Slot, b: Slot, records: Sequence[Any], context: Context) -> Iterator[Relation]:
    if not (isinstance(a.shape, Number) and isinstance(b.shape, Number)):
        return
    pairs = {(a.get(record), b.get(record)) for record in records}
    below = sum(low < high for low, high in pairs)
    if below >= 3 and all(low <= high for low, high in pairs) and context.edge != "unsorted":
        yield Ordered(a, b, strict=below == len(pairs) and context.edge != "ties")
