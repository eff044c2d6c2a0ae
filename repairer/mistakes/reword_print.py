"""Writing a `print` whose wording is that of the expected output."""

import ast
import itertools
import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel

from repairer.analysis.formatting import Style, all_styles, styles_in
from repairer.mistakes.fit_expressions import fitting_expressions
from repairer.mistakes.fix_context import Site
from repairer.mistakes.output_templates import Sample, Template, templates
from repairer.source.edits import Edit
from repairer.source.parsing import unparse
from repairer.source.program import (
    called_method,
    called_name,
)

_PLAINEST_FIRST: tuple[Style, ...] = ("commas", "format", "f", "plus", "sep", "percent")


def _shown_values(site: Site, node: ast.expr) -> Iterator[str]:
    """The expressions that a `print` argument shows, without the wording around them."""
    parts: Sequence[ast.expr] = ()
    if isinstance(node, ast.JoinedStr):
        fields = (part for part in node.values if isinstance(part, ast.FormattedValue))
        yield from (unparse(field.value) for field in fields)
        return
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Mod) and _has_text(node):
        parts = (node.left, node.right)
    elif isinstance(node, ast.Call) and (
        called_name(node) == "str" or called_method(node) == "format"
    ):
        parts = node.args
    elif isinstance(node, ast.Tuple):
        parts = node.elts
    elif not _has_text(node) or isinstance(node, ast.Call | ast.Subscript | ast.BinOp):
        yield site.program.text(node)
    for part in parts:
        yield from _shown_values(site, part)


def _has_text(node: ast.AST) -> bool:
    return any(isinstance(n, ast.Constant) and isinstance(n.value, str) for n in ast.walk(node))


def _samples(site: Site, line: int) -> Iterator[Sample]:
    """What the `print` on this line should have shown. Line 0 is the end of the run."""
    for case, trace in site.runs:
        wanted = case.expected.strip("\n").split("\n")
        visits = [snapshot for snapshot in trace.snapshots if snapshot.line == line][:3]
        if case.kind != "stdin" or not case.expected.strip():
            continue
        for snapshot in visits:
            index = min(trace.outcome.actual[: snapshot.printed].count("\n"), len(wanted) - 1)
            yield Sample(case.given, wanted[index].rstrip(), snapshot.values)


def _fillings(site: Site, at: ast.AST, template: Template, own: list[str]) -> list[tuple[str, ...]]:
    """Expressions for the holes: the student's own in order, and those whose values fit."""
    count = len(template.holes)
    options = []
    for index, values in enumerate(template.holes):
        fits = fitting_expressions(site.variables(at), template.scopes, values, printed=True)
        fitting = [text for text, size in fits if size <= 3 and size == fits[0][1]]
        mine = own[index : index + 1] if len(own) == count else []
        if mine and mine[0] in fitting:
            fitting.remove(mine[0])
            options.append(mine + fitting[:1])
        else:
            options.append(fitting[:2] + mine or own[:2] or site.variables(at)[-2:])
    found = list(itertools.islice(itertools.product(*options), 8))
    return list(dict.fromkeys([*itertools.islice(itertools.combinations(own, count), 3), *found]))


def _spellings(site: Site, texts: Sequence[str], values: Sequence[str]) -> dict[Style, str]:
    """The arguments of a `print` with this wording, in each style that a student might use."""
    literal = site.literal
    if not values:
        return {"commas": literal(texts[0])}

    def woven(words: Sequence[str], shown: Sequence[str]) -> list[str]:
        pairs = itertools.zip_longest((word and literal(word) for word in words), shown)
        return [part for pair in pairs for part in pair if part]

    braced = [text.replace("{", "{{").replace("}", "}}") for text in texts]
    escaped = [text.replace("%", "%%") for text in texts]
    as_text = [v if site.kinds_of_name(v) == {"str"} else f"str({v})" for v in values]
    styles: dict[Style, str] = {
        "plus": " + ".join(woven(texts, as_text)),
        "sep": ", ".join([*woven(texts, values), f"sep={literal('')}"]),
        "format": f"{literal('{}'.join(braced))}.format({', '.join(values)})",
        "percent": f"{literal('%s'.join(escaped))} % ({', '.join(values)})",
    }
    if all(map(str.isidentifier, values)):  # anything more would hide code from the distance
        fields = itertools.zip_longest(braced, (f"{{{value}}}" for value in values), fillvalue="")
        styles["f"] = "f" + literal("".join(itertools.chain(*fields)))
    spaced = re.fullmatch(r"(.+ )?\0( (.+ )?\0)*( .+)?", "\0".join(texts))
    if spaced:
        last = len(texts) - 1
        words = [text[i > 0 : len(text) - (i < last)] for i, text in enumerate(texts)]
        styles["commas"] = ", ".join(woven(words, values))
    elif not texts[0] and not texts[-1] and len(set(texts[1:-1])) == 1:
        styles["sep"] = ", ".join([*values, f"sep={literal(texts[1])}"])
    return styles


def _natural_style(site: Site, at: ast.AST, spellings: dict[Style, str]) -> Style:
    """The one at this place, or else another of the student's, or else the plainest."""
    program = site.program
    here, anywhere = styles_in(program, at), all_styles(program)
    plainest = [style for style in _PLAINEST_FIRST if style in spellings]
    return min(plainest, key=lambda style: (style not in here, style not in anywhere))


def rewordings(site: Site, at: ast.AST, line: int, own: list[str]) -> Iterator[tuple[str, float]]:
    for rank, template in enumerate(templates(_samples(site, line))[:3]):
        if len(template.holes) > 6:
            continue
        for order, values in enumerate(_fillings(site, at, template, own)):
            spellings = _spellings(site, template.texts, values)
            natural = _natural_style(site, at, spellings)
            for name, arguments in spellings.items():
                yield arguments, 0.3 + 0.5 * rank + 0.2 * order + 0.6 * (name != natural)


def likeness(call: ast.Call, wording: Template) -> float:
    texts = (getattr(n, "value", None) for n in _in_order(call))
    own = " ".join(text for text in texts if isinstance(text, str))
    return Indel.normalized_similarity(
        *(re.sub(r"\W", "", t).lower() for t in (own, "".join(wording.texts)))
    )


def _in_order(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _in_order(child)


def reworded(site: Site, call: ast.Call, wording: Template, order: int) -> Edit | None:
    start, end = arguments_span(site, call)
    fillings = _fillings(site, call, wording, own_values(site, call))[: order + 1]
    if not fillings:
        return None
    spellings = _spellings(site, wording.texts, fillings[-1])
    return Edit(start, end, spellings[_natural_style(site, call, spellings)])


def own_values(site: Site, call: ast.Call) -> list[str]:
    return [value for argument in call.args for value in _shown_values(site, argument)]


def arguments_span(site: Site, call: ast.Call) -> tuple[int, int]:
    return site.program.source.index("(", site.program.end(call.func)) + 1, site.program.end(
        call
    ) - 1
