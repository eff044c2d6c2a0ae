"""The level of hint that a student has reached, kept from one Gradescope submission to the next."""

from pathlib import Path
from typing import Any, NamedTuple

from repairer.core.errors import InputError
from repairer.hooks.advice import Advice
from repairer.hooks.results import read_object

KEY = "repairer"  # within `extra_data`

_METADATA = "submission_metadata.json"


class HintLevel(NamedTuple):
    bug: str
    program: str
    level: int


def next_level(earlier: list[HintLevel], advice: Advice, top: int) -> HintLevel:
    """Sending the same program again earns nothing."""
    same_bug = (reached for reached in earlier if reached.bug == advice.bug)
    level = max(
        (reached.level + (reached.program != advice.program) for reached in same_bug), default=1
    )
    return HintLevel(advice.bug, advice.program, max(1, min(level, top)))


def as_extra_data(levels: list[HintLevel]) -> dict[str, Any]:
    return {KEY: [reached._asdict() for reached in levels]}


def earlier_levels(results: Path) -> list[HintLevel]:
    """Metadata that is missing or odd means a first submission, and is no reason to give up."""
    for folder in (results.absolute().parent.parent, Path("/autograder")):
        try:
            previous = _list(read_object(folder / _METADATA), "previous_submissions")
        except InputError:
            continue
        found = (levels_in(_field(submission, "results")) for submission in reversed(previous))
        return next(filter(None, found), [])
    return []


def levels_in(results: object) -> list[HintLevel]:
    """There are several where the hook runs on several files."""
    holders = (results, *_list(results, "tests"))
    saved = (item for holder in holders for item in _list(_field(holder, "extra_data"), KEY))
    levels = (HintLevel(*(_field(item, name) for name in HintLevel._fields)) for item in saved)
    return list(
        dict.fromkeys(reached for reached in levels if [*map(type, reached)] == [str, str, int])
    )


def _field(holder: object, name: str) -> Any:
    return holder.get(name) if isinstance(holder, dict) else None


def _list(holder: object, name: str) -> list[Any]:
    value = _field(holder, name)
    return value if isinstance(value, list) else []
