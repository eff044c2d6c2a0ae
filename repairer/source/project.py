"""Several files as one text, so that everything which edits a program can edit a project.

Each file follows a comment that names it. Comments are free in a patch and survive edits.
"""

import re
from collections.abc import Mapping

from repairer.source.edits import Edit

_PREFIX = "# repairer-file: "
_HEADER = re.compile(rf"^{_PREFIX}(.+)\n", re.MULTILINE)


def header(path: str) -> str:
    return f"{_PREFIX}{path}\n"


def is_project(source: str) -> bool:
    return source.startswith(_PREFIX)


def join_files(files: Mapping[str, str]) -> str:
    """In order of path, so that two projects with the same layout line up."""
    texts = ((path, files[path]) for path in sorted(files))
    return "".join(header(path) + text + "\n" * (text[-1:] not in "\n") for path, text in texts)


def split_files(source: str) -> dict[str, str]:
    """Empty for a program of one file."""
    parts = _HEADER.split(source) if is_project(source) else []
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def file_starts(source: str) -> dict[str, int]:
    """The offset at which each file's own text begins."""
    return {match[1]: match.end() for match in _HEADER.finditer(source) if is_project(source)}


def keeps_headers(source: str, edit: Edit) -> bool:
    if not is_project(source):
        return True
    before = _HEADER.findall(source[edit.start : edit.end])
    return before == _HEADER.findall(edit.text) and is_project(edit.apply(source))


def locate(source: str, line: int) -> tuple[str | None, int]:
    """The file that holds a line of the joined text, and the line's number there."""
    path, first = None, 0
    for match in _HEADER.finditer(source) if is_project(source) else ():
        number = source.count("\n", 0, match.start()) + 1
        if number > line:
            break
        path, first = match[1], number
    return path, max(line - first, 1)
