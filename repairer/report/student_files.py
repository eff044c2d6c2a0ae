"""A patch and a feedback file for each student, by path from their folder."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from repairer.core.cache import content_key
from repairer.report.escaping import printable
from repairer.report.student_result import StudentResult

_UNSAFE = re.compile(r"[^\w@.-]|^[.-]|\.$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)$)", re.IGNORECASE)
_LONGEST_NAME = 50  # characters, of up to four bytes each


def patch_files(rows: Sequence[StudentResult]) -> dict[str, bytes]:
    """Each is in its file's own encoding, so that `git apply` takes it."""
    files = {}
    for row, path in _with_paths(rows):
        if row.submission and row.record.diff:
            own = row.submission.file.encoding
            encoding = "utf-8" if own.startswith(("utf-8", "utf-16")) else own
            *headers, body = row.record.diff.split("\n", 2)
            header = "".join(f"{line}\n" for line in headers).encode()
            files[f"{path}.patch"] = header + body.encode(encoding, "backslashreplace")
    return files


def feedback_files(rows: Sequence[StudentResult]) -> dict[str, bytes]:
    """Safe to hand to the student: hints, and never the patch or anything of a hidden test."""
    return {f"{path}.txt": _feedback(row).encode() for row, path in _with_paths(rows)}


def _feedback(row: StudentResult) -> str:
    record = row.record
    if record.status == "already_correct":
        paragraphs = ["Your program passes every test."]
    elif row.hints:
        paragraphs = ["Your program does not pass every test yet. Try each hint before the next."]
        paragraphs += [f"Hint {hint.level}. {hint.text}" for hint in row.hints]
    elif row.submission is None:
        paragraphs = [f"No program could be read from what you handed in.\n{record.error}"]
    elif record.diagnosis:
        paragraphs = ["Your program does not pass every test yet."]
    else:
        paragraphs = ["Your program could not be checked. That does not mean that it is wrong."]
    text = "\n\n".join([f"{row.assignment}: {row.student.name or row.student.id}", *paragraphs])
    return "".join(f"{printable(line)}\n" for line in text.split("\n"))


def _with_paths(rows: Sequence[StudentResult]) -> Iterator[tuple[StudentResult, str]]:
    folders = _file_names([row.assignment for row in rows])
    names = _file_names([row.student.id for row in rows])
    return ((row, f"{folders[row.assignment]}/{names[row.student.id]}") for row in rows)


def _file_names(texts: list[str]) -> dict[str, str]:
    """Distinct even on a disk that ignores case. Names that would clash all take a suffix."""
    clashes: dict[str, list[tuple[str, str]]] = {}
    for text in dict.fromkeys(texts):
        safe = _UNSAFE.sub("_", unicodedata.normalize("NFC", text)[:_LONGEST_NAME]) or "_"
        clashes.setdefault(safe.casefold(), []).append((text, safe))
    return {
        text: safe if len(group) == 1 else f"{safe}-{content_key(text)[:8]}"
        for group in clashes.values()
        for text, safe in group
    }
