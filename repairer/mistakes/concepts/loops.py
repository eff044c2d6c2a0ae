"""Mistakes in what a loop goes over, remembers and stops at."""

import ast

from repairer.analysis import names
from repairer.analysis.effects import changed_object
from repairer.analysis.scopes import bindings_of, bound_names
from repairer.mistakes.changed_nodes import Difference
from repairer.mistakes.changed_statements import Change
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import (
    assigned_name,
    else_line,
    holds,
    is_copy_of,
    loop_around,
    same,
    updated_name,
)
from repairer.source.edits import Edit, combine
from repairer.source.parsing import unparse
from repairer.source.program import (
    Program,
    called_name,
    indented,
)

_Jump = ast.Break | ast.Continue


WRONG_RANGE = MistakeKind(
    "wrong_range",
    "A loop goes over the wrong values",
    question="Which values does your loop go through, and which does it need to?",
    check="Which values did you mean the loop to go through?",
    change="Write down the values that the loop on {line} needs, in order. What would it have to"
    " go over, to get just those?",
    examples=["for i in range(0, 9«|, 2»):\n  pass"],
)


@WRONG_RANGE.fix("for i in «len(xs|range(len(xs)»): pass")
def other_iterable(node: ast.For, site: Site) -> Edits:
    program, over = site.program, site.program.text(node.iter)
    cost = 1.0 if site.raised("TypeError") else 3.5
    if isinstance(node.target, ast.Tuple):
        forms = [f"enumerate({over})", f"{over}.items()"]
    else:
        forms = [f"range({over})", f"range(len({over}))"]
    for form in forms:
        yield program.replace(node.iter, form), cost
    if site.kinds(node.iter) == {"str"}:
        yield program.replace(node.iter, f"range(int({over}))"), 1.5
        yield program.replace(node.iter, f"{program.atom(node.iter)}.split()"), 1.5
    for inner in program.within(node.iter)[1:]:
        if isinstance(inner, ast.Name) and site.is_value(inner):
            yield program.replace(node.iter, inner.id), cost + 0.5
        elif isinstance(inner, ast.Call) and called_name(inner) == "len" and inner.args:
            body = (n for statement in node.body for n in program.within(statement))
            indexes = any(isinstance(getattr(n, "slice", None), ast.Name) for n in body)
            yield program.replace(node.iter, program.text(inner.args[0])), 4 if indexes else 1.5


@WRONG_RANGE.fix("for i in «range(n)|reversed(range(n))»: pass")
def go_backwards(node: ast.For, site: Site) -> Edits:
    if called_name(node.iter) == "range" and len(getattr(node.iter, "args", ())) < 3:
        yield site.program.replace(node.iter, f"reversed({site.program.text(node.iter)})"), 3.8


@WRONG_RANGE.recogniser(3)
def _(old: ast.Call, new: ast.Call, found: Difference) -> Subject:
    return called_name(old) == "range" and called_name(new) == "reversed" and found.text(old)


@WRONG_RANGE.recogniser(6)
def _(old: ast.Call, new: ast.Call, found: Difference) -> Subject:
    return called_name(old) == called_name(new) == "range" and found.is_small_change_of("range")


@WRONG_RANGE.recogniser(9)
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    return found.is_small_change_of("range")


RETURN_INSIDE_LOOP = MistakeKind(
    "return_inside_loop",
    "A return ends the loop before it has seen everything",
    question="How many items must you look at before you can be sure of the answer?",
    check="Has the loop seen enough by then to know the answer?",
    change=(
        "A `return` ends the whole function, loop and all. How many items must you have seen to"
        " be sure of the answer that {line} gives?"
    ),
    examples=["def f(xs):\n  t = 0\n  for x in xs:\n    t += x\n  «  |»return t"],
)


@RETURN_INSIDE_LOOP.fix(
    "def f(xs):\n  for x in xs:\n    if x:\n      return 1\n«    else:\n      |  »return 0\n"
)
def answer_after_the_loop(node: ast.If, site: Site) -> Edits:
    """The `else` settles the answer on the first item, where it should wait for the last."""
    program = site.program
    if not node.orelse:
        return
    loop = next((up for up in program.ancestors(node) if isinstance(up, ast.For | ast.While)), None)
    if loop is None or loop not in program.places:
        return
    block, index = program.places[loop]
    branch = node.orelse[0]
    last = branch.body if isinstance(branch, ast.If) and program.is_elif(branch) else node.orelse
    if last is not node.orelse and getattr(branch, "orelse", None):
        return
    start, end = program.line_start(else_line(program, node)), program.extent([node])[1]
    after = program.insert(block, index + 1, program.code(last))
    yield combine(program.source, [Edit(start, end, ""), after]), 1


