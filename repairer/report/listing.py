"""A program with its patch, as numbered lines in which the changed tokens are set apart."""

from collections.abc import Callable, Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from repairer.report.escaping import printable
from repairer.source.diffs import Span, changed_spans, changes
from repairer.submissions.submission import Place, Submission

_SHORT_PROGRAM = 60  # lines. Of a longer one, only what is near a change or an error is kept
_CONTEXT, _EXCERPT_CONTEXT = 6, 2
_LONGEST_EXCERPT = 16
_LONGEST_LINE = 400


class Line(NamedTuple):
    sign: str  # " ", "-", "+", "~" for lines left out, or "@" for the name of a project's file
    number: str  # "2:5" is line 5 of a notebook's cell 2
    pieces: list[str]  # unchanged and changed text in turn


class _Placed(NamedTuple):
    sign: str
    place: Place
    pieces: list[str]
    is_header: bool


def listing(
    before: Submission,
    after: Submission,
    around: Collection[Place] = (),
    *,
    excerpt: bool = False,
    text_of: Callable[[Submission], list[str]] = lambda submission: submission.lines,
) -> list[Line]:
    """`text_of` may rewrite the lines, but must keep their number."""
    lines = list(_compared(before, after, text_of))
    wanted = [n for n, line in enumerate(lines) if line.sign != " " or line.place in around]
    context = _EXCERPT_CONTEXT if excerpt else _CONTEXT
    near = {n + step for n in wanted for step in range(-context, context + 1)}
    if excerpt:
        near = set(sorted(n for n in near if n >= 0)[:_LONGEST_EXCERPT])
    elif not near or len(lines) <= _SHORT_PROGRAM:
        near = set(range(_SHORT_PROGRAM))
    shown = list(_shown(lines, near))
    while excerpt and shown and shown[-1].sign == "~":
        shown.pop()
    return shown[1:] if excerpt and shown and shown[0].sign == "~" else shown


def spelt(place: Place) -> str:
    return f"{place.cell}:{place.line}" if place.cell else str(place.line)


def _compared(
    before: Submission, after: Submission, text_of: Callable[[Submission], list[str]]
) -> Iterator[_Placed]:
    old = text_of(before)
    new = old if after is before else text_of(after)
    done = 0
    for gone, added in [*changes(old, new), (range(len(old), len(old)), range(0))]:
        yield from (_placed(" ", before, n, [old[n]]) for n in range(done, gone.start))
        texts = "\n".join(old[gone.start : gone.stop]), "\n".join(new[added.start : added.stop])
        spans = changed_spans(*texts) if gone and added else ([], [])
        for n, pieces in zip(gone, _split(texts[0], spans[0]), strict=False):
            yield _placed("-", before, n, pieces)
        for n, pieces in zip(added, _split(texts[1], spans[1]), strict=False):
            yield _placed("+", after, n, pieces)
        done = gone.stop


def _placed(sign: str, submission: Submission, index: int, pieces: list[str]) -> _Placed:
    return _Placed(sign, submission.place(index + 1), pieces, submission.is_header(index + 1))


def _split(text: str, spans: list[Span]) -> list[list[str]]:
    lines: list[list[str]] = [[]]
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    for position, (start, end) in enumerate(pairwise(edges)):
        first, *rest = text[start:end].split("\n")
        lines[-1].append(first)
        lines += [["", piece] if position % 2 else [piece] for piece in rest]
    return lines


def _shown(lines: list[_Placed], near: set[int]) -> Iterator[Line]:
    file = None
    for n, (sign, place, pieces, is_header) in enumerate(lines):
        if n not in near:
            if n == 0 or n - 1 in near:
                yield Line("~", "", [])
        elif not is_header:
            if place.path != file:
                yield Line("@", "", [printable((file := place.path) or "")])
            cut = (p if len(p) <= _LONGEST_LINE else p[:_LONGEST_LINE] + "..." for p in pieces)
            yield Line(sign, spelt(place), list(map(printable, cut)))
