"""One object in two places, or state that outlives the call that made it."""

import ast
import re

from repairer.analysis import names
from repairer.analysis.classes import Class, class_of, classes, is_name, self_name
from repairer.analysis.effects import changed_object, mutations, root_name
from repairer.analysis.scopes import bindings_of, bound_names, module_scope, scope_inside
from repairer.analysis.types import BUILT_IN, MUTABLE, NUMBERS, guess_type, type_of
from repairer.mistakes.changed_nodes import Difference
from repairer.mistakes.changed_statements import Change
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import is_copy_of
from repairer.source.edits import Edit, combine
from repairer.source.program import Function, called_method, called_name, indented

_IMMUTABLE = ast.Constant | ast.Tuple | ast.UnaryOp


def _is_mutable(node: ast.expr | None) -> bool:
    return node is not None and guess_type(node) in MUTABLE


MUTABLE_DEFAULT = MistakeKind(
    "mutable_default",
    "A default list or dictionary is made once, and shared by every call",
    question="When is a parameter's default value made: once, or on every call?",
    change=(
        "A default value is made once, when the `def` runs. When do you need a new one, and which"
        " of your lines run at that time?"
    ),
    counterexamples=["def f(n=«1|2»):\n  return n"],
)


@MUTABLE_DEFAULT.fix(
    "def f(xs=«[]|None»):\n«|    if xs is None:\n        xs = []\n»    xs.append(1)\n"
)
def make_it_on_each_call(node: ast.FunctionDef, site: Site) -> Edits:
    program = site.program
    for name, default in _mutable_defaults(node).items():
        code = f"if {name} is None:\n{program.step}{name} = {program.text(default)}"
        edits = [program.replace(default, "None"), site.prepend(node, code)]
        yield combine(program.source, edits), 0.3


def _mutable_defaults(function: Function) -> dict[str, ast.expr]:
    given = function.args
    positional = zip(given.args[::-1], given.defaults[::-1], strict=False)
    pairs = (*positional, *zip(given.kwonlyargs, given.kw_defaults, strict=True))
    return {parameter.arg: value for parameter, value in pairs if value and _is_mutable(value)}


@MUTABLE_DEFAULT.recogniser()
def _(old: Function, new: Function, found: Difference) -> Subject:
    return len(_mutable_defaults(new)) < len(_mutable_defaults(old))


SHARED_CLASS_ATTRIBUTE = MistakeKind(
    "shared_class_attribute",
    "State that each object needs for itself is kept on the class, or the other way round",
    question="If you make two objects, which of their values do they share?",
    check="Should this value belong to one object, or to the whole class?",
    change=(
        "All objects share what is set in the body of their class. What is set through `self`"
        " belongs to just one. Should the value on {line} be shared, or separate for each object?"
    ),
)


@SHARED_CLASS_ATTRIBUTE.fix(
    "class A:\n«  xs = []\n|»  def __init__(self):\n    self.n = 0\n«|    self.xs = []\n»"
)
def move_to_the_constructor(node: ast.ClassDef, site: Site) -> Edits:
    program, owner = site.program, classes(site.program)[node.name]
    shared = {n: s for n, s in owner.class_attributes.items() if getattr(s, "value", None)}
    if node.decorator_list or not shared or node.body[0] not in program.places:
        return
    mutable = {name: s for name, s in shared.items() if _is_mutable(getattr(s, "value", None))}
    for group in (*({name: one} for name, one in mutable.items()), mutable):
        if group and len(group) < len(node.body):
            yield _moved_to_constructor(site, owner, group), 0.6


def _moved_to_constructor(site: Site, owner: Class, moved: dict[str, ast.stmt]) -> Edit:
    program, constructor = site.program, owner.methods.get("__init__")
    me = (constructor and self_name(program, constructor)) or "self"
    others = {name: f"{me}.{name}" for name in owner.class_attributes}
    code = names.renamed_code(program, list(moved.values())[:1], others)
    for statement in list(moved.values())[1:]:
        code += "\n" + names.renamed_code(program, [statement], others)
    edits = [program.restate(statement, "") for statement in moved.values()]
    if constructor is None:
        block, index = program.places[list(moved.values())[-1]]
        header = f"def __init__({me}):\n{indented(code, program.step)}"
        edits[-1] = program.splice(block, index, index + 1, header)
    elif any(f".{name}" in program.text(constructor) for name in moved):
        edits.append(site.prepend(constructor, code))
    else:
        edits.append(site.append(constructor, code))
    uses = (n for n in program.within(owner.node) if isinstance(n, ast.Attribute))
    by_class = (n for n in uses if n.attr in moved and is_name(n.value, owner.name))
    return combine(program.source, [*edits, *(program.replace(n.value, me) for n in by_class)])


