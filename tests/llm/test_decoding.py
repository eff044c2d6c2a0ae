"""The embedded sampler's savings, on a toy model that copies its prompt with one choice to make."""

import itertools

from repairer.core.deadline import NEVER
from repairer.llm import decoding
from repairer.llm.decoding import AnswerTree, Odds

PROMPT = [*range(100, 140), 100]
FORK = 130


class Copier:
    def __init__(self):
        self.batches = 0

    def odds(self, tokens, last, deadline):
        self.batches += 1
        return [
            Odds([token + 1, 500, 900], [0, -0.1 if token == FORK else -9, -9])
            for token in tokens[-last:]
        ]


def draw(tree, seed, temperature=0.8):
    return list(itertools.islice(tree.sample(temperature, seed, NEVER), 35))


def test_speculation_saves_batches_and_changes_no_answer(monkeypatch):
    eager, plain = Copier(), Copier()
    answers = [draw(AnswerTree(PROMPT, eager.odds, 4096), seed) for seed in range(6)]
    monkeypatch.setattr(decoding, "guess_ahead", lambda tokens: [])
    assert [draw(AnswerTree(PROMPT, plain.odds, 4096), seed) for seed in range(6)] == answers
    assert eager.batches < plain.batches / 2


def test_samples_pay_only_for_where_they_differ():
    model = Copier()
    tree = AnswerTree(PROMPT, model.odds, 4096)
    assert draw(tree, 0, temperature=0) == list(range(101, 136))
    first = model.batches
    assert len({tuple(draw(tree, seed)) for seed in range(20)}) == 2
    assert model.batches - first <= 4
