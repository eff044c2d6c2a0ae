"""Reads check50's checks, written in Python or in `.cs50.yaml`."""

import ast
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeGuard

from repairer.core.suite import Case, Suite, is_hidden
from repairer.source.parsing import parse
from repairer.suites.check50_chains import lift_check, only_looks
from repairer.suites.commands import program_among
from repairer.suites.files import Folder, Source
from repairer.suites.python_tests import TestFile
from repairer.suites.spec_file import SpecFile, plan_file
from repairer.suites.support import contents

CHECKS_FOLDER = ".checks"  # in the sandbox; `check50.include` copies from there

_CONFIGS = (".cs50.yaml", ".cs50.yml")
_STEP_KEYS = ("run", "stdin", "stdout", "exit")
_IMPORTS_IT = re.compile(r"^(?:import|from) check50\b", re.MULTILINE)
_UNSUPPORTED = re.compile(
    r"\b(?:check50\.(?:c|flask|internal\.(?!check_dir|run_dir)\w+|contextmanagers)|import_checks"
    r"|check50_\w+|pexpect\.spawn)\b|\.process\b"
)


def read_check50(source: Source) -> Suite | None:
    found = _locate(source)
    if found is None:
        return None
    file, text = found
    folder = file.folder
    if refused := _UNSUPPORTED.search(text):
        raise file.refuse(f"`{refused[0]}` is not supported")
    tree = parse(text) or folder.tree(file.path)
    own = [name for name in re.findall(r"""\bexists\(\s*["'][^"']+""", text) if ".py" in name]
    named = [
        n.value for n in ast.walk(tree) if isinstance(n, ast.Constant) and ".py" in str(n.value)
    ]
    script = program_among("\n".join(map(str, own or named)), source, folder)
    tests = TestFile(file.path, text, tree)
    checks = {node.name: node for node in tree.body if _is_check(node)}
    if len(re.findall(r"(?m)^[^#\n]*\b(?:check50\.|@)check\(", text)) > len(checks):
        raise file.refuse("each check must be a top-level function with a name of its own")
    cases: dict[str, Case] = {}
    prompted = []
    for name, node in checks.items():
        before = list(_dependencies(node, checks))
        hidden = is_hidden(ast.unparse(ast.Tuple(node.decorator_list)) + name)
        case = Case(
            (ast.get_docstring(node) or name.replace("_", " ")).partition("\n")[0],
            "native",
            f"{file.path}::{name}",
            # Its failure may be that of a check that it depends on.
            hidden=hidden or any(cases[each.name].hidden for each in before if each.name in cases),
            text=tests.source_of(node),
            question=name,
        )
        is_alone = all(only_looks(each) or lift_check(each, script) for each in before)
        if is_alone and (chain := lift_check(node, script)):
            prompted.append(chain.is_prompted)
            case = replace(case, kind="stdin", test_id=case.given, text="", **chain.fields)
        cases[name] = case
    included = [path for path in folder if path != file.path and _is_named(path, text)]
    return Suite(
        "check50",
        tuple(cases.values()),
        script.replace("/", "."),
        contents(folder, included, f"{CHECKS_FOLDER}/") + plan_file({file.path: text}),
        prompts="absent" if all(prompted) else "printed",  # a step that awaits one discards it
    )


def _locate(source: Source) -> tuple[SpecFile, str] | None:
    """The file that holds the checks, and their Python."""
    names = [source.only] if source.only else list(_CONFIGS)
    configs = [n for n in names if n in _CONFIGS and os.path.isfile(source.folder.root / n)]
    checks: object = source.only or "__init__.py"
    if configs:
        config = SpecFile(source.folder, configs[0])
        settings = config.table(config.yaml(), "it").get("check50")
        if settings in (None, "false"):
            return None
        keys = ("checks", "files", "dependencies", "translations")
        table = config.table(settings, "`check50`", keys) if isinstance(settings, dict) else {}
        checks = table.get("checks", "__init__.py")
    elif checks not in source.candidates(".py") or not _IMPORTS_IT.search(
        source.folder.text(str(checks))
    ):
        return None
    folder = Folder(source.folder.root, source.folder.exclude)
    if isinstance(checks, str):
        return SpecFile(folder, checks), folder.text(checks)
    file = SpecFile(folder, configs[0])
    return file, "\n".join(["import check50", *_as_python(file, file.table(checks, "`checks`"))])


def _as_python(file: SpecFile, checks: dict[str, Any]) -> Iterator[str]:
    def text(value: object) -> str:
        """check50 puts it between quotes, so a backslash starts an escape."""
        joined = "\n".join(map(str, value)) if isinstance(value, list) else str(value)
        return repr(joined.replace("\\n", "\n").replace("\\t", "\t"))

    for title, steps in checks.items():
        name = re.sub(r"\W|^(?=\d)", "_", title)
        yield f"@check50.check()\ndef {name}():\n    {title!r}"
        for entry in file.listed(steps, f"the check {title}"):
            step = file.table(entry, f"a step of {title}", _STEP_KEYS)
            if "run" not in step:
                raise file.refuse(f"a step of {title} has no `run`")
            code = file.number(step.get("exit"), f"the `exit` of {title}")
            yield (
                f"    check50.run({text(step['run'])})"
                + (f".stdin({text(step['stdin'])}, prompt=False)" if "stdin" in step else "")
                + (f".stdout({text(step['stdout'])}, regex=False)" if "stdout" in step else "")
                + f".exit({'' if code is None else int(code)})"
            )


def _is_check(node: ast.stmt) -> TypeGuard[ast.FunctionDef]:
    return isinstance(node, ast.FunctionDef) and _mark(node) is not None


def _mark(node: ast.FunctionDef) -> ast.Call | None:
    calls = (mark for mark in node.decorator_list if isinstance(mark, ast.Call))
    return next((c for c in calls if ast.unparse(c.func) in ("check50.check", "check")), None)


def _dependencies(
    node: ast.FunctionDef, checks: dict[str, ast.FunctionDef]
) -> Iterator[ast.FunctionDef]:
    mark = _mark(node)
    assert mark is not None
    for given in [*mark.args[:1], *(k.value for k in mark.keywords if k.arg == "dependency")]:
        earlier = checks.get(ast.unparse(given))
        if earlier and earlier.lineno < node.lineno:
            yield earlier
            yield from _dependencies(earlier, checks)


def _is_named(path: str, text: str) -> bool:
    """Data may be named by a pattern, but a program only outright: it could be the solution."""
    top = path.partition("/")[0]
    return not path.endswith(".py") or top in text or f"import {top[:-3]}" in text
