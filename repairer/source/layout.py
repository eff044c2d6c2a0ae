"""Giving a patched program back its author's comments, quotes and spacing."""

import keyword
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from rapidfuzz.distance import Levenshtein

from repairer.source.alignment import Row, align, code_rows, continued_rows
from repairer.source.parsing import dump, parse
from repairer.source.project import join_files, split_files
from repairer.source.tokens import Token, indent_width, rows

_DEFINING = ("def", "class", "@")


def restore_layout(original: str, patched: str) -> str:
    """`patched`, written as `original` wherever their tokens agree. It means the same."""
    if files := split_files(patched):  # one by one, or new code could slip past a file's header
        own = split_files(original)
        return join_files({p: restore_layout(own.get(p, ""), text) for p, text in files.items()})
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
    old, new = code_rows(original), code_rows(patched)
    notes, new_notes = _notes(original, old), _notes(patched, new)
    partner = {j: i for i, j in align(old, new)}
    known_comments = {row.strip() for row in rows(original)}
    indents = _indents(old, new, partner) if keep_indents else [row.indent for row in new]
    lines: list[str] = []
    done = 0
    if old:  # the comments that open a file stay above any new code
        lines, notes[0] = notes[0], []

    def remains(stop: int) -> Iterator[str]:
        """The comments of deleted rows, and the space above a deleted decorator."""
        for index in range(done, stop):
            decorates = all(row.words[0] == "@" for row in old[index:stop])
            yield from notes[index] if decorates or any(map(str.strip, notes[index])) else ()
            yield from _comment_alone(old[index])

    for index, row in enumerate(new):
        if index in partner:
            mine = partner[index]
            came_first = not mine or old[mine - 1].words[-1] == ":"
            if index - 1 not in partner and came_first and not notes[mine]:
                lines += _parting(new, index)
            lines += [*remains(mine), *notes[mine], indents[index] + _merge(old[mine], row)]
            done = mine + 1
            continue
        closing = _closing_comments(notes[done], row)
        lines, notes[done] = lines + notes[done][:closing], notes[done][closing:]
        if (
            done < len(old)
            and done not in partner.values()
            and not _ends_above(new, index, old[done])
        ):
            lines += [*notes[done], *_comment_alone(old[done])]
            done += 1
        elif lines and lines[-1].strip():
            lines += _parting(new, index)
        fresh = (note for note in new_notes[index] if note.strip() not in known_comments)
        lines += [note for note in fresh if _is_kept_code(note, old)]
        lines.append(indents[index] + row.code)
    return "\n".join([*lines, *remains(len(old)), *notes[-1]])


def _closing_comments(notes: list[str], row: Row) -> int:
    """How many of these lines end the block above a new definition."""
    inside = takewhile(lambda note: not note.strip() or indent_width(note) > row.width, notes)
    ends = (count for count, note in enumerate(inside, 1) if note.strip())
    return max(ends, default=0) if row.words[0] in _DEFINING else 0


def _ends_above(found: list[Row], index: int, deleted: Row) -> bool:
    """Whether a new row belongs to the definition above a deleted row, and not in its place."""
    if found[index].width <= deleted.width:
        return False
    outermost = next((row for row in reversed(found[:index]) if not row.width), found[index])
    is_defining = not deleted.width and outermost.words[0] in _DEFINING
    return is_defining or deleted.words[0] in _DEFINING


def _parting(found: list[Row], index: int) -> list[str]:
    """The blank lines that set a definition off from the code above it."""
    row, above = found[index], found[index - 1].words
    if not index or row.words[0] not in _DEFINING or above[0] == "@" or above[-1] == ":":
        return []
    return [""] if row.width else ["", ""]


def _is_kept_code(comment: str, old: list[Row]) -> bool:
    """True for one of the author's own lines that the patch turned into a comment."""
    text = comment.strip().lstrip("#").strip()
    return bool(text) and any(text == row.text.strip() for row in old)


