"""What only running a suite can tell: its full list of tests, and the course's comparison rules."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from repairer.core.deadline import NEVER, Deadline
from repairer.core.errors import InputError
from repairer.core.suite import Case, Comparison, Prompts, Suite, is_hidden
from repairer.sandbox.child.comparison import matcher
from repairer.sandbox.child.naming import enclosing_ids
from repairer.sandbox.runner import Sandbox

# Has whatever the tests import from it, so that they load.
_ANY_PROGRAM = """\
from unittest.mock import MagicMock as _Anything

def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return _Anything(__name__=name)
"""
# Strictest first: a rule looser than the course's gives patches that its grader rejects.
_COMPARISONS: tuple[Comparison, ...] = ("lines", "trimmed", "tokens", "included")
_TOLERANCES = (1e-9, 1e-6, 1e-4)


def collect_cases(
    sandbox: Sandbox, reference: str | None = None, deadline: Deadline = NEVER
) -> Suite:
    """The sandbox's suite with a case for each test that its own runner finds.

    Without this, one case may stand for several tests or a whole file. It returns the same object
    where there is nothing to add.
    """
    suite = sandbox.suite
    if suite.collected:
        return suite
    tests, uncounted, broken = sandbox.list_tests(reference or _ANY_PROGRAM, deadline)
    if reference and broken:
        tests, uncounted, broken = sandbox.list_tests(_ANY_PROGRAM, deadline)
    within: dict[str, list[str]] = {}
    for test in tests:
        for name in set(enclosing_ids(test)):
            within.setdefault(name, []).append(test)
    cases: list[Case] = []
    for case in suite.cases:
        unknown = not {"", *enclosing_ids(case.given)}.isdisjoint(broken) or (broken and not tests)
        if case.kind != "native" or unknown:
            cases.append(case)
            continue
        # A whole file counted as hidden if part of it might be. Now the runner says which part.
        all_hidden = case.hidden if "::" in case.given else is_hidden(case.given)
        for test in within.get(case.given, ()):
            if test in uncounted:
                continue
            hidden = all_hidden or tests[test]
            cases.append(replace(case, name=test.partition("::")[2], given=test, hidden=hidden))
    if not cases:
        raise InputError(f"{suite.cases[0].given}: {suite.format} finds no tests")
    if tuple(cases) == suite.cases:
        return suite
    return replace(suite, cases=tuple(cases), collected=True, listed=tuple(tests))


def infer_settings(sandbox: Sandbox, reference: str, deadline: Deadline = NEVER) -> Suite:
    """The sandbox's suite under the strictest settings that explain the reference's outputs.

    It changes only settings that the instructor left open, and returns the same object where the
    reference passes as things are.
    """
    suite = sandbox.suite
    cases = [case for case in suite.cases if case.kind == "stdin"]
    if not cases or not suite.unsettled:
        return suite
    outputs = {suite.prompts: _outputs(sandbox, reference, cases, deadline)}
    if _passes(suite, outputs[suite.prompts]) == len(outputs[suite.prompts]):
        return suite
    if "prompts" in suite.unsettled:
        for prompts in get_args(Prompts):
            if prompts not in outputs:
                with Sandbox(replace(suite, prompts=prompts), python=sandbox.python) as other:
                    outputs[prompts] = _outputs(other, reference, cases, deadline)
    for comparison, tolerance in _rules(suite):
        for prompts, seen in outputs.items():
            trial = replace(suite, comparison=comparison, tolerance=tolerance, prompts=prompts)
            if _passes(trial, seen) == len(seen):
                return trial
    # Some test is simply wrong. That is no reason for a looser rule, but prompts can still show.
    best = max(outputs, key=lambda prompts: _passes(suite, outputs[prompts]))
    return suite if best == suite.prompts else replace(suite, prompts=best)


def _rules(suite: Suite) -> list[tuple[Comparison, float | None]]:
    comparisons = _COMPARISONS if "comparison" in suite.unsettled else (suite.comparison,)
    tolerances = _TOLERANCES if "tolerance" in suite.unsettled else ()
    rules = [(rule, each) for each in (suite.tolerance, *tolerances) for rule in comparisons]
    return sorted(rules, key=lambda rule: rule[0] == "included")


def _outputs(
    sandbox: Sandbox, reference: str, cases: Sequence[Case], deadline: Deadline
) -> dict[Case, str]:
    [verdict] = sandbox.screen([reference], cases, deadline=deadline)
    pairs = zip(cases, verdict.outcomes, strict=True)
    return {case: outcome.actual for case, outcome in pairs if outcome.failure is None}


def _passes(suite: Suite, outputs: dict[Case, str]) -> int:
    return sum(
        matcher(case.expected, case.comparison or suite.comparison, suite.tolerance)(actual)
        for case, actual in outputs.items()
    )
