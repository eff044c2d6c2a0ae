"""Whether a patch mends the student's code or replaces it."""

import ast

from rapidfuzz.distance import LCSseq

from repairer.analysis.calls import MODULE, functions
from repairer.analysis.stubs import is_placeholder
from repairer.source.distance import Ruler
from repairer.source.program import Function, Program, per_program, read
from repairer.source.tokens import row_words

# A body of fewer tokens is a line or so, where any fix replaces most of it.
_TINY = 16
_SMALLEST_REWRITE = 12  # tokens: in a one-line program, any fix is most of it
_PUNCTUATION = frozenset("()[]{},:.")  # it matches by chance, and so does not count as kept


def is_rewrite(before: str, after: str) -> bool:
    return bool(rewritten(before, after))


def is_most_of_the_program(ruler: Ruler, distance: int) -> bool:
    return distance >= max(len(ruler.spelling) // 2 + 1, _SMALLEST_REWRITE)


def rewritten(before: str, after: str) -> list[str]:
    """The attempted functions, or `MODULE` for a script, of which a patch replaces the most part.

    Code that is only added or only deleted replaces nothing. A text that does not parse is
    compared whole.
    """
    old, new = read(before), read(after)
    if old is None or new is None:
        return [MODULE] if _is_replaced(_words(before), _words(after)) else []
    mine, theirs = _bodies(old), _bodies(new)
    # A function that is gone may have been renamed, or its work done by a new one.
    added = [word for name, words in theirs.items() if name not in mine for word in words]
    return [name for name, words in mine.items() if _is_replaced(words, theirs.get(name, added))]


def _is_replaced(old: list[str], new: list[str]) -> bool:
    if len(old) < _TINY or old == new:
        return False
    old, new = ([word for word in words if word not in _PUNCTUATION] for words in (old, new))
    kept = LCSseq.similarity(old, new)
    return 2 * kept < len(old) and 3 * kept < 2 * len(new)


@per_program
def _bodies(program: Program) -> dict[str, list[str]]:
    """The tokens of each outermost function's body, and those outside them all."""
    found: dict[str, list[str]] = {MODULE: []}
    for name, function in functions(program).items():
        if program.scope_of(function) is program.tree:
            found[name] = _code(program, function.body)
    outside = (s for s in program.tree.body if not isinstance(s, Function | ast.ClassDef))
    found[MODULE] = _code(program, list(outside))
    return found


def _code(program: Program, statements: list[ast.stmt]) -> list[str]:
    return [w for s in statements if not is_placeholder(s) for w in _words(program.text(s))]


def _words(text: str) -> list[str]:
    return [word for word in row_words(text) if word != "\n"]
