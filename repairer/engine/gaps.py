"""Wrong variants of the reference that pass every test, each with a call or input that shows it."""

import ast
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from repairer.core.deadline import Deadline
from repairer.core.protocols import Runner
from repairer.core.record import Counterexample, Gap
from repairer.core.suite import Case
from repairer.core.verdict import Verdict
from repairer.engine.engine import first_counterexample
from repairer.source.diffs import unified_diff
from repairer.source.edits import combine
from repairer.source.program import Function, Program, is_docstring, read

_GAPS_SHOWN = 5
_EMPTY = {"list": "[]", "dict": "{}", "set": "set()", "tuple": "()", "str": "''", "int": "0"}
_EMPTY |= {"float": "0.0", "bool": "False"}
# What a probe raises in place of returning: the call, then its result's type and repr.
_PROBE = "raise Exception('probe\\0%s\\0%s\\0%.300r' % (_call, type(_result).__name__, _result))"
_PROBED = re.compile("probe\0(.*)\0(.*)\0(.*)", re.DOTALL)


class Gaps(NamedTuple):
    variants: int
    unjudged: int  # pass the tests, with nothing found to show them wrong
    gaps: tuple[Gap, ...]


class _Call(NamedTuple):
    text: str
    type: str
    result: str


def find_gaps(
    reference: str,
    runner: Runner,
    cases: Sequence[Case],
    generated: Sequence[Case],
    most: int,
    deadline: Deadline,
) -> Gaps:
    """A variant may well be right, so it counts as wrong only with evidence."""
    from repairer.proposers.mutation import mutants

    def screen(sources: list[str], on: Sequence[Case]) -> Iterator[tuple[str, Verdict]]:
        verdicts = runner.screen(sources, on, patience=1, deadline=deadline) if sources else []
        return zip(sources, verdicts, strict=True)

    evidence = dict(_hollow_variants(reference, runner, cases, deadline))
    variants = list(dict.fromkeys([*evidence, *islice(mutants(reference), most)]))
    survivors = [source for source, verdict in screen(variants, cases) if verdict.passed]
    unshown = [source for source in survivors if not evidence.get(source)]
    for source, verdict in screen(unshown if generated else [], generated):
        evidence[source] = first_counterexample(generated, verdict)
    gaps: dict[str, Gap] = {}  # by input, since one new test closes all the gaps that it shows
    for source in survivors:
        example = evidence.get(source)
        is_new = example is not None and example.input not in gaps and len(gaps) < _GAPS_SHOWN
        if example and is_new and runner.confirm(source, deadline=deadline).passed:
            gaps[example.input] = Gap(unified_diff(reference, source, "reference.py"), example)
    unjudged = sum(not evidence.get(source) for source in survivors)
    return Gaps(len(variants), unjudged, tuple(gaps.values()))


def _hollow_variants(
    reference: str, runner: Runner, cases: Sequence[Case], deadline: Deadline
) -> Iterator[tuple[str, Counterexample | None]]:
    """The program that does nothing, and each function with an empty or a constant result."""
    typed = [case for case in cases if case.kind == "stdin"][:1]
    for case in typed:
        printed = runner.screen([reference], typed, deadline=deadline)[0].outcomes[0].actual
        yield "pass\n", Counterexample(case.given, printed, "") if printed.strip() else None
    program = read(reference)
    if program is None:
        return
    for function in (node for node in ast.walk(program.tree) if isinstance(node, ast.FunctionDef)):
        returns = [
            node
            for node in program.within(function)
            if isinstance(node, ast.Return) and node.value and program.scope_of(node) is function
        ]
        if not returns:
            continue
        [verdict] = runner.screen([_probe(program, function, returns)], cases, deadline=deadline)
        messages = (outcome.failure.message for outcome in verdict.outcomes if outcome.failure)
        calls = [_Call(*found.groups()) for found in map(_PROBED.fullmatch, messages) if found]
        constants = [_EMPTY.get(call.type, "None") for call in calls]
        constants += [call.result for call in calls[:1] if call.type in _EMPTY]
        for constant in dict.fromkeys([*constants, "None"]):
            edits = [program.replace(node, f"return {constant}") for node in returns]
            other = next((call for call in calls if call.result != constant), None)
            example = other and Counterexample(other.text, other.result, constant)
            yield combine(reference, edits).apply(reference), example


def _probe(program: Program, function: Function, returns: list[ast.Return]) -> str:
    """The reference, changed so that each test reports its first call of the function."""
    names = [each.arg for each in function.args.args if each.arg not in ("self", "cls")]
    call = f"_call = '{function.name}(%.300s)' % ', '.join(map(repr, [{', '.join(names)}]))"
    block, _ = program.places[function.body[0]]
    edits = [program.insert(block, int(is_docstring(function.body[0])), call)]
    for node in returns:
        assert node.value is not None
        edits.append(program.replace(node, f"_result = ({program.text(node.value)}); {_PROBE}"))
    return combine(program.source, edits).apply(program.source)
