"""Cutting a program into pieces small enough to show a model, and putting answers back."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from repairer.source.tokens import indent_width, indentation, row_tokens, rows, tokenize

if TYPE_CHECKING:
    import libcst

_CONTROL_FLOW = re.compile(r"\s*(if|elif|else|for|while|try|except|finally|with)\b")
_PARTNER = re.compile(r"\s*(elif|else|except|finally)\b")


class Chunk(NamedTuple):
    """Whole lines, counted from 1, with both ends included."""

    first: int
    last: int
    name: str = ""  # "f" or "Class.method" where the chunk is one whole function
    owner: str = ""  # the function that the chunk is, or is part of

    @property
    def lines(self) -> range:
        return range(self.first, self.last + 1)

    def text(self, source: str) -> str:
        """Moved to the left margin."""
        return reindent("\n".join(source.split("\n")[self.first - 1 : self.last]), "")


def is_fragment(answer: str, source: str) -> bool:
    """Whether it is so much shorter that it was probably not meant as the whole program."""
    return 2 * len(tokenize(answer)) < len(tokenize(source))


def reindent(text: str, margin: str) -> str:
    """Shifts the least indented code to `margin`. The inside of a long string stays as it is."""
    lines = rows(text)
    old = min((indentation(row) for row in lines if row_tokens(row)), key=len, default="")
    return "\n".join(margin + row.removeprefix(old) if row.strip() else "" for row in lines)


def splice(source: str, replacements: Sequence[tuple[Chunk, str]]) -> str:
    """Each text takes the place and the margin of its chunk. The chunks must not overlap."""
    lines = source.split("\n")
    for chunk, text in sorted(replacements, reverse=True):
        old = rows("\n".join(lines[chunk.first - 1 : chunk.last]))
        margin = min((indentation(row) for row in old if row_tokens(row)), key=len, default="")
        lines[chunk.first - 1 : chunk.last] = reindent(text.strip("\n"), margin).split("\n")
    return "\n".join(lines)


def syntax_chunk(source: str, line: int, most_lines: int = 40) -> Chunk:
    """PyDex's chunk around a syntax error. It goes by indentation, as nothing can parse this."""
    lines = source.split("\n")
    code = [index for index, text in enumerate(lines) if row_tokens(text)]
    if not code:
        return Chunk(1, len(lines))
    widths = [indent_width(lines[index]) for index in code]
    at = max(0, sum(index < line for index in code) - 1)
    top = next((i for i in range(at, -1, -1) if widths[i] < widths[at]), None)
    if top is None:  # at the margin; an unclosed bracket is often blamed on the line after it
        top = at
        start = at - 1 if at and widths[at - 1] == widths[at] else at
    else:
        start = top
    while start and (widths[start] > widths[top] or _PARTNER.match(lines[code[start]])):
        start -= 1
    end = at
    has_partners = _CONTROL_FLOW.match(lines[code[top]])
    while end + 1 < len(code) and (
        widths[end + 1] > widths[top]
        or (
            has_partners and widths[end + 1] == widths[top] and _PARTNER.match(lines[code[end + 1]])
        )
    ):
        end += 1
    if end - start >= most_lines:
        start, end = max(start, at - most_lines // 2), min(end, at + most_lines // 2)
    return Chunk(code[start] + 1, code[end] + 1)


def program_chunks(source: str, most_lines: int | None = None) -> list[Chunk]:
    """Each function and method, and each run of other statements, in order.

    Anything longer than `most_lines` gives way to the statements inside it.
    A program that libcst cannot read has no chunks.
    """
    import libcst
    from libcst.metadata import MetadataWrapper, PositionProvider

    try:
        wrapper = MetadataWrapper(libcst.parse_module(source), unsafe_skip_copy=True)
        positions = wrapper.resolve(PositionProvider)
    except (libcst.ParserSyntaxError, libcst.CSTValidationError, RecursionError):
        return []
    limit = most_lines or source.count("\n") + 1

    def cut(body: "Sequence[libcst.CSTNode]", scope: str, owner: str) -> Iterator[Chunk]:
        run: list[Chunk] = []
        for node in body:
            head = (getattr(node, "decorators", None) or [node])[0]
            whole = Chunk(positions[head].start.line, positions[node].end.line, owner=owner)
            is_definition = isinstance(node, libcst.FunctionDef | libcst.ClassDef) and not owner
            if run and (is_definition or whole.last - run[0].first >= limit):
                yield run[0]._replace(last=run[-1].last)
                run = []
            blocks = list(_blocks(node))
            too_long = len(whole.lines) > limit and bool(blocks)
            if isinstance(node, libcst.ClassDef) and is_definition and blocks:
                yield from cut(blocks[0], f"{scope}{node.name.value}.", "")
            elif isinstance(node, libcst.FunctionDef) and is_definition:
                name = scope + node.name.value
                if too_long:
                    yield from cut(blocks[0], scope, name)
                else:
                    yield whole._replace(name=name, owner=name)
            elif too_long:
                for block in blocks:
                    yield from cut(block, scope, owner)
            else:
                run.append(whole)
        if run:
            yield run[0]._replace(last=run[-1].last)

    return list(cut(wrapper.module.body, "", ""))


def _blocks(node: "libcst.CSTNode") -> "Iterator[Sequence[libcst.CSTNode]]":
    """The indented bodies of a statement and of its partner clauses."""
    import libcst

    clauses = (libcst.If, libcst.Else, libcst.ExceptHandler, libcst.Finally, libcst.MatchCase)
    for child in node.children:
        if isinstance(child, libcst.IndentedBlock):
            yield child.body
        elif isinstance(child, clauses):
            yield from _blocks(child)
