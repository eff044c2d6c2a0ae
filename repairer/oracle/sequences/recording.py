"""The calls that a suite's own tests make on the reference."""

import ast
import contextlib
import re
from pathlib import Path
from typing import NamedTuple

from repairer.core.deadline import Deadline
from repairer.core.protocols import Runner
from repairer.core.suite import Suite
from repairer.source.decoding import decode
from repairer.source.parsing import parse
from repairer.source.project import join_files, split_files

_FORMATS = ("pytest", "unittest")  # whose tests call the program in their own process
_RECORDER = "_repairer_recorder"
_WATCHED = "return  # the watched line"
_MOST_TESTS = 40
_STEPS = 20_000  # for one test, with the recorder's own; a longer one gives no small example
# Its answers would depend on more than the calls.
_OUTSIDE_WORLD = re.compile(
    r"\b(?:open|input)\(|^\s*(?:import|from) (?:os|pathlib|shutil|random|time|datetime|sys)\b",
    re.MULTILINE,
)


class Script(NamedTuple):
    """Statements that a test ran, with what the tests look at afterwards."""

    imports: tuple[str, ...]
    calls: tuple[str, ...]
    observed: tuple[str, ...]  # results, and attributes such as `cart_1.total`
    result: str  # of the last call, if it is a literal


def can_record(reference: str, suite: Suite) -> bool:
    has_tests = suite.format in _FORMATS and any(case.kind == "native" for case in suite.cases)
    return has_tests and not _OUTSIDE_WORLD.search(reference)


def record_scripts(
    reference: str, suite: Suite, runner: Runner, deadline: Deadline
) -> list[Script]:
    if not can_record(reference, suite):
        return []
    tests = [case for case in suite.cases if case.kind == "native"]
    files = split_files(reference) or {f"{suite.module.replace('.', '/')}.py": reference}
    hook = f"\n__import__({_RECORDER!r}).watch(globals())\n"
    recorder = Path(__file__).with_name("recorder.py").read_text(encoding="utf-8")
    source = join_files(
        {p: text + hook for p, text in files.items()} | {f"{_RECORDER}.py": recorder}
    )
    line = source.count("\n", 0, source.index(_WATCHED)) + 1
    sample = tests[:: -(-len(tests) // _MOST_TESTS)]
    traces = runner.trace(source, sample, watch=frozenset({line}), steps=_STEPS, deadline=deadline)
    reports: dict[str, tuple[str, str]] = {}
    for snapshot in (snapshot for trace in traces for snapshot in trace.snapshots):
        with contextlib.suppress(KeyError):  # too long for a snapshot
            parts = ("script", "state", "result")
            script, state, result = (ast.literal_eval(snapshot.values[name]) for name in parts)
            reports[script] = state, result
    interest = _Interest(suite)
    scripts = [interest.script(text, *report) for text, report in reports.items() if parse(text)]
    earlier = {script.calls[:end] for script in scripts for end in range(len(script.calls))}
    return [script for script in scripts if script.observed and script.calls not in earlier]


class _Interest:
    """What the tests look at. The rest is the reference's own business, and may differ."""

    def __init__(self, suite: Suite) -> None:
        self._module = suite.module
        trees = (parse(decode(data).text) for path, data in suite.files if path.endswith(".py"))
        nodes = [node for tree in trees if tree for node in ast.walk(tree)]
        unused = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        calls = (node for node in nodes if isinstance(node, ast.Call) and id(node) not in unused)
        self._results = set(map(callee_of, calls))
        self._attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}

    def script(self, text: str, state: str, result: str) -> Script:
        lines = text.split("\n")
        imports = {line for line in lines if line.startswith("from ")}
        calls = tuple(line for line in lines if line not in imports)
        observed = [line.partition(" ")[0] for line in calls if self._is_checked(line)]
        observed += [one for one in state.split() if set(one.split(".")[1:]) <= self._attributes]
        foreign = sorted(one for one in imports if not one.startswith(f"from {self._module} "))
        return Script(tuple(foreign), calls, tuple(observed), result)

    def _is_checked(self, line: str) -> bool:
        match ast.parse(line).body:
            case [ast.Assign([ast.Name(name)], value)] if name.startswith("result_"):
                return not isinstance(value, ast.Call) or callee_of(value) in self._results
        return False


def callee_of(call: ast.Call) -> str:
    return call.func.attr if isinstance(call.func, ast.Attribute) else ast.unparse(call.func)
