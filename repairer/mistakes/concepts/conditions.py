"""Mistakes in comparisons, logic and branches."""

import ast
import re

from repairer.analysis import names
from repairer.analysis.classes import self_name
from repairer.analysis.types import guess_type
from repairer.mistakes.changed_nodes import Difference
from repairer.mistakes.changed_statements import Change
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import (
    holds,
    loop_around,
    same,
    swapped_comparisons,
)
from repairer.source.edits import Edit, combine
from repairer.source.parsing import dump
from repairer.source.program import (
    called_method,
    indented,
)

_COMPARISONS: dict[type[ast.cmpop], dict[str, float]] = {
    ast.Lt: {">": 1, ">=": 1.5, "==": 2, "!=": 2},
    ast.LtE: {">=": 1, ">": 1.5, "==": 1, "!=": 2.5},
    ast.Gt: {"<": 1, "<=": 1.5, "==": 2, "!=": 1.2},
    ast.GtE: {"<=": 1, "<": 1.5, "==": 1.5, "!=": 2.5},
    ast.Eq: {"!=": 1.5, "<=": 1.5, ">=": 1.5, "<": 2, ">": 2, "in": 2},
    ast.NotEq: {"==": 1.5, "<": 2, ">": 2, "<=": 2.5, ">=": 2.5, "not in": 2.5},
    ast.In: {"==": 1, "not in": 1.5},
    ast.NotIn: {"!=": 1, "in": 1.5},
    ast.Is: {"==": 0.5, "is not": 2},
    ast.IsNot: {"!=": 0.5, "is": 2},
}


WRONG_COMPARISON = MistakeKind(
    "wrong_comparison",
    "A comparison uses the wrong operator",
    question="Say each comparison aloud in words. Is that what you mean to ask?",
    check="For which values did you mean the comparison to be true?",
    change="Say in words when {it} should be true. Then read it aloud as it is written. Which"
    " word differs?",
    examples=["x = a «<|>» b"],
)


@WRONG_COMPARISON.fix("ok = age «>|<» 18")
def other_comparison(node: ast.Compare, site: Site) -> Edits:
    operands = [node.left, *node.comparators]
    for op, left, right in zip(node.ops, operands, node.comparators, strict=False):
        for text, cost in _COMPARISONS[type(op)].items():
            yield site.between(left, right, text), cost


@WRONG_COMPARISON.recogniser(4)
def _(old: ast.Compare, new: ast.Compare, found: Difference) -> Subject:
    return bool(swapped_comparisons(old, new)) and found.text(old)


AND_FOR_OR = MistakeKind(
    "and_for_or",
    "and and or are confused",
    question="When a condition has two parts, must both hold, or is one enough?",
    check="What did you mean the whole condition to be, when its parts are like that?",
    change="`and` needs both of its parts to be true, and `or` needs only one. Must both parts on"
    " {line} hold, or is one enough?",
    examples=["x = a «and|or» b"],
)


@AND_FOR_OR.fix("ok = a «or|and» b")
def other_connective(node: ast.BoolOp, site: Site) -> Edits:
    other = "or" if isinstance(node.op, ast.And) else "and"
    for left, right in zip(node.values, node.values[1:], strict=False):
        yield site.between(left, right, other), 1.5


@AND_FOR_OR.recogniser(3)
def _(old: ast.BoolOp, new: ast.BoolOp, found: Difference) -> Subject:
    return same(old.values, new.values) and found.text(old)


INVERTED_CONDITION = MistakeKind(
    "inverted_condition",
    "A condition is the opposite of what is meant",
    question="Which way does each of your conditions go on that input, and which way should it?",
    check="Which way did you mean the condition to go for these values?",
    change="A branch runs when its condition is true. Does {it} describe the case that you want"
    " there, or the opposite one?",
    examples=["x = 1\nif «|not »x:\n  pass"],
)


@INVERTED_CONDITION.fix("done = 1\nif «|not »done: pass")
def negate(node: ast.If | ast.While | ast.IfExp, site: Site) -> Edits:
    if isinstance(node.test, ast.UnaryOp) and isinstance(node.test.op, ast.Not):
        yield site.lift(node.test, node.test.operand), 1.8
    elif isinstance(node.test, ast.Compare) and len(node.test.ops) > 1:
        yield site.program.replace(node.test, f"not {site.program.text(node.test)}"), 2.2
    elif not isinstance(node.test, ast.Compare | ast.Constant):
        yield site.program.replace(node.test, f"not {site.program.atom(node.test)}"), 2


@INVERTED_CONDITION.recogniser(3)
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    pairs = ((old, new), (new, old))
    return any(same(a, ast.UnaryOp(ast.Not(), b)) for a, b in pairs) and found.text(old)


