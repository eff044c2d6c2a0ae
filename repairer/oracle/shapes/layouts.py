"""How a value is written on one line: numerals, Python literals and separated fields."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from repairer.oracle.shapes.base import Random

_NUMERAL = re.compile(r"-?[0-9]{1,300}(\.[0-9]+)?")
_SEPARATORS = ",;|\t :/-"
_WIDEST_GAP = 3


class Layout:
    """Reads text into a value and writes one back. This plain one leaves the text as it is."""

    def read(self, text: str) -> Any:
        return text

    def write(self, value: Any, random: Random) -> str:
        return str(value)


PLAIN = Layout()


@dataclass(frozen=True)
class Numeral(Layout):
    width: int = 0  # padded with zeros

    def read(self, text: str) -> Any:
        return float(text) if "." in text else int(text)

    def write(self, value: Any, random: Random) -> str:
        return str(value).zfill(self.width)


@dataclass(frozen=True)
class PythonLiteral(Layout):
    spaced: bool

    def read(self, text: str) -> Any:
        return ast.literal_eval(text.strip())

    def write(self, value: Any, random: Random) -> str:
        return repr(value) if self.spaced else repr(value).replace(", ", ",")


@dataclass(frozen=True)
class Separated(Layout):
    """A tuple of fields, each with its layout, or a list of any length with one layout."""

    separator: str
    gaps: tuple[str, ...]  # the separator with the blanks seen around it; none to leave them be
    fields: tuple[Layout, ...]
    repeats: bool

    def read(self, text: str) -> Any:
        parts = _split(text, self.separator, strip=bool(self.gaps))
        if self.repeats:
            return [self.fields[0].read(part) for part in parts]
        return tuple(field.read(part) for field, part in zip(self.fields, parts, strict=True))

    def write(self, value: Any, random: Random) -> str:
        fields = self.fields * len(value) if self.repeats else self.fields
        parts = [field.write(part, random) for field, part in zip(fields, value, strict=True)]
        gaps = self.gaps or (self.separator,)
        gaps = gaps if len(gaps) > 1 and random.chance(40) else (random.pick(gaps),)
        return "".join(random.pick(gaps) + part if at else part for at, part in enumerate(parts))


def is_numeral(text: str) -> bool:
    return _NUMERAL.fullmatch(text.strip()) is not None


def infer_line(texts: Sequence[str], separators: str = _SEPARATORS) -> Layout:
    if not any(texts):
        return PLAIN
    if all(map(is_numeral, texts)):
        return _numeral([text.strip() for text in texts])
    if all(map(_is_container, texts)) and any(re.search(r"\w", text) for text in texts):
        return PythonLiteral(spaced=any(", " in text for text in texts))
    for separator in separators:
        if layout := _separated(texts, separator, separators.replace(separator, "")):
            return layout
    return PLAIN


def _numeral(texts: list[str]) -> Layout:
    digits = "".join(set(texts))
    if set(digits) <= set("01") and len(digits) >= 10:
        return PLAIN  # bits, not a quantity
    if not any(re.match("0[0-9]", text) for text in texts):
        return Numeral()
    return Numeral(len(texts[0])) if len(set(map(len, texts))) == 1 else PLAIN


def _is_container(text: str) -> bool:
    try:
        value = ast.literal_eval(text.strip())
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return False
    return text.strip()[0] in "[({" and isinstance(value, list | tuple | dict | set)


def _split(text: str, separator: str, strip: bool = True) -> list[str]:
    if separator == " " or not text:
        return text.split()
    return [part.strip() if strip else part for part in text.split(separator)]


def _separated(texts: Sequence[str], separator: str, others: str) -> Layout | None:
    rows = [_split(text, separator) for text in texts]
    parts = [part for row in rows for part in row]
    share = sum(len(row) > 1 for row in rows) / len(rows)
    numeric = all(map(is_numeral, parts))
    counts = {len(row) for row in rows}
    fixed = len(counts) == 1
    if not share or not (numeric or fixed or share >= 0.6):
        return None
    if separator == " " and not (numeric or fixed) and _is_mixed(parts):
        return None  # commands with their arguments, which differ from line to line
    if separator in ":/-" and not (all(parts) and (fixed or numeric)):
        return None
    around = rf" *{re.escape(separator)} *"
    found = [gap for text in texts for gap in re.findall(around, text.strip())]
    gaps = tuple(dict.fromkeys(re.sub(" +", lambda m: m[0][:_WIDEST_GAP], gap) for gap in found))
    if fixed and (len(set(texts)) >= 3 or min(counts) <= 3 or _is_mixed(parts)):
        columns = zip(*rows, strict=True)
        return Separated(separator, gaps, tuple(infer_line(c, others) for c in columns), False)
    item = infer_line(parts, others.replace(" ", ""))
    if item is PLAIN and len(gaps) > 1 and separator != " ":
        gaps = ()  # uneven blanks around free text may well be part of it
    return Separated(separator, gaps, (item,), True)


def _is_mixed(parts: list[str]) -> bool:
    return len(set(map(is_numeral, parts))) > 1
