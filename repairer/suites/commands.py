"""Tests that run a command and look at its output, as several graders' do."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from repairer.core.suite import Case, Comparison, GraderRule, Suite
from repairer.suites.files import Folder, Source
from repairer.suites.module_name import DEFAULT
from repairer.suites.spec_file import plan_file
from repairer.suites.support import contents, data_files, with_their_modules

_SCRIPT = re.compile(r"([\w/-]+)\.py\b")
_PLAIN_RUN = re.compile(r"\s*python[\d.]* +(?:-u +)?(?:\./)?([\w/-]+)\.py\s*")
TEST_FILE = re.compile(r"(?:^|/)(?:test[^/]*|[^/]*_tests?)\.py$", re.IGNORECASE)
_TEST_RUNNER = re.compile(r"\b(?:pytest|unittest)\b")
_SHELL_SCRIPT = re.compile(r"[\w./-]+\.sh\b")


class Command(NamedTuple):
    """`case` holds the test's name, points and visibility."""

    case: Case
    run: str
    typed: str = ""
    outputs: tuple[tuple[Comparison | GraderRule, str], ...] = ()  # any one will do
    exit_code: int | None = 0
    setup: str = ""
    lenient: bool = False  # stderr counts as output, and the output or the exit code is enough


def runs_plainly(command: str, script: str) -> bool:
    found = _PLAIN_RUN.fullmatch(command)
    return found is not None and found[1] == script


def program_among(text: str, source: Source, folder: Folder) -> str:
    """The submission's path without `.py`, from the scripts that some commands name."""
    if source.module:
        return source.module.replace(".", "/")
    scripts = [name.lstrip("/") for name in _SCRIPT.findall(text)]
    scripts = [name for name in scripts if not TEST_FILE.search(f"{name}.py")]
    stem = source.submission.stem if source.submission else None
    own = [name for name in scripts if name.rpartition("/")[2] == stem]
    missing = [name for name in scripts if f"{name}.py" not in folder]
    return next(iter([*own, *missing, *scripts]), stem or DEFAULT)


def command_suite(format: str, commands: Sequence[Command], folder: Folder, script: str) -> Suite:
    cases, plan = [], {}
    for command in commands:
        case = command.case
        rule, expected = command.outputs[0] if command.outputs else ("included", "")
        plain = runs_plainly(command.run, script) and not command.setup
        if plain and len(command.outputs) < 2 and not command.exit_code:
            typed = replace(case, kind="stdin", given=command.typed)
            typed = replace(typed, expected=expected, comparison=rule)
            if not command.lenient:
                cases.append(typed)
                continue
            cases.append(replace(typed, test_id=case.given))
        else:
            text = command.run + (f"\n# with the input {command.typed!r}" if command.typed else "")
            cases.append(replace(case, expected=expected, text=text))
        plan[case.given] = {key: value for key, value in command._asdict().items() if key != "case"}
    text = "\n".join(f"{command.setup}\n{command.run}" for command in commands)
    for name in _SHELL_SCRIPT.findall(text):
        path = name.rpartition("_DIR/")[2].removeprefix("./")
        text += f"\n{folder.text(path)}" if path in folder else ""
    folder.is_shared = True
    tests = [path for path in folder if TEST_FILE.search(path) and _TEST_RUNNER.search(text)]
    code = with_their_modules(folder, tests, f"{script}.py", text)
    text += "".join(map(folder.text, code)) + "".join(command.typed for command in commands)
    files = contents(folder, [*code, *data_files(folder, text)]) + plan_file(plan)
    rules = {case.comparison for case in cases}
    common: Comparison = "trimmed" if rules == {"trimmed"} else "lines"  # for generated cases
    return Suite(format, tuple(cases), script.replace("/", "."), files, common)
