"""Reads otter's tests: OK dictionaries and `@test_case` functions, in files or in a notebook."""

import ast
import os
import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from repairer.core.suite import Case, Suite, is_hidden
from repairer.source.parsing import parse
from repairer.suites.doctests import Block, examples, imported_module, lift_block
from repairer.suites.files import Folder, Source
from repairer.suites.ok_files import checked, needs_okpy, ok_paths, read_ok_file
from repairer.suites.python_tests import TestFile
from repairer.suites.spec_file import SpecFile, plan_file
from repairer.suites.support import contents, data_files, with_their_modules

_EXCEPTION_FILE = re.compile(r"^OK_FORMAT\s*=\s*False", re.MULTILINE)
_MARK_ARGUMENTS = ("name", "points", "hidden")
_CONFIG = "otter_config.json"
_RESCALING = ("points_possible", "score_threshold")
# For a script that imports otter, whose own lines must not be taken for its errors.
_STAND_IN = b"""
class Notebook:
    def __init__(self, *_, **__): pass
    def __getattr__(self, _name): return lambda *_, **__: None
"""


class _Test(NamedTuple):
    name: str
    text: str
    hidden: bool
    points: Any
    function: str = ""  # for the exception format


class _Question(NamedTuple):
    file: SpecFile
    key: str  # what `grader.check` calls it
    settings: dict[str, Any]  # its `name`, `points` and `all_or_nothing`
    tests: list[_Test]
    code: str = ""  # for the exception format


def read_otter(source: Source) -> Suite | None:
    folder = source.folder
    questions = list(_in_files(source)) or list(_in_notebook(source))
    if not questions:
        return None
    config = _config(folder)
    texts = [test.text for question in questions for test in question.tests if not test.function]
    module = imported_module(source, texts)
    cases: list[Case] = []
    planned = []
    for question in questions:
        for case, test in _cases(question):
            block = Block(case.given, test.text, case.hidden)
            may_lift = not test.function and config.get("seed") is None
            cases += (lift_block(block, module, case) if may_lift else None) or [case]
            code = question.code or test.text
            planned.append([case.given, question.key, code, test.function])
    text = "\n".join([*texts, *(question.code for question in questions)])
    folder_text = text + "".join(
        folder.text(path) for path in source.candidates(".ipynb") if source.only
    )
    modules = with_their_modules(folder, [], f"{module}.py", re.sub(r"(?m)^>>> ", "", text))
    files = contents(folder, [*modules, *data_files(folder, folder_text)])
    plan = {"tests": planned, "seed": config.get("seed"), "variable": config.get("seed_variable")}
    return Suite(
        "otter",
        tuple(cases),
        module,
        (*files, ("otter.py", _STAND_IN), *plan_file(plan)),
        warnings=tuple(_warnings(source, config, module)),
    )


def _warnings(source: Source, config: dict[str, Any], module: str) -> Iterator[str]:
    for key in _RESCALING:
        if config.get(key) is not None:
            yield f"{_CONFIG}: points are counted before `{key}` rescales them"
    for path in source.candidates(".py"):
        could_be_question = "/" not in path and path not in ("__init__.py", f"{module}.py")
        if could_be_question and not source.folder.text(path).strip():
            yield f"{path}: it is empty, so no question is read from it"


def _in_files(source: Source) -> Iterator[_Question]:
    files = [SpecFile(source.folder, path) for path in source.candidates(".py")]
    dictionaries = ok_paths(source)
    for file in files:
        key = PurePosixPath(file.path).stem
        if file.path in dictionaries:
            yield _from_dictionary(file, key, read_ok_file(file))
        elif file.path.count("/") < 2 and _EXCEPTION_FILE.search(file.text):
            yield _from_functions(file, key, file.text, source.folder.tree(file.path))


def _in_notebook(source: Source) -> Iterator[_Question]:
    files = [SpecFile(source.folder, path) for path in source.candidates(".ipynb")]
    holders = [(file, tests) for file in files if (tests := _metadata_tests(file))]
    if len(holders) > 1:
        raise holders[0][0].refuse(f"{holders[1][0].path} holds tests too; name one of them")
    for file, tests in holders:
        for key, test in file.table(tests, "`metadata.otter.tests`").items():
            if not isinstance(test, str):
                yield _from_dictionary(file, key, checked(file, test))
            elif tree := parse(test):
                yield _from_functions(file, key, test, tree)
            else:
                raise file.refuse(f"the test {key} is not Python")


