"""Numbers with the examples' sign, size and precision."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from repairer.oracle.shapes.base import Category, Context, Random, Shape

# Where everyday quantities end: digits, months, hours, days, minutes, marks, bytes, degrees.
_NATURAL_LIMITS = (9, 10, 12, 20, 23, 31, 59, 100, 255, 360, 1000)
_MOST_PLACES = 4


@dataclass(frozen=True)
class Number(Shape):
    low: int | float
    high: int | float
    seen: tuple[int | float, ...]
    boundaries: tuple[int | float, ...]
    places: int  # 0 for integers
    always_float: bool
    zeros: int  # how often to give zero outright, in per cent

    def draw(self, random: Random) -> int | float:
        if random.chance(self.zeros):
            return self.clamp(0)
        way = random.between(0, 9)
        if way < 3:
            value = self.clamp(0) + random.between(-9 if self.low < 0 else 0, 9)
        elif way < 5:
            value = random.between(int(min(self.seen)), int(max(self.seen)))
        elif way < 7:
            value = self._of_any_magnitude(random)
        elif way < 8:
            value = random.pick(self.seen) + random.pick((0, 1, -1))
        else:
            return self.clamp(
                random.pick(self.boundaries) + random.pick((0, 0, 1, -1)) * self._step(random)
            )
        if self.places and random.chance(60):
            value += random.between(0, 10**self.places) / 10**self.places
        return self.clamp(value)

    def mutate(self, value: int | float, random: Random) -> int | float:
        way = random.between(0, 5)
        if way < 3:
            return self.clamp(value + random.pick((1, -1, 2, -2)) * self._step(random))
        if way < 5 and isinstance(value, int):
            digits = str(abs(value))
            rearranged = digits[::-1], digits + digits[-2::-1], "".join(random.shuffled(digits))
            changed = random.pick(
                (*map(int, rearranged), -value, value * 10, value // 10, value * 2)
            )
            if self.low <= changed <= self.high:
                return self.clamp(changed)
        return self.draw(random)

    def clamp(self, value: int | float) -> int | float:
        value = max(self.low, min(self.high, value))
        if self.always_float or (self.places and isinstance(value, float)):
            return round(float(value), self.places) + 0.0  # adding zero turns -0.0 into 0.0
        return int(value)

    def _step(self, random: Random) -> int | float:
        return 1 / 10**self.places if self.places and random.chance(50) else 1

    def _of_any_magnitude(self, random: Random) -> int:
        negative = self.high <= 0 or (self.low < 0 and random.chance(40))
        least, most = (-self.high, -self.low) if negative else (self.low, self.high)
        least, most = max(0, int(least)), int(most)
        digits = random.between(len(str(least)), len(str(most)))
        size = random.between(max(least, 10 ** (digits - 1)), min(most, 10**digits - 1))
        return -size if negative else size


def infer_number(values: Sequence[int | float], context: Context) -> Shape:
    seen = tuple(dict.fromkeys(value for value in values if abs(value) < math.inf))
    if not seen or (len(seen) == 1 and len(values) > 2):
        return Category(seen or tuple(values))
    floats = [value for value in values if isinstance(value, float)]
    places = max((_places(value) for value in floats), default=0)
    low, high = _bounds(seen, len(values), places)
    zeros = 6 if low <= 0 <= high else 0
    if context.edge == "zero" and 0 < low <= 1:
        low, zeros = 0, 40
    elif context.edge == "negative" and 0 <= low <= 1:
        low = -high
    elif context.edge == "larger" and 0 < high <= 10:
        high *= 3
    # The statement does not say whose a range is, so it is the tightest that fits the examples.
    fitting = [one for one in context.ranges if one[0] <= min(seen) and max(seen) <= one[1]]
    least, most = min(fitting, key=lambda one: one[1] - one[0], default=(low, high))
    low, high = max(low, least), min(high, most)
    stated = [end for end in (least, most) if fitting and low <= end <= high]
    constants = stated + [number for number in context.numbers if low <= number <= high]
    # A limit that we guessed is no boundary of the task, so only zero's side counts as one.
    edges = [max(low, min(high, 0)), min(seen), max(seen)]
    boundaries = (*edges, edges[0], *constants)
    return Number(low, high, seen, boundaries, places, len(floats) == len(values), zeros)


def _places(value: float) -> int:
    return max(1, len(f"{value:.{_MOST_PLACES}f}".rstrip("0").partition(".")[2]))


def _bounds(seen: Sequence[int | float], samples: int, places: int) -> tuple[float, float]:
    least, most = min(seen), max(seen)
    smallest = 1 / 10**places if places else 1
    if least < 0:
        return -_limit_above(-least), _limit_above(most) if most > 0 else -smallest if most else 0
    if (places and most <= 1) or (most <= 4 and samples >= 5):  # a fraction, or a menu's choice
        return min(least, smallest), max(most, 1)
    digits = len(str(int(least)))
    codes = len(seen) >= 4 and 3 <= digits == len(str(int(most)))
    if codes or 1800 <= least < most <= 2100:  # or years
        return 10 ** (digits - 1), min(10**digits - 1, _limit_above(most))
    return min(least, smallest), _limit_above(most)


def _limit_above(size: int | float) -> int:
    return next((limit for limit in _NATURAL_LIMITS if limit >= size), int(size) * 5 // 4)
