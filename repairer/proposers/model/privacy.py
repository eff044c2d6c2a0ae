"""Keeping out of prompts the parts of a program that say who wrote it."""

import re
from collections.abc import Mapping

from repairer.source.project import split_files
from repairer.source.tokens import Token, indentation, row_tokens, rows

_EMAIL = r"[\w.+-]{1,64}@[\w-]+\.\w"
_LABEL = r"(?:name|author|student|id|roll|matric\w*|e-?mail|number|no)\b\.?\s*[:=]"
_IDENTITY = re.compile(
    rf"{_EMAIL}|^\W*(?:\w+ ){{0,2}}{_LABEL}|@author|\b(?:written|created|submitted) by\b|\d{{7}}",
    re.IGNORECASE | re.MULTILINE,
)
_SIGNATURE = re.compile(r"__(?:author|email|student|copyright|credits|maintainer)\w*__")


def anonymous(source: str, *, docstrings: bool = True) -> str:
    """The code without comments, signatures and blank lines. It need not parse.

    A function's docstring often states the task, so it stays unless it looks personal.
    """
    kept = []
    for row in rows(source):
        tokens = row_tokens(row)
        if not tokens or _is_signature(row, tokens):
            continue
        if _is_bare_string(tokens) and (not docstrings or _IDENTITY.search(row)):
            kept.append(indentation(row) + '"""..."""')  # it may be all that its block holds
        elif any(token.text in ("'", '"') for token in tokens) and not _IDENTITY.search(row):
            kept.append(row.rstrip())  # after an unclosed quote, a # may belong to the string
        else:
            kept.append(row[: tokens[-1].end])
    return "\n".join(kept)


def listing(source: str, *, docstrings: bool = True) -> str:
    """As `anonymous`, with each of a project's files below its path."""
    files = split_files(source) or {"": source}
    return by_path({path: anonymous(text, docstrings=docstrings) for path, text in files.items()})


def by_path(texts: Mapping[str, str]) -> str:
    titled = (f"# file: {path}\n{text}" if path else text for path, text in texts.items() if text)
    return "\n\n".join(titled)


def header(source: str) -> str:
    """The opening lines that `anonymous` drops, to put back in front of an answer."""
    opening = []
    for row in rows(source):
        if (tokens := row_tokens(row)) and not _is_signature(row, tokens):
            break
        opening.append(row + "\n")
    return "".join(opening)


def _is_bare_string(tokens: list[Token]) -> bool:
    return len(tokens) == 1 and tokens[0].text.endswith(('"""', "'''"))


def _is_signature(row: str, tokens: list[Token]) -> bool:
    at_margin = not indentation(row)
    return at_margin and (_is_bare_string(tokens) or bool(_SIGNATURE.fullmatch(tokens[0].text)))
