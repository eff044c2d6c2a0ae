"""Keywords that are misspelt or misused, and the headers that they start."""

from rapidfuzz.distance import OSA

from repairer.proposers.syntax.line import HEADERS, KEYWORDS, ends_value, is_name, starts_value
from repairer.proposers.syntax.rule import Edits
from repairer.proposers.syntax.site import Site, StatementRules

RULES = StatementRules()

_LEADING = (*sorted(HEADERS), "return", "import", "from", "print", "global", "raise", "del")
_INFIX = ("in", "and", "or", "not", "is", "import", "for", "if", "else", "lambda", "as")
_COMPARISONS = {
    "greater than or equal to": ">=",
    "less than or equal to": "<=",
    "not equals?(?: to)?": "!=",
    "equals?(?: to)?": "==",
    "(?:greater|more) than": ">",
    "less than": "<",
}


@RULES.rule("for n in range(3)\n    print(n)", "for n in range(3):\n    print(n)")
def add_colon(site: Site) -> Edits:
    line = site.line
    if not line.lacks_colon and not (line.first in ("match", "case") and not line.opens_block):
        return
    if line.last in (";", ".", ","):
        yield 0.0, line.replace(len(line.tokens) - 1, ":")
    else:
        yield 0.0, line.insert(line.end, ":")
    if not site.heads_block:
        for index, token in enumerate(line.tokens[1:40], start=1):
            before = line.tokens[index - 1]
            after_header = ends_value(before) or before.text in ("else", "try")
            if after_header and token.kind == "name" and line.inside[index] is None:
                if starts_value(token) or token.text in ("return", "break", "continue", "pass"):
                    yield 0.2, line.insert(before.end, ":")
            elif token.text == ";":
                yield 0.2, line.replace(index, ":")


@RULES.rule("print(1):", "print(1)")
def remove_colon(site: Site) -> Edits:
    line = site.line
    if line.opens_block and (line.first not in HEADERS or len(line.outermost(":")) > 1):
        yield 0.9 if site.heads_block else 0.2, line.replace(len(line.tokens) - 1, "")


@RULES.rule("whlie False:\n    pass", "while False:\n    pass")
def respell_keyword(site: Site) -> Edits:
    line = site.line
    suspects = {0, *line.juxtaposed[:4], *(index - 1 for index in line.juxtaposed[:4])}
    for index in sorted(suspects):
        word = line.words[index]
        if not is_name(line.tokens[index]):
            continue
        for keyword in _INFIX if index else _LEADING:
            distance = OSA.distance(word.lower(), keyword, score_cutoff=2)
            if word != keyword and distance <= 1 + (len(keyword) > 4):
                if site.vocabulary.is_function(word) and index:
                    continue
                doubt = 0.5 * (word in site.vocabulary.variables) + 0.5 * (len(word) == 1)
                yield 0.3 * distance + doubt, line.replace(index, keyword)


@RULES.rule("n = 1\nifn > 0:\n    pass", "n = 1\nif n > 0:\n    pass")
def space_after_keyword(site: Site) -> Edits:
    line = site.line
    for index, (_, word, start, _) in enumerate(line.tokens[:40]):
        if word in site.vocabulary.names or word in KEYWORDS:
            continue
        for keyword in _INFIX if index else _LEADING:
            rest = word.removeprefix(keyword)
            if rest != word and (site.vocabulary.knows(rest) or (rest and not index)):
                yield 0.4, line.insert(start + len(keyword), " ")
        if line.first == "for" and index == 1 and word.endswith("in"):
            yield 0.4, line.insert(start + len(word) - 2, " ")


@RULES.rule("double(n):\n    return 2 * n", "def double(n):\n    return 2 * n")
def add_keyword(site: Site) -> Edits:
    line = site.line
    if line.opens_block and line.first not in KEYWORDS:
        is_signature = line.words[1:2] == ["("] and line.partner.get(1) == len(line.words) - 2
        costs = {
            "def": 0.4 if is_signature else 1.0,
            "if": 0.7,
            "for": 0.6,
            "while": 0.9,
            "elif": 1,
        }
        for keyword, cost in costs.items():
            yield cost, line.insert(line.tokens[0].start, keyword + " ")


@RULES.rule("n = 1\nif n is greater than 0: pass", "n = 1\nif n > 0: pass")
def worded_comparison(site: Site) -> Edits:
    for words, sign in _COMPARISONS.items():
        for text in site.line.rewrites(rf"\b(?:is )?{words}(?= [\w\"(-])", sign):
            yield 0.2, text


