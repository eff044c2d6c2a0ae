"""Pieces of a model's answers, tried one at a time. A wrong answer often holds the right line."""

from collections.abc import Iterator, Sequence

from repairer.core.protocols import Role
from repairer.core.search import Candidate, Lead
from repairer.proposers.transplant.grafts import Ingredients, grafts
from repairer.source.program import read

_MOST_ANSWERS = 24  # a round of a server's samples, some of them read in two ways


class MixingProposer:
    """`answers` is the asking proposer's own list, so it is empty until the model has spoken."""

    name = "model"
    role: Role = "edit"

    def __init__(self, answers: Sequence[str]) -> None:
        self._answers = answers
        self._ingredients = (0, Ingredients([]))  # and the number of answers that they came from

    def propose(self, lead: Lead) -> Iterator[Candidate]:
        program = read(lead.source) if self._answers else None
        if program is None:
            return
        if self._ingredients[0] != len(self._answers):
            latest = list(self._answers[-_MOST_ANSWERS:])
            self._ingredients = len(self._answers), Ingredients(latest)
        for edit, cost in grafts(program, self._ingredients[1], lead.traces):
            yield Candidate(edit.apply(lead.source), self.name, cost)
