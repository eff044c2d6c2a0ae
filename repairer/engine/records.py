"""A search's result, as the fields of the record."""

from dataclasses import replace
from typing import TYPE_CHECKING

from repairer.core.record import PartialRepair, Repair
from repairer.submissions.submission import Submission

if TYPE_CHECKING:
    from repairer.search import SearchResult


def with_result(record: Repair, result: "SearchResult", submission: Submission) -> Repair:
    patch, partial, failure = result.patch, result.partial, result.model_error
    record = replace(
        record,
        candidates=result.candidates,
        deadline_hit=record.deadline_hit or result.deadline_hit,
        test_gap=result.test_gap,
    )
    if patch:
        return replace(
            record,
            status="repaired",
            tests=replace(record.tests, passed_after=record.tests.total),
            **submission.as_patch(patch.source)._asdict(),
            edit_distance=patch.distance,
            origin=patch.origin,
            rewrite=patch.rewrite,
            confidence=patch.confidence,
            agrees_with_reference=patch.agrees,
            counterexample=patch.counterexample,
            warnings=(*record.warnings, failure) if failure else record.warnings,
        )
    if failure:
        return replace(record, status="error", error=failure)
    if partial:
        saved = submission.as_patch(partial.source)._asdict()
        better = PartialRepair(**saved, edit_distance=partial.distance, passed=partial.passed)
        record = replace(record, partial=better, confidence=partial.confidence)
    still_wrong, unwritten = result.unfinished
    return replace(record, still_wrong=still_wrong, unwritten=unwritten)
