"""A broken statement in its surroundings: all that a statement rule may look at."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

from repairer.proposers.syntax.line import Line
from repairer.proposers.syntax.rule import Edits, Rule, Table
from repairer.proposers.syntax.vocabulary import Vocabulary

_MOST_PLACES = 40


@dataclass(frozen=True)
class Site:
    line: Line
    offset: int  # where Python gave up
    vocabulary: Vocabulary
    heads_block: bool  # the next statement is indented further

    @property
    def at(self) -> int:
        """The index of the token where Python gave up."""
        return max(0, bisect_right(self.line.tokens, self.offset, key=lambda t: t.start) - 1)

    def nearest(self, indexes: Iterable[int]) -> list[int]:
        """As many of these tokens as are worth trying in a very long statement, in order."""
        at, last = self.at, len(self.line.tokens)
        by_distance = sorted(indexes, key=lambda index: min(abs(index - at), last - index))
        return sorted(by_distance[:_MOST_PLACES])


class StatementRules(Table[Site, str]):
    def rewrite(
        self, name: str, pattern: str, costs: dict[str, float], before: str, after: str
    ) -> None:
        """Adds a rule that replaces a pattern in `Line.masked` with each template in `costs`."""

        def apply(site: Site) -> Edits:
            for template, cost in costs.items():
                for rank, text in enumerate(site.line.rewrites(pattern, template)):
                    yield cost + 0.1 * bool(rank), text

        self.append(Rule(name, apply, before, after))
