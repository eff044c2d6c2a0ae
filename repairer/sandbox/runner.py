"""The `Runner` that the engine uses."""

import json
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from repairer.core.deadline import NEVER, Deadline
from repairer.core.errors import SandboxError
from repairer.core.suite import Case, Suite
from repairer.core.verdict import SKIPPED, Failure, Outcome, Snapshot, Trace, Verdict
from repairer.sandbox.child.naming import LISTING
from repairer.sandbox.isolation import Isolation
from repairer.sandbox.workers import Files, Request, Role, Row, Workers

# Enough to say what went wrong in a call, where the suite's own runner has the verdict.
_DETAIL_STEPS = 200_000


class Sandbox:
    """Runs programs for one suite. It starts in the background as soon as it is made."""

    def __init__(
        self,
        suite: Suite,
        *,
        python: str | None = None,
        require_isolation: bool = False,
        helpers: Files = (),
    ) -> None:
        self.suite = suite
        self.python = python
        self.helpers = helpers  # the student's other files; may change between submissions
        self._workers = Workers(suite, python)
        if require_isolation and (lacking := self.isolation.lacking):
            self.close()
            raise SandboxError(lacking)

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._workers.close()

    @property
    def isolation(self) -> Isolation:
        return self._workers.isolation()

    def screen(
        self,
        sources: Sequence[str],
        cases: Sequence[Case],
        *,
        patience: int | None = None,
        steps: int | None = None,
        deadline: Deadline = NEVER,
    ) -> list[Verdict]:
        rows = self._run_in_order(sources, cases, patience, steps, None, deadline)
        skipped = (SKIPPED,) * len(cases)
        return [Verdict((*map(_outcome, row), *skipped[len(row) :])) for row in rows]

    def trace(
        self,
        source: str,
        cases: Sequence[Case],
        *,
        watch: frozenset[int] = frozenset(),
        steps: int | None = None,
        deadline: Deadline = NEVER,
    ) -> tuple[Trace, ...]:
        [row] = self._run_in_order([source], cases, None, steps, sorted(watch), deadline)
        return tuple(map(_trace, row))

    def confirm(self, source: str, *, deadline: Deadline = NEVER) -> Verdict:
        cases = self.suite.cases
        # Several calls may have been lifted from one test, which runs once.
        tests = [
            (case.kind, case.test_id, "", "") if case.test_id else self._wire(case)
            for case in cases
        ]
        distinct = list(dict.fromkeys(tests))
        [row] = self._run(Request("confirm", [(source, len(cases) + 1)], distinct), deadline)
        judged = dict(zip(distinct, map(_outcome, row), strict=True))
        found = [judged[test] for test in tests]
        lifted = [index for index, case in enumerate(cases) if case.kind == "call" and case.test_id]
        calls = [cases[index] for index in lifted]
        [details] = self.screen([source], calls, steps=_DETAIL_STEPS, deadline=deadline)
        explained = {
            case.test_id
            for case, detail in zip(calls, details[0], strict=True)
            if not detail.passed
        }
        for index, detail in zip(lifted, details.outcomes, strict=True):
            found[index] = _reconcile(found[index], detail, cases[index].test_id in explained)
        return Verdict(tuple(found))

    def list_tests(self, program: str, deadline: Deadline) -> tuple[dict[str, bool], list[str]]:
        """The runner's tests and whether each is hidden, and the files that did not load."""
        [[raw]] = self._run(Request("confirm", [(program, 1)], [(LISTING, "", "", "")]), deadline)
        if raw[0] != "passed":
            return {}, [""]
        listing = json.loads(raw[1])
        return listing["tests"], listing["broken"]

    def _run_in_order(
        self,
        sources: Sequence[str],
        cases: Sequence[Case],
        patience: int | None,
        steps: int | None,
        watch: list[int] | None,
        deadline: Deadline,
    ) -> list[Row]:
        """Native cases go to one worker and the rest to another, with one patience across both."""
        rows: list[Row] = [[] for _ in sources]
        left = dict.fromkeys(range(len(sources)), patience or len(cases) + 1)
        for native, group in groupby(cases, key=lambda case: case.kind == "native"):
            role: Role = "native" if native else "fast"
            wired = [self._wire(case) for case in group]
            attempts = [(sources[index], allowed) for index, allowed in left.items()]
            answers = self._run(Request(role, attempts, wired, steps, watch), deadline)
            if len(wired) == len(cases):
                return answers
            for index, row in zip(list(left), answers, strict=True):
                rows[index] += row
                left[index] -= sum(raw[0] != "passed" for raw in row)
                if left[index] <= 0:
                    del left[index]
        return rows

    def _run(self, request: Request, deadline: Deadline) -> list[Row]:
        self._workers.helpers = self.helpers
        if self.suite.format == "pytest":
            self._workers.warm_up("confirm", deadline)  # pytest starts while we search
        return self._workers.run(request, deadline)

    def _wire(self, case: Case) -> tuple[str, str, str, str]:
        rule = case.check if case.kind == "call" else case.comparison or self.suite.comparison
        return (case.kind, case.given, case.expected, rule)


def _outcome(raw: list[Any]) -> Outcome:
    if raw[2] is None:
        return Outcome(*raw[:4])
    failure = Failure(tuple(raw[2][0]), raw[2][1], tuple(raw[2][2]))
    return Outcome(raw[0], raw[1], failure, raw[3])


def _trace(raw: list[Any]) -> Trace:
    if len(raw) < 5:
        return Trace(_outcome(raw))
    lines, last_line, steps, snapshots = raw[4]
    taken = tuple(Snapshot(*snapshot) for snapshot in snapshots)
    return Trace(_outcome(raw), frozenset(lines), last_line, steps, taken)


def _reconcile(judged: Outcome, detail: Outcome, explained: bool) -> Outcome:
    """The runner's verdict on a test, with what the fast path saw of one call in it."""
    if detail.result == judged.result:
        return detail
    if judged.result == "wrong" and explained:  # the test stopped at another of its calls
        return detail
    return judged
