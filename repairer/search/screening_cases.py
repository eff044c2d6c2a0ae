"""The few cases that sort out a batch of edits, so that only the best of it meets them all."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from repairer.core.search import Lead
from repairer.core.suite import Case
from repairer.core.verdict import Outcome

_SHORT_RUN = 300  # steps
_HEADROOM = 10
_MOST_FAILING = 8  # a dozen likely edits on these cost a tenth of listing the edits
_MOST_FAILURE_GROUPS = 6  # each is run on every edit, and few programs have more separate bugs

Run = tuple[Case, Outcome]


class Probes(NamedTuple):
    runs: list[Run]  # the failing ones first, each with the lead's own outcome
    wide: list[Run]  # for a likely edit, which may mend a bug that those few do not meet
    steps: int | None = None  # a lower limit than usual


def failure_group(case: Case, outcome: Outcome) -> tuple[object, ...]:
    """Tests that crash at one place, or that are rows of one table, mostly share a bug."""
    if outcome.failure and outcome.failure.line:
        return outcome.failure.classes[:1], outcome.failure.line
    return (case.given.partition("[")[0].partition("(")[0] if case.kind != "stdin" else "",)


def choose_probes(lead: Lead, outcomes: Sequence[Outcome], is_slow: bool) -> Probes:
    """Where runs are long, so is each endless loop. Short cases allow a low limit on both."""
    runs = list(zip(lead.cases, outcomes, strict=True))
    if not is_slow:
        return Probes(_varied(runs), _widened(runs))
    steps = {case: trace.steps for case, trace in zip(lead.cases, lead.traces, strict=True)}
    runs.sort(key=lambda run: (steps[run[0]] // _SHORT_RUN, len(run[0].given)))
    short = [run for run in runs if steps[run[0]] < _SHORT_RUN]
    if all(outcome.passed for _, outcome in short):
        return Probes(_varied(runs), _varied(runs))
    return Probes(_varied(short), _widened(short), _SHORT_RUN * _HEADROOM)


def _widened(runs: Sequence[Run]) -> list[Run]:
    quick = (run for run in runs if not run[1].passed and not run[1].forked)
    chosen = dict.fromkeys([*_varied(runs), *islice(quick, _MOST_FAILING)])
    return sorted(chosen, key=lambda run: run[1].passed)


def _varied(runs: Sequence[Run]) -> list[Run]:
    """Two failing cases and two passing ones, and a failing test for each part of a class."""
    failing = [run for run in runs if not run[1].passed]
    chosen = _two_unlike(failing)
    groups = {failure_group(*run): run for run in reversed(failing) if run[0].kind == "native"}
    for run in chosen:
        groups.pop(failure_group(*run), None)
    spare = [run for run in reversed(groups.values()) if not run[1].forked]
    chosen += spare[: _MOST_FAILURE_GROUPS - len(chosen)]
    return chosen + _two_unlike([run for run in runs if run[1].passed])


def _two_unlike(runs: list[Run]) -> list[Run]:
    runs = [run for run in runs if not run[1].forked] or runs[:1]  # a fork is a hundred runs
    by_result = {(o.result, case.expected or o.expected): (case, o) for case, o in reversed(runs)}
    distinct = list(by_result.values())
    return list(dict.fromkeys([*distinct[-1:], *distinct[len(distinct) // 2 - 1 :][:1]]))
