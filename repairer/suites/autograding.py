"""Reads GitHub Classroom's `autograding.json`."""

import json
import re
from typing import Any

from repairer.core.errors import InputError
from repairer.core.suite import Case, Comparison, Suite
from repairer.suites.files import Folder, Source
from repairer.suites.module_name import DEFAULT
from repairer.suites.python_suites import read_python_tests
from repairer.suites.support import contents, data_files, with_their_modules

COMMANDS_FILE = "commands.json"  # read by the sandbox's command runner

_NAME, _USUAL_PLACE = "autograding.json", ".github/classroom/autograding.json"
_COMPARISONS: dict[str, Comparison] = {
    "included": "included",
    "contains": "included",
    "exact": "trimmed",
    "regex": "regex",
}
_SCRIPT = re.compile(r"([\w/-]+)\.py\b")
_PLAIN_RUN = re.compile(r"\s*python[\d.]* +(?:\./)?([\w/-]+)\.py\s*")
_TEST_RUNNER = re.compile(r"\b(?:pytest|unittest)\b")
_INSTALLS = re.compile(r"\b(?:pip3?|apt|apt-get|conda) .*\b(?:install|update)\b")


def read_autograding(source: Source) -> Suite | None:
    found = _locate(source)
    if found is None:
        return None
    folder, path = found
    tests = _tests(folder, path)
    if all(_TEST_RUNNER.search(test["run"]) for test in tests):
        # Read directly, they are searched far faster, and an exit code cannot stand for a pass.
        return read_python_tests(source._replace(folder=folder, only=None))
    scripts = [name for test in tests for name in _SCRIPT.findall(test["run"])]
    script = _program_among(scripts, source, folder)
    cases, commands = [], {}
    for number, test in enumerate(tests, 1):
        name, typed, expected = test["name"] or f"test {number}", test["input"], test["output"]
        rule = _COMPARISONS[test["comparison"] or "included"] if expected else "included"
        # There is no network to install from: the interpreter must have the packages already.
        setup = "" if _INSTALLS.search(test["setup"]) else test["setup"]
        plain = _PLAIN_RUN.fullmatch(test["run"])
        if plain and plain[1] == script and not setup:
            cases.append(Case(name, "stdin", typed, expected, comparison=rule))
            continue
        test_id = f"{_NAME}::{number}"
        command = f"({setup}) </dev/null >&2 && ({test['run']})" if setup else test["run"]
        commands[test_id] = [command, typed]
        cases.append(Case(name, "native", test_id, expected, text=test["run"], comparison=rule))
    text = "\n".join(command for command, _ in commands.values())
    folder.is_shared = True
    code = with_their_modules(folder, [], f"{script}.py", text)
    files = contents(folder, [*code, *data_files(folder, text + "".join(map(folder.text, code)))])
    files += ((COMMANDS_FILE, json.dumps(commands).encode()),)
    rules = {case.comparison for case in cases}
    common: Comparison = "trimmed" if rules == {"trimmed"} else "lines"  # for generated cases
    return Suite("autograding", tuple(cases), script.replace("/", "."), files, common)


def _locate(source: Source) -> tuple[Folder, str] | None:
    """The repository's folder, and the file's path within it."""
    folder = source.folder
    if source.only is None and (folder.root / _USUAL_PLACE).is_file():
        return folder, _USUAL_PLACE
    name = source.only or _NAME
    if not name.endswith(".json") or name not in folder:
        return None
    place = (folder.root / name).resolve()
    if place.as_posix().endswith(_USUAL_PLACE):
        return Folder(place.parents[2], folder.exclude), _USUAL_PLACE
    return Folder(folder.root, folder.exclude), name


def _tests(folder: Folder, path: str) -> list[dict[str, str]]:
    def refuse(cause: str) -> InputError:
        return InputError(f"{folder.root / path}: {cause}")

    try:
        listed: Any = json.loads(folder.text(path))["tests"]
        keys = ("name", "setup", "run", "input", "output", "comparison")
        tests = [{key: str(test.get(key) or "") for key in keys} for test in listed]
    except (ValueError, RecursionError) as error:
        raise refuse(f"not JSON: {error}") from None
    except (KeyError, TypeError, AttributeError):
        raise refuse("it needs `tests`, a list of objects") from None
    for number, test in enumerate(tests, 1):
        if not test["run"]:
            raise refuse(f"test {number} has no `run` command")
        if test["comparison"] not in ("", *_COMPARISONS):
            raise refuse(f"test {number} has the unknown comparison {test['comparison']!r}")
        try:
            re.compile(test["output"].strip() if test["comparison"] == "regex" else "")
        except re.error as error:
            raise refuse(f"test {number} has a bad pattern: {error}") from None
    return tests


def _program_among(scripts: list[str], source: Source, folder: Folder) -> str:
    if source.module:
        return source.module.replace(".", "/")
    stem = source.submission.stem if source.submission else None
    own = [name for name in scripts if name.rpartition("/")[2] == stem]
    missing = [name for name in scripts if f"{name}.py" not in folder]
    return next(iter([*own, *missing, *scripts]), stem or DEFAULT).lstrip("/")
