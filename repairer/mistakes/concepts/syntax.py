"""Mistakes that stop Python reading a program. `proposers.syntax` finds their cures."""

import ast
import keyword
import re

from repairer.mistakes.changed_nodes import Difference
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.syntax_change import ParseError
from repairer.source.alignment import Row
from repairer.source.parsing import parse

_QUOTES = set("'\"")
_OWN_QUOTE_IN_FIELD = re.compile(r"""\bf(["'])(?:(?!\1).)*\{[^{}]*?\1""")
_DIGIT_FIRST = re.compile(r"\b\d+[^\W\d]")


MISSING_COLON = MistakeKind(
    "missing_colon",
    "A line that opens a block has no colon",
    question="How does Python know that a line such as an `if` or a `for` opens a block?",
    check="What comes after this line, and what tells Python to expect that?",
    change="{line} opens a block, and lacks the punctuation that must end such a line.",
    examples=["if x«|:»\n  pass"],
)


@MISSING_COLON.recogniser(3)
def _(error: ParseError) -> Subject:
    return (
        ":" in error.come
        and error.new.words[-1] == ":" != error.old.words[-1]
        and error.old.words[0]
    )


UNBALANCED_BRACKETS = MistakeKind(
    "unbalanced_brackets",
    "Brackets do not pair up",
    question="Can you find the partner of every bracket that you open or close?",
    check="Count the brackets from left to right. Which one has no partner?",
    change="The brackets on {line} do not pair up. Match each with its partner.",
    examples=["print(abs(1)«|)»", "if len(s«0|)» > 1:\n  pass"],
)


@UNBALANCED_BRACKETS.recogniser(6)
def _(error: ParseError) -> Subject:
    return error.changes_brackets and not error.brackets_pair_up


@UNBALANCED_BRACKETS.recogniser(9)
def _(error: ParseError) -> Subject:
    return error.says(r".*(never closed|does not match opening)|unmatched") and error.spot


QUOTES_IN_F_STRING = MistakeKind(
    "quotes_in_f_string",
    "A field of an f-string uses the string's own quotes, which Python allows only from 3.12",
    question="Reading your f-string from the left, at which quote does Python think that it ends?",
    check="Which quote did you mean to end the string?",
    change="Python has two kinds of quotes. Which could you use inside the braces on {line}?",
    examples=["""print(f"{ages[«"|'»cat']}")"""],
)


@QUOTES_IN_F_STRING.recogniser()
def _(error: ParseError) -> Subject:
    return bool(_OWN_QUOTE_IN_FIELD.search(error.old.text)) and _changes_only_quotes(error)


UNCLOSED_STRING = MistakeKind(
    "unclosed_string",
    "The quotes of a string do not pair up",
    question="How does Python know where a piece of text starts and where it ends?",
    change="A string on {line} needs the same kind of quote at both of its ends.",
    examples=["print('hi«|'»)"],
)


@UNCLOSED_STRING.recogniser()
def _(error: ParseError) -> Subject:
    return error.says("unterminated .*string")


@UNCLOSED_STRING.recogniser(4)
def _(error: ParseError) -> Subject:
    return _changes_only_quotes(error) and not _QUOTES.isdisjoint(error.old.words)


def _changes_only_quotes(error: ParseError) -> bool:
    old, new = ([mark for mark in row.text if mark in _QUOTES] for row in (error.old, error.new))
    return old != new and _bare(error.old) == _bare(error.new)


def _bare(row: Row) -> str:
    return re.sub(r"[\s'\"]", "", row.code)


MISSING_QUOTES = MistakeKind(
    "missing_quotes",
    "Text is written without quotes",
    question="How does Python tell a piece of text from a name or an operator?",
    check="Is each word there meant as a variable, or as text?",
    change="Something on {line} is meant as text, and must be marked as a string.",
    experiment='Try `print("cat")` and then `print(cat)`. Why does one of them give an error?',
    examples=["print(«*|'*'»)"],
)


@MISSING_QUOTES.recogniser(4)
def _(error: ParseError) -> Subject:
    return _changes_only_quotes(error)


@MISSING_QUOTES.recogniser()
def _(old: ast.Name, new: ast.Constant, found: Difference) -> Subject:
    return new.value == old.id and old.id


MISSING_SEPARATOR = MistakeKind(
    "missing_separator",
    "Two values have no comma or operator between them",
    question="When two values stand side by side, what tells Python what to do with them?",
    change="Two values on {line} need something between them, to part or join them.",
    examples=["x = 1\nprint('a'«|,» x)", "x = 2«|*»y"],
)


