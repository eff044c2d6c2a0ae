"""Mistakes in what is printed, and in how it is laid out."""

import ast
import re

from repairer.analysis import names
from repairer.analysis.classes import last_name
from repairer.analysis.spelling import is_misspelling
from repairer.analysis.types import NUMBERS, guess_type
from repairer.mistakes.changed_nodes import Difference, Part
from repairer.mistakes.changed_statements import Change
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.output_templates import Sample, Template, templates
from repairer.mistakes.reword_literal import is_message, reworded_literals
from repairer.mistakes.reword_print import (
    arguments_span,
    likeness,
    own_values,
    reworded,
    rewordings,
)
from repairer.mistakes.shapes import (
    gives_a_value,
    holds,
    is_known,
    is_print,
    same,
    updated_name,
)
from repairer.source.edits import Edit, combine
from repairer.source.parsing import unparse
from repairer.source.program import (
    called_method,
    called_name,
    is_docstring,
)

_SHORT = 12  # characters: an answer such as `Yes`, a key or a symbol
_PRECISION = re.compile(r"[%:][^{}%]{0,4}?\.\d+[fg]?|\bround\(|[%:]\d*[df]\b|:0\d}|zfill")
_FIELD = re.compile(r"\{[^{}]*\}|%[\d.]*[sdfg]")


OUTPUT_TEXT = MistakeKind(
    "output_text",
    "The wording of the output differs",
    question="Read your output and the expected one letter by letter. Where do they part?",
    check="Set that beside the expected output. At which character do they part?",
    change="Which word, capital or punctuation mark on {line} is not as the task shows it?",
    examples=["print('«not|NOT» prime')"],
)


@OUTPUT_TEXT.fix(
    "n = int(input())\nprint('«double:|Twice that is»', n * 2)",
    ("2", "Twice that is 4"),
    ("5", "Twice that is 10"),
)
def reword(node: ast.Call, site: Site) -> Edits:
    if called_name(node) != "print":
        return
    own, (start, end) = own_values(site, node), arguments_span(site, node)
    for arguments, cost in rewordings(site, node, node.lineno, own):
        yield Edit(start, end, arguments), cost


@OUTPUT_TEXT.fix(
    "n = int(input())\nif n:\n  print(n, 'is «big|BIG.»')\nelse:\n  print(n, 'is not «big|BIG.»')",
    ("5", "5 is BIG."),
    ("0", "0 is not BIG."),
)
def reword_all(node: ast.Module, site: Site) -> Edits:
    """Each `print` takes the expected wording most like its own, whenever it happens to run.

    That leaves the logic to be judged on its merits, which one message at a time would not.
    """
    program = site.program
    lines = (
        Sample(case.given, line.rstrip(), trace.snapshots[-1].values if trace.snapshots else {})
        for case, trace in site.runs
        if case.kind == "stdin"
        for line in case.expected.strip("\n").split("\n")[:10]
    )
    wordings = templates(lines)[:8]
    calls = [n for n in program.nodes if isinstance(n, ast.Call) and called_name(n) == "print"]
    pairs = [(likeness(call, wording), call, wording) for call in calls for wording in wordings]
    chosen: dict[ast.Call, Template] = {}
    for reuse in (False, True):
        for alike, call, wording in sorted(pairs, key=lambda pair: -pair[0]):
            if alike > 0.5 and (reuse or wording not in chosen.values()):
                chosen.setdefault(call, wording)
    for order in (0, 1):
        edits = [reworded(site, call, wording, order) for call, wording in chosen.items()]
        yield combine(program.source, filter(None, edits)), 0.1 + 0.5 * order


@OUTPUT_TEXT.fix(
    "def hi(name):\n    return f'«helo|Hello,» {name}'",
    ("hi('Al')", "'Hello, Al'"),
    ("hi('Bo')", "'Hello, Bo'"),
)
def respell_text(node: ast.Constant | ast.JoinedStr, site: Site) -> Edits:
    """Text that shows in a wrong answer becomes what the right answer has in its place."""
    for rank, text in enumerate(
        reworded_literals(site, node) if is_message(site.program, node) else ()
    ):
        yield site.program.replace(node, text), 0.6 + 0.5 * rank


