"""Keeping the class list out of prompts.

Prompts never hold comments or file names. This catches what is left, such as a name in a string.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from repairer.core.assignment import Assignment
from repairer.core.deadline import NEVER, Deadline
from repairer.core.errors import ModelError
from repairer.core.protocols import Model, Prompt, Usage
from repairer.submissions.uploads import Upload

# One word or a short number is as likely to be part of the program.
_DISTINCTIVE = re.compile(r"\S+( \S+)+|\S+@\S+|(?=.*\d)\S{5,}")

BUDGET_SPENT = "the model was not asked in full, as --token-budget was spent"


def names_in_programs(uploads: Sequence[Upload], assignment: Assignment) -> tuple[str, ...]:
    """The names and ids that some program holds, unless the task itself uses them."""
    programs = [u.submission.source for u in uploads if u.submission]
    code = "\n".join([*programs, *(text for u in uploads for text in u.earlier)]).lower()
    tests = (f"{case.given} {case.expected} {case.text}" for case in assignment.suite.cases)
    task = "\n".join([assignment.statement, assignment.reference or "", *tests]).lower()
    known = {text.lower() for upload in uploads for text in upload.student}
    found = (t for t in known if _DISTINCTIVE.fullmatch(t) and t in code and t not in task)
    return tuple(sorted(found, key=lambda text: (-len(text), text)))


class BatchModel:
    """Hides the names from a model, stops at a number of tokens, and remembers its faults.

    An answer need not have them put back: the minimiser undoes a change that no test needs.
    """

    def __init__(self, model: Model, names: Sequence[str]) -> None:
        self._model = model
        listed = "|".join(map(re.escape, names)) or "(?!)"
        self._names = re.compile(rf"(?<!\w)(?:{listed})(?!\w)", re.IGNORECASE)
        self.name, self.embedded = model.name, model.embedded
        self.faults: set[str] = set()
        self._last_token = math.inf

    def allow(self, tokens: int | None) -> None:
        self._last_token = math.inf if tokens is None else self.usage.tokens + tokens
        self.faults.clear()

    @property
    def context_tokens(self) -> int:
        return self._model.context_tokens

    @property
    def usage(self) -> Usage:
        return self._model.usage

    def count_tokens(self, text: str) -> int:
        return self._model.count_tokens(text)

    def complete(self, prompts: Sequence[Prompt], deadline: Deadline = NEVER) -> Iterator[str]:
        if self.usage.tokens >= self._last_token:
            self.faults.add(BUDGET_SPENT)  # and no error, so the program keeps what search found
            return
        try:
            yield from self._model.complete([self._hidden(one) for one in prompts], deadline)
        except ModelError as error:
            self.faults.add(str(error))
            raise
        finally:
            self.name = self._model.name  # a server tells it at first contact

    def _hidden(self, prompt: Prompt) -> Prompt:
        messages = ((role, self._names.sub("STUDENT", text)) for role, text in prompt.messages)
        return replace(prompt, messages=tuple(messages))
