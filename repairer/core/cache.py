"""Results kept on disk under a hash of all that they depend on."""

import contextlib
import hashlib
import json
import os
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_MOST_BYTES = 200 * 10**6  # an assignment takes about 1 MB, and a model's reply one block
_BLOCK = 4096  # bytes that the smallest file takes
_PRUNING_SECONDS = 600  # apart, since listing a full cache takes longer than an easy repair
_ENTRIES = "*/" + "[0-9a-f]" * 64 + "*"  # the folder may hold other things, such as models


def content_key(*parts: object) -> str:
    """Parts need a stable repr: text, numbers, and tuples or frozen records of those."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


@dataclass(frozen=True)
class Cache:
    """A cache only saves time, so one that cannot be read or written acts as an empty one."""

    folder: Path | None = None

    def get(self, section: str, key: str) -> Any:
        """The stored JSON value, or None. Only what `put` wrote under this key has its digest."""
        if self.folder is None:
            return None
        path = self.folder / section / key
        try:
            digest, _, text = path.read_text("ascii").partition("\n")
        except (OSError, ValueError):
            return None
        with contextlib.suppress(OSError):
            os.utime(path)
        return json.loads(text) if digest == content_key(section, key, text) else None

    def put(self, section: str, key: str, value: object) -> None:
        if self.folder is None:
            return
        folder, text = self.folder / section, json.dumps(value)
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            with tempfile.NamedTemporaryFile("w", dir=folder, prefix=key, delete=False) as partial:
                partial.write(f"{content_key(section, key, text)}\n{text}")
            os.replace(partial.name, folder / key)
            _prune(self.folder)


def _prune(folder: Path) -> None:
    """Drops the entries that were used longest ago, until the rest fit."""
    stamp = folder / "pruned"
    if stamp.exists() and 0 <= time.time() - stamp.stat().st_mtime < _PRUNING_SECONDS:
        return
    stamp.touch()
    entries = []
    for path in folder.glob(_ENTRIES):
        with contextlib.suppress(OSError):  # another process may have replaced it
            status = path.stat()
            entries.append((status.st_mtime, max(status.st_size, _BLOCK), path))
    total = 0
    for _, size, path in sorted(entries, reverse=True):
        total += size
        if total > _MOST_BYTES:
            path.unlink(missing_ok=True)
