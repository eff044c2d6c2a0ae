"""Hints and diagnoses, for a person at a terminal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from click import style

from repairer.core.hints import Hint
from repairer.core.record import Diagnosis, Mistake
from repairer.mistakes import MEANINGS, UNKNOWN
from repairer.report.escaping import printable
from repairer.report.terminal import render_diagnosis
from repairer.submissions.submission import Submission

_TITLES = {1: "Think", 2: "Where", 3: "What"}
_LONGEST_MARKED = 120  # a longer line wraps, and the marks miss their place


def render_hints(hints: Sequence[Hint], submission: Submission) -> str:
    if not hints:
        return (
            f"{_name(submission)}: {style('passes every test, so there is no hint.', fg='green')}"
        )
    return "\n\n".join("\n".join(_hint(hint, submission)) for hint in hints)


def _hint(hint: Hint, submission: Submission) -> Iterator[str]:
    yield style(f"Hint {hint.level}: {_TITLES[hint.level]}", bold=True)
    yield f"  {printable(hint.text)}"
    if hint.level != 2 or not (hint.column and hint.end_column):
        return
    for number, line in enumerate(submission.lines, 1):
        is_meant = submission.place(number) == (hint.line, hint.cell, hint.path)
        if is_meant and not submission.is_header(number):
            yield from _marked(line, hint.column - 1, hint.end_column - 1)


def _marked(line: str, start: int, end: int) -> Iterator[str]:
    before = printable(line[:start].lstrip()).expandtabs(1)
    if len(line) <= _LONGEST_MARKED:
        yield f"      {printable(line.strip()).expandtabs(1)}"
        marks = "^" * max(len(printable(line[start:end])), 1)
        yield f"      {' ' * len(before)}{style(marks, fg='red')}"


def render_errors(diagnosis: Diagnosis, submission: Submission) -> str:
    if not diagnosis.errors:
        return f"{_name(submission)}: {printable(diagnosis.message)}"
    first, *later = (
        render_diagnosis(replace(diagnosis, **vars(error)), submission)
        for error in diagnosis.errors
    )
    blocks = [first, *([f"{head} (behind the one above)", *rest] for head, *rest in later)]
    if diagnosis.mistakes:
        blocks.append([style("Mistakes", bold=True), *map(_mistake, diagnosis.mistakes)])
    return "\n\n".join("\n".join(block) for block in blocks)


def _name(submission: Submission) -> str:
    return style(printable(submission.name), bold=True)


def _mistake(mistake: Mistake) -> str:
    where = f"{printable(mistake.path)}, " if mistake.path else ""
    where += f"cell {mistake.cell}, " if mistake.cell else ""
    where += f"line {mistake.line}: " if mistake.line else ""
    if mistake.name == UNKNOWN:
        return f"  {where}{UNKNOWN}"
    where += "possibly " if mistake.doubtful else ""
    return f"  {where}{mistake.name} ({mistake.concept}). {MEANINGS[mistake.name]}."
