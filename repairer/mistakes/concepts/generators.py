"""Mistakes with `yield`, and with iterators that can be read only once."""

import ast

from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind
from repairer.mistakes.shapes import loop_around
from repairer.source.program import called_name

RETURN_FOR_YIELD = MistakeKind(
    "return_for_yield",
    "`return`, `yield` and `yield from` are confused",
    question="How many values should your function hand out, and does it go on after each?",
    change="Should your function end at {line}, or pause there and go on later?",
    experiment=(
        "Define `def two(): yield 1; yield 2`, and try `list(two())`. Does it stop at the first"
        " value?"
    ),
)


@RETURN_FOR_YIELD.fix("def evens(n):\n  for i in range(n):\n    «return|yield» 2 * i")
def yield_it(node: ast.Return, site: Site) -> Edits:
    program = site.program
    calls_for_generator = bool(site.complaints("not (?:iterable|an iterator)"))
    inside = program.within(program.scope_of(node))
    yields = any(isinstance(inner, ast.Yield) for inner in inside)
    if node.value and (yields or loop_around(program, node)):
        cost = 0.8 if yields or calls_for_generator else 5
        yield program.replace(node, f"yield {program.text(node.value)}"), cost


@RETURN_FOR_YIELD.fix("def walk(xs):\n  yield xs[0]\n  «|yield from »walk(xs[1:])")
def other_yield(node: ast.Expr, site: Site) -> Edits:
    program, value = site.program, node.value
    if isinstance(value, ast.Yield) and value.value:
        is_many = site.kinds(value.value) == {"iterator"}
        yield (
            program.replace(node, f"yield from {program.text(value.value)}"),
            0.5 if is_many else 3,
        )
        yield program.replace(node, f"return {program.text(value.value)}"), 3
    elif isinstance(value, ast.Call) and site.kinds(value) == {"iterator"}:
        yield program.replace(node, f"yield from {program.text(value)}"), 0.5


USED_UP_ITERATOR = MistakeKind(
    "used_up_iterator",
    "A generator, `map` or `zip` is used like a list, though it can be read only once",
    question="After you have gone through a generator once, what is left in it?",
    change="How could you keep the items of {it}, so as to use them twice?",
    experiment=(
        'Try `digits = iter("12")`, then `list(digits)`, and then `list(digits)` again. What is'
        " left the second time?"
    ),
)


@USED_UP_ITERATOR.fix("ns = «map(int, xs)|list(map(int, xs))»\nmean = sum(ns) / len(ns)")
def keep_the_items(node: ast.Assign | ast.Return, site: Site) -> Edits:
    program, value = site.program, node.value
    if value is None or site.kinds(value) != {"iterator"} or called_name(value) in ("open", "iter"):
        return
    if isinstance(node, ast.Assign) and not isinstance(node.targets[0], ast.Name | ast.Attribute):
        return
    text = program.text(value)
    listed = f"[{text[1:-1]}]" if isinstance(value, ast.GeneratorExp) else f"list({text})"
    yield program.replace(value, listed), 1
