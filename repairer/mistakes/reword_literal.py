"""Rewording a string literal, so that what it gave in a run becomes what was expected."""

import ast
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from rapidfuzz.distance import Indel, Levenshtein

from repairer.mistakes.fix_context import Site
from repairer.source.parsing import unparse
from repairer.source.program import Program, called_name

Text = ast.Constant | ast.JoinedStr

_LONGEST = 2000  # characters of an answer that are compared
_ALIKE = 0.55  # less, and it is another message
_MOST_ANSWERS = 6


def is_message(program: Program, node: Text) -> bool:
    is_text = isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", 0), str)
    return is_text and not isinstance(program.parent[node], ast.Expr | ast.Subscript | ast.Compare)


def reworded_literals(site: Site, node: Text) -> list[str]:
    """Its likeliest spellings. The values in an f-string's braces stay."""
    texts, fields = _split(node)
    if len("".join(texts).strip()) < 2:
        return []
    pattern = "([^\n]+?)".join(map(re.escape, texts)) + ("" if texts[-1] else "$")
    is_printed = called_name(site.program.parent[node]) == "print"
    votes: Counter[tuple[str, ...]] = Counter()
    for answer in site.answers[:_MOST_ANSWERS]:
        actual, expected = (_plain(shown)[:_LONGEST] for shown in answer)
        if shown := re.search(pattern, actual, re.MULTILINE):
            votes.update(_wordings(shown, expected, ends_line=not is_printed))
    if tuple(texts) in votes and is_printed:
        return []
    return [_spelt(site, node, wording, fields) for wording, _ in votes.most_common(2)]


def _plain(shown: str) -> str:
    """The text itself, where an answer is a string's repr."""
    with suppress(ValueError, SyntaxError):
        if shown[:1] in "'\"" and isinstance(text := ast.literal_eval(shown), str):
            return text
    return shown


def _split(node: Text) -> tuple[list[str], list[ast.FormattedValue]]:
    texts, fields = [""], []
    for part in node.values if isinstance(node, ast.JoinedStr) else [node]:
        if isinstance(part, ast.FormattedValue):
            fields.append(part)
            texts.append("")
        elif isinstance(part, ast.Constant):
            texts[-1] += str(part.value)
    return texts, fields


def _wordings(shown: re.Match[str], expected: str, ends_line: bool) -> Iterator[tuple[str, ...]]:
    """The expected text that stands for what was shown, cut where the same values are."""
    own, lines = shown[0], expected.splitlines(keepends=True)
    size = own.rstrip("\n").count("\n") + 1
    windows = ["".join(lines[first : first + size]) for first in range(len(lines))]
    alike = max(windows, key=lambda one: Indel.normalized_similarity(own, one), default="")
    before, after = shown.string[: shown.start()], shown.string[shown.end() :]
    is_whole = before[-1:] in "\n" and (after[:1] in "\n" or own.endswith("\n"))
    options = [alike if ends_line else alike.rstrip("\n")]
    if not is_whole:
        options.insert(ends_line and len(lines) > 1, _counterpart(shown, expected))
    cut = "(.*?)".join(["", *map(re.escape, shown.groups()), ""])
    for wanted in options:
        parts = re.fullmatch(cut, wanted, re.DOTALL)
        if parts and Indel.normalized_similarity(own.lower(), wanted.lower()) >= _ALIKE:
            yield parts.groups()


def _counterpart(shown: re.Match[str], expected: str) -> str:
    """The stretch of `expected` between the text that it shares on either side."""
    shared = [
        (block.a + step, block.b + step)
        for block in Levenshtein.opcodes(shown.string, expected).as_matching_blocks()
        for step in range(block.size)
    ]
    first = max((b + 1 for a, b in shared if a < shown.start()), default=0)
    last = min((b for a, b in shared if a >= shown.end()), default=len(expected))
    return expected[first:last].rstrip("\n")


def _spelt(site: Site, node: Text, texts: Sequence[str], fields: list[ast.FormattedValue]) -> str:
    own = site.program.text(node)[-1]
    other = "'" if own == '"' else '"'
    shown = [unparse(ast.JoinedStr([field])).strip("f").strip("'\"") for field in fields]
    quote = other if own in "".join(texts) and other not in "".join([*texts, *shown]) else own
    escaped = [
        repr(f"{text}\"'")[1:-4].replace("\\'", "'").replace(quote, f"\\{quote}") for text in texts
    ]
    if not fields:
        return quote + escaped[0] + quote
    braced = [text.replace("{", "{{").replace("}", "}}") for text in escaped]
    inner = [text.replace(quote, other if quote == own else own) for text in shown]
    woven = itertools.chain(*itertools.zip_longest(braced, inner, fillvalue=""))
    return f"f{quote}{''.join(woven)}{quote}"
