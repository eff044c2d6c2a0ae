"""A submission or a reference from its path, which is a file or a project's folder."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from repairer.core.assignment import Assignment
from repairer.core.errors import InputError
from repairer.submissions import limits
from repairer.submissions.archives import File, Files, list_folder
from repairer.submissions.folders import Layout
from repairer.submissions.helpers import beside, find_helpers
from repairer.submissions.imports import imports_in
from repairer.submissions.submission import Submission, read_program


def read_submission(
    path: str | Path,
    *,
    secret: Collection[Path] = (),
    assignment: Assignment | None = None,
    data: bool = False,
) -> Submission:
    """A folder, or a file with the modules beside it that it or the tests import.

    Nothing within `secret` is read. With no `assignment`, the result is fit to read and not to
    run. With `data`, a file also brings the files that it names.
    """
    layout = layout_of(assignment)
    if os.path.isdir(path):
        return _project(os.fspath(path), list_folder(Path(path), secret), layout)
    submission = read_program(path)
    limits.check_nesting(submission.name, submission.source)
    own = tuple(assignment.suite.module.split(".")) if assignment else ()
    helpers = find_helpers(
        Path(os.path.realpath(Path(path).parent), Path(path).name).as_posix(),
        submission.source,
        beside(Path(path), secret),
        also=[one for one in layout.imports if one.parts[: len(own)] != own],
        data=data,
    )
    return replace(submission, helpers=helpers)


def check_submission(path: str | Path) -> None:
    """Refuses a file that cannot be used, before the tests are read with its name in mind."""
    if not os.path.isdir(path):
        read_program(path)


def from_texts(name: str, texts: Mapping[str, str | bytes], assignment: Assignment) -> Submission:
    """A project from its files' contents by path."""
    files = {}
    for path, text in texts.items():
        if os.path.isabs(path) or {"", ".", ".."} & set(path.split("/")):
            raise InputError(f"{path}: is not a plain path within the project")
        data = text if isinstance(text, bytes) else text.encode(errors="backslashreplace")
        files[path] = File.holding(path, data)
    return _project(name, files, layout_of(assignment))


def imported_through(path: Path, module: str, secret: Collection[Path]) -> bool:
    """Whether the tests' `module` is another file beside this one, which imports it."""
    tested = path.with_name(f"{module.rpartition('.')[2]}.py")
    if tested == path or not path.stem.isidentifier() or not beside(path, secret)(tested.name):
        return False
    try:
        source = read_program(tested).source
        helpers = find_helpers(tested.absolute().as_posix(), source, beside(tested, secret))
    except InputError:
        return False
    imports_it_back = any(tested.stem in one.parts for one in imports_in(read_program(path).source))
    return path.name in dict(helpers) and not imports_it_back


def layout_of(assignment: Assignment | None) -> Layout:
    return Layout(assignment.suite, assignment.rules.supplied_files) if assignment else Layout()


def _project(name: str, files: Files, layout: Layout) -> Submission:
    project = layout.project(name, files)
    for member in project.parts:
        limits.check_nesting(f"{name}/{member.name}", member.source)
    return project
