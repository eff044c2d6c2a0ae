"""From the database to the files that an instructor reads. All of them can be written again."""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from repairer.batch.tasks import failure
from repairer.core.errors import InputError
from repairer.feedback import read_feedback
from repairer.report.page import render_page
from repairer.report.stored_batch import StoredBatch
from repairer.report.student_files import feedback_files, patch_files
from repairer.report.student_result import StudentResult
from repairer.report.tables import render_csv, render_jsonl, render_questions
from repairer.store import DATABASE, LOCK, Entry, Store
from repairer.submissions.course_systems import Student
from repairer.submissions.files import read_bytes, write_atomically
from repairer.submissions.project import restore

REPORT, ANONYMOUS_REPORT = "report.html", "report-anonymous.html"
FEEDBACK, EARLIER_FEEDBACK = "feedback.toml", "feedback-earlier.toml"

_OUTPUTS = ("results.jsonl", "results.csv", "questions.csv", REPORT, "patches", "feedback")
_UNFINISHED = "the run stopped before this submission; the same command goes on from there"


def claim_folder(out: Path) -> None:
    """Makes the folder, and refuses one in which we would overwrite someone else's files."""
    try:
        out.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise InputError(f"{out}: is a file, and a folder is needed") from None
    except OSError as error:
        raise InputError(f"{out}: cannot be made: {error.strerror}") from None
    # Where a damaged database was moved away, its lock and the report that we wrote are left.
    was_ours = (out / LOCK).is_file() and (out / REPORT).is_file()
    for name in () if was_ours or (out / DATABASE).exists() else _OUTPUTS:
        if os.path.lexists(out / name):
            raise InputError(f"{out / name}: would be overwritten, and no batch is stored there")


def adopt_feedback(out: Path, given: Path | None, warn: Callable[[str], None]) -> None:
    """Copies the file into the folder, where it lasts. A bad one is refused before any work."""
    own = out / FEEDBACK
    if given is None:
        if own.exists():
            read_feedback(own)
        return
    read_feedback(given)
    data = read_bytes(given)
    if own.exists() and (earlier := read_bytes(own)) != data:
        write_atomically(out / EARLIER_FEEDBACK, earlier)
        warn(f"{given} takes the place of {own}, which is kept as {EARLIER_FEEDBACK}")
    write_atomically(own, data)


@contextlib.contextmanager
def reopened(out: Path) -> Iterator[Store]:
    if not (out / DATABASE).is_file():
        raise InputError(f"{out}: holds no stored batch ({DATABASE})")
    with Store(out) as store:
        yield store


def stored_rows(store: Store) -> list[StudentResult]:
    return [_row(entry, store) for entry in store.entries()]


def load(store: Store, out: Path) -> StoredBatch:
    feedback = read_feedback(out / FEEDBACK) if (out / FEEDBACK).exists() else None
    return StoredBatch.of(stored_rows(store), store.summaries(), feedback)


def publish(batch: StoredBatch, out: Path) -> None:
    write_atomically(out / "results.jsonl", render_jsonl(batch.rows))
    write_atomically(out / "results.csv", render_csv(batch.rows))
    write_atomically(out / "questions.csv", render_questions(batch.rows))
    write_atomically(out / REPORT, render_page(batch))
    _mirror(out / "patches", "*/*.patch", patch_files(batch.rows))
    _mirror(out / "feedback", "*/*.txt", feedback_files(batch.rows))


def publish_anonymously(batch: StoredBatch, out: Path) -> None:
    write_atomically(out / ANONYMOUS_REPORT, render_page(batch, anonymous=True))


def _row(entry: Entry, store: Store) -> StudentResult:
    stored = store.result(entry.key) if entry.key else None
    cause = entry.problem or _UNFINISHED
    result = stored.result if stored else failure(cause, retryable=entry.problem is None)
    record = result.record
    record = replace(record, submission=entry.path, warnings=entry.warnings + record.warnings)
    submission = None if entry.content is None else restore(entry.path, entry.content)
    if submission and record.status == "repaired":
        record = replace(record, diff=submission.diff(submission.with_patch(record)))
    elif submission and record.partial:
        diff = submission.diff(submission.with_patch(record.partial))
        record = replace(record, partial=replace(record.partial, diff=diff))
    return StudentResult(
        entry.assignment,
        Student(entry.student_id, entry.student_name),
        submission,
        record,
        result.hints,
        result.retryable,
        result.extras,
        platform=entry.platform,
        download_name=entry.download_name,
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
