"""Mistakes in raising and catching exceptions."""

import ast
import re
from itertools import pairwise

from repairer.analysis.classes import last_name
from repairer.analysis.types import guess_type
from repairer.mistakes.changed_statements import Change
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import is_print, loop_around
from repairer.source.edits import combine
from repairer.source.program import Program, indented, is_docstring

_EXCEPTION_NAME = re.compile(r"(Error|Exception|StopIteration)$")
_OUTSIDE_CAUSES = frozenset({"OSError", "EOFError", "JSONDecodeError"})


def _is_exception(node: ast.AST | None) -> bool:
    return node is not None and bool(_EXCEPTION_NAME.search(last_name(getattr(node, "func", node))))


def _has_try(program: Program) -> bool:
    return any(isinstance(statement, ast.Try) for statement in program.statements)


RETURN_FOR_RAISE = MistakeKind(
    "return_for_raise",
    "An exception is returned, or only made, instead of raised",
    question="What is the difference between making an exception and raising it?",
    check="Does the caller get an error here, or an ordinary value?",
    change="Which statement sets an exception off, so that the caller gets an error?",
    experiment='Try `oops = KeyError("oh")` and `print(oops)`. Does the program stop?',
    counterexamples=["def f():\n  return «0|1»"],
)


@RETURN_FOR_RAISE.fix("def root(x):\n    if x < 0:\n        «return|raise» ValueError('negative')")
def raise_it(node: ast.Return | ast.Expr, site: Site) -> Edits:
    if node.value and _is_exception(node.value):
        yield site.program.replace(node, f"raise {site.program.text(node.value)}"), 0.2


MISSING_RAISE = MistakeKind(
    "missing_raise",
    "Bad input is let through, or only reported, where an exception is expected",
    question="How should your function tell its caller that it cannot do what was asked?",
    change="Which statement could stop the function near {line} with an error of your own?",
    experiment=(
        'Try `print("bad")` and `int("bad")`. Which gives an error that a caller could catch?'
    ),
)


@MISSING_RAISE.fix(
    "def f(x):\n  if x < 0:\n    «print|raise ValueError»('bad')\n"
    "try:\n  f(-1)\nexcept ValueError:\n  print('caught')",
    ("", "caught"),
)
def raise_instead(node: ast.Return | ast.Expr | ast.Pass, site: Site) -> Edits:
    program, value = site.program, getattr(node, "value", None)
    message = (
        value.args[0] if is_print(node) and isinstance(value, ast.Call) and value.args else value
    )
    is_branch = isinstance(program.parent[node], ast.If | ast.ExceptHandler)
    is_plain = message is None or isinstance(message, ast.Constant | ast.JoinedStr | ast.UnaryOp)
    if is_docstring(node) or not (is_plain or is_branch):
        return
    text = program.text(message) if message and guess_type(message) == "str" else ""
    for name in site.expected_exceptions:
        raised = f"{name}({text})" if text else name
        yield program.replace(node, f"raise {raised}"), 0.8 if is_plain else 2.5


@MISSING_RAISE.fix(
    "def f(xs):\n  for x in xs:\n    return x\n«|  raise KeyError\n»"
    "try:\n  f([])\nexcept KeyError:\n  print('caught')",
    ("", "caught"),
)
def raise_at_the_end(node: ast.FunctionDef, site: Site) -> Edits:
    program, last = site.program, node.body[-1]
    for name in site.expected_exceptions if isinstance(last, ast.If | ast.For | ast.While) else ():
        if isinstance(last, ast.If) and not last.orelse:
            yield site.append(node, f"else:\n{program.step}raise {name}"), 1
        yield site.append(node, f"raise {name}"), 1


@MISSING_RAISE.recogniser(1)
def _(change: Change) -> Subject:
    def raises(statements: list[ast.stmt]) -> bool:
        return any(isinstance(statement, ast.Raise) for statement in statements)

    return raises(change.new) and not raises(change.old) and len(change.new) <= 2


