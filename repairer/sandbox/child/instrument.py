"""Compiles a program so that each turn of a loop, and each recursive call, burns a unit of fuel.

The rewrite is textual and keeps every line where it was. Fuel is a C iterator that raises when it
runs dry, so a step costs tens of nanoseconds. A candidate differs from the last in a line or two,
so rewritten lines and compiled functions are remembered.
"""

from __future__ import annotations

import re
from functools import lru_cache
from types import CodeType

STEP, FUEL, EACH = "__step__", "__fuel__", "__each__"

_STRING = "|".join(
    [rf"{q * 3}(?:[^\\]|\\.)*?{q * 3}" for q in "\"'"]
    + [rf"{q}(?:[^\\\n{q}]|\\.)*{q}" for q in "\"'"]
)
_INERT = re.compile(rf"{_STRING}|#[^\n]*", re.DOTALL)
_ROW = re.compile(rf"""((?:[^\n"'#\\]+|{_STRING}|#[^\n]*|\\\n|[^\n])*)\n""", re.DOTALL)
_LOOP = re.compile(r"[ \t\f]*(while|for)\b")
_HEAD_MARK = re.compile(r"[(\[{]|[)\]}]|:=?|\b(?:in|for|yield|lambda)\b")
_FUNCTION = re.compile(r"^(def [^\n]*\n(?:[ \t#)][^\n]*\n|\n)*)", re.MULTILINE)
_DEFINED = re.compile(r"def (\w+)")


def compile_program(source: str, filename: str) -> list[CodeType]:
    """Pieces to run in order. Raises whatever compiling the source as it stands would."""
    try:
        if source.count("def ") < 2 or "\n@" in source or "__future__" in source:
            return [compile(instrument(source), filename, "exec", dont_inherit=True)]
        pieces, line = [], 0
        for text in _FUNCTION.split(source if source.endswith("\n") else source + "\n"):
            if text:
                pieces.append(_compile_piece(text, line, filename))
                line += text.count("\n")
        return pieces
    except SyntaxError:
        return [compile_whole(source, filename)]


def compile_whole(source: str, filename: str) -> CodeType:
    as_written = compile(source, filename, "exec", dont_inherit=True)
    try:
        return compile(instrument(source), filename, "exec", dont_inherit=True)
    except SyntaxError:
        return as_written


@lru_cache(maxsize=512)
def _compile_piece(text: str, line: int, filename: str) -> CodeType:
    return compile("\n" * line + instrument(text), filename, "exec", dont_inherit=True)


def instrument(source: str) -> str:
    if '"""' in source or "'''" in source or "\\\n" in source:
        rows = _ROW.findall(source + "\n")
    else:
        rows = source.split("\n")
    rows = list(map(_with_loop_fuel, rows))
    for name in _DEFINED.findall(source):
        if source.count(name + "(") > 1:
            rows = [_with_call_fuel(row, name) if name in row else row for row in rows]
    return "\n".join(rows)


def _masked(row: str) -> str:
    """The same length, with nothing left of strings and comments that looks like code."""
    return _INERT.sub(lambda match: "~" * len(match[0]), row)


@lru_cache(maxsize=8192)
def _with_loop_fuel(row: str) -> str:
    loop = _LOOP.match(row)
    if loop is None:
        return row
    start = loop.end()
    marks = _outer_marks(_masked(row), start)
    words = [mark[0] for mark in marks]
    if loop[1] == "while":
        if words == [":=", ":"]:
            end = marks[1].start()
            return f"{row[:start]} {STEP}() and ({row[start:end]}){row[end:]}"
        # Fuel is true or raises, so it does not matter how `and` binds with what follows.
        return f"{row[:start]} {STEP}() and {row[start:]}"
    if words[:1] != ["in"] or words[-1] != ":" or set(words) != {"in", ":"}:
        return row
    start, end = marks[0].end(), marks[-1].start()
    if not row[start:end].strip():
        return row
    return f"{row[:start]} {EACH}(({row[start:end]}), {FUEL}){row[end:]}"


def _outer_marks(code: str, start: int) -> list[re.Match[str]]:
    """The keywords and colons outside brackets, up to the colon that ends a loop's head."""
    marks, depth = [], 0
    for mark in _HEAD_MARK.finditer(code, start):
        if mark[0] in "([{":
            depth += 1
        elif mark[0] in ")]}":
            depth -= 1
            if depth < 0:
                break
        elif depth == 0:
            marks.append(mark)
            if mark[0] == ":":
                break
    return marks


@lru_cache(maxsize=8192)
def _with_call_fuel(row: str, name: str) -> str:
    calls = re.finditer(rf"(?<![\w.~@])(?<!def ){name}(?=\()", _masked(row))
    for call in reversed(list(calls)):
        row = f"{row[: call.start()]}({STEP}() and {name}){row[call.end() :]}"
    return row