@SHARED_CLASS_ATTRIBUTE.fix("class A:\n  n = 0\n  def f(self):\n    «self|A».n += 1")
def other_owner(node: ast.ClassDef, site: Site) -> Edits:
    program = site.program
    for name in classes(program)[node.name].class_attributes:
        uses = [n for n in program.within(node) if isinstance(n, ast.Attribute) and n.attr == name]
        for old, new in (("self", node.name), (node.name, "self")):
            own = [use for use in uses if is_name(use.value, old)]
            if any(isinstance(use.ctx, ast.Store) for use in own):
                yield combine(program.source, [program.replace(use.value, new) for use in own]), 1


@SHARED_CLASS_ATTRIBUTE.recogniser()
def _(old: ast.Name, new: ast.Name, found: Difference) -> Subject:
    owner = class_of(found.before, old)
    is_owner = owner is not None and {old.id, new.id} == {"self", owner.name}
    return is_owner and isinstance(found.parent, ast.Attribute)


@SHARED_CLASS_ATTRIBUTE.recogniser()
def _(change: Change) -> Subject:
    """One half of a move from the class to its constructor."""
    for name, owner in classes(change.before).items():
        patched = classes(change.after).get(name)
        for moved, statement in owner.class_attributes.items():
            stores = patched.instance_attributes.get(moved, []) if patched else []
            if stores and moved not in owner.instance_attributes:
                added = any(change.after.parent[store] in change.new for store in stores)
                if added or statement in change.old:
                    return moved
    return None


ALIASED_ROWS = MistakeKind(
    "aliased_rows",
    "Multiplying a list of lists repeats one row, and makes no new ones",
    question="How many different lists does your grid really hold?",
    change="How could you make a new list for each row?",
    experiment="Try `rows = [[0]] * 2` and `rows[0] is rows[1]`. Does `*` copy the inner list?",
    counterexamples=["row = [0] * «n|m»"],
)


@ALIASED_ROWS.fix("grid = «[[0] * w] * h|[[0] * w for _ in range(h)]»")
def make_each_row(node: ast.BinOp, site: Site) -> Edits:
    program = site.program
    for repeated, times in ((node.left, node.right), (node.right, node.left)):
        if (
            isinstance(node.op, ast.Mult)
            and isinstance(repeated, ast.List)
            and len(repeated.elts) == 1
        ):
            row = repeated.elts[0]
            if not isinstance(row, _IMMUTABLE) and site.kinds(row) - NUMBERS - {"str", "bool"}:
                text = program.text(row) + "[:]" * isinstance(row, ast.Name)
                cost = 0.2 if _is_mutable(row) else 2.5
                yield program.replace(node, f"[{text} for _ in range({program.text(times)})]"), cost


@ALIASED_ROWS.recogniser()
def _(old: ast.BinOp, new: ast.ListComp, found: Difference) -> Subject:
    rows = (row for side in (old.left, old.right) for row in getattr(side, "elts", ()))
    return any(not isinstance(row, _IMMUTABLE) for row in rows) and found.text(old)


MISSING_COPY = MistakeKind(
    "missing_copy",
    "Two names share one object, where a copy is meant",
    question="After one list is stored under a second name, how many lists are there?",
    check="Is this a new object each time, or the same one again?",
    change="How many separate objects does the task need, and how could you get another?",
    experiment="Try `mine = [1]`, `yours = mine` and `yours is mine`. What does `=` really do?",
    examples=["a = [1]\nb = «a|list(a)»\nb.append(2)"],
)


@MISSING_COPY.fix("a = [1]\nb = a«|.copy()»\nb.append(2)")
def copy_it(node: ast.Name | ast.Attribute | ast.Subscript, site: Site) -> Edits:
    program, parent = site.program, site.program.parent[node]
    is_kept = isinstance(parent, ast.Assign | ast.Return) or called_method(parent) == "append"
    if not (is_kept and site.is_value(node) and site.kinds(node) & MUTABLE):
        return
    if isinstance(getattr(node, "slice", None), ast.Slice):
        return
    is_changed = isinstance(node, ast.Name) and bool(mutations(program, node))
    cost = 1.2 if is_changed and not isinstance(parent, ast.Return) else 3
    yield program.replace(node, f"{program.text(node)}.copy()"), cost


