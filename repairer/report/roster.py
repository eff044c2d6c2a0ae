"""Finding the names and ids of a whole class in a text, however they are written."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from itertools import permutations

from repairer.analysis.names import RESERVED
from repairer.submissions.course_systems import Student

HIDDEN = "STUDENT"

_CONTACT = re.compile(r"[\w.+-]{1,64}@[\w-]+\.[\w.-]+")
_MATRICULATION = re.compile(r"\b[A-Za-z]{1,3}-?\d{6,}[A-Za-z]?\b")  # the export may give another id
_CREDIT = re.compile(
    r"(\b(?i:(?:written|made|created|coded|done) by|(?:worked|working|pair(?:ed)?) with"
    r"|(?:authors?|partners?|collaborators?):) +)[A-Z][\w'.-]*(?:(?: +| and |, )[A-Z][\w'.-]*)*"
)
_WORD = re.compile(r"[^\W_]+")
_PART = re.compile(r"\d+|[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*")  # `AdaLovelace2` has three
_BETWEEN_PARTS = re.compile(r"[ ,.'_-]{1,3}")
_PLAIN = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\u0131": "i"})
_SHORTEST_ID = 4  # digits; a shorter number is as likely to be part of the program
_LONG_PART = 5  # letters, from which a piece of a name is unlikely to be there by chance
_MOST_PARTS_JOINED = 3


def fold(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_PLAIN)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


class Roster:
    """`common` are words that so many programs use as code that they point at nobody."""

    def __init__(self, students: Iterable[Student], common: Collection[str] = ()) -> None:
        self._common = RESERVED | set(common)
        self._words: set[str] = set()
        self._numbers: set[str] = set()
        self._ends: dict[str, set[str]] = {}  # each end of a run-together name, and what is left
        self._joined: list[str] = []
        for id, name in dict.fromkeys(students):
            for text in (id.partition("@")[0], name):
                self._learn(text)
            if name.isalpha() and name.islower():  # as Canvas gives it: `lovelaceada`
                self._learn_joined(fold(name))
        self._all_joined = " ".join(self._joined)

    def _learn(self, text: str) -> None:
        self._numbers |= {n.lstrip("0") for n in re.findall(rf"\d{{{_SHORTEST_ID},}}", text)} - {""}
        parts = [fold(part) for part in _PART.findall(text) if not part.isdigit()]
        whole = [fold(word) for word in _WORD.findall(text) if not word.isdigit()]
        self._words.update(word for word in (*parts, *whole) if len(word) > 1 or not word.isascii())
        for size in range(2, _MOST_PARTS_JOINED + 1):
            self._words.update(map("".join, permutations(parts[: _MOST_PARTS_JOINED + 1], size)))

    def _learn_joined(self, name: str) -> None:
        self._joined.append(name)
        for cut in range(2, len(name) - 1):
            start, end = name[:cut], name[cut:]
            self._words.add(end + start)
            self._ends.setdefault(start, set()).add(end)
            self._ends.setdefault(end, set()).add(start)

    def hide(self, text: str, also: Collection[str] = ()) -> str:
        """For a student's own text, in which any word that may be a name goes."""
        text = _CREDIT.sub(rf"\1{HIDDEN}", _hide_contacts(text))
        words = list(_WORD.finditer(text))
        present = {fold(word[0]) for word in words}
        hidden = [word[0] in also or self._is_known(word[0], present) for word in words]
        for order in (range(1, len(words)), range(len(words) - 2, -1, -1)):  # middle names
            for n in order:
                beside = n - order.step
                if hidden[beside] and not hidden[n] and _adjoin(words[n], words[beside]):
                    hidden[n] = words[n][0].istitle() and fold(words[n][0]) in self._all_joined
        return _replaced(text, words, hidden)

    def hide_certain(self, text: str) -> str:
        """For our own sentences, in which `You` or `Line` is nobody: only ids and whole names."""
        text = _hide_contacts(text)
        words = list(_WORD.finditer(text))
        hidden = [self._has_id(word[0]) for word in words]
        for n in range(1, len(words)):
            pair = words[n - 1][0], words[n][0]
            if _adjoin(words[n - 1], words[n]) and fold("".join(pair)) in self._words:
                hidden[n - 1] = hidden[n] = True
        return _replaced(text, words, hidden)

    def _is_known(self, word: str, present: Collection[str]) -> bool:
        if word in self._common:
            return False
        parts = {word, *_PART.findall(word)} - self._common
        return self._has_id(word) or any(self._is_name(part, present) for part in parts)

    def _has_id(self, word: str) -> bool:
        return any(number.lstrip("0") in self._numbers for number in re.findall(r"\d+", word))

    def _is_name(self, word: str, present: Collection[str]) -> bool:
        plain = fold(word)
        if plain in self._words:
            return len(plain) > 2 or not word.islower()
        if rests := self._ends.get(plain):
            is_likely = len(plain) >= _LONG_PART or (len(plain) > 2 and word[0].isupper())
            return is_likely or any(rest in present for rest in rests)
        cores = (plain[1:], plain[:-1]) if len(plain) > _LONG_PART else ()  # `alovelace`
        return any(core in self._words or core in self._ends for core in cores)


def _hide_contacts(text: str) -> str:
    return _MATRICULATION.sub(HIDDEN, _CONTACT.sub(HIDDEN, text))


def _adjoin(one: re.Match[str], other: re.Match[str]) -> bool:
    first, second = sorted((one, other), key=re.Match.start)
    return bool(_BETWEEN_PARTS.fullmatch(one.string, first.end(), second.start()))


def _replaced(text: str, words: list[re.Match[str]], hidden: list[bool]) -> str:
    if not any(hidden):
        return text
    starts = {word.start() for word, is_hidden in zip(words, hidden, strict=True) if is_hidden}
    return _WORD.sub(lambda word: HIDDEN if word.start() in starts else word[0], text)
