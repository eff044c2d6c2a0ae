"""Marks as a sheet that a course system takes in: a new one, or its own download filled in."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from repairer.core.errors import InputError
from repairer.report.roster import fold
from repairer.report.student_result import StudentResult
from repairer.report.tables import Cell, inert, rounded
from repairer.submissions.files import read_text

_CANVAS_IDENTITY = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
_CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")
_POINTS_POSSIBLE = "Points Possible"
_NUMBER = re.compile(r" *[0-9]+(?:[.,][0-9]+)? *")


class Gradebook:
    """A downloaded sheet. Its first line names the columns."""

    def __init__(self, path: Path) -> None:
        self.path, text = path, read_text(path)
        self.delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        try:
            lines = list(filter(any, csv.reader(io.StringIO(text), delimiter=self.delimiter)))
        except csv.Error as error:
            raise InputError(f"{path}: is not a CSV file: {error}") from None
        if len(lines) < 2 or len(lines[0]) < 3:
            raise InputError(f"{path}: is not a grade sheet as it was downloaded")
        self.header = [name.strip() for name in lines[0]]
        self.lines = [line + [""] * (len(self.header) - len(line)) for line in lines[1:]]

    def column(self, name: str) -> int:
        if name not in self.header:
            raise InputError(f"{self.path}: has no column {name!r}")
        return self.header.index(name)


class _Scale:
    """From our points to a sheet's, given the cell that should hold its maximum."""

    def __init__(self, rows: Sequence[StudentResult], cell: str) -> None:
        total, self._point = _total(rows), "," if "," in cell else "."
        self._factor = 1.0
        self.notes: list[str] = []
        maximum = float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None
        if total and not maximum:
            self.notes.append(f"the sheet gives no maximum, so marks are out of {rounded(total)}")
        elif total and maximum and total != maximum:
            self._factor = maximum / total
            self.notes.append(f"marks out of {rounded(total)} were scaled to {rounded(maximum)}")

    def mark(self, row: StudentResult) -> str:
        return str(rounded((row.mark or 0) * self._factor)).replace(".", self._point)


def canvas_sheet(
    rows: Sequence[StudentResult], column: str | None, book: Gradebook | None
) -> tuple[bytes, list[str]]:
    """The sheet, and what its user should know. Only the one assignment's column is in it."""
    marked = {row.student.id: row for row in rows if row.mark is not None}
    if book is None:
        title = column or rows[0].assignment
        lines: list[Sequence[Cell]] = [
            ("Student", "ID", "Section", inert(title)),
            (_POINTS_POSSIBLE, "", "", rounded(_total(rows))),
            *((inert(r.student.name), id, "", rounded(r.mark)) for id, r in marked.items()),
        ]
        notes = [f"Canvas makes a new assignment if it has none called {title!r}; see --gradebook"]
        return _csv(lines), [] if _CANVAS_ASSIGNMENT.fullmatch(title) else notes
    ids, target = book.column("ID"), _canvas_column(book, column or rows[0].assignment)
    kept = [n for n, name in enumerate(book.header) if name in _CANVAS_IDENTITY]
    possible = [line for line in book.lines if _POINTS_POSSIBLE in map(str.strip, line)]
    scale = _Scale(rows, possible[0][target] if possible else "")
    lines = [[line[n] for n in (*kept, target)] for line in (book.header, *possible)]
    for line in book.lines:
        row = marked.pop(line[ids].strip(), None)
        if row and line[target].strip() != "EX":  # the student is excused
            lines.append([*(line[n] for n in kept), scale.mark(row)])
    return _csv(lines, book.delimiter), scale.notes + _left_out(book, list(marked.values()))


def _canvas_column(book: Gradebook, wanted: str) -> int:
    titles = {
        n: m[1] for n, name in enumerate(book.header) if (m := _CANVAS_ASSIGNMENT.match(name))
    }
    found = [n for n, title in titles.items() if wanted in (title, book.header[n])]
    if len(found) != 1:
        listed = ", ".join(repr(book.header[n]) for n in found or titles) or "none"
        raise InputError(f"{book.path}: give --column, for one of its assignments: {listed}")
    return found[0]


def participants(rows: Sequence[StudentResult], book: Gradebook | None) -> dict[str, StudentResult]:
    """By Moodle's participant id. A group's work goes to each member that the sheet lists."""
    if not any(row.platform == "moodle-group" for row in rows) and book is None:
        return {row.student.id: row for row in rows}
    if book is None:
        raise InputError(
            "a download by groups has no participant ids: give the grading worksheet as --gradebook"
        )
    by_id = {row.student.id: row for row in rows if row.platform == "moodle"}
    by_name = {_letters(row.student.name): row for row in rows}
    groups = book.header.index("Group") if "Group" in book.header else None
    found = {}
    for line in book.lines:
        id = participant_id(line)
        row = by_id.get(id)
        names = (_letters(line[1]), _letters(line[0]).removesuffix(id))  # anonymous: `Participant`
        if row and _letters(row.student.name) not in names:
            row = None  # a group's id can equal some participant's
        if row is None and groups is not None and line[groups].strip() != "Default group":
            row = by_name.get(_letters(line[groups]) or "?")
        if row and id:
            found[id] = row
    return found


def participant_id(line: Sequence[str]) -> str:
    """The first column reads `Participant 123`, in the teacher's language."""
    return "".join(re.findall(r"\d+", line[0])[-1:])


def moodle_sheet(
    rows: Sequence[StudentResult],
    by_participant: Mapping[str, StudentResult],
    column: str | None,
    book: Gradebook | None,
) -> tuple[bytes, list[str]]:
    marked = {id: row for id, row in by_participant.items() if row.mark is not None}
    if book is None:
        lines: list[Sequence[Cell]] = [
            ("Identifier", "Full name", "Grade", "Last modified (grade)")
        ]
        for id, row in marked.items():
            lines.append((f"Participant {id}", inert(row.student.name), rounded(row.mark), "-"))
        note = f"the marks are out of {rounded(_total(rows))}; --gradebook scales them to Moodle's"
        return _csv(lines), [note]
    if column is None and "Grade" not in book.header:
        raise InputError(f"{book.path}: has no column 'Grade'. Give its name there as --column")
    target = book.column(column or "Grade")
    if "Scale" in book.header:
        raise InputError(f"{book.path}: is graded on a scale, and our marks are points")
    beside = book.lines[0][target + 1 : target + 2]  # the maximum, whatever its heading
    scale = _Scale(rows, "".join(beside))
    lines = [book.header]
    for line in book.lines:
        if one := marked.get(participant_id(line)):
            lines.append([*line[:target], scale.mark(one), *line[target + 1 :]])
    reached = {row.student.id for row in by_participant.values()}
    missed = [row for row in rows if row.student.id not in reached]
    return _csv(lines, book.delimiter), scale.notes + _left_out(book, missed)


def _total(rows: Sequence[StudentResult]) -> float | None:
    return max((row.points.total for row in rows if row.points), default=None)


def _left_out(book: Gradebook, rows: Sequence[StudentResult]) -> list[str]:
    names = ", ".join(row.student.name or row.student.id for row in rows)
    return [f"{book.path}: has no line for {names}"] if rows else []


def _letters(name: str) -> str:
    """A folder's name has lost the punctuation, and may have lost the accents."""
    return "".join(re.findall(r"[^\W_]", fold(name)))


def _csv(lines: Sequence[Sequence[Cell]], delimiter: str = ",") -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(lines)
    return text.getvalue().encode()
