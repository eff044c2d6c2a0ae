"""Mistakes with lists, strings and dictionaries."""

import ast
import re
from itertools import permutations

from repairer.analysis import names
from repairer.analysis.effects import IN_PLACE_METHODS, root_name
from repairer.analysis.scopes import scope_around
from repairer.analysis.types import CONTAINERS, NUMBERS, SEQUENCES
from repairer.mistakes.changed_nodes import Difference, Part
from repairer.mistakes.changed_statements import Change
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import (
    calls,
    holds,
    same,
)
from repairer.mistakes.syntax_change import ParseError
from repairer.source.edits import Edit, combine
from repairer.source.parsing import unparse
from repairer.source.program import (
    called_method,
    called_name,
    indented,
)

_ORDERING = re.compile(r"\breverse(?:d\(|=True)|\[::-1\]|\bkey=|\bsorted\(")


WRONG_INDEX = MistakeKind(
    "wrong_index",
    "The wrong position or key is used",
    question="What is at each position of your data, counting from 0? Which part do you need?",
    check="Which item or part did you mean to get?",
    change="Python counts positions from 0, and a slice stops just before its second number. If"
    " you number your data that way, which positions should {it} pick?",
    examples=["x = pair[«0|1»]", "a = b = ()\nif «a > b|a[1] > b[1]»:\n  pass"],
)


@WRONG_INDEX.fix("xs = [5]\nfor i in range(1): x = «i|xs[i]»")
def item_or_whole(node: ast.Name | ast.Subscript, site: Site) -> Edits:
    """An index where its item was meant, a record for its field, or the other way round."""
    program = site.program
    if isinstance(node, ast.Subscript):
        yield program.replace(node, program.text(node.value)), 2.5
        if not isinstance(node.slice, ast.Slice | ast.Constant):
            yield program.replace(node, program.text(node.slice)), 2.5
    if not site.is_value(node):
        return
    text, kinds = program.text(node), site.kinds(node)
    if kinds & SEQUENCES:
        for index, cost in (("0", 2.8), ("1", 2.6), ("-1", 3.8)):
            yield program.replace(node, f"{text}[{index}]"), cost
        if not isinstance(program.parent[node], ast.Subscript | ast.Attribute):
            yield program.replace(node, f"{text}[1:]"), 4.2
            yield program.replace(node, f"{text}[:-1]"), 4.2
        for name in site.variables_like(node, frozenset({"int"}))[:4]:
            yield program.replace(node, f"{text}[{name}]"), 4
    if "int" in kinds and isinstance(node, ast.Name):
        for name in site.variables_like(node, CONTAINERS)[:4]:
            yield program.replace(node, f"{name}[{text}]"), 3.5


@WRONG_INDEX.fix("a = b = (1, 2)\nok = «a > b|a[1] > b[1]»")
def compare_parts(node: ast.Compare, site: Site) -> Edits:
    """Both sides need the same treatment: a field, one case, or a number."""
    program = site.program
    sides = [node.left, node.comparators[0]]
    if any(isinstance(side, ast.Constant) for side in sides):
        return
    kinds = site.kinds(sides[0]) & site.kinds(sides[1])
    forms = []
    if kinds & {"list", "tuple"}:
        forms += [("{}[1]", 1.5), ("{}[0]", 1.8), ("{}[2]", 3), ("len({})", 3)]
    if "str" in kinds:
        forms += [("{}.lower()", 1.5), ("int({})", 2.5), ("len({})", 3)]
    if kinds & NUMBERS:
        forms += [("abs({})", 4)]
    for form, cost in forms:
        edits = [program.replace(side, form.format(program.atom(side))) for side in sides]
        yield combine(program.source, edits), cost


@WRONG_INDEX.fix("a«[0], b[0] = b[0], a[0]|, b = b, a»")
def swap_records(node: ast.Assign, site: Site) -> Edits:
    program = site.program
    sides = [*getattr(node.targets[0], "elts", ()), *getattr(node.value, "elts", ())]
    fields = [s for s in sides if isinstance(getattr(s, "slice", None), ast.Constant)]
    edits = [program.replace(field, program.text(field.value)) for field in fields]
    yield combine(program.source, edits), 2


