"""One assignment with its submissions, and the keys under which its results are kept."""

import os
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from repairer.batch.tasks import version
from repairer.core.assignment import Assignment
from repairer.core.batch import AssignmentSummary
from repairer.core.cache import content_key
from repairer.engine.loading import locate_parts, read_assignment
from repairer.engine.options import Options
from repairer.store import Entry
from repairer.submissions.exports import Export, read_export
from repairer.submissions.manifest import Manifest
from repairer.submissions.submission import Submission
from repairer.submissions.term import read_term


@dataclass(frozen=True)
class Class:
    name: str
    assignment: Assignment
    export: Export
    options: Options
    model_hints: bool = False

    @property
    def asks_model(self) -> bool:
        return self.options.uses_model or self.model_hints

    @cached_property
    def keys(self) -> list[str | None]:
        """For each upload, a hash of all that its result depends on, but for its classmates."""
        model = (self.options.model or self.options.base_url) if self.asks_model else None
        setting = _setting(self.assignment, self.options), model, self.model_hints
        return [
            content_key(setting, file.to_bytes(), bool(file.notebook), file.helpers)
            if file
            else None
            for file in (upload.submission for upload in self.export.uploads)
        ]

    @cached_property
    def files(self) -> dict[str, Submission]:
        """The distinct files, nameless, in an order that no student's name affects."""
        found = {
            key: replace(file, name="student.ipynb" if file.notebook else "student.py")
            for key, upload in zip(self.keys, self.export.uploads, strict=True)
            if key and (file := upload.submission)
        }
        return dict(sorted(found.items()))

    def entries(self) -> list[Entry]:
        return [
            Entry(
                self.name,
                *upload.student,
                upload.path,
                upload.submission.to_bytes() if upload.submission else None,
                upload.problem,
                upload.warnings,
                key,
                upload.platform,
                upload.download_name,
            )
            for key, upload in zip(self.keys, self.export.uploads, strict=True)
        ]

    def summary(self) -> AssignmentSummary:
        suite = self.assignment.suite
        reads_input = any(case.kind == "stdin" for case in suite.cases)
        options = self.options
        model = (options.model or "the server's model") if self.asks_model else "no model"
        settings = ", ".join([model, f"{options.effort} effort", *(options.proposers or ())])
        statement = self.assignment.statement
        return AssignmentSummary(statement, suite.format, suite.module, reads_input, settings)


def read_class(
    name: str, submissions: Path, manifest: Manifest, options: Options, out: Path
) -> Class:
    """The tests, the submissions and the output may lie within each other."""
    assignment = read_assignment(manifest, withheld=[submissions, out])
    return class_of(name, submissions, assignment, options, [*manifest.paths.values(), out])


def class_of(
    name: str, submissions: Path, assignment: Assignment, options: Options, others: Collection[Path]
) -> Class:
    export = read_export(
        submissions, assignment.suite, name, others, assignment.rules.supplied_files
    )
    return Class(name, assignment, export, options)


def read_classes(term: Path, options: Options, out: Path) -> list[Class]:
    classes = []
    for name, paths in read_term(term).items():
        submissions, folder = paths.pop("submissions"), paths.pop("assignment", None)
        classes.append(read_class(name, submissions, locate_parts(folder, **paths), options, out))
    return classes


def is_term(path: Path) -> bool:
    return path.suffix.lower() == ".toml" and not path.is_dir()


def name_after(path: Path) -> str:
    """A lone assignment goes by the name of its folder or zip."""
    path = Path(os.path.abspath(path))
    name = path.parent.name if is_term(path) else path.stem if path.is_file() else path.name
    return os.fsencode(name).decode(errors="backslashreplace") or "class"


def _setting(assignment: Assignment, options: Options) -> str:
    """Sets are sorted, since their own order differs from one process to the next."""
    suite, rules = assignment.suite, assignment.rules
    return content_key(
        version(),
        replace(suite, unsettled=frozenset()),
        [sorted(names) for names in (suite.unsettled, rules.banned_names, rules.banned_imports)],
        (rules.protected_lines, rules.supplied_files, assignment.reference_helpers),
        (assignment.statement, assignment.reference, assignment.strategy),
        (assignment.peers, assignment.history, assignment.hints),
        (options.effort, options.seed, options.proposers, options.python),
    )
