"""Other students' programs, in an order that depends on their names alone."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from repairer.core.errors import InputError
from repairer.submissions import limits
from repairer.submissions.archives import File, Files, list_folder
from repairer.submissions.folders import PROGRAM_NAME, Layout
from repairer.submissions.submission import Submission, read_file

_DIGITS = re.compile(r"([0-9]+)")
_SHALLOW_FOR_SURE = 4_000  # characters; parsing every peer would take longer than the repair


def read_peers(
    folder: Path, layout: Layout | None = None
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Every program or project at any depth, and a warning if some could not be used."""
    programs, warnings = _read_programs(folder, layout)
    return tuple(programs.values()), warnings


def read_history(
    folder: Path, layout: Layout | None = None
) -> tuple[tuple[tuple[str, ...], ...], tuple[str, ...]]:
    """Each student's attempts, and a warning if some could not be used."""
    programs, warnings = _read_programs(folder, layout)
    students: dict[str, list[str]] = {}
    for path, source in programs.items():
        student, slash, _ = path.partition("/")
        if slash:
            students.setdefault(student, []).append(source)
    if programs and not students:
        raise InputError(f"{folder}: needs a folder for each student, holding their attempts")
    return tuple(map(tuple, students.values())), warnings


def counting_order(path: str) -> tuple[list[str | int], str]:
    """Attempt 2 comes before attempt 10."""
    parts = _DIGITS.split(path)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path


def _read_programs(folder: Path, layout: Layout | None) -> tuple[dict[str, str], tuple[str, ...]]:
    """One student's broken file is no reason to stop."""
    files = _list_programs(folder)
    found = dict(_grouped("", files, layout))
    programs: dict[str, str] = {}
    problems = []
    size = 0
    for path in sorted(found, key=counting_order):
        try:
            source = (found[path] or read_file(files[path])).source
            if len(source) > _SHALLOW_FOR_SURE:
                limits.check_nesting(str(folder / path), source)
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


def _list_programs(folder: Path) -> Files:
    if not os.path.isdir(folder):
        cause = "is a file, and a folder is needed" if os.path.exists(folder) else "no such folder"
        raise InputError(f"{folder}: {cause}")
    listed = list_folder(folder, linked_files=True).items()
    files = {
        path: file for path, file in listed if PROGRAM_NAME.fullmatch(posixpath.basename(path))
    }
    if len(files) > limits.CLASS_PROGRAMS:
        raise InputError(
            f"{folder}: holds more than the limit of {limits.CLASS_PROGRAMS:,} programs"
        )
    return files


def _grouped(
    top: str, files: Files, layout: Layout | None
) -> Iterator[tuple[str, Submission | None]]:
    """The outermost folders below `top` that each hold one project, and the files in none."""
    folders: dict[str, dict[str, File]] = {}
    for path, file in files.items():
        name, slash, rest = path.partition("/")
        if slash:
            folders.setdefault(f"{top}{name}/", {})[rest] = file
        else:
            yield top + path, None
    for folder, inside in folders.items():
        if layout and (project := _one_project(folder, inside, layout)):
            yield folder, project
        else:
            yield from _grouped(folder, inside, layout)


def _one_project(folder: str, files: Files, layout: Layout) -> Submission | None:
    """A folder of many students' work has some module twice, or is mostly unreached."""
    found = {(name, path) for name, path, _ in layout.matches(files)}
    if len(files) < 2 or len(dict(found)) < len(found):
        return None
    try:
        project = layout.project(folder, files)
    except InputError:
        return None
    modules = sum(not path.endswith("__init__.py") for path in files)
    is_whole = bool(found) or 2 * len(project.parts) > modules
    return project if len(project.parts) > 1 and is_whole else None
