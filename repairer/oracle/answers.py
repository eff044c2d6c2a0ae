"""What a program answered, in a form in which two answers can be compared."""

import ast
import re
from collections.abc import Sequence
from typing import Any

from repairer.core.suite import CaseKind, Suite
from repairer.core.verdict import Outcome
from repairer.oracle.to_cases import Answered

_UNROUNDED = re.compile(r"\.\d{11,}|-0\.0+(?!\d)")
_SHORT_ANSWER = 500
_NO_LITERAL = object()


def answer_of(kind: CaseKind, outcome: Outcome) -> str | None:
    """None where the run did not finish, or its result is no literal."""
    if outcome.result not in ("passed", "wrong"):
        return None
    if kind == "call" and meaning(kind, outcome.actual) is _NO_LITERAL:
        return None
    return outcome.actual


def meaning(kind: CaseKind, answer: str) -> Any:
    """Equal for two answers that a test would not tell apart."""
    if kind == "stdin":
        return "\n".join(line.rstrip() for line in answer.splitlines()).strip("\n")
    try:
        return ast.literal_eval(answer)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return _NO_LITERAL


def agree(kind: CaseKind, one: str, other: str | None) -> bool:
    return other is not None and (one == other or meaning(kind, one) == meaning(kind, other))


def usable(rows: Sequence[Answered], suite: Suite) -> list[Answered]:
    """Without answers that are bulky, or that a right program need not share."""
    tests = [case for case in suite.cases if case.kind != "native"]
    longest = max([_SHORT_ANSWER, *(2 * len(case.expected) for case in tests)])
    void_is_fine = any(_is_void(case.kind, case.expected) for case in tests)
    return [
        row
        for row in rows
        if len(row.answer) <= longest
        and (void_is_fine or not _is_void(row.input.kind, row.answer))
        and (bool(suite.tolerance and row.input.kind == "stdin") or not _is_fragile(row.answer))
    ]


def _is_void(kind: CaseKind, answer: str) -> bool:
    """Nothing printed or returned: what a program does with an input that it never expected."""
    return answer == "None" if kind == "call" else not answer.strip()


def _is_fragile(answer: str) -> bool:
    """The last digits of a float, and the sign of zero, depend on the order of operations."""
    return _UNROUNDED.search(answer) is not None


def sort_of(answer: str) -> str:
    """The sort of answer, without its details: words are kept, and numbers are only sized up."""
    if len(answer) <= 3:
        return answer
    return re.sub(r"[1-9]\d*", "1", answer)[:80]
