"""Reads a folder or file of pytest or unittest tests."""

import ast
import re
from fnmatch import fnmatch
from pathlib import Path

from repairer.core.suite import Case, Suite, is_hidden
from repairer.suites import repository
from repairer.suites.files import Folder, Source
from repairer.suites.module_name import import_root, module_name
from repairer.suites.pytest_settings import FILE_NAME, PytestSettings
from repairer.suites.python_tests import TestFile, is_inert, is_test_case, read_cases
from repairer.suites.support import contents, data_files, with_their_modules

_TEST_FILE = re.compile(r"(?:^|/)(?:test[^/]*|[^/]*_tests?)\.py$", re.IGNORECASE)
_HOLDS_TESTS = re.compile(r"^\s*(?:(?:async )?def test|class Test|class .*Test)", re.MULTILINE)
_LOOKS_UPWARDS = re.compile(
    r"""parent\.parent|parents\[[1-9]|["']\.\.["'/]|pardir|dirname\(.*dirname\("""
)
_NEEDS_BUFFERING = re.compile(r"sys\.stdout\.getvalue|gradescope_utils")
_CONFTEST = "conftest.py"


def read_python_tests(source: Source) -> Suite | None:
    folder = source.folder
    candidates = [path for path in source.candidates(".py") if not path.endswith(_CONFTEST)]
    if not candidates:
        return None
    settings = repository.find_top(folder.root, source.submission)
    paths = [
        path
        for path in candidates
        if (source.only or _is_named_as_tests(settings, path))
        and (settings.names_tests_otherwise or _HOLDS_TESTS.search(folder.text(path)))
    ]
    if not paths:
        return None
    within = folder.root.resolve().relative_to(settings.folder).as_posix()
    if within == ".":
        return _Reading(source, paths, settings, "").suite()
    named = " ".join(
        [
            *settings.get("pythonpath"),
            *(f"\nimport {name}" for option, name in settings.options("") if option == "-p"),
        ]
    )
    whole = repository.seen_from(settings.folder, source, paths, named)
    if not all(f"{within}/{path}" in whole for path in paths):  # under a hidden folder, say
        return _Reading(source, paths, PytestSettings(folder.root.resolve()), "").suite()
    return _Reading(source, paths, settings, within, whole, named).suite()


