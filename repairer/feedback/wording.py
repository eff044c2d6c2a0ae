"""One hunk of a patch in words that hold for any student's names and layout.

Saved feedback is filed under these words, so a change to them orphans what instructors wrote.
"""

import keyword
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from repairer.analysis.names import RESERVED
from repairer.core.cache import content_key
from repairer.source.alignment import Row
from repairer.source.diffs import changes
from repairer.source.hunks import Hunk
from repairer.source.tokens import indent_width

_LONGEST = 140  # characters; what is longer is unlikely to be shared, and has only to be distinct
_STRING = '"..."'
_STRING_PIECE = re.compile(r"\w+|.", re.DOTALL)
_BRACKETS = re.compile(
    r"(add|remove) `([^`]*[(\[{])`, \1 `([)\]}][^`]*)`"
)  # one change, in two places
_NO_SPACE_BEFORE = frozenset(")]}.,:")
_NO_SPACE_AFTER = frozenset("([{.")


def describe(hunk: Hunk) -> str:
    text = _describe(hunk)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}... ({content_key(text)[:6]})"


def _describe(hunk: Hunk) -> str:
    if hunk.kind == "changed":
        [old], [new] = hunk.old, hunk.new
        statement = f" in `{new.words[0]}`" if keyword.iskeyword(new.words[0]) else ""
        return _BRACKETS.sub(r"\1 `\2...\3`", ", ".join(_token_changes(old, new))) + statement
    if hunk.kind == "indented":
        shift = indent_width(hunk.new[0].text) - indent_width(hunk.old[0].text)
        verb = "indent" if shift > 0 else "unindent" if shift else "respace"
        return f"{verb} {_head(hunk.old[0])}"
    if hunk.kind == "moved":
        return f"move {_head(hunk.old[0])}"
    if hunk.kind == "removed":
        return f"remove {_head(hunk.old[0])}"
    added = "; ".join(_code(_abstract(row)) for row in hunk.new)
    return (
        f"add `{added}`" if hunk.kind == "added" else f"replace {_head(hunk.old[0])} by `{added}`"
    )


def _token_changes(old: Row, new: Row) -> Iterator[str]:
    before, after = _abstract(old), _abstract(new)
    for gone, added in changes(old.words, new.words):
        was, now = _code(before[gone.start : gone.stop]), _code(after[added.start : added.stop])
        if was == now == _STRING:
            yield _string_change(old.words[gone.start], new.words[added.start])
        elif was == now == "_":
            yield "use another name"
        elif was and now:
            yield f"change `{was}` to `{now}`"
        else:
            yield f"add `{now}`" if now else f"remove `{was}`"


def _string_change(old: str, new: str) -> str:
    """Students misspell a text in many ways, so it goes by what is right."""
    before, after = (_STRING_PIECE.findall(text.replace("'", '"')) for text in (old, new))
    found = changes(before, after)
    if added := ["".join(after[run.start : run.stop]) for _, run in found if run]:
        return f'write `"{"...".join(added)}"` in a string'
    return "shorten a string"


def _abstract(row: Row) -> list[str]:
    """The student's own names and texts are blanked. A method's name is part of the change."""
    words = []
    for before, token in zip(("", *row.words), row.tokens, strict=False):
        is_attribute = before == "."
        is_own = token.kind == "name" and token.text not in RESERVED and token.text != "self"
        blank = "_" if is_own and not is_attribute else _STRING if token.kind == "string" else None
        words.append(blank or token.text)
    return words


def _head(row: Row) -> str:
    """Where a whole statement is at fault, its kind matters and its details do not."""
    words = _abstract(row)
    if keyword.iskeyword(words[0]):
        return f"`{words[0]}`"
    for index, word in enumerate(words):
        if word == "(" or word.endswith("="):
            return f"`{_code([*words[: index + 1], '...'])}{')' * (word == '(')}`"
    return "a line"


def _code(words: Sequence[str]) -> str:
    text = "".join(words[:1])
    for before, word in pairwise(words):
        is_call = word in "([" and not keyword.iskeyword(before) and before[-1] not in ",:=+-*/%<>"
        tight = is_call or word in _NO_SPACE_BEFORE or before in _NO_SPACE_AFTER
        text += word if tight else f" {word}"
    return text
