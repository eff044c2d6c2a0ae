"""Joins two patches of one program, row by row."""

from repairer.source.alignment import code_rows, differences
from repairer.source.edits import Edit, combine


def merge(before: str, ours: str, theirs: str) -> str:
    """`before` with our changes, and with those of theirs that are on other rows."""
    before = before.removesuffix("\n") + "\n"
    kept = _row_edits(before, ours)
    others = [e for e in _row_edits(before, theirs) if not any(_overlap(e, k) for k in kept)]
    return combine(before, kept + others).apply(before) if others else ours


def _row_edits(before: str, after: str) -> list[Edit]:
    old, new = code_rows(before), code_rows(after)
    edits = []
    for gone, come in differences(old, new):
        texts = [new[index].text + "\n" for index in come]
        if len(gone) == len(come):  # each row apart, so that neighbours can come from either side
            rows = zip(gone, texts, strict=True)
            edits += [Edit(old[index].start, old[index].end, text) for index, text in rows]
        elif gone:
            edits.append(Edit(old[gone[0]].start, old[gone[-1]].end, "".join(texts)))
        else:
            position = old[gone.start - 1].end if gone.start else 0
            edits.append(Edit(position, position, "".join(texts)))
    return edits


def _overlap(one: Edit, other: Edit) -> bool:
    return one[:2] == other[:2] or (one.start < other.end and other.start < one.end)
