"""What a student may be told, and how a model's part in it came about."""

from dataclasses import dataclass
from typing import NamedTuple

from repairer.core.record import Diagnosis, Mistake


class Wording(NamedTuple):
    """A teacher's own words for one mistake. An empty text leaves ours in place."""

    mistake: str
    question: str = ""  # level 1
    idea: str = ""  # level 3
    off: bool = False  # the student is told of the failing test, and nothing more


class HintSettings(NamedTuple):
    """The `[hints]` table of `assignment.toml`."""

    show_generated_inputs: bool = False
    wording: tuple[Wording, ...] = ()


@dataclass(frozen=True)
class Hint:
    """Plain text that a student may read. It quotes their code, so escape it where it lands."""

    level: int
    text: str
    line: int | None = None  # from level 2 on, as the student's editor numbers it
    cell: int | None = None
    path: str | None = None  # in a project, the file within which `line` counts
    column: int | None = None  # with `end_column`, the part of the line that it is about, from 1
    end_column: int | None = None


@dataclass(frozen=True)
class Plan:
    concepts: tuple[str, ...]
    bloom: str
    misconceptions: tuple[str, ...]


@dataclass(frozen=True)
class Draft:
    """One try at the questions of level 1. A rejected one may give the answer away."""

    questions: tuple[str, ...] = ()
    rationale: str = ""
    scores: tuple[tuple[str, int], ...] = ()  # the Critic's, by criterion
    score: float | None = None  # their weighted mean
    rejected: str | None = None  # why


@dataclass(frozen=True)
class Review:
    """The work of the Planner, the Executor and the Critic. It is for the instructor."""

    model: str
    plan: Plan
    drafts: tuple[Draft, ...]
    error: str | None = None  # what cut the work short

    @property
    def accepted(self) -> Draft | None:
        return next((draft for draft in self.drafts if draft.rejected is None), None)


@dataclass(frozen=True)
class Ladder:
    """Levels 1 to 3 on one bug. It is empty where the program is correct, or was never judged."""

    hints: tuple[Hint, ...] = ()
    bug: str | None = None  # equal for resubmissions with the same bug
    mistakes: tuple[Mistake, ...] = ()  # all of them, and so not for the student
    diagnosis: Diagnosis | None = None  # the record's, cut down to what the student may read
    review: Review | None = None
    question: str = ""  # the part of the task that it is about, where several fail
    concept: str = ""  # of its mistake, if that is known for sure
