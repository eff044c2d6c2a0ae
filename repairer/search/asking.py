"""Iterating with a model: an answer that gets closer is where the next question starts."""

from math import inf

from repairer.core.protocols import Proposer
from repairer.core.search import Candidate, Lead
from repairer.search.budget import Effort
from repairer.search.closeness import closeness
from repairer.search.exam import GENEROUS_STEPS
from repairer.search.quest import Quest
from repairer.source.parsing import syntax_error

_FOLLOW_UP = 150_000  # work for small edits to finish what an answer began
_MIXING = 500_000


def ask(quest: Quest, model: Proposer, start: str, effort: Effort, good_enough: int) -> None:
    """Asks until a patch is within `good_enough`, or a whole round has added nothing to one."""
    rounds = effort.model_rounds + bool(syntax_error(start))
    first, progress = start, _progress(quest, start)
    for _ in range(rounds):
        best_before = quest.ledger.best
        parsed_before = not syntax_error(start)
        for candidate in model.propose(_lead(quest, start)):
            for answer in quest.ledger.measure([candidate], below=inf):
                quest.take_answer(answer, _FOLLOW_UP)
            if quest.ledger.bound <= good_enough:
                return
            if (reached := _progress(quest, candidate.source)) > progress:
                start, progress = candidate.source, reached
                if not parsed_before and not syntax_error(start):
                    break  # the syntax phase is over
        _mix(quest, [first, start])
        best = quest.ledger.best
        if best and (best.objection is None or best is best_before) and parsed_before:
            return


def _mix(quest: Quest, sources: list[str]) -> None:
    """The answers have brought new pieces to try in the programs that were asked about."""
    starts = [Candidate(source, "model") for source in dict.fromkeys(sources)]
    for start in quest.ledger.measure(starts, below=quest.ledger.bound):
        quest.search_from(start, _MIXING)


def _lead(quest: Quest, source: str) -> Lead:
    """All the tests, and a generated case that the program fails though it passes those."""
    exam = quest.exam
    cases = exam.goal.tests
    if exam.goal.generated and exam.passing_tests([source]) and (found := exam.objection(source)):
        cases += (found[0],)
    if syntax_error(source):
        return Lead(source, cases, exam.run([source], cases)[0])
    return exam.lead(source, cases)


def _progress(quest: Quest, source: str) -> tuple[bool, float]:
    """Parsing comes first; before that, how far the parser gets."""
    if error := syntax_error(source):
        return False, error.lineno or 0
    cases = quest.exam.scored
    [verdict] = quest.exam.run([source], cases, steps=GENEROUS_STEPS // 10)
    return True, sum(map(closeness, cases, verdict.outcomes))
