"""The `Runner` that the engine uses."""

import json
import re
import time
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

from repairer.core.deadline import NEVER, Deadline
from repairer.core.errors import InputError, OutOfTime, SandboxError
from repairer.core.suite import Case, Suite
from repairer.core.verdict import SKIPPED, Failure, Outcome, Snapshot, Trace, Verdict
from repairer.sandbox.chance import draws_at_random, sees_hash_order
from repairer.sandbox.child import outcomes
from repairer.sandbox.child.any_program import ANY_PROGRAM
from repairer.sandbox.child.naming import LISTING, MAYBE_SET_UP
from repairer.sandbox.child.outcomes import NEEDS_FORK
from repairer.sandbox.child.skipping import EXCUSED
from repairer.sandbox.isolation import Isolation
from repairer.sandbox.workers import Files, Request, Row, WireCase, Workers

# Enough to say what went wrong in a call, where the suite's own runner has the verdict.
_DETAIL_STEPS = 200_000
_CALLED_DIRECTLY = ("pytest", "unittest")
# A test's own work takes no steps. It gets this long, and a multiple of the most yet seen.
_TEST_SECONDS, _TEST_MARGIN = 0.05, 3

# A program that passes half of the time gets through these once in a thousand tries.
_RANDOM_SEEDS = 9
# Each costs a Python of its own. By whether that starts quickly, then by whether all has passed:
# a program that fails anyway is tried again only to say that its results vary.
_HASH_SEEDS = {True: {True: 7, False: 3}, False: {True: 4, False: 0}}
_SECONDS_FOR_SEEDS = 10.0  # a slow suite gets fewer
_TEXT = re.compile(r"""["']|None|str|chr|input|class """)


class _Seeds(NamedTuple):
    hash: int = 0
    random: int = 0


_USUAL = _Seeds()


