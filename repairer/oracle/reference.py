"""The reference's answers, on the inputs that best cover what it does."""

import ast
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from repairer.core.deadline import Deadline
from repairer.core.protocols import Runner
from repairer.core.suite import Case, Suite
from repairer.oracle.answers import agree, answer_of, gist, is_fragile, is_void
from repairer.oracle.inputs import KEPT, Input
from repairer.oracle.variety import varied
from repairer.source.parsing import parse

_PER_LIBERTY = 20
_FEWEST_STEPS, _MOST_STEPS = 300, 2000
_SHORT_ANSWER = 500


class Answered(NamedTuple):
    input: Input
    answer: str


def constants(source: str) -> tuple[list[float], list[str]]:
    """The numbers and words in a program's text."""
    tree = parse(source)
    values = [n.value for n in ast.walk(tree) if isinstance(n, ast.Constant)] if tree else []
    numbers = {v for v in values if isinstance(v, int | float) and 2 < v < 1e18}
    words = {v.lower() for v in values if isinstance(v, str) and len(v) < 30}
    return sorted(numbers), sorted(words)


def step_limit(source: str, suite: Suite, runner: Runner, deadline: Deadline) -> int | None:
    """What a generated case may cost. None where the program fails most of the suite."""
    plain = [case for case in suite.cases if case.kind != "native"]
    native = [case for case in suite.cases if case.kind == "native"]
    traces = runner.trace(source, plain, deadline=deadline) if plain else ()
    steps = [trace.steps for trace in traces if trace.outcome.passed]
    passes = runner.screen([source], native, deadline=deadline)[0].passes if native else 0
    if 2 * (len(steps) + passes) < len(suite.cases):
        return None
    if not steps:
        return _MOST_STEPS
    return max(_FEWEST_STEPS, 2 * min(steps), min(_MOST_STEPS, 4 * max(steps)))


def as_probes(inputs: Sequence[Input]) -> list[Case]:
    return [
        Case(str(at), each.kind, each.given, "None" if each.kind == "call" else "", generated=True)
        for at, each in enumerate(inputs)
    ]


def usable(rows: Sequence[Answered], suite: Suite) -> list[Answered]:
    """Without answers that are bulky, or that a right program need not share."""
    expected = [case for case in suite.cases if case.kind != "native"]
    longest = max([_SHORT_ANSWER, *(2 * len(case.expected) for case in expected)])
    void_is_fine = not expected or any(is_void(case.kind, case.expected) for case in expected)
    return [
        row
        for row in rows
        if len(row.answer) <= longest
        and not is_fragile(row.answer)
        and (void_is_fine or not is_void(row.input.kind, row.answer))
    ]


def answer_by_reference(
    source: str, pool: Sequence[Input], suite: Suite, runner: Runner, steps: int, deadline: Deadline
) -> list[Answered]:
    traces = runner.trace(source, as_probes(pool), steps=steps, deadline=deadline)
    paths = {each: trace.lines for each, trace in zip(pool, traces, strict=True)}
    answers = (answer_of(each.kind, t.outcome) for each, t in zip(pool, traces, strict=True))
    rows = [
        Answered(i, answer) for i, answer in zip(pool, answers, strict=True) if answer is not None
    ]
    rows = usable(rows, suite)
    # An answer that is one of a kind only echoes its input, and would crowd out the true kinds.
    gists = Counter(gist(row.answer) for row in rows)
    common = {text for text, count in gists.most_common(12) if count > 2 or len(gists) <= 12}

    def kind(row: Answered) -> object:
        sort = gist(row.answer)
        return row.input.function, paths[row.input], sort if sort in common else None

    chosen: list[Answered] = []
    for liberty in dict.fromkeys(row.input.liberty for row in rows):
        group = [row for row in rows if row.input.liberty == liberty]
        limit = _PER_LIBERTY if liberty else KEPT
        chosen += varied(group, kind, lambda row: len(row.input.given), limit)
    return _repeatable(source, chosen, runner, steps, deadline)


def _repeatable(
    source: str, rows: list[Answered], runner: Runner, steps: int, deadline: Deadline
) -> list[Answered]:
    if "random" in source and "__future__" not in source:  # the runner may seed every run alike
        source = f"__import__('random').seed()\n{source}"
    probes = as_probes([row.input for row in rows])
    again = runner.screen([source], probes, steps=steps, deadline=deadline)[0].outcomes
    steady = [
        agree(r.input.kind, r.answer, answer_of(r.input.kind, o))
        for r, o in zip(rows, again, strict=True)
    ]
    # Where a function often differs from itself, the times that it did not were luck.
    runs = Counter(row.input.function for row in rows)
    slips = Counter(row.input.function for row, same in zip(rows, steady, strict=True) if not same)
    return [
        row
        for row, same in zip(rows, steady, strict=True)
        if same and 10 * slips[row.input.function] <= runs[row.input.function]
    ]
