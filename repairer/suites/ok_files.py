"""The `test = {...}` dictionaries that otter took over from okpy."""

import ast
import re
from typing import Any

from repairer.suites.files import Source
from repairer.suites.spec_file import SpecFile

_OK_FILE = re.compile(r"""^test\s*=\s*\{.*["']suites["']""", re.MULTILINE | re.DOTALL)

# Each grader ignores the other's keys, and the rest only word its messages.
_TEST_KEYS = (
    "name", "points", "suites", "all_or_nothing", "description", "partner", "hidden", "extra",
)  # fmt: skip
_SUITE_KEYS = ("type", "cases", "setup", "teardown", "scored")
_CASE_KEYS = (
    "code", "hidden", "locked", "points", "name", "success_message", "failure_message", "multiline",
)  # fmt: skip


def ok_paths(source: Source) -> list[str]:
    paths = (path for path in source.candidates(".py") if path.count("/") < 2)
    return [path for path in paths if _OK_FILE.search(source.folder.text(path))]


def read_ok_file(file: SpecFile) -> dict[str, Any]:
    assigned = {
        ast.unparse(node.targets[0]): node.value
        for node in file.folder.tree(file.path).body
        if isinstance(node, ast.Assign)
    }
    try:
        test = ast.literal_eval(assigned["test"])
    except (ValueError, LookupError, TypeError):
        raise file.refuse("`test` must be a literal dictionary") from None
    return checked(file, test)


def checked(file: SpecFile, value: object) -> dict[str, Any]:
    test = file.table(value, "`test`", _TEST_KEYS)
    for suite in file.listed(test.get("suites"), "`suites`"):
        if file.table(suite, "a suite", _SUITE_KEYS).get("type", "doctest") != "doctest":
            continue
        cases = file.listed(suite.get("cases"), "`cases`")
        texts = [file.table(case, "a case", _CASE_KEYS).get("code") for case in cases]
        texts += [suite.get("setup") or "", suite.get("teardown") or ""]
        if not all(isinstance(text, str) for text in texts):
            raise file.refuse("`code`, `setup` and `teardown` must be text")
    return test


def needs_okpy(test: dict[str, Any]) -> bool:
    """Whether it has what otter would refuse."""
    return len(test["suites"]) != 1 or any(
        (suite.get("setup") or "").strip()
        or (suite.get("teardown") or "").strip()
        or suite.get("type", "doctest") != "doctest"
        or any(case.get("locked") for case in suite["cases"])
        for suite in test["suites"]
    )
