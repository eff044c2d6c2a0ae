"""Blocks that are empty, and statements cut off from the block that they need."""

from repairer.proposers.syntax.line import CLAUSES
from repairer.proposers.syntax.outline import DECORATED, FOLLOWS, LOOPS, Fault, Row, Rows
from repairer.proposers.syntax.rule import Table
from repairer.proposers.syntax.rules.indentation import Layouts

RULES: Table[Fault, Rows] = Table()

_LOOK_BACK = 60


def _earlier(fault: Fault, words: tuple[str, ...]) -> list[int]:
    """The nearest few rows before the fault that start with one of these words."""
    indexes = range(fault.index - 1, max(fault.index - _LOOK_BACK, -1), -1)
    return [index for index in indexes if fault.rows[index].word in words][:4]


def _body_indent(fault: Fault, header: int) -> str:
    row = fault.rows[header]
    return fault.rows[header + 1].indent if row.opens else row.indent + fault.step


@RULES.rule("def later():", "def later():\n    pass")
def fill_empty_block(fault: Fault) -> Layouts:
    if fault.kind == "missing":
        header = fault.rows[fault.index - 1]
        body = Row.of(f"{header.indent}{fault.step}pass", header.number)
        yield 1.2, fault.replaced(fault.index, fault.index, [body])
        yield 1.1 if header.word == "else" else 2.0, fault.without(fault.index - 1, fault.index)


@RULES.rule(
    "@staticmethod\nn = 1\ndef later():\n    pass", "n = 1\n@staticmethod\ndef later():\n    pass"
)
def move_decorator_to_its_function(fault: Fault) -> Layouts:
    if fault.kind != "decorated":
        return
    rows, stop = fault.rows, fault.index
    start = next((at for at in range(stop, 0, -1) if rows[at - 1].word != "@"), 0)
    rest = fault.without(start, stop)
    for index in range(stop, fault.run_end(stop - 1)):
        row, place = rows[index], index - (stop - start)
        if row.word in DECORATED and row.indent == rows[start].indent:
            marks = [rows[start]._replace(above=row.above), *rows[start + 1 : stop]]
            yield 0.3, [*rest[:place], *marks, row._replace(above=()), *rest[place + 1 :]]
            break
    yield 5.0, rest  # half the tokens of a move, and it loses code


@RULES.rule("if True: n = 1\n    print(n)", "if True:\n    n = 1\n    print(n)")
def unfold_header(fault: Fault) -> Layouts:
    if fault.kind == "unexpected" and fault.index:
        header = fault.rows[fault.index - 1]
        line = header.line
        if header.word in (*CLAUSES, *LOOPS, "if", "def") and (colons := line.outermost(":")):
            cut = line.tokens[colons[0]].end
            top = Row.of(line.text[:cut], header.number, header.above)
            body = Row.of(fault.row.indent + line.text[cut:].lstrip(), header.number)
            cost = 1.0 if fault.row.word in CLAUSES else 0.15
            yield cost, fault.replaced(fault.index - 1, fault.index, [top, body])


@RULES.rule(
    "if True:\n    n = 1\n    else:\n    n = 2",
    "if True:\n    n = 1\nelse:\n    n = 2",
)
def align_clause(fault: Fault) -> Layouts:
    row, index = fault.row, fault.index
    if row.word not in CLAUSES or index == len(fault.rows):
        return
    for rank, partner in enumerate(_earlier(fault, FOLLOWS[row.word])):
        level = fault.rows[partner].indent
        if level != row.indent:
            cost = 0.15 + 0.1 * rank + 0.6 * (fault.rows[partner].word in LOOPS)
            end = fault.block_end(index)
            aligned = (
                fault.moved(index + 1, end, _body_indent(fault, partner))
                if end > index + 1
                else list(fault.rows)
            )
            aligned[index] = row.at(level)
            yield cost - 0.1, aligned
            yield cost + 0.02, fault.moved(index, index + 1, level)
            yield cost + 0.3, fault.moved(index, fault.run_end(index), level)


