"""Reads GitHub Classroom's `autograding.json` and workflow, and Classroom 50's `tests.json`."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from repairer.core.errors import InputError
from repairer.core.suite import Case, Comparison, GraderRule, Suite
from repairer.suites.commands import Command, command_suite, program_among
from repairer.suites.files import Folder, Source
from repairer.suites.python_suites import read_python_tests
from repairer.suites.runner_commands import read_directly
from repairer.suites.spec_file import SpecFile, seconds_allowed

_USUAL_PLACES = (".github/classroom/autograding.json", ".github/workflows/classroom.yml")
_NAMES = ("autograding.json", "classroom.yml", "tests.json")
_COMPARISONS: dict[str, Comparison] = {
    "included": "included",
    "contains": "included",
    "exact": "trimmed",
    "regex": "regex",
}
_INSTALLS = re.compile(r".*\b(?:pip3?|apt|apt-get|conda) .*\b(?:install|update)\b.*")
_AUTOGRADING_KEYS = ("name", "setup", "run", "input", "output", "comparison", "timeout", "points")
_CLASSROOM_50_KEYS = (
    "name", "type", "run", "setup", "input", "input-file", "expected", "expected-file",
    "comparison", "exit-code", "timeout", "points", "failure-details",
)  # fmt: skip
_SHARED_INPUTS = ("test-name", "setup-command", "timeout", "max-score")
_ACTIONS = {
    "io-grader": (*_SHARED_INPUTS, "command", "input", "expected-output", "comparison-method"),
    "command-grader": (*_SHARED_INPUTS, "command"),
    "python-grader": _SHARED_INPUTS,
}
_RUNS = re.compile(r'"run"\s*:')
_ACTION = re.compile(r"[\w-]+/autograding-([\w-]+)@.*")
_SETS_UP = re.compile(r"actions/(?:checkout|setup-python|cache)@|.*/autograding-grading-reporter@")


def read_classroom(source: Source) -> Suite | None:
    file = _locate(source)
    try:
        return None if file is None else _read(file, source)
    except InputError as refusal:
        is_optional = file and source.only is None and not file.path.endswith(".json")
        if not is_optional or not (suite := read_python_tests(source)):
            raise
        return replace(suite, warnings=(f"{refusal}; so every test file here counts",))


def _read(file: SpecFile, source: Source) -> Suite:
    limits: list[float | None] = []
    if not file.path.endswith(".json"):
        format, commands = "classroom.yml", list(_workflow(file))
    elif _is_classroom_50(document := file.json()):
        format, commands = "classroom50", list(_classroom_50(file, document, limits))
    else:
        format, commands = "autograding", list(_autograding(file, document))
    if suite := read_directly(commands, source._replace(folder=file.folder, only=None)):
        return suite
    script = program_among("\n".join(command.run for command in commands), source, file.folder)
    suite = command_suite(format, commands, file.folder, script)
    return replace(suite, seconds=seconds_allowed(limits, suite.seconds))


def _locate(source: Source) -> SpecFile | None:
    """The file, within its repository's folder."""
    folder = source.folder
    if source.only is None:
        names = [name for name in (*_USUAL_PLACES, *_NAMES) if os.path.isfile(folder.root / name)]
        # Tests of another format may keep their data in a `tests.json`.
        names = [name for name in names if name != "tests.json" or _RUNS.search(folder.text(name))]
        return SpecFile(Folder(folder.root, folder.exclude), names[0]) if names else None
    if not source.only.endswith((".json", ".yml", ".yaml")):
        return None
    place = (folder.root / source.only).resolve()
    if place.parent.parent.name == ".github":
        path = place.relative_to(place.parents[2]).as_posix()
        return SpecFile(Folder(place.parents[2], folder.exclude), path)
    return SpecFile(Folder(folder.root, folder.exclude), source.only)


def _is_classroom_50(document: Any) -> bool:
    if not isinstance(document, dict):
        return isinstance(document, list)
    tests = document.get("tests")
    typed = isinstance(tests, list) and any(isinstance(t, dict) and "type" in t for t in tests)
    return typed or "schema" in document or "defaults" in document


def _tests(file: SpecFile, listed: object, keys: tuple[str, ...]) -> list[dict[str, Any]]:
    if not isinstance(listed, list) or not all(isinstance(test, dict) for test in listed):
        raise file.refuse("it needs `tests`, a list of objects")
    return [file.table(test, f"test {number}", keys) for number, test in enumerate(listed, 1)]


def _autograding(file: SpecFile, document: Any) -> Iterator[Command]:
    listed = file.table(document, "it", ["tests", "$schema"]).get("tests")
    for number, test in enumerate(_tests(file, listed, _AUTOGRADING_KEYS), 1):
        yield _command(file, number, test)