@RETURN_INSIDE_LOOP.recogniser(1)
def _(change: Change) -> Subject:
    def looped(program: Program, statements: list[ast.stmt]) -> int:
        return sum(isinstance(s, ast.Return) and bool(loop_around(program, s)) for s in statements)

    hunk = change.hunk
    if hunk.kind == "changed" or (
        looped(change.before, change.old),
        looped(change.after, change.new),
    ) != (1, 0):
        return None
    return hunk.kind in ("indented", "moved") or hunk.old[0].words[0] in ("else", "return")


WRONG_LOOP_EXIT = MistakeKind(
    "wrong_loop_exit",
    "A break or continue is out of place",
    question="When should your loop stop, and when should it go on to the next item?",
    check="Did you mean the loop to stop there, or to go on to the next item?",
    change="Does {line} need to end the whole loop, or only this one pass?",
    experiment=(
        'Try `for c in "abc": print(c); break`, and then with `continue`. How do they differ?'
    ),
    examples=["def f(xs):\n  t = 0\n  for x in xs:\n    «break|continue»"],
)


@WRONG_LOOP_EXIT.fix("while a: «break|continue»")
def other_jump(node: ast.Break | ast.Continue | ast.Pass, site: Site) -> Edits:
    program = site.program
    for jump in ("break", "continue", "pass") if loop_around(program, node) else ():
        yield program.replace(node, jump), 2.5
    if isinstance(node, ast.Break) and program.scope_of(node) is program.tree:
        yield program.replace(node, "exit()"), 3


@WRONG_LOOP_EXIT.fix("for x in xs:\n    if x:\n        «break\n    |»print(x)\n")
def act_in_the_branch(node: ast.If, site: Site) -> Edits:
    """The branch leaves, where it should hold what follows it."""
    program = site.program
    block, index = program.places.get(node, (None, 0))
    jump, rest = node.body[0], block.statements[index + 1 :] if block else []
    if block and rest and not node.orelse and isinstance(jump, ast.Break | ast.Continue):
        removal = program.splice(block, index + 1, len(block.statements), "")
        edit = combine(program.source, [program.restate(jump, program.code(rest)), removal])
        yield edit, 1.2 if isinstance(rest[-1], ast.Return) else 2.5


@WRONG_LOOP_EXIT.recogniser(1)
def _(old: _Jump, new: ast.stmt, found: Difference) -> Subject:
    return True


@WRONG_LOOP_EXIT.recogniser(2)
def _(change: Change) -> Subject:
    return len(change.removed) == 1 and isinstance(change.removed[0], _Jump)


MISSING_BREAK = MistakeKind(
    "missing_break",
    "A loop goes on after its work is done",
    question="Once your loop has done what it came for, what do its remaining passes do?",
    check="Once your loop has its answer, what do the remaining passes do to it?",
    change=(
        "A loop goes on to its end unless it is told to stop. What is left for yours to do once"
        " {line} has found the answer?"
    ),
    examples=["def f(xs):\n  t = 0\n  for x in xs:\n    t = x\n«|    break\n»"],
)


@MISSING_BREAK.fix("for x in xs:\n    if x:\n        y = x\n«|        break\n»")
def add_break(node: ast.If, site: Site) -> Edits:
    program = site.program
    in_loop = any(isinstance(up, ast.For | ast.While) for up in program.ancestors(node))
    last = node.body[-1]
    if in_loop and last in program.places and not isinstance(last, ast.Return | ast.Break):
        block, index = program.places[last]
        yield program.insert(block, index + 1, "break"), 2.2


@MISSING_BREAK.recogniser(1)
def _(change: Change) -> Subject:
    return isinstance(change.step, ast.Break)


MISSING_UPDATE = MistakeKind(
    "missing_update",
    "A loop does not update one of its variables",
    question="What must be different after each pass of your loop?",
    check="What should be different on the next pass, and is it?",
    change="A loop only gets somewhere if something changes on each pass. What has to happen to"
    " {it}, and which line does that?",
    examples=["while n:\n  print(n)\n«|  n -= 1\n»"],
)


