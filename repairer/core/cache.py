"""Results kept on disk under a hash of all that they depend on."""

import contextlib
import hashlib
import json
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any


def content_key(*parts: object) -> str:
    """Parts need a stable repr: text, numbers, and tuples or frozen records of those."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


@dataclass(frozen=True)
class Cache:
    """A cache only saves time, so one that cannot be read or written acts as an empty one."""

    folder: Path | None = None

    def get(self, section: str, key: str) -> Any:
        """The stored JSON value, or None."""
        if self.folder is None:
            return None
        try:
            return json.loads((self.folder / section / key).read_bytes())
        except (OSError, ValueError):
            return None

    def put(self, section: str, key: str, value: object) -> None:
        if self.folder is None:
            return
        folder = self.folder / section
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as partial:
                json.dump(value, partial)
            os.replace(partial.name, folder / key)