def _classroom_50(file: SpecFile, document: Any, limits: list[float | None]) -> Iterator[Command]:
    if isinstance(document, list):
        document = {"tests": document}
    file.table(document, "it", ("schema", "$schema", "tests", "defaults"))
    defaults = file.table(document.get("defaults") or {}, "`defaults`", _CLASSROOM_50_KEYS)
    for number, own in enumerate(_tests(file, document.get("tests"), _CLASSROOM_50_KEYS), 1):
        test, what = {**defaults, **own}, f"test {number}"
        for key in ("input", "expected"):
            if (path := test.get(f"{key}-file")) is not None:
                if str(path).removeprefix("./") not in file.folder:
                    raise file.refuse(f"{what}: its `{key}-file`, {path}, is not beside this file")
                test[key] = file.folder.text(str(path))
        kind = test.get("type", "io")
        if kind not in ("io", "run", "python"):
            raise file.refuse(f"{what} has the type `{kind}`, which is not supported")
        if (kind == "io") != (test.get("expected") is not None):
            raise file.refuse(f"{what}: `expected` goes with the type `io`, and with no other")
        limits.append(file.number(test.get("timeout"), f"{what}: `timeout`"))
        command = _command(file, number, {**test, "output": test.get("expected")}, multiline=True)
        hidden = test.get("failure-details", "full") != "full"
        yield command._replace(
            case=replace(command.case, hidden=hidden, pro_rata=kind == "python"),
            exit_code=int(file.number(test.get("exit-code"), f"{what}: `exit-code`") or 0),
        )


def _workflow(file: SpecFile) -> Iterator[Command]:
    document = file.table(file.yaml(), "the workflow")
    jobs = [file.table(job, "a job") for job in file.table(document.get("jobs"), "`jobs`").values()]
    steps = [step for job in jobs for step in file.listed(job.get("steps"), "`steps`")]
    for number, step in enumerate(steps, 1):
        what = f"step {number}"
        uses, run = (str(file.table(step, what).get(key, "")) for key in ("uses", "run"))
        if _SETS_UP.match(uses) or (run and not _without_installs(run)):
            continue
        action = _ACTION.fullmatch(uses)
        if action is None or action[1] not in _ACTIONS:
            raise file.refuse(f"{what} runs `{uses or run:.60}`, which is not supported")
        file.table(step, what, ("name", "id", "uses", "with", "timeout-minutes"))
        given = file.table(step.get("with") or {}, what, _ACTIONS[action[1]])
        if "${{" in str(given):
            raise file.refuse(f"{what} takes an input from an expression, which is not supported")
        if action[1] == "io-grader" and not given.get("expected-output"):
            raise file.refuse(f"{what} has no `expected-output`")
        test = {
            "name": given.get("test-name") or step.get("name"),
            "run": "pytest" if action[1] == "python-grader" else given.get("command"),
            "setup": given.get("setup-command"),
            "input": str(given.get("input", "")).strip(),
            "output": given.get("expected-output"),
            "comparison": given.get("comparison-method"),
            "points": given.get("max-score") or 0,
        }
        command = _command(file, number, test)
        yield command._replace(case=replace(command.case, pro_rata=action[1] == "python-grader"))


def _command(
    file: SpecFile, number: int, test: Mapping[str, Any], *, multiline: bool = False
) -> Command:
    name, setup, run, typed, expected, comparison = (
        "" if test.get(key) is None else str(test[key]) for key in _AUTOGRADING_KEYS[:6]
    )
    name = name or f"test {number}"
    if not run:
        raise file.refuse(f"{name} has no command to run")
    if comparison not in ("", *_COMPARISONS):
        raise file.refuse(f"{name} has the unknown comparison {comparison!r}")
    rule: Comparison | GraderRule = _COMPARISONS[comparison or "included"]
    is_compared = bool(expected) or (multiline and test.get("output") is not None)
    if rule == "regex":
        rule, expected = ("pattern", f"(?m){expected}") if multiline else (rule, expected.strip())
        try:
            re.compile(expected)
        except re.error as error:
            raise file.refuse(f"{name} has a bad pattern: {error}") from None
    test_id = f"{file.path}::{number}"
    points = file.number(test.get("points"), f"{name}: its points")
    case = Case(name, "native", test_id, points=points, question=name, group=test_id)
    outputs = ((rule, expected),) if is_compared else ()
    return Command(case, run, typed, outputs, setup=_without_installs(setup))


def _without_installs(script: str) -> str:
    """There is no network to install from: the interpreter must have the packages already."""
    steps = re.split(r"&&|;|\n", script)
    kept = [step.strip() for step in steps if step.strip() and not _INSTALLS.fullmatch(step)]
    return " && ".join(kept) if any(map(_INSTALLS.fullmatch, steps)) else script
