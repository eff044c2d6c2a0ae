"""What a batch keeps beyond the record of each repair."""

from dataclasses import dataclass

from repairer.core.hints import Hint
from repairer.core.record import Counterexample


@dataclass(frozen=True)
class QuestionPoints:
    question: str
    points: float
    before: float
    after: float  # with the patch, whole or partial


@dataclass(frozen=True)
class StoredLadder:
    hints: tuple[Hint, ...]
    question: str = ""  # where several fail
    concept: str = ""  # of its mistake, if that is sure and in code that the student attempted


@dataclass(frozen=True)
class Extras:
    """About one program. All are empty in a batch that was stored before they were."""

    questions: tuple[QuestionPoints, ...] = ()
    ladders: tuple[StoredLadder, ...] = ()  # one question may have several, on different concepts
    caught_by: tuple[Counterexample, ...] = ()  # every generated input that a passing program fails
    seconds: float | None = None
    hint_accepted: bool | None = None  # by the Critic, where a model wrote any


@dataclass(frozen=True)
class AssignmentSummary:
    """What the report and the exports need of an assignment once its files are gone."""

    statement: str = ""
    format: str = ""
    module: str = "student"
    reads_input: bool = False  # its tests type into a script, rather than call functions
    settings: str = ""  # the model and the effort, in words
