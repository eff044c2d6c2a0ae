"""A Jupyter notebook seen as one program, and a patched program put back into its cells."""

import copy
import json
import re
from typing import Any, NamedTuple

from repairer.core.errors import InputError
from repairer.source.diffs import changes
from repairer.source.magics import cell_lines
from repairer.source.parsing import parse

# Comments by which the sandbox knows the cells, and where otter judges a question.
CELL_MARK, CHECK_MARK = "# repairer-cell", "# repairer-check: "

_OTTER_NAME = re.compile(r"^(\w+) *= *(?:otter\.)?Notebook\(", re.MULTILINE)
_OTTER_IMPORT = r"import otter\s*(?:#.*)?$|from otter import Notebook\s*$"
_CHECK = re.compile(r"""\w+\.check\(\s*(?:question *= *)?["']([^"'\n]+)["']\s*\)""")


class Line(NamedTuple):
    cell: int  # counted from 1, over cells of every kind
    number: int  # within the cell
    code: str  # as Python sees it
    saved: str  # differs from `code` for a magic, and for a line of the grader's
    is_mark: bool = False  # ours, and so not in the file


class Notebook:
    def __init__(self, name: str, text: str) -> None:
        self._text = text
        try:
            self._document = json.loads(text)
            cells = [
                (position, cell)
                for position, cell in enumerate(self._document["cells"], 1)
                if cell["cell_type"] == "code"
            ]
            otter = _otter_lines("\n".join("".join(cell["source"]) for _, cell in cells))
            self.lines = [line for each in cells for line in _cell_lines(*each, otter)]
        except json.JSONDecodeError as error:
            raise InputError(f"{name}: is not a valid notebook: {error}") from None
        except (KeyError, TypeError, AttributeError, ValueError, RecursionError):
            raise InputError(f"{name}: is not a notebook in format 4") from None
        if all(line.is_mark for line in self.lines):
            self.lines = []
        self.source = "".join(line.code + "\n" for line in self.lines)

    def with_source(self, patched: str) -> str:
        """The notebook's JSON, laid out as before, with only the changed cells' code replaced."""
        document = copy.deepcopy(self._document)
        old, new = _by_cell(self.lines), _by_cell(self._place(patched))
        for position, lines in old.items():
            if new.get(position, []) != lines:
                text = "\n".join(new.get(position, []))
                cell = document["cells"][position - 1]
                is_text = isinstance(cell["source"], str)  # the format allows a text or its lines
                cell["source"] = text if is_text else re.findall(r".*\n|.+", text)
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
            homes = [index for index in old if not self.lines[index].is_mark]
            homes = homes or [self._last_open_line(old.start)]
            for step, index in enumerate(new):
                home = self.lines[homes[min(step, len(homes) - 1)]]
                is_mark = codes[index].startswith((CELL_MARK, CHECK_MARK))
                placed.append(Line(home.cell, home.number, codes[index], codes[index], is_mark))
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

    def _last_open_line(self, before: int) -> int:
        """The nearest line of a cell that a patch may change, which a graded cell is not."""
        cells = {line.cell for line in self.lines if not line.is_mark}
        open_lines = [index for index, line in enumerate(self.lines) if line.cell in cells]
        return max((index for index in open_lines if index < before), default=open_lines[0])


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
        if not line.is_mark:
            cells.setdefault(line.cell, []).append(line.saved)
    return cells


def _otter_lines(code: str) -> re.Pattern[str] | None:
    """Matches the start of a statement that only talks to otter."""
    if "otter" not in code and "grader." not in code:
        return None
    names = "|".join(["grader", *_OTTER_NAME.findall(code)])
    calls = rf"(?:{names})\.(?:check|check_all|export|to_pdf|add_plugin_files|run_plugin)\("
    creation = rf"(?:{names}) *= *(?:otter\.)?Notebook\(" if "otter" in code else "(?!)"
    return re.compile(rf"\s*(?:{_OTTER_IMPORT}|{calls}|{creation})")


def _cell_lines(position: int, cell: dict[str, Any], otter: re.Pattern[str] | None) -> list[Line]:
    """A cell that nbgrader grades is the instructor's, so only its place is kept."""
    text, metadata = "".join(cell["source"]), cell.get("metadata") or {}
    graded, settings = metadata.get("nbgrader") or {}, metadata.get("otter") or {}
    if "otter_ignore" in metadata.get("tags", ()) or settings.get("ignore"):
        return []
    is_test = graded.get("grade") and not graded.get("solution")
    pairs = [] if is_test else list(cell_lines(text, otter))
    lines = []
    for number, (code, saved) in enumerate(pairs, 1):
        check = _CHECK.match(saved) if code != saved else None
        lines.append(Line(position, number, CHECK_MARK + check[1] if check else code, saved))
    name = " ".join(str(graded.get("grade_id", "")).split())
    checks = [CHECK_MARK + " ".join(test.split()) for test in settings.get("tests", ())]
    if not (lines or name or checks):
        return []
    start = Line(position, 1, f"{CELL_MARK}: {name}" if name else CELL_MARK, "", is_mark=True)
    return [start, *lines, *(Line(position, len(lines) or 1, c, "", is_mark=True) for c in checks)]
