"""Reads the tests of PrairieLearn's stock Python grader."""

import ast
import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from repairer.core.suite import Case, Hiding, Suite
from repairer.source.parsing import parse
from repairer.suites.files import Folder, Source
from repairer.suites.python_tests import TestFile
from repairer.suites.spec_file import SpecFile, plan_file
from repairer.suites.support import contents, data_files, with_their_modules

_PARTS = ("test", "ans", "setup_code", "leading_code", "trailing_code")
_LISTS = ("names_for_user", "names_from_user")
_UNSUPPORTED = re.compile(
    r"\b(?:PLTestCaseWithPlot|check_plot|include_plt\s*=\s*True|pl_execute|pl_result|save_plot)\b"
)
_VARIABLES = re.compile(
    r"""<pl-external-grader-variables[^>]*params-name=["'](\w+)[^>]*?(?:/>|>(.*?)</pl-ex)""", re.S
)
_VARIABLE = re.compile(r"""<pl-variable\b[^>]*\bname=["'](\w+)""")


def read_prairielearn(source: Source) -> Suite | None:
    paths = [path for path in source.candidates(".py") if path in ("test.py", "tests/test.py")]
    paths = [path for path in paths if "pl_unit_test" in source.folder.text(path)]
    if not paths:
        return None
    folder = Folder((source.folder.root / paths[0]).parent, source.folder.exclude)
    file = SpecFile(folder, "test.py")
    present = (*folder, *folder.withheld)  # `ans.py` may also be the reference
    code = {part: folder.text(f"{part}.py") if f"{part}.py" in present else "" for part in _PARTS}
    if found := _UNSUPPORTED.search(file.text):
        raise file.refuse(f"`{found[0]}` is not supported")
    for part in _PARTS[3:]:
        if parse(code[part]) is None:
            raise SpecFile(folder, f"{part}.py").refuse("it must be whole statements of its own")
    tree = folder.tree(file.path)
    owner = next((n for n in tree.body if isinstance(n, ast.ClassDef) and n.name == "Test"), None)
    if owner is None or [ast.unparse(b).rpartition(".")[2] for b in owner.bases] != ["PLTestCase"]:
        raise file.refuse("it needs a `class Test(PLTestCase)`")
    settings = dict(_literals(owner.body))
    program = PurePosixPath(str(settings.get("student_code_file", "user_code.py")))
    data, warnings = _data(file, code)
    text = "\n".join(code.values())
    own = [f"{part}.py" for part in _PARTS]
    modules = [
        path for path in with_their_modules(folder, [], str(program), text) if path not in own
    ]
    taken = [*modules, *data_files(folder, text, leave_out=["data.json"])]
    return Suite(
        "prairielearn",
        tuple(_cases(file, TestFile(file.path, file.text, tree), owner, settings)),
        program.stem,
        contents(folder, taken) + plan_file({**code, "data": data}),
        hiding=Hiding(by_default=True),  # students see its messages, and never its values
        warnings=warnings,
    )


def _literals(body: list[ast.stmt]) -> Iterator[tuple[str, Any]]:
    for node in body:
        if isinstance(node, ast.Assign):
            with contextlib.suppress(ValueError, TypeError):
                yield ast.unparse(node.targets[0]), ast.literal_eval(node.value)


def _cases(
    file: SpecFile, tests: TestFile, owner: ast.ClassDef, settings: dict[str, Any]
) -> Iterator[Case]:
    methods = {node.name: node for node in owner.body if isinstance(node, ast.FunctionDef)}
    if re.search(r"(?<!\.)\bsetattr\(\s*Test\b", file.text):
        raise file.refuse("tests that are added with `setattr` are not supported")
    for name in sorted(name for name in methods if name.startswith("test")):
        marks: dict[str, Any] = {}
        for mark in methods[name].decorator_list:
            called, given = (mark.func, mark.args) if isinstance(mark, ast.Call) else (mark, [])
            value = ast.unparse(given[0]) if given else "None"
            constants = dict(_literals([*tests.tree.body, *ast.parse(f"_ = {value}").body]))
            marks[ast.unparse(called).rpartition(".")[2]] = constants.get(value, constants.get("_"))
        times = 1 if "not_repeated" in marks else settings.get("total_iters", 1)
        points = file.number(marks.get("points", 1), f"the `points` of {name}")
        if points is None:
            raise file.refuse(f"the `points` of {name} must be a literal")
        title = str(marks.get("name") or name)
        text = tests.source_of(methods[name])
        yield Case(
            title, "native", f"test.py::{name}", text=text, points=points * times, question=title
        )


def _data(file: SpecFile, code: dict[str, str]) -> tuple[dict[str, Any], tuple[str, ...]]:
    """What `server.py` made for the student's variant, or else the question's lists of names."""
    folder = file.folder
    for path in ("data.json", "../data/data.json"):
        if os.path.isfile(folder.root / path):
            given = SpecFile(folder, path)
            data = given.table(given.json(), "it")
            given.table(data.get("params"), "`params`")
            return data, ()
    if re.search(r"""\bdata\[["']""", "".join(code.values())):
        raise file.refuse("it needs the variant's data.json, beside it or in ../data")
    params: dict[str, Any] = {}
    if os.path.isfile(folder.root / "../question.html"):
        for name, inside in _VARIABLES.findall(folder.text("../question.html")):
            params |= (
                {name: [{"name": each} for each in _VARIABLE.findall(inside)]} if inside else {}
            )
    has_server = os.path.isfile(folder.root / "../server.py")
    if params and not (has_server and _LISTS[0] in folder.text("../server.py")):
        params.setdefault(_LISTS[0], [])
    if has_server:
        nodes = [
            node for node in ast.walk(folder.tree("../server.py")) if isinstance(node, ast.stmt)
        ]
        for target, value in _literals(nodes):
            params |= {name: value for name in _LISTS if name in target and isinstance(value, list)}
    if _LISTS[0] in params or not code["setup_code"].strip():
        return {"params": params}, ()
    return {"params": params}, (
        "no data.json, so the program is given every name in setup_code.py",
    )
