"""Works out the name under which the tests reach the submission."""

import ast
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from importlib.machinery import PathFinder
from pathlib import Path

from repairer.core.errors import InputError
from repairer.suites.files import Folder, Source
from repairer.suites.repository import is_harness, is_students

DEFAULT = "student"

_SCRIPT = re.compile(r"(?:^|[\s/])(\w[\w-]*)\.py\b")
_TEST_LIBRARIES = frozenset(
    {"pytest", "gradescope_utils", "hypothesis", "otter", "mock", "numpy", "pandas", "scipy"}
)
_LOADERS = ("import_module", "__import__", "importorskip", "run_module")
_COURSEWORK = re.compile(
    r"student|solution|submission|assignment|exercise|^main$|^(hw|lab)(\d|_|$)"
)
_ANSWERS = re.compile(r"correct|solution|reference|answer|solved")
_SUPPORT = re.compile(r"test|conftest|helper|util|common|fixture|support|__init__")


def module_name(source: Source, trees: Mapping[str, ast.Module], tests: Path | None = None) -> str:
    """The submission's own name if the tests use it, or else the name that no file provides.

    `tests` is their own folder, where the source's is the repository around it.
    """
    if source.module:
        return source.module
    folder = source.folder
    mentions = _mentions(source, trees)
    stem = source.submission.stem if source.submission else None
    names = [name for name, _ in mentions.most_common() if not _is_library(name)]
    withheld = [name for name in names if _file_of(name, folder.withheld)]
    present = [name for name in names if _file_of(name, list(folder))]
    packages = {path.rpartition("/")[0].replace("/", ".") for path in (*folder, *folder.withheld)}
    packages |= {name.partition(".")[2] for name in packages}  # as under `src`
    tests = tests or folder.root
    own_name = tests.resolve().name
    # Tests are often kept in a folder named after the module, which makes it no package.
    if (tests / "__init__.py").exists() or own_name not in mentions:
        packages.add(own_name)
    elif not any(name.partition(".")[0] == own_name for name in (*present, *withheld)):
        packages.discard(own_name)  # seen from the repository's top, it looks like one under `src`
    # In `from a import b`, the module is `a`, unless `a` is a package or `b` the submission.
    modules = [
        name
        for name in names
        if name not in packages and name.rpartition(".")[0] not in set(mentions) - packages
    ]
    own = [name for name in names if name.rpartition(".")[2] == stem]
    own.sort(key=lambda name: (name not in modules, not _is_at(source, name), _is_answer(name)))
    missing = [name for name in modules if name not in present and name not in withheld]
    missing = [name for name in missing if name.rpartition(".")[0] not in packages] or missing
    missing.sort(key=lambda name: not _COURSEWORK.search(name))  # a library may be missing too
    starters = [name for name in present if not _is_support(folder, name)]
    starters = [name for name in starters if name in modules] or starters
    starters = [name for name in starters if not _is_answer(name)] or starters
    quoted = [name for name in _quoted_names(trees) if _is_at(source, name)]
    if found := own or missing or quoted or withheld:
        return found[0]
    if len(starters) > 1 and not _expects_projects(source, starters):
        raise InputError(
            f"{folder.root}: the submission could be any of {', '.join(starters)};"
            " set `module` in assignment.toml"
        )
    dotted = [name for name in _quoted_names(trees) if "." in name and _file_of(name, list(folder))]
    return next(
        iter(starters or [name for name in [stem] if name and name in mentions] or dotted), DEFAULT
    )


def import_root(source: Source, program: str, text: str, tests: str) -> str:
    """The folder, such as `src`, under which the tests' code expects the program's path."""
    folder = source.folder
    places: list[str] = re.findall(rf"""["']((?:\w[\w-]*/)+){re.escape(program)}["']""", text)
    known = [f"/{path}" for path in (*folder.withheld, *folder)]
    places += [path[1 : -len(program)] for path in known if path.endswith(f"/{program}")]
    places += [f"{path}/" for path in folder.withheld if (folder.root / path / program).is_file()]
    for place in places:
        name = re.escape(place.rstrip("/").rpartition("/")[2])
        is_answer = _ANSWERS.search(place) or (tests and place.startswith(tests))
        if name and not is_answer and re.search(rf"""(?:["'/]|^| ){name}(?:["'/]|$)""", text, re.M):
            return place.rstrip("/")
    return ""


def _is_at(source: Source, name: str) -> bool:
    """Whether the submission's own path ends in that of this module."""
    path = source.submission.resolve().with_suffix("").as_posix() if source.submission else ""
    return path.endswith("/" + name.replace(".", "/"))


def _is_answer(name: str) -> bool:
    return _ANSWERS.search(name.rpartition(".")[0]) is not None


def _is_support(folder: Folder, name: str) -> bool:
    path = _file_of(name, list(folder))
    return bool(_SUPPORT.search(name.rpartition(".")[2]) or (path and is_harness(folder, path)))


def _expects_projects(source: Source, starters: list[str]) -> bool:
    """Then any one of their modules will do."""
    paths = (_file_of(name, list(source.folder)) or "" for name in starters)
    return any(is_students(source.folder, path, "") for path in paths)


def _quoted_names(trees: Mapping[str, ast.Module]) -> list[str]:
    """What may be a module's name, handed to a course's own loader."""
    calls = (
        node for tree in trees.values() for node in ast.walk(tree) if isinstance(node, ast.Call)
    )
    given = (call.args[0] for call in calls if call.args)
    texts = (node.value for node in given if isinstance(node, ast.Constant))
    return [t for t in texts if isinstance(t, str) and all(map(str.isidentifier, t.split(".")))]


def _mentions(source: Source, trees: Mapping[str, ast.Module]) -> Counter[str]:
    """Those of the tests, and of the helper modules through which they may reach the program."""
    mentions = Counter(name for tree in trees.values() for name in _names_in(tree))
    for name in list(mentions):
        path = None if _is_library(name) else _file_of(name, list(source.folder))
        if (
            path
            and path not in trees
            and (_SUPPORT.search(name) or is_harness(source.folder, path))
        ):
            mentions.update(_names_in(source.folder.tree(path)))
    return mentions


def _names_in(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                yield from (name.name for name in names)
            case ast.ImportFrom(str(module), names, 0):
                yield module
                yield from (f"{module}.{name.name}" for name in names if name.name != "*")
            case ast.Call(function, [ast.Constant(str(name)), *_]):
                if ast.unparse(function).endswith(_LOADERS):
                    yield name
            case ast.Constant(str(text)) if ".py" in text and "\n" not in text:
                yield from _SCRIPT.findall(text)


def _file_of(name: str, paths: list[str]) -> str | None:
    endings = [f"/{name.replace('.', '/')}{ending}" for ending in (".py", "/__init__.py")]
    for path in paths:
        # A package's own folder may be the one that was named, and so be missing from the path.
        if f"/{path}".endswith(tuple(endings)) or ("." in name and endings[0].endswith(f"/{path}")):
            return path
    return None


def _is_library(name: str) -> bool:
    package = name.partition(".")[0]
    if package in sys.stdlib_module_names or package in _TEST_LIBRARIES:
        return True
    installed = [entry for entry in sys.path if entry.endswith("-packages")]
    return PathFinder.find_spec(package, installed) is not None
