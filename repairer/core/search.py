"""What the search and its proposers hand each other."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from repairer.core.deadline import NEVER, Deadline
from repairer.core.suite import Case
from repairer.core.verdict import Trace, Verdict


class Candidate(NamedTuple):
    source: str
    origin: str  # the proposer's name
    cost: float = 0.0  # how unlikely it is as a fix: 1 for a common slip, 5 for a long shot


@dataclass(frozen=True)
class Lead:
    """A program to propose from: the submission, or a candidate that got closer."""

    source: str
    cases: tuple[Case, ...]
    verdict: Verdict
    traces: tuple[Trace, ...] = ()  # one for each case; none where the program does not parse
    focus: str | None = None  # the one function under repair, where it can be treated alone
    deadline: Deadline = NEVER  # for a proposer that waits; it leaves time to confirm a patch
    has_patch: bool = False  # so that only a small one is of any use


@dataclass(frozen=True)
class Example:
    """A few-shot pair."""

    faulty: str
    correct: str
    failures: tuple[bool, ...]  # the faulty program's test vector over the suite's cases


def function_of(case: Case) -> str | None:
    """The function that a case calls, if that is all it does."""
    name = case.given.partition("(")[0]
    is_sequence = case.generated and "\n" in case.given.strip()
    return name if case.kind == "call" and name.isidentifier() and not is_sequence else None


def tested_functions(cases: Iterable[Case]) -> frozenset[str]:
    return frozenset(filter(None, map(function_of, cases)))
