"""Chooses the files that go into the sandbox with the tests, where student code can read them."""

import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from repairer.suites.files import Folder

Files = tuple[tuple[str, bytes], ...]

_WORD = re.compile(r"\w+")
_PLUMBING = ("conftest.py", "__init__.py")
_NEVER_DATA = (".py", ".pyc", ".ipynb", ".py.txt", "assignment.toml")
_MAY_HOLD_PROGRAMS = (".zip", ".tar", ".gz", ".bak", ".orig", "~", ".pdf", ".md")


def with_their_modules(
    folder: Folder, paths: Iterable[str], program: str, naming_text: str = ""
) -> list[str]:
    """These files, their `conftest.py` and `__init__.py`, and whatever they import or run.

    A withheld file comes too if it is imported by name: tests may compare with the reference. But
    another version of the program does not, where the tests only choose between the two.
    """
    chosen = dict.fromkeys(paths)
    modules: dict[str, list[str]] = {}
    for path in (*folder, *folder.withheld):
        if path.endswith(".py"):
            place = PurePosixPath(path)
            name = place.parent.name if place.stem == "__init__" else place.stem
            modules.setdefault(name, []).append(path)
    pending = [("", naming_text), *((path, folder.text(path)) for path in chosen)]
    while pending:
        path, text = pending.pop()
        parents = PurePosixPath(path).parents
        found = [str(parent / name) for parent in parents for name in _PLUMBING]
        found = [path for path in found if path in folder]
        words = _imported_words(text)
        for name in sorted(words & modules.keys()):
            found += [path for path in modules[name] if _is_in_reach(path, parents, text)]
        for new in found:
            if new not in chosen and not _stands_for(program, new, text):
                chosen[new] = None
                pending.append((new, folder.text(new)))
    return list(chosen)


def _stands_for(program: str, path: str, importer: str) -> bool:
    place = PurePosixPath(path)
    if place.name != PurePosixPath(program).name:
        return False
    package, module = re.escape(place.parent.name), re.escape(place.stem)
    always = rf"^(?:from|import) [\w.]*\b{package}(?:\.| import .*\b){module}\b"
    is_other = place.parent.name not in ("", PurePosixPath(program).parent.name)
    return not (is_other and re.search(always, importer, re.MULTILINE))


def _imported_words(text: str) -> set[str]:
    lines = re.findall(r"^[ \t]*(?:from|import|pytest_plugins)\b(?:[^(\n]|\([^)]*\))*", text, re.M)
    named = re.findall(r"\w+(?=\.py\b)|(?<=import_module\(.)[\w.]+", text)
    return set(_WORD.findall(" ".join([*lines, *named])))


def _is_in_reach(path: str, parents: Collection[PurePosixPath], text: str) -> bool:
    """A namesake in some other folder, such as another student's, is not what is imported."""
    folder = PurePosixPath(path).parent
    return folder in parents or all(part in text for part in folder.parts[-1:])


def data_files(folder: Folder, naming_text: str, leave_out: Collection[str] = ()) -> list[str]:
    """All the data in a folder of tests. In one shared with other things, what the tests name."""
    patterns = tuple(re.findall(r"\*(\.\w+)", naming_text))

    def is_wanted(path: str) -> bool:
        if not folder.is_shared and not path.endswith(_MAY_HOLD_PROGRAMS):
            return True
        top, _, rest = path.partition("/")
        in_named_folder = rest and re.search(rf"""["'/]{re.escape(top)}["'/]""", naming_text)
        named = path.rpartition("/")[2] in naming_text
        return bool(named or in_named_folder or path.endswith(patterns))

    data = [path for path in folder if not path.endswith(_NEVER_DATA) and path not in leave_out]
    return list(filter(is_wanted, data))


def contents(folder: Folder, paths: Iterable[str], prefix: str = "") -> Files:
    return tuple((prefix + path, folder[path]) for path in dict.fromkeys(paths))