class Listing(NamedTuple):
    """What the suite's own runner finds."""

    tests: dict[str, bool]  # by id, in its order: whether each is hidden
    uncounted: frozenset[str]  # those that the instructor skips, or expects to fail
    broken: dict[str, Outcome]  # by id: the files and classes that did not load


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
        self.test_seconds = 0.0  # the most that a test has been seen to take in its own code
        self._has_started = False  # whether the tests have loaded with the reference
        self._workers = Workers(suite, python)
        self._reseeded: dict[int, Workers] = {}  # by hash seed
        if require_isolation and (lacking := self.isolation.lacking):
            self.close()
            raise SandboxError(lacking)

    def __enter__(self) -> "Sandbox":
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def close(self) -> None:
        for workers in (self._workers, *self._reseeded.values()):
            workers.close()
        self._reseeded.clear()

    def adopt(self, suite: Suite) -> bool:
        """Serves this suite from now on, if it can do so without starting again."""
        if not all(workers.adopt(suite) for workers in (self._workers, *self._reseeded.values())):
            return False
        self.suite = suite
        return True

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
        verdict = self._judge(source, _USUAL, deadline)
        if all(outcome.actual == EXCUSED[1] for outcome in verdict.outcomes):
            unrun = Outcome("wrong", failure=Failure(("AssertionError",), "every test was skipped"))
            return Verdict((unrun,) * len(verdict.outcomes))
        if any(outcome.result == "timeout" for outcome in verdict.outcomes):
            return verdict
        try:
            return self._under_other_seeds(source, verdict, deadline)
        except OutOfTime:  # as for a slow suite, the seeds tried so far have to do
            return verdict

    def _under_other_seeds(self, source: str, verdict: Verdict, deadline: Deadline) -> Verdict:
        """A test has passed only if it passes under every seed that the program could depend on."""
        trials = self._seeds_to_try(source, verdict)
        if not trials:
            return verdict
        cases = self.suite.cases
        # A trial that starts after half of the time left might not end in it.
        give_up = time.monotonic() + min(_SECONDS_FOR_SEEDS, deadline.seconds_left / 2)

        def screened(seeds: _Seeds) -> Verdict:
            [row] = self._run_in_order([source], cases, None, None, None, deadline, seeds)
            return Verdict(tuple(map(_outcome, row)))

        can_screen = screened(_USUAL).failures == verdict.failures
        for cause, seeds in trials:
            other = screened(seeds) if can_screen else self._judge(source, seeds, deadline)
            if other.failures != verdict.failures:
                pairs = zip(verdict.outcomes, other.outcomes, strict=True)
                return Verdict(tuple(_worse(first, second, cause) for first, second in pairs))
            if time.monotonic() > give_up:
                break
        return verdict

    def _seeds_to_try(self, source: str, verdict: Verdict) -> list[tuple[str, _Seeds]]:
        helpers = [data.decode("latin-1") for path, data in self.helpers if path.endswith(".py")]
        tests = (data.decode("latin-1") for path, data in self.suite.files if path.endswith(".py"))
        trials = []
        if draws_at_random("\n".join([source, *helpers]), "\n".join(tests)):
            trials += [("random numbers", _Seeds(random=n + 1)) for n in range(_RANDOM_SEEDS)]
        # Numbers hash alike under every seed.
        has_text = any(case.kind != "call" for case in self.suite.cases) or _TEXT.search(
            "".join([source, *helpers, *(case.given for case in self.suite.cases)])
        )
        if has_text and any(map(sees_hash_order, [source, *helpers])):
            count = _HASH_SEEDS[self._workers.are_light][verdict.passed]
            trials += [("the order of a set", _Seeds(hash=n + 1)) for n in range(count)]
        return trials

    def _judge(self, source: str, seeds: _Seeds, deadline: Deadline) -> Verdict:
        cases = self.suite.cases
        # Several calls may have been lifted from one test, which runs once.
        tests = [
            ("native", case.test_id, "", "") if case.test_id else self._wire(case) for case in cases
        ]
        distinct = list(dict.fromkeys(tests))
        request = Request("runner", [(source, len(cases) + 1)], distinct, is_screening=False)
        [row] = self._run(request, deadline, seeds)
        self._refuse_if_unable_to_start(row, deadline)
        taken = (raw[5].get("test_seconds", 0.0) for raw in row if raw[5:])
        self.test_seconds = max([self.test_seconds, *taken])
        judged = dict(zip(distinct, map(_outcome, row), strict=True))
        found = [judged[test] for test in tests]
        lifted = [index for index, case in enumerate(cases) if case.test_id]
        calls = [cases[index] for index in lifted]
        if not calls:
            return Verdict(tuple(found))
        [row] = self._run_in_order([source], calls, None, _DETAIL_STEPS, None, deadline, seeds)
        details = Verdict(tuple(map(_outcome, row)))
        explained = {
            case.test_id
            for case, detail in zip(calls, details[0], strict=True)
            if not detail.passed
        }
        for index, detail in zip(lifted, details.outcomes, strict=True):
            found[index] = _reconcile(found[index], detail, cases[index].test_id in explained)
        return Verdict(tuple(found))

    def _refuse_if_unable_to_start(self, row: Row, deadline: Deadline) -> None:
        """Tests that fail to load in the same way whatever the program are nobody's failure."""
        suspects = [_outcome(raw).failure for raw in row if raw[5:] and MAYBE_SET_UP in raw[5]]
        if not suspects or self._has_started or self.suite.format not in _CALLED_DIRECTLY:
            return
        for name, outcome in self.list_tests(ANY_PROGRAM, deadline).broken.items():
            if outcome.failure and outcome.failure in suspects:
                said = outcome.failure.message.strip().partition("\n")[0]
                cause = ": ".join(filter(None, [*outcome.failure.classes[:1], said]))
                where = f", at `{outcome.statement.splitlines()[0]}`" if outcome.statement else ""
                place = name or self.suite.files[0][0]
                raise InputError(f"{place}: the tests cannot start: {cause}{where}")

    def list_tests(self, program: str, deadline: Deadline) -> Listing:
        request = Request("runner", [(program, 1)], [(LISTING, "", "", "")], is_screening=False)
        [[raw]] = self._run(request, deadline)
        if raw[0] != "passed":
            return Listing({}, frozenset(), {"": _outcome(raw)})
        found = json.loads(raw[1])
        broken = {name: _outcome(cause) for name, cause in found["broken"].items()}
        self._has_started |= program != ANY_PROGRAM and not broken
        return Listing(found["tests"], frozenset(found["uncounted"]), broken)

    def _run_in_order(
        self,
        sources: Sequence[str],
        cases: Sequence[Case],
        patience: int | None,
        steps: int | None,
        watch: list[int] | None,
        deadline: Deadline,
        seeds: _Seeds = _USUAL,
    ) -> list[Row]:
        """Each kind of case goes to its own worker, with one patience across them all.

        Tests that need a fork come last, as most candidates have failed before then.
        """
        rows: list[Row] = [[] for _ in sources]
        left = dict.fromkeys(range(len(sources)), patience or len(cases) + 1)
        wired = [self._wire(case) for case in cases]
        for native, group in groupby(wired, key=lambda case: case[0] == "native"):
            chosen = [index for index in left if left[index] > 0]
            attempts, part = [(sources[index], left[index]) for index in chosen], list(group)
            if native and self.suite.format not in _CALLED_DIRECTLY:
                answers = [[list(NEEDS_FORK)] * len(part) for _ in chosen]
            else:
                request = Request("native" if native else "fast", attempts, part, steps, watch)
                answers = self._run(request, deadline, seeds)
            is_whole = len(part) == len(cases) and not native
            if is_whole and all(row[0][0] != NEEDS_FORK[0] for row in answers):
                return answers
            for index, row in zip(chosen, answers, strict=True):
                rows[index] += row
                left[index] -= sum(raw[0] not in ("passed", NEEDS_FORK[0]) for raw in row)
        by_places: dict[tuple[int, ...], list[int]] = {}
        for index, row in enumerate(rows):
            places = tuple(place for place, raw in enumerate(row) if raw[0] == NEEDS_FORK[0])
            for place in places:
                row[place] = list(outcomes.SKIPPED)
            if places and left[index] > 0:
                by_places.setdefault(places, []).append(index)
        for places, chosen in by_places.items():
            attempts = [(sources[index], left[index]) for index in chosen]
            request = Request("runner", attempts, [wired[place] for place in places], steps, watch)
            for index, row in zip(chosen, self._run(request, deadline, seeds), strict=True):
                for place, raw in zip(places, row, strict=True):
                    rows[index][place] = list(outcomes.with_fields(tuple(raw), forked=True))
        return rows

    def _run(self, request: Request, deadline: Deadline, seeds: _Seeds = _USUAL) -> list[Row]:
        workers = self._workers
        if seeds.hash:  # a process keeps the hash seed that it started with
            if seeds.hash not in self._reseeded:
                self._reseeded[seeds.hash] = Workers(self.suite, self.python, seeds.hash)
            workers = self._reseeded[seeds.hash]
        workers.helpers = self.helpers
        allowed = _TEST_SECONDS + _TEST_MARGIN * self.test_seconds
        return workers.run(request._replace(seed=seeds.random, test_seconds=allowed), deadline)

    def _wire(self, case: Case) -> WireCase:
        rule = case.check if case.kind == "call" else case.comparison or self.suite.comparison
        return (case.kind, case.given, case.expected, rule)


