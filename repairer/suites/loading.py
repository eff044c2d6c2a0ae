"""Detects the format of an instructor's tests, and applies the course's settings."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from repairer.core.errors import InputError
from repairer.core.suite import Comparison, Prompts, Suite
from repairer.suites.autograding import read_autograding
from repairer.suites.doctests import read_doctests
from repairer.suites.files import Folder, Source
from repairer.suites.otter import read_otter
from repairer.suites.pairs import read_pairs
from repairer.suites.python_suites import read_python_tests

MAX_CASES = 10_000

# Earlier formats win, as they may use the files of later ones as data.
_READERS = (read_autograding, read_otter, read_python_tests, read_pairs, read_doctests)


def load_suite(
    path: Path,
    *,
    submission: Path | None = None,
    exclude: Collection[Path] = (),
    comparison: Comparison | None = None,
    prompts: Prompts | None = None,
    tolerance: float | None = None,
    module: str | None = None,
) -> Suite:
    """`exclude` names files and folders that student code must not see, such as the reference."""
    if not path.is_dir() and not path.is_file():
        raise InputError(f"{path}: {'not a file' if path.exists() else 'no such file or folder'}")
    if module is not None and not all(part.isidentifier() for part in module.split(".")):
        raise InputError(f"{path}: the module name {module!r} is not one that Python can import")
    root, only = (path, None) if path.is_dir() else (path.parent, path.name)
    withheld = [*exclude, *([submission] if submission else [])]
    source = Source(Folder(root, withheld, only), only, submission, module)
    suite = next(filter(None, (read(source) for read in _READERS)), None)
    if suite is None or not suite.cases:
        raise InputError(
            f"{path}: no tests found (pytest, unittest, doctest, otter, autograding.json,"
            " or input and output pairs)"
        )
    if len(suite.cases) > MAX_CASES:
        raise InputError(f"{path}: holds more than the limit of {MAX_CASES:,} tests")
    settings = {"comparison": comparison, "prompts": prompts, "tolerance": tolerance}
    return replace(
        suite,
        comparison=comparison or suite.comparison,
        prompts=prompts or suite.prompts,
        tolerance=tolerance,
        unsettled=frozenset(name for name in suite.unsettled if settings[name] is None),
    )
