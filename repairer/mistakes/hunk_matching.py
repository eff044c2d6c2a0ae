"""Which hunks of a patch a fix would have made."""

import ast
from collections import Counter
from collections.abc import Sequence

from repairer.source.edits import Edit
from repairer.source.hunks import Hunk, cut
from repairer.source.program import Program
from repairer.source.tokens import split_comment

_RESPELLING = str.maketrans('"', "'", " \t")  # spacing and the kind of quote correct nothing


class Matcher:
    def __init__(self, before: Program, after: Program, hunks: Sequence[Hunk]) -> None:
        self._source = before.source
        self._by_effect = {_effect(hunk): hunk for hunk in hunks}
        self._touched = {n for hunk in hunks for n in (hunk.line, *(row.line for row in hunk.old))}
        old, new = (Counter(_lines(program.source)) for program in (before, after))
        self._gone, self._come = old - new, new - old

    def is_near(self, node: ast.AST) -> bool:
        """Whether a fix at this node could make any of the patch."""
        first, last = getattr(node, "lineno", 0), getattr(node, "end_lineno", 0)
        return not first or any(first - 1 <= line <= last + 1 for line in self._touched)

    def hunks_of(self, edit: Edit) -> list[Hunk]:
        """Those that the edit makes, if the patch holds all of it."""
        source = self._source
        start = source.rfind("\n", 0, edit.start) + 1
        rest = source[edit.end :].partition("\n")[0]
        old = _lines(source[start : edit.end] + rest)
        new = _lines(source[start : edit.start] + edit.text + rest)
        # A quick test that few edits pass.
        if any(n not in self._come and n not in old for n in new) or any(
            n not in self._gone and n not in new for n in old
        ):
            return []
        first = source.count("\n", 0, start) + 1
        if self._touched.isdisjoint(
            range(first - 1, first + source.count("\n", start, edit.end) + 1)
        ):
            return []
        hunks = [self._by_effect.get(_effect(hunk)) for hunk in cut(source, edit.apply(source))]
        return [hunk for hunk in hunks if hunk] if all(hunks) else []


def _lines(text: str) -> list[str]:
    return [
        code for line in text.translate(_RESPELLING).split("\n") if (code := split_comment(line)[0])
    ]


def _effect(hunk: Hunk) -> object:
    written = tuple((row.indent, row.code.translate(_RESPELLING)) for row in hunk.new)
    return hunk.line, len(hunk.old), written
