"""`repair export`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from repairer.batch import publishing
from repairer.cli.report import feedback_option, warn, warn_of_unused_notes
from repairer.core.errors import InputError
from repairer.report.escaping import count, printable
from repairer.report.gradebooks import Gradebook, canvas_sheet, moodle_sheet, participants
from repairer.report.stored_batch import StoredBatch, assignments_of
from repairer.report.student_files import TOP_LEVEL, feedback_text
from repairer.report.student_result import StudentResult
from repairer.report.training import render_chats, training_chats
from repairer.report.uploads import canvas_upload, moodle_upload, zipped
from repairer.submissions.files import check_writable, write_atomically

_MOST_NAMED = 5


@click.command(no_args_is_help=True)
@click.argument("folder", metavar="DIR", type=Path)
@click.option("--as", "kind", type=click.Choice(["canvas", "moodle", "training"]), required=True)
@click.option("--output", metavar="FILE", type=Path, required=True, help="The zip, or the JSONL.")
@click.option("--assignment", metavar="NAME", help="Which one, of a term.")
@click.option(
    "--level",
    type=click.IntRange(0, TOP_LEVEL),
    default=TOP_LEVEL,
    help=f"The last hint to give; 0 for none of ours. Default: {TOP_LEVEL}.",
)
@click.option("--with-patch", is_flag=True, help="Give each student their patch too.")
@click.option("--gradebook", metavar="FILE", type=Path, help="A downloaded sheet to fill in.")
@click.option("--column", metavar="TITLE", help="The sheet's column for the marks.")
@feedback_option
def export(
    folder: Path, kind: str, output: Path, assignment: str | None, feedback: Path | None, **how: Any
) -> None:
    """Write a stored batch as an upload for the course system, or as data for fine-tuning.

    For a course system, FILE is the zip of feedback, and the grade sheet goes beside it.

    \b
      repair export results/ --as canvas --output feedback.zip --level 2
      repair export results/ --as training --output repairs.jsonl
    """
    check_writable(output)
    with publishing.reopened(folder) as store:
        publishing.adopt_feedback(folder, feedback, warn)
        batch = publishing.load(store, folder)
    names = assignments_of(batch.rows)
    if assignment not in (None, *names) or (not assignment and names[1:] and kind != "training"):
        raise InputError(f"{folder}: give --assignment, for one of: {', '.join(names)}")
    if kind == "training":
        _write_training(batch, assignment, output)
    else:
        rows = [row for row in batch.rows if assignment in (None, row.assignment)]
        _write_upload(_from_platform(rows, kind, folder), kind, output, **how)
        warn_of_unused_notes(batch)


def _write_training(batch: StoredBatch, assignment: str | None, output: Path) -> None:
    chats = training_chats(batch, assignment)
    write_atomically(output, render_chats(chats))
    click.echo(f"{count(len(chats), 'chat')}: {printable(str(output))}")


def _from_platform(rows: list[StudentResult], kind: str, folder: Path) -> list[StudentResult]:
    if not any(row.platform for row in rows):
        raise InputError(f"{folder}: was stored with no points or ids. Run `repair batch` again")
    ours = [row for row in rows if row.platform.startswith(kind)]
    if not ours:
        raise InputError(f"{folder}: is not of a {kind.title()} download, whose ids are needed")
    _name([row for row in rows if not row.platform.startswith(kind)], "not in the download")
    return ours


def _write_upload(
    rows: list[StudentResult],
    kind: str,
    output: Path,
    level: int,
    with_patch: bool,
    gradebook: Path | None,
    column: str | None,
) -> None:
    sheet_path = output.with_name(f"{output.stem}-grades.csv")
    if gradebook and gradebook.resolve() in (output.resolve(), sheet_path.resolve()):
        raise InputError(f"{gradebook}: would be overwritten. Give another --output")
    book = Gradebook(gradebook) if gradebook else None
    text = partial(feedback_text, level=level, with_patch=with_patch)
    sheet: bytes | None = None
    if kind == "moodle":
        by_participant = participants(rows, book)
        files = moodle_upload(by_participant, text)
        sheet, notes = moodle_sheet(rows, by_participant, column, book)
    else:
        files, notes = canvas_upload(rows, text), ["an anonymous download has no ids for marks"]
        if not any(row.platform == "canvas-anonymous" for row in rows):
            sheet, notes = canvas_sheet(rows, column, book)
        if len(files) < len(rows):
            notes.append(f"Canvas takes no file for {count(len(rows) - len(files), 'student')}")
    write_atomically(output, zipped(files))
    click.echo(f"Feedback for {count(len(files), 'student')}: {printable(str(output))}")
    if sheet is not None:
        write_atomically(sheet_path, sheet)
        click.echo(f"Marks, to check before you import them: {printable(str(sheet_path))}")
        _name([row for row in rows if row.mark is None], "with no mark, as they were not judged")
    if aside := {test for row in rows for test in row.record.set_aside}:
        notes.append(f"the points leave out {count(len(aside), 'test')} that the reference fails")
    for note in notes:
        warn(note)


def _name(rows: Sequence[StudentResult], what: str) -> None:
    if rows:
        names = ", ".join(row.student.name or row.student.id for row in rows[:_MOST_NAMED])
        warn(f"{count(len(rows), 'student')} {what}: {names}{', ...' * (len(rows) > _MOST_NAMED)}")
