"""A term file: a table for each assignment, whose keys are the command's own arguments."""

from pathlib import Path

from repairer.core.errors import InputError
from repairer.submissions.manifest import TEXT, check_keys, parse_toml, portable

_KEYS = ("submissions", "assignment", "tests", "statement", "reference", "peers", "history")


def read_term(path: Path) -> dict[str, dict[str, Path]]:
    """The paths of each assignment by its name, in the file's order."""
    term = {}
    for name, table in parse_toml(path).items():
        if not isinstance(table, dict):
            raise InputError(f"{path}: {name} must be a table, such as [week-1], of one assignment")
        check_keys(path, table, dict.fromkeys(_KEYS, TEXT))
        if not table.get("submissions") or not (table.get("tests") or table.get("assignment")):
            raise InputError(f"{path}: [{name}] needs submissions, and tests or assignment")
        term[name] = {key: path.parent / portable(text) for key, text in table.items() if text}
    if not term:
        raise InputError(f"{path}: lists no assignments")
    return term
