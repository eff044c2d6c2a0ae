"""Search with donors: the reference, and other students' programs that may be correct."""

from collections.abc import Iterator
from heapq import merge
from operator import itemgetter

from repairer.core.protocols import Role
from repairer.core.search import Candidate, Lead
from repairer.proposers.transplant.donors import Donors
from repairer.proposers.transplant.equivalent_forms import restyled
from repairer.proposers.transplant.grafts import Ingredients, aligned_grafts, grafts
from repairer.source.program import read

__all__ = ["Donors", "GraftProposer", "TransplantProposer"]


class TransplantProposer:
    """Enough of a donor to pass, in the student's text, for the minimiser to pare down."""

    name = "transplant"
    role: Role = "rewrite"

    def __init__(self, donors: Donors) -> None:
        self._donors = donors

    def propose(self, lead: Lead) -> Iterator[Candidate]:
        return (Candidate(source, self.name) for source in self._donors.merged(lead))


class GraftProposer:
    """One piece of a donor at a time; and for a program that passes, other ways to write it."""

    name = "transplant"
    role: Role = "edit"

    def __init__(self, donors: Donors) -> None:
        self._donors = donors
        self._ingredients: dict[str | None, Ingredients] = {}

    def propose(self, lead: Lead) -> Iterator[Candidate]:
        program = read(lead.source)
        if program is None:
            return
        if lead.verdict.passed:
            yield from (Candidate(source, self.name) for source in restyled(program))
        nearest = self._donors.nearest(lead)
        if lead.focus not in self._ingredients:
            self._ingredients[lead.focus] = Ingredients([one.donor.source for one in nearest])
        in_place = aligned_grafts(program, nearest, self._donors.tests, lead.traces)
        anywhere = grafts(program, self._ingredients[lead.focus], lead.traces)
        for edit, cost in merge(in_place, anywhere, key=itemgetter(1)):
            yield Candidate(edit.apply(lead.source), self.name, cost)
