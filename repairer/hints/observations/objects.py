"""Attributes that go stale or stay with one object, and a method that overrides nothing."""

import ast
from collections.abc import Iterator

from repairer.analysis.classes import class_of
from repairer.analysis.spelling import close_names
from repairer.hints.observations.base import (
    Observation,
    Run,
    Weight,
    assigned,
    call_text,
    shown,
    targets,
    variables_in,
)
from repairer.hints.recording import Step
from repairer.source.program import Function


def stale_attribute(run: Run) -> Iterator[Observation]:
    """The constructor works one attribute out from another, which changes before it is read."""
    for made in run.steps if run.outcome.result == "wrong" else ():
        formula, name = getattr(made.node, "value", None), next(iter(assigned(made)), "")
        is_formula = isinstance(formula, ast.BinOp | ast.JoinedStr | ast.Compare | ast.Call)
        if not (formula and is_formula and made.call.name == "__init__" and "." in name):
            continue
        sources = {f"self.{one.removeprefix('self.')}" for one in variables_in(formula, made)}
        later = [s for s in run.steps if s.call is not made.call and _owner(s) == _owner(made)]
        if any(name in (*assigned(step), *step.changed) for step in later):
            continue
        for index, step in enumerate(later):
            source = next((one for one in step.changed if one in sources), None)
            if source and any(name in map(ast.unparse, s.values) for s in later[index + 1 :]):
                is_the_answer = made.after[name].text.strip("'") in run.outcome.actual
                yield Observation(
                    made.node,
                    f"What do you expect `{source}` and `{name}` to be after"
                    f" {call_text(step.call)}?",
                    f"{run.line(step.node)} makes `{source}` {shown(step.after[source])}, and"
                    f" `{name}` is {shown(step.after[name])}.",
                    f"When does {run.line(made.node)} run, and how many times?",
                    "An assignment stores a result, and not the formula behind it. At what moment"
                    f" does `{name}` have to be worked out, to be up to date when it is used?",
                    weight=Weight.CERTAIN if is_the_answer else Weight.NOTABLE,
                    related=(step.node,),
                )


def _owner(step: Step) -> int | None:
    return step.before["self"].identity if "self" in step.before else None


def class_count_on_object(run: Run) -> Iterator[Observation]:
    for step in run.steps if run.outcome.result == "wrong" else ():
        name, owner = next(iter(assigned(step)), ""), class_of(run.program, step.node)
        if not (owner and name.startswith("self.") and name in step.after):
            continue
        attribute, node = name.removeprefix("self."), step.node
        homes = (x for x in owner.node.body if attribute in map(ast.unparse, targets(x)))
        home, shared = next(homes, None), f"{owner.node.name}.{attribute}"
        is_update = isinstance(node, ast.AugAssign) or name in map(ast.unparse, step.values)
        is_for_all = step.call.name == "__init__" or shared in run.case.text + run.program.source
        start = getattr(home, "value", None)
        if home and isinstance(start, ast.Constant) and is_update and is_for_all:
            yield Observation(
                node,
                f"If you make three objects, what do you expect the `{attribute}` of each to be?",
                f"After {run.line(node)}, `{name}` is {shown(step.after[name])}, and the class's"
                f" own `{attribute}`, from {run.line(home)}, is {start.value!r}.",
                "Which of the two does the next object start from?",
                f"Assigning through `self` gives that one object an `{attribute}` of its own."
                " Through which name could you change the one that all the objects share?",
                "shared_class_attribute",
                Weight.SUSPECT,
                (home,),
            )


def not_overridden(run: Run) -> Iterator[Observation]:
    """An inherited method runs, and the object's own class has one of nearly that name."""
    classes = {x.name: x for x in run.program.statements if isinstance(x, ast.ClassDef)}
    called = {call.node for call in run.recording.calls}
    for call in run.recording.calls if run.outcome.result == "wrong" else ():
        own = classes.get(call.arguments["self"].type) if "self" in call.arguments else None
        methods = {x.name: x for x in own.body if isinstance(x, Function)} if own else {}
        if own is None or call.name in methods or not isinstance(call.node, Function):
            continue
        for name in close_names(call.name, methods)[:1]:
            # `set_name` is close to `get_name`, and is meant to differ.
            is_slip = name.lower().replace("_", "") == call.name.lower().replace("_", "")
            if methods[name] not in called:
                yield Observation(
                    methods[name],
                    f"Which class's `{call.name}` do you expect to run for an object of"
                    f" `{own.name}`?",
                    f"The method on {run.line(call.node)} runs, and the one on"
                    f" {run.line(methods[name])} does not.",
                    "How do their names differ?",
                    "A method replaces an inherited one only if it has exactly the same name."
                    f" Which method did you mean `{name}` to replace?",
                    "misnamed_member",
                    Weight.CERTAIN if is_slip else Weight.NOTABLE,
                )
