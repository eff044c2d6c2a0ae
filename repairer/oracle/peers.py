"""A bounded sample of peers that pass the suite, and what each of them answers."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from repairer.core.cache import Cache, content_key
from repairer.core.deadline import Deadline
from repairer.core.protocols import Runner
from repairer.core.suite import Suite
from repairer.core.verdict import Outcome
from repairer.oracle.answers import answer_of
from repairer.oracle.to_cases import Answered, as_cases

_VOTERS = 19
_MOST_SAMPLED = 57

Ballot = list[str | None]  # one program's answer to each input


def sample_peers(peers: Sequence[str], reference: str | None) -> list[str]:
    """In order of hash, so that adding or removing a peer leaves the others as they are."""
    others = set(peers) - {reference}
    ranked = sorted((zlib.crc32(peer.encode(errors="replace")), peer) for peer in others if peer)
    return [peer for _, peer in ranked[:_MOST_SAMPLED]]


@dataclass(frozen=True)
class PeerSample:
    suite: Suite
    runner: Runner
    cache: Cache
    setting: str  # a key for all that a run depends on, apart from the program and its inputs
    deadline: Deadline

    def passing(self, sampled: Sequence[str]) -> list[str]:
        voters: list[str] = []
        waiting = list(sampled)
        while waiting and (vacant := _VOTERS - len(voters)):
            batch, waiting = waiting[:vacant], waiting[vacant:]
            verdicts = self._each(batch, "suite", self._pass_suite)
            voters += [peer for peer, passes in zip(batch, verdicts, strict=True) if passes]
        return voters

    def poll(self, voters: Sequence[str], rows: Sequence[Answered], steps: int) -> list[Ballot]:
        """A voter whose answer the suite would accept for a row's own votes for that very text."""
        cases = as_cases(self.suite, rows)

        def vote(row: Answered, outcome: Outcome) -> str | None:
            return (
                row.answer if outcome.passed and row.answer else answer_of(row.input.kind, outcome)
            )

        def run(sources: list[str]) -> list[Ballot]:
            verdicts = self.runner.screen(sources, cases, steps=steps, deadline=self.deadline)
            return [list(map(vote, rows, verdict.outcomes)) for verdict in verdicts]

        return self._each(voters, content_key(rows, steps), run)

    def _pass_suite(self, sources: list[str]) -> list[bool]:
        verdicts = self.runner.screen(sources, self.suite.cases, patience=1, deadline=self.deadline)
        return [verdict.passed for verdict in verdicts]

    def _each(
        self, sources: Sequence[str], question: str, run: Callable[[list[str]], list[Any]]
    ) -> list[Any]:
        """Runs only the programs whose result is not yet cached."""
        keys = {source: content_key(self.setting, question, source) for source in sources}
        results = {source: self.cache.get("oracle-peers", key) for source, key in keys.items()}
        if missing := [source for source, result in results.items() if result is None]:
            for source, result in zip(missing, run(missing), strict=True):
                results[source] = result
                self.cache.put("oracle-peers", keys[source], result)
        return [results[source] for source in sources]
