"""Runs programs on a goal's cases by the fast path, and charges the meter for it."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace

from repairer.core.search import Lead, function_of
from repairer.core.suite import Case
from repairer.core.verdict import SKIPPED, Outcome, Trace, Verdict
from repairer.search.budget import Meter
from repairer.search.fast_path_trust import FastPath
from repairer.search.goal import Goal
from repairer.search.screening_cases import Run, failure_group

# Step limits. Many mutants loop for ever and each costs the whole limit, so it starts low.
HEAVY_STEPS = 100_000  # a test that needs more is left to the suite's own runner
_MOST_STEPS = 400_000
_USUAL_STEPS = 3_000
_FEWEST_STEPS = 500
_STEP_MARGIN = 4  # a right program may need this many times the steps of another

_SCORED_TESTS = 14
_SCORED_NATIVE_TESTS = 48  # a class has more parts for them to cover
_SCORED_GENERATED = 8
_SAMPLED = 100
_MOST_MISSES = 3
_FEWEST_GENERATED = 60
_MOST_GENERATED_STEPS = 150_000
_ALIKE = str.maketrans('F"', "T'")
_IMPORTED = re.compile(r"^\s*(?:from|import)\s+(\w+)", re.MULTILINE)
_HEAVY_LIBRARIES = frozenset(("numpy", "pandas", "scipy", "sympy", "matplotlib", "sklearn"))
_OPENS_A_FILE = re.compile(r"\bopen\((?!0)")
_WATCHED = re.compile(r"\b(print|return|input)\b")

# Work, as measured: see `Effort`.
_PER_REQUEST = 250
_PER_CANDIDATE = 45
_PER_CHARACTER = 0.2
_PER_CASE = {"call": 9, "stdin": 14, "native": 60}
_PER_FORK = 1200
_PER_LIBRARY_CASE = 200
_PER_FILE_CASE = 250  # its folder is laid out afresh
_PER_STEP = 0.08
_PER_RUNAWAY_STEP = 0.25  # numbers and output grow as it goes
_TRACING = 12


class Evaluator:
    def __init__(self, goal: Goal, fast_path: FastPath, meter: Meter) -> None:
        self.goal = goal
        self.meter = meter
        self.steps = _USUAL_STEPS
        self.further = list(goal.generated or goal.unlabelled)  # the cases beyond the tests
        self.scored = goal.tests[:_SCORED_TESTS]  # the cases on which leads are compared
        self._fast_path = fast_path
        self._deferred = fast_path.deferred
        self._open = frozenset(goal.unlabelled)
        self._sorts = {_sort_of(case, case.expected) for case in goal.tests}
        if any(case.kind == "stdin" and not case.expected.strip() for case in goal.tests):
            self._sorts |= {(None, "nothing"), (None, "something")}  # a grader strips the line
        self._typical_steps = 0.0
        self._library_work = 0
        self._light: set[Case] = set()  # tests that keep the usual limit when others raise it
        self._heavy: set[Case] = set()
        self._order = sorted([*goal.tests, *goal.settled], key=lambda case: case.kind == "native")
        self._telling: list[Case] = []  # the further cases that have caught a candidate
        self._passes: dict[int, bool] = {}  # the tests, by the hash of a program
        self._passes_under = (0, 0, 0)  # the limits that they hold for

    @property
    def is_slow(self) -> bool:
        return self.steps > _USUAL_STEPS

    @property
    def judges_all_code(self) -> bool:
        """Whether its cases are so many and so free that code which none needs is not needed."""
        tests = self.goal.tests
        is_plain = all(case.kind != "native" for case in tests)
        return bool(self.further) and is_plain and self.runs_every_test

    @property
    def runs_every_test(self) -> bool:
        return not self._deferred

    @property
    def tests(self) -> list[Case]:
        return self._screened([*self.goal.tests, *self.goal.settled])

    def _screened(self, cases: Sequence[Case]) -> list[Case]:
        return [c for c in cases if c not in self._deferred] if self._deferred else list(cases)

    def run(
        self,
        sources: Sequence[str],
        cases: Sequence[Case],
        patience: int | None = None,
        steps: int | None = None,
    ) -> list[Verdict]:
        """Light tests go first, so one heavy test does not make every endless loop dear."""
        light = [] if steps else [case for case in cases if case in self._light]
        if not light:
            return self._run(sources, cases, patience, steps or self.steps)
        rest = [case for case in cases if case not in self._light]
        found: list[dict[Case, Outcome]] = []
        by_patience: dict[int, list[int]] = {}
        for index, verdict in enumerate(self._run(sources, light, patience, _USUAL_STEPS)):
            found.append(dict(zip(light, verdict.outcomes, strict=True)))
            left = patience - sum(verdict.failures) if patience else len(rest)
            by_patience.setdefault(max(left, 0), []).append(index)
        for left, chosen in by_patience.items():
            verdicts = self._run([sources[i] for i in chosen if left], rest, left, self.steps)
            for index, verdict in zip(chosen, verdicts, strict=False):
                found[index].update(zip(rest, verdict.outcomes, strict=True))
        return [Verdict(tuple(row.get(case, SKIPPED) for case in cases)) for row in found]

    def _run(
        self, sources: Sequence[str], cases: Sequence[Case], patience: int | None, steps: int
    ) -> list[Verdict]:
        if not (sources and cases):
            return [Verdict(())] * len(sources)
        has_open = bool(self._open) and not self._open.isdisjoint(cases)
        verdicts = self._fast_path.screen(
            sources,
            cases,
            patience=None if has_open else patience,
            steps=steps,
            deadline=self.meter.deadline,
        )
        ran = [o for verdict in verdicts for o in verdict.outcomes if o.result != "skipped"]
        typical_steps = min(self._typical_steps, steps / _STEP_MARGIN**2)
        self.meter.charge(
            _PER_REQUEST
            + sum(_PER_CANDIDATE + _PER_CHARACTER * min(len(source), 3000) for source in sources)
            + (self._work_per_case(cases) + _PER_STEP * typical_steps) * len(ran)
            + _PER_FORK * sum(outcome.forked for outcome in ran)
            + _PER_RUNAWAY_STEP * steps * sum(o.result in ("timeout", "stopped") for o in ran)
        )
        if has_open:
            return [Verdict(tuple(map(self._judged, cases, v.outcomes))) for v in verdicts]
        return verdicts

    def _work_per_case(self, cases: Sequence[Case]) -> int:
        return max(_PER_CASE[cases[0].kind], _PER_CASE[cases[-1].kind]) + self._library_work

    def _judged(self, case: Case, outcome: Outcome) -> Outcome:
        """Where no answer is known, any answer of the tests' own sort will do."""
        if case not in self._open:
            return outcome
        if outcome.result in ("wrong", "passed"):
            plausible = _sort_of(case, outcome.actual) in self._sorts
            return outcome._replace(result="passed" if plausible else "wrong")
        # Where the tests themselves take long, a made-up input may well take too long.
        costly = outcome.failure is None or not outcome.failure.classes
        deep = outcome.failure is not None and "RecursionError" in outcome.failure.classes
        return Outcome("passed") if (self.is_slow and costly) or deep else outcome

    def trace(
        self, source: str, cases: Sequence[Case], watch: frozenset[int] = frozenset()
    ) -> tuple[Trace, ...]:
        if not cases:
            return ()
        traces = self._fast_path.trace(
            source, cases, watch=watch, steps=self.steps, deadline=self.meter.deadline
        )
        work = self._work_per_case(cases) * len(cases) + _PER_STEP * sum(t.steps for t in traces)
        forks = sum(trace.outcome.forked for trace in traces)
        self.meter.charge(4 * _PER_REQUEST + _TRACING * work + _PER_FORK * forks)
        if self._open.isdisjoint(cases):
            return traces
        runs = zip(cases, traces, strict=True)
        return tuple(replace(t, outcome=self._judged(case, t.outcome)) for case, t in runs)

    def lead(self, source: str, cases: Sequence[Case]) -> Lead:
        """A program with its coverage, and its values where it reads, prints or returns."""
        lines = enumerate(source.split("\n"), 1)
        watch = frozenset([0, *(number for number, line in lines if _WATCHED.search(line))])
        traces = self.trace(source, cases, watch)
        verdict = Verdict(tuple(trace.outcome for trace in traces))
        return Lead(source, tuple(cases), verdict, traces, self.goal.focus)

    def calibrate(self, source: str, trusted: bool = False) -> list[Case]:
        """Raises the step limit, if this program is slow but does finish, to let its kin finish.

        The limit falls where a `trusted` program shows that the task needs no more. Returns the
        cases that the program does not finish under any limit here.
        """
        imported = set(_IMPORTED.findall(source)) - sys.stdlib_module_names
        if imported & _HEAVY_LIBRARIES:
            self._library_work = _PER_LIBRARY_CASE
        elif _OPENS_A_FILE.search(source):
            self._library_work = _PER_FILE_CASE
        if trusted:
            self.steps = _FEWEST_STEPS
        endless = self._raise_limit(source, trusted)
        if self.is_slow:
            self._sort_tests(source)
        return endless

    def _raise_limit(self, source: str, trusted: bool) -> list[Case]:
        cases = self._screened(self.goal.tests + self.goal.generated[::10])
        while cases := self._timeouts(source, cases, self.steps // _STEP_MARGIN):
            endless = not trusted and self._timeouts(source, cases[:1], HEAVY_STEPS)
            if endless or self.steps == _MOST_STEPS:
                return cases
            self._typical_steps = self.steps / _STEP_MARGIN**2
            self.steps = min(self.steps * _STEP_MARGIN, _MOST_STEPS)
            # Slow programs get fewer generated cases, or checking one would take the whole budget.
            affordable = int(_MOST_GENERATED_STEPS / self._typical_steps)
            del self.further[max(_FEWEST_GENERATED, affordable) :]
        return []

    def _sort_tests(self, source: str) -> None:
        """A test is light if some program passes it in few steps, and none needs many to."""
        tests = [case for case in self._screened(self.goal.tests) if case not in self._heavy]
        [verdict] = self.run([source], tests, steps=_USUAL_STEPS // _STEP_MARGIN)
        runs = list(zip(tests, verdict.outcomes, strict=True))
        long = [case for case, outcome in runs if outcome.result in ("timeout", "stopped")]
        self._heavy.update(set(long).difference(self._timeouts(source, long, self.steps)))
        self._light.update(case for case, outcome in runs if outcome.passed)
        self._light -= self._heavy

    def _timeouts(self, source: str, cases: Sequence[Case], steps: int) -> list[Case]:
        [verdict] = self.run([source], cases, steps=steps)
        runs = zip(cases, verdict.outcomes, strict=True)
        return [case for case, outcome in runs if outcome.result in ("timeout", "stopped")]

    def choose_scored(self, source: str) -> None:
        """Fixes the cases on which leads are compared: some that `source` fails, some it passes."""
        tests, sample = self._screened(self.goal.tests), self.goal.generated[:40]
        [on_tests], [on_sample] = self.run([source], tests), self.run([source], sample)
        is_quick = not any(outcome.forked for outcome in on_tests.outcomes)
        is_native = any(case.kind == "native" for case in tests)
        most = _SCORED_NATIVE_TESTS if is_native and is_quick else _SCORED_TESTS
        self.scored = _mixed(tests, on_tests, most) + _mixed(sample, on_sample, _SCORED_GENERATED)

    def passing_tests(self, sources: Sequence[str]) -> list[str]:
        if self._passes_under != (limits := (self.steps, len(self._deferred), len(self._heavy))):
            self._passes, self._passes_under = {}, limits
        known = self._passes
        if new := [source for source in sources if hash(source) not in known]:
            passing = set(self._passing(new, self._order))
            known.update((hash(source), source in passing) for source in new)
        return [source for source in sources if known[hash(source)]]

    def passing_known(self, sources: Sequence[str]) -> list[str]:
        """Those that pass the tests, and the further cases that have ever caught anything."""
        return self._passing(self.passing_tests(sources), self._telling)

    def telling_misses(self, sources: Sequence[str]) -> dict[str, int]:
        """How many of the cases that have ever caught anything each program fails."""
        verdicts = self.run(sources, self._telling, patience=_MOST_MISSES)
        return {s: sum(verdict.failures) for s, verdict in zip(sources, verdicts, strict=True)}

    def _passing(self, sources: Sequence[str], order: list[Case]) -> list[str]:
        """The case that fails the most candidates moves to the front, to be run first next time."""
        cases = self._screened(order)
        verdicts = self.run(sources, cases, patience=1)
        firsts = [_first_failed(verdict) for verdict in verdicts if not verdict.passed]
        if firsts:
            hardest = cases[max(sorted(set(firsts)), key=firsts.count)]
            order.insert(0, order.pop(order.index(hardest)))
        return [source for source, verdict in zip(sources, verdicts, strict=True) if verdict.passed]

    def first_failure(self, source: str, cases: Sequence[Case], steps: int = 0) -> Run | None:
        [verdict] = self.run([source], cases, patience=1, steps=steps)
        index = _first_failed(verdict)
        return None if verdict.passed else (cases[index], verdict.outcomes[index])

    def objection(self, source: str) -> Run | None:
        """A further case that the program fails."""
        found = self._failure(source, self._telling) or self._failure(source, self.further)
        if found and found[0] not in self._telling:
            self._telling.insert(0, found[0])
        return found

    def fails_doubtful(self, source: str) -> bool:
        return self.first_failure(source, self.goal.doubtful[:_SAMPLED]) is not None

    def _failure(self, source: str, cases: Sequence[Case]) -> Run | None:
        """Merely being slow on one is no failure."""
        found = self.first_failure(source, cases)
        if found and found[1].result == "timeout":
            return self.first_failure(source, cases, min(self.steps * _STEP_MARGIN**3, _MOST_STEPS))
        return found

    def share_failed(self, source: str) -> float:
        """Of a sample of the further cases. It tells a nearly right program from a lucky one."""
        sample = self.further[:_SAMPLED]
        return sum(self.run([source], sample)[0].failures) / len(sample) if sample else 0.0

    def behaves_alike(self, source: str, passing: str) -> bool:
        """Whether the further cases cannot tell a program from one that passes."""
        if self.goal.generated:
            return self.objection(source) is None and (
                not self.fails_doubtful(source) or self.fails_doubtful(passing)
            )
        first, second = self.run([source, passing], self.further)
        return [o[:2] for o in first.outcomes] == [o[:2] for o in second.outcomes]


def _first_failed(verdict: Verdict) -> int:
    """A test that needs a fork runs last, so it may be skipped ahead of the one that failed."""
    results = enumerate(outcome.result for outcome in verdict.outcomes)
    return next((index for index, result in results if result not in ("passed", "skipped")), 0)


def _mixed(cases: Sequence[Case], verdict: Verdict, most: int) -> tuple[Case, ...]:
    """Up to `most` of the cases, in order: half of them failing, in every way that any does."""
    runs = list(zip(cases, verdict.outcomes, strict=True))
    failing = [run for run in runs if not run[1].passed]
    firsts = {failure_group(*run): run[0] for run in reversed(failing)}
    failed = list(dict.fromkeys([*reversed(firsts.values()), *(case for case, _ in failing)]))
    passed = [case for case, outcome in runs if outcome.passed]
    failed = failed[: max(most // 2, most - len(passed))]
    chosen = {*failed, *passed[: most - len(failed)]}
    return tuple(case for case in cases if case in chosen)


def _sort_of(case: Case, answer: str) -> tuple[str | None, str]:
    """Nothing, a truth value, a number, or whatever a bracket or a quote opens."""
    if case.kind == "stdin":  # an empty line is an answer too, as for a list with no items
        return None, "something" if answer else "nothing"
    answer = answer.strip()
    sort = "number" if answer[-1:].isdigit() else answer[:1].translate(_ALIKE)
    return function_of(case), sort
