"""Reads an okpy assignment: its `.ok` file, OK dictionaries, and the doctests that it names."""

import re
import textwrap
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from repairer.core.suite import Case, Suite, is_hidden
from repairer.suites.doctests import Block, docstrings, imported_module, lift_block
from repairer.suites.files import Folder, Source
from repairer.suites.ok_files import needs_okpy, ok_paths, read_ok_file
from repairer.suites.spec_file import SpecFile, plan_file
from repairer.suites.support import contents, data_files, with_their_modules

_KEYS = ("name", "endpoint", "src", "tests", "default_tests", "protocols", "decryption_keypage")
_NOTE = re.compile(r"#\s*.+?:")  # such as `# explanation: ...`, which is no output
_PROMPT = re.compile(r"(\s*)(?:>>>|\.\.\.) ")

Statement = tuple[str, list[str]]  # code, and the lines that it must show


class _Test(NamedTuple):
    case: Case
    setup: str = ""
    teardown: str = ""


def read_okpy(source: Source) -> Suite | None:
    folder = source.folder
    configs = [path for path in source.candidates(".ok") if "/" not in path]
    # Judges keep an expected output in a file named like that.
    configs = [path for path in configs if source.only or '"src"' in folder.text(path)]
    warnings: list[str] = []
    if len(configs) > 1:
        raise SpecFile(folder, configs[0]).refuse(f"{configs[1]} is here too; name one of them")
    if configs:
        folder = Folder(folder.root, folder.exclude)
        module, is_preloaded, tests = _from_config(SpecFile(folder, configs[0]), source, warnings)
    else:
        files = [SpecFile(folder, path) for path in ok_paths(source)]
        if not any(needs_okpy(read_ok_file(file)) for file in files):
            return None
        tests = [test for file in files for test in _from_file(file, warnings)]
        texts = [text for test in tests for text in (test.setup, test.case.text)]
        module = imported_module(source, texts)
        is_preloaded = not re.search(rf"(?:from|import) {re.escape(module)}\b", "".join(texts))
    cases: list[Case] = []
    planned = []
    for case, setup, teardown in tests:
        may_lift = not teardown and (is_preloaded or f"from {module} import" in setup + case.text)
        lines = (line for line in case.text.split("\n") if not _NOTE.match(line))
        block = Block(case.given, "\n".join([setup, *lines]), case.hidden)
        cases += (lift_block(block, module, case) if may_lift else None) or [case]
        planned.append([case.given, *map(_statements, (setup, case.text, teardown))])
    text = re.sub(r"(?m)^>>> ", "", "\n".join(f"{t.setup}\n{t.case.text}" for t in tests))
    program = module.replace(".", "/") + ".py"
    if configs:
        folder.is_shared = True
        text += folder.text(program) if program in folder else ""  # for what the starter imports
    code = with_their_modules(folder, [], program, text)
    data = data_files(folder, text + "".join(map(folder.text, code)))
    plan = plan_file({"tests": planned, "preloaded": is_preloaded})
    files_taken = contents(folder, [*code, *data]) + plan
    return Suite("okpy", tuple(cases), module, files_taken, warnings=tuple(warnings))


def _from_config(
    file: SpecFile, source: Source, warnings: list[str]
) -> tuple[str, bool, list[_Test]]:
    """The program's module, whether cases start in its globals, and the tests."""
    folder, config = file.folder, file.table(file.json(), "it", _KEYS)
    programs = [PurePosixPath(str(path)) for path in file.listed(config.get("src"), "`src`")]
    programs = [path for path in programs if path.suffix in (".py", ".ipynb")]
    if not programs:
        raise file.refuse("`src` names no Python program")
    stem = source.module or (source.submission and source.submission.stem)
    program = next((path for path in programs if path.stem == stem), programs[0])
    module = source.module or ".".join(program.with_suffix("").parts)
    wanted = file.listed(config.get("default_tests", []), "`default_tests`")
    paths = sorted({*folder, *folder.withheld, str(program)})
    found: dict[str, list[_Test]] = {}
    for key, kinds in file.table(config.get("tests"), "`tests`").items():
        pattern, _, function = key.partition(":")
        for path in paths:
            if not fnmatchcase(path, pattern) or path.count("/") != pattern.count("/"):
                continue
            if kinds == "doctest":
                text = _program_text(file, path, source, path == str(program))
                found |= dict(_from_docstrings(path, text, function))
            elif kinds != "ok_test":
                raise file.refuse(
                    f"{key} holds tests of the kind `{kinds}`, which is not supported"
                )
            elif not path.endswith("__init__.py") and (
                not wanted or PurePosixPath(path).stem in wanted
            ):
                found[PurePosixPath(path).stem] = list(_from_file(SpecFile(folder, path), warnings))
    for name in wanted:
        if name not in found:
            raise file.refuse(f"`default_tests` names {name}, which has no test file or doctest")
    tests = [test for name in wanted or found for test in found[name]]
    return module, program.suffix == ".ipynb", tests


