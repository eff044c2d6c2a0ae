"""One statement's text, with the views of it that rules match against."""

import keyword
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise

from repairer.source.tokens import Token, indentation, row_tokens

CLOSER = {"(": ")", "[": "]", "{": "}"}
OPENER = {closer: opener for opener, closer in CLOSER.items()}
QUOTES = ("'", '"')
KEYWORDS = frozenset(keyword.kwlist) - {"True", "False", "None"}
CLAUSES = frozenset({"elif", "else", "except", "finally"})
HEADERS = CLAUSES | {"if", "for", "while", "def", "class", "try", "with"}

_NUMBER = re.compile(r"0[xob][\da-f_]+|[\d_]*\.?[\d_]*\d\.?(e[+-]?\d+)?j?", re.IGNORECASE)
_LONGEST_NUMBER = 100


def is_name(token: Token) -> bool:
    return token.kind == "name" and token.text not in KEYWORDS


def starts_value(token: Token) -> bool:
    return token.kind != "operator" and token.text not in KEYWORDS


def ends_value(token: Token) -> bool:
    return starts_value(token) or token.text in OPENER


def _tokens(text: str) -> list[Token]:
    """The shared tokenizer splits `0xff` and `1_000`, which would look like missing operators."""
    tokens: list[Token] = []
    for token in row_tokens(text):
        if token.text == "\n":
            continue
        if tokens and (last := tokens[-1]).kind == "number" and last.end == token.start:
            joined = last.text + token.text
            if len(joined) < _LONGEST_NUMBER and _NUMBER.fullmatch(joined):
                tokens[-1] = Token("number", joined, last.start, token.end)
                continue
        tokens.append(token)
    return tokens


class Line:
    """A logical line, with its indentation and comment. Brackets may carry it over line ends."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = _tokens(text)
        self.words = [token.text for token in self.tokens]
        self.indent = indentation(text)
        self.first = self.words[0] if self.words else ""
        self.last = self.words[-1] if self.words else ""
        self.end = self.tokens[-1].end if self.tokens else 0
        self.partner: dict[int, int] = {}  # opener to closer, as token indexes
        self.inside: list[int | None] = []  # for each token, the opener that encloses it
        self.unclosed: list[int] = []
        self.unopened: list[int] = []
        self._match_brackets()

    def _match_brackets(self) -> None:
        stack: list[int] = []
        for index, word in enumerate(self.words):
            if word in OPENER:
                if (
                    len(stack) > 1
                    and self.words[stack[-1]] != OPENER[word] == self.words[stack[-2]]
                ):
                    self.unclosed.append(stack.pop())
                if stack and self.words[stack[-1]] == OPENER[word]:
                    self.partner[stack.pop()] = index
                else:
                    self.unopened.append(index)
            self.inside.append(stack[-1] if stack else None)
            if word in CLOSER:
                stack.append(index)
        self.unclosed += stack

    @property
    def opens_block(self) -> bool:
        return self.last == ":"

    @cached_property
    def masked(self) -> str:
        """The code at the same offsets, with no comments and with each string as `"§§§"`."""
        parts, position = [], 0
        for kind, text, start, end in self.tokens:
            parts.append(" " * (start - position))
            parts.append(f'"{"§" * (len(text) - 2)}"' if kind == "string" else text)
            position = end
        return "".join(parts)

    @cached_property
    def stray_quotes(self) -> list[Token]:
        return [token for token in self.tokens if token.text in QUOTES]

    @cached_property
    def juxtaposed(self) -> list[int]:
        """The tokens that start a value straight after another value."""
        return [
            index
            for index, (left, right) in enumerate(pairwise(self.tokens), start=1)
            if starts_value(right)
            and ends_value(left)
            and not left.kind == right.kind == "string"
            and (left.text not in ("match", "case") or index > 1)
        ]

    @property
    def has_adjacent_strings(self) -> bool:
        """Legal, but when they touch it is far more often a quote in the wrong place."""
        pairs = pairwise(self.tokens)
        return any(a.kind == b.kind == "string" and a.end == b.start for a, b in pairs)

    @cached_property
    def lacks_colon(self) -> bool:
        return self.first in HEADERS and not self.outermost(":") and not self.opens_block

    @property
    def defects(self) -> int:
        """About how many more edits it needs, judged without parsing."""
        brackets = len(self.unclosed) + len(self.unopened)
        return brackets + len(self.stray_quotes) + len(self.juxtaposed) + self.lacks_colon

    def outermost(self, word: str) -> list[int]:
        return [i for i, seen in enumerate(self.words) if seen == word and self.inside[i] is None]

    def is_call(self, opener: int | None) -> bool:
        return bool(opener and self.words[opener] == "(" and ends_value(self.tokens[opener - 1]))

    def splice(self, start: int, end: int, text: str) -> str:
        return self.text[:start] + text + self.text[end:]

    def insert(self, position: int, text: str) -> str:
        return self.splice(position, position, text)

    def replace(self, index: int, text: str) -> str:
        """Neighbours are kept from fusing into one word."""
        _, _, start, end = self.tokens[index]
        before, after = self.text[start - 1 : start], self.text[end : end + 1]
        if not text and before.isalnum() and after.isalnum():
            text = " "
        elif not text and after == " " and (index == 0 or before in " (["):
            end += 1
        return self.splice(start, end, text)

    def rewrites(self, pattern: str, template: str) -> Iterator[str]:
        """Every match in the masked text replaced, and then each of the first few alone."""
        matches = list(re.finditer(pattern, self.masked))
        if matches:
            yield self._expand(matches, template)
        if len(matches) > 1:
            for match in matches[:4]:
                yield self._expand([match], template)

    def _expand(self, matches: list[re.Match[str]], template: str) -> str:
        parts, position = [], 0
        for match in matches:
            parts.append(self.text[position : match.start()])
            for index, piece in enumerate(re.split(r"\\(\d)", template)):
                parts.append(self.text[slice(*match.span(int(piece)))] if index % 2 else piece)
            position = match.end()
        return "".join(parts) + self.text[position:]


@lru_cache(maxsize=4096)
def line_of(text: str) -> Line:
    return Line(text)
