"""Mistakes in an object's state: `self`, and which attribute is meant."""

import ast
import re
from collections.abc import Iterator

from repairer.analysis import names
from repairer.analysis.classes import (
    Class,
    class_of,
    classes,
    decorators,
    is_dunder,
    is_name,
    method_of,
    self_name,
)
from repairer.analysis.effects import changed_object, root_name
from repairer.analysis.scopes import scope_around, scope_inside
from repairer.analysis.spelling import is_misspelling, misspelling
from repairer.analysis.types import BUILT_IN
from repairer.mistakes.changed_nodes import Difference
from repairer.mistakes.changed_statements import Change
from repairer.mistakes.definition_edits import (
    parameter_span,
    rename_members,
    unlikeness,
    without_decorator,
)
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import same
from repairer.source.edits import Edit, combine
from repairer.source.program import Function, Program, called_name

_MOST_ATTRIBUTES = 10  # of a long class, those named first

MISSING_SELF = MistakeKind(
    "missing_self",
    "A method lacks `self`, or uses a plain name for something that belongs to the object",
    question="Inside a method, how do you say that you mean this object's own value?",
    check="Does this belong to the object, or only to this one call?",
    change=(
        "A method's own variables vanish when it ends. How can {line} reach something that"
        " belongs to the object?"
    ),
    examples=["class A:\n  def f(self, n):\n    self.n = n\n    return «n|self.n» + 1"],
    counterexamples=["class A:\n  def f(self):\n    return self.«a|b»"],
)


@MISSING_SELF.fix(
    "class A:\n  def f(self):\n    self.n = 1\n    return «n|self.n»\nprint(A().f())", ("", "1")
)
def qualify(node: ast.Name, site: Site) -> Edits:
    program = site.program
    owner, me = class_of(program, node), self_name(program, node)
    if owner is None or me is None:
        return
    is_wanted = node.id in site.missing_attributes
    if node.id not in owner.members and not is_wanted:
        return
    is_stored = isinstance(node.ctx, ast.Store)
    is_unread = is_stored and node.id not in scope_around(program, node).reads
    cost = 0.3 if node.id in site.undefined_names or is_unread or (is_wanted and is_stored) else 2.5
    if getattr(method_of(program, node), "name", "") != "__init__" or cost < 1:
        yield program.replace(node, f"{me}.{node.id}"), cost


@MISSING_SELF.fix(
    "class A:\n  n = 1\n  def f(self):\n    «n|self.n» += 1\n    return «n|self.n»\nprint(A().f())",
    ("", "2"),
)
def qualify_throughout(node: ast.FunctionDef, site: Site) -> Edits:
    program = site.program
    owner, me = class_of(program, node), self_name(program, node)
    if owner is None or me is None:
        return
    parameters = names.variables(program.within(node.args))
    members = {*owner.members, *site.missing_attributes}.difference(parameters)
    missed = members & {*site.undefined_names, *site.missing_attributes}
    inside = [inner for inner in program.within(node) if inner is not node]
    for wanted, cost in ((missed, 0.4), (members & {*scope_inside(program, node).bindings}, 1.5)):
        yield names.rename(program, inside, {name: f"{me}.{name}" for name in wanted}), cost


@MISSING_SELF.fix("class A:\n  def f(«|self»):\n    return self.n\n  def g(«|self, »n):\n    pass")
def add_parameter(node: ast.ClassDef, site: Site) -> Edits:
    program, edits = site.program, []
    for method in (member for member in node.body if isinstance(member, Function)):
        first = self_name(program, method)
        is_static = "staticmethod" in decorators(method)
        if first in ("self", "cls") or (is_static and "self" not in names.uses(ast.walk(method))):
            continue
        if first and any(is_name(getattr(n, "value", n), first) for n in _stores(program, method)):
            continue  # it only goes by another name
        start, _ = parameter_span(program, method)
        has_self = any(parameter.arg == "self" for parameter in method.args.args)
        me = "cls" if "classmethod" in decorators(method) else "self"
        own = [Edit(start, start, "" if has_self else me + ", " * bool(method.args.args))]
        if is_static:
            own.append(without_decorator(program, method, "staticmethod"))
        edits += own
        yield combine(program.source, own), 0.6
    yield combine(program.source, edits), 0.4


def _stores(program: Program, method: Function) -> Iterator[ast.Attribute]:
    attributes = (node for node in program.within(method) if isinstance(node, ast.Attribute))
    return (node for node in attributes if isinstance(node.ctx, ast.Store))


@MISSING_SELF.recogniser()
def _(old: ast.Name, new: ast.Attribute, found: Difference) -> Subject:
    return new.attr == old.id and is_name(new.value, self_name(found.after, new)) and old.id


