"""Relations among the numbers on standard input that every test keeps.

The shapes draw each value within its own range, and impose only the commonest relations. An input
that breaks another may be one that the task excludes, such as an index past `N`.
"""

import itertools
import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_INTEGER = re.compile(r"-?\d{1,100}")
_FEWEST_EXAMPLES = 3  # fewer keep nearly any relation by chance
_WIDEST = 4  # a longer line is a list, whose positions mean nothing

Fact = tuple[object, ...]


@dataclass(frozen=True)
class Invariants:
    facts: frozenset[Fact] = frozenset()  # true of every example to which they apply
    largest: tuple[int, ...] = ()  # size of any number below the header, then of each in it

    @classmethod
    def of(cls, examples: Sequence[str]) -> "Invariants":
        """There are none for one number, or for text."""
        tables = [table for text in examples if (table := _table(text))]
        if len(tables) < max(_FEWEST_EXAMPLES, len(examples)):
            return cls()
        if all(sum(map(len, table)) == 1 for table in tables):
            return cls()
        votes: dict[Fact, list[bool]] = {}
        for table in tables:
            for fact, is_true in _facts(table):
                votes.setdefault(fact, []).append(is_true)
        facts = (f for f, found in votes.items() if all(found) and len(found) >= _FEWEST_EXAMPLES)
        return cls(frozenset(facts), tuple(map(max, zip(*map(_sizes, tables), strict=False))))

    def hold_for(self, text: str) -> bool:
        table = _table(text) if self.facts else None
        if not table:
            return True
        if len(table) > 1 and any(map(operator.gt, _sizes(table), self.largest)):
            return False
        return all(true or fact not in self.facts for fact, true in _facts(table))


Row = list[int | str]


def _table(text: str) -> list[Row] | None:
    """None unless it starts with a line of whole numbers, as a header does."""
    rows: list[Row] = [
        [int(word) if _INTEGER.fullmatch(word) else word for word in line.split()]
        for line in text.split("\n")
    ]
    return rows if rows[0] and all(isinstance(cell, int) for cell in rows[0]) else None


def _facts(table: list[Row]) -> Iterator[tuple[Fact, bool]]:
    """Each relation that can be asked of this input, and its answer."""
    header = _numbers(table[0])[:_WIDEST] if len(table[0]) <= _WIDEST else []
    for (a, one), (b, other) in itertools.permutations(enumerate(header), 2):
        yield ("at most", a, b), one <= other
        yield ("unequal", a, b), one != other
    for a, number in enumerate(header):
        yield ("several", a), number > 1
    body = table[1:]
    parts: dict[object, list[Row]] = {"all": body, "first": body[:1], "rest": body[1:]}
    parts |= {"last": body[-1:], "third on": body[2:], "odd": body[::2], "even": body[1::2]}
    for name, rows in parts.items():
        if rows:
            yield from (((name, *fact), true) for fact, true in _row_facts(rows, header))


def _row_facts(rows: list[Row], header: list[int]) -> Iterator[tuple[Fact, bool]]:
    numbers = [_numbers(row) for row in rows]
    yield ("counted",), all(row[:1] == [len(row) - 1] for row in rows)
    yield ("counted second",), all(row[1:2] == [len(row) - 2] for row in rows)
    for a, number in enumerate(header):
        yield ("width", a), all(len(row) == number for row in rows)
        yield ("characters", a), all(len("".join(map(str, row))) == number for row in rows)
        yield ("height", a), len(rows) == number
    if not any(numbers):
        return
    if any(len(row) > 1 for row in numbers):
        yield ("distinct in row",), all(len(set(row)) == len(row) for row in numbers)
        yield ("distinct ends",), all(len(set(row[:2])) == len(row[:2]) for row in numbers)
        yield ("sorted",), all(row == sorted(row) for row in numbers)
    if len(rows) > 1:
        yield ("distinct rows",), len({tuple(row[:2]) for row in numbers}) == len(rows)
    columns: dict[object, list[int]] = {"any": list(itertools.chain(*numbers))}
    columns |= {at: [row[at] for row in numbers if len(row) > at] for at in (0, 1)}
    for name, column in columns.items():
        for a, number in enumerate(header if column else ()):
            yield ("within", name, a), max(column) <= number
            yield ("within its square", name, a), max(column) <= number * number


def _numbers(row: Row) -> list[int]:
    return [cell for cell in row if isinstance(cell, int)]


def _sizes(table: list[Row]) -> list[int]:
    below = [abs(number) for row in table[1:] for number in _numbers(row)]
    return [max(below, default=0), *map(abs, _numbers(table[0]))]
