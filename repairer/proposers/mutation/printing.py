"""Mistakes in how a script reads its input and lays out its output."""

import ast
import re

from repairer.proposers.mutation.site import NUMBERS, Site
from repairer.proposers.mutation.table import Changes, operator
from repairer.source.program import called_method, called_name


@operator(
    ast.Call,
    before="name = input('name')\nprint(name)",
    after="name = input('Your name: ')\nprint(name)",
    tests=(("Al", "Your name: Al"), ("Bo", "Your name: Bo")),
)
def wrong_prompt(node: ast.Call, site: Site) -> Changes:
    if called_name(node) != "input" or not site.failing:
        return
    case, trace = site.failing[0]
    printed = next((s.printed for s in trace.snapshots if s.line == node.lineno), 0)
    rest = case.expected[printed:].split("\n")[0]
    for mark in list(re.finditer(r"[:?>] ?", rest))[:2]:
        prompt = rest[: mark.end()]
        if all(prompt in other.expected for other, _ in site.failing) and not prompt[0].isdigit():
            yield site.program.replace(node, f"input({site.literal(prompt)})"), 2


@operator(
    ast.Name,
    ast.BinOp,
    ast.Call,
    before="print(int(input()) / 3)",
    after="print(round(int(input()) / 3, 2))",
    tests=(("1", "0.33"),),
)
def unrounded(node: ast.expr, site: Site) -> Changes:
    parent = site.program.parent[node]
    shown = called_name(parent) in ("print", "str") or called_method(parent) == "format"
    if not (shown or isinstance(parent, ast.Assign | ast.Return)):
        return
    if not (site.is_value(node) and site.kinds(node) & NUMBERS) or not site.decimals:
        return
    text = site.program.text(node)
    yield site.program.replace(node, f"round({text}, {site.decimals})"), 1.5
    if shown:
        pattern = site.literal(f".{site.decimals}f")
        yield site.program.replace(node, f"format({text}, {pattern})"), 2


@operator(
    ast.Assign,
    before="n = 5\nprint(n + 1)",
    after="n = int(input())\nprint(n + 1)",
    tests=(("1", "2"),),
)
def input_never_read(node: ast.Assign, site: Site) -> Changes:
    """The example's value, left where the input should be."""
    if site.is_script and isinstance(node.value, ast.Constant):
        reads = (
            ["input()"] if isinstance(node.value.value, str) else ["int(input())", "float(input())"]
        )
        for text in reads:
            yield (
                site.program.replace(node.value, text),
                4 if "input" in site.program.source else 0.5,
            )


@operator(
    ast.For,
    ast.While,
    before="for row in rows:\n    for x in row:\n        print(x, end='')\n",
    after="for row in rows:\n    for x in row:\n        print(x, end='')\n    print()\n",
)
def line_never_ended(node: ast.For | ast.While, site: Site) -> Changes:
    program = site.program
    if node in program.places and re.search(r"\bend ?=", program.text(node)):
        block, index = program.places[node]
        yield program.insert(block, index + 1, "print()"), 1.5
