"""Which answers a patch must give, going by the programs that pass the suite."""

from collections.abc import Collection, Sequence

from repairer.core.suite import CaseKind
from repairer.oracle.answers import agree
from repairer.oracle.peers import Ballot
from repairer.oracle.to_cases import UNCHECKED, Answered, Input

_REFERENCE_VOTES = 2  # so that one peer with a bug cannot veto the input that shows it
_FEWEST_FOR_EDGE = 4
_DOUBTFUL_PER_EDGE = 6  # they only choose between equal patches, so they are worth few runs


def weighed(
    rows: Sequence[Answered], ballots: Sequence[Ballot], allowed: Collection[str] = ()
) -> list[Answered]:
    """The reference's answers that its peers do not contradict, with the doubtful ones last.

    `allowed` are the edges that the statement or the reference's own code provides for.
    """
    backing = [
        [agree(row.input.kind, row.answer, vote) for row, vote in zip(rows, ballot, strict=True)]
        for ballot in ballots
    ]
    standing = []
    for at, row in enumerate(rows):
        dissent = [ballot[at] for ballot, b in zip(ballots, backing, strict=True) if not b[at]]
        support = _REFERENCE_VOTES + len(ballots) - len(dissent)
        _, rivals = _largest_bloc(row.input.kind, dissent)
        if support > len(dissent) and 4 * rivals <= 3 * support:
            standing.append(at)
    fair = [at for at in standing if rows[at].input.edge is None]
    # An edge is judged as a whole, as on any one input differing programs may agree by luck.
    sound = [backs for backs in backing if all(backs[at] for at in fair)]
    enough = len(sound) >= max(_FEWEST_FOR_EDGE, 2 * len(ballots) / 3)
    doubtful = []
    for edge in dict.fromkeys(row.input.edge for row in rows if row.input.edge):
        group = [at for at, row in enumerate(rows) if row.input.edge == edge]
        backers = sum(all(backs[at] for at in group) for backs in sound)
        kept = [at for at in standing if rows[at].input.edge == edge]
        if (enough and backers == len(sound)) or (edge in allowed and 2 * backers >= len(sound)):
            fair += kept
        else:
            kept = [at for at in kept if not rows[at].input.is_moot]
            doubtful += kept if edge == UNCHECKED else kept[:_DOUBTFUL_PER_EDGE]
    return [rows[at] for at in fair] + [rows[at]._replace(doubtful=True) for at in doubtful]


def by_majority(inputs: Sequence[Input], ballots: Sequence[Ballot]) -> list[Answered]:
    """With no reference: the answers of at least three peers, and two thirds of them all."""
    rows = []
    for at, each in enumerate(inputs):
        answer, votes = _largest_bloc(each.kind, [ballot[at] for ballot in ballots])
        if votes >= 3 and 3 * votes >= 2 * len(ballots):
            rows.append(Answered(each, answer, doubtful=each.edge is not None))
    return rows


def _largest_bloc(kind: CaseKind, votes: Sequence[str | None]) -> tuple[str, int]:
    blocs: dict[str, int] = {}
    for vote in votes:
        if vote is not None:
            leader = next((answer for answer in blocs if agree(kind, answer, vote)), vote)
            blocs[leader] = blocs.get(leader, 0) + 1
    return max(blocs.items(), key=lambda bloc: bloc[1], default=("", 0))