_IF = "n = 1\nif n: pass\n"
for _name, _pattern, _costs, _before, _after in [
    (
        "else_if",
        r"\belse\s*:?\s*if\b(?=.*:$)|\belse\s*if\b|\bels[ei]?if\b",
        {"elif": 0.0},
        "else if n: pass",
        "elif n: pass",
    ),
    (
        "else_with_condition",
        r"^(\s*)else\b\s*([^\s:].*?)\s*:(?=[^\]]*$)",
        {r"\1elif \2:": 0.2, r"\1else:": 0.5},
        "else n < 0: pass",
        "elif n < 0: pass",
    ),
    (
        "elif_without_condition",
        r"\belif\s*(\(\s*\))?\s*:",
        {"else:": 0.1},
        "elif: pass",
        "else: pass",
    ),
    (
        "while_without_condition",
        r"\bwhile\s*:",
        {"while True:": 0.4},
        "while: break",
        "while True: break",
    ),
    ("then_or_do", r"\s+(?:then|do)\s*:?$", {":": 0.1}, "if n then\n    pass", "if n:\n    pass"),
    (
        "early_colon",
        r"^(\s*(?:if|elif|while|for|def|return|print))\s*:\s*(?=\S)",
        {r"\1 ": 0.2},
        "if: n: pass",
        "if n: pass",
    ),
    (
        "loop_without_in",
        r"^(\s*for\s+\w+)(?:\s*(?:=|:|\bof\b|\bfrom\b)\s*|\s+)(?!.*\bin\b)(?=[\w\[\"])",
        {r"\1 in ": 0.3},
        "for i range(n): pass",
        "for i in range(n): pass",
    ),
    (
        "loop_without_variable",
        r"^(\s*for)\s+(?:in\s+)?(?=range\b)",
        {r"\1 i in ": 0.5},
        "for range(n): pass",
        "for i in range(n): pass",
    ),
    (
        "loop_with_condition",
        r"^(\s*)for\b(?=[^;]*[<>])(?!.*\bin\b)",
        {r"\1while": 0.5, r"\1if": 0.7},
        "for n < 0: n += 1",
        "while n < 0: n += 1",
    ),
    (
        "bracketed_loop",
        r"^(\s*for)\s*\((\w+\s+in\b.*)\)(?=\s*:)",
        {r"\1 \2": 0.1},
        "for (i in range(n)): pass",
        "for i in range(n): pass",
    ),
    (
        "filler_word",
        r"\b(?:the|each|every)\s+(?=\w)(?!in\b)|\bis\s+(?=in\b|not\s+in\b|[<>=!])",
        {"": 0.25},
        "for each i in range(n): pass",
        "for i in range(n): pass",
    ),
    (
        "worded_range",
        r"(\bin\s+|=\s*)(\w+)\s*(?:\bto\b|\.\.+)\s*(\w+)(?=\s*:)",
        {r"\1range(\2, \3 + 1)": 0.3, r"\1range(\2, \3)": 0.5},
        "for i in 1 to n: pass",
        "for i in range(1, n + 1): pass",
    ),
    (
        "default_before_required",
        r"(?<=[(,])(\s*)(\w+\s*=\s*[^,()]+)(,\s*)(\w+)(?=\s*[,)].*:)",
        {r"\1\2\3\4=None": 0.5, r"\1\4\3\2": 0.6},
        "def f(a=1, b): pass",
        "def f(a=1, b=None): pass",
    ),
    ("worded_inequality", r"\bnot\s*==?", {"!=": 0.2}, "b = n not == 2", "b = n != 2"),
    (
        "definition_without_brackets",
        r"^(\s*def\s+\w+)\s*([\w\s,]*):",
        {r"\1(\2):": 0.2},
        "def main: pass",
        "def main(): pass",
    ),
    (
        "converted_parameter",
        r"(?<=[(,])(\s*)(?:int|float|str|list)\s*\((\w+)\)(?=.*\)\s*:)",
        {r"\1\2": 0.55},
        "def f(int(m)): pass",
        "def f(m): pass",
    ),
    (
        "definition_for_call",
        r"^(\s*)def\s+(?=\w+\s*\(.*\)$)",
        {r"\1": 0.55},
        "def abs(-1)",
        "abs(-1)",
    ),
    (
        "import_order",
        r"\bimport\s+(\w+|\*)\s+from\s+([\w.]+)",
        {r"from \2 import \1": 0.2},
        "import pi from math",
        "from math import pi",
    ),
]:
    RULES.rewrite(_name, _pattern, _costs, _IF + _before, _IF + _after)
