"""Every rule's own example."""

from itertools import islice

import pytest

from repairer.proposers.syntax import explained_readings, rules

RULES = [
    *rules.FILE_RULES,
    *rules.STATEMENT_RULES,
    *rules.GUESSES,
    *rules.LAST_RESORTS,
    *rules.OUTLINE_RULES,
]
# These are meant to lose to a rule that knows better, so they need only be on offer.
FALLBACKS = {rule.name for rule in rules.GUESSES} | {"drop_line", "unfinished_assignment"}


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_example_is_among_the_first_readings(rule):
    first = islice(explained_readings(rule.before), 30 if rule.name in FALLBACKS else 2)
    used = {reading.source: [fix.rule for fix in reading.fixes] for reading in first}
    assert rule.after in used
    assert rule.name in used[rule.after]


def test_rule_names_are_distinct():
    assert len({rule.name for rule in RULES}) == len(RULES)