@MISSING_SELF.recogniser()
def _(old: Function, new: Function, found: Difference) -> Subject:
    mine, theirs = ([parameter.arg for parameter in f.args.args] for f in (old, new))
    return theirs == ["self", *mine] and old.name


WRONG_ATTRIBUTE = MistakeKind(
    "wrong_attribute",
    "One attribute is used for another, for a plain variable, or for the whole object",
    question="Can you say what each attribute holds, and to which object it belongs?",
    check="Which attribute, of which object, did you mean here?",
    change="Say in words what {it} holds. Is that what {line} needs?",
    counterexamples=["xs.«append|extend»(ys)"],
)


@WRONG_ATTRIBUTE.fix("def area(box):\n  box.w = box.h = 1\n  return box.w * box.«w|h»")
def other_attribute(node: ast.Attribute, site: Site) -> Edits:
    program = site.program
    owner = class_of(program, node)
    is_call = getattr(program.parent[node], "func", None) is node
    is_missing = node.attr in site.missing_attributes and site.raised("AttributeError", node)
    if not (is_missing or node.attr in site.attributes or (is_call and node.attr in site.methods)):
        return
    # Renaming the target of `= None` is only a cheap way to delete the line.
    is_blank = same(getattr(program.parent[node], "value", None), ast.Constant(None))
    options = site.methods if is_call else site.attributes
    if owner and is_name(node.value, self_name(program, node)):
        options = [name for name in options if name in owner.members]
    for name in options[:_MOST_ATTRIBUTES]:
        if is_missing:
            yield site.with_attribute(node, name), 0.6 + misspelling(node.attr, name)
        else:
            yield site.with_attribute(node, name), 2.2 + is_call + 3 * is_blank


@WRONG_ATTRIBUTE.fix("def drop(cell):\n  «cell|cell.link» = cell.link.link\n  cell.link = 0")
def attribute_for_object(node: ast.Name | ast.Attribute, site: Site) -> Edits:
    """The object where its part is meant, or one step too few along a chain of links."""
    program, parent = site.program, site.program.parent[node]
    if getattr(parent, "func", None) is node or isinstance(parent, ast.For | ast.comprehension):
        return
    if len(kinds := site.kinds(node)) == 1 and kinds <= BUILT_IN:
        return
    text, scope = program.text(node), program.scope_of(node)
    if text == self_name(program, node) and isinstance(parent, ast.Attribute):
        return
    seen = site.attributes_of(text, scope)
    is_shown = site.shows_an_object and (node in site.strings or called_name(parent) == "print")
    is_unread = isinstance(node.ctx, ast.Store) and isinstance(parent, ast.Assign)
    for name in dict.fromkeys([*seen, *site.attributes[:_MOST_ATTRIBUTES]]):
        cost = 1 if is_shown else 2.6 - 0.6 * is_unread if name in seen else 4.2
        yield program.replace(node, f"{text}.{name}"), cost


@WRONG_ATTRIBUTE.fix("def show(pet):\n  pet.name = 'a'\n  greet(pet«.name|»)")
def object_for_attribute(node: ast.Attribute, site: Site) -> Edits:
    program = site.program
    if node.attr not in site.attributes:
        return
    if not is_name(node.value, self_name(program, node)):
        is_blamed = bool(site.complaints("object has no attribute"))
        yield program.replace(node, program.text(node.value)), 1.6 if is_blamed else 2.8
    elif site.is_value(node):
        for name in site.variables(node)[1:]:
            yield program.replace(node, name), 2 if name == node.attr else 3.5


@WRONG_ATTRIBUTE.fix("class A:\n  def f(self, k):\n    self.n = 0\n    return 2 * «k|self.n»")
def attribute_for_variable(node: ast.Name | ast.Constant, site: Site) -> Edits:
    program = site.program
    owner, me = class_of(program, node), self_name(program, node)
    is_plain = type(node.value) is int if isinstance(node, ast.Constant) else node.id != me
    if owner and me and is_plain and site.is_value(node):
        is_missing = getattr(node, "id", "") in site.undefined_names
        for name in owner.attributes[:_MOST_ATTRIBUTES]:
            yield program.replace(node, f"{me}.{name}"), 1.5 if is_missing else 3.8


@WRONG_ATTRIBUTE.fix(
    "class A:\n  def f(self): pass\nclass B(A):\n  def f(self):\n    «self|super()».f()"
)
def ask_the_base_class(node: ast.Attribute, site: Site) -> Edits:
    """An override calls itself, where it means the method that it replaces."""
    program, owner = site.program, class_of(site.program, node)
    is_own = node.attr == getattr(method_of(program, node), "name", None)
    is_override = owner and is_own and node.attr in owner.inherited_methods
    if is_override and is_name(node.value, self_name(program, node)):
        yield program.replace(node.value, "super()"), 0.5