COMPARISON_NOT_REPEATED = MistakeKind(
    "comparison_not_repeated",
    "A bare value follows `or` or `and`, where a second comparison is meant",
    question="In a condition with `or` or `and`, what is each side worth by itself?",
    change="How can each side of {it} be a whole comparison?",
    experiment='Try `bool("tea")` and `1 == 2 or "tea"`. Is "tea" compared with anything?',
)


@COMPARISON_NOT_REPEATED.fix("ok = c == 'y' or«| c ==» 'Y'")
def repeat(node: ast.BoolOp, site: Site) -> Edits:
    first, program = node.values[0], site.program
    if isinstance(first, ast.Compare):
        opening = program.source[program.start(first) : program.start(first.comparators[0])]
        for plain, cost in ((ast.Constant | ast.List | ast.Tuple, 0.5), (ast.Name, 2)):
            bare = [value for value in node.values[1:] if isinstance(value, plain)]
            edits = [program.replace(value, opening + program.text(value)) for value in bare]
            yield combine(program.source, edits), cost
    elif isinstance(last := node.values[-1], ast.Compare):  # `a or b == 0`
        ending = program.source[program.end(last.left) : program.end(last)]
        if not isinstance(first, ast.BoolOp | ast.UnaryOp) and ending.count("(") == ending.count(
            ")"
        ):
            yield program.replace(first, program.text(first) + ending), 2


@COMPARISON_NOT_REPEATED.recogniser()
def _(old: ast.expr, new: ast.Compare, found: Difference) -> Subject:
    whole = old if isinstance(old, ast.BoolOp) else found.parent
    if not (isinstance(whole, ast.BoolOp) and isinstance(whole.values[0], ast.Compare)):
        return None
    bare = [value for value in whole.values[1:] if isinstance(value, ast.Constant)]
    return any(holds(new, value) for value in bare if old in (whole, value)) and found.text(whole)


INCOMPLETE_CONDITION = MistakeKind(
    "incomplete_condition",
    "A condition leaves a case out",
    question="Do your conditions cover every situation that the task describes?",
    check="What is special about this case, and does your condition notice it?",
    change="Write down all that the task says must be true at {line}. Which part of that does"
    " {it} not check?",
    examples=["if a > 1«| and b > 1»:\n  pass"],
)


@INCOMPLETE_CONDITION.fix("n = 1\nif n % 100 == 0«| and n != 0»: pass")
def allow_for_zero(node: ast.If | ast.IfExp, site: Site) -> Edits:
    program, test = site.program, node.test
    tight = site.operand(test, ast.And())
    for name in dict.fromkeys(names.uses(program.within(test))):
        if name in site.variables_like(node, frozenset({"int"})) and program.text(test) != name:
            for edge, cost in ((0, 4.5), (1, 5)):
                yield program.replace(test, f"{tight} and {name} != {edge}"), cost
                yield program.replace(test, f"{program.text(test)} or {name} == {edge}"), cost


@INCOMPLETE_CONDITION.fix(
    "def f(s):\n  if «|s is not None and »s.isdigit():\n    return 1\n  return 0", ("f(None)", "0")
)
def allow_for_none(node: ast.If | ast.While, site: Site) -> Edits:
    program, test = site.program, node.test
    if not (site.complaints("'NoneType'") and site.raised("Exception", node)):
        return
    tight = site.operand(test, ast.And())
    parts = (n for n in program.within(test) if isinstance(n, ast.Attribute | ast.Subscript))
    for owner in dict.fromkeys(program.text(part.value) for part in parts):
        if owner != self_name(program, node):
            yield program.replace(test, f"{owner} is not None and {tight}"), 0.8
            yield program.replace(test, f"{owner} is None or {program.text(test)}"), 1.2


@INCOMPLETE_CONDITION.fix("def f(a, b):\n  if a > 0 and b > 0: g()\n  if a > 0«| and b > 0»: h()")
def complete_as_elsewhere(node: ast.If | ast.While, site: Site) -> Edits:
    """Another condition of the program has the same part, and one more."""
    program, own = site.program, _parts(node.test)
    for other in site.compound_conditions:
        theirs = _parts(other)
        if own.keys().isdisjoint(theirs):
            continue
        word = "and" if isinstance(other.op, ast.And) else "or"
        test = site.operand(node.test, other.op)
        for part in (part for key, part in theirs.items() if key not in own):
            if site.can_reuse(part, node) and not isinstance(part, ast.BoolOp):
                yield program.replace(node.test, f"{test} {word} {program.text(part)}"), 1.5


