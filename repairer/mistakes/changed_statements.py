"""A hunk of a patch as statements: what a recogniser of whole steps looks at."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from repairer.core.verdict import Failure
from repairer.source.alignment import Row
from repairer.source.hunks import Hunk
from repairer.source.program import Program


@dataclass(frozen=True)
class Change:
    hunk: Hunk
    before: Program
    after: Program
    failure: Failure | None  # the crash that it cures

    @cached_property
    def old(self) -> list[ast.stmt]:
        """Outermost first."""
        return self._statements(self.before, self.hunk.old)

    @cached_property
    def new(self) -> list[ast.stmt]:
        return self._statements(self.after, self.hunk.new)

    def _statements(self, program: Program, rows: Sequence[Row]) -> list[ast.stmt]:
        lines = [row.line for row in rows]
        if self.hunk.kind == "indented" and [row.words for row in rows] == [("else", ":")]:
            lines = [lines[0] + 1]  # an `else` is no statement, so its body stands for it
        return list(dict.fromkeys(filter(None, (_statement_at(program, n) for n in lines))))

    @property
    def is_one_row(self) -> bool:
        """Whether one row became another where it stands."""
        in_place = self.hunk.kind in ("changed", "replaced")
        return in_place and len(self.hunk.old) == len(self.hunk.new) == 1

    @property
    def first_words(self) -> tuple[str, str]:
        """Of a row that became another."""
        return (
            (self.hunk.old[0].words[0], self.hunk.new[0].words[0]) if self.is_one_row else ("", "")
        )

    @property
    def adds_clause(self) -> bool:
        return not self.hunk.old and self.hunk.new[0].words[0] in ("else", "except")

    @property
    def added(self) -> list[ast.stmt]:
        """The statements of a hunk that only adds, unless they are a clause's body."""
        return [] if self.hunk.old or self.adds_clause else self.new

    @property
    def step(self) -> ast.stmt | None:
        """The statement, where just one is added."""
        return self.added[0] if len(self.added) == 1 else None

    @property
    def removed(self) -> list[ast.stmt]:
        return [] if self.hunk.new else self.old

    def cures(self, exception: str) -> bool:
        return self.failure is not None and exception in self.failure.classes

    def pairs(self) -> list[tuple[ast.stmt, ast.stmt]]:
        """Each statement of one row, with what it became. Empty where there is no telling."""
        if not (self.is_one_row and self.old and self.new):
            return []
        old, new = _joined_to(self.before, self.old[0]), _joined_to(self.after, self.new[0])
        return list(zip(old, new, strict=True)) if len(old) == len(new) else []


def _statement_at(program: Program, line: int) -> ast.stmt | None:
    """The statement that starts on a line, or whose header or brackets run on to it."""
    for statement in program.statements:
        body = getattr(statement, "body", None)
        if isinstance(statement, ast.Match):
            body = [statement.cases[0].pattern]
        last = max(statement.lineno, body[0].lineno - 1) if body else statement.end_lineno
        if statement.lineno <= line <= (last or 0):
            return statement
    return None


def _joined_to(program: Program, first: ast.stmt) -> list[ast.stmt]:
    """`first`, and the statements that follow it after semicolons."""
    found = [first]
    siblings = (n for n in ast.iter_child_nodes(program.parent[first]) if isinstance(n, ast.stmt))
    for node in siblings:
        if node.lineno == found[-1].end_lineno and program.start(node) > program.start(first):
            found.append(node)
    return found