@OUTPUT_TEXT.fix(
    "print(«'Helo there'|'Hello there.'»)\nprint(«'Good by'|'Good bye.'»)",
    ("", "Hello there.\nGood bye."),
)
def respell_all_text(_: ast.Module, site: Site) -> Edits:
    program = site.program
    texts = (node for node in program.nodes if isinstance(node, ast.Constant | ast.JoinedStr))
    messages = (node for node in texts if is_message(program, node))
    edits = [program.replace(n, text) for n in messages for text in reworded_literals(site, n)[:1]]
    yield combine(program.source, edits), 0.5


@OUTPUT_TEXT.fix("answer = «False|'No'»\nprint(answer)", ("", "No"))
def word_for_value(node: ast.Assign, site: Site) -> Edits:
    """A variable that is printed holds a bare value, where the task has a word for it."""
    value = node.value
    if isinstance(value, ast.Constant) and not isinstance(value.value, str):
        for actual, expected in site.answers:
            word = expected.strip()
            if actual.strip() == str(value.value) and word.isalpha():
                yield site.program.replace(value, site.literal(word)), 0.8


@OUTPUT_TEXT.fix("print('Yes' if a else «'Yes'|'No'»)\nprint('No')")
def other_text(node: ast.Constant, site: Site) -> Edits:
    """Another of the program's short strings, or one that the statement quotes."""
    program, text = site.program, node.value
    if not isinstance(text, str) or len(text) > _SHORT or is_docstring(program.parent[node]):
        return
    own = (getattr(other, "value", None) for other in program.nodes)
    options = {other: 2.8 for other in own if isinstance(other, str) and 0 < len(other) <= _SHORT}
    options = dict(list(options.items())[:6])
    for word in site.stated_words:
        is_near = is_misspelling(text, word) or sorted(text) == sorted(word)
        options[word] = 0.8 if is_near and text not in site.stated_words else 3
    for other, cost in options.items():
        if other != text:
            yield program.replace(node, site.literal(other)), cost


@OUTPUT_TEXT.recogniser(5)
def _(old: Part, new: Part, found: Difference) -> Subject:
    return found.role == "printed" and not _is_layout(found) and _wording(old) != _wording(new)


@OUTPUT_TEXT.recogniser(8)
def _(
    old: ast.Constant | ast.JoinedStr, new: ast.Constant | ast.JoinedStr, found: Difference
) -> Subject:
    """Text that is returned, stored or raised."""
    is_message = found.role in ("returned", "other") and " " in "".join(_strings(new))
    return is_message and bool(_strings(old)) and _strings(old) != _strings(new)


@OUTPUT_TEXT.recogniser(5)
def _(old: ast.Constant, new: ast.Constant, found: Difference) -> Subject:
    """A word in the place of a bare value, in a variable that is printed."""
    program, store = found.before, found.parent
    if not (isinstance(store, ast.Assign) and _strings(new) and not _strings(old)):
        return None
    printed = (n for n in program.nodes if called_name(program.parent.get(n, n)) == "print")
    return any(getattr(name, "id", None) == program.text(store.targets[0]) for name in printed)


def _is_layout(found: Difference) -> bool:
    is_setting = getattr(found.parent, "arg", None) in ("sep", "end")
    return is_setting or isinstance(found.old, ast.keyword)


def _strings(node: ast.AST) -> list[str]:
    constants = (inner for inner in ast.walk(node) if isinstance(inner, ast.Constant))
    ordered = sorted(constants, key=lambda inner: (inner.lineno, inner.col_offset))
    return [inner.value for inner in ordered if isinstance(inner.value, str)]


def _wording(node: ast.AST) -> str:
    return "".join(_FIELD.sub("", "".join(_strings(node))).split())


def _values(node: ast.AST) -> list[str]:
    return sorted(name for name in names.uses(ast.walk(node)) if name not in ("print", "str"))


OUTPUT_SPACING = MistakeKind(
    "output_spacing",
    "Spaces or line breaks in the output differ",
    question="What does `print` put between its values, and what does it put after them?",
    check="Where are the spaces and line breaks in your output, and where should they be?",
    change="`print` puts a space between its values and a line break after them, unless it is"
    " told otherwise. How could {line} tell it otherwise, or build the exact text first?",
    examples=["print('*'«|, end=''»)"],
)


@OUTPUT_SPACING.fix("xs = [1]\nprint(«|*»xs)")
def print_the_items(node: ast.Call, site: Site) -> Edits:
    if called_name(node) == "print" and len(node.args) == 1:
        shown = node.args[0]
        if site.kinds(shown) & {"list", "tuple"} and not isinstance(shown, ast.Starred):
            text = site.program.atom(shown)
            yield site.program.replace(shown, f"*{text}"), 2.5
            yield site.program.replace(shown, f"{site.literal('')}.join({text})"), 3
            yield site.program.replace(shown, f"*{text}, sep={site.literal('')}"), 3.2


