"""A patch cut into hunks that can be applied one at a time. Neither side need parse."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, NamedTuple

from repairer.source.alignment import Row, align, code_rows
from repairer.source.diffs import changes
from repairer.source.edits import Edit
from repairer.source.tokens import open_brackets, row_tokens

Kind = Literal["changed", "indented", "added", "removed", "replaced", "moved"]
Part = tuple[Edit, ...]  # edits that make sense only together, such as two brackets

_LIGHT_TOUCH = 1  # new names and literals


@dataclass(frozen=True, eq=False)
class Hunk:
    kind: Kind
    line: int  # in the old text; for added rows, the line of code above them
    old: tuple[Row, ...]
    new: tuple[Row, ...]
    parts: tuple[Part, ...]

    def distance(self, line: int) -> int:
        return min(abs(line - own) for own in [row.line for row in self.old] or [self.line])

    def is_heavy(self, made: Container[Part] | None = None) -> bool:
        """Whether its parts, or those of them in `made`, leave a line no longer the student's."""
        edits = (e for part in self.parts if made is None or part in made for e in part)
        words = sum(token.kind != "operator" for e in edits for token in row_tokens(e.text))
        return self.kind == "changed" and words > _LIGHT_TOUCH


class Version(NamedTuple):
    """A text with some edits made."""

    source: str
    origins: tuple[int | None, ...]  # for each line, the one it came from

    def origin(self, line: int | None) -> int | None:
        return self.origins[min(line, len(self.origins)) - 1] if line and self.origins else None


def apply(source: str, parts: Iterable[Part]) -> Version:
    """A line belongs to whoever wrote its line end."""
    source = source if source.endswith("\n") else source + "\n"
    texts: list[str] = []
    origins: list[int | None] = []
    position, line = 0, 1
    ending = Edit(len(source), len(source), "")
    for edit in [*sorted((edit for part in parts for edit in part), key=_order), ending]:
        kept = source[position : edit.start]
        texts += [kept, edit.text]
        origins += [*range(line, line + kept.count("\n")), *[None] * edit.text.count("\n")]
        line += source.count("\n", position, edit.end)
        position = max(position, edit.end)
    return Version("".join(texts), tuple(origins))


def _order(edit: Edit) -> tuple[int, int, bool, bool, int]:
    """At one place, whole rows go in first, then indentation, tokens, and a spare bracket."""
    text = edit.text
    return edit.start, edit.end, not text.endswith("\n"), not text.isspace(), -len(text)


def parts_of(hunks: Iterable[Hunk]) -> list[Part]:
    return [part for hunk in hunks for part in hunk.parts]


def cut(source: str, patched: str) -> list[Hunk]:
    """In the order of the file. Together they give `patched`, but for comments and spacing."""
    old, new = code_rows(source), code_rows(patched)
    pairs = align(old, new)
    hunks = [_changed(old[i], new[j]) for i, j in pairs if old[i].words != new[j].words]
    for run, shifted in groupby(pairs, lambda pair: _shift_run(old, new, *pair)):
        if run is not None:
            hunks.append(_indented([(old[i], new[j]) for i, j in shifted]))
    for (i, j), (stop_i, stop_j) in zip(
        [(-1, -1), *pairs], [*pairs, (len(old), len(new))], strict=True
    ):
        if stop_i > i + 1 or stop_j > j + 1:
            hunks.append(_exchanged(old, range(i + 1, stop_i), new[j + 1 : stop_j]))
    return sorted(_joined(hunks), key=lambda hunk: (hunk.line, hunk.kind == "added"))


def _shift_run(old: list[Row], new: list[Row], i: int, j: int) -> tuple[int, bool] | None:
    """Equal for neighbouring rows whose indentation changes. A stray tab is a fault of its own."""
    return (
        None if old[i].indent == new[j].indent else (i - j, "\t" in old[i].indent + new[j].indent)
    )


def _changed(old: Row, new: Row) -> Hunk:
    """Each edit takes the spacing on both sides with it, so no two tokens can run together."""
    parts: list[Part] = []
    depths: list[int] = []
    for gone, come in changes(old.words, new.words):
        start, end = _between(old, gone)
        text = new.between(*_between(new, come))
        depth = open_brackets(new.words[come.start : come.stop]) - open_brackets(
            old.words[gone.start : gone.stop]
        )
        spare = None
        if depth < -1 and -depth - 1 in depths and text.rstrip()[-1:] in (")", "]", "}"):
            # One bracket closes what the patch opens, and the last is one that the student forgot.
            text, spare, depth = text.rstrip()[:-1], text.rstrip()[-1], depth + 1
        if depth and -depth in depths:
            opening = len(depths) - 1 - depths[::-1].index(-depth)
            parts[opening] += (Edit(start, end, text),)
            depths[opening] = 0
        else:
            parts.append((Edit(start, end, text),))
            depths.append(depth)
        if spare:
            parts.append((Edit(end, end, spare),))
            depths.append(0)
    return Hunk("changed", old.line, (old,), (new,), tuple(parts))


def _between(row: Row, span: range) -> tuple[int, int]:
    """From the end of the token before `span` to the start of the one after."""
    tokens = row.tokens
    start = tokens[span.start - 1].end if span.start else tokens[0].start
    return start, tokens[span.stop].start if span.stop < len(tokens) else tokens[-1].end


def _indented(pairs: list[tuple[Row, Row]]) -> Hunk:
    old, new = zip(*pairs, strict=True)
    part = tuple(Edit(a.start, a.start + len(a.indent), b.indent) for a, b in pairs)
    return Hunk("indented", old[0].line, old, new, (part,))


def _exchanged(every: list[Row], span: range, new: list[Row]) -> Hunk:
    old = tuple(every[span.start : span.stop])
    removals = [Edit(row.start, row.end, "") for row in old]
    if not new:
        return Hunk("removed", old[0].line, old, (), tuple((edit,) for edit in removals))
    above = every[span.start - 1] if span.start else None
    position = above.end if above else 0
    addition = Edit(position, position, "".join(row.text + "\n" for row in new))
    if old:
        return Hunk("replaced", old[0].line, old, tuple(new), ((addition, *removals),))
    line = above.line if above else every[0].line if every else 1
    return Hunk("added", line, (), tuple(new), ((addition,),))


def _joined(hunks: list[Hunk]) -> Iterator[Hunk]:
    """A move is one hunk, and so is a header with the body that it pushes in or lets out."""
    left = sorted(hunks, key=lambda hunk: hunk.kind in ("changed", "indented", "added"))
    while left:
        hunk = left.pop(0)
        for other in left:
            if kind := _joint_kind(hunk, other) or _joint_kind(other, hunk):
                left.remove(other)
                first, second = (other, hunk) if hunk.kind == "indented" else (hunk, other)
                old, new = first.old, first.new
                if kind == "moved":
                    old, new = old + second.old, new + second.new
                whole = tuple(edit for part in parts_of((first, second)) for edit in part)
                hunk = Hunk(kind, first.line, old, new, (whole,))
                break
        yield hunk


def _joint_kind(first: Hunk, second: Hunk) -> Kind | None:
    if (first.kind, second.kind) == ("removed", "added"):
        return "moved" if [r.words for r in first.old] == [r.words for r in second.new] else None
    if second.kind == "indented" and first.kind in ("added", "removed", "replaced"):
        headers, body = (first.new, second.new) if first.new else (first.old, second.old)
        if headers[-1].words[-1] == ":" and headers[-1].line + 1 == body[0].line:
            return first.kind
    return None
