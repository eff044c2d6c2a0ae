"""What a search comes back with."""

from dataclasses import dataclass

from repairer.core.record import Counterexample


@dataclass(frozen=True)
class Patch:
    """Confirmed by the suite's own runner."""

    source: str
    distance: int
    origin: str
    rewrite: bool
    agrees: bool | None  # with the reference, on generated inputs
    counterexample: Counterexample | None = None  # where it does not


@dataclass(frozen=True)
class Finding:
    patch: Patch | None
    test_gap: Counterexample | None  # exposes a wrong program that passed the tests
    candidates: int
    deadline_hit: bool
    model_error: str | None
