"""Mistakes in the shape of the code: indentation, order, and steps that only do harm."""

import ast
import re
from itertools import takewhile

from repairer.analysis.calls import attributes_read, attributes_set_by_calls
from repairer.mistakes.changed_statements import Change
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import (
    else_line,
)
from repairer.mistakes.syntax_change import ParseError
from repairer.source.edits import Edit, combine
from repairer.source.program import (
    Block,
    Program,
    called_name,
    indented,
    is_docstring,
)
from repairer.source.tokens import indentation

_MOST_NEEDLESS_ROWS = 3
_LONGEST_REST = 8  # statements: a short exercise. The last two are tried like any others


BAD_INDENTATION = MistakeKind(
    "bad_indentation",
    "Python cannot tell which block a line is in",
    question="How does Python know which lines belong to a block, and where the block ends?",
    check="Which block did you mean this line to belong to, and what does it line up with?",
    change=(
        "Change the indentation at {line}. The lines of one block start in the same column,"
        " further in than the line that opens it, and `else` lines up with its `if`."
    ),
    examples=["x = 1\n«  |»y = 2"],
)


@BAD_INDENTATION.recogniser(1)
def _(error: ParseError) -> Subject:
    return error.shape == "indented"


@BAD_INDENTATION.recogniser(9)
def _(error: ParseError) -> Subject:
    return error.says("unexpected indent|unindent does not") and error.spot


MIXED_TABS = MistakeKind(
    "mixed_tabs",
    "Indentation mixes tabs and spaces",
    question="Two lines can look lined up and yet differ. What is your indentation made of?",
    change="Indent {line} and the lines around it in one way only: with spaces.",
    examples=["if x:\n        y = 1\n«\t|        »z = 2"],
)


@MIXED_TABS.recogniser()
def _(error: ParseError) -> Subject:
    return error.says("inconsistent use of tabs")


EMPTY_BLOCK = MistakeKind(
    "empty_block",
    "A block has no body",
    question="After a line that ends in a colon, what does Python expect to find?",
    change="The block that opens at {line} has nothing in it. Give it a body, or drop it.",
    examples=["if x:\n«|  pass\n»y = 1"],
)


@EMPTY_BLOCK.recogniser()
def _(error: ParseError) -> Subject:
    in_place = error.shape in (None, "changed", "indented")
    return error.says("expected an indented block") and not in_place


WRONG_BLOCK = MistakeKind(
    "wrong_block",
    "A statement is indented into the wrong block",
    question="How often, and in which cases, should each step run? How often does it?",
    check="How often, and in which cases, did you mean this step to run?",
    change=(
        "Indentation decides when a line runs. Which loop or `if` does {line} belong to now, and"
        " when should it run?"
    ),
    examples=["for x in 'ab':\n  y = x\n«  |»print(y)"],
)


@WRONG_BLOCK.fix("for x in xs:\n    t += x\n«    |»print(t)\n")
def dedent(node: ast.stmt, site: Site) -> Edits:
    """This statement, and those after it, belong after the enclosing loop or branch."""
    program = site.program
    block, index = program.places.get(node, (None, 0))
    if block is None or index == 0:
        return
    moved = block.statements[index:]
    removal = program.splice(block, index, len(block.statements), "")
    cost = 0.8 if isinstance(moved[-1], ast.Return) and len(moved) == 1 else 1.8
    while outer := _enclosing(program, block):
        is_loop = isinstance(block.owner, ast.For | ast.While)
        block, position = outer
        insertion = program.insert(block, position + 1, program.code(moved))
        yield combine(program.source, [removal, insertion]), cost
        cost += 0.7 * is_loop  # the end of the nearest loop is as likely as any place before it


@WRONG_BLOCK.fix("for x in xs:\n    t += x\n«|    »print(t)\n")
def indent(node: ast.For | ast.While | ast.If, site: Site) -> Edits:
    program = site.program
    block, index = program.places.get(node, (None, 0))
    if block is None:
        return
    inside = set(program.within(node))
    endings = [
        inner
        for inner in program.blocks
        if inner.owner in inside and inner.statements[-1].end_lineno == node.end_lineno
    ]
    for stop in range(index + 2, min(index + 6, len(block.statements) + 1)):
        moved = block.statements[index + 1 : stop]
        for inner in endings:
            text = indented(program.code(moved), inner.indent) + "\n"
            yield Edit(*program.extent(moved), text), 1.5 if site.timed_out else 2.8


