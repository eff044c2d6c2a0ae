"""Testing the instructor's set-up: the tests against the reference, and the reference's mutants."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from repairer.core.deadline import Deadline
from repairer.core.errors import InputError, ModelError, OutOfTime
from repairer.core.record import Checkup, Gap, TestProblem
from repairer.core.suite import Case, Suite
from repairer.core.verdict import Verdict
from repairer.diagnosis import diagnose
from repairer.engine.engine import Engine, first_counterexample
from repairer.engine.interpreter import room_to_recurse
from repairer.engine.validate_tests import worst_of
from repairer.source.diffs import unified_diff

_RUNS = 2
_VARIANTS = {"quick": 100, "normal": 500, "thorough": 5_000}
_GAPS_SHOWN = 5


def check_setup(engine: Engine, deadline: Deadline) -> Checkup:
    """Nothing is taken from the cache of earlier checks: the machine may have changed."""
    reference = engine.prepared.assignment.reference
    if reference is None:
        raise InputError("no reference to check the tests with: give --reference FILE")
    engine.prepared.discover(deadline)
    assignment, runner = engine.prepared.assignment, engine.prepared.runner()
    suite = assignment.suite
    runs = [runner.confirm(reference, deadline=deadline) for _ in range(_RUNS)]
    failing: list[TestProblem] = []
    flaky: list[TestProblem] = []
    for index, outcome in enumerate(worst_of(runs).outcomes):
        if not outcome.passed:
            case = replace(suite.cases[index], hidden=False)  # the reader wrote the test
            found = diagnose(reference, [case], Verdict((outcome,)))
            cause = f"line {found.line}: {found.message}" if found.line else found.message
            sometimes = any(run.outcomes[index].passed for run in runs)
            (flaky if sometimes else failing).append(TestProblem(case.name, cause))
    checkup = Checkup(
        format=suite.format,
        comparison=_comparison(suite),
        tests=len(suite.cases),
        hidden=sum(case.hidden for case in suite.cases),
        failing=tuple(failing),
        flaky=tuple(flaky),
        isolation=str(runner.isolation),
        warnings=(*assignment.warnings, *filter(None, [runner.isolation.lacking])),
    )
    try:
        checkup = _with_model(checkup, engine, deadline)
        if not (failing or flaky):
            with room_to_recurse():
                checkup = _with_gaps(checkup, engine, reference, deadline)
    except OutOfTime:
        late = "the time limit passed before the search for gaps was done"
        checkup = replace(checkup, warnings=(*checkup.warnings, late))
    return checkup


def _comparison(suite: Suite) -> str | None:
    rules = sorted({c.comparison or suite.comparison for c in suite.cases if c.kind == "stdin"})
    if not rules:
        return None
    tolerance = "" if suite.tolerance is None else f", numbers within {suite.tolerance:g}"
    return f"{' or '.join(rules)}{tolerance}, input() prompts {suite.prompts}"


def _with_model(checkup: Checkup, engine: Engine, deadline: Deadline) -> Checkup:
    if engine.model is None:
        return checkup
    from repairer.llm import ping

    try:
        return replace(checkup, model=ping(engine.model, deadline))
    except ModelError as error:
        return replace(checkup, model_error=str(error))
    except OutOfTime:
        return replace(checkup, model_error="no answer within the time limit")


def _with_gaps(checkup: Checkup, engine: Engine, reference: str, deadline: Deadline) -> Checkup:
    """A mutant may well be right, so it counts as wrong only with an input that shows it."""
    from repairer.proposers.mutation import mutants

    generated = engine.prepared.extra_cases(deadline).generated
    runner, cases = engine.prepared.runner(), engine.prepared.assignment.suite.cases

    def screen(sources: list[str], on: Sequence[Case]) -> list[tuple[str, Verdict]]:
        verdicts = runner.screen(sources, on, patience=1, deadline=deadline) if sources else []
        return list(zip(sources, verdicts, strict=True))

    variants = list(islice(mutants(reference), _VARIANTS[engine.options.effort]))
    survivors = [source for source, verdict in screen(variants, cases) if verdict.passed]
    gaps: dict[str, Gap] = {}  # by input, since one new test closes all the gaps that it shows
    unjudged = len(survivors)
    for source, verdict in screen(survivors if generated else [], generated):
        if (example := first_counterexample(generated, verdict)) is None:
            continue
        unjudged -= 1
        wanted = example.input not in gaps and len(gaps) < _GAPS_SHOWN
        if wanted and runner.confirm(source, deadline=deadline).passed:
            gaps[example.input] = Gap(unified_diff(reference, source, "reference.py"), example)
    return replace(checkup, variants=len(variants), unjudged=unjudged, gaps=tuple(gaps.values()))
