"""Putting the stages together: whole programs that compile, the likeliest first."""

import heapq
from collections.abc import Iterator
from itertools import islice, pairwise

from repairer.core.protocols import Role
from repairer.core.search import Candidate, Lead
from repairer.proposers.syntax.line import line_of
from repairer.proposers.syntax.outline_search import OutlineSearch
from repairer.proposers.syntax.rule import Fix, Reading
from repairer.proposers.syntax.rules import FILE_RULES
from repairer.proposers.syntax.site import Site
from repairer.proposers.syntax.statement_search import Option, StatementSearch
from repairer.proposers.syntax.statements import error_offset, is_sound, split
from repairer.proposers.syntax.vocabulary import Vocabulary
from repairer.source.parsing import syntax_error
from repairer.source.tokens import indent_width

NAME = "syntax"

_MOST_READINGS = 30
_MOST_COMBINATIONS = 40
_MOST_DRAFTS = 2
_MOST_LATE_DROPS = 12
_EDITS_PER_STATEMENT = 700
_FEWEST_EDITS = 40
_EDITS_PER_DRAFT = 2000
_MOST_SEARCHES = 100  # later statements get only a few edits, so junk costs little
_GLANCE = 4
_OUTLINE_BUDGET = 150_000
_COST_RANGE = 6.0  # readings this much worse than the best are not worth a test
_LATE_DROP = 3.0

Numbered = list[tuple[int, str]]


class SyntaxProposer:
    name = NAME
    role: Role = "read"

    def propose(self, lead: Lead) -> Iterator[Candidate]:
        return readings(lead.source)


def readings(source: str) -> Iterator[Candidate]:
    """Distinct programs that compile, the likeliest first. None if the source compiles."""
    for reading in explained_readings(source):
        yield Candidate(reading.source, NAME, reading.cost)


def explained_readings(source: str) -> Iterator[Reading]:
    """The same readings, each with the rule and the source line of every edit."""
    if syntax_error(source) is not None:
        yield from islice(_distinct(source), _MOST_READINGS)


def _distinct(source: str) -> Iterator[Reading]:
    outlines = OutlineSearch(_OUTLINE_BUDGET)
    streams = [_complete(draft, outlines) for draft in _drafts(source)]
    seen: set[str] = set()
    limit = float("inf")
    for cost, text, fixes in heapq.merge(*streams, key=lambda reading: reading.cost):
        if cost > limit:
            return
        limit = min(limit, cost + _COST_RANGE)
        if text not in seen:
            seen.add(text)
            in_order = sorted(dict.fromkeys(fixes), key=lambda fix: fix.line)
            yield Reading(round(max(cost, 0.0), 2), text, tuple(in_order))


def _drafts(source: str) -> list[Reading]:
    """The source after the whole-file rules. An edit that costs nothing has no alternative."""
    drafts = [Reading(0.0, source)]
    for rule in FILE_RULES:
        following = []
        for draft in drafts:
            edits = [(c, text) for c, text in rule.apply(draft.source) if text != draft.source]
            for cost, text in edits:
                fix = Fix(rule.name, _first_difference(draft.source, text))
                following.append(Reading(draft.cost + cost, text, (*draft.fixes, fix)))
            if all(cost for cost, _ in edits):
                following.append(draft)
        if len(following) > _MOST_DRAFTS:
            following.sort(key=lambda d: d.cost + sum(not is_sound(s) for s in split(d.source)))
        drafts = following[:_MOST_DRAFTS]
    return drafts


def _first_difference(before: str, after: str) -> int:
    pairs = zip(before.split("\n"), after.split("\n"), strict=False)
    return next((number for number, (old, new) in enumerate(pairs, start=1) if old != new), 1)


