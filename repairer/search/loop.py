"""One submission from start to finish: read it, search, ask the model, confirm the winner."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain

from repairer.core.assignment import Assignment
from repairer.core.deadline import NEVER, Deadline
from repairer.core.errors import ModelError, OutOfTime
from repairer.core.protocols import Proposer, Runner
from repairer.core.record import Counterexample
from repairer.core.search import Candidate, Lead, function_of, tested_functions
from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Verdict
from repairer.search.asking import ask
from repairer.search.budget import EFFORTS, Effort, EffortName, Meter
from repairer.search.closeness import closeness
from repairer.search.exam import Exam, Goal
from repairer.search.finding import Finding, Patch
from repairer.search.ledger import Entry
from repairer.search.parts import Relay, split
from repairer.search.quest import Quest, Setting
from repairer.search.rules import Rulebook
from repairer.source.distance import Ruler, token_distance
from repairer.source.layout import restore_layout
from repairer.source.parsing import syntax_error
from repairer.source.tokens import tokenize

_A_FEW_TOKENS = 4
_SMALLEST_REWRITE = 12
_SECONDS_TO_CONFIRM = 2.0
_MOST_CONFIRMED = 4


def search(
    source: str,
    assignment: Assignment,
    runner: Runner,
    proposers: Sequence[Proposer],
    *,
    generated: Sequence[Case] = (),
    unlabelled: Sequence[Case] = (),
    effort: EffortName = "normal",
    deadline: Deadline = NEVER,
    embedded_model: bool = False,
    progress: Callable[[int, int | None], None] | None = None,
) -> Finding:
    """The smallest patch to be found. `progress` hears the candidates tested and the best size."""
    meter = Meter(deadline.earlier_by(min(_SECONDS_TO_CONFIRM, deadline.seconds_left / 3)))
    generated = [_strict_about_truth(case) for case in generated]
    goal = Goal(assignment.suite.cases, tuple(generated), () if generated else tuple(unlabelled))
    whole: Quest | None = None
    deadline_hit, model_error = False, None
    try:
        starts = _starts(source, proposers, Exam(goal, runner, meter))
        known = all(case.kind == "stdin" or function_of(case) for case in goal.tests)
        tested = tested_functions(goal.tests) if known else None
        setting = Setting(
            source,
            Ruler(source),
            runner,
            meter,
            Rulebook(assignment, source, starts[0].source),
            proposers,
            tested,
            assignment.reference,
            bool(assignment.peers or assignment.history),
            lambda best: progress(meter.candidates, best) if progress else None,
        )
        parts = split(goal, [starts[0].source, assignment.reference or ""])
        if len(parts) == 1 and not syntax_error(starts[0].source):
            goal = parts[0]
        whole = Quest(setting, goal, starts)
        several = len(parts) > 1 and not syntax_error(starts[0].source)
        relay = Relay(setting, parts, starts[0]) if several else None
        _search_up_to(effort, whole, relay)
        enough = _rewrite_size(setting.ruler) - 1 if embedded_model else _A_FEW_TOKENS
        for model in setting.with_role("ask"):
            if whole.ledger.bound > enough:
                ask(whole, model, relay.furthest if relay else whole.start, EFFORTS[effort], enough)
        whole.conclude()
    except OutOfTime:
        deadline_hit = True
    except ModelError as error:
        model_error = str(error)
    patch = None
    try:
        patch = _confirmed(source, whole, assignment, runner, deadline) if whole else None
    except OutOfTime:
        deadline_hit = True
    gap = _counterexample(whole.ledger.gap) if whole and generated else None
    return Finding(patch, gap, meter.candidates, deadline_hit, model_error)


def _strict_about_truth(case: Case) -> Case:
    """`1 == True`, but a count in the place of an answer is no repair."""
    is_truth = case.kind == "call" and case.check == "equal" and case.expected in ("True", "False")
    return replace(case, check="identical") if is_truth else case


def _starts(source: str, proposers: Sequence[Proposer], exam: Exam) -> list[Candidate]:
    """The submission or, if it does not parse, its readings with the most promising first."""
    if not syntax_error(source):
        return [Candidate(source, "")]
    lead = Lead(source, (), Verdict(()))
    readers = (proposer for proposer in proposers if proposer.role == "read")
    distinct: dict[tuple[str, ...], Candidate] = {}
    for reading in chain.from_iterable(reader.propose(lead) for reader in readers):
        words = tuple(token.text or token.kind for token in tokenize(reading.source))
        distinct.setdefault(words, reading)  # many differ only in the width of an indent
    readings = list(distinct.values())
    verdicts = exam.run([reading.source for reading in readings], exam.scored)
    promise = {
        reading: reading.surprise
        - 6 * sum(map(closeness, exam.scored, verdict.outcomes)) / len(exam.scored)
        for reading, verdict in zip(readings, verdicts, strict=True)
    }
    return sorted(readings, key=promise.__getitem__) or [Candidate(source, "")]


def _search_up_to(last: EffortName, whole: Quest, relay: Relay | None) -> None:
    for name, effort in EFFORTS.items():
        if relay is None:
            whole.pursue(effort)
        else:
            _search_in_parts(effort, whole, relay)
        whole.conclude()
        if name == last:
            return


def _search_in_parts(effort: Effort, whole: Quest, relay: Relay) -> None:
    relay.pursue(effort)
    ledger = whole.ledger
    ledger.gap = ledger.gap or next((q.ledger.gap for q in relay.quests if q.ledger.gap), None)
    for result in ledger.measure(relay.results(), below=ledger.bound):
        if whole.offer(result) and ledger.bound <= result.distance:
            return
    if ledger.bound == float("inf"):  # the functions were not so independent after all
        whole.pursue(effort, share=0.1)


def _rewrite_size(ruler: Ruler) -> int:
    """The distance from which a patch is most of the program."""
    return max(len(ruler.spelling) // 2 + 1, _SMALLEST_REWRITE)


def _confirmed(
    source: str, quest: Quest, assignment: Assignment, runner: Runner, deadline: Deadline
) -> Patch | None:
    ruler = quest.ledger.ruler
    for entry in quest.ledger.entries[::-1][:_MOST_CONFIRMED]:
        if _is_overfitted(quest, entry):
            continue
        patched = restore_layout(source, entry.source)
        if ruler.distance(patched) > entry.distance:
            patched = entry.source
        if patched != source and runner.confirm(patched, deadline=deadline).passed:
            distance = ruler.distance(patched)
            checked = bool(quest.exam.goal.generated)
            return Patch(
                patched,
                distance,
                entry.origin,
                rewrite=distance >= _rewrite_size(ruler),
                agrees=entry.objection is None if checked else None,
                counterexample=_counterexample(entry.objection) if checked else None,
            )
    return None


def _is_overfitted(quest: Quest, entry: Entry) -> bool:
    """With no reference, many edits that pass the tests yet crash on like inputs are a fluke."""
    guessed = entry.objection is not None and not quest.exam.goal.generated
    edits = token_distance(quest.start, entry.source)
    return guessed and entry.origin == "mutation" and edits > 2 * _A_FEW_TOKENS


def _counterexample(found: tuple[Case, Outcome] | None) -> Counterexample | None:
    if found is None:
        return None
    case, outcome = found
    failure = outcome.failure
    actual = f"{': '.join([*failure.classes[:1], failure.message])}" if failure else outcome.actual
    return Counterexample(case.given, case.expected, actual)
