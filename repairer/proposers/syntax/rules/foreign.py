"""Habits from Python 2, C and Java."""

import re

from repairer.proposers.syntax.line import HEADERS, line_of
from repairer.proposers.syntax.rule import Edits, Table
from repairer.proposers.syntax.site import Site, StatementRules
from repairer.proposers.syntax.statements import is_sound
from repairer.source.tokens import rows

RULES = StatementRules()
FILE_RULES: Table[str, str] = Table()

_TYPE = r"(?:int|float|double|long|char|bool|boolean|str|[sS]tring|var|let|const)(?:\[\])?"
_COUNTED_LOOP = re.compile(
    r"(\s*)for\s*\(?\s*(?:int\s+|var\s+|let\s+)?(\w+)\s*=\s*([^;,]+)[;,]"
    r"\s*\2\s*([<>]=?)\s*([^;,]+)[;,]"
    r"\s*(?:\2\s*(?:\+\+|--|(?:=\s*\2\s*[-+]|[-+]=)\s*(\w+))|(?:\+\+|--)\2)\s*\)?\s*:?$"
)


@RULES.rule("for (i = 0; i < 3; i++):\n    print(i)", "for i in range(0, 3):\n    print(i)")
def counted_loop(site: Site) -> Edits:
    line = site.line
    if match := _COUNTED_LOOP.match(line.text[: line.end]):
        indent, name, start, sign, stop, step = match.groups()
        stop = stop.strip() + {"<=": " + 1", ">=": " - 1"}.get(sign, "")
        step = f"-{step or 1}" if ">" in sign else step
        bounds = ", ".join(bound for bound in (start.strip(), stop, step) if bound)
        yield 0.1, line.splice(0, line.end, f"{indent}for {name} in range({bounds}):")


_SET = "n = 4\n"
for _name, _pattern, _costs, _before, _after in [
    (
        "print_without_newline",
        r"(^\s*|:\s*)print\s+(\S.*?)\s*,$",
        {r'\1print(\2, end=" ")': 0.0},
        "print n,",
        'print(n, end=" ")',
    ),
    (
        "print_statement",
        r"(^\s*|:\s*)print(?:\s+(?![\s=(])|(?=\"))(.*[^;]);?$",
        {r"\1print(\2)": 0.05},
        "print 'n is', n",
        "print('n is', n)",
    ),
    (
        "class_with_result",
        r"^(\s*class\s.*?)\s*->[^:]*:",
        {r"\1:": 0.1},
        "class A -> None: pass",
        "class A: pass",
    ),
    (
        "old_except",
        r"^(\s*except\s+[\w.]+)\s*,\s*([a-z]\w*)(?=\s*:)",
        {r"\1 as \2": 0.0},
        "try: n = 1\nexcept OSError, e: n = 2",
        "try: n = 1\nexcept OSError as e: n = 2",
    ),
    (
        "unbracketed_exceptions",
        r"^(\s*except\s+)(\w+(?:\s*,\s*[A-Z]\w*)+)",
        {r"\1(\2)": 0.1},
        "try: n = 1\nexcept OSError, KeyError: n = 2",
        "try: n = 1\nexcept (OSError, KeyError): n = 2",
    ),
    (
        "old_raise",
        r"\b(raise\s+\w+)\s*,\s*(.+)",
        {r"\1(\2)": 0.1},
        "raise OSError, 'no'",
        "raise OSError('no')",
    ),
    (
        "leading_zero",
        r"(?<![\w.])0+([1-9]\d*)\b(?!\.)",
        {r"\1": 0.1, r"0o\1": 0.5},
        "n = 07",
        "n = 7",
    ),
    ("long_literal", r"\b(\d+(?:\.\d*)?)[lLf]\b", {r"\1": 0.2}, "n = 10L", "n = 10"),
    ("backticks", r"`([^`]+)`", {r"repr(\1)": 0.3, r'"\1"': 0.5}, "s = `n`", "s = repr(n)"),
    ("old_inequality", r"<>|=/=|!==|~=", {"!=": 0.1}, "b = n <> 2", "b = n != 2"),
    ("symbolic_and", r"\s*&&\s*", {" and ": 0.0}, "b = n && n", "b = n and n"),
    ("symbolic_or", r"\s*\|\|\s*", {" or ": 0.0}, "b = n || n", "b = n or n"),
    ("symbolic_not", r"(\s?)!\s*(?=[\w(])", {r"\1not ": 0.2, " != ": 0.5}, "b = !n", "b = not n"),
    ("increment", r"\s*([-+])\1\s*;?$", {r" \1= 1": 0.1}, "n++", "n += 1"),
    (
        "conditional_operator",
        r"(=\s*|\breturn\s+)([^=?][^?]*?)\s*\?\s*([^:]+?)\s*:\s*(.+)",
        {r"\1\3 if \2 else \4": 0.2},
        "m = n > 0 ? 1 : 2",
        "m = 1 if n > 0 else 2",
    ),
    ("declared_type", rf"^(\s*){_TYPE}\s+(?=\w+\s*=)", {r"\1": 0.1}, "int m = n", "m = n"),
    (
        "typed_parameter",
        rf"(?<=[(,])(\s*){_TYPE}\s+(?=\w+(?:\s*[,)].*:|\s+in\b))",
        {r"\1": 0.2},
        "def f(int m): pass",
        "def f(m): pass",
    ),
    (
        "array_type",
        r"((?:\w\s*:|->)\s*(?:[Ll]ist|[Tt]uple|[Ss]et|[Dd]ict|int|float|str|bool))\[\s*\]",
        {r"\1": 0.0},
        "def f(m: list[]): pass",
        "def f(m: list): pass",
    ),
    (
        "foreign_definition",
        rf"^(\s*)(?:(?:public|private|static)\s+)*(?:{_TYPE}|void|function|func|define)\s+"
        r"(?=\w+\s*\(.*\)\s*:?$)",
        {r"\1def ": 0.3},
        "function f():\n    pass",
        "def f():\n    pass",
    ),
    (
        "cast",
        r"\((int|float|str)\)\s*([\w.]+(?:\(\))?)",
        {r"\1(\2)": 0.2},
        "m = (int) n",
        "m = int(n)",
    ),
    (
        "catch",
        r"^(\s*)catch\b",
        {r"\1except": 0.1},
        "try: n = 1\ncatch:\n    n = 2",
        "try: n = 1\nexcept:\n    n = 2",
    ),
    ("new_object", r"\bnew\s+(?=\w+\()", {"": 0.2}, "m = new list()", "m = list()"),
    ("stray_semicolon", r";(?=\s*[;:)]|$)", {"": 0.3}, "print(n;)", "print(n)"),
]:
    RULES.rewrite(_name, _pattern, _costs, _SET + _before, _SET + _after)


