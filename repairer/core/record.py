"""The record of one repair. Its JSON form is a promise to users."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

FORMAT_VERSION = 1
NOT_UTF8 = (
    "Python cannot read this file in the encoding that it was saved in. Save it as UTF-8, "
    "and remove any `# coding` line that names another encoding."
)

Status = Literal["already_correct", "repaired", "not_repaired", "error"]
Confidence = Literal["high", "low"]
Group = Literal["none", "explicit", "logic"]
Label = Literal[
    "none", "logic", "syntax", "name", "type", "indentation", "unbound_local",
    "key", "index", "eof", "recursion", "value", "tab", "other",
]  # fmt: skip


@dataclass(frozen=True)
class FoundError:
    """One error, as it would show once those before it were corrected."""

    label: Label
    line: int | None
    message: str
    cell: int | None = None
    path: str | None = None


@dataclass(frozen=True)
class Mistake:
    """What lies behind one piece of a patch. docs/mistakes.md lists the names and concepts."""

    name: str
    concept: str
    line: int | None
    cell: int | None = None
    path: str | None = None
    doubtful: bool = False  # named from a patch that may not be the fix needed


@dataclass(frozen=True)
class Diagnosis:
    """The first error, then every error found and the mistakes behind them."""

    label: Label
    group: Group
    line: int | None
    message: str
    labels: tuple[Label, ...]
    cell: int | None = None  # in a notebook, the cell within which `line` counts
    errors: tuple[FoundError, ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    path: str | None = None  # in a project, the file within which `line` counts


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
class PartialRepair:
    """A patch that passes more tests than the submission, though not all, and loses none."""

    repaired_source: str | None
    files: dict[str, str] | None
    diff: str | None
    edit_distance: int
    passed: int  # how many tests pass with it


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
    counterexample: Counterexample | None = None  # where the result disagrees with the reference
    test_gap: Counterexample | None = None  # exposes some other patch that the tests let through
    set_aside: tuple[str, ...] = ()  # tests that the reference does not always pass
    proposers: tuple[str, ...] = ()  # those that were tried
    candidates: int = 0  # how many were tested
    deadline_hit: bool = False
    warnings: tuple[str, ...] = ()
    error: str | None = None
    files: dict[str, str] | None = None  # of a repaired project: each changed file's whole text
    partial: PartialRepair | None = None
    confidence: Confidence | None = None  # that the patch, whole or partial, is the fix needed
    still_wrong: tuple[str, ...] = ()  # with no whole patch, the functions that go on failing
    unwritten: tuple[str, ...] = ()  # and those that are missing, or are stubs
    # A stored reply costs nothing, so these differ between runs that are otherwise the same.
    model_tokens: int = field(default=0, compare=False)
    model_seconds: float = field(default=0.0, compare=False)

    def to_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **asdict(self)}


def is_undecodable(record: Repair | PartialRepair) -> bool:
    """Whether the first error is in how a file was saved, so that the repair is to save it anew."""
    diagnosis = record.diagnosis if isinstance(record, Repair) else None
    return diagnosis is not None and diagnosis.message == NOT_UTF8


@dataclass(frozen=True)
class TestProblem:
    __test__ = False

    test: str
    cause: str


@dataclass(frozen=True)
class Gap:
    """A wrong variant of the reference that passes every test."""

    diff: str
    counterexample: Counterexample


@dataclass(frozen=True)
class Checkup:
    """What `repair check` found. A gap is advice; the rest decide whether the set-up is sound."""

    format: str
    comparison: str | None  # in words; None where the tests judge for themselves
    tests: int
    hidden: int
    failing: tuple[TestProblem, ...]
    flaky: tuple[TestProblem, ...]
    isolation: str
    model: str | None = None
    model_error: str | None = None
    variants: int = 0  # how many were tried
    unjudged: int = 0  # pass the tests, and no generated input shows that they are wrong
    gaps: tuple[Gap, ...] = ()
    visible: tuple[str, ...] = ()  # the tests that a hint may quote
    points: float = 0.0
    warnings: tuple[str, ...] = ()

    @property
    def sound(self) -> bool:
        return not (self.failing or self.flaky or self.model_error)

    def to_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, "sound": self.sound, **asdict(self)}
