"""Works out the name under which the tests reach the submission."""

import ast
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from importlib.machinery import PathFinder
from pathlib import Path

DEFAULT = "student"

_SCRIPT = re.compile(r"(?:^|[\s/])(\w+)\.py\b")
_TEST_LIBRARIES = frozenset({"pytest", "gradescope_utils", "hypothesis", "otter", "mock", "numpy"})
_LOADERS = ("import_module", "__import__", "importorskip", "run_module")


def module_name(
    trees: Iterable[ast.Module], paths: Collection[str], submission: Path | None
) -> str | None:
    """The submission's own name if the tests use it, or else the name that nothing provides."""
    mentions = Counter(name for tree in trees for name in _mentions(tree))
    stem = submission.stem if submission else None
    outside = [name for name in mentions if not _is_library(name)]
    for name in outside:
        if name.rpartition(".")[2] == stem:
            return name
    provided = {path.removesuffix(".py").removesuffix("/__init__") for path in paths}
    missing = [name for name in outside if not _is_provided(name, provided)]
    # In `from a import b`, `a` is the module unless it is a package among the tests' files.
    folders = {path.rpartition("/")[0].replace("/", ".") for path in paths}
    missing = [name for name in missing if name not in folders]
    missing = [
        name
        for name in missing
        if name.rpartition(".")[0] not in mentions or name.rpartition(".")[0] in folders
    ]
    if missing:
        return max(missing, key=mentions.__getitem__)
    return stem if stem in mentions else None


def _mentions(tree: ast.Module) -> Iterator[str]:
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
            case ast.Constant(str(text)) if ".py" in text:
                yield from _SCRIPT.findall(text)


def _is_provided(name: str, provided: Collection[str]) -> bool:
    path = name.replace(".", "/")
    return any(file == path or file.endswith("/" + path) for file in provided)


def _is_library(name: str) -> bool:
    package = name.partition(".")[0]
    if package in sys.stdlib_module_names or package in _TEST_LIBRARIES:
        return True
    installed = [entry for entry in sys.path if entry.endswith("-packages")]
    return PathFinder.find_spec(package, installed) is not None
