"""Generated inputs, with the answer that a right program gives on each."""

from repairer.core.assignment import Assignment
from repairer.core.cache import Cache, content_key
from repairer.core.deadline import NEVER, Deadline
from repairer.core.protocols import Runner
from repairer.core.suite import Case
from repairer.oracle.answers import gist
from repairer.oracle.inputs import KEPT, VERSION, Input, as_cases, draw_pool, plain_inputs
from repairer.oracle.jury import Jury, summon
from repairer.oracle.reference import (
    Answered,
    answer_by_reference,
    constants,
    step_limit,
    usable,
)
from repairer.oracle.variety import varied
from repairer.oracle.voting import elected, upheld

_PEER_SLACK = 10  # a right program may take this many times the reference's steps
_PEER_STEPS = 5000  # with no reference to scale from


def generate_cases(
    assignment: Assignment,
    runner: Runner,
    cache: Cache,
    *,
    seed: int = 0,
    deadline: Deadline = NEVER,
) -> tuple[Case, ...]:
    """Small and varied ones first. There are none where nothing can say what is right."""
    suite, reference = assignment.suite, assignment.reference
    summoned = summon(assignment.peers, reference)
    if reference is None and len(summoned) < 3:
        return ()
    if assignment.strategy is None and all(case.kind == "native" for case in suite.cases):
        return ()
    setting = content_key(VERSION, suite, _interpreter(runner, deadline))
    key = content_key(setting, assignment.strategy, seed, reference, summoned)
    stored = cache.get("oracle-cases", key)
    if stored is None:
        jury = Jury(suite, runner, cache, setting, deadline)
        if reference is None:
            rows = _from_peers(assignment, summoned, jury, seed)
        else:
            rows = _from_reference(assignment, reference, summoned, jury, seed)
        stored = [(row.input.kind, row.input.given, row.answer) for row in rows]
        cache.put("oracle-cases", key, stored)
    return as_cases(suite, stored)


def _interpreter(runner: Runner, deadline: Deadline) -> str:
    """The runner's Python need not be ours, so it is asked."""
    program = "import sys\nprint(sys.version, sys.prefix)\n"
    [verdict] = runner.screen([program], [Case("interpreter", "stdin", "")], deadline=deadline)
    return verdict.outcomes[0].actual


def _from_reference(
    assignment: Assignment, reference: str, summoned: list[str], jury: Jury, seed: int
) -> list[Answered]:
    suite, runner, cache, deadline = jury.suite, jury.runner, jury.cache, jury.deadline
    key = content_key(jury.setting, assignment.strategy, seed, reference)
    if stored := cache.get("oracle-reference", key):
        steps, rows = stored[0], [Answered(Input(*each), answer) for each, answer in stored[1]]
    else:
        steps = step_limit(reference, suite, runner, deadline)
        if steps is None:
            return []
        pool = draw_pool(assignment, cache, seed, deadline, *constants(reference))
        rows = answer_by_reference(reference, pool, suite, runner, steps, deadline) if pool else []
        cache.put("oracle-reference", key, (steps, rows))
    if not rows:
        return []
    ballots = jury.poll(jury.seat(summoned), [row.input for row in rows], _PEER_SLACK * steps)
    return upheld(rows, ballots)


def _from_peers(
    assignment: Assignment, summoned: list[str], jury: Jury, seed: int
) -> list[Answered]:
    jurors = jury.seat(summoned)
    if len(jurors) < 3:
        return []
    inputs = plain_inputs(draw_pool(assignment, jury.cache, seed, jury.deadline))
    rows = usable(elected(inputs, jury.poll(jurors, inputs, _PEER_STEPS)), jury.suite)
    return varied(
        rows,
        lambda row: (row.input.function, gist(row.answer)),
        lambda row: len(row.input.given),
        KEPT,
    )
