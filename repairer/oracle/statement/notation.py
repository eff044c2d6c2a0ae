"""Mathematics as statements write it, in LaTeX, HTML or Unicode, turned into plain arithmetic."""

import ast
import html
import operator
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

Index = tuple[int, ...]
Values = dict[str, dict[Index, Any]]  # `A_{2,3}` is ["A"][2, 3], and `N` is ["N"][()]

_SPELLINGS = (
    (r"<sup>(.*?)</sup>", r"^{\1}"),
    (r"<sub>(.*?)</sub>", r"_{\1}"),
    (r"</?(?:[bip]|em|var|code|pre|li|ul|strong|br|div|span|h\d)\s*/?>|[$`]|\\[()\[\]]", ""),
    (r"\\(?:mathrm|text|textrm|mathit|operatorname|rm)\s*\{([^{}]*)\}", r"\1"),
    (r"\\left|\\right|\\displaystyle", ""),
    (r"\\[,;:! ]|\\q?quad|[\xa0\u2009\t]", " "),
    (r"\\[lcv]?dots[bc]?|[\u2026\u22ef\u22ee]|\.{3,}|^ *: *$", "..."),
    (r"\\le(?:qq?|qslant)?(?![a-z])|[\u2264\u2266]", "<="),
    (r"\\ge(?:qq?|qslant)?(?![a-z])|[\u2265\u2267]", ">="),
    (r"\\lt(?![a-z])", "<"),
    (r"\\gt(?![a-z])", ">"),
    (r"\\neq?(?![a-z])|\u2260", "!="),
    (r"\\times|\\cdot|[\xd7\xb7\u22c5]", "*"),
    (r"\\lbrace|\\\{", "("),
    (r"\\rbrace|\\\}", ")"),
    (r"\\[lr]?vert", "|"),
    (r"\\(min|max|sum)", r"\1"),
    (r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))"),
    (r"\u2212", "-"),
    (r"(?<=\d),(?=\d{3}\b)", ""),
    (r" *_ *", "_"),
)
_SUBSCRIPT = re.compile(r"_(?:\{([^{}]*)\}|(\d+|[A-Za-z]))")
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv, ast.USub: operator.neg,
}  # fmt: skip
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "abs": lambda value: len(value) if isinstance(value, str) else abs(value),
}
_LARGEST_POWER = 2000  # bits; a statement cannot make us work on a huge number
_LONGEST_TERM = 80


class Unreadable(Exception):
    """The statement says something here that we cannot follow."""


class Unknown(Exception):
    """A term needs a value that the input does not have, or does not have yet."""


def plain(statement: str) -> str:
    for pattern, replacement in _SPELLINGS:
        statement = re.sub(pattern, replacement, statement, flags=re.MULTILINE)
    return html.unescape(statement)


def bracketed(text: str) -> str:
    """`F_{i, C_i}` becomes `F[i,C[i]]`."""
    while match := _SUBSCRIPT.search(text):
        inner = (match[1] or match[2] or "").replace(" ", "")
        text = f"{text[: match.start()]}[{inner}]{text[match.end() :]}"
    return text


@cache
def term(text: str, names: frozenset[str]) -> ast.expr:
    """`names` are the variables, so that `NM` can be read as a product."""

    def factors(word: re.Match[str]) -> str:
        whole = word[0] in names or word[0] in _FUNCTIONS
        return word[0] if whole else "*".join(word[0])

    code = re.sub(r"(?<![\w.])(\d+)e(\d+)", r"\1*10^\2", text.strip())
    code = re.sub(r"[A-Za-z]+", factors, code).replace("{", "(").replace("}", ")")
    code = re.sub(r"\|([^|]+)\|", r"abs(\1)", code).replace("^", "**")
    code = re.sub(r"(?<=[\d)\]]) *(?=[A-Za-z(])|(?<=\b[A-Za-z]) *(?=\()", "*", code)
    try:
        tree = ast.parse(code[: _LONGEST_TERM + 1], mode="eval").body
    except (SyntaxError, ValueError):
        raise Unreadable from None
    for node in ast.walk(tree):
        is_word = isinstance(node, ast.Name) and node.id not in {*names, *_FUNCTIONS, *"ijk"}
        if is_word or len(code) > _LONGEST_TERM:
            raise Unreadable
    return tree


def evaluate(node: ast.expr, values: Values, at: Mapping[str, int]) -> Any:
    """`at` gives the indexes, such as `i`. Nothing of the statement is ever run."""
    match node:
        case ast.Constant(int() | float() as number):
            return number
        case ast.Name(name) if name in at:
            return at[name]
        case ast.Name(name):
            return _look_up(values, name, ())
        case ast.Subscript(ast.Name(name), index):
            found = evaluate(index, values, at)
            return _look_up(values, name, found if isinstance(found, tuple) else (found,))
        case ast.Tuple(items):
            return tuple(evaluate(item, values, at) for item in items)
    try:
        return _calculate(node, lambda part: evaluate(part, values, at))
    except (TypeError, KeyError, ArithmeticError):
        raise Unreadable from None


def _calculate(node: ast.expr, value: Callable[[ast.expr], Any]) -> Any:
    match node:
        case ast.Call(ast.Name(name), arguments):
            return _FUNCTIONS[name](*map(value, arguments))
        case ast.UnaryOp(op, operand):
            return _OPERATORS[type(op)](value(operand))
        case ast.BinOp(left, op, right):
            a, b = value(left) + 0, value(right) + 0  # numbers only
            if not isinstance(op, ast.Pow):
                return _OPERATORS[type(op)](a, b)
            if abs(b) * int(a).bit_length() <= _LARGEST_POWER:
                return a**b
    raise Unreadable


def _look_up(values: Values, name: str, index: Index) -> Any:
    try:
        return values[name][index]
    except KeyError:
        raise Unknown from None
