"""The record of one repair. Its JSON form is a promise to users."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

FORMAT_VERSION = 1

Status = Literal["already_correct", "repaired", "not_repaired", "error"]
Group = Literal["none", "explicit", "logic"]
Label = Literal[
    "none", "logic", "syntax", "name", "type", "indentation", "unbound_local",
    "key", "index", "eof", "recursion", "value", "tab", "other",
]  # fmt: skip


@dataclass(frozen=True)
class Diagnosis:
    """The first error, and the class of every error found."""

    label: Label
    group: Group
    line: int | None
    message: str
    labels: tuple[Label, ...]


@dataclass(frozen=True)
class TestCounts:
    __test__ = False  # not a test class, whatever pytest makes of its name

    total: int
    passed_before: int
    passed_after: int


@dataclass(frozen=True)
class Counterexample:
    """An input on which a program passes the tests yet differs from the reference."""

    input: str
    expected: str
    actual: str


@dataclass(frozen=True)
class Repair:
    """What became of one submission."""

    submission: str
    status: Status
    tests: TestCounts
    diagnosis: Diagnosis | None  # None only where an error came before the program ran
    repaired_source: str | None = None
    diff: str | None = None
    edit_distance: int | None = None
    origin: str | None = None
    rewrite: bool = False  # the patch is most of the program
    agrees_with_reference: bool | None = None
    test_gap: Counterexample | None = None
    proposers: tuple[str, ...] = ()  # those that were tried
    candidates: int = 0  # how many were tested
    deadline_hit: bool = False
    warnings: tuple[str, ...] = ()
    error: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **asdict(self)}