@RULES.rule(
    "if True:\n    n = 1\nprint(n)\nelse:\n    n = 2",
    "if True:\n    n = 1\n    print(n)\nelse:\n    n = 2",
)
def extend_block(fault: Fault) -> Layouts:
    """The rows between a block and the clause or jump that needs it belong inside it."""
    rows = fault.rows
    wanted, end = _needed_block(fault)
    for rank, header in enumerate(_earlier(fault, wanted)):
        start = _past_clauses(fault, header) if fault.kind == "outside" else fault.block_end(header)
        if start < end and rows[header].opens:
            cost = 0.3 + 0.2 * rank + min(0.05 * (end - start), 1.0)
            cost += 0.5 * (fault.kind == "orphan" and rows[header].word in LOOPS)
            if fault.kind == "outside":
                # The jump may lie deep in a statement, all of which has to move.
                top = next((i for i in fault.open_rows if i >= start), fault.index)
                yield (
                    cost,
                    fault.moved(start, _past_clauses(fault, top), _body_indent(fault, header)),
                )
            else:
                yield cost, fault.moved(start, end, _body_indent(fault, header))


def _needed_block(fault: Fault) -> tuple[tuple[str, ...], int]:
    """The headers that would do, and how far the block must reach."""
    if fault.kind == "orphan":
        return FOLLOWS[fault.row.word], fault.index
    if fault.kind == "outside":
        return fault.row.needs, fault.index + 1
    if fault.kind == "unhandled":
        later = range(fault.index, len(fault.rows))
        return ("try",), next((i for i in later if fault.rows[i].word == "except"), 0)
    return (), 0


def _past_clauses(fault: Fault, index: int) -> int:
    end = fault.block_end(index)
    while end < len(fault.rows) and fault.rows[end].word in CLAUSES:
        end = fault.block_end(end)
    return end


@RULES.rule("n = 1\nelif n:\n    n = 2", "n = 1\nif n:\n    n = 2")
def clause_without_partner(fault: Fault) -> Layouts:
    if fault.kind != "orphan":
        return
    row, index, end = fault.row, fault.index, fault.block_end(fault.index)
    if row.word == "elif":
        yield 0.7, fault.replaced(index, index + 1, [row.saying(row.code[2:])])
    elif end > index + 1:
        body = fault.moved(index + 1, end, row.indent)
        yield 1.8, body[:index] + body[index + 1 :]
    if row.word == "except" and fault.open_rows and fault.rows[index - 1].indent == row.indent:
        start = index - 1
        while start and fault.rows[start - 1].indent == row.indent:
            start -= 1
        guarded = fault.moved(start, index, row.indent + fault.step)
        yield 1.0, [*guarded[:start], Row.of(row.indent + "try:", row.number), *guarded[start:]]


@RULES.rule("try:\n    n = 1\nprint(n)", "try:\n    n = 1\nexcept Exception:\n    pass\nprint(n)")
def try_without_handler(fault: Fault) -> Layouts:
    if fault.kind == "unhandled":
        start, index = fault.open_rows[-1], fault.index
        header = fault.rows[start]
        texts = (f"{header.indent}except Exception:", f"{_body_indent(fault, start)}pass")
        yield 1.0, fault.replaced(index, index, [Row.of(text, header.number) for text in texts])
        if start + 1 < index:
            body = fault.moved(start + 1, index, header.indent)
            yield 1.1, body[:start] + body[start + 1 :]


@RULES.rule("n = 1\nreturn n", "n = 1\nprint(n)")
def jump_without_block(fault: Fault) -> Layouts:
    if fault.kind != "outside":
        return
    row, line = fault.row, fault.row.line
    if any(fault.rows[index].word == "def" for index in fault.open_rows):
        costs = {"return": 1.0, "pass": 1.1}
    else:
        costs = {"pass": 1.1, "exit()": 1.2}
    edits = [
        (cost, line.rewrites(r"\b(?:break|continue|return$)", new)) for new, cost in costs.items()
    ]
    edits.append((0.8, line.rewrites(r"\breturn\b\s*(?:\(([^()]*)\)$|(\S.*))", r"print(\1\2)")))
    for cost, texts in edits:
        for text in texts:
            changed = Row.of(text, row.number, row.above)
            yield cost, fault.replaced(fault.index, fault.index + 1, [changed])


@RULES.rule("n = 1\nelse: n = 2\nprint(n)", "n = 1\nprint(n)")
def drop_block(fault: Fault) -> Layouts:
    if fault.kind in ("orphan", "outside"):
        end = fault.block_end(fault.index)
        yield 2.5 + 0.5 * (end - fault.index), fault.without(fault.index, end)
