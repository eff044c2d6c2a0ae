"""`--output`: a repaired file, or a copy of a project's folder with its repaired files."""

import os
import shutil
from pathlib import Path

from repairer.core.errors import InputError
from repairer.submissions.archives import CLUTTER
from repairer.submissions.files import check_writable, write_atomically
from repairer.submissions.project import Project
from repairer.submissions.submission import Submission


def check_output(output: Path, submission: Path) -> None:
    """Lets a command refuse before the work, whose result would otherwise be lost."""
    if not os.path.isdir(submission) or not os.path.lexists(output):
        check_writable(output)
    elif not os.path.isdir(output):
        raise InputError(f"{output}: is a file, and a project needs a folder")
    elif output.resolve() in submission.resolve().parents:
        raise InputError(f"{output}: holds the submission, whose files would be mixed with its own")
    elif not os.access(output, os.W_OK):
        raise InputError(f"{output}: is not writable")


def save(output: Path, before: Submission, after: Submission) -> None:
    """Where the output is the project's own folder, only the changed files are touched."""
    if not isinstance(before, Project):
        write_atomically(output, after.to_bytes())
        return
    try:
        if not (output.exists() and output.samefile(before.name)):
            output.mkdir(exist_ok=True)
            _copy(Path(before.name), output, output.resolve())
        for _, file in before.changed(after):
            (output / file.name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(output / file.name, file.to_bytes())
    except OSError as error:
        raise InputError(f"{output}: cannot be written: {error}") from None


def _copy(folder: Path, target: Path, output: Path) -> None:
    """Without version control, caches and environments. A link is copied as a link."""
    for path in folder.iterdir():
        copy = target / path.name
        if path.name in (".git", *CLUTTER) or os.path.exists(path / "pyvenv.cfg"):
            continue
        if copy.is_symlink() or copy.is_file():  # from an earlier run, and never written through
            copy.unlink()
        if path.is_symlink() or path.is_file():
            shutil.copy(path, copy, follow_symlinks=False)
        elif path.is_dir() and path.resolve() != output:
            copy.mkdir(exist_ok=True)
            _copy(path, copy, output)
