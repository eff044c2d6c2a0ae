"""What a hook needs to know of a grading platform."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from repairer.hooks.advice import Advice
from repairer.hooks.visibility import Visibility

USUAL_LEVEL = 2  # where no level is remembered: the question, and the line to look at
USUAL_SECONDS = 60.0


@dataclass(frozen=True)
class Choices:
    """The instructor's. None leaves it to the platform's own default."""

    file: str
    results: Path | None
    level: int | None
    show_patch: bool


class Grader(Protocol):
    """Making one reads the results, and raises `InputError` if a hint could not be added."""

    seconds: float  # the default time limit
    visibility: Visibility
    all_passed: bool  # by the grader's own account, which outranks ours
    private_log: bool  # whether stdout and stderr are kept from students

    def deliver(self, advice: Advice) -> None:
        """Advice with no hints is for a correct program."""
