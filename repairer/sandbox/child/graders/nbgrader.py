"""Judges as nbgrader does: the instructor's cells run in place of the student's copies of them."""

from __future__ import annotations

import contextlib
import io
from functools import partial
from typing import TYPE_CHECKING, Any

from ..outcomes import with_fields
from ..session import PASSED, Session, wrong
from .common import InOrder, compile_test, read_plan, read_program, run_each
from .notebooks import Kernel

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..outcomes import Outcome
    from .common import Step

_VALUE = "__value__"  # to which `repairer.suites.nbgrader` assigns a cell's last expression


def run(session: Session) -> None:
    cells, source = read_plan(session)["cells"], read_program(session)
    theirs = {cell[0]: cell for cell in cells if cell[1] != "solution"}

    def steps() -> Iterator[Step]:
        kernel = Kernel(session, source)
        parts = kernel.cells.parts
        order: list[Any] = [part.name if part.name in theirs else part for part in parts]
        if not any(part.name for part in parts):  # a script stands where the first answer would
            names = [cell[0] for cell in cells]
            first = next((i for i, cell in enumerate(cells) if cell[1] != "locked"), 0)
            order = [*names[:first], *parts, *(name for name in names[first:] if name in theirs)]
        for entry in order:
            if not isinstance(entry, str):
                yield "", partial(kernel.run, entry)
                continue
            _, _, code, tests = theirs[entry]
            yield "", partial(_run_locked, code, kernel.names)
            for test, text, points in tests:
                worth = points if test == tests[-1][0] else None
                yield test, partial(_judge, session, kernel, text, worth)
        for _, _, _, tests in cells:
            for test, _, _ in tests:
                yield test, lambda: wrong("this test's cell is missing from the notebook")

    order = [test for test, _ in steps() if test]
    session.start_loading()
    run_each(session, order, InOrder(session, steps).outcome)


def _run_locked(code: str, names: dict[str, Any]) -> None:
    with contextlib.suppress(Exception):
        exec(compile(code, "<cell>", "exec", dont_inherit=True), names)


def _judge(session: Session, kernel: Kernel, text: str, points: float | None) -> Outcome:
    """With `points`, this is the end of its cell, where a number is the score."""
    errors = io.StringIO()
    try:
        with contextlib.redirect_stderr(errors):
            exec(compile_test(text), kernel.names)
    except Exception as error:
        return kernel.explained(session.failure(error), text)
    if errors.getvalue():
        return wrong(f"it wrote to stderr: {errors.getvalue().strip()}")
    try:
        score = float(repr(kernel.names.pop(_VALUE, None)))
    except ValueError:
        return PASSED
    if not points or not 0 <= score < points:
        return PASSED
    return with_fields(
        kernel.explained(wrong(f"it scored {score:g} of {points:g}"), text), credit=score / points
    )
