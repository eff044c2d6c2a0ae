"""What every shape has in common."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_args

T = TypeVar("T")

# A step outside what every example keeps. Only the agreement of peers can show one to be safe.
Liberty = Literal["ties", "unsorted", "empty", "zero", "negative", "larger", "absent"]
LIBERTIES: tuple[Liberty, ...] = get_args(Liberty)


@dataclass(frozen=True)
class Context:
    """What inference knows besides the examples."""

    numbers: tuple[int | float, ...] = ()  # the reference's constants: likely boundaries
    words: frozenset[str] = frozenset()  # its strings, in lower case: likely categories
    predicate: bool = False  # the answer is always a yes or a no
    liberty: Liberty | None = None


class Misfit(Exception):
    """This draw cannot be made to keep the examples' invariants, so it is thrown away."""


class Dice:
    """Every random choice, built on one that either hypothesis or a seeded generator makes."""

    def __init__(self, below: Callable[[int], int]) -> None:
        self._below = below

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

    def draw(self, dice: Dice) -> Any:
        raise NotImplementedError

    def nudge(self, value: Any, dice: Dice) -> Any:
        """A value of this shape that differs a little from the given one."""
        return self.draw(dice)

    def settle(self, value: Any, dice: Dice) -> Any:
        """The value, with the invariants between its parts restored."""
        return value


@dataclass(frozen=True)
class Category(Shape):
    values: tuple[Any, ...]

    def draw(self, dice: Dice) -> Any:
        return dice.pick(self.values)


@dataclass(frozen=True)
class OneOf(Shape):
    """Values of several kinds, each with a shape of its own."""

    kind_of: Callable[[Any], object]
    variants: dict[object, Shape]
    seen: tuple[object, ...]  # the kind of each example, so that rare kinds stay rare

    def draw(self, dice: Dice) -> Any:
        return self.variants[dice.pick(self.seen)].draw(dice)

    def nudge(self, value: Any, dice: Dice) -> Any:
        variant = self.variants.get(self.kind_of(value))
        return self.draw(dice) if variant is None or dice.chance(15) else variant.nudge(value, dice)


def distinct(values: Iterable[T]) -> list[T]:
    """In order of first appearance, whether or not they can be hashed."""
    return list({repr(value): value for value in values}.values())


def is_number(value: object) -> bool:
    return type(value) in (int, float)