class _Reading:
    """Paths start at the repository's top, until the suite drops the levels that it needs not."""

    def __init__(
        self,
        source: Source,
        paths: list[str],
        settings: PytestSettings,
        within: str,
        whole: Folder | None = None,
        named: str = "",
    ) -> None:
        self._own, self._settings, self._within = source.folder, settings, within
        self._folder = folder = whole or source.folder
        self._inside = inside = f"{within}/" if within else ""
        self._paths = [inside + path for path in paths]
        self._trees = {path: folder.tree(path) for path in self._paths}
        is_gradescope = any("gradescope_utils" in folder.text(path) for path in self._paths)
        self._conftests = {
            path: tree
            for path in folder
            if path.rpartition("/")[2] == _CONFTEST
            and any(test.startswith(path.removesuffix(_CONFTEST)) for test in self._paths)
            and (tree := folder.tree(path))
            and (path.startswith(inside) or (tree.body and not is_gradescope))
        }
        seen = source._replace(folder=folder)
        self._module = module_name(seen, self._trees | self._conftests, self._own.root)
        program = self._module.replace(".", "/") + ".py"
        code = with_their_modules(folder, self._paths, program, named)
        self._text = "\n".join([named, *map(folder.text, code)])
        self._root = import_root(seen, program, self._text, inside)
        self._code = [path for path in code if self._is_the_courses(path)]

    def _is_the_courses(self, path: str) -> bool:
        if path.rpartition("/")[2] == _CONFTEST:
            return path in self._conftests
        if path in self._trees or (self._inside and path.startswith(self._inside)):
            return True
        return not repository.is_students(self._folder, path, self._root)

    def suite(self) -> Suite:
        folder, settings, text = self._folder, self._settings, self._text
        own_data = [path for path in data_files(self._own, text) if path != FILE_NAME]
        data = [self._inside + path for path in own_data]
        data += repository.named_data(folder, text, self._within) if self._within else []
        top, prefix = self._top([*self._code, *data])

        def placed(path: str) -> str:
            return prefix + path.removeprefix(top)

        files = {placed(path): content for path, content in contents(folder, [*self._code, *data])}
        if placed(self._inside) and not self._moves:  # they may be run from their own folder
            files |= {path: self._own[path] for path in own_data if path not in files}
        tests = [
            TestFile(placed(path), folder.text(path), self._trees[path]) for path in self._paths
        ]
        is_unittest = (
            not self._conftests and not settings.selects(text) and all(map(_is_unittest, tests))
        )
        sandbox_top = (settings.folder / top).parent if prefix else settings.folder / top
        if not is_unittest and (written := settings.as_file(sandbox_top, text)):
            files[FILE_NAME] = written
        cases = tuple(case for file in tests for case in self._cases(file))
        return Suite(
            "unittest" if is_unittest else "pytest",
            cases,
            self._module,
            tuple(files.items()),
            collected=all(case.kind != "native" for case in cases) and not settings.selects(text),
            import_root=placed(f"{self._root}/").rstrip("/") if self._root else "",
        )

    @property
    def _moves(self) -> bool:
        """Whether a fixture takes every test to its data, which an import therefore cannot see."""
        nodes = (node for tree in self._conftests.values() for node in tree.body)
        return any("autouse=True" in code and "chdir(" in code for code in map(ast.unparse, nodes))

    def _top(self, needed: list[str]) -> tuple[str, str]:
        """The levels to drop from every path, and the name to put before it."""
        text, name = self._text, self._own.root.resolve().name
        if self._within:
            needed = [*needed, *[f"{self._root}/"] * bool(self._root)]
            if any(option == "--deselect" for option, _ in self._settings.options(text)):
                return "", ""
            levels = list(repository.levels_unneeded(self._within, needed, text, self._module))
            if "/".join(levels) != self._within:
                return "".join(f"{level}/" for level in levels), ""
        # Tests that know their folder's name, or look above it, keep it, with the program outside.
        is_package = f"{self._inside}__init__.py" in self._code
        nested = (
            is_package
            or self._moves
            or _LOOKS_UPWARDS.search(text)
            or repository.is_named_from_above(name, text)
        )
        is_project = (
            any("/" in path.removeprefix(self._inside) for path in self._paths) and not is_package
        )
        keeps_name = nested and name != self._module and not is_project and not self._root
        return self._inside, f"{name}/" if keeps_name else ""

    def _cases(self, file: TestFile) -> list[Case]:
        if self._settings.names_tests_otherwise:
            return [Case(file.path, "native", file.path, hidden=is_hidden(file.path))]
        are_inert = all(is_inert(node) for tree in self._conftests.values() for node in tree.body)
        return read_cases(
            file, self._module, are_inert and not self._settings.changes_runs(self._text)
        )


def _is_named_as_tests(settings: PytestSettings, path: str) -> bool:
    if patterns := settings.get("python_files"):
        return any(fnmatch(Path(path).name, Path(pattern).name) for pattern in patterns)
    return _TEST_FILE.search(path) is not None


def _is_unittest(file: TestFile) -> bool:
    if _NEEDS_BUFFERING.search(file.text):
        return True
    classes = [node for node in file.tree.body if isinstance(node, ast.ClassDef)]
    uses_unittest = "unittest" in file.text or any(map(is_test_case, classes))
    bare = any(owner is None or not owner.bases for owner, _ in file.tests())
    has_cases = any(node.bases for node in classes)
    return uses_unittest and has_cases and not bare and "pytest" not in file.text
