"""Names that Python does not allow. Each is renamed everywhere, so that its uses still agree."""

import re
from collections.abc import Callable, Iterator

from repairer.proposers.syntax.line import KEYWORDS, line_of
from repairer.proposers.syntax.rule import Edits, Table
from repairer.proposers.syntax.statements import is_sound, split

RULES: Table[str, str] = Table()

_MOST_NAMES = 20
_BEFORE_VALUE = r"(?:^|[=(\[,+\-*/%<>]|\b(?:return|in|if|elif|while|for|and|or|def)\b)\s*"
_AFTER_VALUE = r"\s*(?:[-=)\[\],+*/%<>:.!]|in\b|$)|\("
_TYPES = {"int", "float", "double", "long", "char", "bool", "str", "string", "var", "let", "const"}
_NOT_IN_NAMES = KEYWORDS | _TYPES | {"print", "String", "boolean", "self"}


def _bound(source: str) -> Iterator[str]:
    """Whatever stands where a broken statement needs a name."""
    for text in split(source):
        if is_sound(text):
            continue
        code = line_of(text).masked[:200]
        yield from re.findall(r"(?<![\w.])\d+[A-Za-z]\w+(?=\.\w|\[)", code)
        if match := re.match(r"\s*def\s+([^(]*)\(([^()]*)", code):
            yield from (name.strip() for name in (match[1], *match[2].split(",")))
        elif match := re.match(r"\s*for\s(.+?)\sin\b|([^=]*)=(?!=)", code):
            yield from (name.strip() for name in (match[1] or match[2]).split(","))


def _renamed(source: str, is_bad: Callable[[str], object], mend: Callable[[str], str]) -> str:
    names = list(dict.fromkeys(name for name in _bound(source) if is_bad(name)))[:_MOST_NAMES]
    for name in sorted(names, key=len, reverse=True):
        new = mend(name)
        source = "\n".join(_rename(text, name, new) for text in split(source))
    return source


def _rename(text: str, name: str, new: str) -> str:
    """A keyword is renamed only where it stands as a value, as it has proper uses too."""
    if name not in text:
        return text
    line = line_of(text)
    if name not in KEYWORDS:
        return next(line.rewrites(rf"(?<![\w.]){re.escape(name)}(?!\w)", new), text)
    if is_sound(text):
        return text
    return next(line.rewrites(f"({_BEFORE_VALUE}){name}(?={_AFTER_VALUE})", rf"\1{new}"), text)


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
        return bool(shape) and _NOT_IN_NAMES.isdisjoint(name.removeprefix("is ").split())

    def mend(name: str) -> str:
        joined = re.sub(r"\W", "", name)
        return joined if re.search(rf"\b{joined}\b", source) else re.sub(r"\W", "_", name)

    # A name that is never used as a whole is more likely two names with no comma between them.
    is_used = any(is_bad(name) and source.count(name) > 1 for name in _bound(source))
    yield 0.35 if is_used else 0.7, _renamed(source, is_bad, mend)


@RULES.rule("class = 5\nprint(class)", "class_ = 5\nprint(class_)")
def keyword_as_name(source: str) -> Edits:
    def is_bad(name: str) -> bool:
        return name in KEYWORDS and name != "return"

    yield 0.2, _renamed(source, is_bad, lambda name: name + "_")