@WRONG_INDEX.fix("for i, j, k in at:\n  g[i][j] = g«[i][k]|[k][j]»")
def other_row_and_column(node: ast.Subscript, site: Site) -> Edits:
    """Both positions in a grid, from among those that the program uses on it."""
    program = site.program

    def cell(one: ast.AST) -> tuple[str, str, str] | None:
        match one:
            case ast.Subscript(ast.Subscript(ast.Name(grid), ast.Name(row)), ast.Name(column)):
                return grid, row, column
        return None

    if own := cell(node):
        grid, row, column = own
        cells = filter(None, map(cell, program.within(program.scope_of(node))))
        used = dict.fromkeys(name for one, *at in cells if one == grid for name in at)
        known = [name for name in used if name in site.variables_at(node)][:4]
        for first, second in permutations(known, 2):
            if first != row and second != column:
                yield program.replace(node, f"{grid}[{first}][{second}]"), 3


@WRONG_INDEX.fix("ending = word[-2«|:»]")
def other_slice(node: ast.Subscript, site: Site) -> Edits:
    program, part = site.program, node.slice
    if not site.is_value(node):
        return
    if isinstance(part, ast.Slice):
        bounds = list(filter(None, (part.lower, part.upper)))
        for bound in bounds if bounds[1:] or part.step else ():  # else the whole slice goes
            yield program.replace(bound, ""), 3
    elif re.fullmatch(r"-?[1-9]\d*", index := program.text(part)):
        yield program.replace(part, f"{index}:"), 3
        yield program.replace(part, f":{index}"), 3.5


@WRONG_INDEX.recogniser(7)
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    if not found.is_small:
        return None
    if found.role == "index":
        around = (n for n in found.before.ancestors(old) if isinstance(n, ast.Subscript))
        return found.text(next(around))
    indexes = isinstance(new, ast.Subscript) and same(new.value, old) and found.role != "range"
    return (indexes or (isinstance(old, ast.Subscript) and holds(old, new))) and found.text(old)


WRONG_BRACKETS = MistakeKind(
    "wrong_brackets",
    "Brackets are of the wrong kind, or in the wrong place",
    question="What do round brackets do, what do square ones do, and what goes inside?",
    change="Which kind of brackets does {line} need, and around what?",
    experiment='Try `"ab"[0]` and `"ab"(0)`. What does the error say that round brackets do?',
    examples=["x = xs«(i)|[i]»"],
)


@WRONG_BRACKETS.fix("xs.pop«[0]|(0)»")
def other_brackets(node: ast.Subscript | ast.Call, site: Site) -> Edits:
    text = site.program.text
    cost = 0.5 if site.raised("TypeError", node) else 4
    if isinstance(node, ast.Subscript):
        if isinstance(node.value, ast.Attribute) or text(node.value) in names.BUILTINS:
            yield site.program.replace(node, f"{text(node.value)}({text(node.slice)})"), cost
    elif len(node.args) == 1 and "not callable" in "".join(f.message for f in site.failures):
        yield site.program.replace(node, f"{text(node.func)}[{text(node.args[0])}]"), cost
        yield site.program.replace(node, f"{text(node.func)} * ({text(node.args[0])})"), cost


@WRONG_BRACKETS.fix("n = len(xs« - 1)|) - 1»")
def move_the_closing_one(node: ast.Call, site: Site) -> Edits:
    outer = site.program.parent[node]
    if (
        isinstance(outer, ast.BinOp)
        and outer.left is node
        and node.args
        and not site.is_bracketed(node)
    ):
        cut, end = site.program.end(node) - 1, site.program.end(outer)
        yield Edit(cut, end, site.program.source[cut + 1 : end] + ")"), 3.5
    if (
        node.args
        and not node.keywords
        and isinstance(inner := node.args[-1], ast.BinOp | ast.Compare)
    ):
        program = site.program
        cut, end = program.end(inner.left), program.end(node)
        rest = program.source[cut : end - 1]
        if rest.count("(") == rest.count(")") and called_name(node) not in ("print", "range"):
            yield Edit(cut, end, ")" + rest), 0.7 if site.raised("TypeError", node) else 3.5


