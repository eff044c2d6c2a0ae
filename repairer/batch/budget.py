"""A cap on the tokens that one run may have a model read and write."""

import threading
from collections.abc import Callable
from dataclasses import replace

from repairer.batch.tasks import RepairTask
from repairer.store import Result


class TokenBudget:
    """Workers cannot see each other's spending, so each task takes a share and returns the rest."""

    def __init__(self, tokens: int | None) -> None:
        self._left = tokens
        self._running = 0
        self._lock = threading.Lock()

    @property
    def is_spent(self) -> bool:
        return self._left is not None and self._left <= 0

    def spend(
        self, task: RepairTask, at_once: int, do: Callable[[RepairTask], list[Result]]
    ) -> list[Result]:
        """A task that is lost keeps its share, as what it used is not known."""
        if self._left is None:
            return do(task)
        with self._lock:
            share = -(-max(self._left, 0) // max(at_once - self._running, 1))
            self._left -= share
            self._running += 1
        used = share
        try:
            results = do(replace(task, tokens=share))
            used = sum(result.record.model_tokens for result in results)
            return results
        finally:
            with self._lock:
                self._left += share - used
                self._running -= 1
