"""PyDex's prompts. What many prompts share comes first, so that a prefix cache serves it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from repairer.core.assignment import Rules
from repairer.core.protocols import Model
from repairer.core.search import Example, Lead
from repairer.proposers.model import evidence
from repairer.proposers.model.excerpts import FIX_PROGRAM, Excerpt
from repairer.proposers.model.privacy import listing
from repairer.source.distance import Ruler

Messages = tuple[tuple[str, str], ...]

SHOTS = 3
_TURN_TOKENS = 6
_USABLE_SHARE = 0.9  # of the context, since tokens are only estimated
WRITER = "You write short, correct Python programs. Reply with code only."
_ROLE = "You fix students' Python programs, changing as little as you can. Reply with code only."
_OWN_APPROACH = "Keep the student's approach and names."


class Recipe(NamedTuple):
    """What a prompt holds besides the code."""

    diagnostics: bool = False
    statement: bool = False
    tests: bool = False
    shots: bool = True


SYNTAX_POOL = (Recipe(diagnostics=True, shots=False), Recipe(shots=False))
SEMANTIC_POOL = (  # best first
    Recipe(diagnostics=True, statement=True, tests=True),
    Recipe(diagnostics=True, tests=True),
    Recipe(diagnostics=True, statement=True),
    Recipe(statement=True),
    Recipe(diagnostics=True),
    Recipe(),
)


def nearest_examples(examples: Sequence[Example], lead: Lead) -> list[Example]:
    """By Hamming distance between test vectors. Among equals, the program most like this one."""
    vector, ruler = lead.verdict.failures, Ruler(lead.source)

    def distance(example: Example) -> tuple[int, int]:
        # The lead's vector may run on into generated cases, which the bank never saw.
        hamming = sum(a != b for a, b in zip(example.failures, vector, strict=False))
        return hamming, ruler.distance(example.faulty)

    return sorted(examples, key=distance)[:SHOTS]


def describe_rules(rules: Rules) -> str:
    banned = sorted(rules.banned_names | rules.banned_imports)
    return f"Do not use: {', '.join(banned)}." if banned else ""


@dataclass(frozen=True)
class Draft:
    """A prompt in parts, so that it can shed some until it fits."""

    excerpt: Excerpt
    statement: str = ""
    rules: str = ""
    shots: tuple[Example, ...] = ()
    diagnostics: str = ""
    tests: tuple[str, ...] = ()
    role: str = f"{_ROLE} {_OWN_APPROACH}"

    def messages(self) -> Messages:
        task = self.statement and f"The task:\n{self.statement}"
        turns = [("system", _paragraphs(task, self.role, self.rules))]
        for shot in reversed(self.shots):  # the nearest goes next to the question
            turns.append(("user", _paragraphs(_shot(shot.faulty), FIX_PROGRAM)))
            turns.append(("assistant", _shot(shot.correct)))
        excerpt = self.excerpt
        question = _paragraphs(
            excerpt.context
            and f"An outline of the rest of the program:\n{_fenced(excerpt.context)}",
            excerpt.code and _fenced(excerpt.code),
            self.diagnostics,
            *self.tests,
            excerpt.request,
        )
        return (*turns, ("user", question))

    def fitted(self, model: Model, answer_tokens: int) -> Messages | None:
        """The fullest form that leaves room for the answer."""
        room = model.context_tokens * _USABLE_SHARE - answer_tokens
        for draft in self._ever_shorter():
            messages = draft.messages()
            if sum(model.count_tokens(text) + _TURN_TOKENS for _, text in messages) <= room:
                return messages
        return None

    def _ever_shorter(self) -> Iterator["Draft"]:
        draft, names = self, self.excerpt.names
        yield draft
        while draft.shots:
            yield (draft := replace(draft, shots=draft.shots[:-1]))
        yield (draft := replace(draft, tests=draft.tests[:1]))
        while len(draft.statement) > evidence.VALUE_CHARACTERS:
            shorter = evidence.clip_statement(draft.statement, names, len(draft.statement) // 2)
            yield (draft := replace(draft, statement=shorter))
        yield (draft := replace(draft, excerpt=replace(draft.excerpt, context="")))
        yield (draft := replace(draft, statement=""))
        yield replace(draft, tests=())


def _shot(program: str) -> str:
    return _fenced(listing(program, docstrings=False))


def _fenced(code: str) -> str:
    return f"```python\n{code}\n```"


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)
