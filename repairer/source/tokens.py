"""A tokenizer that accepts any text, and gives the same answer on every Python version."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

Kind = Literal["name", "number", "string", "operator", "newline", "indent", "dedent"]

TAB_WIDTH = 8
_BRACKETS = {**dict.fromkeys("([{", 1), **dict.fromkeys(")]}", -1)}
_PUNCTUATION = frozenset("()[]{},:.=")

# Without a bound on escapes, each quote of a line full of unclosed ones would read to its end.
_ESCAPES = "{0,500}"
_LONG_STRINGS = "|".join(rf"{q * 3}[^\\]*?(?:\\.[^\\]*?){_ESCAPES}?{q * 3}" for q in "\"'")
_SHORT_STRINGS = "|".join(rf"{q}[^\\\n{q}]*(?:\\.[^\\\n{q}]*){_ESCAPES}{q}" for q in "\"'")
_QUOTED = f"{_LONG_STRINGS}|{_SHORT_STRINGS}"
_LEXEME = re.compile(
    r"[ \t\f]+|#[^\n]*|\\\n"
    rf"|(?P<string>[bfruBFRU]{{0,2}}(?:{_QUOTED}))"
    r"|(?P<number>\d+\.?\d*(?:[eE][+-]?\d+)?)"
    r"|(?P<name>\w+)"
    r"|(?P<operator>(?:\*\*|//|<<|>>)=?|->|[!%&*+\-/:<=>^|]=|.)",
    re.DOTALL,
)
_ROW = re.compile(rf"""((?:[^\n"'#\\]+|{_QUOTED}|#[^\n]*|\\\n|[^\n])*)\n""", re.DOTALL)


class Token(NamedTuple):
    """A whole string literal is one token; a quote that never closes is an operator."""

    kind: Kind
    text: str  # "\n" for a newline, and empty for an indent or a dedent
    start: int
    end: int


def rows(source: str) -> list[str]:
    """The lines, except that a long string or a backslash keeps its lines together."""
    if '"""' in source or "'''" in source or "\\\n" in source:
        return _ROW.findall(source + "\n") if not source.endswith("\\") else _rows_ending_in(source)
    return source.split("\n")


def _rows_ending_in(source: str) -> list[str]:
    """A final backslash has no line to join, so a blank keeps it from taking our own line end."""
    found = _ROW.findall(source + " \n")
    return [*found[:-1], found[-1][:-1]]


def row_tokens(row: str, offset: int = 0) -> list[Token]:
    """The tokens of one row, with no layout tokens."""
    return [
        Token(match.lastgroup, match[0], offset + match.start(), offset + match.end())  # type: ignore[arg-type]
        for match in _LEXEME.finditer(row)
        if match.lastgroup
    ]


@lru_cache(maxsize=16384)  # candidates and peers share most of their rows
def row_words(row: str) -> tuple[str, ...]:
    """The text of each of its tokens."""
    return tuple([match[0] for match in _LEXEME.finditer(row) if match.lastgroup])


def split_comment(line: str) -> tuple[str, str]:
    """The code and the comment, either of which may be empty. A `#` in a string is code."""
    comments = (m for m in _LEXEME.finditer(line) if m[0][0] == "#") if "#" in line else ()
    return next(((line[: m.start()], m[0]) for m in comments), (line, ""))


def bracket_depth(word: str) -> int:
    """What it adds to the number of open brackets."""
    return _BRACKETS.get(word, 0)


@lru_cache(maxsize=8192)
def open_brackets(words: tuple[str, ...]) -> int:
    return sum(map(bracket_depth, words))


@lru_cache(maxsize=4096)
def without_punctuation(words: tuple[str, ...]) -> tuple[str, ...]:
    """Any two assignments or calls share theirs."""
    return tuple(word for word in words if word not in _PUNCTUATION)


def indent_width(row: str) -> int:
    return len(indentation(row).expandtabs(TAB_WIDTH))


def indentation(row: str) -> str:
    return row[: len(row) - len(row.lstrip(" \t\f"))]


def tokenize(source: str) -> list[Token]:
    """Comments and blank lines give no tokens. Brackets may not match, so they join no lines."""
    tokens: list[Token] = []
    levels = [0]
    offset = 0
    for row in rows(source):
        if found := row_tokens(row, offset):
            width, first, end = indent_width(row), found[0].start, offset + len(row)
            while width < levels[-1]:
                levels.pop()
                tokens.append(Token("dedent", "", first, first))
            if width > levels[-1]:
                levels.append(width)
                tokens.append(Token("indent", "", first, first))
            tokens += found
            tokens.append(Token("newline", "\n", end, min(end + 1, len(source))))
        offset += len(row) + 1
    return tokens
