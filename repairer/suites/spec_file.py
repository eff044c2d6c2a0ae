"""A grader's own file of tests or settings, and the refusal of what cannot be honoured in it."""

import json
import math
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from repairer.core.errors import InputError
from repairer.suites.files import Folder

PLAN_FILE = ".grader.json"  # what a reader leaves for its runner in `sandbox/child/graders`

_MOST_SECONDS = 10.0  # each endless loop costs this much, so a longer limit must be asked for


class SpecFile(NamedTuple):
    folder: Folder
    path: str

    @property
    def text(self) -> str:
        return self.folder.text(self.path)

    def refuse(self, cause: str) -> InputError:
        return InputError(f"{self.folder.root / self.path}: {' '.join(cause.split())}")

    def json(self) -> Any:
        try:
            return json.loads(self.text)
        except (ValueError, RecursionError) as error:
            raise self.refuse(f"not JSON: {error}") from None

    def yaml(self) -> Any:
        """Every scalar is text, as it is to an action, and tags such as `!include` are passed."""
        import yaml

        try:
            return yaml.load(self.text, yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError) as error:
            raise self.refuse(f"not YAML: {error}") from None

    def table(
        self, value: object, what: str, keys: Collection[str] | None = None
    ) -> dict[str, Any]:
        """A key that is not among `keys` might change a verdict, so it is never passed over."""
        if not isinstance(value, dict):
            raise self.refuse(f"{what} must be a table of keys and values")
        for key in value:
            if keys is not None and key not in keys:
                raise self.refuse(f"{what} has the key `{key}`, which is not supported")
        return value

    def listed(self, value: object, what: str) -> list[Any]:
        if not isinstance(value, list | tuple):
            raise self.refuse(f"{what} must be a list")
        return list(value)

    def number(self, value: Any, what: str) -> float | None:
        if value is None or value == "":
            return None
        try:
            if math.isfinite(number := float(value)):
                return number
        except (TypeError, ValueError, OverflowError):
            pass
        raise self.refuse(f"{what} must be a number, not {value!r:.40}")


def plan_file(plan: Mapping[str, Any]) -> tuple[tuple[str, bytes], ...]:
    return ((PLAN_FILE, json.dumps(plan).encode()),)


def seconds_allowed(limits: Collection[float | None], usual: float) -> float:
    """A suite has one limit, so it is the longest that any of its tests is given."""
    return min(max((limit or usual for limit in limits), default=usual), _MOST_SECONDS)
