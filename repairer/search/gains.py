"""Programs that pass more of the tests than the submission, by which tests they gain."""

from repairer.core.suite import Case
from repairer.search.patch import Measured, Patch


class Gains:
    """A gain is counted on the cases that were run, so it is a guess until all have been."""

    def __init__(self) -> None:
        self.changes = 0  # so that a reader can tell that there is something new
        self._programs: dict[frozenset[Case], Measured] = {}
        self._judged: set[frozenset[Case]] = set()

    def is_new(self, gained: frozenset[Case], candidate: Measured) -> bool:
        known = self._programs.get(gained)
        return known is None or (gained not in self._judged and candidate.cost < known.cost)

    def add(self, gained: frozenset[Case], candidate: Measured) -> None:
        self._programs[gained] = candidate
        self.changes += 1

    def replace(self, gained: frozenset[Case], patch: Patch) -> None:
        """A patch for some of the tests has met every check, so no cheaper guess displaces it."""
        if gained:
            self._judged.add(gained)
            self.add(gained, patch.measured)

    def ranked(self) -> list[tuple[frozenset[Case], Measured]]:
        """By the search's sort key: the fewest tests failed, then the least cost."""
        return sorted(self._programs.items(), key=lambda item: (-len(item[0]), item[1]))

    def largest(self, count: int) -> list[Measured]:
        return [candidate for _, candidate in self.ranked()[:count]]
