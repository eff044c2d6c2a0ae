"""What a repair rule is, and what applying rules leaves behind."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

Subject = TypeVar("Subject")
Result = TypeVar("Result")

# A cost, and the edited text. 0 is plainly meant, 1 is doubtful, and 3 or more loses code.
Edits = Iterator[tuple[float, str]]


class Fix(NamedTuple):
    rule: str
    line: int


class Reading(NamedTuple):
    cost: float
    source: str
    fixes: tuple[Fix, ...] = ()


@dataclass(frozen=True)
class Rule(Generic[Subject, Result]):
    """`before` and `after` are whole programs, and run as the rule's test."""

    name: str
    apply: Callable[[Subject], Iterator[tuple[float, Result]]]
    before: str
    after: str


class Table(list[Rule[Subject, Result]]):
    def rule(
        self, before: str, after: str
    ) -> Callable[[Callable[[Subject], Iterator[tuple[float, Result]]]], None]:
        """Adds the decorated generator under its own name."""

        def add(apply: Callable[[Subject], Iterator[tuple[float, Result]]]) -> None:
            self.append(Rule(apply.__name__, apply, before, after))

        return add
