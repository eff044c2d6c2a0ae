"""Brackets that are missing, extra or of the wrong kind."""

import re

from repairer.proposers.syntax.line import CLOSER, OPENER, Line, ends_value, is_name, starts_value
from repairer.proposers.syntax.rule import Edits
from repairer.proposers.syntax.site import Site, StatementRules
from repairer.proposers.syntax.vocabulary import METHODS

RULES = StatementRules()

_LOOSE_OPERATORS = frozenset({"==", "!=", "<", ">", "<=", ">=", "=", "and", "or", ",", "for"})


def _code_end(line: Line) -> int:
    """The index of the last token before a header's colon."""
    return len(line.tokens) - 1 - (line.last in (":", ";"))


@RULES.rule("n = int(input() + 1", "n = int(input()) + 1")
def close_bracket(site: Site) -> Edits:
    line = site.line
    if not line.unclosed or line.stray_quotes:
        return
    last = max(_code_end(line), 0)
    closers = "".join(CLOSER[line.words[i]] for i in sorted(line.unclosed, reverse=True))
    yield 0.1 * len(closers), line.insert(line.tokens[last].end, closers)
    for closer in dict.fromkeys(closers):
        first = line.words.index(OPENER[closer])
        for index in site.nearest(range(first, last + 1)):
            if ends_value(line.tokens[index]) or line.words[index] in (OPENER[closer], ":"):
                following = "".join(line.words[index + 1 : index + 2])
                cost = (
                    0.55 if following in _LOOSE_OPERATORS else 0.8 if following in CLOSER else 0.6
                )
                yield cost, line.insert(line.tokens[index].end, closer)


@RULES.rule("y = (2 + 3) * 4)", "y = (2 + 3) * 4")
def remove_bracket(site: Site) -> Edits:
    line = site.line
    if line.stray_quotes:
        return
    extra = {line.words[index] for index in line.unclosed + line.unopened}
    for index in site.nearest(i for i, word in enumerate(line.words) if word in extra):
        if line.words[index] in OPENER:
            yield 0.3 if index in line.unopened else 0.6, line.replace(index, "")
        else:
            yield 1.5 if line.is_call(index) else 0.55, line.replace(index, "")


@RULES.rule("mean = 2 + 4) / 2", "mean = (2 + 4) / 2")
def open_bracket(site: Site) -> Edits:
    line = site.line
    for closer in line.unopened[:1] if not line.stray_quotes else ():
        opener = OPENER[line.words[closer]]
        for index in site.nearest(range(1, closer + 1)):
            token, before = line.tokens[index], line.tokens[index - 1]
            if is_name(before) and (starts_value(token) or token.text in (*OPENER, ":", "-")):
                yield 0.4, line.splice(before.end, token.start, opener)
            elif not ends_value(before) and before.text != ".":
                yield 0.55 if before.text == "=" else 0.7, line.insert(token.start, opener)
            if is_name(before) and not site.vocabulary.knows(before.text):
                is_method = index > 1 and line.words[index - 2] == "."
                for cut in range(1, min(len(before.text), 30)):
                    head = before.text[:cut]
                    if head in METHODS if is_method else site.vocabulary.knows(head):
                        yield 0.4, line.insert(before.start + cut, opener)


@RULES.rule("sizes = [1, 2, 3)", "sizes = [1, 2, 3]")
def match_bracket(site: Site) -> Edits:
    line = site.line
    for closer in line.unopened[:2]:
        for opener in line.unclosed[-2:]:
            yield 0.2, line.replace(closer, CLOSER[line.words[opener]])
            yield 0.4, line.replace(opener, OPENER[line.words[closer]])
    if line.unclosed and line.unopened:
        index = line.unopened[0]
        if index + 1 < len(line.words) and line.words[index + 1] in OPENER:
            left, right = line.tokens[index : index + 2]
            yield 0.3, line.splice(left.start, right.end, right.text + left.text)


