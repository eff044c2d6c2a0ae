"""Rows that are indented too far, too little, or with the wrong mix of tabs and spaces."""

from collections.abc import Iterator

from repairer.proposers.syntax.line import CLAUSES, is_name
from repairer.proposers.syntax.outline import FOLLOWS, LOOPS, Fault, Row, Rows, is_deeper
from repairer.proposers.syntax.rule import Table

RULES: Table[Fault, Rows] = Table()
Layouts = Iterator[tuple[float, Rows]]

_JUMPS = ("return", "break", "continue", "raise")
_LONGEST_BODY = 60
_MOST_EXTENTS = 6


def _unreachable(fault: Fault) -> float:
    """The cost of putting the faulty row level with the row before it, if that is a jump."""
    return 1.2 * (fault.index > 0 and fault.rows[fault.index - 1].word in _JUMPS)


@RULES.rule("if True:\n    n = 1\n\tprint(n)", "if True:\n    n = 1\n    print(n)")
def expand_tabs(fault: Fault) -> Layouts:
    used = {character for row in fault.rows for character in row.indent}
    if {" ", "\t"} <= used and fault.kind in ("missing", "unexpected", "ragged", "orphan"):
        for width, cost in ((4, 0.05), (8, 0.1), (2, 0.3), (3, 0.4)):
            yield cost, [row.at(row.indent.expandtabs(width)) for row in fault.rows]


@RULES.rule("n = 1\n  print(n)", "n = 1\nprint(n)")
def remove_indent(fault: Fault) -> Layouts:
    if fault.kind != "unexpected":
        return
    index = fault.index
    level = fault.rows[index - 1].indent if index else ""
    dead = _unreachable(fault)
    yield 0.2 + dead, fault.moved(index, fault.run_end(index), level)
    yield 0.25 + dead, fault.moved(index, index + 1, level)
    if fault.row.opens:
        yield 0.3 + dead, fault.moved(index, fault.block_end(index), level)
    for outer in fault.open_rows[-3:-1]:
        yield 1.0, fault.moved(index, fault.run_end(index), fault.rows[outer].indent)


@RULES.rule(
    "for n in [1]:\n    m = n\nm += 1\n    print(m)",
    "for n in [1]:\n    m = n\n    m += 1\n    print(m)",
)
def indent_earlier_rows(fault: Fault) -> Layouts:
    """The row that Python objects to may be the one that is right."""
    if fault.kind not in ("unexpected", "ragged") or not fault.index:
        return
    rows, start = fault.rows, fault.index - 1
    while start and rows[start - 1].indent == rows[start].indent and not rows[start - 1].opens:
        start -= 1
    if start and (rows[start - 1].opens or rows[start - 1].indent == fault.row.indent):
        cost = 0.15 + 0.1 * (fault.index - start - 1) + 0.15 * rows[start - 1].opens
        cost += 0.15 * (fault.kind == "ragged")
        yield (
            min(cost, 0.9) + _unreachable(fault),
            fault.moved(start, fault.index, fault.row.indent),
        )


@RULES.rule("if True:\n    n = 1\n   print(n)", "if True:\n    n = 1\n    print(n)")
def align_with_block(fault: Fault) -> Layouts:
    if fault.kind != "ragged":
        return
    index, width = fault.index, len(fault.row.indent.expandtabs(4))
    for sibling in reversed(fault.open_rows[-5:]):
        level = fault.rows[sibling].indent
        cost = 0.2 + min(0.1 * abs(len(level.expandtabs(4)) - width), 0.8)
        if fault.row.word in CLAUSES and fault.rows[sibling].word in FOLLOWS[fault.row.word]:
            cost /= 2
        elif sibling == index - 1:
            cost += _unreachable(fault)
        yield cost, fault.moved(index, index + 1, level)
        yield cost + 0.05, fault.moved(index, fault.block_end(index), level)
        yield cost + 0.1, fault.moved(index, fault.run_end(index), level)


@RULES.rule(
    "for n in [1]:\nm = n\nprint(n)\n\nprint(0)",
    "for n in [1]:\n    m = n\n    print(n)\n\nprint(0)",
)
def indent_block(fault: Fault) -> Layouts:
    rows, index = fault.rows, fault.index
    if fault.kind != "missing" or index == len(rows) or fault.row.word in CLAUSES:
        return
    header = rows[index - 1]
    inner = header.indent + fault.step
    if fault.row.indent != header.indent:
        # What stands several levels further out is seldom the body: that was never written.
        far = 1.0 * is_deeper(header.indent, fault.row.indent + fault.step)
        yield far + 0.4, fault.moved(index, index + 1, inner)
        yield far + 0.45, fault.moved(index, fault.block_end(index), inner)
        yield far + 0.9, fault.moved(index, fault.run_end(index), inner)
        return
    # Rows further down may show where the body was meant to stand.
    for end in range(index + 1, min(index + 5, len(rows))):
        if rows[end].indent != header.indent or rows[end - 1].opens:
            if is_deeper(rows[end].indent, header.indent) and not rows[end - 1].opens:
                yield 0.1, fault.moved(index, end, rows[end].indent)
            elif is_deeper(rows[end].indent, inner):
                yield 0.1, fault.moved(index, end, inner)
            break
    for cost, end in sorted(_extents(fault))[:_MOST_EXTENTS]:
        yield cost, fault.moved(index, end, inner)


