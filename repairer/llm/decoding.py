"""Sampling for a CPU, where a repair mostly copies its prompt and samples mostly copy each other.

The odds after each partial answer are kept. So a second sample is free for as long as it follows
an earlier one, and a duplicate costs nothing at all. When new odds are needed, the text that the
answer seems to be copying is read in the same batch (prompt-lookup speculation), and the odds
along it are kept too. Neither changes what is drawn.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from repairer.core.deadline import Deadline

TOP_TOKENS = 20
LEAST_SHARE = 0.04  # of the likeliest token's probability; rarer tokens are mostly slips
LONGEST_MATCH = 8


class Odds(NamedTuple):
    """The likeliest next tokens, best first."""

    tokens: list[int]
    logits: list[float]

    def draw(self, temperature: float, chance: random.Random) -> int:
        if temperature <= 0:
            return self.tokens[0]
        gaps = [logit - self.logits[0] for logit in self.logits]
        weights = [math.exp(gap / temperature) * (gap >= math.log(LEAST_SHARE)) for gap in gaps]
        return chance.choices(self.tokens, weights)[0]


def guess_ahead(tokens: Sequence[int]) -> list[int]:
    """What followed the longest earlier match of the last tokens. A longer match earns more.

    A guess and the token before it fill a multiple of four rows, as llama.cpp's kernels do.
    """
    best_length = best_end = 0
    for end in range(len(tokens) - 1, 0, -1):
        length = 0
        while length < min(end, LONGEST_MATCH) and tokens[end - 1 - length] == tokens[-1 - length]:
            length += 1
        if length > best_length:
            best_length, best_end = length, end
    count = 7 if best_length == LONGEST_MATCH else 3 if best_length >= 2 else 0
    return list(tokens[best_end : best_end + count])


class AnswerTree:
    """The answers to one prompt."""

    def __init__(
        self,
        prompt: Sequence[int],
        odds: Callable[[Sequence[int], int, Deadline], list[Odds]],
        context_tokens: int,
    ) -> None:
        self.prompt = prompt
        self._odds = odds
        self._context_tokens = context_tokens
        self._known: dict[tuple[int, ...], Odds] = {}

    def sample(self, temperature: float, seed: int, deadline: Deadline) -> Iterator[int]:
        """Tokens without end: the caller knows where an answer stops."""
        chance = random.Random(seed)
        answer: tuple[int, ...] = ()
        while True:
            if answer not in self._known:
                self._explore(answer, deadline)
            answer += (self._known[answer].draw(temperature, chance),)
            yield answer[-1]

    def _explore(self, answer: tuple[int, ...], deadline: Deadline) -> None:
        tokens = [*self.prompt, *answer]
        guess = guess_ahead(tokens)[: self._context_tokens - len(tokens)]
        for taken, odds in enumerate(self._odds(tokens + guess, len(guess) + 1, deadline)):
            self._known.setdefault((*answer, *guess[:taken]), odds)
