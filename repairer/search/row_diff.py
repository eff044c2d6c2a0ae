"""A patched program beside the student's, as rows of tokens."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from repairer.source.alignment import Row, code_rows, continued_rows, differences

_NEAR = 22  # tokens between two places that may stand for each other
_LONGEST_RUN = 3
_SLACK = 3  # tokens such as brackets and line ends, which match by chance


class Outline:
    """A text's rows of code, and the runs of whole statements among them."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.rows = code_rows(source)
        self.first_token = [0, *accumulate(len(row.words) + 1 for row in self.rows)]
        self._runs: dict[int, list[int]] = {}
        self.words = [word for row in self.rows for word in (*row.words, "\n")]

    @cached_property
    def continued(self) -> frozenset[int]:
        return continued_rows(self.rows)

    def after(self, index: int) -> int:
        """The row after this one and all that is indented under it, or continues it."""
        stop, width = index + 1, self.rows[index].width
        inside = frozenset() if index in self.continued else self.continued
        while stop < len(self.rows) and (self.rows[stop].width > width or stop in inside):
            stop += 1
        return stop

    @cached_property
    def definitions(self) -> dict[str, range]:
        """The rows of each class and function, with its decorators, by qualified name."""
        found: dict[str, range] = {}
        around: list[tuple[str, int]] = []
        for index, row in enumerate(self.rows):
            words = row.words[row.words[0] == "async" :]
            if words[0:1] in (("def",), ("class",)) and words[1:]:
                first = index
                while first and self.rows[first - 1].words[0] == "@":
                    first -= 1
                around = [(name, stop) for name, stop in around if stop > index]
                around.append((words[1], self.after(index)))
                name = ".".join(name for name, _ in around)
                found[name + ".setter" * (name in found)] = range(first, around[-1][1])
        return found

    def runs(self, first: int) -> list[int]:
        """Where runs from this row may stop: after a few statements, or at the block's end."""
        if first not in self._runs:
            self._runs[first] = self._find_runs(first)
        return self._runs[first]

    def _find_runs(self, first: int) -> list[int]:
        stops = [self.after(first)]
        while stops[-1] < len(self.rows) and self.rows[stops[-1]].width == self.rows[first].width:
            stops.append(self.after(stops[-1]))
        return list(dict.fromkeys(stops[:_LONGEST_RUN] + stops[-2:]))

    def span(self, first: int, stop: int) -> tuple[int, int]:
        if first < stop:
            return self.rows[first].start, self.rows[stop - 1].end
        position = self.rows[first - 1].end if first else 0
        return position, position

    def shifted(self, first: int, stop: int, indent: str) -> str:
        """A run of rows, moved sideways to start at `indent`."""
        margin = len(self.rows[first].indent) if first < stop else 0
        chosen = self.rows[first:stop]
        return "".join(indent + row.indent[margin:] + row.code + "\n" for row in chosen)

    def statements_before(self, index: int) -> Iterator[Row]:
        """The first row of each, nearest first."""
        return (self.rows[at] for at in reversed(range(index)) if at not in self.continued)

    def enclosing(self, index: int, width: int) -> tuple[str, ...]:
        """The keywords of the blocks that hold a statement of this width, put before this row."""
        found = []
        for row in self.statements_before(index):
            if not width:
                break
            if row.width < width:
                found.append("if" if row.words[0] in ("elif", "else") else row.words[0])
                width = row.width
        return tuple(found)

    def indents_before(self, index: int) -> list[str]:
        """The levels at which a statement could go in before this row."""
        floor = self.rows[index].width if index < len(self.rows) else 0
        found = [self.rows[index].indent if index < len(self.rows) else ""]
        ceiling = float("inf")
        for row in () if index in self.continued else self.statements_before(index):
            if row.width <= floor:
                break
            if row.width < ceiling:
                found.append(row.indent)
                ceiling = row.width
        return found


class Comparison:
    """The patched program beside the student's."""

    def __init__(self, patched: str, student: Outline, settled: frozenset[str]) -> None:
        """The functions named in `settled` are left as they are."""
        self._settled = settled
        self.patched = Outline(patched)
        self.student = student
        self._opcodes = Levenshtein.opcodes(self.patched.words, student.words)

    @cached_property
    def _across(self) -> list[int]:
        """For each token of the patch, the student's token in its place."""
        found: list[int] = []
        for op in self._opcodes:
            last = max(op.dest_end - 1, op.dest_start)
            found += [min(op.dest_start + i, last) for i in range(op.src_end - op.src_start)]
        return [*found, len(self.student.words)]

    def near(self, index: int) -> range:
        """The student's rows that may stand where this row of the patch does."""
        token = self.patched.first_token[index]
        low, high = self._across[token - 1] if token else 0, self._across[token]
        starts = self.student.first_token
        return range(bisect_left(starts, low - _NEAR), bisect_left(starts, high + _NEAR))

    @cached_property
    def changed(self) -> list[int]:
        """The rows of the patch at or beside a difference. The last index is its end."""
        gaps = differences(self.patched.rows, self.student.rows)
        spans = (range(max(own.start - 1, 0), own.stop + 1) for own, _ in gaps)
        definitions = self.patched.definitions.items()
        closed = {index for name, own in definitions if name in self._settled for index in own[1:]}
        return sorted({index for span in spans for index in span} - closed)

    @cached_property
    def _matches_before(self) -> tuple[list[int], list[int]]:
        """For each row of the patch, and of the student's: how many earlier tokens are shared."""
        blocks = self._opcodes.as_matching_blocks()
        mine = [block.a + step for block in blocks for step in range(block.size)]
        theirs = [block.b + step for block in blocks for step in range(block.size)]
        return (
            [bisect_left(mine, token) for token in self.patched.first_token],
            [bisect_left(theirs, token) for token in self.student.first_token],
        )

    def may_gain(self, first: int, end: int, start: int, stop: int) -> bool:
        """A cheap guess at whether the student's rows `start:stop` are nearer than `first:end`."""
        mine, theirs = self._matches_before
        shared = max(min(mine[end], theirs[stop]) - max(mine[first], theirs[start]), 0)
        my_matches, their_matches = mine[end] - mine[first], theirs[stop] - theirs[start]
        removed = self.patched.first_token[end] - self.patched.first_token[first]
        added = self.student.first_token[stop] - self.student.first_token[start]
        mended = max(removed - my_matches, added - their_matches)
        return mended > 0 and mended + _SLACK > my_matches + their_matches - 2 * shared

    @cached_property
    def changed_rows(self) -> list[int]:
        return [index for index in self.changed if index < len(self.patched.rows)]
