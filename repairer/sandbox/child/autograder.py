"""Gives tests that look under Gradescope's `/autograder` the scratch folder instead."""

from __future__ import annotations

import contextlib
import os
import re

_FOLDERS = re.compile(r"(?<![\w./])/autograder(/(?:submission|source))?(?![\w-])")
_NO_HISTORY = '{"id": 1, "users": [], "previous_submissions": [], "assignment": {}}'


def redirected(path: str, data: str, root: str, folder: str) -> str:
    if "/autograder" not in data or not path.endswith(".py"):
        return data
    return _FOLDERS.sub(lambda found: folder if found[1] else _replacement(root), data)


def prepare(root: str, folder: str, code: str) -> None:
    """`code` is the tests', once redirected."""
    place = _replacement(root)
    if place in code and not os.path.isdir(place):
        os.makedirs(os.path.join(place, "results"))
        for name in ("submission", "source"):
            os.symlink(folder, os.path.join(place, name))
        with open(os.path.join(place, "submission_metadata.json"), "w") as file:
            file.write(_NO_HISTORY)
    if "autograder_utils.files" in code:
        with contextlib.suppress(ImportError):
            from gradescope_utils.autograder_utils import files  # type: ignore[import-untyped]

            files.SUBMISSION_BASE = folder
            files.check_submitted_files.__defaults__ = (folder,)


def _replacement(root: str) -> str:
    return os.path.join(root, "autograder")
