"""What code changes: methods that work in place, variables that share an object, and purity."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from repairer.analysis import types
from repairer.analysis.classes import (
    class_of,
    classes,
    decorators,
    is_dunder,
    is_name,
    is_property,
    last_name,
    self_name,
)
from repairer.analysis.names import BUILTINS
from repairer.analysis.scopes import bindings_of, bound_names, scope_around
from repairer.source.program import Function, Program, called_method, called_name, per_program

# Methods of the built-in collections and of `deque`.
GROWING_METHODS = frozenset({"append", "extend", "insert", "add", "update", "appendleft"})
IN_PLACE_METHODS = GROWING_METHODS | {"sort", "reverse", "remove", "discard", "clear"}  # give None
MUTATING_METHODS = IN_PLACE_METHODS | {"pop", "popleft", "popitem", "setdefault"}

_PURE_FUNCTIONS = frozenset({
    "abs", "all", "any", "bin", "bool", "chr", "dict", "divmod", "enumerate", "filter", "float",
    "format", "frozenset", "hash", "hex", "int", "isinstance", "len", "list", "map", "max", "min",
    "oct", "ord", "pow", "range", "repr", "reversed", "round", "set", "slice", "sorted", "str",
    "sum", "tuple", "type", "zip",
})  # fmt: skip
_READING_METHODS = frozenset({"copy", "get", "keys", "values", "items"}) | {
    name for name in dir(str) if name[0] != "_"
}
# A queue's `get`, a thread's `join` and a path's `replace` all do something.
_AMBIGUOUS_METHODS = frozenset({"get", "join", "copy", "replace", "translate", "title", "center"})
_COPYING = frozenset({"list", "dict", "set", "sorted", "tuple", "copy", "deepcopy", "split"})
_NEW_OBJECTS = (
    ast.Constant, ast.List, ast.Dict, ast.Set, ast.Tuple, ast.ListComp, ast.DictComp, ast.SetComp,
    ast.JoinedStr, ast.BinOp, ast.UnaryOp, ast.Compare,
)  # fmt: skip
_OPERATIONS = (ast.BinOp, ast.UnaryOp, ast.Compare, ast.Subscript, ast.AugAssign, ast.Call)
_ARITHMETIC = ast.BinOp | ast.UnaryOp
_NOT_OPERATORS = frozenset({
    "__getitem__", "__setitem__", "__delitem__", "__missing__", "__iter__", "__next__", "__call__",
    "__get__", "__set__", "__enter__", "__exit__",
})  # fmt: skip
_CONSTRUCTORS = frozenset({"__init__", "__post_init__"})
_PLAIN_DECORATORS = frozenset({"property", "staticmethod", "classmethod"})
# `+=` may grow an argument, and `for` may use up a file.
_ACTS_IN_A_METHOD = (
    ast.Raise | ast.Assert | ast.AugAssign | ast.For | ast.With | ast.Global | ast.Nonlocal
)


def is_pure(program: Program, node: ast.AST) -> bool:
    """Whether evaluating it surely changes nothing but the variables that it assigns."""
    acting = _acting_methods(program)
    return not any(_has_effect(program, inner, acting) for inner in program.within(node))


class _Acting(NamedTuple):
    """The program's methods that may do more than work out a value, by name."""

    methods: frozenset[str] = frozenset()
    hooks: frozenset[str] = frozenset()  # those of them that run without being called by name


@per_program
def _acting_methods(program: Program) -> _Acting:
    """A method acts if a step of it does, which may be a call of another that acts."""
    defined = (s for s in program.statements if isinstance(s, Function))
    quiet = {m for m in defined if isinstance(program.parent[m], ast.ClassDef)}
    acting = _Acting()
    while found := {method for method in quiet if _acts(program, method, acting)}:
        quiet -= found
        hooks = {m.name for m in found if is_property(m) or is_dunder(m.name)} - _CONSTRUCTORS
        acting = _Acting(acting.methods | {m.name for m in found}, acting.hooks | hooks)
    return acting


def _acts(program: Program, method: Function, acting: _Acting) -> bool:
    """A constructor may fill in its own object, and an operator may refuse its operand."""
    me = self_name(program, method) if method.name in _CONSTRUCTORS else None
    nodes = [node for step in method.body for node in program.within(step)]
    if is_dunder(method.name) and method.name not in (*_CONSTRUCTORS, *_NOT_OPERATORS):
        refusals = {n for step in nodes if isinstance(step, ast.Raise) for n in ast.walk(step)}
        nodes = [node for node in nodes if node not in refusals]
    return not _PLAIN_DECORATORS.issuperset(decorators(method)) or any(
        isinstance(node, _ACTS_IN_A_METHOD) or _has_effect(program, node, acting)
        for node in nodes
        if not (isinstance(node, ast.Attribute) and is_name(node.value, me) and not acting.hooks)
    )


