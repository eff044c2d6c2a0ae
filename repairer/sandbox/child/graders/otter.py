"""Judges as otter does: each question at its last `grader.check`, or else at the notebook's end."""

from __future__ import annotations

import inspect
import random
import sys
from functools import partial
from typing import TYPE_CHECKING, Any

from ..doctest_runner import Transcript
from ..session import PASSED, Session
from .common import InOrder, compile_test, read_plan, read_program, run_each, stand_in
from .notebooks import Kernel

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from ..cells import Part
    from ..outcomes import Outcome
    from .common import Step


def run(session: Session) -> None:
    plan, source = read_plan(session), read_program(session)
    wanted = {case.given for case in session.cases.values()}
    tests = [test for test in plan["tests"] if test[0] in wanted]

    def steps() -> Iterator[Step]:
        kernel = Kernel(session, source)
        parts = kernel.cells.parts
        last = {part.check: part for part in parts}
        for part in parts:
            yield "", partial(_run_seeded, kernel, part, plan)
            for test, question, *code in tests:
                if last.get(question) is part:
                    yield test, partial(_judge, session, kernel, part, *code)
        for test, _, *code in tests:
            yield test, partial(_judge, session, kernel, None, *code)

    order = [test for test, _ in steps() if test]
    session.start_loading()
    run_each(session, order, InOrder(session, steps).outcome)


def _run_seeded(kernel: Kernel, part: Part, plan: dict[str, Any]) -> None:
    starts_cell = not any(p.cell == part.cell and p.line < part.line for p in kernel.cells.parts)
    if plan["seed"] is not None and starts_cell:
        if plan["variable"]:
            kernel.names[plan["variable"]] = plan["seed"]
        else:
            random.seed(plan["seed"])
            if any("numpy" in each.text for each in kernel.cells.parts):
                __import__("numpy").random.seed(plan["seed"])
    kernel.run(part)


def _judge(
    session: Session, kernel: Kernel, after: Part | None, code: str, function: str
) -> Outcome | None:
    if after is not None and kernel.cells.has_failed(after):
        return None  # its cell never reached the check
    if not function:
        outcome = Transcript(session, [["test", code]], kernel.names).tests()["test"]()
        return kernel.explained(outcome, code)
    wanted: list[str] = []
    try:
        test, names = _function(code, function), kernel.names
        wanted = list(inspect.signature(test).parameters)
        test(**{name: names if name == "env" else names.get(name) for name in wanted})
    except Exception as error:
        return kernel.explained(session.failure(error), " ".join(wanted))
    return PASSED


def _function(code: str, name: str) -> Callable[..., None]:
    """Otter's `test_case` only holds a function, so it is supplied here and otter is not needed."""
    members = {"test_case": lambda *_, **__: lambda function: function}
    sys.modules.setdefault("otter", stand_in("otter.test_files", **members))
    names: dict[str, Any] = {}
    exec(compile_test(code), names)
    return names[name]  # type: ignore[no-any-return]
