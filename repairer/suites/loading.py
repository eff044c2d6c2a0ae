"""Detects the format of an instructor's tests, and applies the course's settings."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from repairer.core.errors import InputError
from repairer.core.suite import Comparison, Hiding, Prompts, Suite
from repairer.suites.check50 import read_check50
from repairer.suites.classroom import read_classroom
from repairer.suites.coderunner import read_coderunner
from repairer.suites.doctests import read_doctests
from repairer.suites.files import Folder, Source
from repairer.suites.labels import labelled, lies_in_hiding
from repairer.suites.nbgrader import read_nbgrader
from repairer.suites.okpy import read_okpy
from repairer.suites.otter import read_otter
from repairer.suites.pairs import read_pairs
from repairer.suites.prairielearn import read_prairielearn
from repairer.suites.python_suites import read_python_tests
from repairer.suites.vpl import read_vpl

MAX_CASES = 10_000

# Earlier formats win, as they may use the files of later ones as data.
_READERS = (
    read_check50,
    read_classroom,
    read_prairielearn,
    read_okpy,
    read_otter,
    read_vpl,
    read_coderunner,
    read_python_tests,
    read_nbgrader,
    read_pairs,
    read_doctests,
)


def load_suite(
    path: Path,
    *,
    submission: Path | None = None,
    exclude: Collection[Path] = (),
    comparison: Comparison | None = None,
    prompts: Prompts | None = None,
    tolerance: float | None = None,
    module: str | None = None,
    seconds: float | None = None,
    hidden: Sequence[str] = (),
    visible: Sequence[str] = (),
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
            f"{path}: no tests found (pytest, unittest, doctest, input and output pairs, otter,"
            " okpy, nbgrader, check50, PrairieLearn, Classroom, VPL or CodeRunner)"
        )
    if len(suite.cases) > MAX_CASES:
        raise InputError(f"{path}: holds more than the limit of {MAX_CASES:,} tests")
    settings = {"comparison": comparison, "prompts": prompts, "tolerance": tolerance}
    by_default = suite.hiding.by_default or lies_in_hiding(path, submission)
    suite = replace(
        suite,
        comparison=comparison or suite.comparison,
        prompts=prompts or suite.prompts,
        tolerance=tolerance,
        unsettled=frozenset(name for name in suite.unsettled if settings[name] is None),
        seconds=seconds or suite.seconds,
        hiding=Hiding(_patterns(hidden, root), _patterns(visible, root), by_default),
    )
    return labelled(suite, listed=suite.collected)


def _patterns(names: Sequence[str], root: Path) -> tuple[str, ...]:
    """A path may start at the tests' own folder, and be written as on Windows."""
    paths = (name.replace("\\", "/").removeprefix("./") for name in names)
    return tuple(path.removeprefix(f"{root.resolve().name}/").rstrip("/") or "*" for path in paths)
