"""What every shape has in common."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random as Generator
from typing import Any, Literal, TypeVar, get_args

T = TypeVar("T")

# A step outside what every example keeps. It takes other evidence to show that one is fair.
Edge = Literal["ties", "unsorted", "empty", "zero", "negative", "larger", "absent", "blanks"]
EDGES: tuple[Edge, ...] = get_args(Edge)


@dataclass(frozen=True)
class Context:
    """What inference knows besides the examples."""

    numbers: tuple[int | float, ...] = ()  # the reference's constants: likely boundaries
    words: frozenset[str] = frozenset()  # its strings, in lower case: likely categories
    predicate: bool = False  # the answer is always a yes or a no
    positional: bool = False  # the answer may be a position in an argument
    edge: Edge | None = None
    ranges: tuple[tuple[float, float], ...] = ()  # that the statement gives, for some value
    excluded: frozenset[Edge] = frozenset()  # by the statement


class Rejected(Exception):
    """This draw cannot be made to keep the examples' invariants, so it is thrown away."""


class Random:
    """Every random choice, from one seed."""

    def __init__(self, seed: int) -> None:
        self._below = Generator(seed).randrange

    def between(self, low: int, high: int) -> int:
        return low if high <= low else low + self._below(high - low + 1)

    def chance(self, percent: int) -> bool:
        return percent > 0 and self._below(100) >= 100 - percent

    def pick(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        rest = list(items)
        return [rest.pop(self.between(0, len(rest) - 1)) for _ in range(len(rest))]


class Shape:
    """A family of values. No method changes a value that it is given."""

    @property
    def is_closed(self) -> bool:
        """Whether it has only the values that the examples show."""
        return False

    def draw(self, random: Random) -> Any:
        raise NotImplementedError

    def mutate(self, value: Any, random: Random) -> Any:
        """A value of this shape that differs a little from the given one."""
        return self.draw(random)

    def constrain(self, value: Any, random: Random) -> Any:
        """The value, with the invariants between its parts restored."""
        return value


@dataclass(frozen=True)
class Category(Shape):
    values: tuple[Any, ...]

    @property
    def is_closed(self) -> bool:
        return True

    def draw(self, random: Random) -> Any:
        return random.pick(self.values)


@dataclass(frozen=True)
class OneOf(Shape):
    """Values of several kinds, each with a shape of its own."""

    kind_of: Callable[[Any], object]
    variants: dict[object, Shape]
    seen: tuple[object, ...]  # the kind of each example, so that rare kinds stay rare

    def draw(self, random: Random) -> Any:
        return self.variants[random.pick(self.seen)].draw(random)

    def mutate(self, value: Any, random: Random) -> Any:
        variant = self.variants.get(self.kind_of(value))
        return (
            self.draw(random)
            if variant is None or random.chance(15)
            else variant.mutate(value, random)
        )


def distinct(values: Iterable[T]) -> list[T]:
    """In order of first appearance, whether or not they can be hashed."""
    return list({repr(value): value for value in values}.values())


def is_number(value: object) -> bool:
    return type(value) in (int, float)
