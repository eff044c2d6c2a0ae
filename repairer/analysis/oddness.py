"""How much odder a patch leaves a program, from counts of token shapes in correct programs.

A rare shape is not odd: most real fixes write one. A shape is odd when its parts are common and
people still do not put them together, as in `- 0` or `+= x ,`. `bench/naturalness.py` counts them.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from importlib.resources import files

from repairer.analysis.token_shapes import Shape, shapes, statements

# A shape may be 11 times rarer than its parts predict for nothing. Past that, 1 real fix in 30
# pays anything.
FREE_BITS = 3.5
TOKENS_PER_BIT = 4  # so `xs += x,` loses to any plain patch of up to about 15 more tokens
_MOST_SEEN = 12  # a shape that so many statements have is an idiom, whatever its parts predict
_MOST_PEERS = 40  # more add few shapes, and each takes a third of a millisecond
_FEWEST_PEERS = 3  # one or two may have a quirk, which the class was not taught


class ShapeCounts:
    """How many statements have each run of one to four tokens.

    A run's tokens are joined with spaces, since making tuples of them trebles the time to load.
    """

    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts = counts
        self._total = sum(count for shape, count in counts.items() if " " not in shape)
        self.odd_shapes = lru_cache(maxsize=8192)(self._odd_shapes)

    def _count(self, shape: Shape, default: int) -> int:
        return self.counts.get(" ".join(shape), default)

    def expected(self, shape: Shape) -> float:
        """Its count, if its first and last tokens had nothing to do with each other."""
        count = self._count
        middle = count(shape[1:-1], 1) if len(shape) > 2 else self._total
        return count(shape[:-1], 0) * count(shape[1:], 0) / middle

    def _odd_shapes(self, statement: Shape) -> list[tuple[Shape, float]]:
        found = []
        for shape in (whole[at:] for whole in shapes(statement) for at in range(len(whole) - 1)):
            seen = self._count(shape, 0)
            bits = math.log2((self.expected(shape) + 1) / (seen + 1)) - FREE_BITS
            if seen <= _MOST_SEEN and bits > 0:
                found.append((shape, bits))
        return found


@cache
def _bundled() -> ShapeCounts:
    lines = (files(__package__) / "shape_counts.txt").read_text("utf-8").splitlines()
    rows = (line.split(" ", 1) for line in lines[1:])  # the first is a note
    return ShapeCounts({shape: int(count) for count, shape in rows})


class Oddness:
    """What the student or the reference wrote, or several peers did, is never odd in a patch."""

    def __init__(
        self,
        student: str,
        reference: str = "",
        peers: Sequence[str] = (),
        counts: ShapeCounts | None = None,
    ) -> None:
        self._own = frozenset(statements(student))
        self._trusted, self._peers = (student, reference), peers[:_MOST_PEERS]
        self._counts = counts

    def of(self, patched: str) -> float:
        """In tokens: how much larger a plain patch may be, and still be the better one."""
        counts = self._counts or _bundled()
        written = set(statements(patched)) - self._own
        return TOKENS_PER_BIT * sum(self._worst(counts.odd_shapes(one)) for one in sorted(written))

    def _worst(self, odd: Iterable[tuple[Shape, float]]) -> float:
        return max((bits for shape, bits in odd if shape not in self._familiar), default=0)

    @cached_property
    def _familiar(self) -> frozenset[Shape]:
        users = Counter(shape for peer in self._peers for shape in self._odd_in(peer))
        common = frozenset(shape for shape, count in users.items() if count >= _FEWEST_PEERS)
        return common.union(*map(self._odd_in, self._trusted))

    def _odd_in(self, source: str) -> set[Shape]:
        counts = self._counts or _bundled()
        return {shape for one in statements(source) for shape, _ in counts.odd_shapes(one)}