@WRONG_BLOCK.fix("for x in xs:\n    if x:\n        y = 1\n«|    »else:\n«    |        »y = 2\n")
def give_else_to_the_if(node: ast.For, site: Site) -> Edits:
    if node.orelse and isinstance(node.body[-1], ast.If):
        program = site.program
        start, end = program.line_start(else_line(program, node)), program.extent([node])[1]
        clause = f"else:\n{indented(program.code(node.orelse), program.step)}"
        margin = indentation(program.lines[node.body[-1].lineno - 1])
        yield Edit(start, end, indented(clause, margin) + "\n"), 2


@WRONG_BLOCK.fix(
    "class Van:\n  size = 1\n«  |»class Load:\n«  |»  size = 2\n",
    raised="ImportError: cannot import name 'Load'",
)
def move_to_the_top_level(node: ast.ClassDef | ast.FunctionDef, site: Site) -> Edits:
    """Definitions that the tests import, and that end another definition by mistake."""
    program, wanted = site.program, site.unimportable_names
    inner = list(takewhile(lambda s: getattr(s, "name", "") in wanted, node.body[::-1]))[::-1]
    if 0 < len(inner) < len(node.body) and program.parent[node] is program.tree:
        code = re.sub(r"(?m)^@staticmethod\n", "", program.code(inner))
        yield Edit(*program.extent(inner), code + "\n"), 0.3


def _head_of_chain(program: Program, node: ast.AST) -> ast.AST:
    """The `if` to which an `elif` belongs."""
    while program.is_elif(node):
        node = program.parent[node]
    return node


def _enclosing(program: Program, block: Block) -> tuple[Block, int] | None:
    owner = _head_of_chain(program, block.owner)
    if isinstance(owner, ast.If | ast.For | ast.While | ast.With):
        return program.places.get(owner)
    return None


@WRONG_BLOCK.recogniser(3)
def _(change: Change) -> Subject:
    return change.hunk.kind in ("indented", "moved")


WRONG_ORDER = MistakeKind(
    "wrong_order",
    "A statement comes too early or too late",
    question="Which of your steps depend on another having happened first?",
    check="Which of your steps has to have happened before this one?",
    change="Python runs your lines from top to bottom, with the values as they are at that"
    " moment. Which step has to come before {line}, and which after it?",
    examples=["«print(x)\n|»x = 1\ny = 2\n«|print(x)\n»"],
)


@WRONG_ORDER.fix("t = 0\n«print(t)\n|»t += 1\n«|print(t)\n»")
def move(node: ast.Assign | ast.AugAssign | ast.Expr | ast.If, site: Site) -> Edits:
    program = site.program
    block, index = program.places.get(node, (None, 0))
    if block is None or len(block.statements) == 1 or is_docstring(node):
        return
    targets = [(block, index + 2, 3.0), (block, index - 1, 3.0), (block, 0, 3.3)]
    if outer := _enclosing(program, block):
        targets += [(outer[0], outer[1], 2 if index == 0 else 3.5), (outer[0], outer[1] + 1, 3.5)]
    if isinstance(node, ast.Assign):
        loops = [s for s in block.statements[index + 1 :] if isinstance(s, ast.For | ast.While)]
        if loops and loops[0].body[0] in program.places:
            targets.append((program.places[loops[0].body[0]][0], 0, 2.5))
    for target, position, cost in targets:
        if 0 <= position <= len(target.statements):
            yield _moved(program, node, target, position), cost


def _moved(program: Program, node: ast.stmt, target: Block, position: int) -> Edit:
    block, index = program.places[node]
    removal = program.splice(block, index, index + 1, "")
    insertion = program.insert(target, position, program.code([node]))
    return combine(program.source, [removal, insertion])


