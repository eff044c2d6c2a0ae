"""Programs that pass more of the tests than the submission, by which tests they gain."""

from collections.abc import Iterable

from repairer.analysis.stubs import changes_a_stub
from repairer.core.search import Candidate
from repairer.core.suite import Case
from repairer.core.verdict import Outcome
from repairer.search.patch import Measured, Patch
from repairer.source.program import read

# Enough edits will pass some test by chance, so each test gained excuses only one long shot.
_EARNED_BY_A_TEST = 4.5


def tests_gained(
    candidate: Measured,
    runs: Iterable[tuple[Case, Outcome]],
    before: frozenset[Case],
    start: Candidate,
) -> frozenset[Case]:
    """Empty if it loses a test that passed `before`, or gains too few for its edits of `start`."""
    tests = {case: outcome.passed for case, outcome in runs if not case.generated}
    gained = frozenset(c for c, passed in tests.items() if passed and c not in before)
    loses_none = all(passed for case, passed in tests.items() if case in before)
    is_gain = gained and loses_none and _is_earned(candidate, start, len(gained))
    return gained if is_gain else frozenset()


def _is_earned(candidate: Measured, start: Candidate, tests: int) -> bool:
    if candidate.origin == "model":  # one of a few answers, and not of many edits
        return True
    if candidate.unlikelihood - start.cost > _EARNED_BY_A_TEST * tests:
        return False
    # `return 0` passes a test or two, but no small edit writes a function.
    old, new = read(start.source), read(candidate.source)
    return not (candidate.origin == "mutation" and old and new and changes_a_stub(old, new))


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
