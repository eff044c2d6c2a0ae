"""How far up the hints a student is, remembered from one Gradescope submission to the next."""

from pathlib import Path
from typing import Any, NamedTuple

from repairer.core.errors import InputError
from repairer.hooks.advice import Advice
from repairer.hooks.results import read_object

KEY = "repairer"  # within `extra_data`

_METADATA = "submission_metadata.json"


class Rung(NamedTuple):
    bug: str
    program: str
    level: int


def next_rung(earlier: list[Rung], advice: Advice, top: int) -> Rung:
    """Sending the same program again earns nothing."""
    same_bug = (rung for rung in earlier if rung.bug == advice.bug)
    level = max((rung.level + (rung.program != advice.program) for rung in same_bug), default=1)
    return Rung(advice.bug, advice.program, max(1, min(level, top)))


def as_extra_data(rungs: list[Rung]) -> dict[str, Any]:
    return {KEY: [rung._asdict() for rung in rungs]}


def earlier_rungs(results: Path) -> list[Rung]:
    """Metadata that is missing or odd means a first submission, and is no reason to give up."""
    for folder in (results.absolute().parent.parent, Path("/autograder")):
        try:
            previous = _list(read_object(folder / _METADATA), "previous_submissions")
        except InputError:
            continue
        found = (rungs_in(_field(submission, "results")) for submission in reversed(previous))
        return next(filter(None, found), [])
    return []


def rungs_in(results: object) -> list[Rung]:
    """There are several where the hook runs on several files."""
    holders = (results, *_list(results, "tests"))
    saved = (item for holder in holders for item in _list(_field(holder, "extra_data"), KEY))
    rungs = (Rung(*(_field(item, name) for name in Rung._fields)) for item in saved)
    return list(dict.fromkeys(rung for rung in rungs if [*map(type, rung)] == [str, str, int]))


def _field(holder: object, name: str) -> Any:
    return holder.get(name) if isinstance(holder, dict) else None


def _list(holder: object, name: str) -> list[Any]:
    value = _field(holder, name)
    return value if isinstance(value, list) else []
