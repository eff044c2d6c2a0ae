"""Words for the moment of a run at which a step happens."""

import ast

from repairer.hints.observations.base import (
    Run,
    call_text,
    is_showable,
    listed,
    on_pass,
    shown,
    targets,
)
from repairer.hints.recording import Step


def when(run: Run, step: Step) -> str:
    if len(_loop_variables(run, step)) > 1:  # so "pass 2" could mean either loop
        return f"{moment(run, step)}, "
    is_inner = step.call.caller and step.call.parameters
    return on_pass(step) or (f"in {call_text(step.call)}, " if is_inner else "")


def moment(run: Run, step: Step) -> str:
    """For a student who has not been shown the run yet, and so cannot count its passes."""
    if names := _loop_variables(run, step):
        return f"when {listed(f'`{name}` is {shown(step.before[name])}' for name in names[-2:])}"
    return when(run, step).removesuffix(", ") or "for this input"


def _loop_variables(run: Run, step: Step) -> list[str]:
    """The first of each `for` around the step, outermost first."""
    loops = [one for one in run.program.ancestors(step.node) if isinstance(one, ast.For)]
    names = (ast.unparse(targets(loop)[0]) for loop in reversed(loops))
    return [name for name in names if name != "_" and is_showable(step.before.get(name))]
