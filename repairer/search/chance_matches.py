"""Telling a simpler patch from one that only matches more of the student's tokens by chance.

Each such token saves a little, and splices two unlike programs into one that nobody would write.
A few tests seldom notice what that breaks.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from repairer.source.alignment import Statement, logical_rows
from repairer.source.diffs import changes
from repairer.source.tokens import without_punctuation

_ALIKE = 0.5  # of their words: `total = 0` is still a counterpart of `total = 1`
_SHIFTED = 0.5  # tokens, for a statement at another depth
_NEW_PASSAGE = 12  # tokens: two statements, which no longer mend the student's but replace them
_MOST_PAIRS = 2_500  # fifty statements on each side take up to 15 ms to pair


class _Size(NamedTuple):
    """Of a change, in tokens. A statement is edited from one like it, or else counts whole."""

    total: float
    written: float  # the same, if deleting is free where new statements take the place


class StatementRuler:
    def __init__(self, original: str) -> None:
        self._own = tuple(logical_rows(original))
        self._changes = lru_cache(maxsize=2)(self._measure)  # a patch, and each of its forms

    def is_simpler(self, form: str, patch: str) -> bool:
        """In a new passage, the student's statements come back only in the place of others."""
        old, new = self._changes(patch), self._changes(form)
        before, after = _sum((old - new).elements()), _sum((new - old).elements())
        is_filler = _NEW_PASSAGE < before.written <= after.written
        return after.total < before.total and not is_filler

    def _measure(self, source: str) -> Counter[_Size]:
        own, other = self._own, tuple(logical_rows(source))
        gaps = changes(own, other)
        return Counter(_size(own[a.start : a.stop], other[b.start : b.stop]) for a, b in gaps)


def _sum(sizes: Iterable[_Size]) -> _Size:
    return _Size(*map(sum, zip(_Size(0, 0), *sizes, strict=True)))


@lru_cache(maxsize=1024)
def _size(old: Sequence[Statement], new: Sequence[Statement]) -> _Size:
    if len(old) * len(new) > _MOST_PAIRS:
        tokens = Levenshtein.distance(*([w for s in side for w in s.words] for side in (old, new)))
        return _Size(tokens, tokens)
    pairs = _best_pairs(old, new)
    edited = sum(_edited(old[i], new[j]) for i, j in pairs.items())
    added = sum(_length(one) for j, one in enumerate(new) if j not in pairs.values())
    deleted = [one for i, one in enumerate(old) if i not in pairs]
    # A check is worth having back anywhere, and so is what lies outside the new code's block.
    margin = min((one.width for one in new), default=0)
    missed = (one for one in deleted if one.words[0] == "raise" or one.width < margin)
    written = edited + added
    return _Size(written + sum(map(_length, deleted)), written + sum(map(_length, missed)))


def _best_pairs(old: Sequence[Statement], new: Sequence[Statement]) -> dict[int, int]:
    """Alike statements in the same order, chosen to save the most tokens."""
    chains: list[tuple[float, dict[int, int]]] = [(0, {})] * (len(new) + 1)  # within `new[:j]`
    words = [without_punctuation(one.words) for one in new]
    for i, gone in enumerate(old):
        alike = process.extract(
            without_punctuation(gone.words),
            words,
            scorer=Indel.normalized_similarity,
            score_cutoff=_ALIKE,
            limit=None,
        )
        for j in sorted((j for _, _, j in alike), reverse=True):
            saved, pairs = chains[j]
            saved += _length(gone) + _length(new[j]) - _edited(gone, new[j])
            chain = saved, pairs | {i: j}
            chains[j + 1 :] = (chain if saved > best[0] else best for best in chains[j + 1 :])
    return chains[-1][1]


def _length(statement: Statement) -> int:
    return len(statement.words) + 1


def _edited(old: Statement, new: Statement) -> float:
    return Levenshtein.distance(old.words, new.words) + _SHIFTED * (old.width != new.width)