def _outcome(raw: list[Any]) -> Outcome:
    failure = raw[2] and Failure(tuple(raw[2][0]), raw[2][1], tuple(raw[2][2]))
    if len(raw) < 6:
        return Outcome(raw[0], raw[1], failure, raw[3])
    fields = {name: value for name, value in raw[5].items() if name in Outcome._fields}
    return Outcome(raw[0], raw[1], failure, raw[3], **fields)


def _trace(raw: list[Any]) -> Trace:
    if len(raw) < 5 or raw[4] is None:
        return Trace(_outcome(raw))
    lines, last_line, steps, snapshots, recording = raw[4]
    taken = tuple(Snapshot(*snapshot) for snapshot in snapshots)
    return Trace(_outcome(raw), frozenset(lines), last_line, steps, taken, recording)


def _worse(first: Outcome, second: Outcome, cause: str) -> Outcome:
    if first.passed == second.passed:
        return first
    return (second if first.passed else first)._replace(varies=cause)


def _reconcile(judged: Outcome, detail: Outcome, explained: bool) -> Outcome:
    """The runner's verdict on a test, with what the fast path saw of one call in it."""
    if judged.credit or judged.actual == EXCUSED[1]:  # which only the runner knows
        return judged
    if detail.result == judged.result:
        return detail
    if judged.result == "wrong" and explained:  # the test stopped at another of its calls
        return detail
    return judged
