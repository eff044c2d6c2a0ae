"""From the database to the files that an instructor reads. All of them can be written again."""

import contextlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from repairer.batch.tasks import failure
from repairer.core.errors import InputError
from repairer.report.page import render_page
from repairer.report.student_files import feedback_files, patch_files
from repairer.report.student_result import StudentResult
from repairer.report.tables import render_csv, render_jsonl
from repairer.source.decoding import decode
from repairer.store import DATABASE, Entry, Store
from repairer.submissions.files import write_atomically
from repairer.submissions.layouts import Student
from repairer.submissions.submission import Submission

REPORT, ANONYMOUS_REPORT = "report.html", "report-anonymous.html"

_OUTPUTS = ("results.jsonl", "results.csv", REPORT, "patches", "feedback")
_UNFINISHED = "the run stopped before this submission; the same command goes on from there"


def claim_folder(out: Path) -> None:
    """Makes the folder, and refuses one in which we would overwrite someone else's files."""
    try:
        out.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise InputError(f"{out}: is a file, and a folder is needed") from None
    except OSError as error:
        raise InputError(f"{out}: cannot be made: {error.strerror}") from None
    for name in () if (out / DATABASE).exists() else _OUTPUTS:
        if os.path.lexists(out / name):
            raise InputError(f"{out / name}: would be overwritten, and no batch is stored there")


def stored_rows(store: Store) -> list[StudentResult]:
    return [_row(entry, store) for entry in store.entries()]


def publish(rows: Sequence[StudentResult], out: Path) -> None:
    write_atomically(out / "results.jsonl", render_jsonl(rows))
    write_atomically(out / "results.csv", render_csv(rows))
    write_atomically(out / REPORT, render_page(rows))
    _mirror(out / "patches", "*/*.patch", patch_files(rows))
    _mirror(out / "feedback", "*/*.txt", feedback_files(rows))


def publish_again(out: Path, *, anonymous: bool) -> Path:
    if not (out / DATABASE).is_file():
        raise InputError(f"{out}: holds no stored batch ({DATABASE})")
    with Store(out) as store:
        rows = stored_rows(store)
        if not anonymous:
            publish(rows, out)
            return out / REPORT
        write_atomically(out / ANONYMOUS_REPORT, render_page(rows, anonymous=True))
        return out / ANONYMOUS_REPORT


def _row(entry: Entry, store: Store) -> StudentResult:
    stored = store.result(entry.key) if entry.key else None
    cause = entry.problem or _UNFINISHED
    result = stored.result if stored else failure(cause, retryable=entry.problem is None)
    record, submission, diff = result.record, None, None
    if entry.content is not None:
        submission = Submission.from_decoded(entry.path, decode(entry.content))
        if record.repaired_source is not None:
            diff = submission.diff(submission.with_text(record.repaired_source))
    warnings = entry.warnings + record.warnings
    return StudentResult(
        entry.assignment,
        Student(entry.student_id, entry.student_name),
        submission,
        replace(record, submission=entry.path, diff=diff, warnings=warnings),
        result.hints,
        result.retryable,
    )


def _mirror(folder: Path, pattern: str, files: Mapping[str, bytes]) -> None:
    """A patch left from an earlier run would be taken for this one's, so it goes."""
    with _explained(folder):
        for path in folder.glob(pattern):
            if path.relative_to(folder).as_posix() not in files:
                path.unlink()
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)


@contextlib.contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{error.filename or folder}: cannot be written: {error.strerror}"
        ) from None