@OUTPUT_SPACING.recogniser(5)
def _(old: Part, new: Part, found: Difference) -> Subject:
    respaced = _values(old) == _values(new) and bool(_strings(old) or _strings(new))
    return found.role == "printed" and (
        _is_layout(found) or respaced or isinstance(new, ast.Starred)
    )


NUMBER_FORMAT = MistakeKind(
    "number_format",
    "A number is not rounded or formatted as asked",
    question="How many digits does the task want each number to show?",
    check="How many digits does that show, and how many does the task want?",
    change="A number does not remember how many digits to show. How can {line} format it as text,"
    " with just the digits that the task wants?",
    experiment="Try `print(0.50)` and `print(round(0.5, 2))`. Does either keep the final zero?",
    examples=["x = 1\nprint(«x|round(x, 2)»)"],
)


@NUMBER_FORMAT.fix("print(«int(input()) / 3|round(int(input()) / 3, 2)»)", ("1", "0.33"))
def round_it(
    node: ast.Name | ast.BinOp | ast.Call | ast.Attribute | ast.Subscript, site: Site
) -> Edits:
    parent = site.program.parent[node]
    shown = called_name(parent) in ("print", "str") or called_method(parent) == "format"
    if node in site.strings and isinstance(parent, ast.JoinedStr) and site.decimals:
        end = site.program.end(node)
        spec = re.match(r"(:[^{}]*)?(?=})", site.program.source[end:])
        if spec and site.kinds(node) & NUMBERS:
            yield Edit(end, end + spec.end(), f":.{site.decimals}f"), 1
    if not (shown or isinstance(parent, ast.Assign | ast.Return)):
        return
    if called_name(node) == "round":
        return
    if not (site.is_value(node) and site.kinds(node) & NUMBERS) or not site.decimals:
        return
    text = site.program.text(node)
    yield site.program.replace(node, f"round({text}, {site.decimals})"), 1.5
    if shown:
        pattern = site.literal(f".{site.decimals}f")
        yield site.program.replace(node, f"format({text}, {pattern})"), 2


@NUMBER_FORMAT.fix("print(«round(1 / 8, 1)|1 / 8»)", ("", "0.125"))
def keep_the_digits(node: ast.Call, site: Site) -> Edits:
    if called_name(node) == "round" and node.args:
        yield site.lift(node, node.args[0]), 1 if site.is_over_rounded else 3


@NUMBER_FORMAT.fix("print('%.«1|2»f' % (1 / 4))", ("", "0.25"))
def other_precision(node: ast.Constant | ast.JoinedStr, site: Site) -> Edits:
    if site.decimals and guess_type(node) == "str":
        text = re.sub(r"(?<=\.)\d+(?=f)", str(site.decimals), site.program.text(node))
        yield site.program.replace(node, text), 0.6


@NUMBER_FORMAT.fix("h = 7\nprint(f'{h«|:02»}:00')", ("", "07:00"))
def pad_with_zeros(node: ast.Name | ast.BinOp | ast.Call | ast.Attribute, site: Site) -> Edits:
    program, parent = site.program, site.program.parent[node]
    padded = (re.findall(r"(?<![\d.])0\d+", expected) for _, expected in site.answers)
    for width in sorted({len(number) for numbers in padded for number in numbers})[:2]:
        end = program.end(node)
        if isinstance(parent, ast.JoinedStr) and program.source[end] == "}":
            yield Edit(end, end, f":0{width}"), 1.2
        elif site.is_value(node) and isinstance(node, ast.Call) and site.kinds(node) == {"str"}:
            yield Edit(end, end, f".zfill({width})"), 2


@NUMBER_FORMAT.recogniser(4)
def _(old: Part, new: Part, found: Difference) -> Subject:
    if found.parent and called_name(found.parent) == "round" and isinstance(old, ast.Constant):
        return found.text(found.parent)
    if called_name(old) == called_name(new) == "round":
        return found.text(old)
    if _PRECISION.findall(unparse(old)) == _PRECISION.findall(unparse(new)):
        return None
    return found.role == "printed" or (holds(new, old) and found.text(old))


