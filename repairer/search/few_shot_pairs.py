"""The bank of few-shot pairs."""

import itertools
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from repairer.core.assignment import Assignment
from repairer.core.deadline import Deadline
from repairer.core.protocols import Runner
from repairer.core.search import Example
from repairer.core.suite import Suite
from repairer.core.verdict import Verdict

MOST_STUDENTS = 100
MOST_ATTEMPTS = 6  # a student's last ones, which differ least from their fix
MOST_DONORS = 3
DONORS_TRIED = 12
BREAKS_READ = 400
BREAKS_RUN = 40
STEPS = 200_000  # broken programs often loop for ever

_T = TypeVar("_T")
_Screen = Callable[[Sequence[str]], list[Verdict]]


def build_examples(
    assignment: Assignment,
    runner: Runner,
    break_program: Callable[[str], Iterable[str]],
    deadline: Deadline,
) -> list[Example]:
    """Students' own fixes where the history has any, else pairs made by breaking correct programs.

    Raises `OutOfTime` rather than return a bank that depends on the clock.
    """

    def screen(sources: Sequence[str]) -> list[Verdict]:
        return runner.screen(sources, assignment.suite.cases, steps=STEPS, deadline=deadline)

    return list(_from_history(assignment.history, screen)) or [
        example
        for donor in _donors(assignment, screen)
        for example in _by_breaking(donor, break_program, screen)
    ]


def history_examples(
    history: Sequence[Sequence[str]], suite: Suite, runner: Runner, deadline: Deadline
) -> list[Example]:
    """Each failing attempt with the student's next passing one, the latest attempt first."""
    screen = partial(runner.screen, cases=suite.cases, steps=STEPS, deadline=deadline)
    return list(_from_history(history, screen))


def _from_history(history: Sequence[Sequence[str]], screen: _Screen) -> Iterator[Example]:
    students = [attempts[-MOST_ATTEMPTS:] for attempts in history if len(attempts) > 1]
    for attempts in _spread(students, MOST_STUDENTS):
        distinct = list(dict.fromkeys(attempts))
        verdicts = dict(zip(distinct, screen(distinct), strict=True))
        fix = None
        for attempt in reversed(attempts):
            if verdicts[attempt].passed:
                fix = attempt
            elif fix is not None and attempt.strip():
                yield Example(attempt, fix, verdicts[attempt].failures)


def _donors(assignment: Assignment, screen: _Screen) -> list[str]:
    """Peers before the reference, since their style is a student's."""
    programs = _spread(list(dict.fromkeys(assignment.peers)), DONORS_TRIED)
    if assignment.reference is not None:
        programs.append(assignment.reference)
    verdicts = screen(programs) if programs else []
    correct = [p for p, verdict in zip(programs, verdicts, strict=True) if verdict.passed]
    return list(dict.fromkeys(correct))[:MOST_DONORS]


def _by_breaking(
    correct: str, break_program: Callable[[str], Iterable[str]], screen: _Screen
) -> Iterator[Example]:
    broken = list(dict.fromkeys(itertools.islice(break_program(correct), BREAKS_READ)))
    broken = _spread(broken, BREAKS_RUN)
    seen = set()  # a second pair with the same test vector would teach nothing
    for faulty, verdict in zip(broken, screen(broken) if broken else [], strict=True):
        if not verdict.passed and verdict.failures not in seen:
            seen.add(verdict.failures)
            yield Example(faulty, correct, verdict.failures)


def _spread(items: Sequence[_T], most: int) -> list[_T]:
    """The same sample every time, in the order given."""
    if len(items) <= most:
        return list(items)
    return [items[i] for i in sorted(random.Random(0).sample(range(len(items)), most))]
