"""What the database holds, and its JSON form."""

import json
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from repairer.core.hints import Hint, Mistake
from repairer.core.record import Counterexample, Diagnosis, Repair, TestCounts


class Entry(NamedTuple):
    """One student's submission to one assignment."""

    assignment: str
    student_id: str
    student_name: str
    path: str
    content: bytes | None
    problem: str | None
    warnings: tuple[str, ...]
    key: str | None


@dataclass(frozen=True)
class Result:
    """What became of one file. Equal files share it, so it holds no name, and hence no diff."""

    record: Repair
    hints: tuple[Hint, ...] = ()
    mistakes: tuple[Mistake, ...] = ()
    spoiled: bool = False  # by a fault of a server, a sandbox or a worker, so worth another try


class Stored(NamedTuple):
    """A result, with the circumstances that decide whether a later run may keep it."""

    result: Result
    donors: str
    seconds: float
    examples: str | None = None


def to_text(result: Result) -> str:
    return json.dumps({key: value for key, value in asdict(result).items() if key != "spoiled"})


def from_text(text: str, spoiled: bool) -> Result:
    value = json.loads(text)
    record = _with_tuples(value["record"])
    for field, kind in _PARTS.items():
        record[field] = record[field] and kind(**_with_tuples(record[field]))
    hints = tuple(Hint(**hint) for hint in value["hints"])
    mistakes = tuple(Mistake(**mistake) for mistake in value["mistakes"])
    return Result(Repair(**record), hints, mistakes, spoiled)


_PARTS = {
    "tests": TestCounts,
    "diagnosis": Diagnosis,
    "counterexample": Counterexample,
    "test_gap": Counterexample,
}


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(item) if isinstance(item, list) else item for key, item in fields.items()}
