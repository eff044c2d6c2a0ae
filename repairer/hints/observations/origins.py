"""With nothing odd to show: how the wrong result came to be."""

import ast
from collections.abc import Iterator

from rapidfuzz.distance import Prefix

from repairer.hints.observations.base import (
    Observation,
    Run,
    listed,
    reads_input,
    shown,
    variables_in,
    written,
)
from repairer.hints.observations.operands import is_starting_value, parts
from repairer.hints.observations.passes import describe_loop, describe_updates
from repairer.hints.observations.statements import describe_step
from repairer.hints.recording import Step
from repairer.source.program import Function

# Of more statements than these, the one that gives the result is seldom the one at fault.
_FEW_STATEMENTS = 8
_MOST_INGREDIENTS = 4
_LAST_STEPS = 4  # enough to get past closing two files


def how_it_ended(run: Run) -> Observation | None:
    step = _result_step(run)
    if step is None:
        return _ingredients(run, run.recording.last)
    # A last step such as `file.close()` has nothing to show.
    for last in dict.fromkeys([step, *step.call.steps[: -_LAST_STEPS - 1 : -1]]):
        seen = _ingredients(run, last) if is_long(run, last) else None
        if seen := seen or _last_work(run, last):
            return seen
    return None


def is_long(run: Run, step: Step) -> bool:
    """Whether the test's call that this step is part of runs more than a few statements."""
    calls = [call for call in run.recording.calls if call.outermost is step.call.outermost]
    ran = {one.node for call in calls for one in call.steps if not isinstance(one.node, Function)}
    return len(ran) > _FEW_STATEMENTS


def _last_work(run: Run, step: Step) -> Observation | None:
    """The loop or the statement that made the result, and not those that hand it on."""
    while not (step.loop and step.printed) and (source := _source(run, step)) is not None:
        if isinstance(_given(step), ast.BinOp) and parts(step.node)[1:] and not step.loop:
            break  # it brings two values together, and either may be the wrong one
        if source.loop and source.loop is not step.loop:
            return describe_updates(run, source) or describe_loop(run, source.loop, source.changed)
        if not isinstance(_given(step), ast.Name | ast.Attribute):
            break
        step = source
    return describe_step(run, step)


def _ingredients(run: Run, step: Step) -> Observation | None:
    """The variables that lead to the result, so that the student can halve the search."""
    names = [name for name in _leading_to(run, step) if step.after[name].text[0] != "<"]
    names = names[:_MOST_INGREDIENTS][::-1]
    if not names:
        return None
    scope = step.call.name and f", in `{step.call.name}`"
    state = listed(f"`{name}` is {shown(step.after[name])}" for name in names)
    return Observation(
        step.node,
        f"What do you expect `{names[0]}` to be at the end?",
        f"When the result is given{scope}, {state}.",
        "Which of these differ from what you get by hand?" if names[1:] else "What should it be?",
        "Print the earliest wrong value each time that it changes. Where does it first surprise"
        " you? If none is wrong, what do you do with them at the end?",
        is_placed=False,
    )


def _leading_to(run: Run, step: Step) -> list[str]:
    """Nearest first. The input is known already, and a loop's own variables hold only leftovers."""
    program, scope = run.program, run.program.scope_of(step.node)
    own = [one for one in program.statements if program.scope_of(one) is scope]

    def reads(statement: ast.stmt) -> Iterator[str]:
        around = (statement, *program.ancestors(statement))
        heads = (getattr(x, "test", None) or getattr(x, "iter", None) for x in around if x in own)
        for node in filter(None, (getattr(statement, "value", None), *heads)):
            yield from variables_in(node, step)

    found, given, passing = list(dict.fromkeys(reads(step.node))), [], []
    for name in found:  # which grows
        writers = [one for one in own if name in map(ast.unparse, written(one))]
        found += [n for n in dict.fromkeys(n for x in writers for n in reads(x)) if n not in found]
        is_fixed = not writers[1:] and all(map(is_starting_value, writers))
        if is_fixed or any(reads_input(run, one) for one in writers):
            given.append(name)
        elif all(isinstance(x, ast.For) or _is_looped(run, x, step) for x in writers):
            passing.append(name)
    return [n for n in found if n not in given + passing] or [n for n in found if n not in passing]


def _is_looped(run: Run, node: ast.stmt, step: Step) -> bool:
    """Whether it stands in a loop that is over by this step."""
    loops = (x for x in run.program.ancestors(node) if isinstance(x, ast.For | ast.While))
    return not set(loops) <= set(run.program.ancestors(step.node))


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
