"""How each course system names the files in its download."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from repairer.core.errors import InputError
from repairer.source.decoding import decode
from repairer.submissions import limits
from repairer.submissions.archives import File, Files

_CANVAS_FILE = r"(?:\d{2,}_(?P<file>.+)|(?:text|link)\.html)"
_CANVAS = {  # the last would match the others too, and take another number for the user's
    "canvas-anonymous": rf"(?:LATE_|late_)?anon_(?P<id>[A-Za-z0-9]+)_(?P<name>){_CANVAS_FILE}",
    "canvas-quiz": rf"(?P<name>[^/]*?)_?(?P<id>\d+)_(?P<question>question_\d+)_{_CANVAS_FILE}",
    "canvas": (
        r"(?P<name>[^/]+?(?:_\d\d(?=_(?:LATE_|late_)?\d{3,}_\d{3,}_))?)"  # a group, as in team_12
        rf"_(?:LATE_|late_)?(?P<id>\d{{2,}})_{_CANVAS_FILE}"
    ),
}
_CANVAS_COPY = re.compile(
    r"^([^.]+?)(?:(?:-\d+)?-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|-\d+)(?=\.)"
)
_MOODLE = re.compile(r"(?P<name>[^/]+?)(?:_(?P<id>\d*))?_assignsubmission_[a-z]+_?/?(?P<file>.*)")
_GROUP_NAME = re.compile(r"\b(?:group|team|gruppe|grupo|groupe|gruppo|equipo)\b", re.IGNORECASE)
_VPL = re.compile(
    r"(?P<name>[^/]+) (?P<id>\d+) [^/ ]*/"
    r"(?:(?P<time>\d{4}(?:-\d\d){5})(?:/(?P<file>.*)|\.ceg/.*))?"  # .ceg holds VPL's results
)
_D2L = re.compile(
    r"(?P<first>\d+)-(?P<second>\d+) - (?P<who>[^/]+?) ?- "
    r"(?P<date>[^\W\d]+\.? \d\d?|\d\d?\.? [^\W\d]+\.?),? (?P<year>\d{4}),? "
    r"(?P<hour>\d\d?)[_:.]?(?P<minute>\d\d)(?:\s?(?P<half>[AP])M)?(?:/| - )(?P<file>.*)",
    re.IGNORECASE,
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_BLACKBOARD = re.compile(
    r"(?P<who>[^/]+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_RECEIPT = re.compile(r"Name: *(?P<name>.*) \((?P<id>.+)\)")
_GRADESCOPE = re.compile(r"submission_(?P<id>\d+)/(?P<file>.*)")
_GRADESCOPE_METADATA = "submission_metadata.yml"


class Student(NamedTuple):
    id: str  # the course system's, or else the name of the file or folder
    name: str = ""


class Piece(NamedTuple):
    """One file of a download, with its owner."""

    student: Student
    name: str  # as the student called it; empty for a receipt or a folder
    file: File
    platform: str = "plain"  # the course system, and the kind of its download
    attempt: str = ""  # these sort by time


def _matches(pattern: re.Pattern[str] | str, named: Files) -> list[tuple[re.Match[str], File]]:
    return [(found, file) for path, file in named.items() if (found := re.fullmatch(pattern, path))]


def _canvas(named: Files) -> Iterator[Piece]:
    """A download holds only the latest attempt, so `hw-1.py` and `hw-2.py` are two files."""
    tops = {path.partition("/")[0] for path in named}
    kinds = ((platform, _matches(pattern, named)) for platform, pattern in _CANVAS.items())
    platform, found = next((kind for kind in kinds if 2 * len(kind[1]) >= len(tops)), ("", []))
    # Other files have numbers in their names too, and taking those for ids would merge students.
    students = {Student(match["id"], match["name"]) for match, _ in found}
    ids, names = ({student[index] for student in students} for index in (0, 1))
    if platform == "canvas" and 2 * min(len(ids), len(names)) <= len(students):
        return
    given = [(match["id"], match["file"] or "") for match, _ in found]
    plain = [(id, _CANVAS_COPY.sub(r"\1", name)) for id, name in given]
    alike, equal = Counter(plain), Counter(given)
    for (match, file), own, short in zip(found, given, plain, strict=True):
        name = short[1] if alike[short] == 1 else own[1]
        if name and equal[own] > 1:  # such as the answers to two questions of a quiz
            name = f"{file.path}/{name}"
        yield Piece(Student(match["id"], match["name"]), name, file, platform)


def _moodle(named: Files) -> Iterator[Piece]:
    """A download by groups has their ids, which are not participants'. The default has none."""
    found = _matches(_MOODLE, named)
    groups = sum(bool(_GROUP_NAME.search(match["name"])) for match, _ in found)
    by_group = 2 * groups > len(found) or not all(match["id"] for match, _ in found)
    for match, file in found:
        student = Student(match["id"] or match["name"], match["name"])
        yield Piece(student, match["file"], file, "moodle-group" if by_group else "moodle")


