"""A program as runs of abstract tokens, which hold none of its own words.

`total = total + 17` is `name = same + number`. The text need not parse.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from repairer.analysis.names import BUILTINS, RESERVED
from repairer.source.alignment import logical_rows

ORDER = 4  # tokens in a shape: enough for `( ( x )`, and few enough for the counts to fill

Shape = tuple[str, ...]

_METHODS = frozenset(
    name for kind in (str, list, dict, set) for name in dir(kind) if name[0] != "_"
)
_WORDS = {word for word in RESERVED if not word.endswith(("Error", "Warning", "_"))} | {"self"}
_HEADS = frozenset(
    {"if", "elif", "else", "for", "while", "def", "class", "return", "break", "continue", "pass"}
)
_OPERATOR = re.compile(r"[-!%&()*+,./:;<=>@\[\]^{|}~]+")


def statements(source: str) -> Iterator[Shape]:
    """Each begins with what the statement before it was, and how far in it lies from that."""
    head, width = "", 0
    for words, own in logical_rows(source):
        step = "in" if own > width else "out" if own < width else "next"
        yield (f"{head}:{step}", *_abstract(words), "end")
        head, width = words[0] if words[0] in _HEADS else "", own


@lru_cache(maxsize=8192)
def _abstract(words: tuple[str, ...]) -> Shape:
    found: list[str] = []
    last = ""
    for before, word, after in zip(("", *words), words, (*words[1:], ""), strict=False):
        if before == ".":
            found[-1] = f".{word}" if word in _METHODS and after == "(" else ".name"
        elif not word.isidentifier():
            found.append(_literal(word))
        elif word in _WORDS and (after == "(" or not _is_built_in(word)):
            found.append(word)
        elif after == "(":
            found.append("call")
        else:
            found.append("same" if word == last else "name")
            last = word
    return tuple(found)


def _is_built_in(word: str) -> bool:
    """Unless it is called, students use such a name for a variable as often as not."""
    return word in BUILTINS and word not in ("True", "False", "None")


def _literal(word: str) -> str:
    if word[-1] in "'\"":
        return "''" if len(word) == 2 else "string"
    if word[0].isdigit():
        return word if word in ("0", "1") else "number"
    return word if _OPERATOR.fullmatch(word) else "other"


def shapes(statement: Shape) -> Iterator[Shape]:
    """Each token, after as many as fit of those before it."""
    return (statement[max(stop - ORDER, 0) : stop] for stop in range(2, len(statement) + 1))
