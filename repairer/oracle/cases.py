"""Generated inputs, with the answer that a right program gives on each."""

from typing import Any

from repairer.core.assignment import Assignment
from repairer.core.cache import Cache, content_key
from repairer.core.deadline import NEVER, Deadline
from repairer.core.faults import contained
from repairer.core.protocols import Runner
from repairer.core.suite import PARTIAL_RULES, Case, Suite
from repairer.oracle.answers import sort_of, usable
from repairer.oracle.inputs import VERSION, draw_pool, plain_inputs
from repairer.oracle.peers import PeerSample, sample_peers
from repairer.oracle.reference import Reference
from repairer.oracle.sequences.recording import Script, can_record, record_scripts
from repairer.oracle.to_cases import REORDERED, Answered, Input, as_cases, stdin_comparison
from repairer.oracle.variety import KEPT, varied
from repairer.oracle.voting import by_majority, weighed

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
    sampled = sample_peers(assignment.peers, reference)
    if reference is None and len(sampled) < 3:
        return ()
    has_examples = assignment.strategy is not None or any(c.kind != "native" for c in suite.cases)
    if not has_examples and not (reference and can_record(reference, suite)):
        return ()
    setting = content_key(VERSION, suite, _interpreter(runner, deadline))
    key = content_key(setting, assignment.statement, assignment.strategy, seed, reference, sampled)
    stored = cache.get("oracle-cases", key)
    if stored is not None:
        return as_cases(suite, _restored(stored))
    sample = PeerSample(suite, runner, cache, setting, deadline)
    if reference is None:
        rows = _from_peers(assignment, sampled, sample, seed)
    else:
        rows, steps, edges = _from_reference(assignment, reference, sample, seed)
        if rows:
            from repairer.oracle.statement.prose import read_prose  # slow to import

            ballots = sample.poll(sample.passing(sampled), rows, _PEER_SLACK * steps)
            allowed = {*edges, *read_prose(assignment.statement).allowed, REORDERED}
            rows = weighed(rows, ballots, allowed)
    cache.put("oracle-cases", key, rows)
    return as_cases(suite, rows)


def _restored(stored: list[Any]) -> list[Answered]:
    return [Answered(Input(*each), *rest) for each, *rest in stored]


def _interpreter(runner: Runner, deadline: Deadline) -> str:
    """The runner's Python need not be ours, so it is asked."""
    program = "import sys\nprint(sys.version, sys.prefix)\n"
    [verdict] = runner.screen([program], [Case("interpreter", "stdin", "")], deadline=deadline)
    return verdict.outcomes[0].actual


def _tests_part_of_the_output(suite: Suite) -> bool:
    """Then the rest is the author's own wording, which no other program need share."""
    return stdin_comparison(suite) in PARTIAL_RULES


def _from_reference(
    assignment: Assignment, source: str, sample: PeerSample, seed: int
) -> tuple[list[Answered], int, list[str]]:
    """Its answers, the most steps that it took for one, and the edges that it has code for."""
    key = content_key(sample.setting, assignment.statement, assignment.strategy, seed, source)
    if stored := sample.cache.get("oracle-reference", key):
        return _restored(stored[0]), stored[1], stored[2]
    reference = Reference(source, sample.suite, sample.runner, sample.deadline)
    steps = reference.step_limit()
    if steps is None:
        return [], 0, []
    scripts: list[Script] = []
    with contained("recording the tests' calls"):
        scripts = record_scripts(source, sample.suite, sample.runner, sample.deadline)
    constants = reference.constants()
    pool = draw_pool(assignment, sample.cache, seed, sample.deadline, *constants, scripts)
    if _tests_part_of_the_output(sample.suite) and not reference.prints_only_what_is_expected():
        pool = [each for each in pool if each.kind != "stdin"]
    rows, edges = reference.answers(pool, steps)
    sample.cache.put("oracle-reference", key, (rows, steps, edges))
    return rows, steps, edges


def _from_peers(
    assignment: Assignment, sampled: list[str], sample: PeerSample, seed: int
) -> list[Answered]:
    voters = sample.passing(sampled)
    if len(voters) < 3:
        return []
    inputs = plain_inputs(draw_pool(assignment, sample.cache, seed, sample.deadline))
    if _tests_part_of_the_output(sample.suite):
        inputs = [each for each in inputs if each.kind != "stdin"]
    ballots = sample.poll(voters, [Answered(each, "") for each in inputs], _PEER_STEPS)
    rows = usable(by_majority(inputs, ballots), sample.suite)
    # The voter most often on the winning side stands in for a reference.
    won = {(row.input, row.answer) for row in rows}
    wins = [len(won.intersection(zip(inputs, ballot, strict=True))) for ballot in ballots]
    typical = Reference(voters[wins.index(max(wins))], sample.suite, sample.runner, sample.deadline)
    rows = typical.clear_of_rounding_ties(rows, _PEER_STEPS)
    return varied(
        rows,
        lambda row: (row.input.function, sort_of(row.answer)),
        lambda row: len(row.input.given),
        KEPT,
    )
