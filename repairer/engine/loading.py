"""From paths to an `Assignment`, which then needs no path."""

import os
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from repairer.core.assignment import Assignment
from repairer.core.errors import InputError
from repairer.submissions.classwork import read_history, read_peers
from repairer.submissions.files import read_text
from repairer.submissions.manifest import Manifest, read_manifest
from repairer.submissions.reading import imported_through, layout_of, read_submission
from repairer.submissions.submission import Submission
from repairer.suites import load_suite

PathName = str | os.PathLike[str]

_IMPORTING_FORMATS = ("pytest", "unittest")  # whose tests import for themselves


def load_assignment(
    folder: PathName | None = None,
    *,
    tests: PathName | None = None,
    statement: PathName | None = None,
    reference: PathName | None = None,
    peers: PathName | None = None,
    history: PathName | None = None,
) -> Assignment:
    """Reads an assignment from the `assignment.toml` in `folder`, from paths, or from both.

    A path given here wins over the file's. Raises `InputError` if anything cannot be used.
    """
    return read_assignment(
        locate_parts(
            folder,
            tests=tests,
            statement=statement,
            reference=reference,
            peers=peers,
            history=history,
        )
    )


def locate_parts(folder: PathName | None, **paths: PathName | None) -> Manifest:
    manifest = Manifest() if folder is None else read_manifest(Path(folder))
    given = {key: Path(path) for key, path in paths.items() if path is not None}
    if "tests" not in given and "tests" not in manifest.paths:
        if folder is not None:
            raise InputError(f"{folder}: its assignment.toml names no tests")
        raise InputError("no tests: give --tests PATH or --assignment DIR")
    return replace(manifest, paths={**manifest.paths, **given})


def secret_paths(manifest: Manifest) -> list[Path]:
    """What student code must not read, even where it lies among the tests."""
    keys = ("reference", "peers", "history", "strategy")
    return [manifest.paths[key] for key in keys if key in manifest.paths]


def read_assignment(
    manifest: Manifest, submission: Path | None = None, withheld: Collection[Path] = ()
) -> Assignment:
    """`submission` matters where the file lies among the tests, or holds its own doctests.

    `withheld` is what else may lie among the tests and is no part of them.
    """
    paths = manifest.paths
    secret = secret_paths(manifest)
    load = partial(load_suite, paths["tests"], submission=submission, exclude=[*secret, *withheld])
    suite = load(**manifest.settings)
    if (
        submission
        and "module" not in manifest.settings
        and suite.format in _IMPORTING_FORMATS
        and imported_through(submission, suite.module, secret)
    ):
        package = "".join(suite.module.rpartition(".")[:2])
        suite = load(**manifest.settings, module=package + submission.stem)
    assignment = Assignment(suite, rules=manifest.rules, hints=manifest.hints)
    if "reference" in paths:
        others = [
            path for path in (*secret, *withheld, submission) if path and path != paths["reference"]
        ]
        reference = read_submission(
            paths["reference"], secret=others, assignment=assignment, data=True
        )
        assignment = replace(
            assignment, reference=reference.source, reference_helpers=reference.helpers
        )
    layout = layout_of(assignment)
    peers, peer_warnings = read_peers(paths["peers"], layout) if "peers" in paths else ((), ())
    history, warnings = read_history(paths["history"], layout) if "history" in paths else ((), ())
    return replace(
        assignment,
        statement=read_text(paths["statement"]) if "statement" in paths else "",
        peers=peers,
        history=history,
        strategy=read_text(paths["strategy"]) if "strategy" in paths else None,
        warnings=suite.warnings + peer_warnings + warnings,
    )


def read_work(manifest: Manifest, file: str) -> tuple[Assignment, Submission]:
    """The assignment, and the submission as its tests will find it."""
    assignment = read_assignment(manifest, Path(file))
    return assignment, read_submission(file, secret=secret_paths(manifest), assignment=assignment)
