"""Reads the graded cells of an nbgrader notebook."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from repairer.core.suite import Case, Suite
from repairer.source.magics import without_magics
from repairer.source.parsing import parse
from repairer.suites.files import Source
from repairer.suites.lifting import Bindings, lift_body
from repairer.suites.module_name import DEFAULT
from repairer.suites.spec_file import SpecFile, plan_file
from repairer.suites.support import contents, data_files, with_their_modules

_HIDDEN_START = re.compile(r"^.*BEGIN HIDDEN TESTS", re.MULTILINE)
_DEFINED = re.compile(r"^def +(\w+)", re.MULTILINE)


class _Cell(NamedTuple):
    name: str
    role: str  # test, locked, solution, or empty for an ordinary cell
    code: str
    points: float


def read_nbgrader(source: Source) -> Suite | None:
    folder = source.folder
    files = [SpecFile(folder, path) for path in source.candidates(".ipynb")]
    files = [file for file in files if '"nbgrader"' in file.text and '"grade"' in file.text]
    stem = source.module or (source.submission and source.submission.stem)
    files = [file for file in files if file.path == f"{stem}.ipynb"] or files
    if not files:
        return None
    if len(files) > 1:
        raise files[0].refuse(f"{files[1].path} holds tests too; name one of them")
    [file], warnings = files, list[str]()
    cells = list(_cells(file, warnings))
    written = "\n".join(cell.code for cell in cells if cell.role != "test")
    bindings = Bindings(frozenset(), {name: name for name in _DEFINED.findall(written)})
    cases: list[Case] = []
    planned = []
    for cell in cells:
        parts = list(_parts(file, cell)) if cell.role == "test" else []
        cases += [case for part in parts for case in _lifted(part, bindings)]
        if cell.role:
            code = cell.code if cell.role == "locked" else ""  # the solution stays out
            tests = [[part.given, _keeping_value(part.text), cell.points] for part in parts]
            planned.append([cell.name, cell.role, code, tests])
    if not cases:
        return None
    module, text = source.module or DEFAULT, "\n".join(cell.code for cell in cells)
    folder.is_shared = True
    taken = [*with_their_modules(folder, [], f"{module}.py", text), *data_files(folder, text)]
    files_taken = contents(folder, taken) + plan_file({"cells": planned})
    return Suite("nbgrader", tuple(cases), module, files_taken, warnings=tuple(warnings))


def _cells(file: SpecFile, warnings: list[str]) -> Iterator[_Cell]:
    document = file.table(file.json(), "the notebook")
    for cell in file.listed(document.get("cells"), "`cells`"):
        metadata = file.table(file.table(cell, "a cell").get("metadata", {}), "`metadata`")
        marks: dict[str, Any] = file.table(metadata.get("nbgrader", {}), "`nbgrader`")
        name, is_code = str(marks.get("grade_id", "")), cell.get("cell_type") == "code"
        is_test = is_code and marks.get("grade") and not marks.get("solution")
        if (marks.get("grade") and not is_test) or marks.get("task"):
            warnings.append(f"the cell {name} is marked by hand, so its points are left out")
        if is_code:
            roles = {"test": is_test, **{key: marks.get(key) for key in ("solution", "locked")}}
            role = next((role for role, has in roles.items() if has and name), "")
            code = without_magics("".join(map(str, cell.get("source") or "")))
            yield _Cell(name, role, code, file.number(marks.get("points"), "`points`") or 0)


def _parts(file: SpecFile, cell: _Cell) -> Iterator[Case]:
    """What a student can see of a cell is a test of its own, so that a hint can quote it."""
    if parse(cell.code) is None:
        raise file.refuse(f"the cell {cell.name} is not Python")
    start = _HIDDEN_START.search(cell.code)
    shown, rest = (cell.code[: start.start()], cell.code[start.start() :]) if start else ("", "")
    trees = [parse(shown), parse(rest)]
    case = Case(
        cell.name,
        "native",
        f"{file.path}::{cell.name}",
        hidden=start is not None,
        text=cell.code,
        points=cell.points,
        question=cell.name,
        group=cell.name,
    )
    if all(tree and tree.body for tree in trees):
        yield replace(case, hidden=False, text=shown)
        yield replace(case, name=f"{case.name} (hidden)", given=f"{case.given} (hidden)", text=rest)
    else:
        yield case


def _keeping_value(code: str) -> str:
    """Jupyter shows a cell's last expression, and nbgrader takes a number there as the score."""
    tree = ast.parse(code)
    lines = [ast.unparse(statement) for statement in tree.body]
    if lines and isinstance(tree.body[-1], ast.Expr) and not code.rstrip().endswith(";"):
        lines[-1] = f"__value__ = {lines[-1]}"
    return "\n".join(lines)


def _lifted(case: Case, bindings: Bindings) -> list[Case]:
    found = lift_body(ast.parse(case.text).body, bindings, {})
    if not found:
        return [case]
    call = replace(case, kind="call", test_id=case.given, text="")
    return [
        replace(
            call,
            name=f"{case.name}[{number}]" if len(found) > 1 else case.name,
            given=each.call,
            expected=each.expected,
            check=each.check,
        )
        for number, each in enumerate(found, 1)
    ]
