"""Reads otter's test files: OK dictionaries, and functions under `@test_case`."""

import ast
import re
import textwrap
from collections.abc import Iterator

from repairer.core.errors import InputError
from repairer.core.suite import Case, Suite
from repairer.suites.doctests import Block, as_cases, examples
from repairer.suites.files import Folder, Source
from repairer.suites.module_name import DEFAULT
from repairer.suites.python_tests import TestFile
from repairer.suites.support import contents, data_files

_OK_FILE = re.compile(r"""^test\s*=\s*\{.*["']suites["']""", re.MULTILINE | re.DOTALL)
_EXCEPTION_FILE = re.compile(r"^OK_FORMAT\s*=\s*False", re.MULTILINE)


def read_otter(source: Source) -> Suite | None:
    folder, module = source.folder, source.module or DEFAULT
    paths = [path for path in source.candidates(".py") if path.count("/") < 2]
    dictionaries = [path for path in paths if _OK_FILE.search(folder.text(path))]
    functions = [path for path in paths if _EXCEPTION_FILE.search(folder.text(path))]
    if not dictionaries and not functions:
        return None
    sessions = [[block] for path in dictionaries for block in _blocks(folder, path)]
    cases, files = as_cases(sessions, module)
    cases += tuple(case for path in functions for case in _function_cases(folder, path))
    data = data_files(folder, "\n".join(map(folder.text, [*dictionaries, *functions])))
    return Suite("otter", cases, module, files + contents(folder, [*functions, *data]))


def _blocks(folder: Folder, path: str) -> Iterator[Block]:
    assigned = {
        ast.unparse(node.targets[0]): node.value
        for node in folder.tree(path).body
        if isinstance(node, ast.Assign)
    }
    try:
        test = ast.literal_eval(assigned["test"])
        for number, case in enumerate(test["suites"][0]["cases"], 1):
            text = textwrap.dedent(case["code"])
            examples(text)  # to refuse a malformed one now
            yield Block(f"{path}::{test['name']} - {number}", text, bool(case.get("hidden", True)))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(
            f"{folder.root / path}: `test` must be a literal with a name, and doctests as the"
            " `code` of its first suite's `cases`"
        ) from None


def _function_cases(folder: Folder, path: str) -> Iterator[Case]:
    file = TestFile(path, folder.text(path), folder.tree(path))
    for node in file.tree.body:
        match node:
            case ast.FunctionDef(decorator_list=[ast.Call() as mark]):
                if ast.unparse(mark.func).endswith("test_case"):
                    hiding = [
                        *mark.args[2:3],
                        *(k.value for k in mark.keywords if k.arg == "hidden"),
                    ]
                    hidden = any(ast.unparse(value) != "False" for value in hiding)
                    test_id, text = f"{path}::{node.name}", file.source_of(node)
                    yield Case(node.name, "native", test_id, hidden=hidden, text=text)
