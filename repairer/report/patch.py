"""A patch for a person: numbered lines, with the changed tokens marked."""

from collections.abc import Iterator
from itertools import pairwise

from click import style

from repairer.report.escaping import printable
from repairer.source.diffs import Span, changed_spans, changes
from repairer.submissions.submission import Submission

_CONTEXT = 2


def render_patch(before: Submission, after: Submission) -> list[str]:
    """A project's changed files come in turn, each under its path."""
    if before.parts == (before,):
        return _render_file(before, after)
    return [
        line
        for old, new in zip(before.parts, after.parts, strict=True)
        if old.source != new.source
        for line in (style(f"  {printable(old.name)}", bold=True), *_render_file(old, new))
    ]


def _render_file(before: Submission, after: Submission) -> list[str]:
    old, new = before.lines, after.lines
    found = changes(old, new)
    near = {
        index
        for gone, _ in found
        for index in range(max(0, gone.start - _CONTEXT), min(len(old), gone.stop + _CONTEXT))
    }
    rows: list[tuple[int | None, str] | None] = []  # a cell and a line, or None for a gap

    def add_context(indexes: range) -> None:
        for index in indexes:
            if index in near:
                rows.append(_row(before, index, " ", printable(old[index])))
            elif rows and rows[-1] is not None:
                rows.append(None)

    done = 0
    for gone, added in found:
        add_context(range(done, gone.start))
        texts = "\n".join(old[gone.start : gone.stop]), "\n".join(new[added.start : added.stop])
        spans = changed_spans(*texts) if gone and added else ([], [])
        for index, text in zip(gone, _marked(texts[0], spans[0], "red"), strict=False):
            rows.append(_row(before, index, style("-", fg="red"), text))
        for index, text in zip(added, _marked(texts[1], spans[1], "green"), strict=False):
            rows.append(_row(after, index, style("+", fg="green"), text))
        done = gone.stop
    add_context(range(done, len(old)))
    return list(_with_headings(rows))


def render_line(
    submission: Submission, line: int, cell: int | None, path: str | None = None
) -> list[str]:
    """The line that a diagnosis points at."""
    return [
        _row(submission, index, " ", printable(text))[1]
        for index, text in enumerate(submission.lines)
        if submission.place(index + 1) == (line, cell, path) and not submission.is_header(index + 1)
    ]


def _row(submission: Submission, index: int, sign: str, text: str) -> tuple[int | None, str]:
    line, cell, _ = submission.place(index + 1)
    return cell, f"{style(f'{line:5}', dim=True)} {sign} {text}"


def _marked(text: str, spans: list[Span], colour: str) -> list[str]:
    lines = [""]
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    for position, (start, end) in enumerate(pairwise(edges)):
        first, *rest = (
            piece and style(printable(piece), fg=colour, reverse=position % 2 == 1 or None)
            for piece in text[start:end].split("\n")
        )
        lines[-1] += first
        lines += rest
    return lines


def _with_headings(rows: list[tuple[int | None, str] | None]) -> Iterator[str]:
    current = None
    for row in rows[:-1] if rows and rows[-1] is None else rows:
        if row is None:
            yield style("  ...", dim=True)
            continue
        if row[0] != current:
            current = row[0]
            yield style(f"  cell {current}", dim=True)
        yield row[1]