@WRONG_ORDER.fix(
    "class Log:\n  def grow(self):\n    self.size += 1\n  def add(self):\n"
    "«|    self.grow()\n»    at = self.size\n    print(at)\n«    self.grow()\n|»"
)
def move_past_a_reader(node: ast.Expr | ast.If, site: Site) -> Edits:
    """A call changes an attribute out of sight, so a step near it gets a stale or a new value."""
    program = site.program
    block, index = program.places.get(node, (None, 0))
    if block is None or not (changed := attributes_set_by_calls(program, node)):
        return
    steps = enumerate(block.statements)
    readers = [at for at, s in steps if at != index and changed & attributes_read(program, s)]
    earlier = [at for at in readers if at < index]
    later = [
        at + 1 for at in readers if at > index and type(block.statements[at]) is not ast.Return
    ]
    for position in (*earlier[:1], *later[:1]):
        yield _moved(program, node, block, position), 1.2


@WRONG_ORDER.recogniser(2)
def _(change: Change) -> Subject:
    hunk = change.hunk
    return hunk.kind == "moved" and hunk.old[0].indent == hunk.new[0].indent


MISSING_STEP = MistakeKind(
    "missing_step",
    "A step that the program takes elsewhere is left out in one place",
    question="Where your program does the same job twice, does it take the same steps each time?",
    change="Your program does a similar job in another place. Which step does it take there, and"
    " not near {line}?",
)


@MISSING_STEP.fix("if a:\n  i += 1\n  wrap(i)\nelse:\n  i += 1\n«|  wrap(i)\n»")
def follow_as_elsewhere(node: ast.Assign | ast.AugAssign | ast.Expr, site: Site) -> Edits:
    program = site.program
    for step in site.next_steps.get(program.text(node), ()) if node in program.places else ():
        block, index = program.places[node]
        is_there = program.text(step) in map(program.text, block.statements)
        if not is_there and site.can_reuse(step, node):
            yield program.insert(block, index + 1, program.code([step])), 2.2


NEEDLESS_CODE = MistakeKind(
    "needless_code",
    "A statement does harm, and nothing is needed in its place",
    question="Can you say what each of your statements adds to the answer?",
    check="What does this step add to the answer?",
    change="Follow the example by hand, as if {line} were not there. What changes, and do you"
    " need that line?",
    examples=["x = 1\n«x = x * 2\n|»print(x)"],
)


@NEEDLESS_CODE.fix("x = 1\n«x += 2\n|»print(x)\n")
def delete(node: ast.stmt, site: Site) -> Edits:
    program = site.program
    if is_docstring(node) or isinstance(node, ast.FunctionDef | ast.Pass):
        return
    printing = isinstance(node, ast.Expr) and called_name(node.value) == "print"
    cost = 1.5 if printing else 2.8
    if node not in program.places:
        return
    block, index = program.places[node]
    if len(block.statements) > 1:
        yield program.splice(block, index, index + 1, ""), cost
    if len(block.statements) > 2 and index + 1 < len(block.statements):
        yield program.splice(block, index, index + 2, ""), cost + 1.5


@NEEDLESS_CODE.fix("if a:\n    x = 1\n«else:\n    x = 2\n|»")
def delete_branch(node: ast.If, site: Site) -> Edits:
    program = site.program
    start, end = program.extent([node])
    if node.orelse:
        rest = program.line_start(else_line(program, node))
        yield Edit(rest, end, ""), 2.5
        if program.is_elif(node):
            yield Edit(start, rest, ""), 3
        elif program.is_elif(node.orelse[0]):
            yield Edit(program.start(node), program.start(node.orelse[0]) + 2, ""), 3
    if node in program.places:
        yield program.restate(node, program.code(node.body)), 3
        if node.orelse and not program.is_elif(node.orelse[0]):
            yield program.restate(node, program.code(node.orelse)), 3


@NEEDLESS_CODE.fix("print(input())\n«a = input()\nb = a * 2\nprint(b)\n|»", ("4", "4"))
def delete_the_rest(node: ast.Module, site: Site) -> Edits:
    """The answer is out, and the script goes on to something else, such as another exercise."""
    program = site.program
    printed = [(trace.outcome.actual, case.expected.strip()) for case, trace in site.failing]
    if site.is_script and any(due and actual.startswith(due) for actual, due in printed):
        for first in node.body[1:][-_LONGEST_REST:-2]:
            if first in program.places:
                yield program.splice(*program.places[first], len(node.body), ""), 1.5


@NEEDLESS_CODE.recogniser(9)
def _(change: Change) -> Subject:
    return bool(change.removed) and len(change.hunk.old) <= _MOST_NEEDLESS_ROWS
