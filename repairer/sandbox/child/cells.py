"""Runs a program as Jupyter runs a notebook: cell by cell, going on after one that raises."""

from __future__ import annotations

import re
import sys
import textwrap
from functools import lru_cache
from importlib.util import find_spec
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from .instrument import compile_whole

# Written by `repairer.submissions.notebook`. A script is a notebook of one cell.
CELL_MARK = "# repairer-cell"
_CELL = re.compile(rf"^(?={CELL_MARK})", re.MULTILINE)
_CHECK = re.compile(r"^# repairer-check: (.*)\n", re.MULTILINE)

NOTEBOOK_FORMATS = ("otter", "nbgrader")


class Part(NamedTuple):
    """A cell, or as much of it as leads up to one of otter's checks."""

    cell: int
    name: str  # nbgrader's for the cell
    check: str
    text: str
    line: int  # how many come before it


def provide_builtins(source: str, builtins: dict[str, Any]) -> None:
    """A notebook may call `display` without importing it, whatever the tests' format."""
    if not source.startswith(CELL_MARK):
        builtins.pop("display", None)
        return
    builtins["display"] = _show_nothing
    # Every grader of notebooks has IPython, so its absence here is not the student's fault.
    if "IPython" in source and "IPython" not in sys.modules and find_spec("IPython") is None:
        package, display = ModuleType("IPython"), ModuleType("IPython.display")
        vars(package).update(display=display)
        vars(display).update(__getattr__=_any_display, __all__=["display", "HTML", "Markdown"])
        sys.modules.update({"IPython": package, "IPython.display": display})


def _show_nothing(*_values: Any, **_options: Any) -> None:
    pass


def _any_display(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    return _show_nothing


class Cells:
    def __init__(self, source: str, filename: str, *, instrumented: bool) -> None:
        self.parts = list(_split(source))
        self._filename, self._instrumented = filename, instrumented
        self._errors: dict[int, tuple[BaseException, str]] = {}  # by cell, with the text not run

    def compile(self, part: Part) -> CodeType:
        return _compile(part.text, part.line, self._filename, self._instrumented)

    def has_failed(self, part: Part) -> bool:
        return part.cell in self._errors

    def run_all(self, names: dict[str, Any], needed: str = "") -> None:
        """Raises the error of a cell only if the name that is `needed` is missing through it."""
        self._errors.clear()
        for part in self.parts:
            self.run(part, names)
        if needed and needed not in names and (error := self.cause(needed)):
            raise error

    def run(self, part: Part, names: dict[str, Any]) -> None:
        if self.has_failed(part):
            return
        rest = [each for each in self.parts if each.cell == part.cell and each.line >= part.line]
        try:  # none of a cell runs unless all of it can be read
            codes = list(map(self.compile, rest))
            exec(codes[0], names)
        except MemoryError:
            raise
        except (Exception, SystemExit) as error:
            trace = error.__traceback__ and error.__traceback__.tb_next
            in_cell = trace and trace.tb_frame.f_code.co_filename == self._filename
            lines = "".join(each.text for each in rest).split("\n")
            start = trace.tb_lineno - part.line - 1 if trace and in_cell else 0
            self._errors[part.cell] = error, "\n".join(lines[max(start, 0) :])

    def cause(self, mentioned: str) -> BaseException | None:
        """The error that kept a name in this text from getting its value, if one did."""
        for error, unrun in self._errors.values():
            bound = re.findall(r"\b(?:def|class|as) +(\w+)|^[ \t]*([^\n=(#]+)=(?!=)", unrun, re.M)
            imported = re.findall(r"\bimport +(.+)", unrun)
            words = re.findall(r"\w+", " ".join([*map(" ".join, bound), *imported]))
            if len(self.parts) == 1 and isinstance(error, SyntaxError):
                return error
            if not set(words).isdisjoint(re.findall(r"[^\W\d]\w*", mentioned)):
                return error
        return None


@lru_cache(maxsize=8)
def _split(source: str) -> tuple[Part, ...]:
    parts, line = [], 0
    for number, cell in enumerate(filter(None, _CELL.split(source))):
        is_marked = cell.startswith(CELL_MARK)
        name = cell.partition("\n")[0][len(CELL_MARK) + 2 :] if is_marked else ""
        pieces = [*_CHECK.split(cell), ""]
        for index in range(0, len(pieces) - 1, 2):
            text, check = pieces[index : index + 2]
            if is_marked:  # IPython takes the margin off a cell that is all indented
                text = re.sub(r"(?m)^#.*", "", text) if _is_indented(text) else text
                text = textwrap.dedent(text) if _is_indented(text) else text
            parts.append(Part(number, name, check, text, line))
            line += text.count("\n") + bool(check)
    return tuple(parts)


def _is_indented(text: str) -> bool:
    first = re.search(r"^[ \t]*[^#\s]", text, re.MULTILINE)
    return first is not None and first[0][0] in " \t"


@lru_cache(maxsize=512)
def _compile(text: str, line: int, filename: str, instrumented: bool) -> CodeType:
    if instrumented:
        return compile_whole("\n" * line + text, filename)
    return compile("\n" * line + text, filename, "exec", dont_inherit=True)
