"""Text that is not code at all, and giving up on a line."""

import re

from repairer.proposers.syntax.line import HEADERS
from repairer.proposers.syntax.rule import Edits
from repairer.proposers.syntax.site import Site, StatementRules

RULES = StatementRules()
LAST_RESORTS = StatementRules()  # offered for every broken statement, whatever else is found


@RULES.rule("print(1) shows the first number", "print(1)  # shows the first number")
def comment_out_remark(site: Site) -> Edits:
    line = site.line
    for index in line.juxtaposed[:1] if not line.opens_block else ():
        if (
            line.inside[index] is None
            and index > 2
            and _is_prose(line.masked[line.tokens[index].start :])
        ):
            yield 0.5, line.splice(line.tokens[index - 1].end, line.tokens[index].start, "  # ")


RULES.rewrite(
    "text_before_definition",
    r"^(\s*)(?!async\b)\S.*?(?=def \w+\s*\(.*\):$)",
    {r"\1": 0.8},
    "Try this one: def f():\n    pass",
    "def f():\n    pass",
)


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
        is_plain = len(line.tokens) > 2 or site.vocabulary.names.isdisjoint(line.words)
        yield 0.5 if is_plain else 0.9, line.insert(len(line.indent), "# ")


@LAST_RESORTS.rule("n = 1\nfloat n\nprint(n)", "n = 1\nprint(n)")
def drop_empty_statement(site: Site) -> Edits:
    """A declaration, a block's `end`, or a start that was abandoned: nothing is lost."""
    declaration = (
        r"(?:int|float|double|long|char|bool|str|[sS]tring|var|let)\s+\w+(?:\s*,\s*\w+)*;?"
    )
    if re.fullmatch(rf"{declaration}|end\s*\w*|\w+\s*=|\W+|\d\w*", site.line.masked.strip()):
        yield 0.45, ""


@LAST_RESORTS.rule("n = 1\n) = ? = ( = @ ? n $\nprint(n)", "n = 1\nprint(n)")
def drop_line(site: Site) -> Edits:
    yield 3.0 + min(0.2 * len(site.line.tokens), 4.0), ""
