"""What one submission may spend of an embedded model, counted in tokens so that a run repeats."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Prefix

from repairer.core.deadline import Deadline
from repairer.core.protocols import Model, Prompt

_READ_PER_WRITTEN = 3  # tokens in the same time: 2.5 with AVX2, and 4 with AVX-512
_LEAST_CHARGE = 20  # a repeated answer is nearly free, but asking must end


class Allowance:
    def __init__(self, tokens: float) -> None:
        self._left = self._tokens = tokens
        self._last_prompt = ""
        self._answers: set[str] = set()

    @property
    def is_spent(self) -> bool:
        return self._left <= 0

    def renew(self) -> None:
        self._left = self._tokens

    def complete(
        self, model: Model, prompts: Sequence[Prompt], deadline: Deadline
    ) -> Iterator[str]:
        """A server gets every prompt at once; an embedded model one by one, while this lasts."""
        if not model.embedded:
            yield from model.complete(prompts, deadline)
            return
        for prompt in prompts:
            if self.is_spent:
                return
            text = "".join(text for _, text in prompt.messages)
            unread = text[Prefix.similarity(text, self._last_prompt) :]
            self._left -= model.count_tokens(unread) // _READ_PER_WRITTEN
            self._last_prompt = text
            owed = prompt.samples
            for answer in model.complete([prompt], deadline):
                is_new = answer not in self._answers
                self._left -= max(_LEAST_CHARGE, is_new * model.count_tokens(answer))
                self._answers.add(answer)
                owed -= 1
                yield answer
                if self._left <= 0:
                    return
            self._left -= owed * prompt.max_tokens  # those were cut off