def _vpl(named: Files) -> Iterator[Piece]:
    found = _matches(_VPL, named)
    for match, file in found if any(match["time"] for match, _ in found) else ():
        time = "" if match["file"] is None else match["time"]
        yield Piece(Student(match["id"], match["name"]), match["file"] or "", file, "vpl", time)


def _d2l(named: Files) -> Iterator[Piece]:
    """Of the two numbers, the one that varies less is the assignment's."""
    found = _matches(_D2L, named)
    user = max(("first", "second"), key=lambda column: len({match[column] for match, _ in found}))
    months: dict[str, set[str]] = {}
    for match, file in found:
        month, day = (re.findall(part, match["date"].lower())[0] for part in (r"[^\W\d]+", r"\d+"))
        own = months.setdefault(match[user], set())
        own.add(month[:3] if month[:3] in _MONTHS else month)
        if len(own) > 1 and not own.issubset(_MONTHS):
            raise InputError(f"{file.path}: attempts can be put in order only by English dates")
        hour = int(match["hour"])
        hour = hour % 12 + 12 * (match["half"] in "Pp") if match["half"] else hour
        number = _MONTHS.index(month[:3]) if month[:3] in _MONTHS else 0
        time = f"{match['year']} {number:02} {int(day):02} {hour:02}{match['minute']}"
        # Some sites add a student number, before the name or after it.
        name = min(match["who"].split(" - "), key=lambda field: sum(map(str.isdigit, field)))
        yield Piece(Student(match[user], name), match["file"], file, "d2l", time)


def _blackboard(named: Files) -> Iterator[Piece]:
    """A title and a user name may both hold underscores, so the receipt is asked first."""
    found = _matches(_BLACKBOARD, named)
    columns = zip(*(match["who"].split("_")[:-1] for match, _ in found), strict=False)
    title = "".join(f"{words[0]}_" for words in takewhile(lambda c: len(set(c)) == 1, columns))
    receipts = {match["who"]: _receipt(file) for match, file in found if not match["file"]}
    for match, file in found:
        student = receipts.get(match["who"]) or Student(match["who"].removeprefix(title))
        yield Piece(student, match["file"] or "", file, "blackboard", match["time"])


def _receipt(file: File) -> Student | None:
    try:
        found = _RECEIPT.match(decode(file.read(limits.TEXT_FILE_BYTES)).text)
    except InputError:
        return None
    return found and Student(found["id"], found["name"])


def _gradescope(named: Files) -> Iterator[Piece]:
    """Each member of a group gets the group's files."""
    found = _matches(_GRADESCOPE, named)
    metadata = named.get(_GRADESCOPE_METADATA)
    submitters = _identified(_submitters(metadata)) if metadata else {}
    for match, file in found:
        for student in submitters.get(match["id"]) or [Student(match["id"])]:
            yield Piece(student, match["file"], file, "gradescope", match["id"].zfill(20))
    for number in submitters.keys() - {match["id"] for match, _ in found}:
        for student in submitters[number]:
            yield Piece(student, "", File(f"submission_{number}/"), "gradescope")


class _Submitter(NamedTuple):
    submission: str
    sid: str
    email: str
    name: str


def _submitters(metadata: File) -> list[_Submitter]:
    import yaml

    def submitter(key: str, person: dict[str, Any]) -> _Submitter:
        fields = (person.get(field) for field in (":sid", ":email", ":name"))
        texts = (text.strip() if isinstance(text, str) else "" for text in fields)
        return _Submitter(key.removeprefix("submission_"), *texts)

    try:  # this loader builds only text, lists and tables, and so passes over Ruby's tags
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        table = yaml.load(metadata.read(limits.UPLOAD_BYTES), loader) or {}
        return [
            submitter(key, person)
            for key, entry in table.items()
            for person in entry.get(":submitters") or ()
        ]
    except (yaml.YAMLError, AttributeError, TypeError):
        raise InputError(f"{metadata.path}: is not as Gradescope writes it") from None


def _identified(people: list[_Submitter]) -> dict[str, list[Student]]:
    """By submission. An id that two people have, such as `N/A`, is a placeholder and nobody's."""
    holders: dict[str, set[tuple[str, str]]] = {}
    for one in people:
        for id in (one.sid, one.email):
            holders.setdefault(id, set()).add((one.name, one.email or one.submission))
    found: dict[str, list[Student]] = {}
    for one in people:
        group = found.setdefault(one.submission, [])
        spare = f"submission_{one.submission}" + f"-{len(group) + 1}" * bool(group)
        own = (id for id in (one.sid, one.email) if id and len(holders[id]) == 1)
        group.append(Student(next(own, spare), one.name))
    return found


SYSTEMS: dict[str, Callable[[Files], Iterator[Piece]]] = {
    "a Moodle export": _moodle,
    "a Moodle VPL export": _vpl,
    "a D2L export": _d2l,
    "a Blackboard export": _blackboard,
    "a Gradescope export": _gradescope,
    "a Canvas export": _canvas,
}