@RULES.rule("word = input(0", "word = input()")
def unshifted_bracket(site: Site) -> Edits:
    """`9` and `0` share their keys with the round brackets."""
    line = site.line
    for digit, bracket, wanted in (("9", "(", line.unopened), ("0", ")", line.unclosed)):
        for match in list(re.finditer(digit, line.masked))[:6] if wanted else ():
            yield 0.7, line.splice(match.start(), match.end(), bracket)


@RULES.rule("ages = {}\nages('Al') = 3", "ages = {}\nages['Al'] = 3")
def change_bracket_kind(site: Site) -> Edits:
    line = site.line
    for opener in site.nearest(line.partner)[:8]:
        closer = line.partner[opener]
        owner = line.words[opener - 1] if opener else ""
        inner = line.text[line.tokens[opener].end : line.tokens[closer].start]
        span = line.tokens[opener].start, line.tokens[closer].end
        if line.words[opener] == "(" and not site.vocabulary.is_function(owner):
            is_target = line.words[closer + 1 : closer + 2] in (["="], ["+="], ["-="])
            if is_target or ":" in line.words[opener:closer]:
                yield 0.4, line.splice(*span, f"[{inner}]")
                yield 0.8, line.splice(*span, f"{{{inner}}}")
        elif line.words[opener] == "[" and ":" in line.words[opener:closer]:
            yield 0.8, line.splice(*span, f"{{{inner}}}")
        elif line.words[opener] == "[" and site.vocabulary.is_function(owner):
            yield 0.2, line.splice(*span, f"({inner})")
        elif line.words[opener] == "{" and opener and is_name(line.tokens[opener - 1]):
            yield 0.6, line.splice(*span, f"({inner})")
            yield 0.7, line.splice(*span, f"[{inner}]")


@RULES.rule("word = 'hi'\nsize = len word + 1", "word = 'hi'\nsize = len(word) + 1")
def call_with_brackets(site: Site) -> Edits:
    line = site.line
    for index in line.juxtaposed[:4]:
        function, argument = line.tokens[index - 1 : index + 1]
        is_method = index > 1 and line.words[index - 2] == "."
        if not (is_method or site.vocabulary.is_function(function.text)):
            continue
        last = _code_end(line)
        ends = [
            end
            for end in range(index, min(last + 1, index + 40))
            if ends_value(line.tokens[end])
            and (end == last or line.words[end + 1] not in ("(", "[", "."))
        ]
        for end in ends[:3] + ends[-1:]:
            stop = line.tokens[end].end
            is_greedy = end == last and function.text in ("range", "input")
            cost = 0.3 if is_greedy else 0.4 if end == ends[0] else 0.6
            yield cost, line.splice(function.end, stop, f"({line.text[argument.start : stop]})")


RULES.rewrite(
    "empty_subscript",
    r"(?<=[\w\])])\[\s*\]",
    {"[0]": 0.6, "": 0.8, " == []": 0.9, "[-1]": 1.0, "[1]": 1.0},
    "xs = [1]\nfirst = xs[]",
    "xs = [1]\nfirst = xs[0]",
)
RULES.rewrite(
    "slice_outside_call",
    r"\((\[[^\[\]]*:[^\[\]]*\])\)",
    {r"()\1": 0.4, r"\1": 0.6},
    "tail = input().lower([1:])",
    "tail = input().lower()[1:]",
)
RULES.rewrite(
    "bare_comprehension",
    r"^([\w\s,]*=|\s*return\b)(\s*)(\S.*\sfor\s.*\sin\b.*)$",
    {r"\1\2[\3]": 0.55},
    "squares = n * n for n in range(3)",
    "squares = [n * n for n in range(3)]",
)
RULES.rewrite(
    "comprehension_without_element",
    r"([\[(]\s*)(for\s+(\w+)\s)",
    {r"\1\3 \2": 0.4},
    "letters = [for c in 'abc']",
    "letters = [c for c in 'abc']",
)
RULES.rewrite(
    "placeholder_brackets",
    r"<(\w+)>|(?<=\"|\s)\{(\w+)\}",
    {r"\1\2": 0.4},
    "name = 'Al'\nprint(<name>)",
    "name = 'Al'\nprint(name)",
)
