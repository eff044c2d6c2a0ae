"""A batch without the names, ids, paths and comments that say whose work it is."""

import random
import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from repairer.analysis.names import RESERVED
from repairer.core.record import Counterexample
from repairer.report.listing import Listing, listing_of
from repairer.report.overview import people_of
from repairer.report.student_result import StudentResult
from repairer.source.tokens import indentation, row_tokens, rows
from repairer.submissions.layouts import Student
from repairer.submissions.submission import Submission

_HIDDEN = "STUDENT"
_CONTACT = r"[\w.+-]{1,64}@[\w-]+\.[\w.-]+"
_SIGNATURE = re.compile(r"__(?:author|email|student|copyright|credits|maintainer)\w*__")
_WORD = re.compile(r"[^\W_]{3,}")


def anonymised(batch: Sequence[StudentResult]) -> list[tuple[StudentResult, Listing]]:
    """Students are numbered at random, since the order of a class list would give them away."""
    people = people_of(batch)
    distinct = list(set(people))
    random.SystemRandom().shuffle(distinct)
    numbers = {person: number for number, person in enumerate(distinct, 1)}
    names = list(dict.fromkeys(row.assignment for row in batch))
    numbered = sorted(
        zip(batch, map(numbers.__getitem__, people), strict=True),
        key=lambda pair: (names.index(pair[0].assignment), pair[1]),
    )
    return [_anonymised(row, f"Student {number}") for row, number in numbered]


def _anonymised(row: StudentResult, alias: str) -> tuple[StudentResult, Listing]:
    hide, record = _hider(row.student), row.record

    def hidden(example: Counterexample | None) -> Counterexample | None:
        return example and replace(example, actual=hide(example.actual))

    diagnosis = record.diagnosis
    record = replace(
        record,
        submission="",
        diagnosis=diagnosis and replace(diagnosis, message=hide(diagnosis.message)),
        counterexample=hidden(record.counterexample),
        test_gap=hidden(record.test_gap),
        warnings=(),  # these and the error name files
        error=record.error and "This submission could not be judged.",
    )
    hints = tuple(replace(hint, text=hide(hint.text)) for hint in row.hints)
    listing = listing_of(row, lambda submission: list(map(hide, _code_alone(submission))))
    return replace(row, student=Student(alias), record=record, hints=hints), listing


def _hider(student: Student) -> Callable[[str], str]:
    """An id may be a file's name, such as `ada_lovelace`, so its words are hidden too."""
    words = {word for text in student for word in _WORD.findall(text)}
    whole = {text for text in student if len(text) > 2}
    known = (text for text in whole | words if text.lower() not in RESERVED)
    listed = "|".join([_CONTACT, *map(re.escape, sorted(known, key=len, reverse=True))])
    pattern = re.compile(rf"(?<![^\W_])(?:{listed})(?![^\W_])", re.IGNORECASE)
    return lambda text: pattern.sub(_HIDDEN, text)


def _code_alone(submission: Submission) -> list[str]:
    """Comments, docstrings and signatures are blanked, so each line keeps its number."""
    lines: list[str] = []
    for row in rows(submission.source.removesuffix("\n")):
        tokens = row_tokens(row)
        code = row[: tokens[-1].end] if tokens else ""
        is_docstring = len(tokens) == 1 and tokens[0].kind == "string"
        if is_docstring or (tokens and _SIGNATURE.fullmatch(tokens[0].text)):
            code = indentation(row) + "..."
        lines += (code + "\n" * (row.count("\n") - code.count("\n"))).split("\n")
    return lines
