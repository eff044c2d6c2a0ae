"""Inputs that would catch the wrong programs which pass the tests, each as a test to paste."""

import ast
import json
from collections.abc import Sequence
from typing import NamedTuple

from repairer.core.batch import AssignmentSummary
from repairer.core.record import Counterexample
from repairer.report.student_result import StudentResult
from repairer.source.parsing import parse

_DOCTEST_FORMATS = ("doctest", "otter", "okpy")


class Gap(NamedTuple):
    example: Counterexample
    passing: list[int]  # every row with full marks that it catches
    patches: int  # how many wrong patches it catches


def find_gaps(indexes: Sequence[int], rows: Sequence[StudentResult]) -> list[Gap]:
    """Few inputs that catch everyone between them: each time, the one that catches most others."""
    examples: dict[str, Counterexample] = {}
    passing: dict[str, dict[int, None]] = {}
    patches: dict[str, int] = {}
    for n in sorted(indexes, key=lambda n: rows[n].record.status != "already_correct"):
        record = rows[n].record
        for example in filter(None, (record.counterexample, record.test_gap)):
            examples.setdefault(example.input, example)
            if record.status == "already_correct":
                passing.setdefault(example.input, {})[n] = None
            else:
                patches[example.input] = patches.get(example.input, 0) + 1
        for example in rows[n].extras.caught_by:
            examples.setdefault(example.input, example)
            passing.setdefault(example.input, {})[n] = None
    chosen = []
    left = {n for caught in passing.values() for n in caught}
    while left:
        best = min(passing, key=lambda text: (-len(left & passing[text].keys()), len(text), text))
        chosen.append(best)
        left -= passing[best].keys()
    chosen += sorted(patches.keys() - chosen, key=lambda text: (-patches[text], text))
    return [Gap(examples[t], list(passing.get(t, ())), patches.get(t, 0)) for t in chosen]


def as_test(example: Counterexample, number: int, summary: AssignmentSummary | None) -> str:
    """In the form of the assignment's own tests, where that is known."""
    format = summary.format if summary else ""
    tree = None if summary and summary.reads_input else parse(example.input)
    last = tree.body[-1] if tree and tree.body else None
    is_call = isinstance(last, ast.Expr) and (summary or isinstance(last.value, ast.Call))
    if tree is None or not is_call:
        return _typed_test(example, f"gap{number}", format)
    *setup, call = (ast.unparse(statement) for statement in tree.body)
    if format in _DOCTEST_FORMATS:
        shown = [example.expected] * (example.expected != "None")
        return "\n".join([*(f">>> {line}" for line in (*setup, call)), *shown])
    if format in ("unittest", "gradescope"):
        lines = [f"def test_gap_{number}(self):", *setup]
        return "\n    ".join([*lines, f"self.assertEqual({call}, {example.expected})"])
    lines = [f"def test_gap_{number}():", *setup]
    return "\n    ".join([*lines, f"assert {call} == {example.expected}"])


def _typed_test(example: Counterexample, name: str, format: str) -> str:
    if format == "autograding":
        fields = {"name": name, "input": example.input, "output": example.expected}
        return json.dumps(fields, indent=2, ensure_ascii=False)
    files = {f"{name}.in": example.input, f"{name}.out": example.expected}
    return "\n".join(_here_document(*file) for file in files.items())


def _here_document(name: str, text: str) -> str:
    """Quoted, so that the shell expands nothing, and with an end that the text cannot hold."""
    end = "END"
    while end in text:
        end += "_"
    return f"cat > {name} <<'{end}'\n{text}{chr(10) * (text[-1:] not in chr(10))}{end}"
