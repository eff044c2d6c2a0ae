"""Small inputs that have a statement's format and keep its constraints."""

import ast
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from repairer.oracle.shapes.base import Random, Rejected, Shape
from repairer.oracle.shapes.texts import alphabet_of
from repairer.oracle.statement.constraints import (
    Comparison,
    Distinct,
    Increasing,
    Rule,
    name_of,
    position,
    read_rules,
    stated_constraints,
)
from repairer.oracle.statement.formats import Cell, Format, find_format
from repairer.oracle.statement.notation import Unknown, Unreadable, Values, evaluate, plain

_INTEGER = re.compile(r"0|-?[1-9]\d{0,99}")
_MIRRORED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<", "=": "="}
_SIZES = (1, 2, 3, 4, 6, 8)  # how far above its least a count may go, chosen for each input
_SCALES = (2, 3, 5, 10, 10, 30, 100, None)  # the same for values; None is any size
_SHARE_OF_EXAMPLES = 0.3  # that must bear a reading out. Tests break their own statements too
_TRIES = 12  # at a value that keeps the rules
_ALWAYS_SMALL = 100
_LONGEST_STRING = 200


class _Limit(NamedTuple):
    """`variable`, or its length or size if `measured`, stands in `symbol` to `bound`."""

    variable: ast.expr
    measured: bool
    symbol: str
    bound: ast.expr


@dataclass(frozen=True)
class Specification(Shape):
    format: Format
    rules: tuple[Rule, ...]
    seen: dict[str, list[Any]]  # every value of each variable in the examples
    is_complete: bool  # the rules are all that the statement demands

    def draw(self, random: Random) -> str:
        return self._fill({}, random)

    def mutate(self, value: str, random: Random) -> str:
        values = _typed(self.format.read(value + "\n") or {}, self.seen)
        cells = [(name, index) for name in sorted(values) for index in values[name]]
        for name, index in random.shuffled(cells)[: random.pick((1, 1, 2, 3))]:
            del values[name][index]
        return self._fill(values, random)

    def _fill(self, kept: Values, random: Random) -> str:
        """Value by value, so that each is drawn within the bounds that earlier ones set."""
        values: Values = {name: {} for name in self.format.names}
        size, scale = random.pick(_SIZES), random.pick(_SCALES)
        try:
            for cells, _ in filter(None, self.format.words(values)):
                for cell in cells:
                    old = kept.get(cell[0], {}).get(cell[1])
                    room = size if cell[0] in self._sizes else scale
                    self._choose(cell, values, old, room, random)
            for rule in (rule for rule in self.rules if isinstance(rule, Increasing)):
                _sort(values[rule.name], descending=">" in rule.symbol)
            if all(rule.holds(values) for rule in self.rules):
                return self.format.write(values).removesuffix("\n")
        except (Unknown, Unreadable):
            pass
        raise Rejected

    def _choose(
        self, cell: Cell, values: Values, old: Any, room: int | None, random: Random
    ) -> None:
        name, index = cell
        low, high = self._bounds(cell, values)
        for _ in range(_TRIES):
            fits = old is not None and low <= (len(old) if isinstance(old, str) else old) <= high
            values[name][index] = old if fits else self._fresh(name, low, high, room, random)
            if all(rule.holds(values) for rule in self._unequal.get(name, ())):
                return
            old, room = None, room and room + 2
        raise Rejected

    def _fresh(self, name: str, low: int, high: int, room: int | None, random: Random) -> Any:
        if low > high:
            raise Rejected
        if name in self._alphabets:
            length = random.between(low, min(high, low + (room or 20)))
            if length > _LONGEST_STRING:
                raise Rejected
            used, alphabet = self._alphabets[name]
            letters = (
                alphabet[:room] if random.chance(50) else used if random.chance(80) else alphabet
            )
            return "".join(random.pick(letters) for _ in range(length))
        # A right program may be slow on values past those that it was tested on.
        high = max(low, min(high, max(self._extremes[name][1], _ALWAYS_SMALL)))
        if room is None and random.chance(30):
            return max(low, min(high, random.pick((low, high, random.pick(self.seen[name])))))
        room = room or 2 ** random.between(3, max(abs(low), abs(high)).bit_length())
        start = max(low, min(high, 0))
        return random.between(max(low, start - room), min(high, start + room))

    def _bounds(self, cell: Cell, values: Values) -> tuple[int, int]:
        """Of a number, or of a string's length. The examples stand in for a bound never stated."""
        name, index = cell
        lows, highs = [], []
        for limit in self._limits.get(name, ()):
            at = position(limit.variable, index)
            try:
                bound = None if at is None else evaluate(limit.bound, values, at)
            except Unknown:
                continue
            if not isinstance(bound, int | float):
                continue
            if limit.symbol in ("<", "<=", "="):
                highs.append(math.ceil(bound) - 1 if limit.symbol == "<" else math.floor(bound))
                if limit.measured and name not in self._alphabets:
                    lows.append(-highs[-1])
            if limit.symbol in (">", ">=", "=") and (name in self._alphabets or not limit.measured):
                lows.append(math.floor(bound) + 1 if limit.symbol == ">" else math.ceil(bound))
        least, most = self._extremes[name]
        return max(lows, default=least), min(highs, default=most)

    @cached_property
    def _extremes(self) -> dict[str, tuple[int, int]]:
        sizes = {
            name: [len(one) if isinstance(one, str) else one for one in seen]
            for name, seen in self.seen.items()
        }
        return {name: (min(found), max(found)) for name, found in sizes.items()}

    @cached_property
    def _alphabets(self) -> dict[str, tuple[str, str]]:
        used = {n: "".join(seen) for n, seen in self.seen.items() if isinstance(seen[0], str)}
        return {name: (text, alphabet_of(text)) for name, text in used.items()}

    @cached_property
    def _limits(self) -> dict[str, list[_Limit]]:
        found: dict[str, list[_Limit]] = {}
        for limit in (one for rule in self.rules for one in _limits_in(rule)):
            found.setdefault(name_of(limit.variable), []).append(limit)
        return found

    @cached_property
    def _sizes(self) -> frozenset[str]:
        """The counts, and what gives a string's length."""
        bounds = (limit.bound for name in self._alphabets for limit in self._limits.get(name, ()))
        return self.format.sizes | set(map(name_of, bounds))

    @cached_property
    def _unequal(self) -> dict[str, list[Rule]]:
        """The rules that a value is drawn again for, since whole inputs would seldom keep them."""
        found: dict[str, list[Rule]] = {}
        for rule in self.rules:
            if isinstance(rule, Increasing) and rule.symbol in ("<", ">"):
                rule = Distinct((rule.name,), within_rows=True)
            if isinstance(rule, Distinct):
                names = list(rule.names)
            elif isinstance(rule, Comparison) and rule.symbol == "!=":
                names = [name_of(rule.left), name_of(rule.right)]
            else:
                continue
            for name in names:
                found.setdefault(name, []).append(rule)
        return found


