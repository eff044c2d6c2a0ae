"""A Jupyter notebook seen as one program, and a patched program put back into its cells."""

import copy
import json
import re
from typing import NamedTuple

from repairer.core.errors import InputError
from repairer.source.diffs import changes
from repairer.source.parsing import parse
from repairer.source.tokens import indentation, row_tokens, rows

_MAGIC = re.compile(r"\s*(?:[%!?]|\w+\s*=\s*[%!]|[\w.]+\?\??\s*$)")
_FOREIGN_CELL = re.compile(r"\s*%%(?!(?:time|timeit|capture|prun)\b)")


class Line(NamedTuple):
    cell: int  # counted from 1, over cells of every kind
    number: int  # within the cell
    code: str  # as Python sees it
    saved: str  # differs from `code` for a magic


class Notebook:
    def __init__(self, name: str, text: str) -> None:
        self._text = text
        try:
            self._document = json.loads(text)
            self.lines = [
                line
                for position, cell in enumerate(self._document["cells"], 1)
                if cell["cell_type"] == "code"
                for line in _cell_lines(position, "".join(cell["source"]))
            ]
        except json.JSONDecodeError as error:
            raise InputError(f"{name}: is not a valid notebook: {error}") from None
        except (KeyError, TypeError, ValueError, RecursionError):
            raise InputError(f"{name}: is not a notebook in format 4") from None
        self.source = "".join(line.code + "\n" for line in self.lines)

    def with_source(self, patched: str) -> str:
        """The notebook's JSON, laid out as before, with only the changed cells' code replaced."""
        document = copy.deepcopy(self._document)
        old, new = _by_cell(self.lines), _by_cell(self._place(patched))
        for position, lines in old.items():
            if new.get(position) != lines:
                text = "\n".join(new.get(position, []))
                document["cells"][position - 1]["source"] = re.findall(r".*\n|.+", text)
        indent = re.match(r"\s*\{\n([ \t]*)", self._text)
        escaped = self._text.isascii() and re.search(r"\\u(?!00[0-7])", self._text) is not None
        dumped = json.dumps(document, indent=indent and indent[1], ensure_ascii=escaped)
        return dumped + self._text[len(self._text.rstrip()) :]

    def _place(self, patched: str) -> list[Line]:
        """Gives each patched line the cell of the line that it keeps, replaces or follows."""
        codes = patched.removesuffix("\n").split("\n")
        placed: list[Line] = []
        dropped_magics: dict[int, list[Line]] = {}
        done = 0
        for old, new in changes([line.code for line in self.lines], codes):
            placed += self.lines[done : old.start]
            homes = old or [max(old.start - 1, 0)]
            for step, index in enumerate(new):
                home = self.lines[homes[min(step, len(homes) - 1)]]
                placed.append(home._replace(code=codes[index], saved=codes[index]))
            replaced = self.lines[old.start : old.stop]
            dropped_magics[len(placed)] = [
                line for line in replaced if line.code != line.saved and line.code.startswith("#")
            ]
            done = old.stop
        placed += self.lines[done:]
        _keep_statements_whole(placed, patched)
        for index in sorted(dropped_magics, reverse=True):
            placed[index:index] = dropped_magics[index]
        return placed


def _keep_statements_whole(lines: list[Line], source: str) -> None:
    """A cell runs alone, so a statement cannot go on in the next."""
    tree = parse(source)
    for statement in tree.body if tree else ():
        start = min(n.lineno for n in [statement, *getattr(statement, "decorator_list", ())]) - 1
        for index in range(start + 1, statement.end_lineno or 0):
            lines[index] = lines[index]._replace(cell=lines[start].cell)


def _by_cell(lines: list[Line]) -> dict[int, list[str]]:
    cells: dict[int, list[str]] = {}
    for line in lines:
        cells.setdefault(line.cell, []).append(line.saved)
    return cells


def _cell_lines(position: int, text: str) -> list[Line]:
    if _FOREIGN_CELL.match(text) or not text.strip():
        return []
    lines: list[Line] = []
    open_brackets = 0
    for row in rows(text.replace("\r\n", "\n").replace("\r", "\n")):
        is_magic = open_brackets <= 0 and _MAGIC.match(row)
        if not is_magic:
            marks = [token.text for token in row_tokens(row) if token.kind == "operator"]
            open_brackets += sum((mark in "([{") - (mark in ")]}") for mark in marks)
        for saved in row.split("\n"):
            code = _without_magic(saved, indentation(row)) if is_magic else saved
            lines.append(Line(position, len(lines) + 1, code, saved))
    return lines


def _without_magic(line: str, indent: str) -> str:
    """Inside a block a comment alone might leave the block empty."""
    return f"{indent}pass  # {line.strip()}" if indent else f"# {line}"
