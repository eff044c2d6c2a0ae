"""The table of mutation operators. Each one's example runs as its test."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from repairer.source.edits import Edit

# An edit and its surprise: about 1 for a mistake that every class makes, 3 for a plausible one,
# 5 for a long shot.
Changes = Iterator[tuple[Edit, float]]
Rule = TypeVar("Rule", bound=Callable[..., Changes])


@dataclass(frozen=True)
class Operator:
    changes: Callable[[Any, Any], Changes]  # takes a node and its `Site`
    on: tuple[type[ast.AST], ...]
    before: str
    after: str
    tests: tuple[tuple[str, str], ...]  # for one that needs evidence: input or call, and expected


OPERATORS: list[Operator] = []


def operator(
    *on: type[ast.AST], before: str, after: str, tests: tuple[tuple[str, str], ...] = ()
) -> Callable[[Rule], Rule]:
    def register(changes: Rule) -> Rule:
        OPERATORS.append(Operator(changes, on, before, after, tests))
        return changes

    return register
