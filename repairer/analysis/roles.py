"""What job a variable does, so that its name is not given to another job.

It goes by the text, which need not parse.
"""

import re
from collections import Counter, defaultdict
from functools import cached_property

from rapidfuzz.distance import Indel

from repairer.analysis.names import RESERVED, functions_named
from repairer.source.alignment import code_rows

_NAME = r"\b\d*([^\W\d]\w*)"  # `1st` is read as a number and then a name
_EMPTY = re.compile(_NAME + r" *= *(?:list|tuple|set|dict)?[\[{(] *[\]})]")
_FILLED = re.compile(_NAME + r" *\+?= *(?:[\[{]|\(.*, *\)|(?:list|tuple|set|dict|sorted)\()")
_GROWN = re.compile(_NAME + r"\.(?:append|extend|insert|add|update|get|sort)\(")
_ITEM = re.compile(
    _NAME + r" *= *(?:-?\d+|True|False|\w+(?:\[[^:\]]+\])+|(?:int|float|len)\(.*) *$", re.M
)
_VISITED = re.compile(r"\bfor +(\w+) +in\b")
_ASSIGNED = re.compile(r"^\s*(\w+) *=(?!=)", re.M)

_SAYS_NOTHING = 2  # letters: one loop's `i` or `x` cannot mislead in another
_SAME_ORIGIN = 0.7  # `a.size()` and `a.size() * b.size()` share just less of their tokens
_SAME_USE = 0.5


class Roles:
    def __init__(self, source: str) -> None:
        self._source = source
        self._gathering = set(_EMPTY.findall(source))
        self._collections = {*self._gathering, *_FILLED.findall(source), *_GROWN.findall(source)}
        self._visited = set(_VISITED.findall(source))
        self._defined = functions_named(source)
        self._assigned = set(_ASSIGNED.findall(source))
        self._items = {*_ITEM.findall(source), *self._visited} - self._collections

    def suits(self, name: str, others: "Roles", other: str) -> bool:
        """Whether our variable `name` may be called after the variable `other` of `others`."""
        if name == other:
            return True
        if name in self._defined and other in others._defined and len(other) <= _SAYS_NOTHING:
            return True
        if name in self._gathering:
            return other in others._collections
        if name in self._items and other in others._collections:
            return False
        if name in self._visited and other in others._visited:
            return len(other) <= _SAYS_NOTHING or self._is_alike(name, others, other)
        if (name in self._visited and other in others._assigned) or (
            name in self._assigned and other in others._visited - others._assigned
        ):
            return False
        return self._is_alike(name, others, other)

    def _is_alike(self, name: str, others: "Roles", other: str) -> bool:
        """The two are first set in much the same way, or are used in much the same way."""
        (origins, uses), (other_origins, other_uses) = self._facts, others._facts
        origin, other_origin = origins.get(name, ()), other_origins.get(other, ())
        if len({_class_made(origin), _class_made(other_origin)} - {None}) > 1:
            return False
        if Indel.normalized_similarity(origin, other_origin) >= _SAME_ORIGIN:
            return True
        mine, theirs = uses[name], other_uses[other]
        return 2 * (mine & theirs).total() >= _SAME_USE * max((mine + theirs).total(), 1)

    @cached_property
    def _facts(self) -> tuple[dict[str, tuple[str, ...]], dict[str, Counter[tuple[str, str]]]]:
        """For each name: the row that first has it, and the tokens on either side of later uses."""
        origins: dict[str, tuple[str, ...]] = {}
        uses: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for row in code_rows(self._source):
            words = ("", *row.words, "")
            triples = zip(words, words[1:], words[2:], strict=False)
            blind = ("", *("_" if _is_variable(*three) else three[1] for three in triples), "")
            for at in (at for at, word in enumerate(blind) if word == "_"):
                if words[at] in origins:
                    uses[words[at]][blind[at - 1], blind[at + 1]] += 1
                else:
                    origins[words[at]] = blind[at + 1 : -1]
        return origins, uses


def _class_made(origin: tuple[str, ...]) -> str | None:
    """`Cart` for `= Cart(...)`."""
    return origin[1] if origin[:3:2] == ("=", "(") and origin[1][0].isupper() else None


def _is_variable(before: str, word: str, after: str) -> bool:
    return word.isidentifier() and word not in RESERVED and before != "." and after != "("
