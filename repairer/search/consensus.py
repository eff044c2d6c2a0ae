"""A line that correct programs have too is seldom the fault, so its edits are tried later."""

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from rapidfuzz.distance import Postfix, Prefix

from repairer.analysis.names import RESERVED
from repairer.core.search import Candidate, Lead
from repairer.source.tokens import row_words

_MOST_PROGRAMS = 60  # more change the shares little, and each takes half a millisecond
# How much likelier a repair is to change a line that no correct program has than one that all
# have. It was 7 to 14 on functions, contest programs and coursework.
_ODDS = 9
_MOST_COST = 1.5  # so that a common slip in such a line still comes before the long shots


class Consensus:
    """Lines are compared whatever their variables are called, and each counts as often as used."""

    def __init__(self, programs: tuple[str, ...]) -> None:
        sample = programs[:_MOST_PROGRAMS]
        counts = (Counter(_shapes(program)).items() for program in sample)
        having = Counter((shape, k) for own in counts for shape, n in own for k in range(n))
        self._weights = {  # for the kth line of each shape
            key: math.log(1 + (_ODDS - 1) * count / len(sample)) for key, count in having.items()
        }

    def reranked(self, lead: Lead, edits: Iterator[Candidate]) -> Iterator[Candidate]:
        """Cheapest first, each dearer by what it spoils. A line that crashed has no such credit."""
        if not self._weights:
            yield from edits
            return
        source, own = lead.source, Counter(_shapes(lead.source))
        failures = (o.failure for o in lead.verdict.outcomes if o.result == "raised")
        crashes = {failure.line for failure in failures if failure}
        crashed = {_shape(line) for n, line in enumerate(source.split("\n"), 1) if n in crashes}
        waiting: list[tuple[float, int, Candidate]] = []
        for order, edit in enumerate(edits):
            gone, come = _changed_shapes(source, edit.source)
            loss = self._loss(own, gone, come) if gone and crashed.isdisjoint(gone) else 0
            dearer = Candidate(edit.source, edit.origin, edit.cost + loss) if loss else edit
            heapq.heappush(waiting, (dearer.cost, order, dearer))
            while waiting and waiting[0][0] <= edit.cost:
                yield heapq.heappop(waiting)[2]
        yield from (edit for _, _, edit in sorted(waiting))

    def _loss(self, own: Counter[str], gone: list[str], come: list[str]) -> float:
        weight = self._weights.get
        lost = sum(weight((s, own[s] - 1 - gone[:at].count(s)), 0) for at, s in enumerate(gone))
        won = sum(weight((s, own[s] + come[:at].count(s)), 0) for at, s in enumerate(come))
        return min(max(lost - won, 0), _MOST_COST)


@lru_cache(maxsize=1)  # a batch has the same for every submission
def consensus_of(programs: tuple[str, ...]) -> Consensus:
    return Consensus(programs)


def _changed_shapes(before: str, after: str) -> tuple[list[str], list[str]]:
    """Those that go and those that come. One that only moves is neither."""
    start = before.rfind("\n", 0, Prefix.similarity(before, after)) + 1
    before, after = before[start:], after[start:]
    kept = before[len(before) - Postfix.similarity(before, after) :].partition("\n")[2]
    gone, come = _shapes(before.removesuffix(kept)), []
    for shape in _shapes(after.removesuffix(kept)):
        if shape in gone:
            gone.remove(shape)
        else:
            come.append(shape)
    return gone, come


def _shapes(text: str) -> list[str]:
    return list(filter(None, map(_shape, text.split("\n"))))


@lru_cache(maxsize=16384)
def _shape(line: str) -> str:
    """`self.size *= 2` is `_ *= 2`. The names of methods and built-ins stay."""
    words = row_words(line)
    found: list[str] = []
    for before, word, after in zip(("", *words), words, (*words[1:], ""), strict=False):
        is_variable = word.isidentifier() and word not in RESERVED and (before, after) != (".", "(")
        found.append("_" if is_variable else word.replace("'", '"'))
    return " ".join(found).replace(" . _", "")
