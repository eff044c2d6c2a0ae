"""For what no rule explains: any one-token edit near the error, and then giving up on the line."""

import re

from repairer.proposers.syntax.line import CLOSER, HEADERS, KEYWORDS, OPENER, ends_value
from repairer.proposers.syntax.rule import Edits
from repairer.proposers.syntax.site import Site, StatementRules

RULES = StatementRules()
LAST_RESORTS = StatementRules()

_OPERATORS = (",", "+", "=", "==", ".", ":", "*", " in ")
_MOST_DELETED = 6


def _around(site: Site, reach: int) -> list[int]:
    """Python may point at the start of an expression that goes wrong later."""
    line = site.line
    centres = [site.at, *line.juxtaposed[:1]]
    near = [
        centre + step for step in sorted(range(-reach, reach + 1), key=abs) for centre in centres
    ]
    return [index for index in dict.fromkeys(near) if 0 <= index < len(line.tokens)]


@RULES.rule("print(1 ?)", "print(1 )")
def delete_token(site: Site) -> Edits:
    line = site.line
    for index in site.nearest(range(len(line.tokens))):
        token = line.tokens[index]
        if token.text not in CLOSER and token.text not in OPENER:
            is_meaningful = token.kind == "string" or token.text in site.vocabulary.names
            cost = 1.8 if is_meaningful else 1.0 if token.kind == "operator" else 1.3
            yield cost, line.replace(index, "")


@RULES.rule("for k:v in []: pass", "for k,v in []: pass")
def replace_token(site: Site) -> Edits:
    line = site.line
    for index in _around(site, 1):
        token = line.tokens[index]
        is_bracket = token.text in CLOSER or token.text in OPENER
        if (token.kind == "operator" and not is_bracket) or token.text in KEYWORDS:
            for rank, operator in enumerate(_OPERATORS):
                yield 1.3 + 0.05 * rank, line.replace(index, operator)


@RULES.rule("n = 2 * / 4", "n = 2 * 1 / 4")
def insert_token(site: Site) -> Edits:
    line = site.line
    variables = list(site.vocabulary.variables)[:3]
    for index in _around(site, 1):
        token = line.tokens[index]
        if ends_value(token):
            for operator in _OPERATORS:
                yield 1.5, line.insert(token.end, operator)
        else:
            for value in ("1", "0", *variables):
                yield 1.6, line.insert(token.end, " " + value)


@RULES.rule("print(1) and so on, you see", "print(1)")
def delete_tokens(site: Site) -> Edits:
    line = site.line
    count = len(line.tokens)
    for index in _around(site, 1):
        start = line.tokens[index - 1].end if index else line.tokens[0].start
        for stop in {*range(index + 2, min(index + _MOST_DELETED, count)), count} if index else ():
            yield 1.4 + 0.25 * (stop - index), line.splice(start, line.tokens[stop - 1].end, "")
        if index:
            yield (
                1.4 + 0.25 * index,
                line.splice(line.tokens[0].start, line.tokens[index].start, ""),
            )


@RULES.rule("print(1) shows the first number", "print(1)  # shows the first number")
def comment_out_remark(site: Site) -> Edits:
    line = site.line
    for index in line.juxtaposed[:1]:
        if (
            line.inside[index] is None
            and index > 2
            and _is_prose(line.masked[line.tokens[index].start :])
        ):
            yield 0.6, line.splice(line.tokens[index - 1].end, line.tokens[index].start, "  # ")


def _is_prose(code: str) -> bool:
    words = len(re.findall(r"[^\W\d][\w']*[,:.]? +(?=\w)", code[:300]))
    return words >= 1 + 3 * len(re.findall(r"[=(\[]", code))


@LAST_RESORTS.rule("Ask for a name\nname = input()", "# Ask for a name\nname = input()")
def comment_out_prose(site: Site) -> Edits:
    line = site.line
    is_code = line.first in ("print", "return", "import") or (
        line.first in HEADERS and site.heads_block
    )
    is_ruler = all(token.kind == "operator" for token in line.tokens) and len(line.tokens) > 3
    if "\n" not in line.text and not is_code and (is_ruler or _is_prose(line.masked)):
        yield 0.5 if len(line.tokens) > 2 else 0.9, line.insert(len(line.indent), "# ")


@LAST_RESORTS.rule("n = 1\nfloat n\nprint(n)", "n = 1\nprint(n)")
def drop_empty_statement(site: Site) -> Edits:
    """A declaration, a block's `end`, or a start that was abandoned: nothing is lost."""
    declaration = (
        r"(?:int|float|double|long|char|bool|str|[sS]tring|var|let)\s+\w+(?:\s*,\s*\w+)*;?"
    )
    if re.fullmatch(rf"{declaration}|end\s*\w*|\w+\s*=|\W+|\d\w*", site.line.masked.strip()):
        yield 0.45, ""


@LAST_RESORTS.rule("n = 1\n) = ? = (\nprint(n)", "n = 1\nprint(n)")
def drop_line(site: Site) -> Edits:
    yield 3.0 + min(0.2 * len(site.line.tokens), 4.0), ""
