"""Cutting a broken program into statements, and asking Python about one statement at a time."""

import ast
from functools import lru_cache

from repairer.proposers.syntax.line import CLOSER, HEADERS, OPENER, Line, ends_value, line_of
from repairer.source.parsing import parse, syntax_error
from repairer.source.tokens import indent_width, rows

# Whether these are allowed depends on the enclosing block, which a statement alone cannot show.
_NEED_CONTEXT = frozenset({"return", "yield", "break", "continue", "await", "async", "nonlocal"})
_ONLY_START_STATEMENTS = (HEADERS - {"if", "else", "for"}) | {"return", "import", "break", "pass"}
_INFIX = frozenset({"+", "-", "*", "/", "and", "or"})
_LOOK_AHEAD = 30  # lines, past the last one that plainly carries a statement on
_PRECEDED_BY = {"elif": "if 1", "else": "if 1", "except": "try", "finally": "try"}


def _in_context(line: Line) -> tuple[str, str]:
    """The least text before and after a statement that makes it a program."""
    indent = line.indent
    before, after = "if 1:\n" if indent else "", ""
    if line.opens_block:
        after = f"\n{indent} case _: pass" if line.first == "match" else f"\n{indent} pass"
    if line.first in _PRECEDED_BY:
        before += f"{indent}{_PRECEDED_BY[line.first]}: pass\n"
    elif line.first == "case" and indent and (line.opens_block or _is_inline_case(line)):
        before = "match 1:\n"
    elif line.first == "try":
        after += f"\n{indent}finally: pass"
    elif line.first == "@":
        after += f"\n{indent}def _(): pass"
    return before, after + "\n"


def _is_inline_case(line: Line) -> bool:
    return any(index > 1 for index in line.outermost(":")[:1])


@lru_cache(maxsize=4096)
def error_offset(text: str) -> int | None:
    """Where in one statement Python gives up, or None if it is sound."""
    line = line_of(text)
    if not line.tokens:
        return None
    before, after = _in_context(line)
    program = before + text + after
    error = syntax_error(program)
    if error is None or (not _NEED_CONTEXT.isdisjoint(line.words) and parse(program)):
        return None
    earlier = program.split("\n")[: (error.lineno or 1) - 1]
    offset = sum(len(row) + 1 for row in earlier) + (error.offset or 1) - 1 - len(before)
    return min(max(offset, 0), len(text))


def is_sound(text: str) -> bool:
    return error_offset(text) is None


def tree_of(line: Line) -> ast.Module | None:
    before, after = _in_context(line)
    return parse(before + line.text + after)


def split(source: str) -> list[str]:
    """Statements, comments and blank lines, which joined by line ends give the source back."""
    lines = [line_of(row) for row in rows(source)]
    found, start = [], 0
    while start < len(lines):
        end = _statement_end(lines, start) if lines[start].unclosed else start + 1
        while end < len(lines) and _runs_on(lines[start], lines[end - 1], lines[end]):
            end += 1
        found.append(_joined(lines[start:end]))
        start = end
    return found


def _runs_on(head: Line, previous: Line, line: Line) -> bool:
    """An expression broken after an operator, with no bracket or backslash to hold it together."""
    is_indented = bool(line.tokens) and len(line.indent) > len(head.indent)
    is_plain = previous.end == len(previous.text.rstrip()) and not line.outermost("=")
    dangles = previous.last in _INFIX and previous.words[-2:-1] not in (["+"], ["-"], ["import"])
    return dangles and is_indented and is_plain and line.first not in HEADERS


def _joined(lines: list[Line]) -> str:
    return "\n".join(line.text for line in lines)


def _statement_end(lines: list[Line], start: int) -> int:
    """An open bracket either carries the statement on, or was never closed."""
    head = previous = lines[start]
    depth, likely_end, unbroken = _net_depth(head), start + 1, True
    for index in range(start + 1, len(lines)):
        line = lines[index]
        if not line.tokens:
            continue
        if depth <= 0 or index > likely_end + _LOOK_AHEAD or line.first in _ONLY_START_STATEMENTS:
            break
        follows = _continues(head, previous, line)
        if not follows and _starts_afresh(previous, line):
            break
        unbroken = unbroken and follows
        depth += _net_depth(line)
        if unbroken or (depth <= 0 and is_sound(_joined(lines[start : index + 1]))):
            likely_end = index + 1
        previous = line
    return likely_end


def _net_depth(line: Line) -> int:
    return len(line.unclosed) - len(line.unopened)


def _starts_afresh(previous: Line, line: Line) -> bool:
    """A name straight after a value cannot be in the same expression."""
    is_word = line.tokens[0].kind == "name" and line.first not in ("if", "else", "for", "and", "or")
    return is_word and ends_value(previous.tokens[-1]) and line.first not in ("in", "not", "is")


def _continues(head: Line, previous: Line, line: Line) -> bool:
    if line.first in OPENER:
        return True
    if head.first in HEADERS and previous.opens_block:
        return False
    dangling = not ends_value(previous.tokens[-1])
    closes = bool(line.unopened)
    if line.first in HEADERS and line.opens_block:
        return False
    if indent_width(line.text) > indent_width(head.text):
        return dangling or closes or head.first not in HEADERS or line.first in ("and", "or")
    is_item = (
        line.last == "," or line.tokens[0].kind in ("string", "number") or line.first in CLOSER
    )
    return dangling and (closes or is_item)