@MISSING_UPDATE.fix("i = 0\nwhile i < 3:\n    print(i)\n«|    i += 1\n»")
def advance(node: ast.While, site: Site) -> Edits:
    program = site.program
    if node.body[-1] not in program.places:
        return
    block, index = program.places[node.body[-1]]
    for inner in program.within(node.test):
        if isinstance(inner, ast.Name) and "int" in site.kinds(inner) and site.is_value(inner):
            for update in ("+= 1", "-= 1", "//= 10", "//= 2"):
                edit = program.insert(block, index + 1, f"{inner.id} {update}")
                yield edit, 1.2 if site.timed_out else 4.5


@MISSING_UPDATE.fix("row = f.readline()\nwhile row:\n  print(row)\n«|  row = f.readline()\n»")
def read_again(node: ast.While, site: Site) -> Edits:
    """The condition's variable is fetched before the loop, and never in it."""
    program = site.program
    block, index = program.places.get(node, (None, 0))
    tested = set(names.uses(program.within(node.test)))
    unchanged = tested.difference(names.variables(program.within(node)))
    for step in block.statements[:index] if block and node.body[-1] in program.places else ():
        if isinstance(getattr(step, "value", None), ast.Call) and assigned_name(step) in unchanged:
            body, last = program.places[node.body[-1]]
            yield program.insert(body, last + 1, program.text(step)), 1 if site.timed_out else 4


@MISSING_UPDATE.recogniser(4)
def _(change: Change) -> Subject:
    step = change.step
    return step is not None and bool(loop_around(change.after, step)) and updated_name(step)


RESET_IN_LOOP = MistakeKind(
    "reset_in_loop",
    "A running value is overwritten on each pass",
    question="What must your loop remember from one pass to the next?",
    check="What happens to the value from the pass before?",
    change=(
        "An `=` replaces what was there. How could {line} build on what {it} already holds, so"
        " that the earlier passes count too?"
    ),
    examples=[
        "def f(xs):\n  t = 0\n  for x in xs:\n    t «=|+=» x",
        "def f(xs):\n  t = 0\n  for x in xs:\n    t = «|t or »g(x)",
    ],
)


@RESET_IN_LOOP.fix("total = 0\nfor x in xs:\n    total «=|+=» x")
def accumulate(node: ast.Assign | ast.AnnAssign, site: Site) -> Edits:
    program = site.program
    target, *others = node.targets if isinstance(node, ast.Assign) else [node.target]
    if others or node.value is None or isinstance(target, ast.Tuple | ast.List):
        return
    if isinstance(target, ast.Name) and bindings_of(program, target)[:1] == [target]:
        return  # it has no value to add to yet
    if not holds(node.value, target):
        for symbol, cost in (("+=", 2.0), ("-=", 4.0), ("*=", 4.0)):
            gap = " " * isinstance(node, ast.AnnAssign)  # in the place of the annotation
            yield site.between(target, node.value, gap + symbol), cost


@RESET_IN_LOOP.recogniser(1)
def _(old: ast.Assign, new: ast.AugAssign, found: Difference) -> Subject:
    looped = bool(loop_around(found.before, old))
    return looped and same(old.targets, [new.target]) and found.text(old.targets[0])


@RESET_IN_LOOP.recogniser(1)
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    statement = found.parent
    if not (isinstance(statement, ast.Assign) and loop_around(found.before, statement)):
        return None
    target = statement.targets[0]
    return holds(new, target) and holds(new, old) and not holds(old, target) and found.text(target)


@RESET_IN_LOOP.recogniser(1)
def _(change: Change) -> Subject:
    if change.hunk.kind not in ("moved", "removed") or len(change.old) != 1:
        return None
    old = change.old[0]
    resets = isinstance(old, ast.Assign) and not names.uses(ast.walk(old))
    return resets and bool(loop_around(change.before, old)) and (assigned_name(old) or True)


MISSING_LOOP = MistakeKind(
    "missing_loop",
    "Something is done once that must be repeated",
    question="Which of your steps have to happen more than once?",
    check="What is still left to do after that?",
    change="The work at {line} is done only once. Which kind of statement repeats a step for as"
    " long as it is needed?",
    examples=["«if|while» n:\n  n -= 1"],
)


