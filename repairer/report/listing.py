"""A program with its patch, as numbered lines in which the changed tokens are set apart."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from repairer.analysis.names import RESERVED
from repairer.core.record import Repair
from repairer.report.escaping import printable
from repairer.report.student_result import StudentResult
from repairer.source.diffs import Span, changed_spans, changes
from repairer.source.tokens import row_tokens
from repairer.submissions.submission import Submission

_SHORT_PROGRAM = 60  # lines. Of a longer one, only what is near a change or an error is kept
_CONTEXT = 6
_LONGEST_LINE = 400


class Line(NamedTuple):
    sign: str  # " ", "-", "+", or "~" for lines left out
    number: str  # "2:5" is line 5 of a notebook's cell 2
    pieces: list[str]  # unchanged and changed text in turn


class Listing(NamedTuple):
    lines: list[Line]
    shape: tuple[str, ...] = ()  # equal for patches that differ only in variables' names


def listing_of(
    row: StudentResult, text_of: Callable[[Submission], list[str]] = lambda s: s.lines
) -> Listing:
    """`text_of` may rewrite the lines, but must keep their number."""
    before, record = row.submission, row.record
    if before is None:
        return Listing([])
    after = before.with_text(record.repaired_source) if record.repaired_source else before
    old = text_of(before)
    new = old if after is before else text_of(after)
    lines: list[Line] = []
    done = 0
    for gone, added in [*changes(old, new), (range(len(old), len(old)), range(0))]:
        lines += [Line(" ", _number(before, n), [old[n]]) for n in range(done, gone.start)]
        texts = "\n".join(old[gone.start : gone.stop]), "\n".join(new[added.start : added.stop])
        spans = changed_spans(*texts) if gone and added else ([], [])
        for n, pieces in zip(gone, _split(texts[0], spans[0]), strict=False):
            lines.append(Line("-", _number(before, n), pieces))
        for n, pieces in zip(added, _split(texts[1], spans[1]), strict=False):
            lines.append(Line("+", _number(after, n), pieces))
        done = gone.stop
    shown = _abridged(lines, error_place(record))
    return Listing(list(map(_showable, shown)), tuple(_shape(lines)))


def error_place(record: Repair) -> str | None:
    error = record.diagnosis
    return _spelt(error.line, error.cell) if error and error.line else None


def _number(submission: Submission, index: int) -> str:
    return _spelt(*submission.place(index + 1)[:2])


def _spelt(line: int, cell: int | None) -> str:
    return f"{cell}:{line}" if cell else str(line)


def _split(text: str, spans: list[Span]) -> list[list[str]]:
    lines: list[list[str]] = [[]]
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    for position, (start, end) in enumerate(pairwise(edges)):
        first, *rest = text[start:end].split("\n")
        lines[-1].append(first)
        lines += [["", piece] if position % 2 else [piece] for piece in rest]
    return lines


def _abridged(lines: list[Line], error_at: str | None) -> Iterator[Line]:
    wanted = [n for n, line in enumerate(lines) if line.sign != " " or line.number == error_at]
    near = {n + step for n in wanted for step in range(-_CONTEXT, _CONTEXT + 1)}
    if not near or len(lines) <= _SHORT_PROGRAM:
        near = set(range(_SHORT_PROGRAM))
    for n, line in enumerate(lines):
        if n in near:
            yield line
        elif n == 0 or n - 1 in near:
            yield Line("~", "", [])


def _showable(line: Line) -> Line:
    cut = (p if len(p) <= _LONGEST_LINE else p[:_LONGEST_LINE] + "..." for p in line.pieces)
    return line._replace(pieces=list(map(printable, cut)))


def _shape(lines: list[Line]) -> Iterator[str]:
    for line in (line for line in lines if line.sign != " "):
        yield line.sign
        for piece in line.pieces[1::2] or line.pieces:
            for token in row_tokens(piece):
                yield "_" if token.kind == "name" and token.text not in RESERVED else token.text
