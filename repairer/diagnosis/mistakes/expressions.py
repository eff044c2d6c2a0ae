"""Mistakes within a statement. Each rule looks at one difference; the first to answer wins."""

import ast
import re
from collections.abc import Callable

from rapidfuzz.distance import DamerauLevenshtein

from repairer.diagnosis.mistakes.conditions import (
    name_comparison,
    name_converted_emptiness,
    name_emptiness,
    name_logic,
    name_off_by_one,
)
from repairer.diagnosis.mistakes.difference import (
    Difference,
    holds,
    is_empty_literal,
    is_known,
    loop_around,
    same,
)
from repairer.diagnosis.mistakes.printing import name_reading, name_writing
from repairer.diagnosis.mistakes.table import UNKNOWN, Naming
from repairer.source.distance import token_distance
from repairer.source.parsing import unparse
from repairer.source.program import called_method, called_name

_SMALL = 6  # tokens; a larger change to a condition, say, is another idea and not a correction
_SPELT_ALIKE = 0.6
_BY_ROLE = {
    "index": "wrong_index",
    "range": "wrong_range",
    "condition": "wrong_condition",
    "printed": "wrong_value_printed",
    "returned": "wrong_return_value",
}


def name_expression(found: Difference) -> Naming:
    unknown = Naming(UNKNOWN, found.text(found.old))
    return next(filter(None, (rule(found) for rule in _RULES)), unknown)


def _name(found: Difference) -> Naming | None:
    old, new = found.old, found.new
    if isinstance(old, ast.Attribute) and isinstance(new, ast.Attribute):
        lacking = found.failure is not None and "AttributeError" in found.failure.classes
        misspelt = lacking and _spelt_alike(old.attr, new.attr)
        name = "misspelt_name" if misspelt else "wrong_function"
        return Naming(name, old.attr) if same(old.value, new.value) else None
    if not isinstance(old, ast.Name):
        return None
    if isinstance(new, ast.Constant) and new.value == old.id:
        return Naming("missing_quotes", old.id)
    if not is_known(found.before, old.id):
        alike = isinstance(new, ast.Name | ast.Constant) and _spelt_alike(old.id, unparse(new))
        alike = alike or old.id.lower() in ("true", "false", "none")
        return Naming("misspelt_name" if alike else "undefined_name", old.id)
    if not isinstance(new, ast.Name):
        return None
    if old is getattr(found.parent, "func", None):
        return Naming("wrong_function", old.id)
    if not is_known(found.before, new.id):
        return None  # the patch renames, or brings a variable of its own
    return Naming("wrong_variable", old.id)


def _spelt_alike(old: str, new: str) -> bool:
    return DamerauLevenshtein.normalized_similarity(old.lower(), new.lower()) >= _SPELT_ALIKE


def _arithmetic(found: Difference) -> Naming | None:
    old, new = found.old, found.new
    if not (isinstance(old, ast.BinOp | ast.BoolOp) and isinstance(new, ast.BinOp | ast.BoolOp)):
        return None
    if _unbracketed(old) == _unbracketed(new):
        return Naming("precedence", found.text(old))
    if not (isinstance(old, ast.BinOp) and isinstance(new, ast.BinOp)):
        return None
    if same(old.left, new.left) and same(old.right, new.right):
        return Naming(name_operators(old.op, new.op), found.text(old))
    return None


def name_operators(old: ast.operator, new: ast.operator) -> str:
    divisions = {type(old), type(new)} == {ast.Div, ast.FloorDiv}
    return "integer_division" if divisions else "wrong_operator"


def _unbracketed(node: ast.AST) -> str:
    return re.sub(r"[()]", "", unparse(node))


def _order(found: Difference) -> Naming | None:
    def signs(node: ast.AST) -> list[str]:
        return re.findall(r"\breverse(?:d\(|=True)|\[::-1\]|\bkey=|\bsorted\(", unparse(node))

    old, new = found.old, found.new
    call = found.parent if isinstance(old, ast.keyword) else old
    sorts = call is not None and (called_name(call) or called_method(call)) in ("sort", "sorted")
    if getattr(found.parent, "arg", None) == "reverse":
        return Naming("wrong_sort_order")
    if signs(old) != signs(new) and (sorts or holds(old, new) or holds(new, old)):
        return Naming("wrong_sort_order", found.text(old))
    return None


