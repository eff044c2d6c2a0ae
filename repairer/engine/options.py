"""How to repair, as opposed to what."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from repairer.core.errors import InputError

Effort = Literal["quick", "normal", "thorough"]

EFFORTS = get_args(Effort)
PROPOSERS = ("syntax", "mutation", "transplant", "model")

# Seconds. Budgets are counts, so these only stop a run that has gone wrong.
_FUSE = {"quick": 30, "normal": 60, "thorough": 300}
_FUSE_WITH_MODEL = 1800  # a first run downloads the model


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each field is the command-line option of the same name."""

    effort: Effort = "normal"
    time_limit: float | None = None  # for each submission
    seed: int = 0
    proposers: tuple[str, ...] | None = None  # None is all that can run
    model: str | None = None
    base_url: str | None = None
    python: str | None = None
    require_isolation: bool = False

    def __post_init__(self) -> None:
        if self.effort not in EFFORTS:
            raise InputError(f"--effort: {self.effort!r} is not one of {', '.join(EFFORTS)}")
        if self.time_limit is not None and not self.time_limit > 0:
            raise InputError("--time-limit: must be more than 0 seconds")
        for name in () if self.proposers is None else self.proposers or ("",):
            if name not in PROPOSERS:
                raise InputError(f"--proposers: {name!r} is not one of {', '.join(PROPOSERS)}")
        if "model" in (self.proposers or ()) and not self.uses_model:
            raise InputError("--proposers: model needs --model or --base-url")

    @property
    def uses_model(self) -> bool:
        return bool(self.model or self.base_url) and "model" in (self.proposers or PROPOSERS)

    @property
    def embeds_model(self) -> bool:
        return self.uses_model and not self.base_url

    @property
    def seconds(self) -> float:
        """The time limit in force."""
        return self.time_limit or (_FUSE_WITH_MODEL if self.uses_model else _FUSE[self.effort])


def cache_folder() -> Path | None:
    """None for a user with no home folder, as a container may have."""
    if folder := os.environ.get("REPAIR_CACHE_DIR"):
        return Path(folder).absolute()
    import platformdirs

    try:
        path = platformdirs.user_cache_path("repairer")
    except (RuntimeError, KeyError):
        return None
    return path if path.is_absolute() else None  # older versions leave the `~` in place