WRONG_EXCEPTION = MistakeKind(
    "wrong_exception",
    "The wrong class of exception is raised or caught, or its message differs",
    question="Exactly which exception happens here, and which one does the task speak of?",
    check="Exactly which exception happens here, and which one does your code name?",
    change="Exceptions are told apart by their class. Which class does {line} have to name?",
    experiment='Try `int("ten")` and `[][0]`. What is each error called?',
)


@WRONG_EXCEPTION.fix(
    "try:\n  n = int(input())\nexcept «TypeError|ValueError»:\n  print('no')", ("x", "no")
)
def catch_another(node: ast.Try, site: Site) -> Edits:
    program = site.program
    lines = range(node.lineno, node.handlers[0].lineno if node.handlers else 0)
    escaped = [f.classes[0] for f in site.failures if any(line in lines for line in f.lines)]
    for caught in (handler.type for handler in node.handlers if handler.type):
        own = program.text(caught).strip("()")
        for name in dict.fromkeys(escaped):
            yield program.replace(caught, name), 0.5
            yield program.replace(caught, f"({own}, {name})"), 0.8


@WRONG_EXCEPTION.fix(
    "def f():\n  raise «TypeError|ValueError»('bad')\n"
    "try:\n  f()\nexcept ValueError:\n  print('caught')",
    ("", "caught"),
)
def raise_another(node: ast.Raise, site: Site) -> Edits:
    if node.exc is None:
        return
    program, raised = site.program, getattr(node.exc, "func", node.exc)
    for name in site.expected_exceptions:
        if guess_type(node.exc) == "str":
            yield program.replace(node.exc, f"{name}({program.text(node.exc)})"), 0.3
        else:
            yield program.replace(raised, name), 0.5 if site.raised(last_name(raised), node) else 2
    for _, message in re.findall(r"""(?:match=|Regex\(\w+, )r?(['"])(.+?)\1""", site.test_text):
        text = site.literal(re.sub(r"^\^|\$$|\\(?=\W)", "", message))
        yield program.replace(node.exc, f"{program.text(raised)}({text})"), 1


@WRONG_EXCEPTION.recogniser()
def _(change: Change) -> Subject:
    return change.first_words in (("except", "except"), ("raise", "raise"))


OUTSIDE_TRY = MistakeKind(
    "outside_try",
    "The line that can fail stands outside the `try` that is meant for it",
    question="Which lines does your `try` protect, and which line is the one that can fail?",
    change="A `try` watches only the lines indented under it. Is {line} one of them?",
)


@OUTSIDE_TRY.fix(
    "«n = int(input())\n|»try:\n«|  n = int(input())\n»  print(n)\nexcept ValueError:\n  pass"
)
def move_inside(node: ast.Try, site: Site) -> Edits:
    program = site.program
    block, index = program.places.get(node, (None, 0))
    if block is None or node.body[0] not in program.places:
        return
    inner = program.places[node.body[0]][0]
    before = [(first, index, 0) for first in range(max(index - 3, 0), index)]
    after = [(index + 1, index + 2, len(node.body))] * (index + 1 < len(block.statements))
    for first, stop, position in before + after:
        moved = block.statements[first:stop]
        fails = any(moved[0].lineno in failure.lines for failure in site.failures)
        edits = [
            program.splice(block, first, stop, ""),
            program.insert(inner, position, program.code(moved)),
        ]
        yield combine(program.source, edits), 0.3 if fails else 3.5


@OUTSIDE_TRY.recogniser()
def _(change: Change) -> Subject:
    def protected(program: Program, statements: list[ast.stmt]) -> bool:
        parents = ((s, program.parent[s]) for s in statements)
        return any(isinstance(up, ast.Try) and s in up.body for s, up in parents)

    is_moved = change.hunk.kind in ("moved", "indented") and _has_try(change.before)
    enters = protected(change.after, change.new) and not protected(change.before, change.old)
    return is_moved and (enters or any(row.words[0] == "try" for row in change.hunk.old))


