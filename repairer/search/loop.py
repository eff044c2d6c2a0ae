"""One submission's search, from start to finish."""

import contextlib

from repairer.core.errors import ModelError, OutOfTime
from repairer.search.budget import efforts_up_to
from repairer.search.context import SearchContext
from repairer.search.partial import best_partial
from repairer.search.problem import RepairProblem
from repairer.search.result import SearchResult, result_of
from repairer.search.schedule import Schedule
from repairer.search.strategies import STRATEGIES
from repairer.search.unfinished_functions import Unfinished, unfinished_functions


def search(context: SearchContext) -> SearchResult:
    """Whatever is best when the budget or the time runs out is kept."""
    problem = RepairProblem.of_submission(context)
    model_error = None
    try:
        _solve(problem)
        if problem.best and not problem.confirm_best():
            problem = problem.afresh()  # now under the suite's own runner
            _solve(problem)
    except OutOfTime:
        context.meter.deadline_hit = True
    except ModelError as error:
        model_error = str(error)

    patch, partial, unfinished = None, None, Unfinished()
    with contextlib.suppress(OutOfTime), context.meter.using_reserve():
        patch = problem.conclude()
        if patch is None:
            partial = best_partial(problem)
            unfinished = unfinished_functions(problem, partial)
    return result_of(problem, patch, partial, unfinished, model_error)


def _solve(problem: RepairProblem) -> None:
    schedule = Schedule(problem, STRATEGIES)
    try:
        for effort in efforts_up_to(problem.context.effort):
            schedule.run(effort)
    finally:
        schedule.log_statistics()
