"""Whose files are whose, in the download from each course system."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, NamedTuple

from repairer.core.errors import InputError
from repairer.source.decoding import decode
from repairer.submissions import limits
from repairer.submissions.archives import File, Files
from repairer.submissions.classwork import counting_order
from repairer.submissions.folders import PROGRAM_NAME

_CANVAS = re.compile(
    r"(?P<name>[^/]+?)_(?:LATE_|late_)?(?P<id>\d{2,})_"
    r"(?:(?P<attachment>\d{2,})_(?P<file>.+)|(?:text|link)\.html)"
)
_CANVAS_COPY = re.compile(r"^([^.]*)-\d+(?=\.)")
_MOODLE = re.compile(r"(?P<name>[^/]+)_(?P<id>\d+)_assignsubmission_[a-z]+_?/?(?P<file>.*)")
_BLACKBOARD = re.compile(
    r"(?P<who>[^/]+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_RECEIPT = re.compile(r"Name: *(?P<name>.*) \((?P<id>.+)\)")
_GRADESCOPE = re.compile(r"submission_(?P<id>\d+)/(?P<file>.*)")
_GRADESCOPE_METADATA = "submission_metadata.yml"
_HANDED_IN = re.compile(  # what students hand in, as opposed to what lies about in a folder
    r"(?!readme\.)(?P<id>.+?)"
    r"\.(?:py|py\.txt|ipynb|zip|rar|7z|pdf|docx?|odt|rtf|pages|txt|png|jpe?g|java)",
    re.IGNORECASE,
)


class Student(NamedTuple):
    id: str  # the course system's, or else the name of the file or folder
    name: str = ""


@dataclass
class Bundle:
    """All that one student handed in."""

    student: Student
    path: str  # what stands for it where no program is found
    attempts: dict[str, dict[str, File]] = field(default_factory=dict)  # keys sort by time
    neighbours: Files = field(default_factory=dict)  # what a loose file may import


class _Piece(NamedTuple):
    student: Student
    name: str  # as the student called it; empty for a receipt or a folder
    file: File
    attempt: str = ""


def sort_by_student(files: list[File], assignment: str, zipped: bool) -> tuple[str, list[Bundle]]:
    """The layout in words, and a bundle for each student in the order of their ids."""
    named: Files = {file.path: file for file in files}
    while True:
        for layout, read in _SYSTEMS.items():
            if pieces := list(read(named)):
                return layout, _bundles([*pieces, *_strays(named, pieces)], {})
        if any(path.startswith("submitted/") for path in named):
            pieces = list(_nbgrader(_inside(named, "submitted/"), assignment))
            return "an nbgrader course", _bundles(pieces, {})
        if (wrapper := _wrapper(named, zipped)) is None:
            loose = {path: file for path, file in named.items() if "/" not in path}
            return "files and folders", _bundles(list(_plain(named)), loose)
        named, zipped = _inside(named, wrapper), False


def _wrapper(named: Files, zipped: bool) -> str | None:
    """A lone folder may be one student's, or be the class's folder once it was zipped."""
    tops = {"".join(path.partition("/")[:2]) for path in named}
    if len(tops) != 1 or not (top := tops.pop()).endswith("/"):
        return None
    inner = _inside(named, top)
    only_folders = all("/" in path for path in inner)
    several = len({path.partition("/")[0] for path in inner}) > 1
    is_export = any(next(read(inner), None) for read in _SYSTEMS.values())
    return top if zipped or is_export or (only_folders and several) else None


def _inside(named: Files, folder: str) -> Files:
    return {
        path.removeprefix(folder): file
        for path, file in named.items()
        if path.startswith(folder) and path != folder
    }


def _bundles(pieces: list[_Piece], loose: Files) -> list[Bundle]:
    bundles: dict[str, Bundle] = {}
    for student, name, file, attempt in pieces:
        bundle = bundles.setdefault(student.id, Bundle(student, file.path.rstrip("/")))
        files = bundle.attempts.setdefault(attempt, {})
        if name and not name.endswith("/"):
            files[name] = file
        if loose.get(name) is file:
            bundle.neighbours = loose
    return [bundles[key] for key in sorted(bundles, key=counting_order)]


def _matches(pattern: re.Pattern[str], named: Files) -> list[tuple[re.Match[str], File]]:
    return [(found, file) for path, file in named.items() if (found := pattern.fullmatch(path))]


def _strays(named: Files, pieces: list[_Piece]) -> Iterator[_Piece]:
    """Programs added to an export by hand, such as one that came late by email."""
    claimed = {piece.file.path for piece in pieces}
    rest = {path: file for path, file in named.items() if file.path not in claimed}
    return (p for p in _plain(rest) if PROGRAM_NAME.fullmatch(p.name.rpartition("/")[2]))


def _plain(named: Files) -> Iterator[_Piece]:
    for path, file in named.items():
        top, slash, rest = path.partition("/")
        if slash:
            yield _Piece(Student(top), rest, file)
        elif (found := _HANDED_IN.fullmatch(path)) and (
            PROGRAM_NAME.fullmatch(path) or not path.endswith(".py")
        ):
            yield _Piece(Student(found["id"]), path, file)


def _canvas(named: Files) -> Iterator[_Piece]:
    found = _matches(_CANVAS, named)
    students = {Student(match["id"], match["name"]) for match, _ in found}
    # Other files have numbers in their names too, and taking those for ids would merge students.
    ids, names = ({student[index] for student in students} for index in (0, 1))
    tops = {path.partition("/")[0] for path in named}
    if 2 * len(found) < len(tops) or 2 * min(len(ids), len(names)) <= len(students):
        return
    seen: set[tuple[str, str]] = set()
    for match, file in sorted(found, key=lambda pair: int(pair[0]["attachment"] or 0)):
        name = _CANVAS_COPY.sub(r"\1", match["file"] or "")
        if name and (match["id"], name) in seen:  # uploaded again, which its attachment id orders
            name = f"{match['attachment']}/{name}"
        seen.add((match["id"], name))
        yield _Piece(Student(match["id"], match["name"]), name, file)


def _moodle(named: Files) -> Iterator[_Piece]:
    for match, file in _matches(_MOODLE, named):
        yield _Piece(Student(match["id"], match["name"]), match["file"], file)


def _blackboard(named: Files) -> Iterator[_Piece]:
    """A title and a user name may both hold underscores, so the receipt is asked first."""
    found = _matches(_BLACKBOARD, named)
    columns = zip(*(match["who"].split("_")[:-1] for match, _ in found), strict=False)
    title = "".join(f"{words[0]}_" for words in takewhile(lambda c: len(set(c)) == 1, columns))
    receipts = {match["who"]: _receipt(file) for match, file in found if not match["file"]}
    for match, file in found:
        student = receipts.get(match["who"]) or Student(match["who"].removeprefix(title))
        yield _Piece(student, match["file"] or "", file, match["time"])


def _receipt(file: File) -> Student | None:
    try:
        found = _RECEIPT.match(decode(file.read(limits.TEXT_FILE_BYTES)).text)
    except InputError:
        return None
    return found and Student(found["id"], found["name"])


def _gradescope(named: Files) -> Iterator[_Piece]:
    """Each member of a group gets the group's files."""
    found = _matches(_GRADESCOPE, named)
    metadata = named.get(_GRADESCOPE_METADATA)
    submitters = _submitters(metadata) if metadata else {}
    for match, file in found:
        for student in submitters.get(match["id"]) or [Student(match["id"])]:
            yield _Piece(student, match["file"], file, match["id"].zfill(20))
    for number in submitters.keys() - {match["id"] for match, _ in found}:
        for student in submitters[number]:
            yield _Piece(student, "", File(f"submission_{number}/"))


