"""A parse error and the tokens that its cure changes: what a recogniser of syntax looks at."""

import re
from collections import Counter
from collections.abc import Sequence

from repairer.source.alignment import Row, code_rows
from repairer.source.hunks import Hunk, apply

_NO_ROW = Row(0, 0, "", ("",), 0)


class ParseError:
    def __init__(self, complaint: str, cure: Sequence[Hunk], source: str) -> None:
        self.complaint, self._source = complaint, source
        self.hunk = cure[0] if cure else None
        self.shape = self.hunk.kind if self.hunk else None
        self.old = self.new = _NO_ROW  # unless the cure changes a row's tokens
        if self.hunk and self.shape == "changed":
            cured = code_rows(apply(source, self.hunk.parts).source)
            if new := next((row for row in cured if row.line == self.hunk.line), None):
                self.old, self.new = self.hunk.old[0], new
        self.gone = list((Counter(self.old.words) - Counter(self.new.words)).elements())
        self.come = list((Counter(self.new.words) - Counter(self.old.words)).elements())
        self.changed = {*self.gone, *self.come}

    @property
    def is_reworded(self) -> bool:
        return self.old is not _NO_ROW

    def says(self, pattern: str) -> bool:
        return bool(re.match(pattern, self.complaint))

    @property
    def spot(self) -> str:
        """The student's tokens at the cure's first edit, with one more on each side."""
        if not self.hunk or self.shape != "changed":
            return ""
        edit = self.hunk.parts[0][0]
        near = [t for t in self.hunk.old[0].tokens if t.end >= edit.start and t.start <= edit.end]
        return self._source[near[0].start : near[-1].end]

    @property
    def brackets_pair_up(self) -> bool:
        words = self.old.words
        return all(words.count(a) == words.count(b) for a, b in ("()", "[]", "{}"))

    @property
    def changes_brackets(self) -> bool:
        brackets = self.changed & set("()[]{}")
        only = self.is_reworded and brackets == self.changed
        return only or (bool(brackets) and not self.brackets_pair_up)