def specification_of(statement: str, examples: Sequence[str]) -> Specification | None:
    """None unless the statement draws a format that the examples have.

    A rule that the examples break was misread, and counts as one that could not be read.
    """
    text = plain(statement)
    form = find_format(text)
    read = [values for one in examples if form and (values := form.read(one))]
    if form is None or len(read) < _SHARE_OF_EXAMPLES * len(examples):
        return None
    seen = {name: [v for values in read for v in values[name].values()] for name in form.names}
    sentences = stated_constraints(text)
    if not all(seen.values()) or not sentences:
        return None
    strings = " ".join(one for one in sentences if "string" in one)
    for name, found in seen.items():
        is_string = re.search(rf"(?<!\w){name}(?:_\S+)?(?: and \S+)? (?:is a|are) string", strings)
        if not is_string and all(_INTEGER.fullmatch(str(one)) for one in found):
            seen[name] = list(map(int, found))
    typed = [_typed(values, seen) for values in read]
    shapes = {
        r.variable.name: len(r.variable.subscripts) + (r.first is not None) for r in form.runs
    }
    rules: list[Rule] = []
    is_complete = not any(map(_is_structured, seen.values()))
    for sentence in sentences:
        try:
            for rule in read_rules(sentence, shapes):
                if sum(map(rule.holds, typed)) < _SHARE_OF_EXAMPLES * len(typed):
                    raise Unreadable
                rules.append(rule)
        except Unreadable:
            is_complete = False
    return Specification(form, tuple(rules), seen, is_complete)


def _is_structured(seen: list[Any]) -> bool:
    """Decimals, dates and the like, which characters drawn one by one would not spell."""
    return any(re.search(r"\d[^\w\s]\d", one) for one in seen if isinstance(one, str))


def _typed(values: Values, seen: dict[str, list[Any]]) -> Values:
    try:
        return {
            n: {at: type(seen[n][0])(v) for at, v in each.items()} for n, each in values.items()
        }
    except ValueError:
        raise Rejected from None


def _sort(cells: dict[tuple[int, ...], Any], *, descending: bool) -> None:
    for row in {index[:-1] for index in cells}:
        indexes = [index for index in cells if index[:-1] == row]
        ordered = sorted((cells[index] for index in indexes), reverse=descending)
        cells.update(zip(indexes, ordered, strict=True))


def _limits_in(rule: Rule) -> Iterator[_Limit]:
    if not isinstance(rule, Comparison) or rule.symbol == "!=":
        return
    sides = (rule.left, rule.symbol, rule.right), (rule.right, _MIRRORED[rule.symbol], rule.left)
    for side, symbol, bound in sides:
        match side:
            case ast.Call(ast.Name("abs"), [variable]):
                yield _Limit(variable, True, symbol, bound)
            case ast.Name() | ast.Subscript():
                yield _Limit(side, False, symbol, bound)
