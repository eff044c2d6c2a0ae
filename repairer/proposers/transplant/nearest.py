"""Finding the nearest of many programs without parsing or running them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from repairer.analysis.calls import reached_text
from repairer.analysis.names import RESERVED
from repairer.source.tokens import indent_width, rows

_WORD = re.compile(r"""#.*|"[^"]*"|'[^']*'|\.?\w+|[<>=!+\-*/]+|\S""")
_ANY_VARIABLE = "v"


class Bank:
    """Programs are compared as skeletons: their tokens, with every variable spelt alike."""

    def __init__(self, programs: Sequence[str], focus: str | None, tested: frozenset[str]) -> None:
        self._letters: dict[str, str] = {}
        self._rows: dict[str, tuple[int, str]] = {}
        self._programs = list(programs)
        self._skeletons = [self._skeleton(reached_text(text, focus, tested)) for text in programs]

    def nearest(self, text: str) -> list[str]:
        """Nearest first, except that repeats of a skeleton wait until the end."""
        ranked = process.extract(
            self._skeleton(text), self._skeletons, scorer=Levenshtein.distance, limit=None
        )
        seen = {""}
        first: list[str] = []
        repeats: list[str] = []
        for skeleton, _, index in sorted(ranked, key=lambda match: match[1:]):
            if skeleton:
                (repeats if skeleton in seen else first).append(self._programs[index])
            seen.add(skeleton)
        return first + repeats

    def _skeleton(self, text: str) -> str:
        parts = []
        previous = 0
        for row in rows(text):
            width, letters = self._rows.get(row) or self._spell(row)
            if letters:
                parts += [">" if width > previous else "<" * (width < previous), letters, "\n"]
                previous = width
        return "".join(parts)

    def _spell(self, row: str) -> tuple[int, str]:
        is_docstring = row.lstrip().startswith(('"""', "'''"))
        words = [] if is_docstring else [word for word in _WORD.findall(row) if word[0] != "#"]
        self._rows[row] = spelt = (indent_width(row), "".join(map(self._letter, words)))
        return spelt

    def _letter(self, word: str) -> str:
        if word.isidentifier() and word not in RESERVED:
            return _ANY_VARIABLE
        return self._letters.setdefault(word, chr(0x100 + len(self._letters) % 0xD000))


@lru_cache(maxsize=16)
def bank_of(programs: tuple[str, ...], focus: str | None, tested: frozenset[str]) -> Bank:
    return Bank(programs, focus, tested)
