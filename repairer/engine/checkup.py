"""Testing the instructor's set-up: the tests against the reference, and the reference's mutants."""

from dataclasses import replace

from repairer.core.deadline import Deadline
from repairer.core.errors import InputError, ModelError, OutOfTime
from repairer.core.points import score_questions
from repairer.core.record import Checkup, TestProblem
from repairer.core.suite import Suite
from repairer.core.verdict import Verdict
from repairer.diagnosis import diagnose
from repairer.engine.engine import Engine
from repairer.engine.gaps import find_gaps
from repairer.engine.interpreter import room_to_recurse
from repairer.engine.validate_tests import worst_of

_RUNS = 2
_VARIANTS = {"quick": 100, "normal": 500, "thorough": 5_000}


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
        visible=tuple(case.name for case in suite.cases if not case.hidden),
        points=sum(score.points for score in score_questions(suite.cases, runs[0])),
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
    generated = engine.prepared.extra_cases(deadline).generated
    fair = [case for case in generated if not case.doubtful]
    runner, cases = engine.prepared.runner(), engine.prepared.assignment.suite.cases
    found = find_gaps(reference, runner, cases, fair, _VARIANTS[engine.options.effort], deadline)
    return replace(checkup, **found._asdict())
