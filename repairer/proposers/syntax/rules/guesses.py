"""For what no rule explains: any small edit near the error."""

from repairer.proposers.syntax.line import CLOSER, KEYWORDS, OPENER, ends_value
from repairer.proposers.syntax.rule import Edits
from repairer.proposers.syntax.site import Site, StatementRules

RULES = StatementRules()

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


@RULES.rule("n = 1 ?+ 2", "n = 1 + 2")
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


@RULES.rule("print(1) <--- ?", "print(1)")
def delete_tokens(site: Site) -> Edits:
    line = site.line
    count = len(line.tokens)
    values = [index + 1 for index in range(site.at) if ends_value(line.tokens[index])]
    for index in dict.fromkeys(_around(site, 1) + values[-1:]):
        start = line.tokens[index - 1].end if index else line.tokens[0].start
        for stop in [*range(index + 2, min(index + _MOST_DELETED, count)), count] if index else ():
            yield 1.4 + 0.25 * (stop - index), line.splice(start, line.tokens[stop - 1].end, "")
        if index:
            yield (
                1.4 + 0.25 * index,
                line.splice(line.tokens[0].start, line.tokens[index].start, ""),
            )