def _ends(fault: Fault) -> Iterator[int]:
    """Where a body that stands level with its header could stop."""
    rows, header = fault.rows, fault.rows[fault.index - 1]
    open_ifs, nested = 0, False
    for end in range(fault.index + 1, min(len(rows), fault.index + _LONGEST_BODY) + 1):
        last = rows[end - 1]
        is_level = last.indent == header.indent
        open_ifs += is_level * ((last.word in ("if", "try")) - (last.word == "else"))
        nested = nested or last.opens
        if end == len(rows) or not rows[end].indent.startswith(header.indent):
            yield end
            return
        following = rows[end]
        if following.indent != header.indent or last.opens:
            continue
        if following.word not in CLAUSES or header.word in FOLLOWS[following.word]:
            yield end
        is_partner = following.word in CLAUSES and open_ifs <= 0
        is_next_definition = following.word in ("def", "class") and header.word != "class"
        if is_partner or is_next_definition or (last.word in _JUMPS and not nested):
            return


def _names(rows: Rows) -> set[str]:
    return {token.text for row in rows for token in row.line.tokens if is_name(token)}


def _assigned(rows: Rows) -> set[str]:
    return {row.word for row in rows if row.line.words[1:2] in (["="], [","])}


def _extents(fault: Fault) -> Iterator[tuple[float, int]]:
    rows, header = fault.rows, fault.rows[fault.index - 1]
    ends = list(_ends(fault))
    earlier = _assigned(rows[max(0, fault.index - _LONGEST_BODY) : fault.index - 1])
    for rank, end in enumerate(ends):
        body, rest = rows[fault.index : end], rows[end : ends[-1]]
        cost = 0.4 + min(0.15 * rank, 0.5) * (header.word not in ("def", "class"))
        if end == len(rows) or "" in map(str.strip, rows[end].above):
            cost -= 0.1 if end == len(rows) else 0.3
        if end < len(rows) and rows[end].word in CLAUSES and header.word not in LOOPS:
            cost = 0.1 if not rest else 0.5
        elif ends[-1] < len(rows) and rows[ends[-1]].word in CLAUSES and rest:
            cost += 0.5 * (rows[ends[-1]].indent == header.indent)
        yield cost + _misfit(header, body, rest, earlier), end


def _misfit(header: Row, body: Rows, rest: Rows, earlier: set[str]) -> float:
    """Evidence from the rows' meaning that a body stops in the wrong place."""
    words = header.line.words
    if header.word == "def":
        calls_itself = body[-1].word != "return" and words[1] in _names(body[-1:])
        return (
            any(row.needs == ("def",) for row in rest)
            + 0.4 * calls_itself
            + 0.3 * (body[-1].word != "return")
        )
    if header.word == "class":
        return float(any(row.word == "def" and "self" in row.code for row in rest))
    if header.word not in LOOPS:
        # A last `return` that follows other work is more often the function's than the branch's.
        return 0.5 * (len(body) > 1 and body[-1].word == "return" and not body[-2].opens)
    misfit = 0.6 * (body[-1].word == "return" and not any(row.opens for row in body[-2:]))
    # A name that is first set within a loop is seldom wanted after it.
    local = (_assigned(body) - earlier) | ({words[1]} if header.word == "for" else set())
    for row in rest:
        if row.word in LOOPS and row.line.words[1] in local:
            break
        if row.needs == LOOPS or not local.isdisjoint(row.line.words):
            return misfit + 0.8
    changes = any(row.word in words[1:] and not row.opens for row in body)
    return misfit + 0.8 * (header.word == "while" and not changes and "True" not in words)


@RULES.rule(
    "if True:\n    n = 1\n    while n:\n  n = 0",
    "if True:\n    n = 1\nwhile n:\n  n = 0",
)
def outdent_header(fault: Fault) -> Layouts:
    if fault.kind == "missing" and fault.index < len(fault.rows):
        for outer in fault.open_rows[-3:-1]:
            if is_deeper(fault.row.indent, fault.rows[outer].indent):
                yield 0.7, fault.moved(fault.index - 1, fault.index, fault.rows[outer].indent)
