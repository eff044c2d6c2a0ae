"""Reads a folder or file of pytest or unittest tests."""

import ast
import configparser
import os
import re
from collections.abc import Sequence
from fnmatch import fnmatch

from repairer.core.suite import Suite
from repairer.suites.files import Folder, Source
from repairer.suites.module_name import module_name
from repairer.suites.python_tests import TestFile, is_inert, is_test_case, read_cases
from repairer.suites.support import contents, data_files, with_their_modules

_TEST_FILE = re.compile(r"(?:^|/)(?:test[^/]*|[^/]*_tests?)\.py$", re.IGNORECASE)
_HOLDS_TESTS = re.compile(r"^\s*(?:(?:async )?def test|class Test|class .*Test)", re.MULTILINE)
_LOOKS_UPWARDS = re.compile(
    r"""parent\.parent|parents\[1|["']\.\.["'/]|pardir|dirname\(.*dirname\("""
)
_NEEDS_BUFFERING = re.compile(r"sys\.stdout\.getvalue|gradescope_utils")
_PYTEST_SETTINGS = "pytest.ini"
_CONFTEST = "conftest.py"


def read_python_tests(source: Source) -> Suite | None:
    folder = source.folder
    paths = [
        path
        for path in source.candidates(".py")
        if (source.only or _is_named_as_tests(folder, path))
        and _HOLDS_TESTS.search(folder.text(path))
    ]
    if not paths:
        return None
    if project := _project_with_conftest(source, paths):
        name = folder.root.resolve().name
        data = [f"{name}/{path}" for path in data_files(folder, "")]
        return _read(source._replace(folder=project), [f"{name}/{path}" for path in paths], data)
    return _read(source, paths)


def _project_with_conftest(source: Source, paths: list[str]) -> Folder | None:
    """The folder above `tests/`, if pytest would take fixtures or hooks from there."""
    folder = source.folder
    root = folder.root.resolve()
    if "test" not in root.name.lower() or _PYTEST_SETTINGS in folder:
        return None
    if not os.path.isfile(root.parent / _CONFTEST):
        return None
    if all(_is_unittest(TestFile(path, folder.text(path), folder.tree(path))) for path in paths):
        return None
    project = Folder(root.parent, folder.exclude, _CONFTEST, also=root.name)
    is_whole = all(f"{root.name}/{path}" in project for path in paths)
    return project if is_whole and project.tree(_CONFTEST).body else None


def _read(source: Source, paths: list[str], own_data: Sequence[str] = ()) -> Suite:
    folder = source.folder
    plumbing = [path for path in folder if path.rpartition("/")[2] == _CONFTEST]
    trees = {path: folder.tree(path) for path in (*paths, *plumbing)}
    module = module_name(source, trees)
    code = with_their_modules(folder, paths, module.replace(".", "/") + ".py")
    text = "\n".join(map(folder.text, code))
    data = [*own_data, *data_files(folder, f"{text} {_PYTEST_SETTINGS}")]
    # Tests that know their folder's name, or look above it, keep it, with the program outside.
    name = folder.root.resolve().name
    nested = (
        "__init__.py" in code
        or _LOOKS_UPWARDS.search(text)
        or re.search(rf"""(?:(?:from|import) |["']){re.escape(name)}(?:/|\.\w+ | import)""", text)
    )
    prefix = f"{name}/" if nested and name != module else ""
    if any("/" in path for path in paths) and "__init__.py" not in code:
        prefix = ""  # it is the project's folder already
    conftests = [trees[path] for path in plumbing if path in code]
    may_lift = all(is_inert(node) for tree in conftests for node in tree.body)
    files = [TestFile(prefix + path, folder.text(path), trees[path]) for path in paths]
    cases = tuple(case for file in files for case in read_cases(file, module, may_lift))
    is_unittest = not conftests and all(map(_is_unittest, files))
    return Suite(
        "unittest" if is_unittest else "pytest",
        cases,
        module,
        contents(folder, [*code, *data], prefix) + (contents(folder, data) if prefix else ()),
        collected=all(case.kind != "native" for case in cases),
    )


def _is_named_as_tests(folder: Folder, path: str) -> bool:
    if _PYTEST_SETTINGS in folder:
        settings = configparser.ConfigParser(interpolation=None)
        try:
            settings.read_string(folder.text(_PYTEST_SETTINGS))
        except configparser.Error:
            settings.clear()
        if patterns := settings.get("pytest", "python_files", fallback="").split():
            return any(fnmatch(path.rpartition("/")[2], pattern) for pattern in patterns)
    return _TEST_FILE.search(path) is not None


def _is_unittest(file: TestFile) -> bool:
    if _NEEDS_BUFFERING.search(file.text):
        return True
    classes = [node for node in file.tree.body if isinstance(node, ast.ClassDef)]
    uses_unittest = "unittest" in file.text or any(map(is_test_case, classes))
    bare = any(owner is None or not owner.bases for owner, _ in file.tests())
    has_cases = any(node.bases for node in classes)
    return uses_unittest and has_cases and not bare and "pytest" not in file.text
