"""The names that the tests use. A donor's other names give way to the student's; these cannot."""

import ast
import re
from functools import cached_property

from repairer.analysis.classes import last_name
from repairer.core.search import tested_functions
from repairer.core.suite import Suite
from repairer.source.parsing import parse

_QUOTED_NAME = re.compile(r"""['"](\w+)['"]""")  # it may be meant for `getattr` or `**options`


class Interface:
    def __init__(self, suite: Suite) -> None:
        self.functions = tested_functions(suite.cases)
        files = (data for path, data in suite.files if path.endswith(".py"))
        cases = (case.given if case.kind == "call" else case.text for case in suite.cases)
        written = [*(data.decode(errors="replace") for data in files), *dict.fromkeys(cases)]
        self._texts = [] if all(case.kind == "stdin" for case in suite.cases) else written

    def _find(self, pattern: re.Pattern[str] | str) -> frozenset[str]:
        return frozenset(re.findall(pattern, "\n".join(self._texts)))

    @cached_property
    def words(self) -> frozenset[str]:
        return self._find(r"\w+")

    @cached_property
    def members(self) -> frozenset[str]:
        return self._find(r"\.(\w+)") | self._find(_QUOTED_NAME)

    def passes_keyword(self, callee: str, keyword: str) -> bool:
        if keyword not in self.words:
            return False
        unpacks = (callee, None) in self._keywords
        is_key = ("dict", keyword) in self._keywords or keyword in self.members
        return (callee, keyword) in self._keywords or (unpacks and is_key)

    @cached_property
    def _keywords(self) -> set[tuple[str, str | None]]:
        nodes = (node for tree in map(parse, self._texts) if tree for node in ast.walk(tree))
        calls = (node for node in nodes if isinstance(node, ast.Call))
        return {(last_name(call.func), given.arg) for call in calls for given in call.keywords}
