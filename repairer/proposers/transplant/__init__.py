"""Search with donors: the reference, and other students' programs that may be correct."""

from collections.abc import Iterator
from itertools import islice

from repairer.core.assignment import Assignment
from repairer.core.protocols import Role
from repairer.core.search import Candidate, Lead, tested_functions
from repairer.proposers.transplant.equivalent_forms import restyled, tersest, variants
from repairer.proposers.transplant.grafts import Ingredients, grafts
from repairer.proposers.transplant.merging import Recipient, bare
from repairer.proposers.transplant.nearest import bank_of
from repairer.source.distance import Ruler
from repairer.source.program import read

_PEERS_AT_A_TIME = 24
_REFERENCE_FORMS = 20
_PEER_FORMS = 5
_PEERS_RESTYLED = 3
_GRAFT_DONORS = 16


class Donors:
    """The donors, aligned with one submission. Both proposers draw on the same alignments."""

    def __init__(self, assignment: Assignment) -> None:
        self._reference = assignment.reference
        attempts = tuple(student[-1] for student in assignment.history if student)
        self._peers = assignment.peers + attempts
        self._tested = tested_functions(assignment.suite.cases)
        self._nearest: dict[str | None, list[str]] = {}

    def aligned(self, lead: Lead) -> Iterator[str]:
        """Whole programs, nearest first within each handful of peers."""
        recipient = Recipient(lead.source, lead.focus, self._tested)
        bank = bank_of(self._peers, recipient.focus, self._tested)
        ranked = iter(bank.nearest(recipient.hunk))
        handful = self._forms(recipient, list(islice(ranked, _PEERS_AT_A_TIME)))
        ruler = Ruler(recipient.hunk)
        while handful:
            pieces = dict.fromkeys(filter(None, map(recipient.align, handful)))
            nearest = sorted(pieces, key=ruler.distance)
            self._nearest.setdefault(lead.focus, nearest[:_GRAFT_DONORS])
            yield from map(recipient.receive, nearest)
            handful = self._bare(recipient, list(islice(ranked, _PEERS_AT_A_TIME)))

    def nearest(self, lead: Lead) -> list[str]:
        if lead.focus not in self._nearest:
            next(self.aligned(lead), None)
        return self._nearest.get(lead.focus, [])

    def _bare(self, recipient: Recipient, programs: list[str]) -> list[str]:
        return [bare(program, recipient.focus, self._tested) or "" for program in programs]

    def _forms(self, recipient: Recipient, peers: list[str]) -> list[str]:
        forms = self._bare(recipient, peers)
        # Where the student wrote little, the patch is as long as the donor.
        written = len(recipient.hunk.split())
        forms += [tersest(peer) for peer in forms if len(peer.split()) > 2 * written]
        for peer in forms[:_PEERS_RESTYLED]:
            forms += variants(peer, _PEER_FORMS)[1:]
        if self._reference is not None:
            [reference] = self._bare(recipient, [self._reference])
            forms = variants(reference, _PEER_FORMS * 2 if peers else _REFERENCE_FORMS) + forms
        return forms


class TransplantProposer:
    """A donor whole, in the student's names, for the minimiser to pare down."""

    name = "transplant"
    role: Role = "rewrite"

    def __init__(self, donors: Donors) -> None:
        self._donors = donors

    def propose(self, lead: Lead) -> Iterator[Candidate]:
        return (Candidate(source, self.name) for source in self._donors.aligned(lead))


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
        if lead.focus not in self._ingredients:
            self._ingredients[lead.focus] = Ingredients(self._donors.nearest(lead))
        for edit, surprise in grafts(program, self._ingredients[lead.focus], lead.traces):
            yield Candidate(edit.apply(lead.source), self.name, surprise)