def _program_text(file: SpecFile, path: str, source: Source, is_program: bool) -> str:
    """The copy beside the `.ok` file comes first, since a student can edit their own."""
    if path in file.folder or path in file.folder.withheld:
        return file.folder.text(path)
    if is_program and source.submission and source.submission.is_file():
        return file.folder.text(str(source.submission.absolute()))
    raise file.refuse(f"its doctests are in {path}, which is not beside it")


def _from_docstrings(path: str, program: str, only: str) -> Iterator[tuple[str, list[_Test]]]:
    setup = f">>> from {path.removesuffix('.py').replace('/', '.')} import *"
    for name, docstring in docstrings(program):
        if name and only in ("", name):
            text = "\n".join(_example_lines(docstring))
            case = Case(name, "native", f"{path}::{name}", text=text, points=1, question=name)
            yield name, [_Test(case, setup)]


def _example_lines(docstring: str) -> Iterator[str]:
    """To okpy a blank line ends the examples, and one that ends in dots is not there."""
    margin = None
    for line in docstring.split("\n"):
        if prompt := _PROMPT.match(line):
            margin = len(prompt[1]) if margin is None else margin
            yield line.lstrip()
        elif not line.strip():
            margin = None
        elif margin is not None and not line.endswith("..."):
            yield line[margin:]


def _from_file(file: SpecFile, warnings: list[str]) -> Iterator[_Test]:
    """A suite earns its share of the points only if all its cases pass."""
    test = read_ok_file(file)
    name, suites = str(test.get("name", file.path)), test["suites"]
    points = file.number(test.get("points", 1), "`points`") or 0
    scored = sum(bool(suite.get("scored", True)) for suite in suites)
    for number, suite in enumerate(suites, 1):
        title = f"{name} > Suite {number}"
        if suite.get("type", "doctest") != "doctest":
            warnings.append(f"{title} is left out: `{suite['type']}` suites do not run the program")
            continue
        cases: list[dict[str, Any]] = suite["cases"]
        if any(case.get("locked") for case in cases):
            warnings.append(f"{title} has locked cases, which are left out")
        for index, entry in enumerate(cases, 1):
            case = Case(
                f"{title} > Case {index}",
                "native",
                f"{file.path}::{number}.{index}",
                hidden=bool(entry.get("hidden")) or is_hidden(file.path),
                text=textwrap.dedent(entry["code"]).strip("\n"),
                points=points / scored if suite.get("scored", True) else 0,
                question=name,
                group=f"{file.path}::{number}",
            )
            if case.text.strip() and not case.text.startswith(">>> "):
                raise file.refuse(f"{case.name} does not start with `>>> `")
            if not entry.get("locked"):
                around = (suite.get(key) or "" for key in ("setup", "teardown"))
                yield _Test(case, *(textwrap.dedent(text).strip() for text in around))


def _statements(text: str) -> list[Statement]:
    found: list[Statement] = []
    for line in text.splitlines():
        if line.startswith(">>> "):
            found.append((line[4:], []))
        elif found and line.startswith("... ") and not found[-1][1]:
            found[-1] = (f"{found[-1][0]}\n{line[4:]}", [])
        elif found and line and not _NOTE.match(line):
            found[-1][1].append(line)
    return found
