"""Judges as PrairieLearn's stock Python grader does, where the score decides and not an error."""

from __future__ import annotations

import copy
import io
import random
import sys
import unittest
from collections import namedtuple
from functools import wraps
from types import ModuleType
from typing import TYPE_CHECKING, Any

from ..cells import CELL_MARK, Cells
from ..forking import SetupFault
from ..outcomes import with_fields
from ..session import PASSED, Session, wrong
from .common import (
    fresh_globals,
    mismatch,
    read_plan,
    read_program,
    run_each,
    stand_in,
)
from .prairielearn_feedback import Feedback, GradingComplete, TestComplete

if TYPE_CHECKING:
    from collections.abc import Callable

    from ..outcomes import Outcome


class _NotRepeated(Exception):
    pass


def run(session: Session) -> None:
    plan, source = read_plan(session), read_program(session)
    sys.stdout = io.StringIO()

    class PLTestCase(unittest.TestCase):
        iter_num, total_iters, ipynb_key, include_plt = 0, 1, "#grade", False
        student_code_abs_path = session.scratch.filename

        @classmethod
        def setUpClass(cls) -> None:
            Feedback.test = cls
            _load(cls, session, plan, source)

        def setUp(self) -> None:
            self.points = 0.0
            Feedback.test = self

    stand_in("pl_unit_test", PLTestCase=PLTestCase)
    errors = {"GradingComplete": GradingComplete, "TestComplete": TestComplete}
    stand_in("code_feedback", Feedback=Feedback, **errors)
    marks = dict.fromkeys(("name", "points"), lambda _given: lambda test: test)
    stand_in(
        "pl_helpers",
        not_repeated=_not_repeated,
        print_student_code=lambda *_, **__: source,
        **marks,
    )
    session.start_loading()
    owner = _run_theirs(plan, "test", {"__name__": "test"})["Test"]
    tests = [f"test.py::{name}" for name in unittest.TestLoader().getTestCaseNames(owner)]
    try:
        owner.setUpClass()
    except SetupFault:
        raise
    except BaseException as error:
        session.failed_to_load("", error)
        tests.clear()
    run_each(session, tests, _Grader(session, owner).judge)


class _Grader:
    def __init__(self, session: Session, owner: Any) -> None:
        self._session, self._owner = session, owner
        self._ended: Outcome | None = None  # how a test ended the grading

    def judge(self, test: str) -> Outcome:
        """A search goes on past a test that ends the grading, to learn from the others."""
        if self._ended and not self._session.is_screening:
            return self._ended
        rounds = []
        for number in range(self._owner.total_iters):
            if self._owner.iter_num != number:
                self._owner.iter_num = number
                self._owner.setUpClass()
            try:
                rounds.append(self._run(self._owner(test.partition("::")[2])))
            except _NotRepeated:
                break
        score, outcome = min(rounds, key=lambda each: each[0])
        earned = sum(each[0] for each in rounds) / len(rounds)
        return PASSED if score >= 1 else with_fields(outcome, credit=earned)

    def _run(self, test: Any) -> tuple[float, Outcome]:
        Feedback.said, Feedback.values, Feedback.error = [], ("", ""), None
        ended = False
        try:
            test.setUp()
            getattr(test, test._testMethodName)()
            test.tearDown()
        except (GradingComplete, TestComplete) as end:
            ended = isinstance(end, GradingComplete)
        except AssertionError as error:
            Feedback.error = error
        except _NotRepeated:
            raise
        except Exception as error:
            Feedback.error, test.points = error, 0
        score = getattr(test, "points", None)
        if score is None:  # under a `setUp` of the question's own
            score = float(not ended and Feedback.error is None)
        message = " ".join(Feedback.said) or f"it scored {score:g} of 1"
        outcome = mismatch(message, *Feedback.values)
        if Feedback.error is not None:
            outcome = self._session.failure(Feedback.error)
        if ended:
            self._ended = outcome if score < 1 else wrong("an earlier test ended the grading")
        return score, outcome


def _not_repeated(test: Callable[[Any], None]) -> Callable[[Any], None]:
    @wraps(test)
    def once(self: Any) -> None:
        if self.iter_num:
            raise _NotRepeated
        test(self)

    return once


def _load(owner: Any, session: Session, plan: dict[str, Any], source: str) -> None:
    """Runs the set-up, the answer and the program, the last two from the same random seed."""
    owner.data = copy.deepcopy(plan["data"])
    given = {"test_iter_num": owner.iter_num, "data": copy.deepcopy(plan["data"])}
    setup, seed = _run_theirs(plan, "setup_code", given), random.getrandbits(32)
    shared = _listed(plan, "names_for_user")

    def variables() -> tuple[dict[str, Any], dict[str, Any]]:
        """Copies of those that the program is given, and all of them."""
        if callable(setup.get("repeated_setup")):
            setup["repeated_setup"]()
        own = {name: value for name, value in _plain(setup).items() if name != "__builtins__"}
        copies = copy.deepcopy({n: v for n, v in own.items() if shared is None or n in shared})
        random.seed(seed)
        if "numpy" in sys.modules or "numpy" in plan["ans"] + source:
            __import__("numpy").random.seed(seed)
        return copies, own

    copies, own = variables()
    answer = _plain(_run_theirs(plan, "ans", {**own, **copies}))
    owner.ref = _record({name: value for name, value in answer.items() if name[0] != "_"})
    names = fresh_globals(session, session.scratch.module)
    names.update(variables()[0], __name__="builtins")  # as under a bare `exec`
    exec(compile(plan["leading_code"], "<leading>", "exec", dont_inherit=True), names)
    _run_program(session, source, owner.ipynb_key, names)
    exec(compile(plan["trailing_code"], "<trailing>", "exec", dont_inherit=True), names)
    taken = _listed(plan, "names_from_user")
    if taken is None:
        taken = [name for name in {**answer, **names} if name[0] != "_"]
    owner.st = _record({name: names.get(name) for name in taken})


def _run_program(session: Session, source: str, key: str, names: dict[str, Any]) -> None:
    if not source.startswith(CELL_MARK):
        exec(session.compile(), names)
        return
    cells = Cells(source, session.scratch.filename, instrumented=session.is_screening)
    for part in cells.parts:
        if part.text.partition("\n")[2].lstrip().startswith(key):
            exec(cells.compile(part), names)


def _run_theirs(plan: dict[str, Any], part: str, names: dict[str, Any]) -> dict[str, Any]:
    try:
        exec(compile(plan[part], f"{part}.py", "exec", dont_inherit=True), names)
    except Exception as error:
        raise SetupFault(f"{part}.py: {type(error).__name__}: {error}") from None
    return names


def _listed(plan: dict[str, Any], key: str) -> list[str] | None:
    entries = plan["data"]["params"].get(key)
    return None if entries is None else [entry["name"] for entry in entries]


def _plain(names: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in names.items() if not isinstance(value, ModuleType)}


def _record(values: dict[str, Any]) -> Any:
    return namedtuple("values", values)(**values)
