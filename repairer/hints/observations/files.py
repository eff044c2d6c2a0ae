"""A file or an iterator that is gone through twice, and a file that is started afresh twice."""

import ast
from collections.abc import Iterator

from repairer.hints.observations.base import (
    Observation,
    Run,
    Weight,
    assigned,
    evaluated,
    is_showable,
    shown,
)
from repairer.hints.recording import Step
from repairer.source.program import called_method, called_name

_ONE_PASS = ("TextIOWrapper", "generator", "map", "filter", "zip", "enumerate", "reader")
_READ_ALL = ("read", "readlines", "list", "sum", "sorted", "max", "min", "set", "tuple")


def used_up(run: Run) -> Iterator[Observation]:
    first: dict[tuple[object, str], Step] = {}
    for step in run.steps:
        for name in (*assigned(step), *step.changed):
            first.pop((step.call, name), None)
        for node in (one for one in step.values if isinstance(one, ast.Name)):
            value = step.values[node]
            if is_showable(value) or value.type not in _ONE_PASS:
                continue
            use = _emptied_by(run, node)
            if use is None:  # a `seek`, say
                first.pop((step.call, node.id), None)
            elif (earlier := first.setdefault((step.call, node.id), step)) is not step:
                is_file, got = value.type == "TextIOWrapper", step.value(use)
                yield Observation(
                    step.node,
                    f"Print what {run.code(use)} gives, at the point where you use it. Is it what"
                    " you expect?",
                    f"{run.code(use)} gives {shown(got)}."
                    if got and got.length == 0
                    else f"{run.line(step.node)} gets nothing from `{node.id}`.",
                    f"How much of `{node.id}` is left to read after {run.line(earlier.node)}?",
                    f"{'An open file' if is_file else 'An iterator'} remembers its place, like a"
                    " bookmark. Where does the second read begin, and where does it need to?",
                    "used_up_iterator",
                    Weight.SUSPECT,
                    (earlier.node, *run.origins(node, step)),
                    experiment="" if is_file else None,
                )


def _emptied_by(run: Run, node: ast.Name) -> ast.expr | None:
    """The expression that goes through the whole of it."""
    parent = run.program.parent[node]
    if getattr(parent, "iter", None) is node:
        return None if any(isinstance(n, ast.Break) for n in ast.walk(parent)) else node
    call = run.program.parent[parent] if isinstance(parent, ast.Attribute) else parent
    if not isinstance(call, ast.Call) or (call is not parent and call.args):
        return None
    return call if (called_method(call) or called_name(call)) in _READ_ALL else None


def reopened(run: Run) -> Iterator[Observation]:
    opened = set()
    for step, node in evaluated(run) if run.outcome.result == "wrong" else ():
        if not (isinstance(node, ast.Call) and called_name(node) == "open" and node.args[1:]):
            continue
        path, mode = map(step.value, node.args[:2])
        if not (path and mode and mode.text == "'w'"):
            continue
        if (node, path.text) in opened:
            yield Observation(
                node,
                f"What do you expect the file to hold just after {run.code(node)} runs again?",
                "The file is opened with the mode 'w' more than once.",
                "What did you mean to happen to what was written the first time?",
                "",
                "wrong_file_mode",
                Weight.SUSPECT,
            )
        opened.add((node, path.text))
