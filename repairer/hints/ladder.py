"""Three hints on one bug, with no model: a question, a place, and a kind of change."""

import ast
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from repairer.analysis.names import RESERVED, variables
from repairer.core.cache import content_key
from repairer.core.record import Diagnosis
from repairer.diagnosis.exceptions import shorten
from repairer.hints import changes, questions
from repairer.hints.contrast import contrast
from repairer.hints.evidence import UNREADABLE, Failing, describe
from repairer.mistakes import CONCEPTS, KINDS, UNKNOWN
from repairer.source.hunks import Kind, Row, code_rows
from repairer.source.program import read

_ABOUT_SPELLING = ("misspelt_name", "undefined_name", "wrong_brackets", "not_called")
_MOST_VARIABLES = 3
_LONGEST_SUBJECT = 60
_FINGERPRINT_DIGITS = 16


@dataclass(frozen=True)
class Bug:
    """The one thing that a ladder is about. Nothing in it is secret."""

    source: str
    error: Diagnosis
    example: Failing | None = None
    hidden_only: bool = False
    mistake: str = UNKNOWN
    subject: str = ""
    line: int | None = None
    shape: Kind | None = None  # what the patch does at `line`; if None, the trouble shows there
    after_block: str = ""  # the keyword of a block that ends at `line`, if the patch adds beyond it

    @property
    def omission(self) -> bool:
        return self.shape == "added"

    @property
    def row(self) -> Row | None:
        above = [row for row in code_rows(self.source) if row.line <= (self.line or 0)]
        return above[-1] if above else None

    @property
    def function(self) -> str | None:
        """Found by indentation, since the program may not parse."""
        row = self.row
        if row is None:
            return None
        depth = len(row.indent) + 1
        for above in reversed([one for one in code_rows(self.source) if one.line <= row.line]):
            if len(above.indent) < depth:
                if above.words[0] == "def" and above.words[1:]:
                    return above.words[1]
                depth = len(above.indent)
        return None


def fingerprint(bug: Bug) -> str:
    """The error's class and the form of its line, without its number or its variables' names.

    Where the line's own tokens are not at fault, the mistake's name tells bugs apart. Nothing goes
    in that the hints do not say.
    """
    row = bug.row
    outline = _outline(row) if row and not bug.omission else ()
    kind = bug.mistake if bug.shape in ("added", "indented", "moved") else None
    name = bug.subject if bug.error.label in ("name", "unbound_local") or row is None else None
    test = bug.example.case.name if bug.example and row is None else None
    key = content_key(bug.error.label, bug.function, outline, kind, name, test)
    return key[:_FINGERPRINT_DIGITS]


def _outline(row: Row) -> tuple[str, ...]:
    return tuple(
        "_" if word.isidentifier() and word not in RESERVED and before != "." else word
        for before, word in pairwise(("", *row.words))
    )


def example_of(bug: Bug) -> str:
    if bug.hidden_only and bug.error.label not in UNREADABLE:
        return "Your program passes the tests that you can see, but fails a hidden one."
    return describe(bug.example, bug.error.label)


def _trips_over_none(bug: Bug) -> bool:
    failure = bug.example.outcome.failure if bug.example else None
    crashed = failure is not None and failure.line == bug.line and "'NoneType'" in failure.message
    return crashed and bug.mistake == UNKNOWN


def question(bug: Bug) -> str:
    if _trips_over_none(bug):
        return questions.NONE_USED
    return (
        KINDS[bug.mistake].question if bug.mistake in KINDS else questions.BY_LABEL[bug.error.label]
    )


def place(bug: Bug, name_line: Callable[[int], str]) -> str:
    row = bug.row
    if row is None or bug.line is None:
        return _no_place(bug)
    within = f", in `{bug.function}`" if bug.function and row.words[0] != "def" else ""
    where = f"{name_line(bug.line)}{within}: `{shorten(row.code.partition(chr(10))[0])}`"
    crash = bug.error.line if bug.error.label != "logic" else None
    if bug.omission:
        at_top = row == code_rows(bug.source)[0] and row.words[-1] != ":"
        block = "loop" if bug.after_block in ("for", "while") else "block"
        after = f"after the {block} that ends at" if bug.after_block else "after"
        text = f"Something is missing {'near' if at_top else after} {where}."
    elif bug.shape:
        text = f"Look at {where}."
    elif bug.error.label in UNREADABLE:
        return f"Python gets stuck at {where}. The cause is there or just before it."
    else:
        text = f"{'The error shows' if crash else 'The wrong result comes out'} at {where}."
    if crash and crash != bug.line and bug.shape:
        return f"{text} The error itself shows at {name_line(crash)}."
    about_values = CONCEPTS[bug.mistake] not in ("blocks", "input and output")
    about_values &= bug.mistake not in _ABOUT_SPELLING
    names = _variables_on(row, bug.source) if about_values and not bug.omission else []
    return f"{text} What {_holds(names)} at that moment?" if names else text


def _no_place(bug: Bug) -> str:
    if bug.mistake == "unwritten_function" or bug.error.label == "name":
        return "Look at your `def` lines, and compare them with the names in the task."
    return "Follow your program from its first line, and note each value that it works out."


def _variables_on(row: Row, source: str) -> list[str]:
    program = read(source)
    if program is None or row.words[0] == "def":
        return []
    inner = (n for n in program.nodes if isinstance(n, ast.Lambda | ast.comprehension))
    own = (n.args if isinstance(n, ast.Lambda) else n.target for n in inner)
    fleeting = {node for binding in own for node in ast.walk(binding)}
    known = variables(node for node in program.nodes if node not in fleeting)
    used = (
        node.id
        for node in program.nodes
        if isinstance(node, ast.Name) and node.lineno == row.line and isinstance(node.ctx, ast.Load)
    )
    return [name for name in dict.fromkeys(used) if name in known][:_MOST_VARIABLES]


def _holds(names: list[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"do {', '.join(others)} and {last} hold" if others else f"does {last} hold"


def change(bug: Bug, name_line: Callable[[int], str]) -> str:
    unexplained = bug.mistake == UNKNOWN and bug.shape is None
    if unexplained and bug.example and (difference := contrast(bug.example)):
        return difference
    line = name_line(bug.line) if bug.line else "the step that gives the result"
    template = (
        KINDS[bug.mistake].change if bug.mistake in KINDS else changes.BY_LABEL[bug.error.label]
    )
    if _trips_over_none(bug):
        template = changes.NONE_USED
    elif bug.mistake == UNKNOWN and bug.error.label not in UNREADABLE:
        template = changes.BY_SHAPE.get(bug.shape or "", template)
    elif bug.mistake == UNKNOWN and bug.subject:
        template = changes.BY_SHAPE["unreadable"]
    quotable = 0 < len(bug.subject) <= _LONGEST_SUBJECT and "\n" not in bug.subject
    text = template.format(it=f"`{bug.subject}`" if quotable else f"part of {line}", line=line)
    rule = _rule(bug.row) if bug.mistake == UNKNOWN and bug.error.label == "syntax" else ""
    return f"{text[0].upper()}{text[1:]} {rule}".rstrip()


def _rule(row: Row | None) -> str:
    words = row.words if row else ("",)
    if words[1:2] == ("=",) and words.count("=") > 1 and "," in words and "(" not in words:
        return changes.ONE_ASSIGNMENT
    return changes.BY_FIRST_WORD.get(words[0], "")
