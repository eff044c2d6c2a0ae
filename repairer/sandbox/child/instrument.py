"""Compiles a program so that each turn of a loop, and each call, takes a step.

The rewrite is textual and keeps every line where it was. Steps come from a C iterator that raises
when it runs out, so one costs tens of nanoseconds. A candidate differs from the last in a line or
two, so rewritten lines and compiled functions and methods are remembered.
"""

from __future__ import annotations

import contextlib
import re
import sys
from collections.abc import Callable
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

STEP, STEPS, EACH = "__step__", "__steps__", "__each__"

_STRING = "|".join(
    [rf"{q * 3}(?:[^\\]|\\.)*?{q * 3}" for q in "\"'"]
    + [rf"{q}(?:[^\\\n{q}]|\\.)*{q}" for q in "\"'"]
)
_INERT = re.compile(rf"{_STRING}|#[^\n]*", re.DOTALL)
_ROW = re.compile(rf"""((?:[^\n"'#\\]+|{_STRING}|#[^\n]*|\\\n|[^\n])*)\n""", re.DOTALL)
_LOOP = re.compile(r"[ \t\f]*(while|for)\b")
_HEAD_MARK = re.compile(r"[(\[{]|[)\]}]|:=?|\b(?:in|for|yield|lambda)\b")
_DEFINITION = re.compile(r"^((?:@.*\n)*(?:def|class) .*\n(?:[ \t#)].*\n|\n)*)", re.MULTILINE)
_CLASS = re.compile(r"(?:@.*\n)*class (\w+)")
# Its head, which starts with its indent, and its body.
_METHOD = re.compile(
    r"^(([ \t]+)(?:@.*\n\2)*def .*:\n)((?:\2[ \t].*\n|[ \t]*(?:#.*)?\n)+)", re.MULTILINE
)
_START = re.compile(r"([ \t\f]*)(?:async +)?(\w*)")
_HEADS = ("for", "try", "with", "elif", "else", "except", "finally")
_DOCSTRING = re.compile(r"[ \t\f]*[rRuU]?[\"']")


@lru_cache(maxsize=64)  # a project's other files stay the same
def compile_program(source: str, filename: str) -> list[CodeType]:
    """Pieces to run in order. Raises whatever compiling the source as it stands would."""
    try:
        if source.count("def ") < 2 or "__future__" in source:
            return [compile(instrument(source), filename, "exec", dont_inherit=True)]
        pieces, line = [], 0
        for text in _DEFINITION.split(source if source.endswith("\n") else source + "\n"):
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
    if head := _CLASS.match(text):
        with contextlib.suppress(SyntaxError, LookupError):  # it was laid out in some other way
            return _compile_class(head[1], text, line, filename)
    return _compile_at(text, line, filename)


@lru_cache(maxsize=1024)
def _compile_at(text: str, line: int, filename: str) -> CodeType:
    return compile("\n" * line + instrument(text), filename, "exec", dont_inherit=True)


def _compile_class(name: str, text: str, line: int, filename: str) -> CodeType:
    """Compiles the class with empty methods, and fills in each as compiled alone."""
    methods = {}

    def emptied(method: re.Match[str]) -> str:
        head, indent, body = method.groups()
        first = line + text.count("\n", 0, method.start())
        code = _compile_method(name, method[0], first, filename)
        methods[code.co_name, code.co_firstlineno] = code
        # One that uses `super()` must still be given its class.
        return f"{head}{indent} {'__class__' if code.co_freevars else 'pass'}" + "\n" * body.count(
            "\n"
        )

    module = _compile_at(_METHOD.sub(emptied, text), line, filename)
    empty = _last_code(module)
    filled = _with_codes(empty, lambda code: methods.pop((code.co_name, code.co_firstlineno), code))
    if methods:
        raise LookupError
    return _with_codes(module, lambda code: filled if code is empty else code)


@lru_cache(maxsize=1024)
def _compile_method(owner: str, text: str, line: int, filename: str) -> CodeType:
    return _last_code(_last_code(_compile_at(f"class {owner}:\n{text}", line - 1, filename)))


def _last_code(code: CodeType) -> CodeType:
    """That of a definition, which follows any in its decorators and defaults."""
    return [value for value in code.co_consts if type(value) is CodeType][-1]