@WRONG_ATTRIBUTE.recogniser(1)
def _(old: ast.Attribute, new: ast.Attribute, found: Difference) -> Subject:
    is_other = same(old.value, new.value) and f".{new.attr}" in found.before.source
    return (
        is_other
        and not found.is_callee
        and not is_misspelling(old.attr, new.attr)
        and found.text(old)
    )


@WRONG_ATTRIBUTE.recogniser(3)
def _(old: ast.expr, new: ast.expr, found: Difference) -> Subject:
    is_part = any(
        isinstance(a, ast.Attribute) and same(a.value, b) for a, b in ((old, new), (new, old))
    )
    plain = (isinstance(node, ast.Name | ast.Constant) for node in (old, new))
    is_own = any(
        is_name(getattr(node, "value", node), "self")
        for node in (old, new)
        if isinstance(node, ast.Attribute)
    )
    return (is_part or (is_own and any(plain))) and not found.is_callee and found.text(old)


MISNAMED_MEMBER = MistakeKind(
    "misnamed_member",
    "An attribute or a method does not have the name that the task gives it",
    question="Under which names does the task's code reach your attributes and methods?",
    change="Under what name does the task use {it}? Is it spelt so everywhere?",
)


@MISNAMED_MEMBER.fix(
    "class P:\n  def __init__(self):\n    self.«x_pos|x» = 1\n    self.y = self.«x_pos|x»\n"
    "def make():\n  return P()\nprint(getattr(make(), 'x'))",
    ("", "1"),
)
def rename(_: ast.Module, site: Site) -> Edits:
    program = site.program
    members = [name for name in (*site.attributes, *site.methods) if not is_dunder(name)]
    for wanted in site.missing_attributes:
        for name in members if wanted not in members else ():
            is_meant = name in site.asked_names  # the task uses this name too
            cost = 0.2 + 2 * unlikeness(name, wanted) + 2 * is_meant
            yield rename_members(program, {name: wanted}), cost
    if site.missing_attributes or site.unexpected_keywords:
        yield rename_members(program, site.renamings(members)), 0.3


@MISNAMED_MEMBER.fix(
    "class A:\n  def speak(self): pass\nclass B(A):\n  def «speek|speak»(self): pass"
)
def respell_override(node: ast.ClassDef, site: Site) -> Edits:
    owner = classes(site.program)[node.name]
    inherited = owner.inherited_methods
    for name in sorted(owner.methods.keys() - inherited):
        for meant in sorted(inherited - owner.methods.keys()):
            if is_misspelling(name, meant):
                yield rename_members(site.program, {name: meant}), 0.5


@MISNAMED_MEMBER.fix(
    "class A:\n  def __init__(self):\n    self.«|_»n = 0\n  def n(self):\n    return self.«|_»n"
)
def rename_what_hides_a_method(node: ast.ClassDef, site: Site) -> Edits:
    program, owner = site.program, classes(site.program)[node.name]
    plain = {name for name, method in owner.methods.items() if not method.decorator_list}
    for name in sorted(plain.intersection(owner.instance_attributes)):
        uses = (n for n in program.within(node) if isinstance(n, ast.Attribute) and n.attr == name)
        data = [use for use in uses if getattr(program.parent[use], "func", None) is not use]
        yield combine(program.source, [site.with_attribute(use, f"_{name}") for use in data]), 0.5


@MISNAMED_MEMBER.recogniser()
def _(old: Function, new: Function, found: Difference) -> Subject:
    owner = class_of(found.after, new)
    overrides = owner is not None and new.name in owner.inherited_methods
    return overrides and old.name != new.name and not is_dunder(new.name) and old.name


@MISNAMED_MEMBER.recogniser(1)
def _(old: ast.Attribute, new: ast.Attribute, found: Difference) -> Subject:
    is_theirs = any(old.attr in owner.members for owner in classes(found.before).values())
    return is_theirs and f".{old.attr}" not in found.after.source and old.attr


ATTRIBUTE_NOT_SET = MistakeKind(
    "attribute_not_set",
    "The constructor never gives an attribute its first value",
    question="Straight after an object is made, which attributes does it have?",
    change=(
        "An object has an attribute only once a line has assigned to it. When does yours first"
        " need it, and which lines have run by then?"
    ),
)


