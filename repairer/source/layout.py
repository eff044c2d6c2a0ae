"""Giving a patched program back its author's comments, quotes and spacing."""

import keyword
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from rapidfuzz.distance import Indel, Levenshtein

from repairer.source.parsing import dump, parse
from repairer.source.tokens import Token, indent_width, indentation, row_tokens, rows

_SIMILAR_ENOUGH = 0.4
_MOST_PAIRS = 10_000


@dataclass(frozen=True)
class _Row:
    text: str
    tokens: list[Token]
    words: tuple[str, ...]
    above: tuple[str, ...]  # the blank and comment lines before it

    @property
    def tail(self) -> str:
        return self.text[self.tokens[-1].end :]


def restore_layout(original: str, patched: str) -> str:
    """`patched`, written as `original` wherever their tokens agree. It means the same."""
    wanted = parse(patched)
    if wanted is None:
        return patched
    for keep_indents in (True, False):
        restored = _restore(original, patched, keep_indents)
        tree = parse(restored)
        if tree is not None and dump(tree) == dump(wanted):
            return restored
    return patched


def _restore(original: str, patched: str, keep_indents: bool) -> str:
    old, trailer = _code_rows(original)
    new, _ = _code_rows(patched)
    partner = _pair_rows(old, new)
    known_comments = {row.strip() for row in rows(original)}
    indents = _indents(old, new, partner) if keep_indents else [indentation(r.text) for r in new]
    lines: list[str] = []
    done = 0
    if old:  # the comments that open a file stay above any new code
        lines += old[0].above
        old[0] = replace(old[0], above=())
    for index, row in enumerate(new):
        if index in partner:
            for skipped in old[done : partner[index]]:
                lines += _remains(skipped)
            mine, done = old[partner[index]], partner[index] + 1
            lines += [*mine.above, indents[index] + _merge(mine, row)]
            continue
        replaced = done < len(old) and done not in partner.values()
        if replaced:
            lines += [*old[done].above, *_remains(old[done], with_above=False)]
            done += 1
        elif row.words[0] in ("def", "class") and lines and lines[-1].strip():
            lines += [line for line in row.above if not line.strip()]
        lines += [c for c in row.above if c.strip() not in known_comments and _is_kept_code(c, old)]
        lines.append(indents[index] + row.text[row.tokens[0].start : row.tokens[-1].end])
    for skipped in old[done:]:
        lines += _remains(skipped)
    return "\n".join([*lines, *trailer])


def _is_kept_code(comment: str, old: list[_Row]) -> bool:
    """True for one of the author's own lines that the patch turned into a comment."""
    text = comment.strip().lstrip("#").strip()
    return bool(text) and any(text == row.text.strip() for row in old)


def _remains(row: _Row, with_above: bool = True) -> list[str]:
    """The comments of a deleted row."""
    kept = list(row.above) if with_above and any(map(str.strip, row.above)) else []
    return [*kept, indentation(row.text) + row.tail.strip()] if "#" in row.tail else kept


def _code_rows(source: str) -> tuple[list[_Row], list[str]]:
    found = []
    above: list[str] = []
    for text in rows(source):
        if tokens := row_tokens(text):
            found.append(_Row(text, tokens, tuple(_word(t) for t in tokens), tuple(above)))
            above = []
        else:
            above.append(text)
    return found, above


def _word(token: Token) -> str:
    """Strings that differ only in their quotes are the same word."""
    text = token.text
    plain = token.kind == "string" and text[0] == '"' and "'" not in text and '"' not in text[1:-1]
    return f"'{text[1:-1]}'" if plain else text


def _pair_rows(old: list[_Row], new: list[_Row]) -> dict[int, int]:
    """Each new row's counterpart, in order: equal rows first, then similar ones between those."""
    partner: dict[int, int] = {}
    old_at = new_at = 0
    blocks = Indel.opcodes([r.words for r in old], [r.words for r in new]).as_matching_blocks()
    for block in blocks:
        gap = _pair_similar(old[old_at : block.a], new[new_at : block.b])
        partner.update({new_at + j: old_at + i for i, j in gap})
        partner.update({block.b + step: block.a + step for step in range(block.size)})
        old_at, new_at = block.a + block.size, block.b + block.size
    return partner


