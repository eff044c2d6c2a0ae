"""What changed between two texts: as a patch file, and as the tokens to mark for a reader."""

import difflib
import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from repairer.source.tokens import row_tokens

_LINE = re.compile(r"[^\n]*\n|[^\n]+")  # git ends a line at "\n" alone, unlike str.splitlines
_STRING_PIECE = re.compile(r"\w+|.", re.DOTALL)
_NO_NEWLINE = "\n\\ No newline at end of file\n"
_NEEDS_QUOTING = re.compile(r'[\x00-\x1f\x7f"\\\udc80-\udcff]')

Span = tuple[int, int]


class Change(NamedTuple):
    """Items `old` of one sequence became items `new` of the other. Either may be empty."""

    old: range
    new: range


def changes(before: Sequence[Hashable], after: Sequence[Hashable]) -> list[Change]:
    """The fewest deletions and insertions, with neighbouring ones joined."""
    found = []
    old = new = 0
    for old_start, new_start, size in Indel.editops(before, after).as_matching_blocks():
        if old_start > old or new_start > new:
            found.append(Change(range(old, old_start), range(new, new_start)))
        old, new = old_start + size, new_start + size
    return found


def unified_diff(before: str, after: str, path: str) -> str:
    """A patch that `git apply` and `patch -p1` accept, whatever the line ends."""
    lines = difflib.unified_diff(
        _LINE.findall(before), _LINE.findall(after), _header(f"a/{path}"), _header(f"b/{path}")
    )
    return "".join(line if line.endswith("\n") else line + _NO_NEWLINE for line in lines)


def _header(path: str) -> str:
    if _NEEDS_QUOTING.search(path):
        octets = path.encode("utf-8", "surrogateescape")
        return '"' + "".join(f"\\{octet:03o}" for octet in octets) + '"'
    return path + "\t" if " " in path else path


def changed_spans(before: str, after: str) -> tuple[list[Span], list[Span]]:
    """The characters to mark on each side: tokens, words within strings, and indentation."""
    old, new = _pieces(before), _pieces(after)
    found = changes([before[slice(*s)] for s in old], [after[slice(*s)] for s in new])
    return (
        [(old[run[0]][0], old[run[-1]][1]) for run, _ in found if run],
        [(new[run[0]][0], new[run[-1]][1]) for _, run in found if run],
    )


def _pieces(text: str) -> list[Span]:
    spans: list[Span] = []
    offset = 0
    for line in text.split("\n"):
        tokens = row_tokens(line, offset)
        if tokens and tokens[0].start > offset:
            spans.append((offset, tokens[0].start))
        for token in tokens:
            if token.kind == "string":
                spans += [m.span() for m in _STRING_PIECE.finditer(text, token.start, token.end)]
            else:
                spans.append((token.start, token.end))
        offset += len(line) + 1
    return spans
