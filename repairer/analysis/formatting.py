"""The ways in which a program puts values into text."""

import ast
from typing import Literal

from repairer.source.program import Program, called_method, called_name, per_program

Style = Literal["commas", "plus", "sep", "format", "percent", "f"]
_Text = ast.JoinedStr | ast.BinOp | ast.Call


def styles_in(program: Program, root: ast.AST) -> list[Style]:
    """Each once for every line that uses it."""
    nodes = (node for node in program.within(root) if isinstance(node, _Text))
    return [style for _, style in {(n.lineno, _style_of(n)): None for n in nodes} if style]


@per_program
def all_styles(program: Program) -> list[Style]:
    return styles_in(program, program.tree)


def _style_of(node: ast.AST) -> Style | None:
    match node:
        case ast.JoinedStr():
            return "f"
        case ast.BinOp(ast.Constant(str()), ast.Mod()):
            return "percent"
        case ast.BinOp(ast.Constant(str()), ast.Add()) | ast.BinOp(
            _, ast.Add(), ast.Constant(str())
        ):
            return "plus"
        case ast.Call() if called_method(node) == "format":
            return "format"
        case ast.Call(_, [_, _, *_], keywords) if called_name(node) == "print":
            return "sep" if any(keyword.arg == "sep" for keyword in keywords) else "commas"
    return None
