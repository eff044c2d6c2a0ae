"""The list under "Constraints", as rules that can be checked on an input's values."""

import ast
import itertools
import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from repairer.oracle.statement.formats import split_at_commas
from repairer.oracle.statement.notation import (
    Index,
    Unknown,
    Unreadable,
    Values,
    bracketed,
    evaluate,
    term,
)

_HEADING = re.compile(r"\W*(?:constraints|limits)\W*$", re.IGNORECASE)
_NEXT_HEADING = re.compile(r"\W*(?:input|output|sample|example|notes?)\b", re.IGNORECASE)
_PROMISE = re.compile(r"[^.\n]*\b(?:is|are) guaranteed\b[^.\n]*", re.IGNORECASE)
_COMPARISON = re.compile(r"(<=|>=|!=|<|>|=)")
_COMPARE = {
    "<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt,
    "!=": operator.ne, "=": operator.eq,
}  # fmt: skip
# "for each i" and its like, which say no more than the subscripts do.
_FOR_ALL = re.compile(
    r"\((?:[^()]*[ ,=<])?[ijk] *(?:[<=,]|!=)[^()]*\)$| for (?:each|every|all|any) [ijk]\b.*"
    r"|^for (?:each|every|all) [ijk]\b[^,]*,",
    re.IGNORECASE,
)
_UNLESS_SAME = re.compile(r",? *(?:if|for|when|\() *i *!= *j *\)?,? *(?:then)?", re.IGNORECASE)
_DISTINCT = re.compile(r"(?:all )?(.*?) (?:is|are) (?:all |pairwise )*(?:distinct|different)", re.I)
_PERMUTATION = re.compile(r"(.*) is a permutation of \(?([01]),.*\.\.\.,? *([^()]+)\)?")
_BETWEEN = re.compile(
    r"(.*?) (?:is|are) (?:an )?(?:integers? )?between (.*) and (.*?)"
    r"(?:,? \(?inclusive\)?)?"
)
_SUCH_THAT = re.compile(r".*? (?:is an integer|are integers) (?:such that|satisfying|with) (.*)")
_LENGTH = re.compile(
    r"length (?:of )?(?:between (?P<low>\S+) and (?P<high>[^\s,]+)|at most (?P<most>[^\s,]+)"
    r"|(?P<exact>[^\s,]+))"
)
_STRING = re.compile(r"(?:each (?:of )?)?(.*?) (?:is|are|consists? of) ", re.IGNORECASE)
_SPELLING = re.compile(  # all that may be said of a string, whose examples show its letters
    r"\b(?:is|are|an?|each|of|strings?|with|and|or|only|the|consist\w*|characters?|letters?|digits?"
    r"|lowercase|uppercase|english|inclusive|non-empty)\b|(?<!\w)\S(?!\w)|[\s,]",
    re.IGNORECASE,
)
_INTEGERS = re.compile(
    r"(?:(?:all|every|each|the|input|values?|numbers?|given|in|of|and"
    r"|\S{1,2}|\S+\[\S+|\([^()]*\)),? )+"
    r"(?:is an integer|are (?:all )?integers)(?:, except .*)?",
    re.IGNORECASE,
)
_INDEXES = frozenset("ijk")


@dataclass(frozen=True)
class Comparison:
    """It holds for every value of its indexes at which both sides exist."""

    left: ast.expr
    symbol: str
    right: ast.expr

    @cached_property
    def subscripts(self) -> list[ast.Subscript]:
        nodes = (*ast.walk(self.left), *ast.walk(self.right))
        return [node for node in nodes if isinstance(node, ast.Subscript) and indexes_of(node)]

    def holds(self, values: Values) -> bool:
        return all(self.holds_at(values, at) for at in self._positions(values))

    def holds_at(self, values: Values, at: dict[str, int]) -> bool:
        try:
            left, right = evaluate(self.left, values, at), evaluate(self.right, values, at)
            return bool(_COMPARE[self.symbol](left, right))
        except Unknown:
            return True
        except TypeError:
            raise Unreadable from None

    def _positions(self, values: Values) -> list[dict[str, int]]:
        positions: list[dict[str, int]] = [{}]
        for node in self.subscripts:
            if not indexes_of(node) <= positions[0].keys():
                found = [position(node, index) for index in values.get(name_of(node), {})]
                pairs = itertools.product(positions, filter(None, found))
                positions = [one | other for one, other in pairs] or positions
        return positions


@dataclass(frozen=True)
class Distinct:
    """No two items are equal. An item of several variables is their values at one index."""

    names: tuple[str, ...]
    within_rows: bool = False

    def holds(self, values: Values) -> bool:
        first, *others = (values[name] for name in self.names)
        items = [
            (index[:-1] if self.within_rows else (), value, *(other[index] for other in others))
            for index, value in first.items()
            if all(index in other for other in others)
        ]
        return len(set(items)) == len(items)


@dataclass(frozen=True)
class Increasing:
    name: str
    symbol: str

    def holds(self, values: Values) -> bool:
        pairs = itertools.pairwise(values[self.name].items())
        return all(i[:-1] != j[:-1] or _COMPARE[self.symbol](a, b) for (i, a), (j, b) in pairs)


Rule = Comparison | Distinct | Increasing


def stated_constraints(statement: str) -> list[str]:
    """Each item of the list, and each sentence elsewhere that promises something of the input."""
    lines = [line.strip() for line in statement.split("\n") if line.strip()]
    start = next((n + 1 for n, line in enumerate(lines) if _HEADING.match(line)), len(lines))
    listed = itertools.takewhile(lambda line: not _NEXT_HEADING.match(line), lines[start:])
    items = [re.sub(r"^[-*\u2022] +|\.$", "", line) for line in listed]
    return items + _PROMISE.findall(statement)


