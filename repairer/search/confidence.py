"""Whether a patch is likely to be the fix that the student needs."""

import logging
from collections.abc import Iterator

from repairer.analysis.calls import function_at
from repairer.core.record import Confidence
from repairer.search.patch import LARGEST_MEND, ODD, Patch
from repairer.search.problem import RepairProblem
from repairer.search.unfinished_functions import Unfinished
from repairer.source.alignment import changed_lines
from repairer.source.program import read

_LONG_SHOT = 4.0  # unlikelihood for each changed line, where only the tests vouch for a patch
# A longer program can be put right in many places. Past this, half were not the student's.
_LONG_SHOT_AMONG_MANY = 2.8
_SHORT_PROGRAM = 100  # tokens: a dozen lines
# Of cost. The search looks only for closer rivals, but where it met one within this in a longer
# program, the winner was mostly not the student's fix.
_RIVAL_AMONG_MANY = 6

_log = logging.getLogger(__name__)


def confidence_in(
    problem: RepairProblem, patch: Patch, rewrite: bool, unfinished: Unfinished | None
) -> Confidence:
    """`unfinished` is given for a partial patch."""
    doubt = "it is a rewrite" if rewrite else next(_doubts(problem, patch, unfinished), None)
    _log.info("confidence is %s", f"low: {doubt}" if doubt else "high")
    return "low" if doubt else "high"


def _doubts(problem: RepairProblem, patch: Patch, unfinished: Unfinished | None) -> Iterator[str]:
    start, naturalness = problem.start.source, problem.pricing.naturalness
    lines = changed_lines(start, patch.source)
    if patch.objection:
        yield "it fails a generated case"
    if patch.penalty - naturalness.style_cost(patch.source) >= ODD:
        yield "it leaves odd code"
    if problem.pricing.size_of(patch) > LARGEST_MEND and lines:
        yield "it is large"
    if naturalness.tuned_numbers(patch.source):
        yield "it tunes a constant to the tests"
    is_long = len(problem.context.ruler.spelling) > _SHORT_PROGRAM
    margin = _RIVAL_AMONG_MANY if is_long else problem.rival_margin
    sound = (other for other in problem.patches if other.objection is None)
    if any(problem.rivals(patch, other, margin) for other in sound):
        yield "a patch nearly as likely changes other lines"
    is_checked = problem.goal.generated and not (is_long and patch.origin == "mutation")
    is_vouched_for = unfinished is None and (is_checked or patch.origin == "transplant")
    long_shot = _LONG_SHOT_AMONG_MANY if is_long else _LONG_SHOT
    own_unlikelihood = patch.unlikelihood - problem.start.cost
    if not is_vouched_for and lines and own_unlikelihood > long_shot * len(lines):
        yield "its edits are unlikely ones"
    if unfinished and lines and (program := read(start)):
        changed = {function_at(program, line) for line in lines}
        if None in changed or not changed.isdisjoint(unfinished.still_wrong):
            yield "code that it changes is still wrong"
