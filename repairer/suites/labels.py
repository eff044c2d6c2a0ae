"""Marks each test as hidden or not, and with its gradescope-utils points.

This is done as the tests are read, and again once their runner has listed them all.
"""

import ast
import contextlib
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Any

from repairer.core.errors import InputError
from repairer.core.suite import Case, Suite, is_hidden

_FILLER = re.compile(r"tests?|cases|checks|[\W\d_]", re.IGNORECASE)
_HIDING_TITLE = re.compile(r"\W*(?:hidden|secret|private)\b|.*[(\[]hidden[)\]]", re.IGNORECASE)
_ARITHMETIC = (ast.BinOp, ast.UnaryOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.USub, ast.Load)


def labelled(suite: Suite, *, listed: bool = True) -> Suite:
    """`listed` says that the runner has had its chance to list the tests."""
    marks = dict(_marks(suite)) if suite.format in ("unittest", "pytest") else {}
    hiding = suite.hiding
    unused = [p for p in hiding.hidden if not any(_matches(case, (p,)) for case in suite.cases)]
    files = {case for case in suite.cases if case.kind == "native" and "::" not in case.given}
    if unused and listed and not files:  # a misspelling would show the test to students
        raise InputError(f"assignment.toml: `hidden` names {unused[0]!r}, which is no test")
    cases = []
    for case in suite.cases:
        found = _marks_of(case, marks)
        hidden = found.get("hidden") or case.hidden or hiding.by_default
        hidden = hidden or is_hidden(f"{case.name} {case.question}")
        named = _matches(case, hiding.hidden) or bool(unused and case in files)
        hidden = named or (bool(hidden) and not _matches(case, hiding.visible))
        cases.append(replace(case, **{**found, "hidden": hidden}))
    return suite if tuple(cases) == suite.cases else replace(suite, cases=tuple(cases))


def lies_in_hiding(tests: Path, submission: Path | None) -> bool:
    """Whether the path of the tests says that they are all hidden, as `hidden_tests` does."""
    place = Path(os.path.abspath(tests))
    shared = {Path.cwd(), *Path.cwd().parents}
    shared |= set(Path(os.path.abspath(submission)).parents) if submission else set()
    if is_hidden(place.name) and place not in shared:
        return True
    # Higher up, a name must say nothing else: `secret-santa/tests` is an ordinary assignment.
    above = [folder for folder in place.parents[:-2] if folder not in shared]
    words = (_FILLER.sub("", folder.name).lower() for folder in above)
    return any(word in ("hidden", "secret", "private") for word in words)


def _matches(case: Case, patterns: tuple[str, ...]) -> bool:
    if not patterns:
        return False
    test_id = case.given if case.kind == "native" else case.test_id or case.name
    file = PurePosixPath(test_id.partition("::")[0])
    parts = test_id.partition("[")[0].split("::")
    names = {case.name, case.name.partition("[")[0], case.question, test_id, *parts[1:]}
    for start in range(len(file.parts)):  # any stretch of its path, down to the test itself
        rest = "/".join(file.parts[start:])
        names |= {"::".join([rest, *parts[1:end]]) for end in range(1, len(parts) + 1)}
        names |= {"/".join(file.parts[start:end]) for end in range(start, len(file.parts))}
        names.add(rest.removesuffix(file.suffix))
    return any(name == p or fnmatchcase(name, p) for p in patterns for name in names if name)


def _marks_of(case: Case, marks: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
    """A test that is inherited is found by its own name alone."""
    test_id = (case.test_id or case.given).partition("[")[0]
    return marks.get(test_id) or marks.get(test_id.rpartition("::")[2], {}).get("inherited", {})


def _marks(suite: Suite) -> Iterator[tuple[str, dict[str, Any]]]:
    for path, data in suite.files:
        with contextlib.suppress(SyntaxError, ValueError):
            tree = ast.parse(data if path.endswith(".py") else "")
            constants = {
                ast.unparse(node.targets[0]): node.value
                for node in ast.walk(tree)
                if isinstance(node, ast.Assign)
            }
            classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
            for owner in list[ast.Module | ast.ClassDef]([tree, *classes]):
                prefix = f"{path}::{owner.name}" if isinstance(owner, ast.ClassDef) else path
                for node in owner.body:
                    if isinstance(node, ast.FunctionDef):
                        found = _read_marks(node, constants)
                        yield f"{prefix}::{node.name}", found or {"question": ""}
                        yield node.name, {"inherited": found}


def _read_marks(function: ast.FunctionDef, constants: Mapping[str, ast.expr]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if _HIDING_TITLE.match(ast.get_docstring(function) or ""):
        found["hidden"] = True
    for mark in function.decorator_list:
        if isinstance(mark, ast.Call) and mark.args:
            name, first = ast.unparse(mark.func).rpartition(".")[2], mark.args[0]
            if name in ("weight", "partial_credit"):
                found["points"] = _number(first, constants)
            elif name == "number" and isinstance(first, ast.Constant):
                found["question"] = str(first.value).partition(".")[0]
            elif name == "tags" and is_hidden(ast.unparse(mark)):
                found["hidden"] = True
    return found


def _number(node: ast.expr, constants: Mapping[str, ast.expr], depth: int = 0) -> float | None:
    """Literals, named constants and arithmetic on them. None for anything else."""
    names: dict[str, Any] = {}
    for part in ast.walk(node):
        if isinstance(part, ast.Name) and part.id in constants and depth < 5:
            names[part.id] = _number(constants[part.id], constants, depth + 1)
        elif not isinstance(part, _ARITHMETIC) and not (
            isinstance(part, ast.Constant) and type(part.value) in (int, float)
        ):
            return None
    try:
        return float(eval(ast.unparse(node), {"__builtins__": {}}, names))
    except (ArithmeticError, TypeError):
        return None