@WRONG_BRACKETS.recogniser(6)
def _(old: ast.Call | ast.Subscript, new: ast.Call | ast.Subscript, found: Difference) -> Subject:
    bare = {re.sub(r"[][()]", "", unparse(node)) for node in (old, new)}
    return type(old) is not type(new) and len(bare) == 1 and found.text(old)


@WRONG_BRACKETS.recogniser(6)
def _(error: ParseError) -> Subject:
    return error.changes_brackets and error.brackets_pair_up


WRONG_SORT_ORDER = MistakeKind(
    "wrong_sort_order",
    "Items are put in the wrong order",
    question="In what order does the task want the items, and judged by what?",
    check="What did you mean the items to be ordered by, and in which direction?",
    change="What decides the order near {line}, and what should?",
    experiment=(
        'Try `sorted(["b", "aa"])` and `sorted(["b", "aa"], key=len)`. What decides the order'
        " in each?"
    ),
    examples=["xs.sort(«|reverse=True»)"],
)


@WRONG_SORT_ORDER.recogniser(4)
def _(old: Part, new: Part, found: Difference) -> Subject:
    if getattr(found.parent, "arg", None) == "reverse":
        return True
    call = found.parent if isinstance(old, ast.keyword) else old
    sorts = call is not None and (called_name(call) or called_method(call)) in ("sort", "sorted")
    reordered = _ORDERING.findall(unparse(old)) != _ORDERING.findall(unparse(new))
    return reordered and (sorts or holds(old, new) or holds(new, old)) and found.text(old)


@WRONG_SORT_ORDER.recogniser(2)
def _(change: Change) -> Subject:
    return change.step is not None and calls(change.step, "sort", "reverse") > 0


IN_PLACE_RESULT = MistakeKind(
    "in_place_result",
    "The result of a method that returns None is used",
    question="Does a method that changes a list also give the list back?",
    change="Where is the changed list after {line}, and how else could you get it?",
    experiment=(
        "Try `ages = [9, 7]`, `print(ages.sort())` and `print(ages)`. What does `sort` give back?"
    ),
    examples=["«xs = |»xs.sort()", "«xs|spare» = xs.append(1)"],
)


@IN_PLACE_RESULT.fix("ys = «xs.sort()|sorted(xs)»")
def use_the_object(node: ast.Return | ast.Assign, site: Site) -> Edits:
    """`sort`, `reverse` and `append` return None."""
    call, program = node.value, site.program
    method = call.func if isinstance(call, ast.Call) else call
    if call is None or not isinstance(method, ast.Attribute):
        return
    if method.attr not in IN_PLACE_METHODS:
        return
    value = program.text(method.value)
    action = program.text(call) + "()" * (call is method)
    opening = program.source[program.start(node) : program.start(call)]
    if isinstance(node, ast.Return) or program.text(node.targets[0]) != value:
        yield program.restate(node, f"{action}\n{opening}{value}"), 0.8
    if isinstance(node, ast.Assign):
        yield program.restate(node, action), 0.5
    if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name):
        reads = scope_around(program, target).reads.get(target.id, ())
        later = (use for use in reads if use.lineno > node.lineno and use in program.parent)
        edits = [program.replace(node, action), *(program.replace(use, value) for use in later)]
        yield combine(program.source, edits), 0.7
    if method.attr == "sort":
        keywords = [program.text(keyword) for keyword in getattr(call, "keywords", ())]
        yield program.replace(call, f"sorted({', '.join([value, *keywords])})"), 0.3
    if method.attr == "reverse":
        yield program.replace(call, f"{value}[::-1]"), 0.3


@IN_PLACE_RESULT.recogniser()
def _(change: Change) -> Subject:
    old = change.old[0] if len(change.old) == 1 and change.new else None
    call = old.value if isinstance(old, ast.Assign | ast.Return) else None
    if not (isinstance(call, ast.Call) and called_method(call) in IN_PLACE_METHODS):
        return None
    # The owner must be a variable: numpy's `append` does give a result.
    is_variable = root_name(call.func) not in names.definitions(change.before.nodes)
    kept = any(holds(new, call) or calls(new, "sorted", "reversed") for new in change.new)
    kept = kept or "[::-1]" in change.hunk.new[0].code
    return is_variable and kept and change.hunk.kind != "indented" and change.before.text(call)


