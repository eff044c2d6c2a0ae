"""How far the fast path is trusted with each test. It gives way where the runner differs."""

from collections.abc import Sequence
from dataclasses import replace

from repairer.core.deadline import NEVER, Deadline
from repairer.core.protocols import Runner
from repairer.core.suite import Case
from repairer.core.verdict import Trace, Verdict


class FastPath:
    def __init__(self, runner: Runner) -> None:
        self.deferred: set[Case] = set()  # the tests that are left to the suite's own runner
        self.is_slow: bool | None = None  # even the others take long. None until that is known
        self.runs_whole_tests = False  # and not calls lifted from them, which hide leaked state
        self.is_distrusted = False  # it passes what the runner fails, so each patch is confirmed
        self._runner = runner

    def screen(
        self,
        sources: Sequence[str],
        cases: Sequence[Case],
        patience: int | None = None,
        steps: int | None = None,
        deadline: Deadline = NEVER,
    ) -> list[Verdict]:
        cases = self._as_run(cases)
        return self._runner.screen(
            sources, cases, patience=patience, steps=steps, deadline=deadline
        )

    def trace(
        self,
        source: str,
        cases: Sequence[Case],
        watch: frozenset[int],
        steps: int,
        deadline: Deadline,
    ) -> tuple[Trace, ...]:
        cases = self._as_run(cases)
        return self._runner.trace(source, cases, watch=watch, steps=steps, deadline=deadline)

    def _as_run(self, cases: Sequence[Case]) -> Sequence[Case]:
        if not self.runs_whole_tests:
            return cases
        return [
            replace(c, kind="native", given=c.test_id) if c.kind == "call" and c.test_id else c
            for c in cases
        ]
