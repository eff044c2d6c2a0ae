"""Operators and separators that are missing, misspelt or stray."""

import re

from repairer.proposers.syntax.line import HEADERS, Line, is_name
from repairer.proposers.syntax.rule import Edits
from repairer.proposers.syntax.site import Site, StatementRules
from repairer.proposers.syntax.vocabulary import METHODS

RULES = StatementRules()

_CONDITIONS = ("if", "elif", "while", "return", "assert")


def _replace_all(line: Line, indexes: list[int], text: str) -> str:
    result = line.text
    for index in reversed(indexes):
        result = result[: line.tokens[index].start] + text + result[line.tokens[index].end :]
    return result


@RULES.rule("n = 1\nif n = 1: print(n)", "n = 1\nif n == 1: print(n)")
def compare_not_assign(site: Site) -> Edits:
    line = site.line
    signs = [index for index, word in enumerate(line.words) if word == "="]
    if line.first in _CONDITIONS:
        end = min(line.outermost(":"), default=len(line.words))
        tested = [index for index in signs if index < end]
        yield 0.1, _replace_all(line, [i for i in tested if not line.is_call(line.inside[i])], "==")
        yield 0.3, _replace_all(line, tested, "==")
    for index in site.nearest(signs)[:6]:
        is_nested = line.inside[index] is not None or index != signs[0]
        yield 0.7 if is_nested else 1.2, line.replace(index, "==")
        if line.inside[index] is not None:
            inside = line.words[line.inside[index] or 0]
            yield (
                (0.3, line.replace(index, ":"))
                if inside == "{"
                else (0.65, line.replace(index, "+"))
            )


@RULES.rule("n = 3\nprint('got' n 'items')", "n = 3\nprint('got', n, 'items')")
def join_values(site: Site) -> Edits:
    line = site.line
    gaps = [] if line.stray_quotes else line.juxtaposed
    if len(gaps) > 1:
        yield 0.25 * len(gaps) ** 0.5, _join(line, gaps, ",")
        plus = 0.2 if all(_has_own_space(line, index) for index in gaps) else 0.45
        yield plus * len(gaps) ** 0.5, _join(line, gaps, "+")
        if any(token.kind == "string" for token in line.tokens):
            yield 0.6 * len(gaps) ** 0.5, _join(line, gaps, "*")
    for index in gaps[:2]:
        for operator, cost in _joiners(line, index).items():
            yield cost, _join(line, [index], operator)


def _has_own_space(line: Line, index: int) -> bool:
    """Text that brings its own space was meant to be joined, as a comma would add a second."""
    left, right = line.words[index - 1 : index + 1]
    return left[-2:-1] == " " or right[1:2] == " "


def _joiners(line: Line, index: int) -> dict[str, float]:
    left, right = line.tokens[index - 1 : index + 1]
    costs = {",": 1.0, "+": 0.3 if _has_own_space(line, index) else 0.7, "*": 0.75}
    costs |= {"-": 1.0, "%": 1.0, "/": 1.1}
    if line.inside[index] is not None:
        costs[","] = 0.35
        if line.words[line.inside[index] or 0] == "{":
            costs[":"] = 0.4
    if "string" not in (left.kind, right.kind) and left.text not in ("0", "1"):
        costs["*"] = 0.3 if left.end == right.start else 0.65
    if is_name(left) and (index == 1 or left.text in ("end", "sep", "key", "reverse")):
        costs["="] = 0.2
    elif line.inside[index] is None and line.first not in HEADERS and "=" not in line.words:
        costs["="] = 0.5
    if line.first in _CONDITIONS:
        costs |= {"==": 0.6, "and": 0.7, "in": 0.9, "or": 0.9, "<": 1.0, ">": 1.0}
    if is_name(right) and line.words[index + 1 : index + 2] == ["("]:
        costs["."] = 0.3 if right.text in METHODS else 0.9
    if left.kind == "string" and "%" in left.text:
        costs["%"] = 0.2
    return costs


def _join(line: Line, indexes: list[int], operator: str) -> str:
    text = line.text
    for index in reversed(indexes):
        start, end = line.tokens[index - 1].end, line.tokens[index].start
        if operator == "." and "\n" not in text[start:end]:
            text = text[:start] + operator + text[end:]
        elif operator in ",:" or (start == end and not operator.isalpha()):
            text = text[:start] + operator + text[start:]
        else:
            text = f"{text[:start]} {operator}{' ' * (start == end)}{text[start:]}"
    return text


@RULES.rule("a = 1, b = 2", "a = 1\nb = 2")
def split_statements(site: Site) -> Edits:
    line = site.line
    if line.first in HEADERS:
        return
    break_ = "\n" + line.indent
    for index in line.juxtaposed[:4]:
        if line.inside[index] is None and line.tokens[index].kind == "name" and index > 1:
            gap = line.tokens[index - 1].end, line.tokens[index].start
            starts = line.words[index + 1 : index + 2] == ["="] or line.words[index] == "print"
            yield 0.2 if starts else 1.0, line.splice(*gap, break_)
    if len(line.outermost("=")) > 1:
        for text in line.rewrites(r"\s*(?:,|\band\b)\s*(?=\w+\s*=[^=])", break_):
            yield 0.3, text


@RULES.rule("total = 1 +\n    2", "total = 1 + \\\n    2")
def continue_line(site: Site) -> Edits:
    line, text = site.line, site.line.text
    for index in range(len(line.tokens) - 1, 0, -1):
        start, end = line.tokens[index - 1].end, line.tokens[index].start
        if line.inside[index] is None and re.fullmatch(r" *\n\s*", text[start:end]):
            text = text[:start] + " \\" + text[start:].lstrip(" ")
    yield 0.1, text