def read_rules(sentence: str, shapes: dict[str, int]) -> list[Rule]:
    """`shapes` counts each variable's subscripts. Raises `Unreadable` unless all is read."""
    return list(_Reader(shapes).rules(bracketed(sentence).strip()))


def name_of(node: ast.expr) -> str:
    node = node.value if isinstance(node, ast.Subscript) else node
    return node.id if isinstance(node, ast.Name) else ""


def indexes_of(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)} & _INDEXES


def position(node: ast.expr, index: Index) -> dict[str, int] | None:
    """The indexes at which a variable such as `A[i,j]` stands for the value at `index`."""
    parts = _subscripts(node)
    if len(parts) != len(index):
        return None
    at = {}
    for part, number in zip(parts, index, strict=True):
        if isinstance(part, ast.Name) and part.id in _INDEXES:
            at[part.id] = number
        elif not (isinstance(part, ast.Constant) and part.value == number):
            return None
    return at


def _subscripts(node: ast.expr) -> list[ast.expr]:
    if not isinstance(node, ast.Subscript):
        return []
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


class _Reader:
    def __init__(self, shapes: dict[str, int]) -> None:
        self._shapes, self._names = shapes, frozenset(shapes)

    def rules(self, text: str) -> Iterator[Rule]:
        is_pairwise = bool(_UNLESS_SAME.search(text))
        is_per_row = bool(re.search(r"for (?:each|every) i\b", text, re.IGNORECASE))
        text = _FOR_ALL.sub("", _UNLESS_SAME.sub("", text).strip()).strip()
        if found := _DISTINCT.fullmatch(text):
            yield from self._distinct(found[1], is_per_row)
        elif found := _PERMUTATION.fullmatch(text):
            [name] = self._variables(found[1], 1)
            yield Distinct((name,))
            yield from self._chain(f"{found[2]} <= {name}[i] <= {found[3]}")
        elif re.search(r"\bstrings?\b|\bconsists? of\b| is (?:\S,? )+or \S$", text):
            yield from self._string(text)
        elif found := _BETWEEN.fullmatch(text):
            subjects = re.sub(r"^[Ee]ach (?:of )?|,? and\b", ",", found[1]).strip(",")
            yield from self._chain(f"{found[2]} <= {subjects} <= {found[3]}")
        elif found := _SUCH_THAT.fullmatch(text):
            yield from self._chain(found[1])
        elif "!=" in text and (is_pairwise or re.search(r"\[i\].*!=.*\[j\]", text)):
            yield Distinct(self._variables(text))
        elif not _INTEGERS.fullmatch(text):
            for part in re.split(r",? and ", text):
                yield from self._chain(part)

    def _variables(self, text: str, count: int | None = None) -> tuple[str, ...]:
        words = re.findall(r"[A-Za-z]+", re.sub(r"\[[^ ]*\]", "", text))
        names = tuple(dict.fromkeys(word for word in words if word in self._names))
        if not names or len(names) != (count or len(names)):
            raise Unreadable
        return names

    def _distinct(self, subjects: str, is_per_row: bool) -> Iterator[Rule]:
        names = self._variables(subjects)
        if not any(self._shapes[name] for name in names):
            for one, other in itertools.combinations(names, 2):
                yield from self._chain(f"{one} != {other}")
        elif len(names) == 1 or "(" in subjects:
            yield Distinct(names, is_per_row or "[i,1]" in subjects)
        else:
            raise Unreadable

    def _string(self, text: str) -> Iterator[Rule]:
        subject, length = _STRING.match(text), _LENGTH.search(text)
        if subject is None or _SPELLING.sub("", _LENGTH.sub("", text[subject.end() :])):
            raise Unreadable
        for name in self._variables(subject[1]) if length else ():
            assert length is not None
            low = length["low"] or length["exact"] or "1"
            high = length["high"] or length["most"] or low
            yield from self._chain(f"{low} <= |{self._any(name)}| <= {high}")

    def _any(self, name: str) -> str:
        return name + (f"[{','.join('ijk'[: self._shapes[name]])}]" if self._shapes[name] else "")

    def _chain(self, text: str) -> Iterator[Rule]:
        parts = [part.strip() for part in _COMPARISON.split(text)]
        groups, symbols = parts[::2], parts[1::2]
        if not symbols:
            raise Unreadable
        if "..." in groups[1:-1]:  # 1 <= A_1 < A_2 < ... < A_N <= M
            dots = groups.index("...")
            [name] = self._variables(groups[dots + 1], 1)
            yield Increasing(name, symbols[dots])
            own = [n for n, group in enumerate(groups) if group.startswith(f"{name}[")]
            groups[own[0] : own[-1] + 1] = [self._any(name)]
            del symbols[own[0] : own[-1]]
        sides = [self._terms(group) for group in groups]
        for low, high in itertools.combinations(range(len(sides)), 2):
            between = set(symbols[low:high])
            if high == low + 1 or between <= {"<", "<="}:  # 1 <= L < R <= N bounds L by N too
                symbol = "<" if "<" in between else between.pop()
                for left, right in itertools.product(sides[low], sides[high]):
                    yield Comparison(left, symbol, right)

    def _terms(self, group: str) -> list[ast.expr]:
        listed: list[Any] = split_at_commas(group)
        if "..." in listed:  # A_1, ..., A_N
            listed = [self._any(name) for name in self._variables(group)]
        terms = [term(one, self._names) for one in listed]
        for node in (node for one in terms for node in ast.walk(one)):
            if isinstance(node, ast.Subscript) and len(_subscripts(node)) != self._shapes.get(
                name_of(node)
            ):
                raise Unreadable
        if any(self._shapes.get(one.id) for one in terms if isinstance(one, ast.Name)):
            raise Unreadable
        return terms