def _submitters(metadata: File) -> dict[str, list[Student]]:
    import yaml

    def student(number: str, person: dict[str, Any]) -> Student:
        known = (person.get(key) for key in (":sid", ":email"))
        id = next((text for text in known if text and isinstance(text, str)), number)
        name = person.get(":name")
        return Student(id, name if isinstance(name, str) else "")

    try:  # this loader builds only text, lists and tables, and so passes over Ruby's tags
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        table = yaml.load(metadata.read(limits.UPLOAD_BYTES), loader) or {}
        numbered = {key.removeprefix("submission_"): entry for key, entry in table.items()}
        return {
            number: [student(number, person) for person in entry.get(":submitters") or ()]
            for number, entry in numbered.items()
        }
    except (yaml.YAMLError, AttributeError, TypeError):
        raise InputError(f"{metadata.path}: is not as Gradescope writes it") from None


def _nbgrader(named: Files, assignment: str) -> Iterator[_Piece]:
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
        yield _Piece(Student(student), rest[-1] if wanted else "", file)


_SYSTEMS: dict[str, Callable[[Files], Iterator[_Piece]]] = {
    "a Moodle export": _moodle,
    "a Blackboard export": _blackboard,
    "a Gradescope export": _gradescope,
    "a Canvas export": _canvas,
}
