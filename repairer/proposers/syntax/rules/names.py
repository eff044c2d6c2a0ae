"""Names that Python does not allow. Each is renamed everywhere, so that its uses still agree."""

import re
from collections.abc import Callable, Iterator

from repairer.proposers.syntax.line import KEYWORDS, line_of
from repairer.proposers.syntax.rule import Edits, Table
from repairer.proposers.syntax.statements import is_sound, split

RULES: Table[str, str] = Table()

_MOST_NAMES = 20
_TYPES = {"int", "float", "double", "long", "char", "bool", "str", "string", "var", "let", "const"}
_NOT_IN_NAMES = KEYWORDS | _TYPES | {"print", "String", "boolean", "self"}


def _bound(source: str) -> Iterator[str]:
    """Whatever stands where a broken statement needs a new name."""
    for text in split(source):
        if is_sound(text):
            continue
        code = line_of(text).masked[:200]
        if match := re.match(r"\s*def\s+([^(]*)\(([^()]*)", code):
            yield from (name.strip() for name in (match[1], *match[2].split(",")))
        elif match := re.match(r"\s*for\s(.+?)\sin\b|([^=]*)=(?!=)", code):
            yield from (name.strip() for name in (match[1] or match[2]).split(","))


def _renamed(source: str, is_bad: Callable[[str], object], mend: Callable[[str], str]) -> str:
    names = list(dict.fromkeys(name for name in _bound(source) if is_bad(name)))[:_MOST_NAMES]
    for name in sorted(names, key=len, reverse=True):
        new = mend(name)
        pattern = rf"(?<![\w.]){re.escape(name)}(?!\w)"
        source = "\n".join(_rename(text, name, pattern, new) for text in split(source))
    return source


def _rename(text: str, name: str, pattern: str, new: str) -> str:
    """A keyword is renamed only where it breaks the statement, as it has proper uses too."""
    if name not in text or (name in KEYWORDS and is_sound(text) and "{" not in text):
        return text
    line = line_of(text)
    if name in KEYWORDS:
        as_value = r"(?:^|[=(\[,+\-*/%<>]|\b(?:return|in|if|while|for|and|or)\b)\s*"
        pattern = rf"({as_value}){name}(?=\s*(?:[-=)\[\],+*/%<>:.!]|in\b|$))"
        if is_sound(text) or line.words in ([name], [name, ":"]):
            return text
        return next(line.rewrites(pattern, rf"\1{new}"), text)
    return next(line.rewrites(pattern, new), text)


@RULES.rule("2nd = 5\nprint(2nd)", "_2nd = 5\nprint(_2nd)")
def name_starts_with_digit(source: str) -> Edits:
    def mend(name: str) -> str:
        # Where the same name with an `l` is in use, the `1` was a misreading of it.
        misread = "l" + name[1:]
        return misread if name[0] == "1" and re.search(rf"\b{misread}\b", source) else "_" + name

    yield 0.1, _renamed(source, re.compile(r"\d+[A-Za-z_]\w*").fullmatch, mend)


@RULES.rule("top score = 5\nprint(top score)", "top_score = 5\nprint(top_score)")
def name_in_pieces(source: str) -> Edits:
    def is_bad(name: str) -> bool:
        shape = re.fullmatch(r"[A-Za-z_]\w*(?:(?: \w+){1,3}|(?:-[A-Za-z]\w*)+)", name)
        return (
            (bool(shape)
            and _NOT_IN_NAMES.isdisjoint(name.split()[: 1 if "is " in name else 4]))
            or bool(shape and name.startswith("is "))
        )

    def mend(name: str) -> str:
        joined = re.sub(r"\W", "", name)
        return joined if re.search(rf"\b{joined}\b", source) else re.sub(r"\W", "_", name)

    yield 0.35, _renamed(source, is_bad, mend)


@RULES.rule("class = 5\nprint(class)", "class_ = 5\nprint(class_)")
def keyword_as_name(source: str) -> Edits:
    def is_bad(name: str) -> bool:
        return name in KEYWORDS and name != "return"

    yield 0.2, _renamed(source, is_bad, lambda name: name + "_")