@MISSING_COPY.fix("def f(g):\n  h = «g.copy()|[row[:] for row in g]»\n  h[0][0] = 1")
def copy_the_rows(node: ast.Assign, site: Site) -> Edits:
    program, target = site.program, site.program.text(node.targets[0])
    stores_deep = rf"{re.escape(target)}\[[^\n=]*\](\[[^\n=]*\] *[-+*]?=(?!=)|\.append)"
    whole = next((n for n in program.within(node.value)[::-1] if isinstance(n, ast.Name)), None)
    is_shallow = whole is not None and (whole is node.value or is_copy_of(node.value, whole))
    if whole and is_shallow and re.search(stores_deep, program.source):
        row = names.fresh_name("row", bound_names(program))
        yield program.replace(node.value, f"[{row}[:] for {row} in {whole.id}]"), 1


@MISSING_COPY.recogniser(1)
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    is_rows = isinstance(new, ast.ListComp) and is_copy_of(new.elt, new.generators[0].target)
    keeps_type = type_of(found.before, old) in (type_of(found.after, new), None)
    is_conversion = called_name(new) in BUILT_IN and not (keeps_type and found.role == "other")
    return (is_rows or (is_copy_of(new, old) and not is_conversion)) and found.text(old)


ARGUMENT_CHANGED = MistakeKind(
    "argument_changed",
    "A function changes the list that its caller gave it",
    question="After your function has run, is the caller's list as it was?",
    change=(
        "A function gets the caller's own object. Which object should {line} change, if the"
        " caller's is to stay as it was?"
    ),
)


@ARGUMENT_CHANGED.fix("def f(xs):\n«|  xs = xs.copy()\n»  xs.pop()\n  return xs")
def work_on_a_copy(node: ast.FunctionDef, site: Site) -> Edits:
    program = site.program
    # A copy would also hide a shared default, which is a mistake of its own.
    apart = {self_name(program, node), *_mutable_defaults(node)}
    for parameter in node.args.args:
        changes = () if parameter.arg in apart else mutations(program, parameter)
        if any(not isinstance(change, ast.Attribute) for change in changes):
            yield site.prepend(node, f"{parameter.arg} = {parameter.arg}.copy()"), 2


@ARGUMENT_CHANGED.fix("def f(xs):\n  «xs.sort()|xs = sorted(xs)»\n  return xs[0]")
def make_a_new_one(node: ast.Expr, site: Site) -> Edits:
    program, call = site.program, node.value
    owner = changed_object(call)
    if not (isinstance(call, ast.Call) and isinstance(owner, ast.Name)):
        return
    if any(isinstance(binder, ast.arg) for binder in bindings_of(program, owner)):
        listed = ", ".join([owner.id, *map(program.text, call.keywords)])
        forms = {"sort": f"sorted({listed})", "reverse": f"{owner.id}[::-1]"}
        if form := forms.get(called_method(call) or ""):
            yield program.replace(node, f"{owner.id} = {form}"), 1.8


LEAKING_GLOBAL = MistakeKind(
    "leaking_global",
    "A function builds its result in a global variable, which keeps it for the next call",
    question="If your function is called twice, what does the second call start from?",
    change=(
        "A variable outside a function keeps its value from call to call. When should the one on"
        " {line} start afresh?"
    ),
)


@LEAKING_GLOBAL.fix("«t = 0\n|»def f(x):\n  «global t|t = 0»\n  t += x\n  return t")
def start_afresh(node: ast.FunctionDef, site: Site) -> Edits:
    program, inside = site.program, scope_inside(site.program, node)
    module = module_scope(program)
    changed = {root_name(part) for n in program.within(node) if (part := changed_object(n))}
    for name, binders in module.bindings.items():
        start = program.parent.get(binders[0])
        is_outer = name in inside.declared or (name in changed and name not in inside.bindings)
        if not (is_outer and isinstance(start, ast.Assign) and start in program.tree.body):
            continue
        declaration, code = inside.declared.get(name), program.text(start)
        if declaration and len(declaration.names) > 1:
            block, index = program.places.get(declaration, (None, 0))
            yield from [(program.insert(block, index + 1, code), 1.0)] if block else ()
            continue
        local = program.restate(declaration, code) if declaration else site.prepend(node, code)
        uses = (*binders[1:], *module.reads.get(name, ()))
        if all(node in program.ancestors(use) for use in uses if use in program.parent):
            yield combine(program.source, [program.restate(start, ""), local]), 0.6
        yield local, 1.2
