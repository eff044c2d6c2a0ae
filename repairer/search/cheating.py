"""Ways to pass the tests without being right, which show without running."""

import ast
from collections.abc import Iterator

from repairer.core.assignment import Assignment
from repairer.source.parsing import parse
from repairer.source.program import Program, called_name
from repairer.source.tokens import row_tokens, rows

_EXITS = {"exit", "quit", "sys.exit", "os._exit", "os.abort", "builtins.exit"}


def cheats(program: Program, test_inputs: frozenset[str], may_exit: bool) -> Iterator[str]:
    """Each in words, as often as the program has it. A script `may_exit`; a test's module not."""
    for node in program.nodes:
        if isinstance(node, ast.Call | ast.Expr) and _hides_code(node):
            yield "it keeps code in a string"
        elif isinstance(node, ast.FunctionDef) and _equals_anything(node):
            yield "it has a class that equals everything"
        elif not may_exit and exits(node) and called_name(node) not in program.functions:
            yield "it ends the process"
        special = test_inputs.intersection(_compared_literals(node))
        yield from (f"it treats a test's {text!r} as a special case" for text in sorted(special))


def exits(call: ast.AST) -> bool:
    """The process, that is: `lot.exit(car)` is a method like any other."""
    function = getattr(call, "func", None)
    if isinstance(function, ast.Attribute) and isinstance(function.value, ast.Name):
        return f"{function.value.id}.{function.attr}" in _EXITS
    return called_name(call) in _EXITS


def _hides_code(node: ast.AST) -> bool:
    if isinstance(node, ast.Call) and called_name(node) == "eval":
        return any(isinstance(first, ast.Constant | ast.JoinedStr) for first in node.args[:1])
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return isinstance(node.value.value, str) and _is_code(node.value.value)
    return called_name(node) in ("exec", "compile", "__import__")


def _is_code(text: str) -> bool:
    dedented = "\n".join(line.strip() for line in text.split("\n")[:2])
    tree = parse(text) or parse(f"if 1:\n{text}") or parse(dedented)
    return tree is not None and any(
        isinstance(node, ast.Call | ast.Assign | ast.Return | ast.For) for node in ast.walk(tree)
    )


def _equals_anything(node: ast.FunctionDef) -> bool:
    if node.name != "__eq__":
        return False
    read_names = {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
    return not any(parameter.arg in read_names for parameter in node.args.args[1:])


def _literal(node: ast.AST | None) -> str | None:
    """A literal in a form that is the same whether it was typed as input or written as code."""
    try:
        value = ast.literal_eval(node) if isinstance(node, ast.expr) else None
    except (ValueError, TypeError, SyntaxError, RecursionError):
        return None
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    is_small = value is None or isinstance(value, bool) or text in ("0", "1", "2", "-1", "10")
    return None if is_small or not any(map(str.isalnum, text)) else text


def _compared_literals(node: ast.AST) -> Iterator[str]:
    operands: list[ast.expr | None] = []
    if isinstance(node, ast.Compare):
        if any(isinstance(op, ast.Eq | ast.NotEq | ast.In | ast.NotIn) for op in node.ops):
            operands = [node.left, *node.comparators]
            operands += [item for side in node.comparators for item in getattr(side, "elts", ())]
    elif isinstance(node, ast.Dict):
        operands = node.keys
    elif isinstance(node, ast.MatchValue):
        operands = [node.value]
    return filter(None, map(_literal, operands))


def inputs_of_tests(assignment: Assignment, submission: str) -> frozenset[str]:
    """The tests' whole inputs, less those that the task or the student has a reason to name."""
    found: set[str | None] = set()
    for case in assignment.suite.cases:
        if case.kind == "stdin":
            found |= {
                _literal(ast.Constant(text)) for text in (case.given, *case.given.split("\n"))
            }
        elif tree := parse(case.given if case.kind == "call" else case.text):
            calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
            found |= {_literal(argument) for call in calls for argument in call.args}
    task = assignment.statement.lower().partition("example")[0].partition("input:")[0]
    known = {
        token.text.strip("\"'")
        for text in (submission, assignment.reference or "", task)
        for row in rows(text)
        for token in row_tokens(row)
    }
    return frozenset(text for text in found if text and not {text, text.lower()} & known)
