"""The donors of one submission: chosen, stripped, renamed, and merged into it, nearest first."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from repairer.analysis.calls import reached_text
from repairer.analysis.names import functions_named
from repairer.analysis.suspicion import suspect_functions
from repairer.core.assignment import Assignment
from repairer.core.search import Lead
from repairer.proposers.transplant import members
from repairer.proposers.transplant.equivalent_forms import tersest, variants
from repairer.proposers.transplant.interface import Interface
from repairer.proposers.transplant.merging import Merge
from repairer.proposers.transplant.nearest import bank_of
from repairer.proposers.transplant.renaming import Renamer
from repairer.proposers.transplant.stripping import stripped
from repairer.source.distance import Ruler
from repairer.source.edits import combine
from repairer.source.parsing import unparse
from repairer.source.program import Program, read
from repairer.source.project import is_project

_PEERS_AT_A_TIME = 24
_REFERENCE_FORMS = 20
_PEER_FORMS = 5
_PEERS_RESTYLED = 3
_GRAFT_DONORS = 16
_LATE = 0.4  # of the time left at the start: enough to pare a whole donor down a little


class Aligned(NamedTuple):
    donor: Program  # in the student's names
    renames: list[members.Rename]  # of the student's names, to those that the tests use


class Donors:
    """Both proposers draw on the same alignments."""

    def __init__(self, assignment: Assignment) -> None:
        self.tests = Interface(assignment.suite)
        self._reference = assignment.reference
        attempts = tuple(student[-1] for student in assignment.history if student)
        self._peers = assignment.peers + attempts
        self._nearest: dict[str | None, list[Aligned]] = {}

    def nearest(self, lead: Lead) -> list[Aligned]:
        if lead.focus not in self._nearest:
            next(self._handfuls(lead), None)
        return self._nearest.get(lead.focus, [])

    def merged(self, lead: Lead) -> Iterator[str]:
        """Whole programs, nearest first within each handful of peers."""
        student, ruler = read(lead.source), Ruler(lead.source)
        suspects = suspect_functions(student, lead.traces) if student else []
        late = _LATE * lead.deadline.seconds_left
        for handful in self._handfuls(lead):
            merges = [(self._merge(student, one), one.donor.source) for one in handful]
            texts = (
                t for merge, own in merges for t in (merge.programs(suspects) if merge else [own])
            )
            last_resorts = _last_resorts(merges[:1] if lead.focus is None else [])
            for text in sorted(dict.fromkeys(texts), key=ruler.distance):
                if lead.deadline.seconds_left < late:  # merges that fail slowly can use up the time
                    yield from last_resorts
                yield text
            yield from last_resorts
        if self._reference is not None and lead.focus is None:
            yield self._reference

    def _merge(self, student: Program | None, one: Aligned) -> Merge | None:
        if student is None:
            return None
        merge = Merge(members.renamed(student, one.renames), one.donor, self.tests)
        return merge if merge.is_possible else None

    def _handfuls(self, lead: Lead) -> Iterator[list[Aligned]]:
        student, tested = read(lead.source), self.tests.functions
        focus = lead.focus if student and "." not in (lead.focus or "") else None
        step = student.step if student else "    "
        own = reached_text(lead.source, focus, tested)
        ranked = iter(bank_of(self._peers, focus, tested).nearest(own))
        renamers: dict[Program | None, Renamer] = {}
        ruler = Ruler(stripped(own, step) or own)

        def prepared(programs: Iterator[str]) -> list[str]:
            texts = (reached_text(text, focus, tested) for text in programs)
            return [stripped(text, step) or "" for text in texts]

        def aligned(donor: Program) -> Aligned | None:
            required, free = members.match(student, donor, self.tests) if student else ([], [])
            base = student and members.renamed(student, required)
            if base not in renamers:
                text = reached_text(base.source, focus, tested) if base else own
                renamers[base] = Renamer(base, text, tested)
            result = read(renamers[base].rename(members.renamed(donor, free)))
            return Aligned(_in_order(result, base), required) if result else None

        reference = prepared(iter([self._reference] if self._reference else []))
        forms = _forms(prepared(islice(ranked, _PEERS_AT_A_TIME)), reference, own, student)
        while forms:
            programs = filter(None, map(read, filter(None, dict.fromkeys(forms))))
            distinct = {one.donor.source: one for one in map(aligned, programs) if one}
            handful = [distinct[text] for text in sorted(distinct, key=ruler.distance)]
            self._nearest.setdefault(lead.focus, handful[:_GRAFT_DONORS])
            yield handful
            forms = prepared(islice(ranked, _PEERS_AT_A_TIME))


def _last_resorts(merges: list[tuple[Merge | None, str]]) -> Iterator[str]:
    """For when something of the student's that every merge keeps is at fault."""
    for merge, own in merges:
        yield from (merge.exact(), own) if merge and merge.is_library else ()


def _forms(peers: list[str], reference: list[str], own: str, student: Program | None) -> list[str]:
    if re.search(r"^class ", own, re.MULTILINE):
        return reference + peers  # each form would vary one method of many
    # Where the student wrote little, the patch is as long as the donor.
    longer = (peer for peer in peers if len(peer.split()) > 2 * len(own.split()))
    callees = _headers(student, own) if student else ""
    forms = peers + [tersest(callees + peer).removeprefix(callees) for peer in longer]
    for peer in peers[:_PEERS_RESTYLED]:
        forms += variants(peer, _PEER_FORMS)[1:]
    most = _PEER_FORMS * 2 if peers else _REFERENCE_FORMS
    return [form for text in reference for form in variants(text, most)] + forms


def _headers(student: Program, own: str) -> str:
    """Of the functions outside `own`, whose parameters can lend a name to a new variable."""
    inside = functions_named(own)
    others = (f for name, f in student.functions.items() if name not in inside)
    return "".join(f"def {f.name}({unparse(f.args)}): pass\n" for f in others)


def _in_order(donor: Program, student: Program | None) -> Program:
    """With the functions that the student also has in the student's order."""
    order = student.functions if student and not is_project(donor.source) else ()
    wanted = [donor.functions[name] for name in order if name in donor.functions]
    moves = zip(sorted(wanted, key=donor.start), wanted, strict=True)
    edits = [donor.restate(old, donor.code([new])) for old, new in moves if old is not new]
    return (read(combine(donor.source, edits).apply(donor.source)) if edits else None) or donor
