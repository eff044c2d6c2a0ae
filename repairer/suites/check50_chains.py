"""Turns a check that types some lines and looks for some text into a case for the fast path.

The case only guides the search: the check itself, run step by step, has the last word.
"""

import ast
import re
from typing import Any, NamedTuple

from repairer.suites.commands import runs_plainly

_PARAMETERS = {
    "run": ("command",),
    "stdin": ("line", "str_line", "prompt", "timeout"),
    "stdout": ("output", "str_output", "regex", "timeout", "show_timeout"),
    "exit": ("code", "timeout"),
}
_PLAIN_CHAIN = re.compile(r"run(?: stdin)* stdout(?: exit)?")
_SPECIAL = re.compile(r"[\\.^$*+?{}\[\]|()]")
_NEEDS_TERMINAL = re.compile(r"(?<![\[\\])[\^$]|\\[AZrn]|\r")  # it sees line ends, or the prompt


class Chain(NamedTuple):
    fields: dict[str, Any]  # of the case
    is_prompted: bool


def only_looks(check: ast.FunctionDef) -> bool:
    """Whether it leaves the folder as it was, for the checks that depend on it."""
    calls = (node for s in check.body for node in ast.walk(s) if isinstance(node, ast.Call))
    return all(ast.unparse(call.func).endswith(("exists", "compile", "log")) for call in calls)


def lift_check(check: ast.FunctionDef, script: str) -> Chain | None:
    known: dict[str, Any] = {}
    *first, last = check.body
    try:
        for statement in first:
            match statement:
                case ast.Expr(ast.Constant()):
                    pass
                case ast.Assign([ast.Name(name)], value):
                    known[name] = _value(value, known)
                case _:
                    return None
        steps = _steps(last.value, known) if isinstance(last, ast.Expr) else []
    except (ValueError, TypeError, LookupError):
        return None
    if not _PLAIN_CHAIN.fullmatch(" ".join(name for name, _ in steps)):
        return None
    typed = [given for name, given in steps if name == "stdin"]
    last_steps = dict(steps)
    wanted, lines = last_steps["stdout"].get("output"), [given.get("line") for given in typed]
    if not all(isinstance(text, str) for text in (wanted, last_steps["run"]["command"], *lines)):
        return None
    if not runs_plainly(last_steps["run"]["command"], script) or last_steps.get("exit", {}).get(
        "code"
    ):
        return None
    assert isinstance(wanted, str)
    fields = {"given": "".join(f"{line}\n" for line in lines), "expected": wanted}
    fields["comparison"] = "included"
    if last_steps["stdout"].get("regex", True) and _SPECIAL.search(wanted):
        if _NEEDS_TERMINAL.search(wanted) or not _compiles(wanted):
            return None
        fields |= {"comparison": "pattern", "expected": f"(?s){wanted}"}
    return Chain(fields, all(given.get("prompt", True) for given in typed))


def _steps(node: ast.expr, known: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
    match node:
        case ast.Call(ast.Attribute(owner, name), arguments, keywords):
            names = _PARAMETERS[name]
            given = dict(zip(names[: len(arguments)], arguments, strict=True))
            given |= {names[names.index(keyword.arg or "")]: keyword.value for keyword in keywords}
            step = name, {key: _value(value, known) for key, value in given.items()}
            return [step] if ast.unparse(owner) == "check50" else [*_steps(owner, known), step]
    raise ValueError("not a chain")


def _value(node: ast.expr, known: dict[str, Any]) -> Any:
    return known[node.id] if isinstance(node, ast.Name) else ast.literal_eval(node)


def _compiles(pattern: str) -> bool:
    try:
        return bool(re.compile(f"(?s){pattern}"))
    except re.error:
        return False
