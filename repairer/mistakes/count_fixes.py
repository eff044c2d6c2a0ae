"""Counts which edits real fixes made, among all that were on offer: the prior's tables."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from repairer.core.search import Lead
from repairer.core.verdict import Verdict
from repairer.mistakes.fix_context import Site
from repairer.mistakes.hunk_matching import Matcher
from repairer.mistakes.prior import Counts, Kinds, Prior, kinds_of
from repairer.source.hunks import Hunk, cut
from repairer.source.program import read

_ONE_IN = 3  # of the statements that a fix left alone, those that are sampled
_MOST_HUNKS = 3  # a longer patch is partly clean-up, and counts for no more than this


@dataclass
class Observation:
    """One real fix: every edit that was on offer, and those that the student made."""

    offered: Counter[tuple[Kinds, float]]  # with the hand-set cost
    made: list[tuple[Kinds, float]]
    weight: float  # of each that was made


def observe(faulty: str, fixed: str) -> Observation | None:
    """None where no fix makes any of the student's changes."""
    before, after = read(faulty), read(fixed)
    if before is None or after is None or not (hunks := cut(faulty, fixed)):
        return None
    site = Site(before, Lead(faulty, (), Verdict(())))
    matcher = Matcher(before, after, hunks)
    offered: Counter[tuple[Kinds, float]] = Counter()
    made: dict[Hunk, tuple[Kinds, float]] = {}
    for node in filter(matcher.is_near, before.nodes):
        for fix, edit, estimate in site.edits_at(node):
            offer = kinds_of(fix, edit, estimate, node, before), estimate
            offered[offer] += 1
            is_clean_up = len(hunks) > 1 and not edit.text
            for hunk in () if is_clean_up else matcher.hunks_of(edit)[:1]:
                made[hunk] = min(made.get(hunk, offer), offer, key=lambda one: one[1])
    for node in before.nodes if made else ():
        if not matcher.is_near(node) and getattr(node, "lineno", 0) % _ONE_IN == 0:
            for fix, edit, estimate in site.edits_at(node):
                offered[kinds_of(fix, edit, estimate, node, before), estimate] += _ONE_IN
    weight = min(1, _MOST_HUNKS / len(hunks))
    return Observation(offered, list(made.values()), weight) if made else None


def count(observations: Sequence[Observation], base: Prior) -> Counts:
    """Each finer kind is counted against what the coarser ones already explain."""
    table: Counts = {}
    for level in range(3):
        prior = Prior(*base.tables, table)
        chance = cache(lambda offer, prior=prior: math.exp(-prior.cost(*offer)))
        made: defaultdict[str, float] = defaultdict(float)
        expected: defaultdict[str, float] = defaultdict(float)
        for seen in observations:
            chances = [(offer[0][level], n * chance(offer)) for offer, n in seen.offered.items()]
            scale = seen.weight * len(seen.made) / sum(one for _, one in chances)
            for kind, one in chances:
                expected[kind] += scale * one
            for kinds, _ in seen.made:
                made[kinds[level]] += seen.weight
        table |= {kind: (made[kind], expected[kind]) for kind in expected}
    return table


def adapted(prior: Prior, fixes: Iterable[tuple[str, str]]) -> Prior:
    """With a course's own pairs of a faulty program and its fix."""
    seen = filter(None, (observe(*pair) for pair in fixes))
    return Prior(*prior.tables, count(list(seen), prior))
