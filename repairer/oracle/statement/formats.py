"""An input format as contest tasks draw it: `N M`, then `A_1 ... A_N`, then a column of rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from repairer.oracle.statement.notation import (
    Index,
    Unknown,
    Unreadable,
    Values,
    bracketed,
    evaluate,
    term,
)

_VARIABLE = re.compile(r"([A-Za-z]+)(?:\[((?:[^\[\]]|\[[^\[\]]*\])*)\])?")
_ITEM = re.compile(rf"\.\.\.|{_VARIABLE.pattern}")
_HEADING = re.compile(r"\W*input\b", re.IGNORECASE)
_LONGEST_NAME = 2  # letters, with no subscript. A longer word is prose
_MOST_VALUES = 20_000


class Variable(NamedTuple):
    name: str
    subscripts: tuple[str, ...] = ()


class Run(NamedTuple):
    """One variable, or those of a line whose last index counts from `first` to `last`."""

    variable: Variable
    first: str | None = None
    last: str = ""
    joined: bool = False  # characters, with nothing between them


class Rows(NamedTuple):
    """Lines that come once for each `i`."""

    lines: tuple[tuple[Run, ...], ...]
    first: str = "1"
    last: str = "1"


Cell = tuple[str, Index]


@dataclass(frozen=True)
class Format:
    blocks: tuple[Rows, ...]
    names: frozenset[str]

    @property
    def runs(self) -> list[Run]:
        return [run for rows in self.blocks for line in rows.lines for run in line]

    @property
    def sizes(self) -> frozenset[str]:
        """The variables that say how many values follow."""
        counts = [rows.last for rows in self.blocks] + [run.last for run in self.runs]
        return self.names & set(re.findall(r"[A-Za-z]+", " ".join(counts)))

    def words(self, values: Values) -> Iterator[tuple[list[Cell], bool] | None]:
        """The cells of each word in turn and whether they are joined, with None at a line's end.

        It is lazy, so that the caller can fill in the values on which later counts depend.
        """
        for rows in self.blocks:
            for row in self._span(rows.first, rows.last, values, {}):
                for line in rows.lines:
                    for run in line:
                        cells = self._cells(run, values, {"i": row})
                        yield from [(cells, True)] if run.joined else (([c], False) for c in cells)
                    yield None

    def read(self, text: str) -> Values | None:
        """Each value as text or, for a count, a number. None where the text has another format."""
        values: Values = {name: {} for name in self.names}
        words = iter(text.split())
        sizes = self.sizes
        try:
            for cells, joined in filter(None, self.words(values)):
                word = next(words, None)
                if word is None:
                    return None
                for (name, index), part in zip(cells, word if joined else [word], strict=True):
                    values[name][index] = int(part) if name in sizes else part
        except (ValueError, Unknown, Unreadable):
            return None
        return values if next(words, None) is None else None

    def write(self, values: Values) -> str:
        lines: list[list[str]] = [[]]
        for word in self.words(values):
            if word is None:
                lines.append([])
            else:
                lines[-1].append("".join(str(values[name][index]) for name, index in word[0]))
        return "\n".join(map(" ".join, lines))

    def _cells(self, run: Run, values: Values, at: dict[str, int]) -> list[Cell]:
        name, index = run.variable
        known = tuple(self._value(text, values, at) for text in index)
        if run.first is None:
            return [(name, known)]
        return [(name, (*known, n)) for n in self._span(run.first, run.last, values, at)]

    def _span(self, first: str, last: str, values: Values, at: dict[str, int]) -> range:
        low, high = self._value(first, values, at), self._value(last, values, at)
        if type(low) is not int or type(high) is not int or high - low > _MOST_VALUES:
            raise Unreadable
        return range(low, high + 1)

    def _value(self, text: str, values: Values, at: dict[str, int]) -> Any:
        return evaluate(term(text, self.names), values, at)


def find_format(statement: str) -> Format | None:
    """The first lines of nothing but variables, after a line that starts with "Input"."""
    lines = [bracketed(line).strip() for line in statement.split("\n") if line.strip()]
    start = next((n for n, line in enumerate(lines) if _HEADING.match(line)), len(lines))
    drawn = next((list(g) for is_drawn, g in groupby(lines[start:], _is_drawn) if is_drawn), [])
    try:
        blocks = tuple(_blocks([None if line == "..." else _runs(line) for line in drawn]))
    except Unreadable:
        return None
    names = frozenset(run.variable.name for rows in blocks for line in rows.lines for run in line)
    return Format(blocks, names) if blocks and "i" not in names else None


def split_at_commas(text: str) -> list[str]:
    """But for those within brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