@NUMBER_FORMAT.recogniser(3)
def _(change: Change) -> Subject:
    rounds = isinstance(change.step, ast.Assign) and called_name(change.step.value) == "round"
    return rounds and updated_name(change.step)


WRONG_VALUE_PRINTED = MistakeKind(
    "wrong_value_printed",
    "The wrong value is printed",
    question="Which value does the task ask you to show, and which are you showing?",
    check="Is that the value that the task asks you to show?",
    change="Which of your variables holds the value that the task asks for, when {line} runs?",
    examples=["x = 1\nprint(x«| * x»)"],
)


@WRONG_VALUE_PRINTED.recogniser(9)
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    return found.is_small_change_of("printed")


MISSING_OUTPUT = MistakeKind(
    "missing_output",
    "Something is never printed",
    question="For each part of the expected output, which statement of yours prints it?",
    change="Tick off each part of the expected output against a `print` of yours. Which part is"
    " left over, and where near {line} could it be printed?",
    examples=["x = 1\n«|print(x)\n»"],
)


@MISSING_OUTPUT.fix(
    "n = int(input())\nd = n * 2\n«|print('Twice:', d)\n»", ("2", "Twice: 4"), ("5", "Twice: 10")
)
def print_at_the_end(node: ast.Module, site: Site) -> Edits:
    short = (
        trace.outcome.result == "wrong"
        and len(trace.outcome.actual.strip().splitlines()) < len(case.expected.strip().splitlines())
        for case, trace in site.failing
    )
    if not (site.is_script and any(short) and node.body and node.body[-1] in site.program.places):
        return
    block, index = site.program.places[node.body[-1]]
    for arguments, cost in rewordings(site, node, 0, []):
        yield site.program.insert(block, index + 1, f"print({arguments})"), cost + 0.7
    for name, function in site.program.functions.items():
        if not function.args.args:
            yield site.program.insert(block, index + 1, f"{name}()"), 0.7


@MISSING_OUTPUT.fix(
    "for row in rows:\n    for x in row:\n        print(x, end='')\n«|    print()\n»"
)
def end_the_line(node: ast.For | ast.While, site: Site) -> Edits:
    program = site.program
    if node in program.places and re.search(r"\bend ?=", program.text(node)):
        block, index = program.places[node]
        yield program.insert(block, index + 1, "print()"), 1.5


@MISSING_OUTPUT.fix("x = 1\n«x + 1|print(x + 1)»", ("", "2"))
def print_it(node: ast.Expr, site: Site) -> Edits:
    if site.is_script and gives_a_value(node.value):
        yield site.program.replace(node, f"print({site.program.text(node)})"), 1.5


@MISSING_OUTPUT.recogniser(1)
def _(change: Change) -> Subject:
    return bool(change.added) and all(map(is_print, change.added))


@MISSING_OUTPUT.recogniser(1)
def _(old: ast.expr, new: ast.Call, found: Difference) -> Subject:
    return called_name(new) == "print" and same(new.args, [old])


EXTRA_OUTPUT = MistakeKind(
    "extra_output",
    "Something is printed that was not asked for",
    question="For each thing that your program prints, does the task ask for it?",
    check="Does the task ask for that?",
    change="The tests compare everything that is printed, so anything extra makes them fail."
    " When, if ever, does the task want what {line} prints?",
    examples=["x = 1\n«print(x)\n|»y = 2"],
)


@EXTRA_OUTPUT.recogniser(1)
def _(change: Change) -> Subject:
    return bool(change.removed) and all(map(is_print, change.removed))


MISSING_F_PREFIX = MistakeKind(
    "missing_f_prefix",
    "Braces in a string are printed as they stand, and not filled in",
    question="What makes Python put a value in the place of a name in braces?",
    check="What did you mean to appear in the place of the braces?",
    change="Which kind of string fills in its braces, and how do you mark yours as one?",
    experiment=(
        'Try `pet = "cat"` and `print("{pet}")`. Does an ordinary string look at your variables?'
    ),
)


@MISSING_F_PREFIX.fix("n = 1\nprint(«|f»'{n} left')")
def add_the_prefix(node: ast.Constant, site: Site) -> Edits:
    field = re.search(r"\{([^\W\d]\w*)", node.value) if isinstance(node.value, str) else None
    if (
        field
        and is_known(site.program, field[1])
        and last_name(site.program.parent[node]) != "format"
    ):
        yield site.program.replace(node, f"f{site.program.text(node)}"), 0.2
