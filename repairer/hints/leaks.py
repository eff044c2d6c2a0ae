"""The last word on what a student may read. It needs no model, and trusts no text."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from repairer.core.assignment import Assignment
from repairer.core.suite import Case
from repairer.source.alignment import code_rows
from repairer.source.hunks import cut
from repairer.source.tokens import split_comment

_WORD = re.compile(r"\w+|[<>=!+\-*/]=|//|\*\*|[^\w\s`'\"\\]")
_QUOTED_CODE = re.compile(r"`([^`]+)`")
_CALL = re.compile(r"\w+\(")
# Python names a function as `f()` when a call does not fit it, and that is no call to copy.
_NAMED_IN_AN_ERROR = re.compile(r"\(\)(?= (takes|missing|got) )")
_OPERATOR = re.compile(r"[<>=+*/%\[]+|[!-]=")
_PROSE_MARKS = {",", ".", ":", ";", "?", "!", "-"}
_PATCH_WINDOW = 3  # tokens around a change that are enough to copy it
_PROSE_WINDOW = 5  # where all of them could be English
_DONOR_ROW = 5
_SHORTEST_SECRET = 4  # characters; anything shorter is in every sentence by chance

# Naming one of these gives nothing away.
_COMMON_KNOWLEDGE = "if elif else for while def return print input() type = None True False"


class Secrets:
    """Text is compared by tokens, so spacing and quotes hide nothing.

    What the student has already (their program, the statement, the visible tests) is no secret.
    """

    def __init__(self, source: str, patched: str, assignment: Assignment) -> None:
        self._source, self._patched, self._assignment = source, patched, assignment

    def leak_in(self, text: str, *, ours: bool = False) -> str | None:
        """What the text gives away, if anything.

        In our own sentences, an "and" between two pieces of code does not join them into the patch.
        """
        pieces = _NAMED_IN_AN_ERROR.sub("", text).split("`")
        whole, apart = _spell(text), "\n".join(map(_spell, pieces))
        for what, secrets in self._secrets.items():
            spelt = apart if ours and what == "the patch" else whole
            if any(secret in spelt and secret not in self._public for secret in secrets):
                return what
        return None

    def foreign_code_in(self, text: str) -> bool:
        """A model can work out a fix of its own, which no list of secrets holds."""
        words = _WORD.findall(text)
        windows = (_join(w) for w in _windows(words, _PATCH_WINDOW) if _OPERATOR.fullmatch(w[1]))
        quoted = map(_spell, [*_QUOTED_CODE.findall(text), *_CALL.findall(text)])
        if "```" in text or any(code not in self._public for code in (*windows, *quoted)):
            return True
        called = {name.removesuffix("(") for name in _CALL.findall(self._patched)}
        return any(word in called and _spell(word) not in self._public for word in words)

    @cached_property
    def _public(self) -> str:
        shown = (case for case in self._assignment.suite.cases if not case.hidden)
        tests = (text for case in shown for text in _texts(case))
        texts = (self._source, self._assignment.statement, _COMMON_KNOWLEDGE, *tests)
        return "\n".join(map(_spell, texts))

    @cached_property
    def _secrets(self) -> dict[str, set[str]]:
        assignment = self._assignment
        hidden = (case for case in assignment.suite.cases if case.hidden)
        data = (text for case in hidden for text in _texts(case))
        lines = (line for text in data for line in (text, *text.split("\n")))
        return {
            "the patch": set(self._patch_windows()),
            "a hidden test": {_spell(x) for x in lines if len(x.strip()) >= _SHORTEST_SECRET},
            "a solution": _donor_rows((assignment.reference or "", *assignment.peers)),
        }

    def _patch_windows(self) -> Iterator[str]:
        changed = {row.line for piece in cut(self._source, self._patched) for row in piece.new}
        for row in code_rows(self._patched):
            words = _WORD.findall(row.code) if row.line in changed else []
            yield from (_join(w) for w in _windows(words, _PATCH_WINDOW) if _is_code(w))
            yield from map(_join, _windows(words, _PROSE_WINDOW))


@lru_cache(maxsize=1)  # a batch has the same hundreds of peers for every submission
def _donor_rows(donors: tuple[str, ...]) -> set[str]:
    rows = {split_comment(line)[0].strip() for donor in donors for line in donor.split("\n")}
    return {_join(row) for row in map(_WORD.findall, rows) if len(row) >= _DONOR_ROW}


def _texts(case: Case) -> tuple[str, ...]:
    return case.name, case.given, case.expected, case.text


def _is_code(words: Iterable[str]) -> bool:
    return any(not word[0].isalnum() and word not in _PROSE_MARKS for word in words)


def _windows(words: list[str], size: int) -> Iterator[list[str]]:
    return (words[start : start + size] for start in range(len(words) - size + 1))


def _spell(text: str) -> str:
    return _join(_WORD.findall(text.replace("\\n", " ")))


def _join(words: Iterable[str]) -> str:
    return f" {' '.join(words)} " if words else "\0"
