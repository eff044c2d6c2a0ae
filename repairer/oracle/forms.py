"""The ways in which a suite gives input: stdin, and each signature of each function."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from repairer.core.suite import CaseKind
from repairer.oracle.shapes.base import Context, Shape
from repairer.oracle.shapes.inference import infer_record, infer_stdin


@dataclass(frozen=True)
class Form:
    function: str | None = None  # None for stdin
    keywords: tuple[str | None, ...] = ()  # one for each argument; None where it is positional

    @property
    def kind(self) -> CaseKind:
        return "stdin" if self.function is None else "call"

    def shape(self, examples: Sequence[Any], context: Context) -> Shape:
        return (infer_stdin if self.function is None else infer_record)(examples, context)

    def spell(self, value: Any) -> str:
        if self.function is None:
            return f"{value}\n"
        named = zip(self.keywords, value, strict=True)
        arguments = (f"{name}={literal(part)}" if name else literal(part) for name, part in named)
        return f"{self.function}({', '.join(arguments)})"


def literal(value: Any) -> str:
    """Its repr, with each set in an order that does not depend on the process's hash seed."""
    text = repr(value)
    if "{" not in text or isinstance(value, str):
        return text
    if isinstance(value, dict):
        items = [f"{literal(key)}: {literal(item)}" for key, item in value.items()]
    elif isinstance(value, list | tuple | set):
        items = list(map(literal, value))
    else:
        return text
    comma = "," * (isinstance(value, tuple) and len(value) == 1)
    return (
        text[0] + ", ".join(sorted(items) if isinstance(value, set) else items) + comma + text[-1]
    )


def read_input(kind: str, given: str) -> tuple[Form, Any] | None:
    """None for anything but stdin or a plain call with literal arguments."""
    if kind == "stdin":
        return Form(), given.replace("\r\n", "\n").removesuffix("\n")
    try:
        call = ast.parse(given.strip(), mode="eval").body
        if not isinstance(call, ast.Call) or any(word.arg is None for word in call.keywords):
            return None
        values = tuple(map(ast.literal_eval, [*call.args, *(word.value for word in call.keywords)]))
    except (ValueError, SyntaxError, TypeError, RecursionError):
        return None
    keywords = (*[None] * len(call.args), *(word.arg for word in call.keywords))
    return Form(ast.unparse(call.func), keywords), values
