"""Budgets as counts of work, so that a run repeats exactly whatever the machine's load."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from repairer.core.deadline import Deadline
from repairer.core.errors import OutOfTime

EffortName = Literal["quick", "normal", "thorough"]


@dataclass(frozen=True)
class Effort:
    """Work is in units of roughly a microsecond on a laptop."""

    to_find: int  # while there is no patch
    to_shrink: int  # once there is one, counted from the last clear gain
    model_rounds: int


# Each level carries on where the one before stops, so more effort never gives a worse patch.
EFFORTS: dict[EffortName, Effort] = {
    "quick": Effort(to_find=600_000, to_shrink=150_000, model_rounds=2),
    "normal": Effort(to_find=2_500_000, to_shrink=450_000, model_rounds=3),
    "thorough": Effort(to_find=30_000_000, to_shrink=6_000_000, model_rounds=5),
}


def efforts_up_to(last: EffortName) -> list[Effort]:
    return list(EFFORTS.values())[: list(EFFORTS).index(last) + 1]


@dataclass
class Meter:
    """The work done so far. The clock only stops a run that takes too long."""

    deadline: Deadline
    reserve: float = 0.0  # seconds past `deadline`, kept for confirming the winner
    work: float = 0
    candidates: int = 0
    deadline_hit: bool = False

    def charge(self, work: float) -> None:
        self.work += work
        self.deadline.check()

    @contextlib.contextmanager
    def using_reserve(self) -> Iterator[None]:
        self.deadline = self.deadline.earlier_by(-self.reserve)
        try:
            yield
        except OutOfTime:
            self.deadline_hit = True
            raise