def _call(found: Difference) -> Naming | None:
    old, new = found.old, found.new
    if isinstance(new, ast.Call) and same(new.func, old):
        return Naming("not_called", found.text(old))
    for call, index in ((old, new), (new, old)):
        brackets = isinstance(call, ast.Call) and isinstance(index, ast.Subscript)
        if brackets and _unbracketed(call) == re.sub(r"[][()]", "", unparse(index)):
            return Naming("wrong_brackets", found.text(old))
    if isinstance(old, ast.Call) and isinstance(new, ast.Call) and same(old.func, new.func):
        name = {"range": "wrong_range", "print": None}.get(
            called_name(old) or "", "wrong_arguments"
        )
        return Naming(name, found.text(old)) if name and _is_small(found) else None
    return None


def _copy(found: Difference) -> Naming | None:
    old, loop = found.old, found.parent
    if not (isinstance(loop, ast.For) and isinstance(old, ast.Name) and holds(found.new, old)):
        return None
    copies = [form.format(old.id) for form in ("{}[:]", "{}.copy()", "list({})", "tuple({})")]
    changes = re.search(rf"\b{old.id}\.(remove|pop|insert|append)\(|del {old.id}\[", unparse(loop))
    is_copy = unparse(found.new) in copies
    return Naming("changed_while_looping", old.id) if is_copy and changes else None


def _container(found: Difference) -> Naming | None:
    old, new = found.old, found.new
    if isinstance(old, ast.List | ast.Tuple) and isinstance(new, ast.List | ast.Tuple):
        return Naming("wrong_container", found.text(old)) if same(old.elts, new.elts) else None
    both_empty = is_empty_literal(old) and is_empty_literal(new)
    return Naming("wrong_container", found.text(old)) if both_empty else None


def _overwritten(found: Difference) -> Naming | None:
    """`total = x` in a loop, where `total = total + x` is meant."""
    statement = found.parent
    if not (isinstance(statement, ast.Assign) and loop_around(found.before, statement)):
        return None
    target = statement.targets[0]
    builds = holds(found.new, target) and holds(found.new, found.old)
    return (
        Naming("reset_in_loop", found.text(target))
        if builds and not holds(found.old, target)
        else None
    )


def _starting_value(found: Difference) -> Naming | None:
    statement = found.parent
    if not (isinstance(statement, ast.Assign) and found.old is statement.value):
        return None
    target = statement.targets[0]
    if not isinstance(target, ast.Name) or not _is_small(found):
        return None
    later = (
        node
        for node in found.before.nodes
        if isinstance(node, ast.Name) and node.id == target.id and node.lineno > statement.lineno
    )
    fixed = isinstance(found.old, ast.Constant | ast.List | ast.Tuple)
    if fixed and not loop_around(found.before, statement):
        looped = any(loop_around(found.before, node) for node in later)
        return Naming("wrong_initial_value", target.id) if looped else None
    return None


def _by_role(found: Difference) -> Naming | None:
    """What a small change is, by where it is."""
    if not _is_small(found) or not isinstance(found.old, ast.expr):
        return None
    old, new = found.old, found.new
    if found.role == "index":
        above = (n for n in found.before.ancestors(old) if isinstance(n, ast.Subscript))
        return Naming("wrong_index", found.text(next(above)))
    numbers = all(isinstance(n, ast.Constant) and type(n.value) in (int, float) for n in (old, new))
    if numbers and found.role != "range" and not isinstance(found.parent, ast.Return):
        return Naming("wrong_constant", found.text(old))
    if (isinstance(old, ast.Subscript) and holds(old, new)) or (
        isinstance(new, ast.Subscript) and same(new.value, old) and found.role != "range"
    ):
        return Naming("wrong_index", found.text(old))
    return Naming(_BY_ROLE[found.role], found.text(old)) if found.role in _BY_ROLE else None


def _is_small(found: Difference) -> bool:
    return token_distance(unparse(found.old), unparse(found.new)) <= _SMALL


_RULES: tuple[Callable[[Difference], Naming | None], ...] = (
    _copy,
    name_converted_emptiness,
    name_reading,
    _name,
    _container,
    _overwritten,
    name_emptiness,
    name_comparison,
    name_logic,
    name_off_by_one,
    _arithmetic,
    _order,
    name_writing,
    _call,
    _starting_value,
    _by_role,
)