def _with_codes(code: CodeType, change: Callable[[CodeType], CodeType]) -> CodeType:
    values = (change(value) if type(value) is CodeType else value for value in code.co_consts)
    return code.replace(co_consts=tuple(values))


def instrument(source: str) -> str:
    if '"""' in source or "'''" in source or "\\\n" in source:
        rows = _ROW.findall(source + "\n")
    else:
        rows = source.split("\n")
    if "def " in source:
        _add_call_steps(rows)
    return "\n".join(map(_with_loop_step, rows))


class _Row(NamedTuple):
    indent: int  # or -1, if it holds no code
    word: str  # the first
    brackets: int  # how many more it opens than it closes
    opens_block: bool


@lru_cache(maxsize=8192)
def _read(row: str) -> _Row:
    code = _INERT.sub(lambda match: "" if match[0][0] == "#" else "~", row).rstrip()
    start = _START.match(code)
    assert start is not None
    brackets = sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
    return _Row(len(start[1]) if code else -1, start[2], brackets, code.endswith(":"))


def _add_call_steps(rows: list[str]) -> None:
    """Each function takes its step in the first statement that has room for one."""
    waiting: list[int] = []  # the indents of the open functions that have no step yet
    inner = sys.maxsize  # the indent of a definition within the last of them, whose body is not it
    depth = 0
    for number, row in enumerate(rows):
        indent, word, brackets, opens_block = _read(row)
        continued, depth = depth > 0, depth + brackets
        if continued or indent < 0 or not (waiting or word == "def"):
            continue
        while waiting and waiting[-1] >= indent:
            waiting.pop()
        if indent <= inner:
            inner = sys.maxsize
        if word == "def" and not opens_block and not depth:
            rows[number] = _with_inline_step(row)
        elif word == "def":
            waiting.append(indent)
            inner = indent
        elif word == "class":
            inner = min(inner, indent)
        elif waiting and (inner == sys.maxsize or inner == waiting[-1]):
            rows[number] = _with_statement_step(row)
            if rows[number] != row:
                waiting.pop()


@lru_cache(maxsize=8192)
def _with_statement_step(row: str) -> str:
    """The row as it is, if it is a docstring, a decorator or a head with no expression for one."""
    indent, word, _, opens_block = _read(row)
    start = row.index(word) + len(word)
    if word in ("if", "while"):
        return _with_condition_step(row, start)
    marks = _outer_marks(_masked(row), start) if word == "for" else []
    if marks and marks[0][0] == "in" and "*" not in row:
        return f"{row[: marks[0].end()]} {STEP}() and{row[marks[0].end() :]}"
    is_head = word in _HEADS or (word in ("match", "case") and opens_block)
    if is_head or row[indent] == "@" or _DOCSTRING.match(row):
        return row
    return f"{row[:indent]}{STEP}(); {row[indent:]}"


def _with_inline_step(row: str) -> str:
    marks = _outer_marks(_masked(row), 0)
    end = marks[-1].end() if marks and marks[-1][0] == ":" else 0
    return f"{row[:end]} {STEP}();{row[end:]}" if end and not _DOCSTRING.match(row, end) else row


def _with_condition_step(row: str, start: int) -> str:
    marks = _outer_marks(_masked(row), start)
    if [mark[0] for mark in marks[:1]] == [":="] and marks[-1][0] == ":":
        end = marks[-1].start()
        return f"{row[:start]} {STEP}() and ({row[start:end]}){row[end:]}"
    # A step is true or raises, so it does not matter how `and` binds with what follows.
    return f"{row[:start]} {STEP}() and {row[start:]}"


def _masked(row: str) -> str:
    """The same length, with nothing left of strings and comments that looks like code."""
    return _INERT.sub(lambda match: "~" * len(match[0]), row)


@lru_cache(maxsize=8192)
def _with_loop_step(row: str) -> str:
    loop = _LOOP.match(row)
    if loop is None:
        return row
    start = loop.end()
    if loop[1] == "while":
        return _with_condition_step(row, start)
    marks = _outer_marks(_masked(row), start)
    words = [mark[0] for mark in marks]
    if words[:1] != ["in"] or words[-1] != ":" or set(words) != {"in", ":"}:
        return row
    start, end = marks[0].end(), marks[-1].start()
    if not row[start:end].strip():
        return row
    return f"{row[:start]} {EACH}(({row[start:end]}), {STEPS}){row[end:]}"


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
