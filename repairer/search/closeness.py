"""How near an outcome is to passing, from 0 to 1.

Pass counts alone leave a search blind: most first steps towards a repair pass nothing new.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz.distance import Indel

from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Verdict

_WORD = re.compile(r"-?\d+\.?\d*|\w+|[^\s,]")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_LONGEST = 600
_SILENT = 0.17
_RAN = 0.25  # what finishing is worth, whatever the answer
_NEARLY = 0.55  # and what the nearest wrong answer adds
_SHORT_OF_PASSING = 0.9  # the most that a test of many assertions gives until the last holds


def mean_closeness(cases: Sequence[Case], verdict: Verdict) -> float:
    return sum(map(closeness, cases, verdict.outcomes)) / len(cases) if cases else 1.0


def closeness(case: Case, outcome: Outcome) -> float:
    if outcome.result == "passed":
        return 1.0
    if case.kind != "native":
        return _at_one_check(case, outcome)
    # A test's length is unknown, so each further assertion that holds is a smaller step.
    checks = outcome.assertions + _at_one_check(case, outcome)
    return _SHORT_OF_PASSING * checks / (checks + 1)


def _at_one_check(case: Case, outcome: Outcome) -> float:
    expected = outcome.expected or case.expected
    if outcome.result == "wrong":
        if not outcome.actual.strip() and case.kind == "stdin":
            return _SILENT
        return _RAN + _NEARLY * _likeness(case.kind, outcome.actual[:_LONGEST], expected)
    if outcome.result != "raised" or outcome.failure is None:
        return 0.08
    if "SyntaxError" in outcome.failure.classes:
        return 0.0
    progress = 0.06 * (1 - 8 / (8 + (outcome.failure.lines or (0,))[0]))  # a later crash is better
    actual = outcome.actual[:_LONGEST]
    return 0.09 + progress + (0.3 * _likeness(case.kind, actual, expected) if actual else 0)


@lru_cache(maxsize=16384)
def _likeness(kind: str, actual: str, expected: str) -> float:
    actual, expected = actual.strip(), expected[:_LONGEST].strip()
    if not actual or actual == "None":
        return 0.0
    values = _number_likeness(_NUMBER.findall(actual), _NUMBER.findall(expected))
    if kind == "stdin":
        text = Indel.normalized_similarity(actual, expected)
        return text if values is None else (text + values) / 2
    mine, wanted = _WORD.findall(actual), _WORD.findall(expected)
    same_type = _type_mark(actual) == _type_mark(expected)
    order = Indel.normalized_similarity(mine, wanted) if values is None else values
    content = Indel.normalized_similarity(sorted(mine), sorted(wanted))
    return 0.25 * same_type + 0.35 * content + 0.4 * order


def _type_mark(shown: str) -> str:
    return shown[0] if shown[:1] in ("[", "(", "{", "'") else str(shown[-1:].isdigit())


def _number_likeness(mine: list[str], wanted: list[str]) -> float | None:
    if not wanted:
        return None
    if len(mine) != len(wanted) or len(mine) > 3:
        return Indel.normalized_similarity(mine, wanted)
    gaps = (abs(float(a[:20]) - float(b[:20])) for a, b in zip(mine, wanted, strict=True))
    return sum(1.0 if not gap else 0.7 / (1 + gap) for gap in gaps) / len(wanted)
