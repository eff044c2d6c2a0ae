"""A text's rows of code, and which row of one text stands for which of another.

Neither text need parse.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import Indel

from repairer.source.diffs import Change, changes
from repairer.source.tokens import (
    Token,
    indent_width,
    indentation,
    open_brackets,
    row_tokens,
    row_words,
    rows,
)

Pair = tuple[int, int]

_ALIKE = 0.5  # a row that keeps half of its text was edited, and any other was replaced
_MOST_PAIRS = 10_000  # a hundred changed rows on each side take about 30 ms to compare


@dataclass(frozen=True)
class Row:
    """A line that holds code. A long string or a backslash keeps its lines in one row."""

    line: int
    start: int
    text: str
    words: tuple[str, ...]
    width: int  # of its indentation

    @cached_property
    def tokens(self) -> list[Token]:
        """With their offsets in the whole text."""
        return row_tokens(self.text, self.start)

    @property
    def end(self) -> int:
        return self.start + len(self.text) + 1

    @property
    def indent(self) -> str:
        return indentation(self.text)

    @property
    def code(self) -> str:
        """Without its indentation and its comment."""
        return self.between(self.tokens[0].start, self.tokens[-1].end)

    def between(self, start: int, end: int) -> str:
        return self.text[start - self.start : end - self.start]


def code_rows(source: str) -> list[Row]:
    found = []
    line, start = 1, 0
    for text in rows(source):
        if words := row_words(text):
            found.append(Row(line, start, text, words, indent_width(text)))
        line, start = line + text.count("\n") + 1, start + len(text) + 1
    return found


class Statement(NamedTuple):
    """A simple statement or a header, however many rows it takes."""

    words: tuple[str, ...]
    width: int  # of its indentation


def logical_rows(source: str) -> Iterator[Statement]:
    pending: list[Statement] = []
    words: tuple[str, ...] = ()
    depth = 0
    for text in rows(source):
        if not (own := row_words(text)):
            continue
        pending.append(Statement(own, indent_width(text)))
        if words[-1:] == (",",) and own[0] in ")]}":
            words = words[:-1]  # a formatter's comma
        words, depth = words + own, depth + open_brackets(own)
        if depth <= 0 or own[-1] == ":":  # the second ends a bracket that was never closed
            yield Statement(words, pending[0].width)
            pending, words, depth = [], (), 0
    yield from pending


def continued_rows(found: Sequence[Row]) -> frozenset[int]:
    """Those that go on with a statement inside its brackets. None if the brackets do not match."""
    depths = list(accumulate(open_brackets(row.words) for row in found))
    if min(depths, default=0) < 0 or any(depths[-1:]):
        return frozenset()
    return frozenset(index + 1 for index, depth in enumerate(depths) if depth)


def differences(old: Sequence[Row], new: Sequence[Row], indents: bool = True) -> list[Change]:
    """The runs of rows that differ, by index. Comments and spacing do not count."""
    keys = ([" ".join((row.indent * indents, *row.words)) for row in side] for side in (old, new))
    return changes(*keys)


def written_lines(before: str, after: str) -> set[int]:
    """The lines of `after` on which a row starts that was added, moved or altered."""
    new = code_rows(after)
    gaps = differences(code_rows(before), new, indents=False)
    return {new[index].line for gap in gaps for index in gap.new}


def align(old: Sequence[Row], new: Sequence[Row]) -> list[Pair]:
    """Counterparts, in order: equal rows, then those that only moved sideways, then alike ones."""
    return list(_around(differences(old, new), old, new, _within_gap))


def _around(
    gaps: list[Change],
    old: Sequence[Row],
    new: Sequence[Row],
    within: Callable[[Sequence[Row], Sequence[Row]], list[Pair]],
) -> Iterator[Pair]:
    i = j = 0
    for gone, come in gaps:
        yield from zip(range(i, gone.start), range(j, come.start), strict=True)
        inner = within(old[gone.start : gone.stop], new[come.start : come.stop])
        yield from ((gone[a], come[b]) for a, b in inner)
        i, j = gone.stop, come.stop
    yield from zip(range(i, len(old)), range(j, len(new)), strict=True)


def _within_gap(old: Sequence[Row], new: Sequence[Row]) -> list[Pair]:
    if [row.indent for row in old] == [row.indent for row in new]:
        # Each row was changed where it stands, however little the two have in common.
        return [(index, index) for index in range(len(old))]
    return list(_around(differences(old, new, indents=False), old, new, _most_alike))


def _most_alike(old: Sequence[Row], new: Sequence[Row]) -> list[Pair]:
    if len(old) * len(new) > _MOST_PAIRS:
        return []
    scores = {(i, j): _likeness(a, b) for i, a in enumerate(old) for j, b in enumerate(new)}
    chosen: list[Pair] = []
    for i, j in sorted(scores, key=lambda pair: -scores[pair]):
        if scores[i, j] >= _ALIKE and all((i - a) * (j - b) > 0 for a, b in chosen):
            chosen.append((i, j))
    return sorted(chosen)


def _likeness(old: Row, new: Row) -> float:
    """Characters count too, since a lost quote changes every token after it."""
    alike = max(
        Indel.normalized_similarity(old.words, new.words),
        Indel.normalized_similarity(old.code, new.code),
    )
    same_start = old.words[0] == new.words[0] and old.indent == new.indent
    return max(alike, _ALIKE) if same_start else alike


def changed_lines(before: str, after: str) -> frozenset[int]:
    """The lines of `before` that are altered or deleted, or next to which code is added."""
    old = code_rows(before)
    lines: set[int] = set()
    for gone, _ in differences(old, code_rows(after)):
        beside = old[max(gone.start - 1, 0) : gone.start + 1]
        lines.update(row.line for row in (old[gone.start : gone.stop] or beside))
    return frozenset(lines)
