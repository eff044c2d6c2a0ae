"""The student's own modules: those beside the submission that it imports, at any remove."""

import os
import re
import sys
from collections.abc import Collection, Iterator
from pathlib import Path

from repairer.core.errors import InputError
from repairer.source.decoding import decode
from repairer.submissions import limits
from repairer.submissions.files import read_bytes

Helpers = tuple[tuple[str, bytes], ...]  # relative path and content

# A pattern, since the program may not parse.
_IMPORT = re.compile(r"(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)


def find_helpers(submission: Path, source: str, secret: Collection[Path]) -> Helpers:
    """Links are not followed, so an import cannot carry any other file into the sandbox."""
    folder = Path(os.path.realpath(submission.parent))
    barred = [Path(os.path.realpath(path)) for path in (submission, *secret)]
    barred = [path for path in barred if path not in folder.parents]  # own folder among the peers
    found: dict[str, bytes] = {}
    seen = set(sys.stdlib_module_names)  # a classmate's `random.py` must not break this program
    sources = [source]
    while sources:
        names = sorted(imported_names(sources.pop()) - seen)
        seen.update(names)
        for path in (path for name in names for path in _module_files(folder, name)):
            if any(path.is_relative_to(other) for other in barred):
                continue
            if len(found) == limits.HELPER_MODULES:
                raise InputError(
                    f"{submission}: imports more than the limit of {len(found)} helper modules"
                )
            found[path.relative_to(folder).as_posix()] = data = read_bytes(path)
            sources.append(decode(data).text)
    return tuple(sorted(found.items()))


def imported_names(source: str) -> set[str]:
    return {
        name
        for package, listed in _IMPORT.findall(source)
        for item in (package or listed).split(",")
        for name in re.findall(r"\w+", item)[:1]
    }


def _module_files(folder: Path, name: str) -> Iterator[Path]:
    package = [Path(root, file) for root, _, files in os.walk(folder / name) for file in files]
    for path in sorted([folder / f"{name}.py", *package]):
        if path.suffix == ".py" and os.path.isfile(path) and os.path.realpath(path) == str(path):
            yield path