def _metadata_tests(file: SpecFile) -> object:
    try:
        return file.json()["metadata"]["otter"]["tests"] if '"otter"' in file.text else None
    except (KeyError, TypeError):
        return None


def _from_dictionary(file: SpecFile, key: str, test: dict[str, Any]) -> _Question:
    if needs_okpy(test):
        raise file.refuse(f"{key}: otter takes one suite of doctests, with no setup or locked case")
    tests = []
    for case in test["suites"][0]["cases"]:
        text = textwrap.dedent(case["code"])
        try:
            examples(text)
        except ValueError as error:
            raise file.refuse(f"{key}: {error}") from None
        hidden = bool(case.get("hidden", True) or test.get("hidden"))
        tests.append(_Test(case.get("name") or "", text, hidden, case.get("points")))
    return _Question(file, key, test, tests)


def _from_functions(file: SpecFile, key: str, code: str, tree: ast.Module) -> _Question:
    def literal(name: str, node: ast.expr) -> Any:
        try:
            return ast.literal_eval(node)
        except (ValueError, TypeError):
            raise file.refuse(f"{key}: `{name}` must be a literal") from None

    settings: dict[str, Any] = {}
    tests = {}
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name("name" | "points" | "all_or_nothing" as name)], value):
                settings[name] = literal(name, value)
            case ast.FunctionDef(decorator_list=[ast.Call() as mark, *_]) if "test_case" in (
                ast.unparse(mark.func)
            ):
                given = dict(zip(_MARK_ARGUMENTS, mark.args, strict=False))
                given |= {k.arg: k.value for k in mark.keywords if k.arg in _MARK_ARGUMENTS}
                hidden, points = (
                    literal(name, given[name]) if name in given else None
                    for name in ("hidden", "points")
                )
                text = TestFile(file.path, code, tree).source_of(node)
                tests[node.name] = _Test(node.name, text, bool(hidden), points, node.name)
    if len(re.findall(r"\btest_case\(", code)) > len(tests):
        raise file.refuse(f"{key}: each `test_case` must decorate a top-level function of its own")
    return _Question(file, key, settings, list(tests.values()), code)


def _cases(question: _Question) -> Iterator[tuple[Case, _Test]]:
    name, points = str(question.settings.get("name", question.key)), _points(question)
    for number, test in enumerate(question.tests, 1):
        case = Case(
            test.name or f"{name} - {number}",
            "native",
            f"{question.file.path}::{question.key} - {number}",
            hidden=test.hidden or is_hidden(question.file.path),
            text=test.text,
            points=points[number - 1],
            question=name,
        )
        if question.settings.get("all_or_nothing"):
            case = replace(case, points=sum(points), group=question.key)
        yield case, test


def _points(question: _Question) -> list[float]:
    """Cases with no points of their own share what is left of the question's, or of 1."""
    file, total = question.file, question.settings.get("points")
    given = [test.points for test in question.tests]
    if isinstance(total, list):
        if len(total) != len(given):
            raise file.refuse(f"{question.key}: `points` must have one number for each case")
        given, total = total, None
    own = [file.number(points, "`points`") for points in given]
    taken, total = sum(filter(None, own)), file.number(total, "`points`")
    left = (0 if taken else 1) if total is None else total - taken
    if left < -1e-9:
        raise file.refuse(f"{question.key}: its cases have more `points` than it has")
    return [left / own.count(None) if points is None else points for points in own]


def _config(folder: Folder) -> dict[str, Any]:
    """An autograder's zip keeps it beside `tests`."""
    for path in (_CONFIG, f"../{_CONFIG}"):
        if os.path.isfile(folder.root / path):
            file = SpecFile(folder, path)
            config = file.table(file.json(), "it")
            for key in ("plugins", "grade_from_log"):
                if config.get(key):
                    raise file.refuse(f"`{key}` is not supported")
            return config
    return {}
