"""Lists, tuples, sets and dicts of any length, and the order that their examples keep."""

import itertools
import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from repairer.oracle.shapes.base import Context, Random, Rejected, Shape, distinct, is_number
from repairer.oracle.shapes.numbers import Number
from repairer.oracle.shapes.texts import Text

Field = Hashable  # the index or key of one field of each item; None for the whole item

_BY_CHANCE = 0.05
_FEWEST_PAIRS = 6  # of unequal items, as in one list of four or two of three
_LONGEST_DRAWN = 10


@dataclass(frozen=True)
class Collection(Shape):
    """A dict counts as its pairs."""

    types: tuple[type, ...]
    item: Shape
    shortest: int
    longest: int
    unique: tuple[Field, ...]
    order: tuple[Field, bool] | None  # the key, and whether it descends
    rectangular: bool
    square: int  # how often, in per cent

    def draw(self, random: Random) -> Any:
        longest = min(self.longest, random.pick((3, 5, 7, _LONGEST_DRAWN)))
        length = random.between(self.shortest, longest)
        if length < 2 <= longest and random.chance(50):  # there are few of these to find
            length = random.between(2, longest)
        shape, item = self, self.item
        # Items drawn one by one are seldom all negative, which is where `largest = 0` goes wrong.
        if isinstance(item, Number) and item.low <= -length < 0 < item.high and random.chance(15):
            shape = replace(self, item=replace(item, high=-1, seen=(item.low, -1)))
        return shape.resize(random.pick(self.types)(), length, random)

    def mutate(self, value: Any, random: Random) -> Any:
        items = items_of(value)
        if not items:
            return self.draw(random)
        at = random.between(0, len(items) - 1)
        way = random.between(0, 6)
        if way < 2:
            items[at] = self.item.mutate(items[at], random)
        elif way == 2:
            items.insert(random.between(0, len(items)), self._next_item(items, 60, random))
        elif way == 3:
            del items[at]
        elif way == 4:
            items = [item for item in items if random.chance(50)]
        else:
            items = random.shuffled(items) if way == 5 else items[::-1]
        return self.constrain(random.pick(self.types)(items), random)

    def constrain(self, value: Any, random: Random) -> Any:
        return self.resize(value, max(self.shortest, min(self.longest, len(value))), random)

    def resize(self, value: Any, length: int, random: Random) -> Any:
        items: list[Any] = []
        given = items_of(value)[::-1]
        echo = random.pick((0, 25, 50))
        for _ in range(len(given) + 4 * length):
            if len(items) == length:
                break
            item = given.pop() if given else self._next_item(items, echo, random)
            if not any(key(item, f) == key(old, f) for f in self.unique for old in items):
                items.append(item)
        if len(items) < self.shortest:
            raise Rejected
        if items and self.rectangular and isinstance(self.item, Collection | Text):
            width = len(items) if random.chance(self.square) else len(items[0])
            items = [self.item.resize(row, width, random) for row in items]
            if any(len(row) != width for row in items):
                raise Rejected
        if self.order is not None:
            field, descending = self.order
            items.sort(key=lambda item: key(item, field), reverse=descending)
        return (type(value) if type(value) in self.types else self.types[0])(items)

    def _next_item(self, earlier: list[Any], echo: int, random: Random) -> Any:
        """Items echo earlier ones, field by field, as ties are where programs go wrong."""
        item = self.item.draw(random)
        if not earlier or not echo:
            return item
        if type(item) is tuple and all(_is_row(old, len(item)) for old in earlier):
            mixed = (
                random.pick(earlier)[f] if random.chance(echo) else v for f, v in enumerate(item)
            )
            return self.item.constrain(tuple(mixed), random)
        if random.chance(echo):
            old = random.pick(earlier)
            return self.item.mutate(old, random) if random.chance(30) else old
        return item


def items_of(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.items())
    return sorted(value, key=repr) if isinstance(value, set) else list(value)


def key(item: Any, field: Field) -> Any:
    return item if field is None else item[field]


def infer_collection(
    values: Sequence[Any], item: Shape, fields: Sequence[Field], context: Context
) -> Shape:
    """`fields` are those of each item, where items are records."""
    rows = distinct(items_of(value) for value in values)
    types = tuple(dict.fromkeys(type(value) for value in values))
    lengths = {len(row) for row in rows}
    if len(lengths) == 1 and len(rows) >= 4:
        shortest = longest = min(lengths)
    else:
        shortest = 0 if context.edge == "empty" else min(1, *lengths)
        longest = max(7, max(lengths) + 4)
    keys: list[Field] = [None, *fields]
    order = None
    if set in types or dict in types:
        unique: tuple[Field, ...] = (0 if dict in types else None,)
    else:
        # What the statement says needs only not to be contradicted.
        order = _order(rows, keys, 1 if "unsorted" in context.excluded else _BY_CHANCE)
        # A sorted sequence is there to be searched, and a tie leaves the position in doubt.
        is_expected = order is not None or context.positional or "ties" in context.excluded
        unique = _unique_fields(rows, keys, 1 if is_expected else _FEWEST_PAIRS)
        if context.edge == "ties":  # records may then share a field, but not repeat whole
            unique = (None,) if fields and None in unique else ()
        order = None if context.edge == "unsorted" else order
    rectangular = isinstance(item, Collection | Text) and _is_rectangular(rows, item)
    squares = [rectangular and len(row[0]) == len(row) for row in rows if row]
    square = 100 * sum(squares) // len(squares)
    return Collection(types, item, shortest, longest, unique, order, rectangular, square)


def _is_row(value: object, length: int) -> bool:
    return type(value) is tuple and len(value) == length


def _is_rectangular(rows: list[list[Any]], item: Shape) -> bool:
    tall = [row for row in rows if len(row) > 1]
    evidence = sum(len(row) - 1 for row in tall)
    even = all(len({len(cells) for cells in row}) == 1 for row in tall)
    if isinstance(item, Text):  # words of one length are no rarity
        return even and evidence + len({len(row[0]) for row in tall}) >= 5
    return even and evidence > 0


def _unique_fields(rows: list[list[Any]], keys: list[Field], fewest: int) -> tuple[Field, ...]:
    """Records that tie on a field have no one right order or winner, so less evidence will do."""
    pairs = sum(math.comb(len(row), 2) for row in rows)
    if pairs < (3 if len(keys) > 1 else fewest):
        return ()
    return tuple(
        field
        for field in keys
        if all(len(distinct(key(item, field) for item in row)) == len(row) for row in rows)
    )


def _order(rows: list[list[Any]], keys: list[Field], doubt: float) -> tuple[Field, bool] | None:
    for field, descending in itertools.product(keys, (False, True)):
        columns = [[key(item, field) for item in row] for row in rows]
        arrangements = math.prod(math.factorial(min(9, len(distinct(c)))) for c in columns)
        if (
            arrangements > 1 / doubt
            and (sum(len(column) > 1 for column in columns) >= 2 or len(columns) == 1)
            and (_all(columns, is_number) or (not descending and _all(columns, _is_text)))
            and all(column == sorted(column, reverse=descending) for column in columns)
        ):
            return field, descending
    return None


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _all(columns: list[list[Any]], test: Callable[[Any], bool]) -> bool:
    return all(map(test, itertools.chain(*columns)))
