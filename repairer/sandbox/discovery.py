"""What only running a suite can tell: its full list of tests, and the course's comparison rules."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from repairer.core.deadline import NEVER, Deadline
from repairer.core.errors import InputError
from repairer.core.suite import Case, Comparison, Prompts, Suite, is_hidden
from repairer.sandbox.child.any_program import ANY_PROGRAM
from repairer.sandbox.child.comparison import matcher
from repairer.sandbox.child.naming import enclosing_ids
from repairer.sandbox.runner import Listing, Sandbox

_CONDITIONAL_MARKS = ("skipif", "xfail", "skipIf", "skipUnless")
_MACHINE = ("sys", "os", "platform", "shutil", "importlib")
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
    listing = sandbox.list_tests(reference or ANY_PROGRAM, deadline)
    is_reference = bool(reference) and all(outcome.passed for outcome in listing.broken.values())
    if reference and not is_reference:
        listing = sandbox.list_tests(ANY_PROGRAM, deadline)
    within: dict[str, list[str]] = {}
    # What a stand-in for the program is excused from, a real one may not be.
    doubtful = set() if is_reference else _files_with_open_conditions(suite, listing)
    for test in listing.tests:
        if test not in listing.uncounted or test.partition("::")[0] in doubtful:
            for name in set(enclosing_ids(test)):
                within.setdefault(name, []).append(test)
    cases = [found for case in suite.cases for found in _as_listed(case, listing, within)]
    if not cases:
        place = (suite.cases[0].test_id or suite.cases[0].given).partition("::")[0]
        raise InputError(f"{place}: {suite.format} finds no tests that it would count")
    if tuple(cases) == suite.cases:
        return suite
    return replace(suite, cases=tuple(cases), collected=True, listed=tuple(listing.tests))


def _files_with_open_conditions(suite: Suite, listing: Listing) -> set[str]:
    """Those that skip tests on a condition about more than the machine."""
    found, files = set(), dict(suite.files)
    for path in {test.partition("::")[0] for test in listing.uncounted} & files.keys():
        for node in ast.walk(ast.parse(files[path])):
            if isinstance(node, ast.Call) and ast.unparse(node.func).endswith(_CONDITIONAL_MARKS):
                conditions = [
                    *node.args[:1],
                    *(k.value for k in node.keywords if k.arg == "condition"),
                ]
                parts = (part for condition in conditions for part in ast.walk(condition))
                if any(isinstance(part, ast.Name) and part.id not in _MACHINE for part in parts):
                    found.add(path)
    return found


def _as_listed(case: Case, listing: Listing, within: dict[str, list[str]]) -> list[Case]:
    """The cases that take its place: itself, if the runner could not say."""
    test_id, broken = case.given if case.kind == "native" else case.test_id, listing.broken
    is_unknown = not {"", *enclosing_ids(test_id)}.isdisjoint(broken) or (
        broken and not listing.tests
    )
    if is_unknown or not test_id:
        return [case]
    tests = within.get(test_id, [])
    if case.kind != "native":
        return [case] if tests else []
    # A whole file counted as hidden if part of it might be. Now the runner says which part.
    all_hidden = case.hidden if "::" in case.given else is_hidden(case.given)
    return [
        replace(
            case, name=test.partition("::")[2], given=test, hidden=all_hidden or listing.tests[test]
        )
        for test in tests
    ]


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