def _tail(row: Row) -> str:
    return row.between(row.tokens[-1].end, row.end)


def _comment_alone(row: Row) -> list[str]:
    return [row.indent + _tail(row).strip()] if "#" in _tail(row) else []


def _notes(source: str, found: list[Row]) -> list[list[str]]:
    """The blank and comment lines above each row, and last those below them all."""
    ends, starts = [0, *(row.end for row in found)], [*(row.start for row in found), None]
    spans = zip(ends, starts, strict=True)
    return [(source + "\n")[end:start].split("\n")[:-1] for end, start in spans]


def _word(token: Token) -> str:
    """Strings that differ only in their quotes are the same word."""
    text = token.text
    plain = token.kind == "string" and text[0] == '"' and "'" not in text and '"' not in text[1:-1]
    return f"'{text[1:-1]}'" if plain else text


def _indents(old: list[Row], new: list[Row], partner: dict[int, int]) -> list[str]:
    """Each block steps in as far as it did for the author, and a new one as most of theirs do."""
    steps = _steps(old)
    within_old, within_new = continued_rows(old), continued_rows(new)
    partner = {j: i for j, i in partner.items() if (i in within_old) == (j in within_new)}
    usual = Counter(s for i, s in enumerate(steps) if s and i not in within_old).most_common(1)
    chosen = []
    levels = [(0, "")]  # the patch's width, and the text that stands for it
    for index, row in enumerate(new):
        width = row.width
        while width < levels[-1][0]:
            levels.pop()
        if width > levels[-1][0]:
            kin = [partner[i] for i in _siblings(new, index) if i in partner]
            step = next(filter(None, (steps[i] for i in kin)), usual[0][0] if usual else "    ")
            own, outer = row.indent, levels[-1][1]
            # Tabs among spaces are no step from the enclosing row, yet may still lie beyond it.
            is_mixed = not own.startswith(outer) and indent_width(outer) == levels[-1][0]
            as_before = is_mixed and any(old[i].indent == own for i in kin)
            # A row that stood where it should keeps its place, though its header has moved.
            if usual and any(old[i].indent == outer + usual[0][0] for i in kin[:1]):
                step = usual[0][0]
            levels.append((width, own if as_before else outer + step))
        chosen.append(levels[-1][1])
    return chosen


def _steps(found: list[Row]) -> list[str]:
    """How much further in each row is than the row that encloses it."""
    steps = []
    levels = [""]
    continued = continued_rows(found)
    for index, row in enumerate(found):
        own = row.indent
        while not own.startswith(levels[-1]):
            levels.pop()
        if own != levels[-1]:
            # Only a header encloses it. A row just above may merely be out of line with it.
            is_stray = index not in continued and found[index - 1].indent == levels[-1]
            if is_stray and levels[-1] and not _may_open_a_block(found[index - 1]):
                levels.pop()
            levels.append(own)
        steps.append(own.removeprefix(levels[-2]) if own else "")
    return steps


def _may_open_a_block(row: Row) -> bool:
    """Its colon may be missing."""
    return row.words[-1] == ":" or keyword.iskeyword(row.words[0])


def _siblings(found: list[Row], first: int) -> Iterator[int]:
    width = found[first].width
    block = takewhile(lambda i: found[i].width >= width, range(first, len(found)))
    return (index for index in block if found[index].width == width)


def _merge(mine: Row, theirs: Row) -> str:
    """The new row's tokens, spaced as the author did those that stood in their places."""
    kept, places = {}, {}
    for op in Levenshtein.opcodes(*(list(map(_word, row.tokens)) for row in (mine, theirs))):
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
            parts.append(row.between(row.tokens[at].end, row.tokens[at + 1].start))
        parts.append(mine.tokens[kept[index]].text if index in kept else token.text)
    return "".join(parts) + _tail(mine)


def _own_gap(mine: Row, before: int | None, place: int | None, token: Token) -> int | None:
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
