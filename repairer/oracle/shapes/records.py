"""A fixed number of fields: a call's arguments, a row of a table, the lines of an input."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from repairer.oracle.shapes.base import Dice, Misfit, Shape


class Link:
    """A relation between the fields of a record."""

    def impose(self, record: Any, dice: Dice) -> Any:
        return record

    def holds(self, record: Any) -> bool:
        """False only where a relation that every example keeps is broken."""
        return True


@dataclass(frozen=True)
class Record(Shape):
    types: tuple[type, ...]
    fields: tuple[Shape, ...]
    links: tuple[Link, ...] = ()

    def draw(self, dice: Dice) -> Any:
        return self.settle(dice.pick(self.types)(field.draw(dice) for field in self.fields), dice)

    def nudge(self, value: Any, dice: Dice) -> Any:
        if not self.fields:
            return value
        parts = list(value)
        at = dice.between(0, len(parts) - 1)
        field = self.fields[at]
        parts[at] = field.draw(dice) if dice.chance(20) else field.nudge(parts[at], dice)
        return self.settle(type(value)(parts), dice)

    def settle(self, value: Any, dice: Dice) -> Any:
        for link in self.links:
            value = link.impose(value, dice)
        if not all(link.holds(value) for link in self.links):
            raise Misfit
        return value


@dataclass(frozen=True)
class Keyed(Shape):
    """A dict whose keys are always the same."""

    keys: tuple[Any, ...]
    record: Shape

    def draw(self, dice: Dice) -> Any:
        return dict(zip(self.keys, self.record.draw(dice), strict=True))

    def nudge(self, value: Any, dice: Dice) -> Any:
        nudged = self.record.nudge(tuple(value[key] for key in self.keys), dice)
        return dict(zip(self.keys, nudged, strict=True))


@dataclass(frozen=True)
class Slot:
    """A place within a record, through any records nested in it."""

    path: tuple[int, ...]
    shape: Shape

    def get(self, record: Any) -> Any:
        for index in self.path:
            record = record[index]
        return record

    def put(self, record: Any, value: Any) -> Any:
        if not self.path:
            return value
        parts = list(record)
        parts[self.path[0]] = Slot(self.path[1:], self.shape).put(parts[self.path[0]], value)
        return type(record)(parts)


def slots(shape: Shape, path: tuple[int, ...] = ()) -> Iterator[Slot]:
    if isinstance(shape, Record):
        for index, field in enumerate(shape.fields):
            yield from slots(field, (*path, index))
    else:
        yield Slot(path, shape)