@INCOMPLETE_CONDITION.fix("def f(a, b):\n  if a >= b:\n    if g()«| or a > b»: h()")
def tell_a_tie_apart(node: ast.If, site: Site) -> Edits:
    """A condition around this one lets equal values through, and they need another answer."""
    program = site.program
    around = (up for up in program.ancestors(node) if isinstance(up, ast.If))
    guards = (up.test for up in around if (up.body[-1].end_lineno or 0) >= node.lineno)
    for part in (part for guard in guards for part in _parts(guard).values()):
        if isinstance(part, ast.Compare) and isinstance(part.ops[0], ast.GtE | ast.LtE):
            strict = re.sub(r"([<>])=", r"\1", program.text(part), count=1)
            for word, joint in (("or", ast.Or()), ("and", ast.And())):
                test = site.operand(node.test, joint)
                yield program.replace(node.test, f"{test} {word} {strict}"), 3.5


def _parts(test: ast.expr) -> dict[frozenset[str], ast.expr]:
    """By their operands, in any order."""
    parts = test.values if isinstance(test, ast.BoolOp) else [test]
    return {
        frozenset(map(dump, [p.left, *p.comparators] if isinstance(p, ast.Compare) else [p])): p
        for p in parts
    }


@INCOMPLETE_CONDITION.fix("def f(a, x, b):\n  if a < x < b«| or b < x < a»: g()")
def either_way_round(node: ast.Compare, site: Site) -> Edits:
    program, ends = site.program, (node.left, node.comparators[-1])
    if len(node.ops) == 2 and all(isinstance(end, ast.Name | ast.Subscript) for end in ends):
        middle = program.source[program.end(ends[0]) : program.start(ends[1])]
        mirrored = program.text(ends[1]) + middle + program.text(ends[0])
        yield site.put(node, f"{program.text(node)} or {mirrored}", ast.Or()), 3


@INCOMPLETE_CONDITION.recogniser(3)
def _(old: ast.expr, new: ast.BoolOp, found: Difference) -> Subject:
    mine = old.values if isinstance(old, ast.BoolOp) else [old]
    kept = all(any(same(value, other) for other in new.values) for value in mine)
    return kept and len(new.values) > len(mine) and found.role == "condition" and found.text(old)


WRONG_CONDITION = MistakeKind(
    "wrong_condition",
    "A condition tests the wrong thing",
    question="Which way does each of your conditions go on that input, and which way should it?",
    check="Which way did you mean the condition to go for these values?",
    change="Say in words what {line} should ask. What does {it} really ask?",
    examples=["if «a > 1|a % 2 == 1»:\n  pass"],
)


@WRONG_CONDITION.fix("xs = []\nif «xs[0] > 1 and xs|xs and xs[0] > 1»: pass")
def move_or_drop_part(node: ast.BoolOp, site: Site) -> Edits:
    """One that is not needed, or that comes too late to guard the others."""
    joint = " and " if isinstance(node.op, ast.And) else " or "
    text, atom = site.program.text, site.program.atom
    parts = [atom(v) if isinstance(v, ast.BoolOp | ast.IfExp) else text(v) for v in node.values]
    for index, part in enumerate(parts):
        others = parts[:index] + parts[index + 1 :]
        yield site.program.replace(node, joint.join(others)), 2.5
        yield site.program.replace(node, joint.join([part, *others])), 2.5
        yield site.program.replace(node, joint.join([*others, part])), 2.5


@WRONG_CONDITION.recogniser(9)
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    return found.is_small_change_of("condition")


WRONG_BRANCHING = MistakeKind(
    "wrong_branching",
    "if, elif and else are confused",
    question="Can more than one of your branches run, or none? How many should?",
    check="How many of your branches run here, and how many should?",
    change=(
        "Separate `if`s are each checked, while an `if` with its `elif`s runs only one branch."
        " Which of those does {line} need?"
    ),
    examples=["if a:\n  pass\n«if|elif» b:\n  pass"],
)


@WRONG_BRANCHING.fix("if a: x = 1\n«if|elif» b: x = 2")
def other_keyword(node: ast.If, site: Site) -> Edits:
    program, start = site.program, site.program.start(node)
    colon = program.source.find(":", program.end(node.test))
    block, index = program.places.get(node, (None, 0))
    follows_if = block is not None and index > 0 and isinstance(block.statements[index - 1], ast.If)
    if program.is_elif(node):
        yield Edit(start, start + 4, "if"), 2.5
    elif follows_if:
        yield Edit(start, start + 2, "elif"), 2
    if not node.orelse:
        if follows_if or program.is_elif(node):
            yield Edit(start, colon, "else"), 2.5
        if not program.is_elif(node):
            yield Edit(start, start + 2, "while"), 3.5


@WRONG_BRANCHING.fix("if a:\n    print(1)\n«|else:\n    »print(2)\n")
def add_else(node: ast.If, site: Site) -> Edits:
    program = site.program
    block, index = program.places.get(node, (None, 0))
    if block and not isinstance(node.body[-1], ast.Return | ast.Break | ast.Continue):
        for stop in sorted({index + 2, len(block.statements)}):
            if moved := block.statements[index + 1 : stop]:
                clause = f"else:\n{indented(program.code(moved), program.step)}"
                yield program.splice(block, index + 1, stop, clause), 2.2


