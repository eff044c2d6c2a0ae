"""Names that Python cannot find."""

import ast
import re

from repairer.analysis import names
from repairer.analysis.classes import classes
from repairer.analysis.scopes import bound_names, scope_around, scope_inside
from repairer.analysis.spelling import close_names, is_misspelling, misspelling
from repairer.core.verdict import Failure
from repairer.mistakes.changed_nodes import Difference
from repairer.mistakes.changed_statements import Change
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Edits, MistakeKind, Subject
from repairer.mistakes.shapes import (
    METHODS,
    assigned_name,
    is_known,
    resembles,
    same,
)
from repairer.source.parsing import unparse
from repairer.source.program import (
    Function,
    Program,
    called_name,
)

_FROM_ELSEWHERE = {
    "true": "True", "false": "False", "null": "None", "none": "None", "raw_input": "input",
    "xrange": "range", "length": "len", "string": "str", "printf": "print", "sort": "sorted",
    "reverse": "reversed", "long": "int", "double": "float",
}  # fmt: skip


_STARTING_VALUES = {"0": 0.0, "[]": 0.2, "''": 0.8, "1": 0.8, "-1": 0.6, "False": 1.0, "{}": 1.0}
_METHODS_ELSEWHERE = {"add": "append", "push": "append", "append": "add", "sorted": "sort"}


def _unbound(failure: Failure, program: Program) -> str | None:
    """The name that a crash could not find, if the program uses it."""
    quoted = re.search(r"'(\w+)'", failure.message)
    is_used = quoted and re.search(rf"\b{quoted[1]}\b", program.source)
    return quoted[1] if quoted and is_used and "NameError" in failure.classes else None


MISSPELT_NAME = MistakeKind(
    "misspelt_name",
    "A name is spelt in two ways",
    question=(
        "Where does each name that you use get its value, and is it spelt exactly the same there?"
    ),
    change="Python matches names letter for letter, capitals too. Which name did you mean by {it}?",
    examples=["total = 1\nprint(«totl|total»)"],
)


@MISSPELT_NAME.fix("total = 1\nprint(«totl, totl|total, total»)", ("", "1 1"))
def respell(_: ast.Module, site: Site) -> Edits:
    program = site.program
    bound = {*names.variables(program.nodes), *names.definitions(program.nodes)}
    foreign = {name: known for name, known in _FROM_ELSEWHERE.items() if name not in bound}
    yield names.rename(program, program.nodes, foreign), 0
    for missing in site.undefined_names:
        for scope in _scopes_using(site, missing):
            nodes = names.own_nodes(program, scope)
            is_called = missing in map(called_name, nodes)
            defined = names.definitions(program.nodes)
            fitting = (name for name in defined if is_called or is_misspelling(missing, name))
            own = [*names.variables(nodes), *fitting]
            unread = set(own) - set(names.uses(program.nodes))
            options = {
                name: 1.5 * misspelling(missing, name) - 0.5 * (name in unread)
                for name in own
                if name != missing
            }
            options |= dict.fromkeys(close_names(missing, names.BUILTINS)[:3], 0.7)
            if missing.lower() in _FROM_ELSEWHERE:
                options[_FROM_ELSEWHERE[missing.lower()]] = 0
            for name, cost in options.items():
                yield names.rename(program, nodes, {missing: name}), max(cost, 0)
                if name in unread:  # the slip may be at the definition
                    yield names.rename(program, nodes, {name: missing}), max(cost, 0) + 0.3


def _scopes_using(site: Site, name: str) -> list[ast.AST]:
    reads = (n for n in site.program.nodes if isinstance(n, ast.expr) and name in names.uses([n]))
    return list(dict.fromkeys(map(site.program.scope_of, reads)))


@MISSPELT_NAME.fix("xs = []\nxs.«apend|append»(1)\nprint(xs)", ("", "[1]"))
def respell_method(node: ast.Attribute, site: Site) -> Edits:
    if not any(re.search(rf"no attribute '{node.attr}'", f.message) for f in site.failures):
        return
    program = site.program
    members = {name for owner in classes(program).values() for name in owner.members}
    for name in (
        *close_names(node.attr, {*METHODS, *members})[:3],
        _METHODS_ELSEWHERE.get(node.attr, node.attr),
    ):
        yield site.with_attribute(node, name), 0.5
    call = program.parent[node]
    whole = call if isinstance(call, ast.Call) and call.func is node else node
    value = program.text(node.value)
    function = {"length": "len", "size": "len", "sort": "sorted"}.get(node.attr, node.attr)
    arguments = [*getattr(whole, "args", ()), *getattr(whole, "keywords", ())]
    listed = ", ".join([value, *map(program.text, arguments)])
    if function in names.BUILTINS:
        yield program.replace(whole, f"{function}({listed})"), 0.7
    if node.attr == "reverse":
        yield program.replace(whole, f"{value}[::-1]"), 0.7


@MISSPELT_NAME.recogniser(1)
def _(old: ast.Name, new: ast.expr, found: Difference) -> Subject:
    alike = isinstance(new, ast.Name | ast.Constant) and is_misspelling(old.id, unparse(new))
    alike = alike or old.id.lower() in ("true", "false", "none")
    return alike and not is_known(found.before, old.id) and old.id


@MISSPELT_NAME.recogniser(1)
def _(old: ast.Attribute, new: ast.Attribute, found: Difference) -> Subject:
    alike = same(old.value, new.value) and is_misspelling(old.attr, new.attr)
    return alike and found.cures("AttributeError") and old.attr


