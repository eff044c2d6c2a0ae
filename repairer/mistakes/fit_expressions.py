"""Enumerates small expressions whose values fit what was observed.

The expressions are ours and the values are plain literals, so none of the student's code runs.
"""

import ast
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

_MOST_SAMPLES = 12
_MOST_VARIABLES = 8
_MOST_ANSWERS = 4
_NUMBERS = (int, float)
_SIZED = (list, tuple, str, dict, set)
_ORDERED = (list, tuple, str)

_UNARY: list[tuple[str, tuple[type, ...], Callable[[Any], Any]]] = [
    ("len({})", _SIZED, len),
    ("{}[::-1]", _ORDERED, lambda value: value[::-1]),
    ("{}[0]", _ORDERED, operator.itemgetter(0)),
    ("{}[-1]", _ORDERED, operator.itemgetter(-1)),
    ("list({})", (tuple, str, set, dict), list),
    ("tuple({})", (list,), tuple),
    ("sorted({})", (list, tuple, set), sorted),
    ("sum({})", (list, tuple), sum),
    ("max({})", (list, tuple), max),
    ("min({})", (list, tuple), min),
    ("''.join({})", (list,), "".join),
    ("{}.lower()", (str,), str.lower),
    ("{}.upper()", (str,), str.upper),
    ("int({})", (str, float), int),
    ("float({})", (str, int), float),
    ("str({})", _NUMBERS, str),
    ("abs({})", _NUMBERS, abs),
    ("round({}, 2)", (float,), lambda value: round(value, 2)),
    ("round({}, 1)", (float,), lambda value: round(value, 1)),
    ("round({})", (float,), round),
]
_ARITHMETIC = [
    ("+", operator.add), ("-", operator.sub), ("*", operator.mul), ("/", operator.truediv),
    ("//", operator.floordiv), ("%", operator.mod),
]  # fmt: skip
_COMPARISONS = [("==", operator.eq), ("!=", operator.ne), ("<", operator.lt), (">", operator.gt)]


class _Term(NamedTuple):
    text: str
    size: int
    values: tuple[Any, ...]  # one for each sample


@lru_cache(maxsize=4096)
def _value(shown: str) -> Any:
    try:
        return ast.literal_eval(shown)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None


def fitting_expressions(
    names: Sequence[str],
    scopes: Sequence[Mapping[str, str]],
    wanted: Sequence[str],
    printed: bool = False,
) -> list[tuple[str, int]]:
    """The smallest expressions, with their sizes, that give `wanted[i]` in each `scopes[i]`.

    What is wanted is a literal or, if `printed`, the text that `print` would show.
    """
    scopes, wanted = scopes[:_MOST_SAMPLES], wanted[:_MOST_SAMPLES]
    known = [name for name in names if all(name in scope for scope in scopes)]
    columns = tuple((name, tuple(s[name] for s in scopes)) for name in known[-_MOST_VARIABLES:])
    return _fit(columns, tuple(wanted), printed) if wanted else []


@lru_cache(maxsize=256)
def _fit(
    columns: tuple[tuple[str, tuple[str, ...]], ...], wanted: tuple[str, ...], printed: bool
) -> list[tuple[str, int]]:
    goal = list(wanted) if printed else [repr(_value(shown)) for shown in wanted]
    show = str if printed else repr
    atoms = [_Term(name, 1, tuple(map(_value, shown))) for name, shown in columns]
    simple = atoms + [term for atom in atoms for term in _unary(atom)]
    terms = list(simple)
    if len(set(wanted)) > 1:  # one repeated answer is too little evidence for anything larger
        terms += _binary(simple, goal[0], show)
    fits = [
        term
        for term in terms
        if all(show(value) == text for value, text in zip(term.values, goal, strict=True))
    ]
    return [(term.text, term.size) for term in sorted(fits, key=lambda t: t.size)[:_MOST_ANSWERS]]


def _unary(term: _Term) -> Iterator[_Term]:
    for form, suits, function in _UNARY:
        if type(term.values[0]) in suits:
            yield from _applied(form.format(term.text), term.size + 2, function, term.values)


def _binary(terms: list[_Term], first_goal: str, show: Callable[[Any], str]) -> Iterator[_Term]:
    count = len(terms[0].values) if terms else 0
    distinct = {repr(t.values): t for t in reversed(terms) if _is_numeric(t)}
    numbers = sorted(distinct.values(), key=lambda term: term.size)[:10]
    constants = [_Term(str(number), 1, (number,) * count) for number in (0, 1, 2)]
    operators = _COMPARISONS if first_goal in ("True", "False") else _ARITHMETIC
    for left in numbers:
        for right in numbers + constants:
            for symbol, function in operators:
                try:
                    promising = show(function(left.values[0], right.values[0])) == first_goal
                except (ArithmeticError, ValueError):
                    continue
                if promising and left is not right:
                    text, size = f"{left.text} {symbol} {right.text}", left.size + right.size + 1
                    yield from _applied(text, size, function, left.values, right.values)


def _is_numeric(term: _Term) -> bool:
    return all(type(value) in _NUMBERS for value in term.values)


def _applied(
    text: str, size: int, function: Callable[..., Any], *columns: tuple[Any, ...]
) -> Iterator[_Term]:
    try:
        yield _Term(text, size, tuple(map(function, *columns)))
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return