@WRONG_BRANCHING.fix("«while|if» a: x = 1")
def if_for_while(node: ast.While, site: Site) -> Edits:
    start = site.program.start(node)
    yield Edit(start, start + 5, "if"), 2 if site.timed_out else 3.5


@WRONG_BRANCHING.recogniser(1)
def _(change: Change) -> Subject:
    old, new = change.first_words
    if change.adds_clause and [row.words for row in change.hunk.new] == [("else", ":")]:
        return True  # its body was there already
    return old != new and {old, new} <= {"if", "elif", "else"} and old


BRANCH_ORDER = MistakeKind(
    "branch_order",
    "A general case comes before a special one, and takes its values",
    question="When two of your conditions are both true, which of their branches runs?",
    check="Which of your conditions are true here, and which branch runs?",
    change=(
        "Only the first true branch of an `if` and its `elif`s runs. Which inputs are left for"
        " each of yours?"
    ),
)


@BRANCH_ORDER.fix("if«| b:\n    x = 2\nelif» a:\n    x = 1\n«elif b:\n    x = 2\n|»")
def reorder(node: ast.If, site: Site) -> Edits:
    """A special case comes after a general one that takes it first."""
    program, chain = site.program, [node]
    while chain[-1].orelse and isinstance(branch := chain[-1].orelse[0], ast.If):
        if not program.is_elif(branch):
            break
        chain.append(branch)
    spans = [
        (program.source.index("if", program.start(b)), program.end(b.body[-1])) for b in chain[:8]
    ]
    texts = [program.source[start:end] for start, end in spans]
    ran = {line for _, trace in site.runs for line in trace.lines}
    for moved in range(1, len(spans)):
        is_shut_out = node.lineno in ran and chain[moved].body[0].lineno not in ran
        for between in (texts[:moved], [*texts[1:moved], texts[0]]):  # shifted down, or swapped
            order = [texts[moved], *between, *texts[moved + 1 :]]
            edits = [Edit(*span, text) for span, text in zip(spans, order, strict=True)]
            yield combine(program.source, edits), 0.4 if is_shut_out else 2


MISSING_CASE = MistakeKind(
    "missing_case",
    "One kind of input is not dealt with",
    question="What different kinds of input are there? Does your program deal with each?",
    check="What is special about this input, and which line deals with that?",
    change=(
        "None of your lines deals with an input like this one. What should the answer be for it,"
        " and which check would pick it out?"
    ),
    examples=["def f(n):\n«|  if n < 0:\n    return 0\n»  return n"],
)


@MISSING_CASE.recogniser(3)
def _(change: Change) -> Subject:
    return change.adds_clause or (bool(change.added) and isinstance(change.added[0], ast.If))


@MISSING_CASE.fix("for x in xs:\n  «seen.append(x)|if x not in seen:\n    seen.append(x)»\n")
def skip_repeats(node: ast.Expr, site: Site) -> Edits:
    program, call = site.program, node.value
    if called_method(call) == "append" and isinstance(call, ast.Call) and len(call.args) == 1:
        items, item = program.text(call.func).removesuffix(".append"), call.args[0]
        if isinstance(item, ast.Name) and f"not in {items}" not in program.source:
            code = f"if {item.id} not in {items}:\n{program.step}{program.text(node)}"
            yield program.restate(node, code), 3.5


@MISSING_CASE.fix("for i in a:\n  for j in a:\n«|    if i == j:\n      continue\n»    f(i, j)")
def skip_the_same_one(node: ast.For, site: Site) -> Edits:
    outer = loop_around(site.program, node)
    if isinstance(outer, ast.For) and same(outer.iter, node.iter):
        first, second = site.program.text(outer.target), site.program.text(node.target)
        yield site.prepend(node, f"if {first} == {second}:\n{site.program.step}continue"), 3


@MISSING_CASE.fix(
    "class A:\n  def go(self):\n«|    if not self.on:\n      return 0\n»"
    "    self.on = False\n    return 1"
)
def check_the_flag(node: ast.FunctionDef, site: Site) -> Edits:
    """A method that sets a flag, and does its work whether or not the flag was set already."""
    program = site.program
    steps = [s for s in node.body if isinstance(s, ast.Assign) and guess_type(s.value) == "bool"]
    gives = any(isinstance(s, ast.Return) and s.value for s in node.body)
    for step in steps if node.name != "__init__" else ():
        if isinstance(flag := step.targets[0], ast.Attribute):
            test = "not " * (program.text(step.value) == "False") + program.text(flag)
            for value in (" 0", " False", " None") if gives else ("",):
                yield site.prepend(node, f"if {test}:\n{program.step}return{value}"), 2
