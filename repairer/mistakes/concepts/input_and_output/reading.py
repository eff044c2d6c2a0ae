"""Mistakes in reading input."""

import ast
import re
from itertools import takewhile

from repairer.analysis import names
from repairer.analysis.scopes import bound_names
from repairer.mistakes.changed_nodes import Difference
from repairer.mistakes.changed_statements import Change
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import (
    calls,
    is_print,
    is_typed_text,
    same,
)
from repairer.source.edits import combine
from repairer.source.program import (
    called_method,
    called_name,
)

_READING = re.compile(r"(\w+)\s*=\s*(?:(int|float)\s*\(\s*)?input\s*\(.*\)")


INPUT_PROMPT = MistakeKind(
    "input_prompt",
    "The prompt of input() differs from the expected output",
    question="Apart from `print`, what else in your program writes to the screen?",
    change="Does the task's output have the prompt of {line} in it?",
    experiment='Run `input("Hi")` by itself. What shows on the screen before you type?',
    examples=["x = input(«'Age? '|»)"],
)


@INPUT_PROMPT.fix("a = input(«'a'|»)\nb = input(«'b'|»)")
def drop_prompts(_: ast.Module, site: Site) -> Edits:
    calls = [n for n in site.program.nodes if isinstance(n, ast.Call) and called_name(n) == "input"]
    edits = [site.program.replace(call.args[0], "") for call in calls if call.args]
    yield combine(site.program.source, edits), 0.2


@INPUT_PROMPT.fix(
    "name = input('«name|Your name: »')\nprint(name)",
    ("Al", "Your name: Al"),
    ("Bo", "Your name: Bo"),
)
def reword_prompt(node: ast.Call, site: Site) -> Edits:
    if called_name(node) != "input" or not site.failing:
        return
    case, trace = site.failing[0]
    printed = next((s.printed for s in trace.snapshots if s.line == node.lineno), 0)
    rest = case.expected[printed:].split("\n")[0]
    for mark in list(re.finditer(r"[:?>] ?", rest))[:2]:
        prompt = rest[: mark.end()]
        if all(prompt in other.expected for other, _ in site.failing) and not prompt[0].isdigit():
            yield site.program.replace(node, f"input({site.literal(prompt)})"), 2


@INPUT_PROMPT.recogniser(1)
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    within = found.parent is not None and called_name(found.parent) == "input"
    return (within and not found.is_callee) or called_name(old) == called_name(new) == "input"


INPUT_READING = MistakeKind(
    "input_reading",
    "Input is not read in the form in which it is given",
    question="How many lines are typed in, and how many values are on each?",
    change="Each `input()` reads one whole line. How do your calls match the lines that are typed?",
    examples=["a, b = input()«|.split()»"],
)


@INPUT_READING.fix(
    "a« = int(input())\nb = int(input(|, b = map(int, input().split(','»))\nprint(a + b)",
    ("1,2", "3"),
)
def read_one_line(node: ast.Assign, site: Site) -> Edits:
    program = site.program
    if node not in program.places or not (site.raised("ValueError") or site.raised("EOFError")):
        return
    block, index = program.places[node]
    readings = (_READING.fullmatch(program.text(s)) for s in block.statements[index : index + 6])
    run = [match for match in takewhile(bool, readings) if match]
    if len(run) > 1 and len({match[2] for match in run}) == 1:
        targets, kind = ", ".join(match[1] for match in run), run[0][2]
        has_commas = any("," in case.given for case, _ in site.failing)
        parts = f"input().split({site.literal(',') * has_commas})"
        code = f"{targets} = map({kind}, {parts})" if kind else f"{targets} = {parts}"
        yield program.splice(block, index, index + len(run), code), 0.3


@INPUT_READING.fix("n = «5|int(input())»\nprint(n + 1)", ("1", "2"))
def read_it(node: ast.Assign, site: Site) -> Edits:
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


@INPUT_READING.fix(
    "«|typed = int(input())\n»if «int(input())|typed» < 0:\n  print('below')\n"
    "elif «int(input())|typed» < 9:\n  print('low')\n",
    ("5", "low"),
)
def read_once(node: ast.If, site: Site) -> Edits:
    """Each condition asks anew for a value that is typed once."""
    program = site.program
    if node not in program.places or not site.raised("EOFError"):
        return
    reads = [n for n in program.within(node) if isinstance(n, ast.Call) and calls(n, "input")]
    alike = [read for read in reads if same(read, reads[0])]
    if len(alike) > 1:
        name = names.fresh_name("typed", bound_names(program))
        kept = program.insert(*program.places[node], f"{name} = {program.text(alike[0])}")
        yield combine(program.source, [kept, *(program.replace(one, name) for one in alike)]), 0.5


@INPUT_READING.fix("words = line.split(',« |»')")
def other_separator(node: ast.Constant, site: Site) -> Edits:
    """A short string that splits input or pads output."""
    text, parent = node.value, site.program.parent[node]
    if not isinstance(text, str) or isinstance(parent, ast.Expr):
        return
    options = {text.strip(): 1.5}
    if text.isalpha():
        options = {text.lower(): 3.5, text.upper(): 3.5}
    if len(text) <= 3:
        reading = called_method(parent) in ("split", "replace", "strip")
        samples = "".join(case.given if reading else case.expected for case, _ in site.failing[:3])
        marks = sorted({mark for mark in samples if not mark.isalnum()})[:8]
        options |= dict.fromkeys(["", " ", "\n", *marks], 1.5)
    else:
        options |= {text + " ": 2.5, " " + text: 2.5}
    for option, cost in options.items():
        yield site.program.replace(node, site.literal(option)), cost


@INPUT_READING.recogniser()
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    differ = any(calls(old, name) != calls(new, name) for name in ("input", "split"))
    return differ and (calls(new, "input") > 0 or is_typed_text(old, found.before))


@INPUT_READING.recogniser(2)
def _(change: Change) -> Subject:
    steps = change.added or change.removed
    return len(steps) == 1 and not is_print(steps[0]) and calls(steps[0], "input") > 0
