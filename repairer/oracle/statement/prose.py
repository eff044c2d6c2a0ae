"""What a statement's words allow or rule out, where it draws no format."""

import re
from typing import NamedTuple

from repairer.oracle.shapes.base import Edge
from repairer.oracle.statement.constraints import stated_constraints
from repairer.oracle.statement.notation import Unknown, Unreadable, evaluate, plain, term

_NOT = r"(?:\bnon-?\s?|\b(?:not|never|no|without|cannot|\w+n't)\b(?: \w+){0,4}? )"
_EMPTY = r"empty"
_NEGATIVE = r"negative|below zero"
_BLANKS = r"(?:leading|trailing|extra|surrounding) (?:spaces|blanks|whitespace)|white ?spaces?"
_TIES = r"duplicates?|repeat\w*|\bties?\b"

# An edge is allowed where its words come up, unless the second pattern rules it out.
_WORDS: dict[Edge, tuple[str, str]] = {
    "empty": (_EMPTY, rf"{_NOT}{_EMPTY}|at least (?:one|two|[1-9])|one or more"),
    "zero": (
        rf"\bzero\b|{_NOT}negative|>= ?0(?![.\d])|\b0 ?<=",
        rf"(?<!not )(?<!non-)\bpositive\b(?! or|,| and neg)|natural number|{_NOT}zero|> ?0(?![.\d])"
        r"|>= ?[1-9]|\b[1-9]\d* ?<=|greater than (?:0|zero)",
    ),
    "negative": (
        rf"{_NEGATIVE}|(?:list|sequence|tuple|array) of (?:integers|ints|numbers|floats)",
        rf"{_NOT}(?:{_NEGATIVE})|\bpositive\b(?! or|,| and neg)|(?:natural|whole) number"
        r"|>=? ?\d|(?<![-\d^*{])\d+ ?<=|greater than (?:0|zero)",
    ),
    "blanks": (
        rf"{_BLANKS}|(?:spaces?|blanks?) (?:at|around|before|after)",
        rf"{_NOT}(?:{_BLANKS}|spaces)",
    ),
    "ties": (_TIES, rf"distinct|unique|no two|all different|{_NOT}(?:{_TIES})"),
    "unsorted": (
        r"unsorted|any order|no particular order",
        r"(?<!un)sorted|(?:in|de)creasing|scending",
    ),
    "absent": (
        r"not (?:found|present|in the|occur|appear)|absent",
        r"always (?:present|in the|occurs)",
    ),
}
_NUMBER = r"(-?\d[\d.]*(?: ?[*^] ?\{?\d+\}?)*)"
_RANGE = re.compile(
    rf"(?:between|from|range) {_NUMBER} (?:and|to|through) {_NUMBER}"
    rf"|{_NUMBER} ?(<=?) ?[A-Za-z][^<>=\n]{{0,30}}(<=?) ?{_NUMBER}|\({_NUMBER}(?:-| to ){_NUMBER}\)"
)
_SEVERAL_ANSWERS = re.compile(
    r"(?:print|return|output) any\b|any (?:one )?of them"
    r"|(?:multiple|several|many) (?:\w+ )?(?:solutions|answers)"
)


class Prose(NamedTuple):
    allowed: frozenset[Edge] = frozenset()
    excluded: frozenset[Edge] = frozenset()
    ranges: tuple[tuple[float, float], ...] = ()  # of some value or other
    has_constraints: bool = False  # a list of them, or a promise
    several_answers: bool = False  # may be right for one input
    is_one_range: bool = False  # the only constraint, which inferred numbers keep to


def read_prose(statement: str) -> Prose:
    spelt = plain(statement)
    text = " ".join(spelt.lower().split())
    excluded = frozenset(edge for edge, (_, words) in _WORDS.items() if re.search(words, text))
    allowed = frozenset(edge for edge, (words, _) in _WORDS.items() if re.search(words, text))
    ranges = filter(None, map(_range, _RANGE.finditer(text)))
    constraints = stated_constraints(spelt)
    return Prose(
        allowed - excluded,
        excluded,
        tuple(dict.fromkeys(ranges)),
        bool(constraints),
        bool(_SEVERAL_ANSWERS.search(text)),
        len(constraints) == 1 and _is_range(constraints[0]),
    )


def _is_range(constraint: str) -> bool:
    found = _RANGE.fullmatch(constraint)
    return bool(found and _range(found) and not re.search(r"[A-Za-z] ?[-+*/(|]|\|", constraint))


def _range(found: re.Match[str]) -> tuple[float, float] | None:
    texts = [text.rstrip(".") for text in found.groups() if text and "<" not in text]
    try:
        low, high = (evaluate(term(text, frozenset()), {}, {}) for text in texts)
    except (Unreadable, Unknown):
        return None
    low, high = low + (found[4] == "<"), high - (found[5] == "<")
    return (low, high) if low < high else None
