"""Which answers a patch must give, going by the programs that pass the suite."""

from collections.abc import Sequence

from repairer.core.suite import CaseKind
from repairer.oracle.answers import agree
from repairer.oracle.casting import Answered, Input
from repairer.oracle.jury import Ballot

_REFERENCE_VOTES = 2  # so that one peer with a bug cannot veto the input that shows it
_FEWEST_FOR_LIBERTY = 4


def upheld(rows: Sequence[Answered], ballots: Sequence[Ballot]) -> list[Answered]:
    """The reference's answers that its peers bear out."""
    backing = [
        [agree(row.input.kind, row.answer, vote) for row, vote in zip(rows, ballot, strict=True)]
        for ballot in ballots
    ]
    plain = []
    for at, row in enumerate(rows):
        dissent = [ballot[at] for ballot, b in zip(ballots, backing, strict=True) if not b[at]]
        support = _REFERENCE_VOTES + len(ballots) - len(dissent)
        _, rivals = _largest_bloc(row.input.kind, dissent)
        if row.input.liberty is None and support > len(dissent) and 4 * rivals <= 3 * support:
            plain.append(at)
    # A liberty is judged as a whole, as on any one input differing programs may agree by luck.
    sound = [backs for backs in backing if all(backs[at] for at in plain)]
    enough = len(sound) >= max(_FEWEST_FOR_LIBERTY, 2 * len(ballots) / 3)
    free = []
    for liberty in dict.fromkeys(row.input.liberty for row in rows if row.input.liberty):
        group = [at for at, row in enumerate(rows) if row.input.liberty == liberty]
        if enough and all(backs[at] for backs in sound for at in group):
            free += group
    return [rows[at] for at in plain + free]


def elected(inputs: Sequence[Input], ballots: Sequence[Ballot]) -> list[Answered]:
    """With no reference: the answers of at least three peers, and two thirds of them all."""
    rows = []
    for at, each in enumerate(inputs):
        answer, votes = _largest_bloc(each.kind, [ballot[at] for ballot in ballots])
        if votes >= 3 and 3 * votes >= 2 * len(ballots):
            rows.append(Answered(each, answer))
    return rows


def _largest_bloc(kind: CaseKind, votes: Sequence[str | None]) -> tuple[str, int]:
    blocs: dict[str, int] = {}
    for vote in votes:
        if vote is not None:
            leader = next((answer for answer in blocs if agree(kind, answer, vote)), vote)
            blocs[leader] = blocs.get(leader, 0) + 1
    return max(blocs.items(), key=lambda bloc: bloc[1], default=("", 0))