@MISSING_LOOP.fix("«|for _ in range(len(xs)):\n    »for i in at:\n«|    »    xs[i] = xs[i + 1]\n")
def repeat_the_pass(node: ast.For, site: Site) -> Edits:
    """A pass that works on neighbours carries an item only one place back."""
    program = site.program
    items = [n for n in program.within(node) if isinstance(n, ast.Subscript)]
    stored = (program.text(n.value) for n in items if isinstance(n.ctx, ast.Store))
    neighbours = {program.text(n.value) for n in items if isinstance(n.slice, ast.BinOp)}
    if node in program.places and not loop_around(program, node):
        for name in sorted(neighbours.intersection(stored)):
            body = indented(program.code([node]), program.step)
            yield program.restate(node, f"for _ in range(len({name})):\n{body}"), 2.5


@MISSING_LOOP.fix("«(print(x) for x in xs)|for x in xs:\n    print(x)»\n")
def run_the_generator(node: ast.Expr, site: Site) -> Edits:
    """Nothing asks for its items, so its calls are never made."""
    program = site.program
    match node.value:
        case ast.GeneratorExp(step, [ast.comprehension(item, items, [])]) if node in program.places:
            header = f"for {program.text(item)} in {unparse(items)}:"
            yield program.restate(node, f"{header}\n{program.step}{program.text(step)}"), 0.3


@MISSING_LOOP.recogniser(1)
def _(change: Change) -> Subject:
    return change.first_words == ("if", "while") or isinstance(change.step, ast.For | ast.While)


CHANGED_WHILE_LOOPING = MistakeKind(
    "changed_while_looping",
    "A list is changed while a loop goes over it",
    question="What happens to a loop if its list changes while it is running?",
    change="How could you avoid changing {it} while you loop over it?",
    examples=["xs = []\nfor x in xs«|[:]»:\n  xs.remove(x)"],
)


@CHANGED_WHILE_LOOPING.fix("xs = [0]\nfor x in xs«|[:]»:\n    xs.remove(x)")
def loop_over_a_copy(node: ast.For, site: Site) -> Edits:
    program, over = site.program, site.program.text(node.iter)
    if not _changes_its_items(node, program):
        return
    is_list = "list" in site.kinds(node.iter)
    yield program.replace(node.iter, f"{over}[:]"), 1.2 if is_list else 3
    yield program.replace(node.iter, f"list({over})"), 2 if is_list else 1
    target = names.variables(program.within(node.target))
    if set(target).isdisjoint(names.uses(program.within(node))):
        yield Edit(program.start(node), program.end(node.iter), f"while {over}"), 1.2


def _changes_its_items(loop: ast.For, program: Program) -> bool:
    """Storing at a position leaves the others where they are."""
    changes = (n for n in program.within(loop) if not isinstance(getattr(n, "ctx", 0), ast.Store))
    return any(same(changed_object(node), loop.iter) for node in changes)


@CHANGED_WHILE_LOOPING.recogniser()
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    loop = found.parent
    is_changed = isinstance(loop, ast.For) and _changes_its_items(loop, found.before)
    return is_changed and is_copy_of(new, old) and found.text(old)


LOOP_VARIABLE_ASSIGNED = MistakeKind(
    "loop_variable_assigned",
    "The loop's variable is assigned, in the hope of changing the list",
    question="When you give the loop's variable a new value, what happens to the list?",
    change="What would you have to assign to, for the list itself to change?",
    experiment="Try `ages = [7]`, `age = ages[0]`, `age = 8` and then `ages`. Why is it the same?",
)


@LOOP_VARIABLE_ASSIGNED.fix("for «x in xs|i, x in enumerate(xs)»:\n  «x|xs[i]» = 2 * x\nprint(xs)")
def store_in_the_list(node: ast.For, site: Site) -> Edits:
    program, item, items = site.program, node.target, site.program.text(node.iter)
    if not (isinstance(item, ast.Name) and isinstance(node.iter, ast.Name | ast.Attribute)):
        return
    stores = [b for b in bindings_of(program, item) if b in program.within(node)[2:]]
    index = names.fresh_name("i", bound_names(program))
    if stores:
        header = Edit(
            program.start(item), program.end(node.iter), f"{index}, {item.id} in enumerate({items})"
        )
        edits = [program.replace(s, f"{items}[{index}]") for s in stores if isinstance(s, ast.Name)]
        yield combine(program.source, [header, *edits]), 1
