"""What every part of one submission's search shares."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from repairer.core.assignment import Assignment
from repairer.core.deadline import NEVER, Deadline
from repairer.core.faults import contained
from repairer.core.protocols import Proposer, Role, Runner
from repairer.core.search import Candidate, Lead, function_of, tested_functions
from repairer.core.suite import Case
from repairer.core.verdict import Verdict
from repairer.search.budget import EffortName, Meter
from repairer.search.confirmer import Confirmer
from repairer.search.consensus import consensus_of
from repairer.search.fast_path_trust import FastPath
from repairer.source.distance import Ruler

_MANY_PEERS = 100
_SECONDS_TO_CONFIRM = 2.0  # to start the suite's runner, beyond what its tests take
_SUITE_RUNS_RESERVED = 1.3  # the same tests can take longer on a busy machine
_MOST_RESERVED = 0.5  # of the time left
# A patch can take far longer than a submission that crashes at once, and is run under more seeds.
_LEAST_RESERVED, _AMPLE_SECONDS = 0.15, 20.0


@dataclass(frozen=True, kw_only=True)
class SearchContext:
    submission: str
    verdict: Verdict  # the submission's, on the suite's cases
    assignment: Assignment
    runner: Runner
    proposers: Sequence[Proposer] = ()
    generated: Sequence[Case] = ()  # answered by the reference or the peers
    unlabelled: Sequence[Case] = ()  # inputs alone, where nothing can answer them
    effort: EffortName = "normal"
    deadline: Deadline = NEVER
    suite_seconds: float = 0.0  # that one run of the suite takes
    embedded_model: bool = False
    progress: Callable[[int, int | None], None] | None = None  # candidates tested, and best size

    @cached_property
    def ruler(self) -> Ruler:
        return Ruler(self.submission)

    @cached_property
    def meter(self) -> Meter:
        wanted = _SECONDS_TO_CONFIRM + _SUITE_RUNS_RESERVED * self.suite_seconds
        left = self.deadline.seconds_left
        reserve = min(
            max(wanted, min(_LEAST_RESERVED * left, _AMPLE_SECONDS)), _MOST_RESERVED * left
        )
        return Meter(self.deadline.earlier_by(reserve), reserve)

    @cached_property
    def fast_path(self) -> FastPath:
        return FastPath(self.runner)

    @cached_property
    def confirmer(self) -> Confirmer:
        confirmer = Confirmer(self.runner, self.assignment.suite.cases, self.deadline)
        confirmer.remember(self.submission, self.verdict)
        return confirmer

    @cached_property
    def passed_before(self) -> frozenset[Case]:
        return self.confirmer.passed(self.submission)

    @cached_property
    def tested(self) -> frozenset[str] | None:
        """The functions that the tests call. None where they might call any."""
        cases = self.assignment.suite.cases
        known = all(case.kind == "stdin" or function_of(case) for case in cases)
        return tested_functions(cases) if known else None

    @property
    def has_peers(self) -> bool:
        return bool(self.assignment.peers or self.assignment.history)

    @property
    def has_many_peers(self) -> bool:
        """Then one of them is so near that a longer search seldom beats it."""
        return len(self.assignment.peers) >= _MANY_PEERS

    def with_role(self, role: Role) -> list[Proposer]:
        return [proposer for proposer in self.proposers if proposer.role == role]

    def proposals(self, role: Role, lead: Lead) -> list[Iterator[Candidate]]:
        """Each proposer's candidates. A fault in one ends only its own."""
        streams = [_proposals(proposer, lead) for proposer in self.with_role(role)]
        if role != "edit":
            return streams
        correct = (self.assignment.reference, *self.assignment.peers)
        consensus = consensus_of(tuple(filter(None, correct)))
        return [consensus.reranked(lead, stream) for stream in streams]


def _proposals(proposer: Proposer, lead: Lead) -> Iterator[Candidate]:
    with contained(f"the {proposer.name} proposer"):
        yield from proposer.propose(lead)
