"""Changes as splices of text, which leave comments and layout alone and cost microseconds."""

from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    text: str

    def apply(self, source: str) -> str:
        return source[: self.start] + self.text + source[self.end :]

    def touches(self, other: "Edit") -> bool:
        return self.start <= other.end and other.start <= self.end


def combine(source: str, edits: Iterable[Edit]) -> Edit:
    """One edit with the effect of several. One that overlaps an earlier one is left out."""
    ordered = sorted(edits, key=lambda edit: (edit.start, edit.end))
    if not ordered:
        return Edit(0, 0, "")
    parts = []
    position = ordered[0].start
    for edit in ordered:
        if edit.start >= position:
            parts += [source[position : edit.start], edit.text]
            position = edit.end
    return Edit(ordered[0].start, position, "".join(parts))
