"""The clock as a fuse: budgets are counts, and this only stops a run that takes too long."""

import math
import time
from dataclasses import dataclass

from repairer.core.errors import OutOfTime


@dataclass(frozen=True)
class Deadline:
    at: float = math.inf  # on the monotonic clock

    @classmethod
    def after(cls, seconds: float | None) -> "Deadline":
        return cls() if seconds is None else cls(time.monotonic() + seconds)

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.at - time.monotonic())

    def earlier_by(self, seconds: float) -> "Deadline":
        return Deadline(self.at - seconds)

    def check(self) -> None:
        if time.monotonic() >= self.at:
            raise OutOfTime


NEVER = Deadline()
