"""Reverts that only match the student's tokens by chance, in a function that is being replaced.

Each saves a token or two, and splices two unlike programs into one that nobody would write. A few
tests seldom notice what that breaks.
"""

from collections import Counter

from rapidfuzz.distance import Levenshtein, Prefix

from repairer.search.patch import LARGEST_MEND
from repairer.search.row_diff import Comparison, Outline
from repairer.source.alignment import Row, code_rows

_NEARLY_OWN = 3  # tokens in which a row may differ from the student's: one argument, or two slips


class ChanceMatches:
    def __init__(self, pair: Comparison) -> None:
        self._source, self._rows = pair.patched.source, _counted(pair.patched.rows)
        self._replaced: dict[range, list[Row]] = {}  # for each such body, the student's rows
        own = _functions(pair.student)
        for name, rows in _functions(pair.patched).items():
            theirs = own.get(name, [])
            if not theirs or Levenshtein.distance(_words(rows), _words(theirs)) > LARGEST_MEND:
                header = next((row for row in rows if row.words[-1] == ":"), rows[-1])
                self._replaced[range(header.end, rows[-1].end)] = theirs

    def found_in(self, form: str) -> bool:
        """Rows may go, change places, or give way to the student's. Only a check may be added."""
        place = Prefix.similarity(self._source, form)
        own = next((rows for body, rows in self._replaced.items() if place in body), None)
        if own is None:
            return False
        rows = _counted(code_rows(form))
        come, gone = [words for _, words in rows - self._rows], self._rows - rows
        if come and not gone and not any(words[0] == "raise" for words in come):
            return True
        return not all(any(_is_nearly(words, row.words) for row in own) for words in come)


def _is_nearly(words: tuple[str, ...], own: tuple[str, ...]) -> bool:
    return Levenshtein.distance(words, own) <= min(_NEARLY_OWN, len(own) // 3)


def _functions(outline: Outline) -> dict[str, list[Row]]:
    found = {name: outline.rows[at.start : at.stop] for name, at in outline.definitions.items()}
    openings = ((n, next(r for r in rows if r.words[0] != "@")) for n, rows in found.items())
    return {name: found[name] for name, row in openings if row.words[0] != "class"}


def _words(rows: list[Row]) -> list[str]:
    return [word for row in rows for word in row.words]


def _counted(rows: list[Row]) -> Counter[tuple[int, tuple[str, ...]]]:
    return Counter((row.width, row.words) for row in rows)
