"""Hiding the tests that a grader's results hide, whatever the test files say."""

import ast
import contextlib
import re
from collections import defaultdict
from dataclasses import dataclass, replace

from repairer.core.suite import Case, Suite

_TEST_FUNCTION = re.compile(r"\btest\w+")
_PAIR_SUFFIX = re.compile(r"\.(?:in|out|ans|txt)$")


@dataclass(frozen=True)
class Visibility:
    """The names of a grader's entries. A grader words them as it likes."""

    shown: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()

    def applied_to(self, suite: Suite) -> Suite:
        """Any test that no entry clearly shows could be the one behind a hidden entry."""
        if not self.hidden:
            return suite
        shown, hidden = _keys(self.shown), _keys(self.hidden)
        titles = _titles(suite)

        def judged(case: Case) -> Case:
            function = case.name.partition("[")[0].rpartition("::")[2]
            names = {_key(name) for name in (case.name, function, *titles[function])}
            return case if names & shown and not names & hidden else replace(case, hidden=True)

        return replace(suite, cases=tuple(map(judged, suite.cases)))


def _key(name: str) -> str:
    return _PAIR_SUFFIX.sub("", name.strip())


def _keys(entries: tuple[str, ...]) -> set[str]:
    return {_key(name) for entry in entries for name in (entry, *_TEST_FUNCTION.findall(entry))}


def _titles(suite: Suite) -> defaultdict[str, list[str]]:
    """gradescope-utils names a test by the first line of its docstring."""
    titles = defaultdict(list)
    for path, data in suite.files:
        with contextlib.suppress(SyntaxError, ValueError):
            for node in ast.walk(ast.parse(data if path.endswith(".py") else "")):
                if isinstance(node, ast.FunctionDef) and (text := ast.get_docstring(node)):
                    titles[node.name].append(text.partition("\n")[0])
    return titles
