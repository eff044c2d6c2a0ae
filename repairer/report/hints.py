"""Hints and diagnoses, for a person at a terminal."""

from collections.abc import Sequence
from dataclasses import replace

from click import style

from repairer.core.hints import Hint
from repairer.core.record import Diagnosis, Mistake
from repairer.mistakes import MEANINGS, UNKNOWN
from repairer.report.escaping import printable
from repairer.report.terminal import render_diagnosis
from repairer.submissions.submission import Submission

_TITLES = {1: "Think", 2: "Where", 3: "What"}


def render_hints(hints: Sequence[Hint], submission: Submission) -> str:
    if not hints:
        return (
            f"{_name(submission)}: {style('passes every test, so there is no hint.', fg='green')}"
        )
    return "\n\n".join(
        f"{style(f'Hint {hint.level}: {_TITLES[hint.level]}', bold=True)}\n  {printable(hint.text)}"
        for hint in hints
    )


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
    where = f"cell {mistake.cell}, " if mistake.cell else ""
    where += f"line {mistake.line}: " if mistake.line else ""
    if mistake.name == UNKNOWN:
        return f"  {where}{UNKNOWN}"
    return f"  {where}{mistake.name} ({mistake.concept}). {MEANINGS[mistake.name]}."