UNCAUGHT_EXCEPTION = MistakeKind(
    "uncaught_exception",
    "A step fails on input that the task allows, and nothing catches the exception",
    question="Which of your steps can fail even when the program is right, and what should follow?",
    check="What did you mean to happen when this step fails?",
    change="An error ends the program unless something catches it. Which statement lets you"
    " attempt {line}, and say what to do if it fails?",
)


@UNCAUGHT_EXCEPTION.fix(
    "def num(s):\n  «return int(s)|try:\n    return int(s)\n  except ValueError:\n    return -1»\n",
    ("num('x')", "-1"),
    ("num('2')", "2"),
)
def catch_it(
    node: ast.Assign | ast.AugAssign | ast.Expr | ast.Return | ast.With, site: Site
) -> Edits:
    """Only what the world outside causes. Catching any other exception would hide a bug."""
    program = site.program
    crashes = {
        (failure.classes[0], case.expected if case.kind == "call" else trace.outcome.expected)
        for case, trace in site.failing
        if (failure := trace.outcome.failure)
        and failure.line == node.lineno
        and (_OUTSIDE_CAUSES.intersection(failure.classes) or "invalid literal" in failure.message)
    }
    if not crashes or node not in program.places:
        return
    tried = f"try:\n{indented(program.code([node]), program.step)}"
    for name, wanted in sorted(crashes)[:3]:
        if loop_around(program, node):
            steps = ["break" if name == "EOFError" else "continue"]
        elif program.scope_of(node) is not program.tree and not isinstance(node, ast.Expr):
            values = [wanted] if wanted and site.is_fixed_answer(wanted) else ["None", "[]", "0"]
            steps = [f"return {value}" for value in values]
        else:
            steps = ["pass"]
        for step in steps:
            yield program.restate(node, f"{tried}\nexcept {name}:\n{program.step}{step}"), 2.5


@UNCAUGHT_EXCEPTION.recogniser()
def _(change: Change) -> Subject:
    around = (up for step in change.new for up in (step, *change.after.ancestors(step)))
    return not _has_try(change.before) and any(isinstance(up, ast.Try) for up in around)


TRY_AROUND_LOOP = MistakeKind(
    "try_around_loop",
    "A `try` holds a whole loop, so one bad item ends it",
    question="After an `except` has run, where does Python carry on?",
    check="What did you mean to happen to the remaining items?",
    change="After an `except`, Python carries on below the whole `try`. How much of your code"
    " should one bad item skip?",
)


@TRY_AROUND_LOOP.fix(
    "«try|for x in xs»:\n  «for x in xs|try»:\n    t += int(x)\n"
    "«|  »except ValueError:\n«|  »  pass\n"
)
def try_each_item(node: ast.Try, site: Site) -> Edits:
    program, loop = site.program, node.body[0]
    is_alone = len(node.body) == 1 and not (node.orelse or node.finalbody)
    is_alone &= not getattr(loop, "orelse", None)
    if is_alone and isinstance(loop, ast.For | ast.While) and loop.body[0] in program.places:
        head = program.source[program.start(loop) : program.extent(loop.body)[0]].rstrip()
        _, _, rest = program.code([node]).partition("\nexcept")
        tried = f"try:\n{indented(program.code(loop.body), program.step)}\nexcept{rest}"
        yield program.restate(node, f"{head}\n{indented(tried, program.step)}"), 0.6


HANDLER_ORDER = MistakeKind(
    "handler_order",
    "A general `except` stands before a specific one, which then never runs",
    question="When several `except` clauses fit an error, which of them runs?",
    change="Only the first `except` that fits runs. Is there any error that gets past the one"
    " near {line}?",
)


@HANDLER_ORDER.fix(
    "try: f()\nexcept «Exception|KeyError»:\n  «a|b»()\nexcept «KeyError|Exception»:\n  «b|a»()\n"
)
def specific_first(node: ast.Try, site: Site) -> Edits:
    program = site.program
    for first, second in pairwise(node.handlers):
        edits = [program.replace(a, program.text(b)) for a, b in ((first, second), (second, first))]
        is_general = first.type is not None and last_name(first.type).endswith("Exception")
        yield combine(program.source, edits), 0.5 if is_general else 3
