"""What the hints need to have run. The engine supplies it."""

from collections.abc import Sequence
from typing import Protocol

from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Trace, Verdict
from repairer.hints.observations import Run


class Runs(Protocol):
    """None stands for a run that could not be made."""

    @property
    def cases(self) -> Sequence[Case]: ...

    def name_line(self, number: int) -> str:
        """As the student knows it: in a cell, say."""

    def verdict(self, source: str) -> Verdict | None: ...

    def trace(self, case: Case) -> Trace | None:
        """The student's program, for the lines that it reaches."""

    def watch(self, case: Case, outcome: Outcome | None = None) -> Run | None:
        """The student's program with probes, provided that it still has this outcome."""

    def watch_patched(self, case: Case) -> Run | None:
        """Nothing of this run may be shown."""
