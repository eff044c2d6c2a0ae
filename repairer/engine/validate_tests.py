"""Finding the tests that no patch can be asked to pass: those that the reference does not."""

from collections.abc import Sequence
from itertools import compress
from typing import TYPE_CHECKING

from repairer.core.cache import Cache, content_key
from repairer.core.deadline import Deadline
from repairer.core.errors import InputError
from repairer.core.suite import Case, Suite
from repairer.core.verdict import Verdict
from repairer.diagnosis import diagnose

if TYPE_CHECKING:
    from repairer.sandbox import Sandbox


def unfair_cases(
    reference: str,
    suite: Suite,
    runner: "Sandbox",
    cache: Cache,
    *,
    python: str | None,
    deadline: Deadline,
) -> tuple[Case, ...]:
    """Only a clean result is remembered, since a failure may be the machine's and get mended."""
    key = content_key(reference, suite, python)
    if (seconds := cache.get("test-seconds", key)) is not None:
        runner.test_seconds = max(runner.test_seconds, seconds)
        return ()
    runs = [runner.confirm(reference, deadline=deadline)]
    if runs[0].passed and runner.screen([reference], suite.cases, deadline=deadline)[0].passed:
        cache.put("test-seconds", key, runner.test_seconds)
        return ()
    runs.append(runner.confirm(reference, deadline=deadline))
    worst = worst_of(runs)
    failed = {_test_of(case) for case in compress(suite.cases, worst.failures)}
    unfair = tuple(case for case in suite.cases if _test_of(case) in failed)
    if 2 * len(unfair) > len(suite.cases):  # then it is the reference that is wrong
        cause = diagnose(reference, suite.cases, worst)
        where = f"line {cause.line}: " if cause.line else ""
        raise InputError(
            f"the reference fails {len(unfair)} of {len(suite.cases)} tests: {where}{cause.message}"
        )
    return unfair


def refuse_broken_tests(cases: Sequence[Case], verdict: Verdict) -> None:
    """Without a reference to show it, a test that cannot run would be blamed on the student."""
    for case, outcome in zip(cases, verdict.outcomes, strict=True):
        if outcome.failure and "FixtureLookupError" in outcome.failure.classes:
            raise InputError(f"{case.given}: asks for a pytest fixture that does not exist")


def variation_warnings(verdict: Verdict) -> tuple[str, ...]:
    """Names no test, since it may be hidden."""
    causes = dict.fromkeys(outcome.varies for outcome in verdict.outcomes if outcome.varies)
    return tuple(f"the result varies from run to run, with {cause}" for cause in causes)


def worst_of(runs: Sequence[Verdict]) -> Verdict:
    """A case passes only if it passed in every run."""
    by_case = zip(*(run.outcomes for run in runs), strict=True)
    return Verdict(tuple(min(outcomes, key=lambda one: one.passed) for outcomes in by_case))


def _test_of(case: Case) -> str | Case:
    """Calls that were lifted from one test stand or fall together under its own runner."""
    return case.test_id or case