def _has_effect(program: Program, node: ast.AST, acting: _Acting) -> bool:
    if isinstance(node, ast.Yield | ast.YieldFrom | ast.Await | ast.NamedExpr):
        return True
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        return True
    if isinstance(node, ast.Attribute):
        return node.attr in acting.hooks or "__getattr__" in acting.hooks
    if isinstance(node, ast.Call) and _is_from_math(program, node):
        return False
    hooks = acting.hooks - _NOT_OPERATORS if isinstance(node, _ARITHMETIC) else acting.hooks
    if isinstance(node, _OPERATIONS) and any(map(is_dunder, hooks)):
        return True
    if isinstance(node, ast.Subscript):
        return "defaultdict" in program.source
    if isinstance(node, ast.JoinedStr):
        return any(isinstance(n, ast.Call) and n not in program.parent for n in ast.walk(node))
    if isinstance(node, ast.comprehension | ast.Starred):
        return _may_run(program, node.value if isinstance(node, ast.Starred) else node.iter)
    return isinstance(node, ast.Call) and not _is_pure_call(program, node, acting)


def _is_from_math(program: Program, call: ast.Call) -> bool:
    match call.func:
        case ast.Attribute(ast.Name("math") as module):
            is_module = all(isinstance(one, ast.alias) for one in bindings_of(program, module))
            return is_module and not any(_may_run(program, given) for given in call.args)
    return False


def _is_pure_call(program: Program, call: ast.Call, acting: _Acting) -> bool:
    handed = () if called_name(call) == "isinstance" else call.args
    if any(_may_run(program, given) for given in (*handed, *(k.value for k in call.keywords))):
        return False
    if not isinstance(call.func, ast.Attribute):
        name = called_name(call)
        if made := classes(program).get(name or ""):
            is_plain = not (made.node.bases or made.node.keywords or made.node.decorator_list)
            return is_plain and acting.methods.isdisjoint(("__new__", *_CONSTRUCTORS))
        return name in _PURE_FUNCTIONS and name not in bound_names(program)
    name, receiver = call.func.attr, call.func.value
    if is_name(receiver, self_name(program, call)) and (owner := class_of(program, call)):
        # A call that is a whole statement is there for what it may raise, or an override may do.
        is_for_a_value = not isinstance(program.parent[call], ast.Expr)
        is_quiet = owner.method(name) is not None and name not in acting.methods
        return is_for_a_value and is_quiet and name not in _CONSTRUCTORS
    if name not in _READING_METHODS or types.type_of(program, receiver) in types.BUILT_IN:
        return name in _READING_METHODS
    is_theirs = any(name in owner.methods for owner in classes(program).values())
    return not (is_theirs or name in _AMBIGUOUS_METHODS)


def _may_run(program: Program, given: ast.expr) -> bool:
    """Whether handing it to a built-in may call it, or use it up."""
    if isinstance(given, ast.Attribute):
        methods = (owner.methods for owner in classes(program).values())
        return given.attr in MUTATING_METHODS or any(given.attr in table for table in methods)
    if not isinstance(given, ast.Name):
        return False
    binders = bindings_of(program, given)
    if not binders:
        return given.id in BUILTINS - _PURE_FUNCTIONS
    is_data = all(isinstance(binder, ast.Name | ast.arg) for binder in binders)
    return not is_data or "iterator" in types.declared_types(program, given)


def is_new_object(program: Program, value: ast.expr) -> bool:
    """Whether nothing else can refer to what the expression gives, or else it cannot change."""
    if isinstance(value, ast.Call):
        is_built_in = _is_from_math(program, value) or types.guess_type(value) in types.BUILT_IN
        return is_built_in or last_name(value.func) in _COPYING
    return isinstance(value, _NEW_OBJECTS)


def changed_object(node: ast.AST) -> ast.expr | None:
    """`xs` for `xs.sort()`, and for the target `xs[0]` or `xs.size` of an assignment or `del`."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        return node.func.value if called_method(node) in MUTATING_METHODS else None
    if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
        return node.value
    return None


def aliases(program: Program, name: ast.Name | ast.arg) -> set[str]:
    """The variables of its scope that plain assignments, as `b = a`, tie to it. Itself too."""
    links = list(_links(program, scope_around(program, name).node))
    found = {name.id if isinstance(name, ast.Name) else name.arg}
    while more := {n for link in links if not found.isdisjoint(link) for n in link} - found:
        found |= more
    return found


def _links(program: Program, scope: ast.AST) -> Iterator[set[str]]:
    for node in program.within(scope):
        if isinstance(node, ast.Assign):
            yield {n.id for n in (*node.targets, node.value) if isinstance(n, ast.Name)}


def mutations(program: Program, name: ast.Name | ast.arg) -> list[ast.AST]:
    """Where its scope changes the object that a variable holds, through any alias or part."""
    shared = aliases(program, name)
    nodes = program.within(scope_around(program, name).node)
    return [n for n in nodes if (held := changed_object(n)) and root_name(held) in shared]


def root_name(node: ast.AST) -> str | None:
    """`grid` for `grid[i].cells`."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None
