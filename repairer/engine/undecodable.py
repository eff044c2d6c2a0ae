"""A file that Python cannot decode fails every test, whatever the program in it would do."""

import ast
import re
import warnings
from dataclasses import replace

from repairer.core.record import NOT_UTF8, Diagnosis, FoundError, Repair
from repairer.core.suite import Suite
from repairer.submissions.project import Project
from repairer.submissions.submission import Submission


def undecodable_file(submission: Submission, suite: Suite | None) -> Submission | None:
    """The first. Some Pythons import a file whose stray bytes are all in comments; none runs it."""
    is_imported = suite is not None and all(case.kind != "stdin" for case in suite.cases)
    for part in submission.parts:
        if part.decodable() is not part and not (is_imported and _compiles(part.to_bytes())):
            return part
    return None


def _compiles(data: bytes) -> bool:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(data)
    except (SyntaxError, ValueError, RecursionError):
        return False
    return True


def with_encoding_first(
    diagnosis: Diagnosis, submission: Submission, file: Submission
) -> Diagnosis:
    stray = None if file.file.mark else re.search(r"[^\0-\x7f]", file.file.text)
    line = file.file.text.count("\n", 0, stray.start() if stray else 0) + 1
    path = file.name if isinstance(submission, Project) else None
    errors = (FoundError("syntax", line, NOT_UTF8, path=path), *diagnosis.errors)
    labels = tuple(dict.fromkeys(error.label for error in errors))
    return Diagnosis(
        "syntax", "explicit", line, NOT_UTF8, labels, None, errors, diagnosis.mistakes, path
    )


def as_saved(record: Repair, submission: Submission, suite: Suite) -> Repair:
    """`record` is that of the decoded text. The repair, if there is one, is in UTF-8."""
    file = undecodable_file(submission, suite)
    if file is None or record.diagnosis is None:
        return record
    record = replace(
        record,
        diagnosis=with_encoding_first(record.diagnosis, submission, file),
        tests=replace(record.tests, passed_before=0),
    )
    if record.status == "already_correct":
        record = replace(
            record, status="repaired", edit_distance=0, origin="syntax", confidence="high"
        )
    if record.status != "repaired":
        return record
    after = [part.decodable() for part in submission.with_patch(record).parts]
    changed = [(old, new) for old, new in zip(submission.parts, after, strict=True) if old != new]
    record = replace(record, diff="".join(old.diff(new) for old, new in changed))
    if isinstance(submission, Project):
        return replace(record, files={new.name: new.file.saved for _, new in changed})
    return replace(record, repaired_source=after[0].file.saved)
