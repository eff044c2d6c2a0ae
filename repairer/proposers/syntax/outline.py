"""The block structure of a program whose statements are each sound, and its first fault."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from repairer.proposers.syntax.line import CLAUSES, Line, line_of

LOOPS = ("for", "while")
DECORATED = ("def", "class", "async", "@")  # what may follow a decorator
FOLLOWS = {
    "elif": ("if", "elif"),
    "else": ("if", "elif", "for", "while", "except"),
    "except": ("try", "except"),
    "finally": ("try", "except", "else"),
}

# In the order in which they are found on one row.
Kind = Literal["missing", "unexpected", "ragged", "unhandled", "orphan", "outside", "decorated"]
_KINDS: tuple[Kind, ...] = get_args(Kind)


class Row(NamedTuple):
    indent: str
    code: str
    word: str  # the first token
    opens: bool
    needs: tuple[str, ...]  # the headers, one of which must enclose it
    number: int
    above: tuple[str, ...] = ()  # blank lines and comments

    @classmethod
    def of(cls, text: str, number: int, above: tuple[str, ...] = ()) -> "Row":
        line = line_of(text)
        word = line.words[1] if line.first == "async" and line.opens_block else line.first
        needs: tuple[str, ...] = ()
        if word != "def" and ("return" in line.words or "yield" in line.words):
            needs = ("def",)
        elif word not in LOOPS and ("break" in line.words or "continue" in line.words):
            needs = LOOPS
        code = text[len(line.indent) :]
        return cls(line.indent, code, word, line.opens_block, needs, number, above)

    @property
    def line(self) -> Line:
        return line_of(self.indent + self.code)

    def at(self, indent: str) -> "Row":
        return Row(indent, *self[1:])

    def saying(self, code: str) -> "Row":
        return Row.of(self.indent + code, self.number, self.above)


Rows = list[Row]


def is_deeper(indent: str, than: str) -> bool:
    return indent != than and indent.startswith(than)


@dataclass(frozen=True)
class Fault:
    rows: Rows
    kind: Kind
    index: int  # may be one past the last row
    open_rows: tuple[int, ...]  # the latest row at each open level, outermost first

    @property
    def progress(self) -> tuple[int, int, int]:
        """Counted from the end, so that rows added or dropped earlier make no difference."""
        return self.index - len(self.rows), _KINDS.index(self.kind), -len(self.open_rows)

    @property
    def row(self) -> Row:
        return self.rows[min(self.index, len(self.rows) - 1)]

    @cached_property
    def step(self) -> str:
        """The student's own unit of indentation."""
        for header, body in zip(self.rows, self.rows[1:], strict=False):
            if header.opens and is_deeper(body.indent, header.indent):
                return body.indent[len(header.indent) :]
        return "    "

    def block_end(self, index: int) -> int:
        """Past the rows that are indented under this one."""
        end = index + 1
        while end < len(self.rows) and is_deeper(self.rows[end].indent, self.rows[index].indent):
            end += 1
        return end

    def run_end(self, index: int) -> int:
        """Past the rows that are indented at least as far as this one."""
        end = index + 1
        while end < len(self.rows) and self.rows[end].indent.startswith(self.rows[index].indent):
            end += 1
        return end

    def moved(self, start: int, end: int, indent: str) -> Rows:
        """Some rows shifted together, so that the first has this indentation."""
        old = self.rows[start].indent
        shifted = [
            row.at(indent + row.indent[len(old) :] if row.indent.startswith(old) else indent)
            for row in self.rows[start:end]
        ]
        return self.replaced(start, end, shifted)

    def replaced(self, start: int, end: int, rows: Rows) -> Rows:
        return self.rows[:start] + rows + self.rows[end:]

    def without(self, start: int, end: int) -> Rows:
        """Comments above the first row stay."""
        rest = self.rows[end:]
        if rest:
            rest[0] = rest[0]._replace(above=self.rows[start].above + rest[0].above)
        return self.rows[:start] + rest


_END = Row("", "", "", False, (), 0)


def first_fault(rows: Rows) -> Fault | None:
    stack: list[int] = []
    previous = _END
    for index, row in enumerate([*rows, _END]):
        level = row.indent == previous.indent
        kind: Kind | None = None
        if previous.opens != (not level and row.indent.startswith(previous.indent)):
            kind = "missing" if previous.opens else "unexpected"
        elif previous.opens or not stack:
            kind = "orphan" if row.word in CLAUSES else None
        else:
            kind = _close_blocks(rows, stack, row)
        if not kind:
            if stack and not previous.opens:
                stack.pop()
            if row.needs and not _is_enclosed(rows, stack, row.needs):
                kind = "outside"
            elif previous.word == "@" and row.word not in DECORATED:
                kind = "decorated"
        if kind:
            return Fault(rows, kind, index, tuple(stack))
        stack.append(index)
        previous = row
    return None


def _close_blocks(rows: Rows, stack: list[int], row: Row) -> Kind | None:
    """Pops the stack until its top is the row before this one in the same block."""
    if rows[stack[-1]].indent != row.indent and all(rows[i].indent != row.indent for i in stack):
        return "ragged"
    while (sibling := rows[stack[-1]]).indent != row.indent:
        if sibling.word == "try":
            return "unhandled"
        stack.pop()
    if sibling.word == "try" and row.word not in ("except", "finally"):
        return "unhandled"
    if row.word in CLAUSES and sibling.word not in FOLLOWS[row.word]:
        return "orphan"
    return None


def _is_enclosed(rows: Rows, stack: list[int], needs: tuple[str, ...]) -> bool:
    for index in reversed(stack):
        if rows[index].word in needs:
            return True
        if rows[index].word in ("def", "class"):
            break
    return False
