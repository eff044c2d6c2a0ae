"""The download from a course system, read as one upload for each student."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from repairer.core.errors import InputError
from repairer.core.suite import Suite
from repairer.submissions import limits
from repairer.submissions.archives import open_export
from repairer.submissions.folders import Layout
from repairer.submissions.layouts import sort_by_student
from repairer.submissions.uploads import Upload, read_upload


class Export(NamedTuple):
    layout: str  # in words
    uploads: list[Upload]


def read_export(
    path: Path,
    suite: Suite,
    assignment: str = "",
    exclude: Collection[Path] = (),
    supplied: Collection[str] = (),
) -> Export:
    """What is wrong with one student's files goes in their upload. Only the rest raises."""
    with open_export(path, exclude) as files:
        try:
            layout, bundles = sort_by_student(files, assignment, zipped=path.is_file())
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        if not bundles:
            raise InputError(f"{path}: holds no submissions")
        if len(bundles) > limits.CLASS_PROGRAMS:
            raise InputError(
                f"{path}: holds more than the limit of {limits.CLASS_PROGRAMS:,} students"
            )
        uploads, size, expected = [], 0, Layout(suite, supplied)
        for bundle in bundles:
            uploads.append(read_upload(bundle, expected))
            size += _size(uploads[-1])
            if size > limits.EXPORT_BYTES:
                raise InputError(
                    f"{path}: its programs pass the limit of {limits.EXPORT_BYTES // 10**6:,} MB"
                )
    return Export(layout, uploads)


def _size(upload: Upload) -> int:
    if upload.submission is None:
        return 0
    parts = (upload.submission.file.saved, *upload.earlier)
    return sum(map(len, parts)) + sum(len(data) for _, data in upload.submission.helpers)
