"""What a program answered, in a form in which two answers can be compared."""

import ast
import re
from typing import Any

from repairer.core.suite import CaseKind
from repairer.core.verdict import Outcome

_UNROUNDED = re.compile(r"\.\d{11,}|-0\.0+(?!\d)")


def answer_of(kind: CaseKind, outcome: Outcome) -> str | None:
    """None where the run did not finish, or its result is no literal."""
    if outcome.result not in ("passed", "wrong"):
        return None
    if kind == "call" and meaning(kind, outcome.actual) is _NO_LITERAL:
        return None
    return outcome.actual


_NO_LITERAL = object()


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


def is_void(kind: CaseKind, answer: str) -> bool:
    """Nothing printed or returned: what a program does with an input that it never expected."""
    return answer == "None" if kind == "call" else not answer.strip()


def is_fragile(answer: str) -> bool:
    """The last digits of a float, and the sign of zero, depend on the order of operations."""
    return _UNROUNDED.search(answer) is not None


def gist(answer: str) -> str:
    """The sort of answer, without its details: words are kept, and numbers are only sized up."""
    if len(answer) <= 3:
        return answer
    return re.sub(r"[1-9]\d*", "1", answer)[:80]
