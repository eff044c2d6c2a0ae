"""The minimiser's finest pass: the student's own words, back within one row."""

import keyword
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product

from rapidfuzz.distance import Indel, Levenshtein

from repairer.search.row_diff import Comparison
from repairer.source.alignment import Row
from repairer.source.edits import Edit, combine
from repairer.source.tokens import Token, without_punctuation

MOST_HUNKS = 6  # of which sets are tried: 6 have 62
_MOST_RENAMINGS = 4  # rows that differ in more names than this are not one row renamed
_SAME_LINE = 0.4  # of their words: `total = 0` is still a counterpart of `total += n`


def words_back(pair: Comparison) -> Iterator[Edit]:
    """Within a row: some or all of the ways in which it differs from a row like it."""
    mine, theirs = (
        Counter(row.words for row in side.rows) for side in (pair.patched, pair.student)
    )
    lost = theirs - mine
    for index in pair.changed_rows:
        row = pair.patched.rows[index]
        others = [pair.student.rows[i] for i in pair.near(index) if i < len(pair.student.rows)]
        others.sort(key=lambda other: Indel.normalized_distance(row.words, other.words))
        if not others or others[0].words == row.words:
            continue
        nearly = (*_less_one_call(others[0], row), *_with_one_new_name(others[0], row))
        for code in (*(other.code for other in others[:4]), *nearly):
            yield Edit(row.tokens[0].start, row.tokens[-1].end, code)
        for other in others[:2]:
            if other.words not in lost or _likeness(row, other) < _SAME_LINE:
                continue  # a part of an unrelated row could only be noise
            hunks = list(_hunks(row, other))
            sizes = {1, 2, len(hunks) - 1} if len(hunks) <= MOST_HUNKS else {1}
            for size in sorted(sizes - {0, -1}):
                for chosen in combinations(hunks, size):
                    yield combine(pair.patched.source, chosen)
            yield from _single_words(row, other)


def _likeness(row: Row, other: Row) -> float:
    return Indel.normalized_similarity(*(without_punctuation(one.words) for one in (row, other)))


def _less_one_call(own: Row, patched: Row) -> Iterator[str]:
    """The student's row without a call that the patch drops, which no one hunk can express."""
    tokens, opened = own.tokens, []
    for index, token in enumerate(tokens):
        if token.text == "(":
            opened.append(index)
        elif token.text == ")" and opened and (first := opened.pop()) > 1:
            name = tokens[first - 1]
            if name.text.isidentifier() and name.text not in patched.words and index > first + 1:
                inside = own.between(tokens[first].end, token.start)
                after = own.between(token.end, tokens[-1].end)
                yield own.between(tokens[0].start, name.start) + inside + after


def _with_one_new_name(own: Row, patched: Row) -> Iterator[str]:
    """The student's row, which may only need a variable that the patch brings in."""
    gone, come = (
        sorted({t.text for t in a.tokens if _sort(t) == "name"}.difference(b.words))
        for a, b in ((own, patched), (patched, own))
    )
    for old, new in product(gone, come) if len(gone) * len(come) <= _MOST_RENAMINGS else ():
        around = zip(("", *own.words), own.tokens, (*own.words[1:], ""), strict=False)
        uses = (
            t for before, t, after in around if t.text == old and before != "." and after != "("
        )
        start = own.tokens[0].start
        edits = (Edit(use.start - start, use.end - start, new) for use in uses)
        yield combine(own.code, edits).apply(own.code)


def _hunks(row: Row, other: Row) -> Iterator[Edit]:
    for op in Levenshtein.opcodes(row.words, other.words):
        if op.tag == "equal":
            continue
        theirs = other.tokens[op.dest_start : op.dest_end]
        text = other.between(theirs[0].start, theirs[-1].end) if theirs else ""
        before = row.tokens[op.src_start - 1] if op.src_start else None
        after = row.tokens[op.src_end] if op.src_end < len(row.tokens) else None
        start = before.end if before else row.tokens[0].start
        end = after.start if after else row.tokens[-1].end
        lead = _gap(other, op.dest_start, before, text or (after.text if after else ""))
        trail = _gap(other, op.dest_end, theirs[-1], after.text if after else "") if theirs else ""
        yield Edit(start, end, lead + text + trail)


def _gap(row: Row, index: int, before: Token | None, after: str) -> str:
    """The student's spacing before their token `index`, or a blank to keep two words apart."""
    if before is None or not after:
        return ""
    inside = 0 < index < len(row.tokens)
    gap = row.between(row.tokens[index - 1].end, row.tokens[index].start) if inside else ""
    return gap or " " * (before.kind != "operator" and (after[0].isalnum() or after[0] in "_'\""))


def _single_words(row: Row, other: Row) -> Iterator[Edit]:
    for op in Levenshtein.editops(row.words, other.words):
        if op.tag == "replace" and _sort(row.tokens[op.src_pos]) == _sort(
            other.tokens[op.dest_pos]
        ):
            token = row.tokens[op.src_pos]
            yield Edit(token.start, token.end, other.words[op.dest_pos])


def _sort(token: Token) -> str:
    return "keyword" if keyword.iskeyword(token.text) else token.kind
