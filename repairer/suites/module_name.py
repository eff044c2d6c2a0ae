"""Works out the name under which the tests reach the submission."""

import ast
import re
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from importlib.machinery import PathFinder

from repairer.core.errors import InputError
from repairer.suites.files import Source

DEFAULT = "student"

_SCRIPT = re.compile(r"(?:^|[\s/])(\w[\w-]*)\.py\b")
_TEST_LIBRARIES = frozenset(
    {"pytest", "gradescope_utils", "hypothesis", "otter", "mock", "numpy", "pandas", "scipy"}
)
_LOADERS = ("import_module", "__import__", "importorskip", "run_module")
_COURSEWORK = re.compile(
    r"student|solution|submission|assignment|exercise|^main$|^(hw|lab)(\d|_|$)"
)
_SUPPORT = re.compile(r"test|conftest|helper|util|common|fixture|support|__init__")


def module_name(source: Source, trees: Mapping[str, ast.Module]) -> str:
    """The submission's own name if the tests use it, or else the name that no file provides."""
    if source.module:
        return source.module
    folder = source.folder
    mentions = _mentions(source, trees)
    stem = source.submission.stem if source.submission else None
    names = [name for name, _ in mentions.most_common() if not _is_library(name)]
    withheld = [name for name in names if _file_of(name, folder.withheld)]
    present = [name for name in names if _file_of(name, list(folder))]
    packages = {path.rpartition("/")[0].replace("/", ".") for path in (*folder, *folder.withheld)}
    own_name = folder.root.resolve().name
    # Tests are often kept in a folder named after the module, which makes it no package.
    if (folder.root / "__init__.py").exists() or own_name not in mentions:
        packages.add(own_name)
    # In `from a import b`, the module is `a`, unless `a` is a package or `b` the submission.
    modules = [
        name
        for name in names
        if name not in packages and name.rpartition(".")[0] not in set(mentions) - packages
    ]
    own = [name for name in names if name.rpartition(".")[2] == stem]
    missing = [name for name in modules if name not in present and name not in withheld]
    missing = [name for name in missing if name.rpartition(".")[0] not in packages] or missing
    missing.sort(key=lambda name: not _COURSEWORK.search(name))  # a library may be missing too
    starters = [name for name in present if not _SUPPORT.search(name.rpartition(".")[2])]
    if found := sorted(own, key=lambda name: name not in modules) or missing or withheld:
        return found[0]
    if len(starters) > 1:
        raise InputError(
            f"{folder.root}: the submission could be any of {', '.join(starters)};"
            " set `module` in assignment.toml"
        )
    return starters[0] if starters else stem if stem and stem in mentions else DEFAULT


def _mentions(source: Source, trees: Mapping[str, ast.Module]) -> Counter[str]:
    """Those of the tests, and of the helper modules through which they may reach the program."""
    mentions = Counter(name for tree in trees.values() for name in _names_in(tree))
    for name in list(mentions):
        path = _file_of(name, list(source.folder)) if _SUPPORT.search(name) else None
        if path and path not in trees:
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
