"""Renaming a donor's variables to the student's."""

import ast
import re
from collections import Counter

from rapidfuzz.distance import Levenshtein

from repairer.analysis import names
from repairer.analysis.roles import Roles
from repairer.source.program import Program
from repairer.source.tokens import tokenize

_ANONYMOUS = 0
_MOST_TRIALS = 400
_Pair = tuple[str, str]  # a donor's name, and one of the student's that suits it


class Aligner:
    """Both programs are spelt one character to a token, so a renaming is one `translate`."""

    def __init__(self, student: str, own_names: list[str]) -> None:
        self._codes: dict[str, int] = {}
        self._spelling = self._spell(student)
        self._functions = set(re.findall(r"\bdef\s+(\w+)", student))
        self._roles = Roles(student)
        self._own = [name for name in own_names if name in self._codes]

    def _spell(self, source: str) -> str:
        words = (token.text or token.kind + " " for token in tokenize(source))
        return "".join([chr(self._codes.setdefault(word, len(self._codes) + 1)) for word in words])

    def align(self, donor: Program, pinned: dict[str, str]) -> str:
        """The donor under the one-to-one renaming that brings it closest to the student."""
        spelling = self._spell(donor.source)
        keywords = {node.arg for node in donor.nodes if isinstance(node, ast.keyword)}
        bound = [*names.variables(donor.nodes), *donor.functions]
        own_keywords = keywords & {node.arg for node in donor.nodes if isinstance(node, ast.arg)}
        theirs = [n for n in dict.fromkeys(bound) if n not in pinned and n not in own_keywords]
        fixed = set(names.uses(donor.nodes)) - set(theirs) - set(pinned) | set(pinned.values())
        mine = [name for name in self._own if name not in fixed]
        spelling = spelling.translate(self._table(pinned, offset=len(self._codes) + 1))
        mapping: dict[str, str] = {}
        roles = Roles(donor.source)
        for functions in (False, True):  # a function's name would mislead on a variable
            a = [name for name in theirs if (name in donor.functions) == functions]
            b = [name for name in mine if (name in self._functions) == functions]
            pairs = [(x, y) for x in a for y in b if roles.suits(x, self._roles, y)]
            if pairs:
                voted = self._vote(spelling, a, b, pairs)
                mapping |= self._improve(spelling, pinned, voted, a, pairs)
        taken = {*mapping.values(), *fixed}
        for name in theirs:
            if name not in mapping and name in taken:
                mapping[name] = names.fresh_name(name, {*taken, *theirs, *self._own})
                taken.add(mapping[name])
        return names.rename(donor, donor.nodes, mapping | pinned).apply(donor.source)

    def _table(self, pinned: dict[str, str], offset: int) -> dict[int, int]:
        """Moves pinned names clear of every other code, to where `_improve` finds them."""
        codes = self._codes
        return {codes[a]: offset + codes.get(b, 0) for a, b in pinned.items() if a in codes}

    def _vote(
        self, spelling: str, theirs: list[str], mine: list[str], pairs: list[_Pair]
    ) -> dict[str, str]:
        """Pairs the names that most often stand in the same place."""
        their_names = {self._codes[name]: name for name in theirs if name in self._codes}
        my_names = {self._codes[name]: name for name in mine}
        blind = Levenshtein.opcodes(
            spelling.translate(dict.fromkeys(their_names, _ANONYMOUS)),
            self._spelling.translate(dict.fromkeys(my_names, _ANONYMOUS)),
        )
        votes = Counter(
            (ord(spelling[block.a + step]), ord(self._spelling[block.b + step]))
            for block in blind.as_matching_blocks()
            for step in range(block.size)
        )
        mapping: dict[str, str] = {}
        for (a, b), _ in votes.most_common():
            if (
                (their_names.get(a), my_names.get(b)) in pairs
                and their_names[a] not in mapping
                and my_names[b] not in mapping.values()
            ):
                mapping[their_names[a]] = my_names[b]
        return mapping

    def _improve(
        self,
        spelling: str,
        pinned: dict[str, str],
        mapping: dict[str, str],
        theirs: list[str],
        pairs: list[_Pair],
    ) -> dict[str, str]:
        """Tries each other pairing once, swapping with whoever holds the name."""
        codes, offset = self._codes, len(self._codes) + 1
        base = {codes[name]: _ANONYMOUS for name in theirs if name in codes}
        base |= {offset + codes[name]: codes[name] for name in pinned.values() if name in codes}

        def distance(trial: dict[str, str]) -> int:
            table = base | {codes[a]: codes[b] for a, b in trial.items()}
            return Levenshtein.distance(spelling.translate(table), self._spelling)

        best = distance(mapping)
        pairs = [(a, b) for a, b in pairs if a in codes]
        for a, b in pairs if len(pairs) <= _MOST_TRIALS else ():
            if mapping.get(a) == b:
                continue
            trial = {x: y for x, y in mapping.items() if y != b} | {a: b}
            if a in mapping:
                trial |= {
                    x: mapping[a] for x, y in mapping.items() if y == b and (x, mapping[a]) in pairs
                }
            if (reached := distance(trial)) < best:
                best, mapping = reached, trial
        return mapping
