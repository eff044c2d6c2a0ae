"""From paths to an `Assignment`, which then needs no path."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from repairer.core.assignment import Assignment
from repairer.core.errors import InputError
from repairer.submissions import limits
from repairer.submissions.classwork import read_history, read_peers
from repairer.submissions.files import read_text
from repairer.submissions.manifest import Manifest, read_manifest
from repairer.submissions.submission import read_program
from repairer.suites import load_suite

PathName = str | os.PathLike[str]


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
    reference = _read_reference(paths["reference"]) if "reference" in paths else None
    exclude = [*secret_paths(manifest), *withheld]
    suite = load_suite(paths["tests"], submission=submission, exclude=exclude, **manifest.settings)
    peers, peer_warnings = read_peers(paths["peers"]) if "peers" in paths else ((), ())
    history, history_warnings = read_history(paths["history"]) if "history" in paths else ((), ())
    return Assignment(
        suite=suite,
        statement=read_text(paths["statement"]) if "statement" in paths else "",
        reference=reference,
        peers=peers,
        history=history,
        rules=manifest.rules,
        strategy=read_text(paths["strategy"]) if "strategy" in paths else None,
        warnings=suite.warnings + peer_warnings + history_warnings,
    )


def _read_reference(path: Path) -> str:
    source = read_program(path).source
    limits.check_nesting(str(path), source)
    return source
