"""Token edit distance (TED): the size of a patch."""

from rapidfuzz.distance import Levenshtein

from repairer.source.tokens import indent_width, row_words, rows

NEWLINE, INDENT, DEDENT, FOREIGN = "\n", ">", "<", "?"
_FIRST_LETTER = ord("A")


class Ruler:
    """Measures many programs against one.

    Each token is spelt as one character, so the distance is one C call. Tokens that the original
    lacks can match nothing in it, so they share a character. Rows are spelt once and remembered,
    since a candidate differs from the last in a row or two.
    """

    def __init__(self, original: str) -> None:
        self._letters: dict[str, str] = {}
        self._rows: dict[str, tuple[int, str]] = {}
        for row in rows(original):
            for word in row_words(row):
                self._letters.setdefault(word, chr(_FIRST_LETTER + len(self._letters)))
        # A docstring would send every candidate down the slow way of splitting rows.
        long = [text for text in self._letters if text.startswith(('"""', "'''"))]
        self._stand_ins = [(f" {text}\n", f' "\0{n}"\n') for n, text in enumerate(long[:8])]
        for text, stand_in in self._stand_ins:
            self._letters[stand_in.strip()] = self._letters[text[1:-1]]
        self.spelling = self.spell(original)

    def spell(self, source: str) -> str:
        """One character for each of `tokenize(source)`."""
        for text, stand_in in self._stand_ins:
            source = source.replace(text, stand_in)
        parts = []
        levels = [0]
        level = 0
        known = self._rows
        for row in rows(source):
            width, letters = known.get(row) or self._spell_row(row)
            if width != level and letters:
                while width < levels[-1]:
                    levels.pop()
                    parts.append(DEDENT)
                if width > levels[-1]:
                    levels.append(width)
                    parts.append(INDENT)
                level = width
            parts.append(letters)
        return "".join(parts)

    def distance(self, source: str) -> int:
        return Levenshtein.distance(self.spelling, self.spell(source))

    def _spell_row(self, row: str) -> tuple[int, str]:
        letters = "".join([self._letters.get(word, FOREIGN) for word in row_words(row)])
        self._rows[row] = spelt = (indent_width(row), letters and letters + NEWLINE)
        return spelt


def token_distance(before: str, after: str) -> int:
    return Ruler(before).distance(after)