MISSING_KEY = MistakeKind(
    "missing_key",
    "A dictionary is asked for a key that it does not hold yet",
    question="Which keys does your dictionary hold at the moment when you look one up?",
    change="What should {line} do about a key that is not there yet?",
    experiment='Try `{}["cat"]` and `"cat" in {}`. Which gives an error, and which only asks?',
)


@MISSING_KEY.fix("d = {}\nd['a'] «+=|= d.get('a', 0) +» 1\nprint(d)", ("", "{'a': 1}"))
def default_for_key(node: ast.AugAssign | ast.Subscript, site: Site) -> Edits:
    program = site.program
    lookup = node.target if isinstance(node, ast.AugAssign) else node
    if not (isinstance(lookup, ast.Subscript) and site.raised("KeyError", node)):
        return
    table, key = program.text(lookup.value), program.text(lookup.slice)
    if isinstance(node, ast.AugAssign):
        update = f"{table}[{key}] = {table}.get({key}, 0) + {program.text(node.value)}"
        yield program.replace(node, update), 0.5
    elif isinstance(program.parent[node], ast.Attribute):
        yield program.replace(node, f"{table}.setdefault({key}, [])"), 0.7
    elif site.is_value(node):
        yield program.replace(node, f"{table}.get({key}, 0)"), 0.7
        yield program.replace(node, f"{table}.get({key})"), 1


@MISSING_KEY.fix(
    "def f(d, k):\n  if k«| and k in d»:\n    return d[k]\n  return 0", ("f({}, 1)", "0")
)
def ask_first(node: ast.Subscript, site: Site) -> Edits:
    program = site.program
    if not site.raised("KeyError", node):
        return
    test = f"{program.text(node.slice)} in {program.text(node.value)}"
    step = next(up for up in program.ancestors(node) if isinstance(up, ast.stmt))
    branch = program.parent[step]
    if isinstance(branch, ast.If) and step is branch.body[0]:
        yield (
            program.replace(branch.test, f"{site.operand(branch.test, ast.And())} and {test}"),
            1.2,
        )
    elif isinstance(step, ast.If):
        yield program.replace(step.test, f"{test} and {site.operand(step.test, ast.And())}"), 1
    elif step in program.places:
        guarded = f"if {test}:\n{indented(program.code([step]), program.step)}"
        yield program.restate(step, guarded), 1.5


ITEM_FOR_LIST = MistakeKind(
    "item_for_list",
    "One item is added to a list as if it were a list, or the other way round",
    question="Are you adding one item to your list, or all the items of another?",
    check="Did you mean to add one item here, or all the items of a list?",
    change="`append` adds exactly one item, while `extend` and `+` add each item of another list."
    " Which of those does {line} need?",
)


@ITEM_FOR_LIST.fix("found = []\n«found += n|found.append(n)»")
def append_it(node: ast.AugAssign | ast.Assign, site: Site) -> Edits:
    program, value = site.program, node.value
    items: ast.expr
    if isinstance(node, ast.AugAssign):
        items, adds = node.target, isinstance(node.op, ast.Add)
    else:
        items = node.targets[0]
        adds = (
            isinstance(value, ast.BinOp)
            and isinstance(value.op, ast.Add)
            and same(value.left, items)
        )
        value = getattr(value, "right", value)
    if adds and "list" in site.kinds(items) and not isinstance(value, ast.List):
        cost = 0.3 if site.raised("TypeError", node) else 2 if site.kinds(items) == {"list"} else 5
        yield program.replace(node, f"{program.text(items)}.append({program.text(value)})"), cost


@ITEM_FOR_LIST.fix("«for x in xs:\n    save(x, out)|save(xs, out)»\n")
def hand_over_at_once(node: ast.For, site: Site) -> Edits:
    """A call is made for each item, where it should get the whole list."""
    program = site.program
    match node:
        case ast.For(ast.Name(item), ast.Name(items), [ast.Expr(ast.Call(_, given)) as step], []):
            if item in map(program.text, given):
                yield program.restate(node, names.renamed_code(program, [step], {item: items})), 2


