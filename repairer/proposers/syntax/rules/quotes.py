"""Quotes that are missing, unmatched, or ended early by an apostrophe."""

import re
from collections.abc import Iterator

from repairer.proposers.syntax.line import QUOTES, Line, line_of
from repairer.proposers.syntax.rule import Edits, Table
from repairer.proposers.syntax.site import Site, StatementRules
from repairer.proposers.syntax.statements import is_sound
from repairer.source.tokens import indentation

RULES = StatementRules()
FILE_RULES: Table[str, str] = Table()

_OTHER = {"'": '"', '"': "'"}
_MOST_PLACES = 16


def _places(pattern: str, line: Line) -> list[re.Match[str]]:
    """Matches in the raw text, since with a quote missing its tokens mean little."""
    found = list(re.finditer(pattern, line.text))
    return found[-_MOST_PLACES:]


@RULES.rule("print('Hello\")", "print('Hello')")
def match_quote(site: Site) -> Edits:
    line = site.line
    if line.stray_quotes or (line.juxtaposed and all(quote in line.text for quote in QUOTES)):
        for match in reversed(_places("['\"]", line)):
            cost = 0.2 if line.stray_quotes else 0.8
            yield cost, line.splice(match.start(), match.end(), _OTHER[match[0]])


@RULES.rule("print('It's late')", 'print("It\'s late")')
def quote_inside_string(site: Site) -> Edits:
    line = site.line
    if not (line.stray_quotes or line.juxtaposed):
        return
    for quote, other in _OTHER.items():
        marks = [match.start() for match in _places(quote, line)]
        for rank, start in enumerate(marks):
            for end in marks[rank + 2 : rank + 4]:
                inner = line.text[start + 1 : end]
                if other in inner:
                    text = quote + inner.replace(quote, "\\" + quote) + quote
                else:
                    text = other + inner + other
                apostrophes = len(re.findall(r"\w'(?:s|t|m|d|re|ll|ve|clock)\b", inner))
                cost = 0.1 if apostrophes == inner.count(quote) else 1.1
                yield cost, line.splice(start, end + 1, text)


@RULES.rule('print("Hello, world)', 'print("Hello, world")')
def close_quote(site: Site) -> Edits:
    line = site.line
    for quote in dict.fromkeys(token.text for token in line.stray_quotes):
        places = _places(r"(?<![\s,+])\s*(?:[),+\]]|:?\s*$|\.format\b|%\s*[(\w])", line)
        for rank, match in enumerate(reversed(places)):
            if quote in line.text[: match.start()]:
                is_empty = line.text[match.start() - 1] == quote and match[0] in (",", "+")
                yield 0.25 + 0.02 * rank + 0.5 * is_empty, line.insert(match.start(), quote)
                if match[0] in (",", "+"):
                    yield 0.45 + 0.02 * rank, line.insert(match.end(), quote)
                if match[0][:1] == " " and match[0].strip():
                    yield 0.24 + 0.02 * rank, line.insert(match.start() + 1, quote)


@RULES.rule('print(Hello")', 'print("Hello")')
def open_quote(site: Site) -> Edits:
    line = site.line
    for quote in dict.fromkeys(token.text for token in line.stray_quotes):
        for rank, match in enumerate(_places(r"[(,+=\[]\s*|\b(?:return|print)\s+", line)):
            if quote in line.text[match.end() :]:
                is_empty = line.text[match.end()] == quote
                yield 0.35 + 0.02 * rank + 0.5 * is_empty, line.insert(match.end(), quote)


@RULES.rule('n = 1\nprint(n")', "n = 1\nprint(n)")
def remove_quote(site: Site) -> Edits:
    line = site.line
    for match in _places("['\"]", line) if line.stray_quotes else ():
        is_whole = re.match(r"\W{1,2}[)\]]", line.text[match.end() :])  # as in `split(',)`
        yield 0.7 if is_whole else 0.34, line.splice(match.start(), match.end(), "")


@RULES.rule('print("\\")', 'print("\\\\")')
def escape_backslash(site: Site) -> Edits:
    line = site.line
    for match in _places(r"\\['\"]", line) if line.stray_quotes else ():
        yield 0.1, line.insert(match.start(), "\\")
    if re.search(r"\\[UuNx]", line.text):
        yield 0.3, re.sub(r"\\\\|\\", r"\\\\", line.text)


RULES.rewrite(
    "newline_outside_string", r"\\n\b", {r'"\n"': 0.4}, r"print(1, \n)", r'print(1, "\n")'
)


@RULES.rule("n = 1\nprint(f'{n')", "n = 1\nprint(f'{n}')")
def format_string(site: Site) -> Edits:
    line = site.line
    for index, token in enumerate(line.tokens):
        if token.kind == "string" and token.text[0] in "fF" and not is_sound(token.text):
            closed = re.sub(r"(\{[\w.\[\]()]+)(?![^{]*\})", r"\1}", token.text)
            yield 0.2, line.replace(index, closed)
            yield 0.3, line.replace(index, re.sub(r"(\{[^{}]*\})|(\w+\})", _opened, token.text))
            yield 0.4, line.replace(index, re.sub(r"(\{[^{}]*)\)", r"\1}", token.text, count=1))
            yield 0.9, line.replace(index, token.text[1:])


