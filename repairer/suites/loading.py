"""Detects the format of an instructor's tests, and applies the course's settings."""

import ast
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from repairer.core.errors import InputError
from repairer.core.suite import Comparison, Prompts, Suite
from repairer.suites.files import Folder
from repairer.suites.module_name import DEFAULT, module_name
from repairer.suites.pairs import find_pairs, read_pairs
from repairer.suites.python_tests import TestFile, read_cases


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
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    folder = Folder(path if path.is_dir() else path.parent, [*exclude, *filter(None, [submission])])
    names = [n for n in folder if n.endswith(".py") and "test" in n.rpartition("/")[2]]
    if path.is_file():
        names = [path.name] if path.suffix == ".py" else []
    if names:
        files = [TestFile(n, folder.text(n), ast.parse(folder.text(n))) for n in names]
        module = module or module_name([f.tree for f in files], folder, submission) or DEFAULT
        cases = tuple(case for file in files for case in read_cases(file, module, True))
        kept = names if path.is_file() else [n for n in folder if n != module + ".py"]
        suite = Suite("pytest", cases, module, tuple((n, folder[n]) for n in kept))
    else:
        suite = Suite("pairs", tuple(read_pairs(folder, find_pairs(folder))))
    if not suite.cases:
        raise InputError(f"{path}: no tests found")
    return replace(
        suite, comparison=comparison or "lines", prompts=prompts or "printed", tolerance=tolerance
    )