@ITEM_FOR_LIST.recogniser()
def _(old: ast.expr, new: ast.List, found: Difference) -> Subject:
    return isinstance(getattr(found.parent, "op", None), ast.Add) and same(new.elts, [old])


@ITEM_FOR_LIST.recogniser()
def _(old: ast.Assign | ast.AugAssign, new: ast.Expr, found: Difference) -> Subject:
    return called_method(new.value) == "append" and "+" in unparse(old)


ITEM_AS_INDEX = MistakeKind(
    "item_as_index",
    "A loop's item is used as if it were its position",
    question="In your loop, does the variable hold an item, or the position of one?",
    change="If you have the item already, what is left for {line} to look up?",
    experiment="Try `for age in [7, 9]: print(age)`. What does a `for` hand you?",
)


@ITEM_AS_INDEX.fix("for x in xs:\n  total += «xs[x]|x»")
def use_the_item(node: ast.For, site: Site) -> Edits:
    program = site.program
    lookups = (inner for inner in program.within(node) if isinstance(inner, ast.Subscript))
    own = [n for n in lookups if same(n.value, node.iter) and same(n.slice, node.target)]
    if own and site.kinds(node.iter) != {"dict"}:
        cost = 0.4 if site.fails_within(node) else 1.5
        if all(map(site.is_value, own)):
            yield combine(program.source, [site.lift(one, one.slice) for one in own]), cost


@ITEM_AS_INDEX.recogniser(2)
def _(old: ast.Subscript, new: ast.Name, found: Difference) -> Subject:
    loops = (up for up in found.before.ancestors(old) if isinstance(up, ast.For))
    is_item = any(same([loop.iter, loop.target], [old.value, old.slice]) for loop in loops)
    return is_item and same(old.slice, new) and found.text(old)


INDEX_AS_ITEM = MistakeKind(
    "index_as_item",
    "A loop's position is used as if it were the item there",
    question="In your loop, does the variable hold an item, or the position of one?",
    change="Which values does the loop on {line} hand you, and which does its body need?",
    experiment="Try `list(range(len([7, 9])))`. Where are the 7 and the 9?",
)


@INDEX_AS_ITEM.fix("for x in «range(len(xs))|xs»:\n  total += x")
def loop_over_the_items(node: ast.For, site: Site) -> Edits:
    program = site.program
    match node.target, node.iter:
        case ast.Name(name), ast.Call(ast.Name("range"), [ast.Call(ast.Name("len"), [items])]):
            inside = [inner for step in node.body for inner in program.within(step)]
            indexes = (n.slice for n in inside if isinstance(n, ast.Subscript))
            is_position = any(name in names.uses(program.within(index)) for index in indexes)
            if name in names.uses(inside) and not is_position:
                yield program.replace(node.iter, program.text(items)), 0.8


KEYS_FOR_VALUES = MistakeKind(
    "keys_for_values",
    "A dictionary's keys are gone through, where its values are meant",
    question="When you loop over a dictionary, or look in it with `in`, which part do you get?",
    check="Which part of the dictionary did you mean?",
    change="Which part of your own dictionary does {line} need?",
    experiment='Try `"cat" in {"cat": 4}` and `4 in {"cat": 4}`. Where does `in` look?',
)


@KEYS_FOR_VALUES.fix("ages = {'cat': 4}\nprint(4 in ages«|.values()»)")
def take_the_values(node: ast.Name | ast.Attribute, site: Site) -> Edits:
    parent = site.program.parent[node]
    is_searched = isinstance(parent, ast.Compare) and isinstance(parent.ops[0], ast.In | ast.NotIn)
    is_gone_through = (
        getattr(parent, "iter", None) is node
        or called_name(parent) in ("sum", "max", "min", "sorted", "list", "set")
        or (is_searched and getattr(parent, "left", None) is not node)
    )
    if is_gone_through and site.is_value(node) and "dict" in site.kinds(node):
        cost = 1.2 if site.kinds(node) == {"dict"} else 4
        yield site.program.replace(node, f"{site.program.text(node)}.values()"), cost