@MISSING_SEPARATOR.recogniser(7)
def _(error: ParseError) -> Subject:
    return bool(error.come) and set(error.come) <= set(",+*%.") and set(error.gone) <= set(".;")


@MISSING_SEPARATOR.recogniser(9)
def _(error: ParseError) -> Subject:
    return error.says(".*forgot a comma") and error.spot


EXTRA_PUNCTUATION = MistakeKind(
    "extra_punctuation",
    "A comma, dot, colon or semicolon stands where none belongs",
    question="What is each comma, dot and colon in your program there to do?",
    change="{line} has a {it} where none belongs.",
    examples=["print(1,«,|» 2)"],
)


@EXTRA_PUNCTUATION.recogniser(7)
def _(error: ParseError) -> Subject:
    one_mark = len(error.changed) == 1 and error.changed <= set(",.:;")
    return one_mark and not error.come and error.gone[0]


ASSIGNMENT_FOR_COMPARISON = MistakeKind(
    "assignment_for_comparison",
    "A single = is used to compare, or == to store",
    question="How does storing a value differ from asking if two are equal?",
    check="Read it aloud. Does it ask a question, or give an order?",
    change="Which of the two does {line} need?",
    experiment=(
        "Try `age = 4`, then `age == 5`, then `print(age)`. Which sign stores, and which asks?"
    ),
    examples=["if x «=|==» 1:\n  pass"],
)


@ASSIGNMENT_FOR_COMPARISON.fix("x = 0\nx «==|=» 1")
def store(node: ast.Compare, site: Site) -> Edits:
    if isinstance(site.program.parent[node], ast.Expr) and isinstance(node.ops[0], ast.Eq):
        yield site.between(node.left, node.comparators[0], "="), 0.3


@ASSIGNMENT_FOR_COMPARISON.recogniser(5)
def _(error: ParseError) -> Subject:
    return error.changed == {"=", "=="} and error.gone[0]


@ASSIGNMENT_FOR_COMPARISON.recogniser()
def _(old: ast.Expr, new: ast.Assign | ast.AugAssign, found: Difference) -> Subject:
    return isinstance(old.value, ast.Compare) and isinstance(old.value.ops[0], ast.Eq) and "=="


MALFORMED_OPERATOR = MistakeKind(
    "malformed_operator",
    "An operator is not one that Python accepts there",
    question="What does each of your operators mean, and is that how Python writes it?",
    change="An operator on {line} is not one that Python accepts at that place.",
    examples=["x = 1 «=<|<=» 2", "if a«,| and» b:\n  pass"],
)


@MALFORMED_OPERATOR.recogniser(7)
def _(error: ParseError) -> Subject:
    words = error.changed - {",", "and", "or", "not", "in", "is"}
    only_operators = set("".join(words)) <= set("+-*/%<>=!&|^")
    return bool(error.gone) and only_operators and "".join(error.gone)


MISSPELT_KEYWORD = MistakeKind(
    "misspelt_keyword",
    "A keyword is misspelt or missing",
    question="Is each of Python's own words there, spelt exactly, with the right capitals?",
    change="{line} needs one of Python's keywords, spelt exactly and in lower case.",
    examples=["«If|if» x:\n  pass"],
)


@MISSPELT_KEYWORD.recogniser(2)
def _(error: ParseError) -> Subject:
    old, new = error.old.words[0], error.new.words[0]
    return old != new and keyword.iskeyword(new) and old * (old in error.gone)


@MISSPELT_KEYWORD.recogniser(8)
def _(error: ParseError) -> Subject:
    one_keyword = len(error.come) == 1 and keyword.iskeyword(error.come[0])
    return one_keyword and len(error.gone) <= 1 and "".join(error.gone)


MALFORMED_BRANCH = MistakeKind(
    "malformed_branch",
    "An else or elif has the wrong form, or no if",
    question="What may follow `else`, what must follow `elif`, and what has to come before either?",
    change=(
        "The branch on {line} has the wrong form. `elif` needs a condition, `else` takes"
        " none, and both must come straight after the block of an `if`."
    ),
    examples=["if x:\n  pass\n«else if|elif» y:\n  pass"],
)