def _is_drawn(line: str) -> bool:
    items = list(_ITEM.finditer(line))
    words = (item[1] for item in items if item[1] and not item[2])
    return not _ITEM.sub("", line).strip() and all(len(word) <= _LONGEST_NAME for word in words)


def _runs(line: str) -> tuple[Run, ...]:
    runs: list[Run] = []
    is_open = False
    for item in _ITEM.finditer(line):
        if item[0] == "...":
            is_open = True
            continue
        variable = Variable(item[1], tuple(split_at_commas(item[2])) if item[2] else ())
        if not is_open:
            runs.append(Run(variable))
            continue
        family = Variable(variable.name, variable.subscripts[:-1])
        heads = [r for r in runs if r.variable.subscripts and r.variable.name == family.name]
        if (
            not heads
            or runs[-len(heads) :] != heads
            or heads[0].variable.subscripts[:-1] != family.subscripts
        ):
            raise Unreadable
        is_joined = f"]{family.name}[" in line or "]..." + family.name in line
        first, last = heads[0].variable.subscripts[-1], variable.subscripts[-1]
        runs[-len(heads) :] = [Run(family, first, last, is_joined)]
        is_open = False
    return tuple(runs)


def _row_of(line: tuple[Run, ...] | None) -> str | None:
    rows = {run.variable.subscripts[0] if run.variable.subscripts else None for run in line or ()}
    return rows.pop() if len(rows) == 1 else None


def _blocks(lines: list[tuple[Run, ...] | None]) -> Iterator[Rows]:
    """None is a line of dots. The last row after it shows the lines of each, and their number."""
    if None not in lines:
        yield from (Rows((line,)) for line in lines if line)
        return
    dots = lines.index(None)
    before, after = [line for line in lines[:dots] if line], lines[dots + 1 :]
    last = _row_of(after[0]) if after else None
    if last is None or not before:
        raise Unreadable
    shown = _names(before[-1])
    height = next((n for n, line in enumerate(after, 1) if line and _names(line) == shown), 0)
    model = [line for line in after[:height] if line]
    start = next(
        (n for n, line in enumerate(before) if model and _names(line) == _names(model[0])), None
    )
    if start is None or (first := _row_of(before[start])) is None:
        raise Unreadable
    yield from (Rows((line,)) for line in before[:start])
    pairs = zip(before[start:], model, strict=False)
    yield Rows(tuple(_for_any_row(one, other, last) for one, other in pairs), first, last)
    yield from _blocks(after[height:])


def _names(line: tuple[Run, ...]) -> list[str]:
    return [run.variable.name for run in line]


def _for_any_row(first: tuple[Run, ...], last: tuple[Run, ...], row: str) -> tuple[Run, ...]:
    """What differs between the first row and the last is the row's number."""

    def general(one: str, other: str) -> str:
        return other if one == other else other.replace(row, "i")

    if _names(first) != _names(last) or any(
        a.first != b.first for a, b in zip(first, last, strict=True)
    ):
        raise Unreadable
    return tuple(
        b._replace(
            variable=Variable(b.variable.name, ("i", *b.variable.subscripts[1:])),
            last=general(a.last, b.last),
        )
        for a, b in zip(first, last, strict=True)
    )
