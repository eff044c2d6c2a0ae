"""Commands that only start pytest or unittest, whose tests are searched far faster directly."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from repairer.core.suite import Case, Suite
from repairer.suites.commands import TEST_FILE, Command
from repairer.suites.files import Folder, Source
from repairer.suites.python_suites import read_python_tests

_RUNNER = re.compile(r"\s*(?:python[\d.]* +-m +(pytest|unittest)|(pytest))\b([^;&|<>$`\n]*)\s*")
_ONLY_WORDING = re.compile(r"-[qvxsb]+|-r\w+|--(?:verbose|quiet|no-header|tb=\w+|color=\w+)")
_FOUND_BY = {
    "pytest": re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*_test)\.py$"),
    "unittest": re.compile(r"(?:^|/)test[^/]*\.py$"),
}


class _Selection(NamedTuple):
    targets: list[str]  # files, or tests within them
    keyword: str = ""

    def takes(self, case: Case) -> bool:
        test_id = "/" + (case.test_id or case.given)
        is_target = any(re.search(rf"/{re.escape(t)}(?:$|::|\[)", test_id) for t in self.targets)
        return is_target and self.keyword.lower() in test_id.rpartition("/")[2].lower()


def read_directly(commands: Sequence[Command], source: Source) -> Suite | None:
    """None unless it is certain which tests each command runs, and no test is run by two."""
    folder = source.folder
    selections = [found for command in commands if (found := _selection(command, folder))]
    if not selections or len(selections) < len(commands):
        return None
    named = {target.partition("::")[0] for each in selections for target in each.targets}
    others = [folder.root / path for path in folder if TEST_FILE.search(path) and path not in named]
    only = next(iter(named)) if len(named) == 1 and not TEST_FILE.search(min(named)) else None
    narrowed = Folder(folder.root, [*folder.exclude, *others])
    narrowed.is_shared = True
    suite = read_python_tests(source._replace(folder=narrowed, only=only))
    if suite is None:
        return None
    picks_tests = any(each.keyword or "::" in "".join(each.targets) for each in selections)
    if picks_tests and any("::" not in (case.test_id or case.given) for case in suite.cases):
        return None
    cases = []
    for case in suite.cases:
        takers = [c.case for c, each in zip(commands, selections, strict=True) if each.takes(case)]
        if len(takers) > 1:
            return None
        for taker in takers:
            marks = {
                key: getattr(taker, key) for key in ("points", "question", "group", "pro_rata")
            }
            cases.append(replace(case, hidden=case.hidden or taker.hidden, **marks))
    if len({case.group for case in cases}) < len(commands):
        return None
    return replace(suite, cases=tuple(cases))


def _selection(command: Command, folder: Folder) -> _Selection | None:
    found = _RUNNER.fullmatch(command.run)
    if found is None or command.setup or command.typed or command.outputs or command.exit_code:
        return None
    runner = found[1] or found[2]
    try:
        words = [word for word in shlex.split(found[3]) if not _ONLY_WORDING.fullmatch(word)]
    except ValueError:
        return None
    keyword = ""
    if runner == "pytest" and "-k" in words[:-1]:
        place = words.index("-k")
        keyword, words[place : place + 2] = words[place + 1], []
    if runner == "unittest":
        words = [_as_path(word, folder) for word in words if word != "discover"]
    targets = []
    for word in words or [""]:
        path = word.removeprefix("./").rstrip("/").removesuffix(".")
        within = [p for p in folder if p.startswith(path and f"{path}/")]
        is_file = path.partition("::")[0] in folder and "[" not in path
        files = [path] if is_file else list(filter(_FOUND_BY[runner].search, within))
        if not files:
            return None
        targets += files
    return _Selection(targets, keyword) if re.fullmatch(r"\w*", keyword) else None


def _as_path(name: str, folder: Folder) -> str:
    """unittest's `tests.test_a.Case.test_b` is pytest's `tests/test_a.py::Case::test_b`."""
    parts = name.split(".")
    for end in range(len(parts), 0, -1):
        if name not in folder and (path := "/".join(parts[:end]) + ".py") in folder:
            return "::".join([path, *parts[end:]])
    return name