def _complete(draft: Reading, outlines: OutlineSearch) -> Iterator[Reading]:
    """Layout only adds cost, so a reading is due once the next combination costs more."""
    ready: list[Reading] = []
    any_found = False
    for cost, statements, fixes in islice(_combinations(draft.source), _MOST_COMBINATIONS):
        while ready and ready[0].cost <= draft.cost + cost:
            yield heapq.heappop(ready)
        for layout in _programs(statements, outlines):
            total = draft.cost + cost + layout.cost
            heapq.heappush(ready, Reading(total, layout.source, draft.fixes + fixes + layout.fixes))
            any_found = True
        if outlines.is_spent or not (any_found or fixes):
            break
    yield from sorted(ready)


def _programs(statements: Numbered, outlines: OutlineSearch) -> list[Reading]:
    """Some faults show only in the whole, such as a misplaced `nonlocal`. Those lines go."""
    text = "\n".join(statement for _, statement in statements)
    if syntax_error(text) is None:
        return [Reading(0.0, text)]
    dropped: tuple[Fix, ...] = ()
    while len(dropped) <= _MOST_LATE_DROPS and (layouts := outlines.layouts(statements)):
        errors = [syntax_error(layout.source) for layout in layouts]
        if errors[0] is None or None in errors:
            return [
                Reading(cost + _LATE_DROP * len(dropped), source, dropped + fixes)
                for (cost, source, fixes), error in zip(layouts, errors, strict=True)
                if error is None
            ]
        numbered = _numbered(layouts[0].source)
        culprit = max(number for number, _ in numbered if number <= max(errors[0].lineno or 1, 1))
        statements = [entry for entry in numbered if entry[0] != culprit]
        dropped += (*layouts[0].fixes, Fix("drop_line", culprit))
    return []


def _numbered(source: str, first: int = 1) -> Numbered:
    numbered = []
    for text in split(source):
        numbered.append((first, text))
        first += text.count("\n") + 1
    return numbered


def _combinations(source: str) -> Iterator[tuple[float, Numbered, tuple[Fix, ...]]]:
    """One option for each broken statement, in order of total cost."""
    statements = _numbered(source)
    options = _options([text for _, text in statements])
    broken = list(options)
    queue = [(sum(choices[0].cost for choices in options.values()), 0, (0,) * len(broken))]
    while queue:
        cost, changed, ranks = heapq.heappop(queue)
        chosen = {index: options[index][rank] for index, rank in zip(broken, ranks, strict=True)}
        program: Numbered = []
        for index, (number, text) in enumerate(statements):
            if index not in chosen:
                program.append((number, text))
            elif (repaired := chosen[index].text) is not None:
                program += [(number, part) for part in split(repaired)]
        fixes = [Fix(rule, statements[i][0]) for i in broken for rule in chosen[i].rules]
        yield cost, program, tuple(fixes)
        # Only ranks from the last changed one onwards go up, so each combination comes up once.
        for place in range(changed, len(broken)):
            choices, rank = options[broken[place]], ranks[place]
            if rank + 1 < len(choices):
                extra = choices[rank + 1].cost - choices[rank].cost
                following = (*ranks[:place], rank + 1, *ranks[place + 1 :])
                heapq.heappush(queue, (cost + extra, place, following))


def _options(statements: list[str]) -> dict[int, list[Option]]:
    code = [index for index, text in enumerate(statements) if line_of(text).tokens]
    following = dict(pairwise(code))
    offsets = {i: offset for i in code if (offset := error_offset(statements[i])) is not None}
    vocabulary = Vocabulary.of(statements)
    share = max(_FEWEST_EDITS, min(_EDITS_PER_STATEMENT, _EDITS_PER_DRAFT // max(len(offsets), 1)))
    options = {}
    for rank, (index, offset) in enumerate(offsets.items()):
        text = statements[index]
        heads_block = indent_width(statements[following.get(index, index)]) > indent_width(text)
        site = Site(line_of(text), offset, vocabulary, heads_block)
        budget = share * (1 + min(text.count("\n"), 10)) if rank < _MOST_SEARCHES else _GLANCE
        options[index] = StatementSearch(site, budget).options()
    return options
