"""Generated inputs, with the answer that a right program gives on each."""

from typing import Any

from repairer.core.assignment import Assignment
from repairer.core.cache import Cache, content_key
from repairer.core.deadline import NEVER, Deadline
from repairer.core.protocols import Runner
from repairer.core.suite import PARTIAL_RULES, Case, Suite
from repairer.oracle.answers import gist, usable
from repairer.oracle.casting import Answered, Input, as_cases, stdin_comparison
from repairer.oracle.inputs import VERSION, draw_pool, plain_inputs
from repairer.oracle.jury import Jury, summon
from repairer.oracle.reference import Reference
from repairer.oracle.variety import KEPT, varied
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
    if stored is not None:
        return as_cases(suite, _restored(stored))
    jury = Jury(suite, runner, cache, setting, deadline)
    if reference is None:
        rows = _from_peers(assignment, summoned, jury, seed)
    else:
        rows, steps = _from_reference(assignment, reference, jury, seed)
        if rows:
            rows = upheld(rows, jury.poll(jury.seat(summoned), rows, _PEER_SLACK * steps))
    cache.put("oracle-cases", key, rows)
    return as_cases(suite, rows)


def _restored(stored: list[Any]) -> list[Answered]:
    return [Answered(Input(*each), answer) for each, answer in stored]


def _interpreter(runner: Runner, deadline: Deadline) -> str:
    """The runner's Python need not be ours, so it is asked."""
    program = "import sys\nprint(sys.version, sys.prefix)\n"
    [verdict] = runner.screen([program], [Case("interpreter", "stdin", "")], deadline=deadline)
    return verdict.outcomes[0].actual


def _tests_part_of_the_output(suite: Suite) -> bool:
    """Then the rest is the author's own wording, which no other program need share."""
    return stdin_comparison(suite) in PARTIAL_RULES


def _from_reference(
    assignment: Assignment, source: str, jury: Jury, seed: int
) -> tuple[list[Answered], int]:
    """Its answers, and the most steps that it took for one."""
    key = content_key(jury.setting, assignment.strategy, seed, source)
    if stored := jury.cache.get("oracle-reference", key):
        return _restored(stored[0]), stored[1]
    reference = Reference(source, jury.suite, jury.runner, jury.deadline)
    steps = reference.step_limit()
    if steps is None:
        return [], 0
    pool = draw_pool(assignment, jury.cache, seed, jury.deadline, *reference.constants())
    if _tests_part_of_the_output(jury.suite) and not reference.prints_only_what_is_expected():
        pool = [each for each in pool if each.kind != "stdin"]
    rows = reference.answers(pool, steps)
    jury.cache.put("oracle-reference", key, (rows, steps))
    return rows, steps


def _from_peers(
    assignment: Assignment, summoned: list[str], jury: Jury, seed: int
) -> list[Answered]:
    jurors = jury.seat(summoned)
    if len(jurors) < 3:
        return []
    inputs = plain_inputs(draw_pool(assignment, jury.cache, seed, jury.deadline))
    if _tests_part_of_the_output(jury.suite):
        inputs = [each for each in inputs if each.kind != "stdin"]
    ballots = jury.poll(jurors, [Answered(each, "") for each in inputs], _PEER_STEPS)
    rows = usable(elected(inputs, ballots), jury.suite)
    # The juror most often on the winning side stands in for a reference.
    won = set(rows)
    wins = [len(won.intersection(zip(inputs, ballot, strict=True))) for ballot in ballots]
    typical = Reference(jurors[wins.index(max(wins))], jury.suite, jury.runner, jury.deadline)
    rows = typical.clear_of_rounding_ties(rows, _PEER_STEPS)
    return varied(
        rows,
        lambda row: (row.input.function, gist(row.answer)),
        lambda row: len(row.input.given),
        KEPT,
    )
