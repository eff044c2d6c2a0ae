"""Finds what Python tests need of the course's repository around them.

Its top is found as pytest does. Only what the tests import or name is taken from there, since
student code can read it.
"""

import os
import re
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath

from repairer.suites.files import Folder, Source
from repairer.suites.pytest_settings import PytestSettings, read_settings
from repairer.suites.support import with_their_modules

_MOST_LEVELS = 6  # above the tests; course/term/labs/lab1/tests needs four
_MOST_ROUNDS = 4  # of finding code that names further folders
_RUNS_PROGRAMS = re.compile(
    r"^\s*(?:import|from) +(?:importlib|runpy|subprocess|unittest|pytest|gradescope_utils)\b",
    re.MULTILINE,
)
_PROGRAMS = (".py", ".pyc", ".ipynb", ".py.txt", "assignment.toml")


def find_top(tests: Path, submission: Path | None) -> PytestSettings:
    """The highest folder that the tests may reach into, with pytest's settings if it has any."""
    tests = tests.resolve()
    shared = {Path(tempfile.gettempdir()).resolve(), Path(os.path.expanduser("~")), Path("/")}
    folders = [tests]
    for folder in tests.parents[:_MOST_LEVELS]:
        if folder in shared or os.path.exists(folders[-1] / ".git"):
            break
        folders.append(folder)
    if found := next(filter(None, map(read_settings, folders)), None):
        return found
    marked = [f for f in folders if any(os.path.exists(f / n) for n in ("setup.py", ".git"))]
    if marked:
        return PytestSettings(marked[0])
    # Nothing marks it, so it is where the tests would be run from.
    holders = (submission.resolve(), *submission.resolve().parents) if submission else ()
    guesses = [Path.cwd(), *[f for f in folders if f in holders][:1]]
    if "test" in tests.name.lower() or (tests / "__init__.py").exists():
        guesses.append(tests.parent)
    return PytestSettings(next((f for f in reversed(folders) if f in guesses), tests))


def seen_from(top: Path, source: Source, paths: list[str], naming_text: str) -> Folder:
    """The repository, with only those of its folders entered that the tests' code names."""
    tests = source.folder.root.resolve()
    within = tests.relative_to(top).as_posix()
    paths = [f"{within}/{path}" for path in paths]
    exclude = [path for path in source.folder.exclude if not tests.is_relative_to(path.resolve())]
    words: set[str] = set()
    for _ in range(_MOST_ROUNDS):
        folder = Folder(top, exclude, named=frozenset(words), way=within)
        code = with_their_modules(folder, paths, "", naming_text)
        text = "\n".join([naming_text, *map(folder.text, code)])
        words = set(re.findall(r"[\w-]+", text))
        if words.isdisjoint(folder.unentered):
            break
    folder.exclude = source.folder.exclude  # a project around the tests is entered, yet not theirs
    return folder


def is_harness(folder: Folder, path: str) -> bool:
    """Whether a module is the course's means of running programs, and so nobody's submission."""
    package = path.rpartition("/")[0]
    members = [path]
    if f"{package}/__init__.py" in folder:
        members = [p for p in folder if p.endswith(".py") and p.rpartition("/")[0] == package]
    return any(_RUNS_PROGRAMS.search(folder.text(member)) for member in members)


def is_students(folder: Folder, path: str, import_root: str) -> bool:
    """Whether a module of the repository is one that a project brings its own version of."""
    if path.endswith("conftest.py"):
        return False
    projects = [other.resolve() for other in folder.exclude if other.is_dir()]
    tail = PurePosixPath(path.removeprefix(f"{import_root}/"))
    patterns = [f"{'*/' * depth}{tail}" for depth in range(3)]
    is_theirs = any(
        (folder.root / path).resolve().is_relative_to(project)
        or (project.name == tail.parts[0] and (project.parent / tail).is_file())
        or any(any(project.glob(pattern)) for pattern in patterns)
        or project.joinpath(*tail.parts[-2:]).is_file()  # a classmate's, in a folder beside it
        for project in projects
    )
    return is_theirs and not is_harness(folder, path)


def named_data(folder: Folder, text: str, outside: str) -> list[str]:
    """The data files that the text names, or whose folder it does, but for those in `outside`."""

    def is_named(path: PurePosixPath) -> bool:
        if re.search(rf"(?<![\w-]){re.escape(path.name)}", text):
            return True
        return any(_names_folder(text, name) for name in path.parts[:-1] if name not in way)

    way = outside.split("/")
    paths = (path for path in folder if not path.startswith(f"{outside}/"))
    return [
        path for path in paths if not path.endswith(_PROGRAMS) and is_named(PurePosixPath(path))
    ]


def _names_folder(text: str, name: str) -> bool:
    """As the end of a path, or before a part that varies, and not as a word such as a key."""
    name = re.escape(name)
    leads = r"(?:/ *|(?:join|Path|listdir|scandir|walk|joinpath)\(.*|(?i:dir|path|folder)\w* *= *)"
    return bool(re.search(rf"""{leads}["']{name}["']|/{name}["']|["'/]{name}/["'{{*%]""", text))


def levels_unneeded(within: str, needed: Collection[str], text: str, module: str) -> Iterator[str]:
    """The folders on the way down to the tests that hold all they need, and that no code names."""
    prefix = ""
    for name in within.split("/"):
        prefix += f"{name}/"
        is_named = name != module and is_named_from_above(name, text)
        if is_named or not all(path.startswith(prefix) for path in needed):
            return
        yield name


def is_named_from_above(name: str, text: str) -> bool:
    start = r"""(?:(?:from|import) |["']|/autograder/source/|["']\./)"""
    return bool(re.search(rf"{start}{re.escape(name)}(?:/|\.\w+[ .]| import)", text))
