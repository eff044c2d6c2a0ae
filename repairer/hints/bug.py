"""The one thing that a ladder is about, and how it is known again in a resubmission."""

from dataclasses import dataclass
from itertools import pairwise

from repairer.analysis.names import RESERVED
from repairer.core.cache import content_key
from repairer.core.record import Diagnosis
from repairer.core.suite import Case
from repairer.hints.examples import Failing
from repairer.hints.observations import Observation
from repairer.mistakes import UNKNOWN
from repairer.source.alignment import Row, code_rows
from repairer.source.hunks import Kind

_FINGERPRINT_DIGITS = 16

# These say where a change is more than why, so anything more definite goes before them.
VAGUE = (
    UNKNOWN,
    "wrong_condition",
    "wrong_range",
    "wrong_index",
    "wrong_variable",
    "wrong_formula",
)
# A patch that only happens to pass mostly has one of these names, so a crash is better evidence.
WEAK = (*VAGUE, "wrong_return_value", "wrong_constant", "wrong_method_kind")


@dataclass(frozen=True)
class Bug:
    """Nothing in it is secret."""

    source: str
    error: Diagnosis
    example: Failing | None = None
    hidden_only: bool = False
    mistake: str = UNKNOWN
    subject: str = ""
    line: int | None = None
    shape: Kind | None = None  # what a sure patch does at `line`; if None, the trouble shows there
    after_block: str = ""  # the keyword of a block that ends at `line`, if the patch adds beyond it
    suspect: int | None = None  # a line that a doubtful patch changes: worth watching, and no more
    other_places: int = 0  # where a sure patch corrects further mistakes
    observation: Observation | None = None
    passing: Case | None = None  # like the example, and it works
    is_half_a_cure: bool = False  # the patch's change at `line` leaves the example failing
    longer: tuple[Failing, ...] = ()  # other tests that show the same bug
    calls: str = ""  # those that a native example makes

    def doubted(self) -> "Bug":
        """Without what the patch says, but for a line to watch."""
        return Bug(
            self.source,
            self.error,
            self.example,
            self.hidden_only,
            line=self.error.line,
            suspect=self.line,
            longer=self.longer,
        )

    @property
    def omission(self) -> bool:
        return self.shape == "added"

    @property
    def row(self) -> Row | None:
        return row_at(self.source, self.line or 0)

    @property
    def function(self) -> str | None:
        """Found by indentation, since the program may not parse."""
        row = self.row
        if row is None:
            return None
        depth = len(row.indent) + 1
        for above in reversed([one for one in code_rows(self.source) if one.line <= row.line]):
            if len(above.indent) < depth:
                if above.words[0] == "def" and above.words[1:]:
                    return above.words[1]
                depth = len(above.indent)
        return None


def row_at(source: str, line: int) -> Row | None:
    return next((row for row in reversed(code_rows(source)) if row.line <= line), None)


def fingerprint(bug: Bug) -> str:
    """The error's class and the form of its line, without its number or its variables' names.

    Where the line's own tokens are not at fault, the mistake's name tells bugs apart. Nothing goes
    in that the hints do not say.
    """
    row = bug.row
    outline = _outline(row) if row and not bug.omission else ()
    kind = bug.mistake if bug.shape in ("added", "indented", "moved") else None
    name = bug.subject if bug.error.label in ("name", "unbound_local") or row is None else None
    test = bug.example.case.name if bug.example and row is None else None
    key = content_key(bug.error.label, bug.function, outline, kind, name, test)
    return key[:_FINGERPRINT_DIGITS]


def _outline(row: Row) -> tuple[str, ...]:
    return tuple(
        "_" if word.isidentifier() and word not in RESERVED and before != "." else word
        for before, word in pairwise(("", *row.words))
    )