@RULES.rule("a = 1\na + 1 = b", "a = 1\nb = a + 1")
def reverse_assignment(site: Site) -> Edits:
    line = site.line
    signs = line.outermost("=")
    if len(signs) == 1 and 0 < signs[0] < len(line.tokens) - 1 and line.first not in HEADERS:
        before, after = line.tokens[signs[0] - 1].end, line.tokens[signs[0] + 1].start
        start = line.tokens[0].start
        swapped = line.text[after : line.end] + line.text[before:after] + line.text[start:before]
        yield 0.55, line.splice(start, line.end, swapped)


@RULES.rule("n = 5\nif n > 1 and < 9: n = 0", "n = 5\nif n > 1 and n < 9: n = 0")
def repeat_subject(site: Site) -> Edits:
    pattern = r"([\w.\[\]]+)(\s*[<>=!]=?\s*[^\s<>=]+\s+(?:and|or)\s+)(?=[<>]|[=!]=)"
    for text in site.line.rewrites(pattern, r"\1\2\1 "):
        yield 0.2, text


_SET = "n = 4\n"
for _name, _pattern, _costs, _before, _after in [
    (
        "swapped_comparison",
        r"(?<![=<>!])=\s*([<>!])(?!=)",
        {r"\1=": 0.1},
        "b = n => 2",
        "b = n >= 2",
    ),
    (
        "split_operator",
        r"(//|\*\*|[-+*/%<>=!])\s+=(?!=)",
        {r"\1=": 0.1},
        "n // = 2",
        "n //= 2",
    ),
    ("split_power", r"([*/])\s+\1", {r"\1\1": 0.2, r"\1": 0.6}, "n = n * * 2", "n = n ** 2"),
    ("tripled_operator", r"([*/=])\1\1", {r"\1\1": 0.2, r"\1": 0.7}, "n = n *** 2", "n = n ** 2"),
    ("doubled_assignment", r"=([-+*/]=)", {r"\1": 0.2}, "n =+= 1", "n += 1"),
    ("swapped_assignment", r"(?<![=<>!])=([*/%]+)", {r"\1=": 0.3}, "n =* 2", "n *= 2"),
    ("unshifted_greater", r"\.=", {">=": 0.3, "==": 0.8}, "b = (n) .= 2", "b = (n) >= 2"),
    ("unshifted_less", r",=", {"<=": 0.3}, "b = abs(n) ,= 2", "b = abs(n) <= 2"),
    (
        "unquoted_comma",
        r"(?<=split)\(\s*,\s*\)",
        {'(",")': 0.2},
        "'1,2'.split(,)",
        "'1,2'.split(\",\")",
    ),
    (
        "assignment_without_sign",
        r"^(\s*\w+)\s*(?=\[\s*\]$|\{)",
        {r"\1 = ": 0.3},
        "xs []",
        "xs = []",
    ),
    ("doubled_comma", r"(?<=[,(\[])\s*,", {"": 0.3}, "print(n,, n)", "print(n, n)"),
    ("stray_dot", r"(?<=[\w\"\])])\.(?=\s*(?:[,)\[(:]|$))", {"": 0.3}, "print(n).", "print(n)"),
    (
        "dot_for_comma",
        r"(?<=[\w\"\])])\s*\.(?=\s*\")|(?<=\")\.(?=\s*\w+\s*[,)])",
        {",": 0.4, " +": 0.7},
        "print(n. 'cm')",
        "print(n, 'cm')",
    ),
    (
        "full_stop_outside_string",
        r"(?<=[\w)])\s*([.!?])(?=\))",
        {r', "\1"': 0.8},
        "print('got', n!)",
        "print('got', n, \"!\")",
    ),
    (
        "dangling_operator",
        r"(?<=[\w\"\])])\s*(?:[-+*/%]|\band|\bor)(?=\s*(?:[,)\]]|:?$))",
        {"": 0.55},
        "print(n +)",
        "print(n)",
    ),
    ("semicolon_for_comma", r";(?=.*[)\]])", {",": 0.4}, "print(n; n)", "print(n, n)"),
    ("letter_for_times", r"(?<=[\w)]\s)[xX](?=\s[\w(])", {"*": 0.3}, "n = n x 2", "n = n * 2"),
    ("worded_modulo", r"(?<=[\w)]\s)mod(?=\s[\w(])", {"%": 0.2}, "n = n mod 2", "n = n % 2"),
    (
        "percentage",
        r"(?<=\d)%(?=\s*(?:[*+),]|$))",
        {" / 100": 0.5},
        "n = 5% * n",
        "n = 5 / 100 * n",
    ),
    ("currency_sign", r"[$£€](?=\w)", {"": 0.2}, "n = $5", "n = 5"),
    ("unfinished_assignment", r"(?<![=<>!])=$", {"= 0": 1.5}, "n =", "n = 0"),
    (
        "comma_in_condition",
        r"^(\s*(?:if|elif|while)\b[^,]*),\s*",
        {r"\1 and ": 0.55, r"\1 or ": 0.9},
        "if n > 1, n < 9: n = 0",
        "if n > 1 and n < 9: n = 0",
    ),
    (
        "assignment_in_return",
        r"\breturn\s+\w+\s*=(?!=)\s*",
        {"return ": 0.3},
        "def f(): return m = n + 1",
        "def f(): return n + 1",
    ),
    (
        "keyword_before_value",
        r"(,\s*\w+\s*=\s*\"§*\")((?:\s*,[^=,()]+)+)(?=\))",
        {r"\2\1": 0.5},
        "print(1, end='', n)",
        "print(1, n, end='')",
    ),
]:
    RULES.rewrite(_name, _pattern, _costs, _SET + _before, _SET + _after)
