"""Finding the inputs whose result lies exactly between two roundings.

There `x * 5 / 9` and `x / 1.8` round apart, though both are right. A copy of the reference that
shifts each float by a hair before rounding it gives another answer on just those inputs.
"""

import ast
import re

from repairer.source.parsing import parse

_FIXED_POINT = re.compile(r"\.\d+f")
_SHIFT = """
def _shifted(value):
    if type(value) is tuple:
        return tuple(map(_shifted, value))
    return value * {factor} if isinstance(value, float) else value
"""


def shifted_copies(source: str) -> list[str]:
    """One that shifts up and one that shifts down; none where the program rounds nothing."""
    tree = parse(source)
    if tree is None or "__future__" in source:
        return []
    for node in list(ast.walk(tree)):
        _shift_operands(node)
    text = ast.unparse(tree)
    if "_shifted(" not in text:
        return []
    return [_SHIFT.format(factor=1 + hair) + text for hair in (1e-12, -1e-12)]


def _shift_operands(node: ast.AST) -> None:
    match node:
        case ast.Call(func=ast.Name(id="round" | "format"), args=[value, _]):
            node.args[0] = _shifted(value)
        case ast.Call(func=ast.Attribute(value=template, attr="format")) if _rounds(template):
            node.args = [a if isinstance(a, ast.Starred) else _shifted(a) for a in node.args]
        case ast.BinOp(left=template, op=ast.Mod()) if _rounds(template):
            node.right = _shifted(node.right)
        case ast.FormattedValue(format_spec=ast.JoinedStr(values=[spec])) if _rounds(spec):
            node.value = _shifted(node.value)


def _rounds(template: ast.expr) -> bool:
    return isinstance(template, ast.Constant) and bool(_FIXED_POINT.search(str(template.value)))


def _shifted(value: ast.expr) -> ast.expr:
    return ast.Call(ast.Name("_shifted", ast.Load()), [value], [])