@FILE_RULES.rule("// Start\nn = 1 // it's the first", "# Start\nn = 1 # it's the first")
def foreign_comments(source: str) -> Edits:
    if "//" not in source and "/*" not in source:
        return
    lines, in_block = [], False
    for text in rows(source):
        line = line_of(text)
        if in_block or (text.lstrip().startswith("/*") and "*/" in source):
            in_block = "*/" not in text
            text = line.insert(len(line.indent), "# ")
        elif "//" in line.words and not is_sound(text):
            token = line.tokens[line.words.index("//")]
            code, remark = text[: token.start], text[token.end :]
            is_prose = re.match(r"\s*[A-Za-z']+ [A-Za-z']+", remark) and "=" not in remark
            if (
                code.rstrip().endswith((";", ":", "{"))
                or (is_prose and is_sound(code))
                or (not code.strip() and not line.unopened)
            ):
                text = f"{code}#{remark}"
        lines.append(text)
    yield 0.05, "\n".join(lines)


@FILE_RULES.rule("if (True) {\nprint(1)\n}", "if (True):\n    print(1)\n")
def braces_for_blocks(source: str) -> Edits:
    """The braces say where each block ends, so a body that is not indented gets indented."""
    if "{" not in source:
        return
    lines: list[str] = []
    headers: list[str] = []  # the indentation of each open block's header
    literals = 0  # the braces of dictionaries and sets that are still open
    for text in rows(source):
        line = line_of(text)
        if line.first == "}" and headers and not literals:
            text = headers.pop() + text[line.tokens[0].end :].lstrip(" ;")
            line = line_of(text := text.rstrip())
        if line.tokens and headers and len(line.indent) <= len(headers[-1]):
            line = line_of(text := headers[-1] + "    " + text.lstrip())
        is_header = line.first in HEADERS or line.words[-2:-1] == [")"]
        if line.words == ["{"] and lines and line_of(lines[-1]).first in HEADERS:
            headers.append(line_of(lines[-1]).indent)
            text = ""
        elif line.last == "{" and is_header:
            headers.append(line.indent)
            text = line.splice(line.tokens[-2].end, line.end, "" if line.words[-2] == ":" else ":")
        else:
            literals = max(0, literals + line.words.count("{") - line.words.count("}"))
        lines.append(text)
    yield 0.05, "\n".join(lines)


@FILE_RULES.rule(
    "import os\nfrom __future__ import annotations\n",
    "from __future__ import annotations\nimport os\n",
)
def future_import_first(source: str) -> Edits:
    late = r"(?m)^((?:(?:import|from) (?!__future__).*\n\n*)+)(from __future__ import .*\n)"
    yield 0.0, re.sub(late, r"\2\1", source)
