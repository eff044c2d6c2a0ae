"""Each student's mastery of each concept across a term, and the hint that it puts first."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from repairer.mastery import fit, observe, trace
from repairer.report.student_result import StudentResult, people_of


class Estimate(NamedTuple):
    right: bool  # in this submission
    mastery: float  # given it and the student's earlier ones


def estimate_mastery(rows: Sequence[StudentResult]) -> list[dict[str, Estimate]]:
    """For each row, by concept. Rows are in the term's order. One assignment is no history."""
    estimates: list[dict[str, Estimate]] = [{} for _ in rows]
    if len({row.assignment for row in rows}) < 2:
        return estimates
    histories: dict[str, dict[int, dict[int, bool]]] = defaultdict(lambda: defaultdict(dict))
    for index, (row, person) in enumerate(zip(rows, people_of(rows), strict=True)):
        seen = observe(row.submission, row.record) if row.submission else {}
        for concept, right in seen.items():
            histories[concept][person][index] = right
    for concept, by_person in sorted(histories.items()):
        parameters = fit(list(answers.values()) for answers in by_person.values())
        for answers in by_person.values():
            beliefs = trace(list(answers.values()), parameters)
            for (index, right), belief in zip(answers.items(), beliefs, strict=True):
                estimates[index][concept] = Estimate(right, belief)
    return estimates


def weakest_first(row: StudentResult, mastery: Mapping[str, Estimate]) -> StudentResult:
    """Hints on no known concept keep their order, after the others."""
    if not (mastery and row.extras.ladders):
        return row
    ladders = sorted(
        row.extras.ladders,
        key=lambda one: mastery[one.concept].mastery if one.concept in mastery else 1,
    )
    return replace(row, hints=ladders[0].hints, extras=replace(row.extras, ladders=tuple(ladders)))