def _pair_similar(old: list[_Row], new: list[_Row]) -> list[tuple[int, int]]:
    if len(old) * len(new) > _MOST_PAIRS:
        return []
    best: list[tuple[float, list[tuple[int, int]]]] = [(0.0, [])] * (len(new) + 1)
    for i, mine in enumerate(old):
        previous, best = best, [(0.0, [])]
        for j, theirs in enumerate(new):
            options = [previous[j + 1], best[j]]
            likeness = Indel.normalized_similarity(mine.words, theirs.words)
            if likeness >= _SIMILAR_ENOUGH:
                options.append((previous[j][0] + likeness, [*previous[j][1], (i, j)]))
            best.append(max(options, key=lambda option: option[0]))
    return best[-1][1]


def _indents(old: list[_Row], new: list[_Row], partner: dict[int, int]) -> list[str]:
    """Each block steps in as far as it did for the author, and a new one as most of theirs do."""
    steps = _steps(old)
    usual = Counter(filter(None, steps)).most_common(1)
    chosen = []
    levels = [(0, "")]  # the patch's width, and the text that stands for it
    for index, row in enumerate(new):
        width = indent_width(row.text)
        while width < levels[-1][0]:
            levels.pop()
        if width > levels[-1][0]:
            kin = [partner[i] for i in _siblings(new, index) if i in partner]
            step = next(filter(None, (steps[i] for i in kin)), usual[0][0] if usual else "    ")
            own, outer = indentation(row.text), levels[-1][1]
            # Tabs among spaces are no step from the enclosing row, yet may still lie beyond it.
            is_mixed = not own.startswith(outer) and indent_width(outer) == levels[-1][0]
            as_before = is_mixed and any(indentation(old[i].text) == own for i in kin)
            # A row that stood where it should keeps its place, though its header has moved.
            if usual and any(indentation(old[i].text) == outer + usual[0][0] for i in kin[:1]):
                step = usual[0][0]
            levels.append((width, own if as_before else outer + step))
        chosen.append(levels[-1][1])
    return chosen


def _steps(found: list[_Row]) -> list[str]:
    """How much further in each row is than the row that encloses it."""
    steps = []
    levels = [""]
    for row in found:
        own = indentation(row.text)
        while not own.startswith(levels[-1]):
            levels.pop()
        if own != levels[-1]:
            levels.append(own)
        steps.append(own.removeprefix(levels[-2]) if own else "")
    return steps


def _siblings(found: list[_Row], first: int) -> Iterator[int]:
    width = indent_width(found[first].text)
    block = takewhile(lambda i: indent_width(found[i].text) >= width, range(first, len(found)))
    return (index for index in block if indent_width(found[index].text) == width)


def _merge(mine: _Row, theirs: _Row) -> str:
    """The new row's tokens, spaced as the author did those that stood in their places."""
    kept, places = {}, {}
    for op in Levenshtein.opcodes(mine.words, theirs.words):
        pairs = zip(
            range(op.src_start, op.src_end), range(op.dest_start, op.dest_end), strict=False
        )
        for old, new in pairs:
            if op.tag == "equal":
                kept[new] = old
            if op.tag == "equal" or _sort(mine.tokens[old]) == _sort(theirs.tokens[new]) != "other":
                places[new] = old
    parts = []
    for index, token in enumerate(theirs.tokens):
        if index:
            own = _own_gap(mine, places.get(index - 1), places.get(index), token)
            row, at = (theirs, index - 1) if own is None else (mine, own)
            parts.append(row.text[row.tokens[at].end : row.tokens[at + 1].start])
        parts.append(mine.tokens[kept[index]].text if index in kept else token.text)
    return "".join(parts) + mine.tail


def _own_gap(mine: _Row, before: int | None, place: int | None, token: Token) -> int | None:
    """The author's token whose following gap suits `token`, given its place and its neighbour's."""
    if place and (before == place - 1 or _sort(token) == "sign"):
        return place - 1
    follows_sign = before is not None and _sort(mine.tokens[before]) == "sign"
    return (
        before
        if follows_sign and _sort(token) == "value" and before != len(mine.tokens) - 1
        else None
    )


def _sort(token: Token) -> str:
    if token.kind == "operator":
        return "sign" if token.text[-1] in "=<>" else "other"
    return "other" if keyword.iskeyword(token.text) and token.text.islower() else "value"
