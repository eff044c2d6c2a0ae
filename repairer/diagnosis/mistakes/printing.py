"""Mistakes in reading input, converting it, and writing output."""

import ast
import re

from repairer.analysis.names import uses, variables
from repairer.diagnosis.mistakes.difference import Difference, calls, holds, same
from repairer.diagnosis.mistakes.table import Naming
from repairer.source.parsing import unparse
from repairer.source.program import Program, called_name

NUMBER_TYPES = ("int", "float")
_TYPES = (*NUMBER_TYPES, "str", "list", "tuple", "set", "eval")
_PRECISION = re.compile(r"[%:][^{}%]{0,4}?\.\d+[fg]?|\bround\(|[%:]\d*[df]\b")
_FIELD = re.compile(r"\{[^{}]*\}|%[\d.]*[sdfg]")


def name_reading(found: Difference) -> Naming | None:
    old, new, parent = found.old, found.new, found.parent
    if calls(old, "input") != calls(new, "input") or calls(old, "split") != calls(new, "split"):
        from_input = calls(new, "input") or is_typed_text(old, found.before)
        return Naming("input_reading") if from_input else None
    if called_name(old) == called_name(new) == "input" or (
        parent and called_name(parent) == "input"
    ):
        is_name = old is getattr(parent, "func", None)
        return None if is_name else Naming("input_prompt")
    if isinstance(new, ast.Call) and called_name(new) in _TYPES and same(new.args, [old]):
        if called_name(new) in NUMBER_TYPES and is_typed_text(old, found.before):
            return Naming("input_not_converted", found.text(old))
        return Naming("missing_conversion", found.text(old))
    if isinstance(old, ast.Call) and called_name(old) in _TYPES and same(old.args, [new]):
        return Naming("wrong_conversion", found.text(old))
    if isinstance(old, ast.Name) and isinstance(new, ast.Name) and {old.id, new.id} <= {*_TYPES}:
        return Naming("wrong_conversion", found.text(parent))
    return None


def is_typed_text(node: ast.AST, program: Program) -> bool:
    """Whether a value comes from `input()` with no conversion on the way."""
    texts: set[str] = set()

    def is_text(value: ast.AST) -> bool:
        from_input = calls(value, "input") or texts & set(uses(ast.walk(value)))
        return bool(from_input) and not calls(value, *NUMBER_TYPES, "len", "eval", "map")

    for statement in program.statements:
        if isinstance(statement, ast.Assign) and is_text(statement.value):
            texts.update(variables(ast.walk(statement)))
        elif isinstance(statement, ast.For) and is_text(statement.iter):
            texts.update(variables(ast.walk(statement.target)))
    return is_text(node)


def name_writing(found: Difference) -> Naming | None:
    old, new = found.old, found.new
    precisions = [_PRECISION.findall(unparse(node)) for node in (old, new)]
    digits = found.parent and called_name(found.parent) == "round" and isinstance(old, ast.Constant)
    if digits or called_name(old) == called_name(new) == "round":
        return Naming("number_format", found.text(found.parent if digits else old))
    if precisions[0] != precisions[1] and (found.role == "printed" or holds(new, old)):
        return Naming("number_format", "" if found.role == "printed" else found.text(old))
    if found.role != "printed":
        return None
    if getattr(found.parent, "arg", None) in ("sep", "end") or isinstance(old, ast.keyword):
        return Naming("output_spacing")
    if _wording(old) != _wording(new):
        return Naming("output_text")
    if _values(old) == _values(new) and (_has_text(old) or _has_text(new)):
        return Naming("output_spacing")
    return None


def _strings(node: ast.AST) -> list[str]:
    constants = (inner for inner in ast.walk(node) if isinstance(inner, ast.Constant))
    ordered = sorted(constants, key=lambda inner: (inner.lineno, inner.col_offset))
    return [inner.value for inner in ordered if isinstance(inner.value, str)]


def _has_text(node: ast.AST) -> bool:
    return bool(_strings(node))


def _wording(node: ast.AST) -> str:
    return "".join(_FIELD.sub("", "".join(_strings(node))).split())


def _values(node: ast.AST) -> list[str]:
    return sorted(name for name in uses(ast.walk(node)) if name not in ("print", "str"))
