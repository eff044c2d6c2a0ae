"""A patch and a feedback file for each student, by path from their folder."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from repairer.core.cache import content_key
from repairer.report.escaping import printable
from repairer.report.student_result import StudentResult

TOP_LEVEL = 3

_UNSAFE = re.compile(r"[^\w@.-]|^[.-]|\.$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)$)", re.IGNORECASE)
_LONGEST_NAME = 50  # characters, of up to four bytes each


def patch_files(rows: Sequence[StudentResult]) -> dict[str, bytes]:
    files = {}
    for row, path in _with_paths(rows):
        if row.submission and (row.record.partial or row.record).diff and (after := row.patched):
            kind = ".partial" if row.record.partial else ""
            files[f"{path}{kind}.patch"] = row.submission.patch_file(after)
    return files


def feedback_files(rows: Sequence[StudentResult]) -> dict[str, bytes]:
    return {f"{path}.txt": feedback_text(row).encode() for row, path in _with_paths(rows)}


def feedback_text(row: StudentResult, level: int = TOP_LEVEL, *, with_patch: bool = False) -> str:
    """Safe to hand to the student: nothing for staff or of a hidden test, and no patch unasked."""
    ladders = [
        (one.question, hints)
        for one in row.ladders
        if (hints := [hint for hint in row.chosen.kept(one.hints) if hint.level <= level])
    ]
    paragraphs = [f"{row.assignment}: {row.student.name or row.student.id}", _outcome(row)]
    paragraphs += row.chosen.texts
    if any(len(hints) > 1 for _, hints in ladders):
        paragraphs.append("Try each hint before you read the next.")
    for number, (question, hints) in enumerate(ladders, 1):
        title = f"Problem {number} of {len(ladders)}: {question}".removesuffix(": ")
        paragraphs += [title] * (len(ladders) > 1)
        paragraphs += [f"Hint {hint.level}. {hint.text}" for hint in hints]
    if with_patch and (diff := (row.record.partial or row.record).diff):
        passes = "more of the tests" if row.record.partial else "the tests"
        paragraphs.append(f"One change that passes {passes}:\n{diff.rstrip()}")
    lines = "\n\n".join(paragraphs).replace("\r\n", "\n").split("\n")
    return "".join(f"{printable(line)}\n" for line in lines)


def _outcome(row: StudentResult) -> str:
    if row.record.status == "already_correct":
        return "Your program passes every test."
    if row.submission is None:
        return f"No program could be read from what you handed in.\n{row.record.error}"
    if row.record.diagnosis:
        return "Your program does not pass every test yet."
    return "Your program could not be checked. That does not mean that it is wrong."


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
