"""A parser's complaint, in a beginner's words."""

import re
import unicodedata

from repairer.source.tokens import row_tokens, row_words

_CURLY_QUOTES = {"\u2018": "'", "\u2019": "'", "\u201c": '"', "\u201d": '"', "\u201e": '"'}
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
_BLOCK_OPENERS = frozenset(
    {"if", "elif", "else", "for", "while", "def", "class", "try", "except", "finally", "with"}
)
_NAMED_CHARACTER = re.compile(r"invalid .*character.*U\+([0-9A-F]+)")
# Operators of other languages, and of mathematics.
_FOREIGN = {
    r"(?<=[\w\]])\s*(\+\+|--)\s*(?:[;):]|$)": (
        "Python has no `++` or `--`. Changing a variable by one takes an assignment."
    ),
    r"(&&|\|\|)": "Python has no `&&` or `||`. It joins conditions with words.",
    r"(!)(?![=\s]*=)": "Python has no `!` by itself. It turns a condition round with a word.",
    r"(=[<>]|<>|===)": "Python spells its comparisons `<=`, `>=`, `==` and `!=`.",
}
# Python counts lines over the whole program, which in a notebook are not the student's.
_OTHER_LINE = re.compile(r" \(detected at line \d+\)| on line \d+")

_PLAIN = {
    r"inconsistent use of tabs": "The indentation mixes tabs and spaces. Use only spaces.",
    r"expected an indented block after (.+)": r"The \1 needs an indented line below it.",
    r"unexpected indent": "This line is indented, but no block starts just above it.",
    r"unindent does not match": "This line's indentation lines up with no line above it.",
    r"expected ':'": "This line starts a block, so it must end with a colon (:).",
    r"'(.)' was never closed": r"The bracket \1 is opened here and never closed.",
    r"unmatched '(.)'": r"The bracket \1 closes nothing: there is no opening bracket for it.",
    r"closing parenthesis '(.)' does not match opening parenthesis '(.)'": (
        r"A bracket is opened with \2 but closed with \1."
    ),
    r"unterminated .*string": "A string starts here and its closing quote is missing.",
    r"Missing parentheses in call to '(\w+)'": r"\1 needs brackets in Python 3: \1(...).",
    r".*(?:meant '==' |meant \"==\")": (
        "A single = stores a value in a name, which cannot be done here. To compare, use ==."
    ),
    r"cannot assign to (.+)": r"The left of = must be something that can hold a value, not a \1.",
    r".*forgot a comma": "Something is missing between two values, perhaps a comma or an operator.",
    r"'(return|yield)' outside function": r"\1 is outside any function. Check its indentation.",
    r"'(break|continue)' (?:outside|not properly in) loop": r"\1 is outside any loop.",
    r"invalid decimal literal": "A number runs straight into a name. Is an operator missing?",
}


def explain_syntax(error: SyntaxError, source: str) -> str:
    lines = source.split("\n")
    line = lines[error.lineno - 1] if error.lineno and error.lineno <= len(lines) else ""
    complaint = _OTHER_LINE.sub("", error.msg)
    words = list(row_words(line))
    if named := _NAMED_CHARACTER.match(complaint):
        return _explain_character(chr(int(named[1], 16)))
    if complaint.startswith("invalid decimal") and (strays := list(filter(_is_stray, words))):
        return _explain_character(strays[0])  # older Pythons blame the number before it
    if line.lstrip().startswith(">>>"):
        return "The >>> was pasted from the Python shell. It is the shell's prompt, not code."
    if complaint.startswith("unterminated") and (curly := set(line) & _CURLY_QUOTES.keys()):
        return _explain_character(min(curly))
    if foreign := foreign_operator(line):
        return foreign[1]
    if words[:2] == ["else", "if"]:
        return "Python spells `else if` as `elif`."
    for pattern, plain in _PLAIN.items():
        if match := re.match(pattern, complaint):
            return match.expand(plain)
    return _explain_line(words) or f"Python cannot read this line: {complaint.rstrip('.')}."


def foreign_operator(line: str) -> tuple[tuple[int, int], str] | None:
    """Where in the line it stands, and what is wrong with it."""
    code = [" "] * len(line)
    for token in row_tokens(line):
        is_text = token.kind == "string"
        code[token.start : token.end] = "_" * len(token.text) if is_text else token.text
    found = ((re.search(pattern, "".join(code)), words) for pattern, words in _FOREIGN.items())
    return next(((match.span(1), words) for match, words in found if match), None)


def _is_stray(word: str) -> bool:
    return len(word) == 1 and not word.isascii() and not word.isidentifier()


def _explain_character(character: str) -> str:
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    if character in _CURLY_QUOTES:
        return (
            f"This line has a curly quote {character} ({name}), as word processors type. "
            f"Python needs a straight one: {_CURLY_QUOTES[character]}"
        )
    if character in _DASHES:
        return f"This line has a dash {character} ({name}) where Python needs a minus sign: -"
    if character == "\xa0":
        return f"This line has a no-break space ({name}). It looks like a space; type a real one."
    if not character.isprintable():
        return f"This line has an invisible character ({name}). Type the line again."
    return f"Python does not allow the character {character} ({name}) outside a string."


def _explain_line(words: list[str]) -> str | None:
    """For a bare "invalid syntax", what the line itself shows."""
    if not words:
        return None
    if words[0] in _BLOCK_OPENERS and ":" not in words:
        return _PLAIN["expected ':'"]
    if words in (["else", ":"], ["finally", ":"]):
        return f"This `{words[0]}` belongs to nothing above it. Check the indentation around it."
    return None
