"""A fixed number of fields: a call's arguments, a row of a table, the lines of an input."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from repairer.oracle.shapes.base import Random, Rejected, Shape


class Relation:
    """A relation between the fields of a record."""

    def impose(self, record: Any, random: Random) -> Any:
        return record

    def holds(self, record: Any) -> bool:
        """False only where a relation that every example keeps is broken."""
        return True


@dataclass(frozen=True)
class Record(Shape):
    types: tuple[type, ...]
    fields: tuple[Shape, ...]
    relations: tuple[Relation, ...] = ()

    def draw(self, random: Random) -> Any:
        return self.constrain(
            random.pick(self.types)(field.draw(random) for field in self.fields), random
        )

    def mutate(self, value: Any, random: Random) -> Any:
        if not self.fields:
            return value
        parts = list(value)
        at = random.between(0, len(parts) - 1)
        field = self.fields[at]
        parts[at] = field.draw(random) if random.chance(20) else field.mutate(parts[at], random)
        return self.constrain(type(value)(parts), random)

    def constrain(self, value: Any, random: Random) -> Any:
        for relation in self.relations:
            value = relation.impose(value, random)
        if not all(relation.holds(value) for relation in self.relations):
            raise Rejected
        return value


@dataclass(frozen=True)
class Keyed(Shape):
    """A dict whose keys are always the same."""

    keys: tuple[Any, ...]
    record: Shape

    def draw(self, random: Random) -> Any:
        return dict(zip(self.keys, self.record.draw(random), strict=True))

    def mutate(self, value: Any, random: Random) -> Any:
        mutated = self.record.mutate(tuple(value[key] for key in self.keys), random)
        return dict(zip(self.keys, mutated, strict=True))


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