@MALFORMED_BRANCH.recogniser(1)
def _(error: ParseError) -> Subject:
    first = error.hunk.old[0].words[0] if error.hunk and error.hunk.old else ""
    if error.shape == "changed":
        reshaped = error.old.words[:2] != error.new.words[:2] and bool(error.changed - set(":;("))
    else:
        reshaped = error.shape != "indented"
    return reshaped and first in ("else", "elif") and first


CALL_WITHOUT_BRACKETS = MistakeKind(
    "call_without_brackets",
    "A function is called without brackets, as print was in Python 2",
    question="How do you hand a value to a function, such as `print`?",
    change="A function on {line} is used without the punctuation of a call.",
    examples=["print« 1|(1)»", "for i in range« n|(n)»:\n  pass"],
)


@CALL_WITHOUT_BRACKETS.recogniser()
def _(error: ParseError) -> Subject:
    return error.says("Missing parentheses in call to 'print'")


@CALL_WITHOUT_BRACKETS.recogniser(5)
def _(error: ParseError) -> Subject:
    only_brackets = not error.gone and sorted(error.come) == ["(", ")"]
    return only_brackets and error.brackets_pair_up and "(" not in error.old.words


INVALID_TARGET = MistakeKind(
    "invalid_target",
    "What is left of = cannot hold a value",
    question="In an assignment, which side receives the value, and what may stand there?",
    change="On {line}, only a variable or an item may stand on the left of the `=`.",
    examples=["x« + 1|» = y"],
)


@INVALID_TARGET.recogniser(9)
def _(error: ParseError) -> Subject:
    return error.says("cannot assign to") and error.spot


INVALID_NAME = MistakeKind(
    "invalid_name",
    "A name starts with a digit, or holds a space",
    question="Which characters may a name hold, and which may it begin with?",
    change="A name on {line} is not a legal one. Check how it starts, and for gaps in it.",
    examples=["«1st|lst» = []", "def is« |_»prime(n):\n  pass", "«1|»st = []"],
    counterexamples=["x = 5«cm|»"],
)


@INVALID_NAME.recogniser(5)
def _(error: ParseError) -> Subject:
    return error.is_reworded and _mends_name(error.old, error.new, error.come)


def _mends_name(old: Row, new: Row, come: list[str]) -> bool:
    only_names = all(word.isidentifier() and not keyword.iskeyword(word) for word in come)
    lost_digit = len(_DIGIT_FIRST.findall(new.code)) < len(_DIGIT_FIRST.findall(old.code))
    closed_up = _bare(old).replace("_", "") == _bare(new).replace("_", "")
    keeps_a_name = bool(come) or _count_names(old) == _count_names(new)  # not `5cm` cut to `5`
    return only_names and ((lost_digit and keeps_a_name) or (closed_up and bool(come)))


def _count_names(row: Row) -> int:
    return sum(word.isidentifier() for word in row.words)


PASTED_CHARACTER = MistakeKind(
    "pasted_character",
    "A character comes from a word processor or a web page",
    question="Did you type all of this program yourself, or was some of it pasted in?",
    change="{line} holds a character that is not Python. Type the line again by hand.",
    examples=["x = 2 «\u2212|-» 1"],
)


@PASTED_CHARACTER.recogniser()
def _(error: ParseError) -> Subject:
    return error.says(r"invalid (non-printable )?character")


STRAY_TEXT = MistakeKind(
    "stray_text",
    "Something that is not code is left in the program",
    question="Python reads everything but comments as code. Is all of yours meant as code?",
    change="{it} does not belong in the code there. Take out what is not meant for Python.",
    examples=["x = int(input())«212|»", "x = 5«cm|»"],
)


@STRAY_TEXT.recogniser(1)
def _(error: ParseError) -> Subject:
    return error.is_reworded and error.old.code.startswith(">>") and error.old.code[:3]  # a prompt


@STRAY_TEXT.recogniser(8)
def _(error: ParseError) -> Subject:
    gone = error.gone
    if error.hunk is None or error.says("cannot assign to"):
        return None
    if error.shape == "removed":
        return not any(map(_is_code, error.hunk.old)) and error.hunk.old[0].code
    if error.come or not gone or error.changed & set("()[]{}"):
        return None
    short_or_last = len(gone) <= 2 or list(error.old.words[-len(gone) :]) == gone
    return short_or_last and gone[0] * (len(gone) == 1)


def _is_code(row: Row) -> bool:
    return keyword.iskeyword(row.words[0]) or "(" in row.words or parse(row.code) is not None
