"""F-strings that only Python 3.12 and later can read."""

import re

from repairer.proposers.syntax.rule import Edits, Table
from repairer.proposers.syntax.statements import is_sound

FILE_RULES: Table[str, str] = Table()

_OPENING = re.compile(r"""(?i)\b(?:f|fr|rf)(['"])(?!\1)""")
_IN_TEXT = re.compile(r"\\.|\{\{|.", re.DOTALL)
_IN_FIELD = re.compile(r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|[ \t]*\n\s*|.""")
_SWAPPED = str.maketrans("'\"", "\"'")


@FILE_RULES.rule('n = {}\nprint(f"{n["a"] +\n  1} left")', "n = {}\nprint(f\"{n['a'] + 1} left\")")
def newer_fields(source: str) -> Edits:
    """A field may now use its string's own quotes, and go on over several lines."""
    at = 0
    while opening := _OPENING.search(source, at):
        older, end = _older_form(source, opening) or ("", 0)
        if older and is_sound(older):
            source = source[: opening.start()] + older + source[end:]
            at = opening.start() + len(older)
        else:
            at = opening.end()
    yield 0, source


def _older_form(source: str, opening: re.Match[str]) -> tuple[str, int] | None:
    """Of one f-string, with the place where it ends. None if it does not end."""
    older, quote, at, depth = opening[0], opening[1], opening.end(), 0
    while part := (_IN_FIELD if depth else _IN_TEXT).match(source, at):
        text, at = part[0], part.end()
        if text == quote or (text == "\n" and not depth):
            return (older + text, at) if text == quote and not depth else None
        if depth:
            text = text.translate(_SWAPPED) if text[0] == quote else " " if "\n" in text else text
        older += text
        depth = max(depth + (text == "{") - (text == "}"), 0)
    return None
