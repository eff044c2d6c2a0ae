"""What comes along when code is copied from a shell, a web page or a word processor."""

import itertools
import re
import unicodedata

from repairer.proposers.syntax.rule import Edits, Table
from repairer.source.tokens import row_words, rows

RULES: Table[str, str] = Table()

_LOOKALIKES = {
    **dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\u2014", "-"),
    **dict.fromkeys("\u00d7\u00b7\u2217\u22c5", "*"),
    "\u00f7": "/",
    "\u2264": "<=",
    "\u2265": ">=",
    "\u2260": "!=",
    "\u3002": ".",
    "\u00b2": "**2",
    "\u00b3": "**3",
    "\u3010": "[",
    "\u3011": "]",
    "\u3001": ",",
}
_DOUBLE, _SINGLE = "\u201c\u201d\u201e\u2033\uff02", "\u2018\u2019\u2032\u00b4"
_UNUSUAL = r"[^\t\n\f -~]"
_LEXEME = re.compile(
    r"#.*|(?s:\"\"\".*?\"\"\"|'''.*?''')|\"(?:[^\"\\\n]|\\.)*\"|'(?:[^'\\\n]|\\.)*'"
    rf"|[{_DOUBLE}\"](?P<double>[^{_DOUBLE}\"\n]*)[{_DOUBLE}\"]"
    rf"|[{_SINGLE}'](?P<single>(?:[^{_SINGLE}'\n]|(?<=\w)\u2019(?=\w))*)[{_SINGLE}']"
    rf"|(?P<character>{_UNUSUAL})"
)
_TRACEBACK = re.compile(
    r"^(?:Traceback \(most recent call last\):\n(?:  .*\n)*)?[A-Z]\w*Error: .*", re.MULTILINE
)
_PROMPT = re.compile(r"[ \t]*(?:>>>|In ?\[\d*\]:) ?")
_CONTINUATION = re.compile(r"[ \t]*\.\.\.:?(?: |$)")
_LINE_NUMBER = re.compile(r" *\d+[.:)|]?(?=\s|$|[A-Za-z#])")


@RULES.rule("n = 1\r\n\0print(n)", "n = 1\nprint(n)")
def control_characters(source: str) -> Edits:
    """Python refuses these even within strings and comments, or counts lines differently."""
    yield 0.0, re.sub("[\0\ud800-\udfff]", "", re.sub("\r\n?", "\n", source))


@RULES.rule("print(\u201cA \u2212 B\u201d,\u00a02 \u2212 1)", 'print("A \u2212 B", 2 - 1)')
def typographic_characters(source: str) -> Edits:
    if re.search(_UNUSUAL, source):
        yield 0.0, _LEXEME.sub(_plain, source)


def _plain(match: re.Match[str]) -> str:
    if match.lastgroup is None:
        return match[0]
    text = match[match.lastgroup]
    if match.lastgroup != "character":
        return f'"{text}"' if match.lastgroup == "double" else f"'{text}'"
    if text in _LOOKALIKES:
        return _LOOKALIKES[text]
    if text in _DOUBLE + _SINGLE:
        return '"' if text in _DOUBLE else "'"
    if text.isspace():
        return " "
    if unicodedata.category(text) in ("Cc", "Cf"):
        return ""
    plain = unicodedata.normalize("NFKC", text)
    return plain if plain.isascii() and not text.isidentifier() else text


@RULES.rule("```python\nprint(1)\n```", "\nprint(1)\n")
def code_fences(source: str) -> Edits:
    yield 0.0, "\n".join("" if re.fullmatch(r"\s*```\w*\s*", row) else row for row in rows(source))


@RULES.rule("print(n)\nNameError: no n", "print(n)\n# NameError: no n")
def pasted_traceback(source: str) -> Edits:
    yield 0.05, _TRACEBACK.sub(lambda match: re.sub(r"(?m)^(?=.)", "# ", match[0]), source)


@RULES.rule(">>> n = 1\n>>> print(n)\n1", "n = 1\nprint(n)\n# 1")
def shell_prompts(source: str) -> Edits:
    """Lines with no prompt are output in a whole transcript, but code beside a stray prompt."""
    lines = rows(source)
    if not any(_PROMPT.match(text) for text in lines):
        return
    stripped, transcript = [], []
    for text in lines:
        prompt = _PROMPT.match(text) or _CONTINUATION.match(text)
        stripped.append(text[prompt.end() :] if prompt else text)
        words = set(row_words(text))
        is_code = prompt or not words or text[0] in " \t" or words & {"=", "print", "import", "def"}
        transcript.append(stripped[-1] if is_code or text.endswith(":") else "# " + text)
    if sum(bool(_PROMPT.match(text)) for text in lines) > 1:
        yield 0.0, "\n".join(transcript)
        yield 0.3, "\n".join(stripped)
    else:
        yield 0.0, "\n".join(stripped)


@RULES.rule("1. if True:\n2.     print(1)", "if True:\n    print(1)")
def line_numbers(source: str) -> Edits:
    lines = source.split("\n")
    found = {i: match for i, text in enumerate(lines) if (match := _LINE_NUMBER.match(text))}
    numbers = [match[0].strip(" .:)|") for match in found.values()]
    in_order = all((len(a), a) < (len(b), b) for a, b in itertools.pairwise(numbers))
    if len(found) < 2 or not in_order or len(found) < 0.8 * sum(bool(t.strip()) for t in lines):
        return
    rests = {index: lines[index][match.end() :] for index, match in found.items()}
    margin = min((len(r) - len(r.lstrip()) for r in rests.values() if r.strip()), default=0)
    yield 0.0, "\n".join(rests[i][margin:] if i in rests else t for i, t in enumerate(lines))
