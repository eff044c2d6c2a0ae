"""The cases that a patch must pass, and running programs on them at a known cost."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from repairer.core.protocols import Runner
from repairer.core.search import Lead, function_of
from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Trace, Verdict
from repairer.search.budget import Meter

GENEROUS_STEPS = 400_000
_USUAL_STEPS = 3_000
_FEWEST_STEPS = 500
_STEP_MARGIN = 4
_SCORED_TESTS = 14
_SCORED_GENERATED = 8
_SAMPLED = 100
_MOST_MISSES = 3
_MOST_GENERATED_STEPS = 150_000
_ALIKE = str.maketrans('F"', "T'")
_IMPORTED = re.compile(r"^\s*(?:from|import)\s+(\w+)", re.MULTILINE)
_WATCHED = re.compile(r"\b(print|return|input)\b")

# Work, as measured: see `Effort`.
_PER_REQUEST = 250
_PER_CANDIDATE = 45
_PER_CHARACTER = 0.2
_PER_CASE = {"call": 9, "stdin": 14, "native": 1200}
_PER_LIBRARY_CASE = 200
_PER_STEP = 0.08
_PER_RUNAWAY_STEP = 0.25  # numbers and output grow as it goes
_TRACING = 12


@dataclass(frozen=True)
class Goal:
    """One function's cases, or all of them."""

    tests: tuple[Case, ...]  # the instructor's
    generated: tuple[Case, ...] = ()  # answered by the reference
    unlabelled: tuple[Case, ...] = ()  # no answer is known, but they should not crash
    settled: tuple[Case, ...] = ()  # other functions' cases, which must go on passing
    focus: str | None = None
    others: frozenset[str] = frozenset()  # the tested functions that are not in focus


