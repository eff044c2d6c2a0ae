"""What a student's program did on a test, in sentences. None of it needs a patch."""

import ast
from collections.abc import Callable, Iterator

from rapidfuzz.distance import Prefix

from repairer.core.faults import contained
from repairer.hints.observations import expressions, loops, results, sharing
from repairer.hints.observations.base import Observation, Run, Weight, variables_in
from repairer.hints.observations.crashes import crashed
from repairer.hints.observations.statements import describe_loop, describe_step, is_starting_value
from repairer.hints.recording import Step

__all__ = ["Observation", "Run", "Weight", "crashed", "how_it_ended", "oddities"]

# Of two with one weight, the earlier is told: a cause before its effect.
_OBSERVERS: tuple[Callable[[Run], Iterator[Observation]], ...] = (
    crashed,
    loops.endless,
    loops.changed_while_looping,
    expressions.always_true,
    loops.left_on_first_pass,
    loops.reset,
    results.discarded,
    sharing.shared_default,
    sharing.shared_attribute,
    sharing.repeated_rows,
    sharing.two_names,
    sharing.argument_changed,
    results.returns_nothing,
    results.never_read,
    results.lost_in_swap,
    loops.prints_on_each_pass,
    expressions.earlier_branch,
    expressions.calculations,
    sharing.lasting_state,
    loops.never_changes,
    expressions.comparisons,
    loops.no_passes,
)


def oddities(run: Run) -> list[Observation]:
    """The weightiest first, and one for each observer and place."""
    found: dict[object, Observation] = {}
    for observe in _OBSERVERS:
        with contained(f"the observer {observe.__name__}"):
            for one in observe(run):
                found.setdefault((observe, one.node), one)
    return sorted(found.values(), key=lambda one: -one.weight)


def how_it_ended(run: Run) -> Observation | None:
    """With nothing odd to show: the loop or the step that made the wrong result."""
    step = _result_step(run)
    if step is None:
        return None
    while not (step.loop and step.printed) and (source := _source(run, step)) is not None:
        if source.loop and source.loop is not step.loop:
            return describe_loop(run, source.loop, source.changed)
        if not isinstance(_given(step), ast.Name | ast.Attribute):
            break
        step = source
    return describe_step(run, step)


def _result_step(run: Run) -> Step | None:
    if run.case.kind != "stdin":
        calls = [call for call in run.outer_calls if call.steps]
        return calls[-1].steps[-1] if calls and run.recording.complete else None
    agreed = Prefix.similarity(run.outcome.actual, run.case.expected)
    writers = [step for step in run.steps if step.printed and step.printed.start <= agreed]
    if not run.recording.complete and not (writers and agreed in writers[-1].printed):
        return None
    return writers[-1] if writers else next(reversed(run.steps), None)


def _given(step: Step) -> ast.AST | None:
    value: ast.AST | None = getattr(step.node, "value", None)
    is_shown = step.printed and isinstance(value, ast.Call) and len(value.args) == 1
    return value.args[0] if is_shown and isinstance(value, ast.Call) else value


def _source(run: Run, step: Step) -> Step | None:
    """The latest step that made a value which this one uses, in any call."""
    if isinstance(step.node, ast.If | ast.For | ast.While):
        return None
    names = set(variables_in(getattr(step.node, "value", None) or step.node, step))
    earlier = reversed(run.steps[: run.steps.index(step)])
    own = (s for s in earlier if any(s.call is step.call or "." in n for n in names & {*s.changed}))
    source = next(own, None)
    if source and is_starting_value(source.node):  # so the loop that was to change it says more
        later = (s for s in reversed(step.call.steps) if s.loop and s.loop is not step.loop)
        return next(later, None)
    return source
