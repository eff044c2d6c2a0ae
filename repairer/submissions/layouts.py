"""Whose files are whose, in the download from each course system."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from repairer.core.errors import InputError
from repairer.submissions.archives import File, Files
from repairer.submissions.classwork import counting_order
from repairer.submissions.course_systems import SYSTEMS, Piece, Student
from repairer.submissions.folders import PROGRAM_NAME

_HANDED_IN = re.compile(  # what students hand in, as opposed to what lies about in a folder
    r"(?!readme\.)(?P<id>.+?)"
    r"\.(?:py|py\.txt|ipynb|zip|rar|7z|pdf|docx?|odt|rtf|pages|txt|png|jpe?g|java)",
    re.IGNORECASE,
)


@dataclass
class Bundle:
    """All that one student handed in."""

    student: Student
    path: str  # what stands for it where no program is found
    platform: str
    around: str  # the folders that the whole download was put in
    attempts: dict[str, dict[str, File]] = field(default_factory=dict)  # keys sort by time
    neighbours: Files = field(default_factory=dict)  # what a loose file may import


def sort_by_student(files: list[File], assignment: str, zipped: bool) -> tuple[str, list[Bundle]]:
    """The layout in words, and a bundle for each student in the order of their ids."""
    named: Files = {file.path: file for file in files}
    around = ""
    while True:
        for layout, read in SYSTEMS.items():
            if pieces := list(read(named)):
                return layout, _bundles([*pieces, *_strays(named, pieces)], {}, around)
        if any(path.startswith("submitted/") for path in named):
            pieces = list(_nbgrader(_inside(named, "submitted/"), assignment))
            return "an nbgrader course", _bundles(pieces, {}, around + "submitted/")
        if (wrapper := _wrapper(named, zipped)) is None:
            loose = {path: file for path, file in named.items() if "/" not in path}
            return "files and folders", _bundles(list(_plain(named)), loose, around)
        named, zipped, around = _inside(named, wrapper), False, around + wrapper


def _wrapper(named: Files, zipped: bool) -> str | None:
    """A lone folder may be one student's, or be the class's folder once it was zipped."""
    tops = {"".join(path.partition("/")[:2]) for path in named}
    if len(tops) != 1 or not (top := tops.pop()).endswith("/"):
        return None
    inner = _inside(named, top)
    only_folders = all("/" in path for path in inner)
    several = len({path.partition("/")[0] for path in inner}) > 1
    is_export = any(next(read(inner), None) for read in SYSTEMS.values())
    return top if zipped or is_export or (only_folders and several) else None


def _inside(named: Files, folder: str) -> Files:
    return {
        path.removeprefix(folder): file
        for path, file in named.items()
        if path.startswith(folder) and path != folder
    }


def _bundles(pieces: list[Piece], loose: Files, around: str) -> list[Bundle]:
    bundles: dict[str, Bundle] = {}
    for student, name, file, platform, attempt in pieces:
        new = Bundle(student, file.path.rstrip("/"), platform, around)
        bundle = bundles.setdefault(student.id, new)
        files = bundle.attempts.setdefault(attempt, {})
        if name and not name.endswith("/"):
            files[name] = file
        if loose.get(name) is file:
            bundle.neighbours = loose
    return [bundles[key] for key in sorted(bundles, key=counting_order)]


def _strays(named: Files, pieces: list[Piece]) -> Iterator[Piece]:
    """Programs added to an export by hand, such as one that came late by email."""
    claimed = {piece.file.path for piece in pieces}
    rest = {path: file for path, file in named.items() if file.path not in claimed}
    return (p for p in _plain(rest) if PROGRAM_NAME.fullmatch(p.name.rpartition("/")[2]))


def _plain(named: Files) -> Iterator[Piece]:
    for path, file in named.items():
        top, slash, rest = path.partition("/")
        if slash:
            yield Piece(Student(top), rest, file)
        elif (found := _HANDED_IN.fullmatch(path)) and (
            PROGRAM_NAME.fullmatch(path) or not path.endswith(".py")
        ):
            yield Piece(Student(found["id"]), path, file)


def _nbgrader(named: Files, assignment: str) -> Iterator[Piece]:
    parts = {path: path.split("/", 2) for path in named if "/" in path}
    folders = sorted({part[1] for part in parts.values() if len(part) == 3})
    if len(folders) > 1 and assignment not in folders:
        raise InputError(
            f"submitted: holds the assignments {', '.join(folders)}."
            " List those to repair, under these names, in a term file"
        )
    for path, (student, *rest) in parts.items():
        wanted = len(folders) < 2 or rest[0] == assignment
        file = named[path] if wanted else File(named[path].path.removesuffix("/".join(rest)))
        yield Piece(Student(student), rest[-1] if wanted else "", file, "nbgrader")
