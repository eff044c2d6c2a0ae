"""A donor without its author's ways: no comments, docstrings, annotations or odd line breaks."""

import ast
from functools import lru_cache

from repairer.source.alignment import code_rows
from repairer.source.edits import Edit, combine
from repairer.source.expression_diff import LINE_WIDTH
from repairer.source.program import Function, Program, is_docstring, read
from repairer.source.project import is_project, join_files, split_files
from repairer.source.tokens import Token, bracket_depth, indentation


@lru_cache(maxsize=512)
def stripped(source: str, step: str) -> str | None:
    """Indented by `step`. None if it does not parse."""
    if is_project(source):
        files = {path: stripped(text, step) for path, text in split_files(source).items()}
        return (
            None if None in files.values() else join_files({p: t or "" for p, t in files.items()})
        )
    program = read(source)
    if program is None:
        return None
    edits = [edit for node in program.nodes for edit in _needless(program, node)]
    for statement in program.folded_bodies:
        start = program.start(statement)
        margin = indentation(program.lines[statement.lineno - 1]) + program.step
        edits.append(Edit(len(source[:start].rstrip(" \t")), start, f"\n{margin}"))
    return _laid_out(combine(source, edits).apply(source), step)


def _needless(program: Program, node: ast.AST) -> list[Edit]:
    """A class's annotated fields stay, since they may be a dataclass's."""
    source = program.source
    if isinstance(node, ast.arg) and node.annotation:
        after = source[program.end(node) :].lstrip(" ")
        gap = len(after) - len(after[1:].lstrip(" ")) if after.startswith("=") else 0
        end = len(source) - len(after) + gap if gap else program.end(node)
        return [Edit(program.start(node) + len(node.arg), end, "=" * bool(gap))]
    if isinstance(node, Function) and node.returns:
        closing = source.rindex(")", 0, source.rindex("->", 0, program.start(node.returns)))
        return [Edit(closing + 1, source.index(":", program.end(node.returns)), "")]
    if isinstance(node, ast.AnnAssign) and not isinstance(program.parent[node], ast.ClassDef):
        sign = source.find("=", program.end(node.annotation))
        return [Edit(program.end(node.target), sign, " ")] if node.value else []
    if isinstance(node, ast.stmt) and is_docstring(node) and node in program.places:
        is_alone = len(program.places[node][0].statements) == 1
        return [
            program.restate(node, "pass" * (is_alone and program.parent[node] is not program.tree))
        ]
    return []


def _laid_out(source: str, step: str) -> str:
    lines: list[str] = []
    levels = [0]
    statement: list[list[Token]] = []
    depth = 0
    for row in code_rows(source):
        if not statement:
            while row.width < levels[-1]:
                levels.pop()
            if row.width > levels[-1]:
                levels.append(row.width)
        statement.append(row.tokens)
        depth += sum(map(bracket_depth, row.words))
        if depth <= 0:
            lines += _wrapped(source, statement, step * (len(levels) - 1), step)
            statement, depth = [], 0
    return "".join(line + "\n" for line in lines)


def _wrapped(source: str, statement: list[list[Token]], indent: str, step: str) -> list[str]:
    """On one line if it fits, and otherwise broken where its author broke it."""
    parts = [source[tokens[0].start : tokens[-1].end] for tokens in statement]
    line = parts[0]
    for part in parts[1:]:
        closes = part[0] in ")]}"
        line = line.removesuffix(",") if closes and line.count(",") > 1 else line
        line += part if closes or line[-1] in "([{" or part[0] == "." else f" {part}"
    if len(indent + line) <= LINE_WIDTH:
        return [indent + line]
    return [indent + parts[0], *(indent + step * (p[0] not in ")]}") + p for p in parts[1:])]
