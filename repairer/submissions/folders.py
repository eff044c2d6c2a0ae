"""From a folder of files to a project: where the tests import from, and what they reach."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from repairer.analysis.names import functions_named
from repairer.core.errors import InputError
from repairer.core.search import tested_functions
from repairer.core.suite import Suite
from repairer.source.decoding import Decoded, decode
from repairer.submissions import limits
from repairer.submissions.archives import Files
from repairer.submissions.helpers import exported_modules
from repairer.submissions.imports import Import, imports_in, is_standard
from repairer.submissions.project import Project
from repairer.submissions.submission import Submission, read_file

PROGRAM_NAME = re.compile(
    r"(?!test_|conftest\.py|.*_test\.py).*\.(?:py|py\.txt|ipynb)", re.IGNORECASE
)
# A student's copy of these would change how the course's tests run.
_TEST_FILE = re.compile(
    r"(?:^|/)(?:test_[^/]*\.py|[^/]*_test\.py|conftest\.py|pytest\.ini|tox\.ini|setup\.cfg"
    r"|pyproject\.toml)$"
)
_SCRIPT = re.compile(r"""["' ]((?:\w+/)*\w+)\.py\b""")
_ENTRY_NAMES = ("main", "__main__")


class Mount(NamedTuple):
    """The tests find what lies in the student's `folder` at their own `prefix`."""

    folder: str = ""
    prefix: str = ""

    def of(self, path: str) -> str:
        """A file outside the folder keeps its path from the nearest folder that holds both."""
        if path.startswith(self.folder):
            return self.prefix + path.removeprefix(self.folder)
        shared = posixpath.commonpath([self.folder, posixpath.dirname(path)])
        return path.removeprefix(f"{shared}/")


