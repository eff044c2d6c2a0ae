"""The seams of the engine."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from repairer.core.deadline import NEVER, Deadline
from repairer.core.search import Candidate, Lead
from repairer.core.suite import Case
from repairer.core.verdict import Trace, Verdict

# How the search schedules a proposer.
#   read:    a few readings of a program that does not parse
#   edit:    many small changes, asked of every lead
#   rewrite: whole programs, each worth minimising however far away it is
#   ask:     as rewrite, but slow, so only when the others fall short
Role = Literal["read", "edit", "rewrite", "ask"]


class Proposer(Protocol):
    name: str
    role: Role

    def propose(self, lead: Lead) -> Iterator[Candidate]:
        """Candidates, lazily and best first. A proposer runs no student code."""


class Runner(Protocol):
    """Runs untrusted programs for one suite. Its own faults raise `SandboxError`.

    Every method raises `OutOfTime` promptly once `deadline` passes, and stays usable after.
    A program that does not parse has `raised` on every case.
    """

    def screen(
        self,
        sources: Sequence[str],
        cases: Sequence[Case],
        *,
        patience: int | None = None,
        steps: int | None = None,
        deadline: Deadline = NEVER,
    ) -> list[Verdict]:
        """The fast path: many programs in one warm child, each case with fresh globals.

        Cases run in order. After `patience` of them have failed, the rest are skipped.
        `steps` bounds the loop iterations of one case, so that a timeout repeats exactly.
        """

    def trace(
        self,
        source: str,
        cases: Sequence[Case],
        *,
        watch: frozenset[int] = frozenset(),
        steps: int | None = None,
        deadline: Deadline = NEVER,
    ) -> tuple[Trace, ...]:
        """Coverage for each case, and snapshots at the `watch` lines (0 is the end of the run)."""

    def confirm(self, source: str, *, deadline: Deadline = NEVER) -> Verdict:
        """The last word: the suite's own cases, in a fresh process, under its own runner."""


@dataclass(frozen=True)
class Prompt:
    messages: tuple[tuple[str, str], ...]  # role and text, with shared text first
    max_tokens: int
    samples: int = 1
    temperature: float = 0.8
    seed: int = 0
    schema: Mapping[str, Any] | None = None  # JSON schema, enforced where the model can
    stops: tuple[str, ...] = ()  # a model that is dear may end its block of code at one of these


class Usage(NamedTuple):
    """What a model has spent since it was opened. A stored reply costs nothing."""

    tokens: int = 0  # read and written
    seconds: float = 0.0  # of waiting for it

    def plus(self, tokens: int = 0, seconds: float = 0.0) -> "Usage":
        return Usage(self.tokens + tokens, self.seconds + seconds)


class Model(Protocol):
    """A language model. Being down, slow or refusing raises `ModelError`."""

    name: str
    embedded: bool  # runs on this machine's CPU, so every token is dear

    @property
    def context_tokens(self) -> int: ...

    @property
    def usage(self) -> Usage: ...

    def count_tokens(self, text: str) -> int: ...

    def complete(self, prompts: Sequence[Prompt], deadline: Deadline = NEVER) -> Iterator[str]:
        """Every whole answer, lazily, in the order of the prompts and their samples."""
