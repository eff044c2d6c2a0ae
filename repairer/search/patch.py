"""What a candidate costs, and the one key that orders patches."""

from dataclasses import dataclass
from typing import NamedTuple

from repairer.core.suite import Case
from repairer.core.verdict import Outcome

# Tokens of cost for each unit of unlikelihood. Where generated cases weed out the flukes, size
# can decide. Where only the tests judge, a likely edit is the best sign of a right one.
WEIGHT_WITH_ORACLE = 1.0
WEIGHT_ALONE = 2.0

BORROWED = ("transplant", "model")  # origins
# No proposer says how likely a donor's or a model's change is, so it is guessed from its size:
# one token is as unlikely as a rare edit, and every two more as one more common slip.
BORROWED_PER_TOKEN = 0.5
BORROWED_OVERHEAD = 6  # tokens

LARGEST_MEND = 25  # tokens: a patch of more has new code, and is no correction of a few slips
ODD = 4  # the penalty for one roundabout construct

RIVAL_MARGIN = 1.0  # units of unlikelihood within which another patch could be the true fix


class Measured(NamedTuple):
    """A candidate that has been sized and not yet judged. The cheapest sorts first."""

    cost: float  # distance, plus weighted unlikelihood
    distance: int
    unlikelihood: float  # of all its edits: 1 for one common slip, 5 for a long shot
    source: str
    origin: str


@dataclass(frozen=True, eq=False)
class Patch:
    """A program that passes the tests, without cheating."""

    source: str
    origin: str
    distance: int
    unlikelihood: float
    penalty: float  # for odd or idle code, and for a failed case that leaves it sound
    cost: float  # distance, plus weighted unlikelihood, plus the penalty
    objection: tuple[Case, Outcome] | None = None  # a generated case that it fails

    @property
    def is_sound(self) -> bool:
        """A program that passes once it parses is the student's answer, and gets no rewrite."""
        return self.objection is None or self.origin == "syntax"

    @property
    def is_borrowed(self) -> bool:
        return self.origin in BORROWED

    @property
    def key(self) -> tuple[bool, float]:
        return not self.is_sound, self.cost

    @property
    def measured(self) -> Measured:
        cost = self.cost - self.penalty
        return Measured(cost, self.distance, self.unlikelihood, self.source, self.origin)