@ATTRIBUTE_NOT_SET.fix(
    "class A:\n  def __init__(self, n):\n    self.k = 0\n«|    self.n = n\n»print(A(4).n)",
    ("", "4"),
)
def set_it(node: ast.ClassDef, site: Site) -> Edits:
    program, owner = site.program, classes(site.program)[node.name]
    constructor = owner.methods.get("__init__")
    if constructor is None or not (me := self_name(program, constructor)):
        return
    inside = scope_inside(program, constructor)
    parameters = names.variables(program.within(constructor.args))[1:]
    for name in parameters:
        if name not in inside.reads or name in site.missing_attributes:
            yield (
                site.append(constructor, f"{me}.{name} = {name}"),
                0.5 if name in site.missing_attributes else 2,
            )
    for name in site.missing_attributes:
        if name not in parameters and site.complaints(rf"'{node.name}' .* '{name}'"):
            for value in ("0", "[]", "None", "{}", "False", *parameters):
                is_idle = value in parameters and value not in inside.reads
                yield site.append(constructor, f"{me}.{name} = {value}"), 0.7 if is_idle else 1.8


@ATTRIBUTE_NOT_SET.recogniser(2)
def _(change: Change) -> Subject:
    step = change.step
    if not (isinstance(step, ast.Assign) and isinstance(step.targets[0], ast.Attribute)):
        return None
    return getattr(change.after.scope_of(step), "name", "") == "__init__"


STATE_NOT_UPDATED = MistakeKind(
    "state_not_updated",
    "A method leaves an attribute as it was, where it should change",
    question="After each method has run, which attributes should be different?",
    check="Which attribute should be different after this method has run?",
    change=(
        "An object remembers only what is stored in its attributes. Which attribute should be"
        " different after {line}, and how do you store its new value?"
    ),
)


@STATE_NOT_UPDATED.fix(
    "class A:\n  def __init__(self):\n    self.n = 0\n  def add(self, x):\n"
    "    self.xs.append(x)\n«|    self.n += 1\n»"
)
def update(node: ast.Assign | ast.AugAssign | ast.Expr | ast.Delete, site: Site) -> Edits:
    """A count or a flag keeps step with a change to the object."""
    program = site.program
    owner, me, method = class_of(program, node), self_name(program, node), method_of(program, node)
    changed = (changed_object(inner) for inner in program.within(node))
    if not (owner and method and any(part and root_name(part) == me for part in changed)):
        return
    if method.name == "__init__" or node not in program.places:
        return
    block, index = program.places[node]
    for name, start in _starting_values(program, owner).items():
        target = f"{me}.{name}"
        if not re.search(rf"{target} *[-+]?=(?!=)", program.code(block.statements)):
            steps = {"0": ("+= 1", "-= 1"), "True": ("= False",), "False": ("= True",)}
            for step in (*steps.get(start, ()), f"= {start}"):
                cost = 3.5 if step == f"= {start}" else 2.5
                yield program.insert(block, index + 1, f"{target} {step}"), cost


@STATE_NOT_UPDATED.fix(
    "class A:\n  def __init__(self, r):\n    self.r = r\n    self.d = 2 * r\n"
    "  def grow(self):\n    self.r += 1\n«|    self.d = 2 * self.r\n»"
)
def work_out_again(node: ast.Assign | ast.AugAssign, site: Site) -> Edits:
    """The constructor derives one attribute from another, which changes here."""
    program, owner = site.program, class_of(site.program, node)
    target = node.targets[0] if isinstance(node, ast.Assign) else node.target
    first = owner.methods.get("__init__") if owner else None
    if not (first and isinstance(target, ast.Attribute) and node in program.places):
        return
    block, index = program.places[node]
    kept = {name: f"{self_name(program, first)}.{name}" for name in site.attributes}
    for step in first.body if node not in program.within(first) else ():
        if isinstance(step, ast.Assign) and not same(step.targets, [target]):
            code = names.renamed_code(program, [step], kept)
            if re.search(rf"=.*\b{re.escape(program.text(target))}\b", code):
                yield program.insert(block, index + 1, code), 1.5


def _starting_values(program: Program, owner: Class) -> dict[str, str]:
    """Of the attributes that start from a constant."""
    firsts = {n: stores[0] for c in owner.lineage for n, stores in c.instance_attributes.items()}
    values = {name: getattr(program.parent[store], "value", None) for name, store in firsts.items()}
    return {name: program.text(v) for name, v in values.items() if isinstance(v, ast.Constant)}


@STATE_NOT_UPDATED.recogniser(3)
def _(change: Change) -> Subject:
    step = change.step
    target = step.targets[0] if isinstance(step, ast.Assign) else getattr(step, "target", None)
    return isinstance(target, ast.Attribute)
