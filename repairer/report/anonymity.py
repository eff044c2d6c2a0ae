"""A batch without the names, ids, paths and comments that say whose work it is."""

import keyword
import random
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import pairwise

from repairer.analysis.names import RESERVED
from repairer.report.roster import HIDDEN, Roster
from repairer.report.stored_batch import StoredBatch, assignments_of
from repairer.report.student_result import StudentResult, people_of
from repairer.source.tokens import Token, indentation, row_tokens, rows
from repairer.submissions.course_systems import Student
from repairer.submissions.submission import Submission

NOT_CODE = "(text that is not code)"

_SIGNATURE = re.compile(
    r"__(?:author|email|student|copyright|credits|maintainer)\w*__"
    r"|(?:my_?|lab_?)?(?:authors?|partners?|collaborators?|student_?(?:name|id|number))\d?"
    r"(?:_names?)?|my_?(?:name|id)",
    re.IGNORECASE,
)
_QUOTED = re.compile(
    r"""`[^`]*`|(?<!\w)'(?:\\.|[^'\\])*'(?!\w)|"(?:\\.|[^"\\])*"|^[ \t]+.*""", re.MULTILINE
)
_WORD = re.compile(r"[^\W_]+")
_DEPTH = {**dict.fromkeys("([{", 1), **dict.fromkeys(")]}", -1)}
_FEWEST_SHARING = 5  # programs; fewer may be a team that all name each other
_COMMON_SHARE = 0.2


def renumbered(batch: StoredBatch) -> StoredBatch:
    """Students are numbered at random, since the order of a class list would give them away."""
    people = people_of(batch.rows)
    distinct = list(set(people))
    random.SystemRandom().shuffle(distinct)
    numbers = {person: number for number, person in enumerate(distinct, 1)}
    place = {name: n for n, name in enumerate(assignments_of(batch.rows))}
    order = sorted(
        range(len(people)), key=lambda n: (place[batch.rows[n].assignment], numbers[people[n]])
    )
    rows = [_aliased(batch.rows[n], f"Student {numbers[people[n]]}") for n in order]
    return StoredBatch(rows, [batch.mastery[n] for n in order], batch.summaries)


def _aliased(row: StudentResult, alias: str) -> StudentResult:
    error = row.record.error and "This submission could not be judged."
    record = replace(row.record, submission="", warnings=(), error=error)  # these name files
    return replace(row, student=Student(alias), record=record)


class Unredacted:
    """How a row's texts are shown, by who wrote them. This one shows them as they are."""

    def lines(self, submission: Submission) -> list[str]:
        return submission.lines

    def theirs(self, text: str) -> str:
        return text

    def ours(self, text: str) -> str:
        """A sentence of ours, which may quote the student."""
        return text


class Redacted(Unredacted):
    def __init__(self, roster: Roster, submission: Submission | None) -> None:
        self._roster, self._submission = roster, submission

    def lines(self, submission: Submission) -> list[str]:
        lines = self.theirs("\n".join(_code_alone(submission.source))).split("\n")
        return lines[: len(submission.lines)]

    def theirs(self, text: str) -> str:
        return self._roster.hide(text, self._blanked)

    def ours(self, text: str) -> str:
        return self._roster.hide_certain(_QUOTED.sub(lambda quote: self.theirs(quote[0]), text))

    @cached_property
    def _blanked(self) -> frozenset[str]:
        """A hint may quote a header that is not code, with names that the export does not give."""
        source = self._submission.source if self._submission else ""
        shown = _code_alone(source)
        headers = (
            line.partition("#")[0]
            for line, kept in zip(source.split("\n"), shown, strict=False)
            if kept == NOT_CODE or kept.endswith(f'"{HIDDEN}"')
        )
        in_code = _WORD.findall("\n".join(line for line in shown if line != NOT_CODE))
        return frozenset(_WORD.findall("\n".join(headers))).difference(in_code, RESERVED)


def redactor(batch: Sequence[StudentResult]) -> Callable[[StudentResult], Redacted]:
    """Everyone is hidden in everyone's text, since students name their partners."""
    sources = {row.submission.source for row in batch if row.submission}
    uses = Counter(name for source in sources for name in _variables(source))
    enough = max(_FEWEST_SHARING, _COMMON_SHARE * len(sources) / len(assignments_of(batch) or "1"))
    common = [name for name, count in uses.items() if count >= enough]
    roster = Roster((row.student for row in batch), common)
    return lambda row: Redacted(roster, row.submission)


def _variables(source: str) -> set[str]:
    tokens = (token for row in rows(source) for token in row_tokens(row))
    names = {token.text for token in tokens if token.kind == "name" and token.text.islower()}
    return {word for name in names for word in name.split("_")}


@lru_cache(maxsize=8)  # a listing, its excerpt and its hints each ask
def _code_alone(source: str) -> list[str]:
    """Comments, docstrings, signatures and prose are blanked, so each line keeps its number."""
    lines: list[str] = []
    depth = 0
    for row in rows(source.removesuffix("\n")):
        tokens = row_tokens(row)
        code = row[: tokens[-1].end] if tokens else ""
        if tokens and depth <= 0:
            code = _blanked(code, tokens)
        if code != NOT_CODE:
            depth = max(depth, 0) + sum(_DEPTH.get(token.text, 0) for token in tokens)
        lines += (code + "\n" * (row.count("\n") - code.count("\n"))).split("\n")
    return lines


def _blanked(code: str, tokens: list[Token]) -> str:
    if len(tokens) == 1 and tokens[0].kind == "string":
        return indentation(code) + "..."
    is_text = any(token.kind in ("string", "number") for token in tokens[2:4])
    if is_text and tokens[1].text == "=" and _SIGNATURE.fullmatch(tokens[0].text):
        return code if indentation(code) else f'{tokens[0].text} = "{HIDDEN}"'
    return NOT_CODE if _is_prose(code, tokens) else code


def _is_prose(code: str, tokens: list[Token]) -> bool:
    """A header that lacks its `#`, such as `Name: Ada Lovelace`, or a comment in another style."""

    def is_word(token: Token) -> bool:
        return token.kind in ("name", "number") and not keyword.iskeyword(token.text)

    def is_proper(token: Token) -> bool:
        return is_word(token) and not token.text[0].islower()

    if tokens[0].text in ("//", "/", "%", "*", "-") and any(map(is_proper, tokens)):
        return True
    if any(is_proper(a) and is_proper(b) and a.kind == "name" for a, b in pairwise(tokens)):
        return True
    does_nothing = not any(token.text in "([" or token.text.endswith("=") for token in tokens)
    is_statement = tokens[0].text in RESERVED or bool(indentation(code))
    return does_nothing and not is_statement and any(map(is_proper, tokens))