class Exam:
    def __init__(self, goal: Goal, runner: Runner, meter: Meter) -> None:
        self.goal = goal
        self.meter = meter
        self.steps = _USUAL_STEPS
        self._runner = runner
        self._open = frozenset(goal.unlabelled)
        self._sorts = {_sort_of(case, case.expected) for case in goal.tests}
        self._typical_steps = 0.0
        self._library_work = 0
        self.further = list(goal.generated or goal.unlabelled)
        self._tests = sorted([*goal.tests, *goal.settled], key=lambda case: case.kind == "native")
        self._telling: list[Case] = []  # the further cases that have caught a candidate
        self.scored = goal.tests[:_SCORED_TESTS]

    @property
    def is_slow(self) -> bool:
        return self.steps > _USUAL_STEPS

    def run(
        self,
        sources: Sequence[str],
        cases: Sequence[Case],
        patience: int | None = None,
        steps: int | None = None,
    ) -> list[Verdict]:
        if not sources:
            return []
        steps = steps or self.steps
        has_open = bool(self._open) and not self._open.isdisjoint(cases)
        verdicts = self._runner.screen(
            sources,
            cases,
            patience=None if has_open else patience,
            steps=steps,
            deadline=self.meter.deadline,
        )
        results = [outcome.result for verdict in verdicts for outcome in verdict.outcomes]
        typical_steps = min(self._typical_steps, steps / _STEP_MARGIN**2)
        per_case = self._work_per_case(cases) + _PER_STEP * typical_steps
        self.meter.charge(
            _PER_REQUEST
            + sum(_PER_CANDIDATE + _PER_CHARACTER * min(len(source), 3000) for source in sources)
            + per_case * (len(results) - results.count("skipped"))
            + _PER_RUNAWAY_STEP * steps * (results.count("timeout") + results.count("stopped"))
        )
        if has_open:
            return [Verdict(tuple(map(self._judged, cases, v.outcomes))) for v in verdicts]
        return verdicts

    def _work_per_case(self, cases: Sequence[Case]) -> int:
        return (
            max((_PER_CASE[case.kind] for case in (*cases[:1], *cases[-1:])), default=0)
            + self._library_work
        )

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
        traces = self._runner.trace(
            source, cases, watch=watch, steps=self.steps, deadline=self.meter.deadline
        )
        per_case = self._work_per_case(cases)
        steps = sum(trace.steps for trace in traces)
        self.meter.charge(4 * _PER_REQUEST + _TRACING * (per_case * len(cases) + _PER_STEP * steps))
        if self._open.isdisjoint(cases):
            return traces
        return tuple(
            Trace(self._judged(case, t.outcome), t.lines, t.last_line, t.steps, t.snapshots)
            for case, t in zip(cases, traces, strict=True)
        )

    def lead(self, source: str, cases: Sequence[Case]) -> Lead:
        """A program with the evidence that proposers work from."""
        lines = enumerate(source.split("\n"), 1)
        watch = frozenset([0, *(number for number, line in lines if _WATCHED.search(line))])
        traces = self.trace(source, cases, watch)
        verdict = Verdict(tuple(trace.outcome for trace in traces))
        return Lead(source, tuple(cases), verdict, traces, self.goal.focus)

    def calibrate(self, source: str, trusted: bool = False) -> None:
        """Raises the step limit, if this program is slow but does finish, to let its kin finish.

        The limit starts low where a `trusted` program shows that the task needs no more, since
        many mutants loop for ever and each costs the whole limit.
        """
        if not sys.stdlib_module_names.issuperset(_IMPORTED.findall(source)):
            self._library_work = _PER_LIBRARY_CASE
        if trusted:
            self.steps = _FEWEST_STEPS
        cases = self.goal.tests + self.goal.generated[::10]
        while self.steps < GENEROUS_STEPS:
            tight = self.steps // _STEP_MARGIN
            [verdict] = self.run([source], cases, steps=tight)
            runs = zip(cases, verdict.outcomes, strict=True)
            cases = tuple(case for case, outcome in runs if outcome.result == "timeout")
            if not cases:
                return
            [patient] = self.run([source], cases[:1], steps=GENEROUS_STEPS // 4)
            if patient.outcomes[0].result in ("timeout", "stopped") and not trusted:
                return
            self.steps = min(self.steps * _STEP_MARGIN, GENEROUS_STEPS)
            self._typical_steps = tight / _STEP_MARGIN
            self._thin_out()

    def _thin_out(self) -> None:
        """Slow programs get fewer generated cases, or checking one would take the whole budget."""
        del self.further[max(60, int(_MOST_GENERATED_STEPS / self._typical_steps)) :]

    def choose_scored(self, source: str) -> None:
        """Fixes the cases on which leads are compared: some that `source` fails, some it passes."""
        tests = _mixed(self.goal.tests, self.run([source], self.goal.tests)[0], _SCORED_TESTS)
        sample = self.goal.generated[:40]
        generated = (
            _mixed(sample, self.run([source], sample)[0], _SCORED_GENERATED) if sample else ()
        )
        self.scored = tests + generated

    def passing_tests(self, sources: Sequence[str], steps: int | None = None) -> list[str]:
        return self._passing(sources, self._tests, steps)

    def passing_known(self, sources: Sequence[str]) -> list[str]:
        """Those that pass the tests, and the further cases that have ever caught anything."""
        return self.passing_telling(self.passing_tests(sources))

    def passing_telling(self, sources: Sequence[str]) -> list[str]:
        return self._passing(sources, self._telling, None) if self._telling else list(sources)

    def telling_misses(self, sources: Sequence[str]) -> dict[str, int]:
        """How many of the cases that have ever caught anything each program fails."""
        if not self._telling:
            return dict.fromkeys(sources, 0)
        verdicts = self.run(sources, self._telling, patience=_MOST_MISSES)
        results = ([outcome.result for outcome in verdict.outcomes] for verdict in verdicts)
        misses = (len(row) - row.count("passed") for row in results)
        return dict(zip(sources, misses, strict=True))

    def _passing(self, sources: Sequence[str], cases: list[Case], steps: int | None) -> list[str]:
        """The case that fails the most candidates moves to the front, to be run first next time."""
        verdicts = self.run(sources, cases, patience=1, steps=steps)
        firsts = [verdict.failures.index(True) for verdict in verdicts if not verdict.passed]
        if firsts:
            cases.insert(0, cases.pop(max(sorted(set(firsts)), key=firsts.count)))
        return [source for source, verdict in zip(sources, verdicts, strict=True) if verdict.passed]

    def share_failed(self, source: str) -> float:
        """Of a sample of the further cases. It tells a nearly right program from a lucky one."""
        sample = self.further[:_SAMPLED]
        return sum(self.run([source], sample)[0].failures) / len(sample) if sample else 0.0

    def behaves_alike(self, source: str, passing: str) -> bool:
        """Whether the further cases can tell a program from one that passes."""
        if self.goal.generated:
            return self.objection(source) is None
        first, second = self.run([source, passing], self.further)
        return [o[:2] for o in first.outcomes] == [o[:2] for o in second.outcomes]

    def objection(self, source: str) -> tuple[Case, Outcome] | None:
        """A further case that the program fails. Merely being slow on one is no objection."""
        for cases in (self._telling, self.further):
            [verdict] = self.run([source], cases, patience=1) if cases else [Verdict(())]
            if (
                not verdict.passed
                and verdict.outcomes[verdict.failures.index(True)].result == "timeout"
            ):
                steps = min(self.steps * _STEP_MARGIN**3, GENEROUS_STEPS)
                [verdict] = self.run([source], cases, patience=1, steps=steps)
            if not verdict.passed:
                index = verdict.failures.index(True)
                case = cases[index]
                if case not in self._telling:
                    self._telling.insert(0, case)
                return case, verdict.outcomes[index]
        return None


def _mixed(cases: Sequence[Case], verdict: Verdict, most: int) -> tuple[Case, ...]:
    """Up to `most` of the cases, in order, half of them failing where there are that many."""
    failed = [case for case, failure in zip(cases, verdict.failures, strict=True) if failure]
    passed = [case for case, failure in zip(cases, verdict.failures, strict=True) if not failure]
    failed = failed[: max(most // 2, most - len(passed))]
    chosen = {*failed, *passed[: most - len(failed)]}
    return tuple(case for case in cases if case in chosen)


def _sort_of(case: Case, answer: str) -> tuple[str | None, str]:
    """Nothing, a truth value, a number, or whatever a bracket or a quote opens."""
    answer = answer.strip()
    if case.kind == "stdin":
        return None, "something" if answer else "nothing"
    sort = "number" if answer[-1:].isdigit() else answer[:1].translate(_ALIKE)
    return function_of(case), sort