@MISSPELT_NAME.recogniser(1)
def _(failure: Failure, program: Program) -> Subject:
    if not (name := _unbound(failure, program)):
        return None
    is_lone = len(re.findall(rf"\b{name}\b", program.source)) == 1 or not is_known(program, name)
    return is_lone and resembles(name, program) and name


UNDEFINED_NAME = MistakeKind(
    "undefined_name",
    "A name is used that is never given a value",
    question=(
        "Where does each name that you use get its value, and is it spelt exactly the same there?"
    ),
    change=(
        "Which line gives {it} a value before {line} runs? If none does, what did you mean by it?"
    ),
    examples=["total = 1\nprint(«n|total»)"],
)


@UNDEFINED_NAME.recogniser(1)
def _(old: ast.Name, new: ast.expr, found: Difference) -> Subject:
    return not is_known(found.before, old.id) and old.id


@UNDEFINED_NAME.recogniser(3)
def _(failure: Failure, program: Program) -> Subject:
    return _unbound(failure, program)


MISSING_INITIALISATION = MistakeKind(
    "missing_initialisation",
    "A variable is used before it has a value",
    question="What does each variable hold the very first time that it is used?",
    change="What should {it} hold before its first use, and where could it get that value?",
)


@MISSING_INITIALISATION.fix(
    "«|total = 0\n»for x in (1, 2):\n    total += x\nprint(total)", ("", "3")
)
def initialise(_: ast.Module, site: Site) -> Edits:
    program = site.program
    for missing in site.undefined_names:
        mentions = [n for n in program.nodes if isinstance(n, ast.Name) and n.id == missing]
        if any(called_name(program.parent[node]) == missing for node in mentions):
            continue
        for scope, first in {program.scope_of(node): node for node in reversed(mentions)}.items():
            outermost = next((up for up in program.ancestors(first) if up in scope.body), None)
            if not isinstance(outermost, ast.stmt) or outermost not in program.places:
                continue
            block, index = program.places[outermost]
            values = dict(_STARTING_VALUES)
            if site.is_script:
                values |= {"input()": 0.5, "int(input())": 0.5, "float(input())": 0.7}
            for value, cost in values.items():
                yield program.insert(block, index, f"{missing} = {value}"), 1 + cost


@MISSING_INITIALISATION.recogniser(2)
def _(change: Change) -> Subject:
    name = assigned_name(change.step)
    is_missed = change.failure is not None and f"'{name}'" in change.failure.message
    return change.cures("NameError") and is_missed and name


@MISSING_INITIALISATION.recogniser(2)
def _(failure: Failure, program: Program) -> Subject:
    name = _unbound(failure, program)
    return name is not None and is_known(program, name) and name


MISSING_GLOBAL = MistakeKind(
    "missing_global",
    "A function assigns to a variable that belongs outside it",
    question="When a function assigns to a name, which variable does that change?",
    change="How can your function say that it means the variable outside it?",
    experiment="Try `age = 1`, `def grow(): age = 2`, `grow()` and then `age`. Why is it still 1?",
    examples=["def f():\n«|  global t\n»  t = 1"],
)


@MISSING_GLOBAL.fix("t = 0\ndef f():\n«|  global t\n»  t += 1\nf()\nprint(t)", ("", "1"))
def declare(node: ast.FunctionDef, site: Site) -> Edits:
    program, inside = site.program, scope_inside(site.program, node)
    for name, binders in inside.bindings.items():
        outer = scope_around(program, node).resolve(name)
        if outer is None or not isinstance(binders[0], ast.Name):
            continue
        if isinstance(outer.node, ast.Module | Function) and isinstance(
            outer.bindings[name][0], ast.Name
        ):
            word = "global" if outer.node is program.tree else "nonlocal"
            cost = 0.5 if name in site.undefined_names else 3 if name in inside.reads else 1.5
            yield site.prepend(node, f"{word} {name}"), cost


@MISSING_GLOBAL.recogniser(1)
def _(change: Change) -> Subject:
    return isinstance(change.step, ast.Global | ast.Nonlocal)


SHADOWED_BUILTIN = MistakeKind(
    "shadowed_builtin",
    "A variable takes the name of a function, which can then no longer be called",
    question="Once you store a value under a name, what becomes of what that name meant before?",
    change="How could you keep both your value and the function?",
    experiment="Try `abs(-1)`, then `abs = 3`, and `abs(-1)` again. Why is it an error now?",
)


@SHADOWED_BUILTIN.fix("«max|largest» = max(xs)\nrest = max(ys)\nprint(«max|largest», rest)")
def rename_the_variable(node: ast.Module | ast.FunctionDef, site: Site) -> Edits:
    program, scope = site.program, scope_inside(site.program, node)
    for name, binders in scope.bindings.items():
        if name not in names.BUILTINS and name not in program.functions:
            continue
        uses = [use for use in scope.reads.get(name, ()) if use in program.parent]
        values = [use for use in uses if getattr(program.parent[use], "func", None) is not use]
        stores = [binder for binder in binders if isinstance(binder, ast.Name | ast.arg)]
        if stores and len(values) < len(uses):
            other = names.fresh_name(names.plain_name(name), bound_names(program))
            yield names.rename(program, [*stores, *values], {name: other}), 0.3


@SHADOWED_BUILTIN.recogniser()
def _(old: ast.Name, new: ast.Name, found: Difference) -> Subject:
    is_renamed = old.id in names.BUILTINS and not is_known(found.before, new.id)
    return is_renamed and isinstance(old.ctx, ast.Store) and old.id
