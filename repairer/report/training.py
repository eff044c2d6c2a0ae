"""A batch as chats to fine-tune a model on: sure repairs, and the labels that running gave."""

import json
from collections.abc import Iterator
from typing import get_args

from repairer.core.record import Label
from repairer.report.anonymity import NOT_CODE, Redacted, redactor
from repairer.report.stored_batch import StoredBatch
from repairer.report.student_result import StudentResult
from repairer.source.parsing import syntax_error
from repairer.source.tokens import tokenize
from repairer.submissions.submission import Submission

REPAIR = (
    "You repair students' Python programs. Make the smallest change that makes the program do its"
    " task, and reply with the whole program."
)
LABEL = (
    "Classify the first error that a judge would report for a student's Python program. Reply with"
    f" one of: {', '.join(get_args(Label))}."
)


def training_chats(batch: StoredBatch, assignment: str | None = None) -> list[dict[str, object]]:
    """No test is in them. Each is there once, in an order that says nothing of who wrote it."""
    redact = redactor(batch.rows)
    chats = set()
    for row in (row for row in batch.rows if assignment in (None, row.assignment)):
        summary = batch.summaries.get(row.assignment)
        task = f"Task: {summary.statement.strip()}\n\n" if summary and summary.statement else ""
        for system, code, answer in _examples(row, redact(row)):
            chats.add((system, task + code, answer))
    roles = ("system", "user", "assistant")
    return [
        {"messages": [{"role": r, "content": text} for r, text in zip(roles, chat, strict=True)]}
        for chat in sorted(chats)
    ]


def render_chats(chats: list[dict[str, object]]) -> bytes:
    return "".join(json.dumps(chat) + "\n" for chat in chats).encode()


def _examples(row: StudentResult, texts: Redacted) -> Iterator[tuple[str, str, str]]:
    record = row.record
    if row.submission is None or record.diagnosis is None or record.status == "error":
        return
    if (before := _nameless(row.submission, texts)) is None:
        return
    if record.agrees_with_reference is not False or record.status != "already_correct":
        yield LABEL, before, record.diagnosis.label
    is_sure = record.confidence == "high" and record.agrees_with_reference is not False
    if record.status == "repaired" and is_sure and not record.rewrite:
        after = _nameless(row.submission.with_patch(record), texts)
        if after is not None and after != before:
            yield REPAIR, before, after


def _nameless(submission: Submission, texts: Redacted) -> str | None:
    """None where hiding a name would change the code, which would then not be what we ran."""
    blocks = []
    for part in submission.parts:
        lines = [line.rstrip() for line in texts.lines(part)]
        code = "\n".join(lines).strip("\n")
        if NOT_CODE in lines or not _is_same_program(part.source, code):
            return None
        title = f"{texts.theirs(part.name)}\n" if len(submission.parts) > 1 else ""
        blocks.append(f"{title}```python\n{code}\n```")
    return "\n\n".join(blocks)


def _is_same_program(source: str, code: str) -> bool:
    """A docstring may have become `...`. A lost quote can also make code look like a comment."""
    old, new = tokenize(source), [token.text for token in tokenize(code.replace("...", "''"))]
    same = len(old) == len(new) and all(
        token.text.replace("...", "''") == text or (token.kind == "string" and text == "''")
        for token, text in zip(old, new, strict=True)
    )
    return same and (syntax_error(source) is None) == (syntax_error(code) is None)