@RULES.rule("print('got '{}' in all'.format(2))", "print('got {} in all'.format(2))")
def field_outside_string(site: Site) -> Edits:
    yield 0.3, re.sub(r"(['\"])( ?\{[\w:.]*\} ?)\1", r"\2", site.line.text)


def _opened(match: re.Match[str]) -> str:
    return match[1] or "{" + match[2]


def _arguments(line: Line) -> Iterator[tuple[int, int]]:
    """Ranges of tokens that could each be one value."""
    for opener, closer in list(line.partner.items())[:6]:
        commas = [
            i for i in range(opener, closer) if line.words[i] == "," and line.inside[i] == opener
        ]
        yield opener + 1, closer
        for left, right in zip([opener, *commas], [*commas, closer], strict=True):
            yield left + 1, right
    for index in line.outermost("=")[-1:] + line.outermost("return")[:1]:
        yield index + 1, len(line.tokens)


@RULES.rule("name = input(What is your name?)", 'name = input("What is your name?")')
def quote_text(site: Site) -> Edits:
    line, known = site.line, site.vocabulary.names
    quote = "'" if "'" in line.text and not line.stray_quotes else '"'
    for first, stop in dict.fromkeys(_arguments(line)):
        tokens = line.tokens[first:stop]
        if not tokens or any(token.kind == "string" for token in tokens):
            continue
        start, end = tokens[0].start, tokens[-1].end
        text = line.text[start:end]
        if "\n" in text or is_sound(f"f({text})"):
            continue
        names = sum(token.text in known or token.kind == "number" for token in tokens)
        code = len(re.findall(r"[()\[\]=]", text))
        code += len(re.findall(r"\w\s*[-+*/%<>][-+*/%<>\s]*\w", text))
        cost = 0.5 + 0.5 * names + 0.8 * code + 0.6 * (line.inside[first] is None)
        yield cost, line.splice(start, end, quote + text + quote)
        if len(tokens) > 2 and tokens[0].text in known:
            words = line.text[tokens[1].start : end]
            yield cost - 0.2, line.splice(tokens[0].end, end, f", {quote}{words}{quote}")
        if len(tokens) > 2 and tokens[-1].text in known:
            words = line.text[start : tokens[-2].end]
            yield cost - 0.2, line.splice(start, tokens[-1].start, f"{quote}{words}{quote}, ")


@FILE_RULES.rule(
    'def f():\n    """Does it.\n    return 1', 'def f():\n    """Does it."""\n    return 1'
)
def close_long_string(source: str) -> Edits:
    """It may pair with the next docstring's opening, so each opening is a suspect."""
    lines = source.split("\n")
    for triple in ('"""', "'''"):
        if source.count(triple) % 2 == 0:
            continue
        yield 0.1, re.sub(rf"(?m)^([ \t]*){triple[:2]}(?= ?\w)", rf"\1{triple}", source, count=1)
        suspects = [index for index, text in enumerate(lines) if text.count(triple) % 2]
        for start in suspects[::2][:8]:
            end = start
            while end + 1 < len(lines) and _is_text(lines[end + 1], triple):
                end += 1
            in_call = "(" in lines[start].split(triple)[0]
            yield (
                0.1,
                "\n".join([*lines[:end], _closed(lines[end], triple, in_call), *lines[end + 1 :]]),
            )


def _closed(text: str, triple: str, in_call: bool) -> str:
    """Too few closing quotes are made up to three."""
    text = text.rstrip()
    tail = ")" if in_call and text.endswith(")") else ""
    text = text.removesuffix(tail)
    return (text if text.endswith(triple) else text.rstrip(triple[0])) + triple + tail


def _is_text(text: str, triple: str) -> bool:
    return triple not in text and not is_sound(text) and not line_of(text).opens_block


@FILE_RULES.rule('print("one\ntwo")', 'print("""one\ntwo""")')
def string_over_lines(source: str) -> Edits:
    lines = source.split("\n")
    for index in range(len(lines) - 1):
        top, bottom = line_of(lines[index]), line_of(lines[index + 1])
        if top.stray_quotes and top.unclosed and bottom.stray_quotes and bottom.unopened:
            opening, closing = top.stray_quotes[-1], bottom.stray_quotes[0]
            if opening.text == closing.text:
                head, tail = lines[:index], lines[index + 2 :]
                opened = top.insert(opening.start, opening.text * 2)
                closed = bottom.insert(closing.start, closing.text * 2)
                yield 0.2, "\n".join([*head, opened, closed, *tail])
                joined = f"{top.text.rstrip()} {bottom.text[len(indentation(bottom.text)) :]}"
                yield 0.3, "\n".join([*head, joined, "", *tail])
                return
