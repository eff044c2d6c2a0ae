"""What happened when a program ran."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

# `stopped` is a limit or an exit: memory, output, processes, a signal, `exit()` during import.
Result = Literal["passed", "wrong", "raised", "timeout", "stopped", "skipped"]


class Failure(NamedTuple):
    """Why a run did not finish. For `timeout` and `stopped`, `classes` is empty."""

    classes: tuple[str, ...]  # the exception's class, then its bases
    message: str
    lines: tuple[int, ...] = ()  # the traceback within the submission, innermost last

    @property
    def line(self) -> int | None:
        return self.lines[-1] if self.lines else None


class Outcome(NamedTuple):
    """One program on one case. A tuple, since a search makes tens of thousands."""

    result: Result
    actual: str = ""  # stdin: what was printed, up to any failure. call: the result's repr
    failure: Failure | None = None
    printed: str = ""  # what a call or native case printed
    expected: str = ""  # native: the value that the failing assertion wanted, beside `actual`
    assertions: int = 0  # native: how many had held before it
    forked: bool = False  # it needed a process of its own, and so cost far more
    statement: str = ""  # native: the source of the test's statement that failed
    note: str = ""  # native: the instructor's own message on that assertion
    varies: str = ""  # what it passes or fails by, such as "random numbers", if not every time
    subtest: str = ""  # native: the label of the subtest that failed
    credit: float = 0.0  # native: the share of its points that a test earns though it fails

    @property
    def passed(self) -> bool:
        return self.result == "passed"


SKIPPED = Outcome("skipped")


class Verdict(NamedTuple):
    """One outcome for each case asked about, in the same order."""

    outcomes: tuple[Outcome, ...]

    @property
    def passed(self) -> bool:
        return all(outcome.result == "passed" for outcome in self.outcomes)

    @property
    def passes(self) -> int:
        return sum(outcome.result == "passed" for outcome in self.outcomes)

    @property
    def failures(self) -> tuple[bool, ...]:
        """The test vector: true where the case did not pass."""
        return tuple(outcome.result != "passed" for outcome in self.outcomes)


@dataclass(frozen=True)
class Snapshot:
    """The variables in scope just before a line ran. Line 0 is the end of the run."""

    line: int
    printed: int  # how many characters had been printed by then
    values: Mapping[str, str]  # name to repr, for small plain data that `literal_eval` reads


@dataclass(frozen=True)
class Trace:
    """One program on one case, watched line by line."""

    outcome: Outcome
    lines: frozenset[int] = frozenset()
    last_line: int | None = None  # the submission's last line to run
    steps: int = 0  # in the unit of `Runner.screen`'s step limit
    snapshots: tuple[Snapshot, ...] = ()
    recording: object = None  # of a program with probes, as `hints/recording.py` reads it


def lines_of(traces: Iterable[Trace]) -> frozenset[int]:
    return frozenset[int]().union(*(trace.lines for trace in traces))