class Layout:
    """What one suite expects of a folder. With no suite, every program in it counts."""

    def __init__(self, suite: Suite | None = None, supplied: Collection[str] = ()) -> None:
        self._suite, self._supplied = suite, supplied
        self.module = (suite.module if suite else "main").replace(".", "/")
        self.course_files = {path for path, _ in suite.files} if suite else set()
        self.course_files -= {f"{self.module}.py"}
        self.functions = tested_functions(suite.cases if suite else ())
        codes = [data for path, data in suite.files if path.endswith(".py")] if suite else []
        texts = [decode(data).text for data in codes]
        self._text = "\n".join([*texts, *(case.given for case in suite.cases)] if suite else [])
        named = [Import(0, tuple(name.split("/"))) for name in _SCRIPT.findall(self._text)]
        self.imports = [
            one
            for one in (*imports_in(self._text), *named)
            if not one.level and not is_standard(one)
        ]
        self._names = {
            one.parts[:end]
            for one in (*self.imports, Import(0, tuple(self.module.split("/"))))
            for end in range(1, len(one.parts) + 1)
            if f"{'/'.join(one.parts[:end])}.py" not in self.course_files
        }

    def matches(self, paths: Iterable[str]) -> Iterator[tuple[tuple[str, ...], str, Mount]]:
        """Each module of the tests, with a file that could be it, and where that puts the rest."""
        for path in (path for path in paths if path.endswith(".py")):
            parts = tuple(path.removesuffix(".py").removesuffix("/__init__").split("/"))
            for name in (name for name in self._names if name[-1] == parts[-1]):
                for size in range(1, len(name) + 1):
                    if parts[-size:] == name[-size:]:
                        yield name, path, Mount(_folder(parts[:-size]), _folder(name[:-size]))

    def project(self, name: str, files: Files, entry: str | None = None) -> Project:
        """`entry` is the program to run, if the tests name none of the files."""
        files = {p: f for p, f in files.items() if p[-1] != "/" and not _TEST_FILE.search(p)}
        programs = [path for path in files if PROGRAM_NAME.fullmatch(posixpath.basename(path))]
        if not programs:
            raise InputError(f"{name}: holds no Python file")
        if self._suite is None:
            return self._checked(name, {path: _member(path, files) for path in programs})
        placed = self._place(files, programs, entry)
        main = self._main_file(placed)
        members = self._reached(main, placed, files)
        beside = posixpath.dirname(f"/{self.module}")
        helpers = [
            (posixpath.relpath(f"/{path}", beside), files[placed[path]].read(limits.PROJECT_BYTES))
            for path in self._carried(name, placed, files, members)
        ]
        return replace(self._checked(name, members), helpers=tuple(sorted(helpers)))

    def _place(self, files: Files, programs: list[str], entry: str | None) -> dict[str, str]:
        """Each file's path in the folder, by its path for the tests."""
        if votes := Counter(mount for _, _, mount in self.matches(programs)):
            plainness = {m: (m.prefix.count("/"), m.folder.count("/"), m) for m in votes}
            mount, entry = min(votes, key=lambda m: (-votes[m], plainness[m])), None
        else:
            entry = entry or self._entry(programs, files)
            mount = Mount(_folder(entry.split("/")[:-1]), _folder(self.module.split("/")[:-1]))
        inside_last = sorted(files, key=lambda path: path.startswith(mount.folder))
        placed = {mount.of(path): path for path in inside_last if path != entry}
        placed |= {f"{self.module}.py": entry} if entry else {}
        placed = {path: own for path, own in placed.items() if path not in self.course_files}
        for path in (self._main_file(placed), *self._never_written(placed)):
            placed.setdefault(path, mount.folder + path.removeprefix(mount.prefix))
        return placed

    def _never_written(self, placed: Collection[str]) -> list[str]:
        """Modules of the student's package from which the tests import a name."""
        package = self.module.partition("/")[0]
        inside = (one.parts[:-1] for one in self.imports if one.parts[0] == package)
        stems = {"/".join(parts) for parts in inside if len(parts) > 1}
        known = {*placed, *self.course_files}
        return [
            f"{stem}.py"
            for stem in sorted(stems)
            if f"{stem}.py" not in known
            and not any(path.startswith(f"{stem}/") for path in known | stems)
        ]

    def _main_file(self, placed: Collection[str]) -> str:
        is_package = any(path.startswith(f"{self.module}/") for path in placed)
        if is_package and f"{self.module}.py" not in placed:
            return f"{self.module}/__init__.py"
        return f"{self.module}.py"

    def _entry(self, programs: list[str], files: Files) -> str:
        sources = {
            path: source_or_blank(path, files) for path in programs[: limits.PROJECT_MODULES]
        }
        return rank_programs(sources, self.functions)[0][0]

    def _reached(self, main: str, placed: dict[str, str], files: Files) -> dict[str, Submission]:
        """The modules that the tests import, at any remove, less those that cannot be at fault."""
        read: dict[str, Submission] = {}
        roots = ("", posixpath.dirname(self.module))
        waiting = [main, *(path for one in self.imports for r in roots for path in one.files(r))]
        while waiting:
            path = waiting.pop()
            if path in read or path not in placed or not path.isprintable():
                continue
            read[path] = member = _member(placed[path], files)
            for one in (*imports_in(member.source), *exported_modules(path, member.source)):
                for folder in [one.start(path)] if one.level else roots:
                    waiting += [posixpath.normpath(f"{folder or '.'}/__init__.py")] * one.level
                    waiting += one.files(folder)
        return {
            path: member
            for path, member in read.items()
            if path == main
            or not (
                self._is_supplied(path)
                or (path.endswith("__init__.py") and not member.source.strip())
            )
        }

    def _is_supplied(self, path: str) -> bool:
        patterns = (pattern.strip("/") for pattern in self._supplied)
        return any(fnmatchcase(path, one) or fnmatchcase(path, f"{one}/*") for one in patterns)

    def _carried(
        self, name: str, placed: dict[str, str], files: Files, members: dict[str, Submission]
    ) -> Iterator[str]:
        """Every other file, as far as the limit goes. Only one that is named may not be left."""
        text = "\n".join([self._text, *(member.source for member in members.values())])
        sizes = {path: files[own].size for path, own in placed.items() if path not in members}
        needed = {
            path for path in sizes if path.endswith(".py") or posixpath.basename(path) in text
        }
        total = 0
        for count, path in enumerate(sorted(sizes, key=lambda p: (p not in needed, sizes[p], p))):
            total += sizes[path]
            if total <= limits.PROJECT_BYTES and count < limits.PROJECT_FILES:
                yield path
            elif path in needed:
                raise InputError(
                    f"{name}: needs more than the limit of {limits.PROJECT_FILES:,} files or"
                    f" {limits.PROJECT_BYTES // 10**6} MB, with {placed[path]}"
                )

    @staticmethod
    def _checked(name: str, members: dict[str, Submission]) -> Project:
        if len(members) > limits.PROJECT_MODULES:
            raise InputError(f"{name}: has more than the limit of {limits.PROJECT_MODULES} modules")
        limits.check_size(name, "".join(member.source for member in members.values()))
        return Project.of(name, members)


def rank_programs(
    sources: dict[str, str], tested: frozenset[str]
) -> list[tuple[str, tuple[int, ...]]]:
    """The program that the tests are for comes first. Each comes with the evidence for it."""
    imported = {part for text in sources.values() for one in imports_in(text) for part in one.parts}

    def evidence(path: str) -> tuple[int, ...]:
        stem = posixpath.splitext(posixpath.basename(path))[0]
        defined = functions_named(sources[path])
        is_entry = stem in _ENTRY_NAMES
        return bool(sources[path].strip()), len(defined & tested), is_entry, stem not in imported

    ranked = [(path, evidence(path)) for path in sources]
    return sorted(ranked, key=lambda pair: (pair[1], len(sources[pair[0]])), reverse=True)


def source_or_blank(path: str, files: Files) -> str:
    try:
        return read_file(files[path]).source
    except InputError:
        return ""


def _member(path: str, files: Files) -> Submission:
    if path not in files:
        return Submission(path, Decoded(""), is_missing=True)
    return replace(read_file(files[path], may_be_blank=True), name=path)


def _folder(parts: Iterable[str]) -> str:
    return "".join(f"{part}/" for part in parts)
