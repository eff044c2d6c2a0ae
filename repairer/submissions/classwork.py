"""Other students' programs, in an order that depends on their names alone."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from repairer.core.errors import InputError
from repairer.submissions import limits
from repairer.submissions.submission import read_program

PROGRAM_NAME = re.compile(
    r"(?!test_|conftest\.py|.*_test\.py).*\.(?:py|py\.txt|ipynb)", re.IGNORECASE
)
CLUTTER = frozenset({"__pycache__", "__MACOSX", "site-packages", "node_modules", "venv"})
_DIGITS = re.compile(r"([0-9]+)")
_SHALLOW_FOR_SURE = 4_000  # characters; parsing every peer would take longer than the repair


def read_peers(folder: Path) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Every program at any depth, and a warning if some could not be used."""
    programs, warnings = _read_programs(folder)
    return tuple(programs.values()), warnings


def read_history(folder: Path) -> tuple[tuple[tuple[str, ...], ...], tuple[str, ...]]:
    """Each student's attempts, and a warning if some could not be used."""
    programs, warnings = _read_programs(folder)
    students: dict[str, list[str]] = {}
    for path, source in programs.items():
        student, *rest = Path(path).relative_to(folder).parts
        if rest:
            students.setdefault(student, []).append(source)
    if programs and not students:
        raise InputError(f"{folder}: needs a folder for each student, holding their attempts")
    return tuple(map(tuple, students.values())), warnings


def _read_programs(folder: Path) -> tuple[dict[str, str], tuple[str, ...]]:
    """One student's broken file is no reason to stop."""
    programs: dict[str, str] = {}
    problems = []
    size = 0
    for path in _list_programs(folder):
        try:
            source = read_program(path).source
            if len(source) > _SHALLOW_FOR_SURE:
                limits.check_nesting(path, source)
        except InputError as error:
            problems.append(error)
            continue
        programs[path] = source
        size += len(source)
        if size > limits.CLASS_CHARACTERS:
            raise InputError(
                f"{folder}: holds more than the limit of {limits.CLASS_CHARACTERS:,} characters"
            )
    if problems:
        return programs, (f"{folder}: skipped {len(problems)} of its files, first {problems[0]}",)
    return programs, () if programs else (f"{folder}: holds no Python programs",)


def _list_programs(folder: Path) -> list[str]:
    if not os.path.isdir(folder):
        cause = "is a file, and a folder is needed" if os.path.exists(folder) else "no such folder"
        raise InputError(f"{folder}: {cause}")
    paths = []
    for path in _walk(folder):
        paths.append(path)
        if len(paths) > limits.CLASS_PROGRAMS:
            raise InputError(
                f"{folder}: holds more than the limit of {limits.CLASS_PROGRAMS:,} programs"
            )
    return sorted(paths, key=counting_order)


def _walk(folder: Path) -> Iterator[str]:
    for root, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and name not in CLUTTER]
        for name in files:
            if name[0] != "." and PROGRAM_NAME.fullmatch(name):
                yield os.path.join(root, name)


def counting_order(path: str) -> tuple[list[str | int], str]:
    """Attempt 2 comes before attempt 10."""
    parts = _DIGITS.split(path)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path
