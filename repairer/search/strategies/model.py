"""Iterating with a model: an answer that gets closer is where the next question starts."""

from collections.abc import Iterator
from itertools import chain

from repairer.analysis.rewrites import is_rewrite
from repairer.core.search import Candidate, Lead
from repairer.search.budget import EFFORTS
from repairer.search.closeness import mean_closeness
from repairer.search.evaluator import HEAVY_STEPS
from repairer.search.patch import BORROWED_PER_TOKEN
from repairer.search.problem import RepairProblem, Start
from repairer.search.result import is_most_of_the_program
from repairer.search.strategy import Strategy
from repairer.source.parsing import syntax_error

_A_FEW_TOKENS = 4
_WORK_TO_FOLLOW_UP = 150_000  # for small edits to finish what an answer began
_WORK_TO_MIX = 500_000


class AskModel(Strategy):
    """It is slow, so it goes last, and only if the others have no small patch."""

    name = "model"
    direction = "first"

    def __init__(self, problem: RepairProblem) -> None:
        super().__init__(problem)
        self._steps = self._conversation()
        self._is_done = not problem.context.with_role("ask")

    def priority(self) -> int:
        return 0

    def is_owed(self) -> bool:
        is_last = self.problem.effort is EFFORTS[self.problem.context.effort]
        return is_last and not self._is_done and not self._is_good_enough()

    def _is_good_enough(self) -> bool:
        problem, best = self.problem, self.problem.best
        if best is None or best.objection:
            return False
        if problem.context.embedded_model and problem.size > _A_FEW_TOKENS:
            is_large = is_most_of_the_program(problem.context.ruler, best.distance)
            return not (is_large or is_rewrite(problem.start.source, best.source))
        return problem.size <= _A_FEW_TOKENS

    def step(self) -> None:
        self._is_done = not next(self._steps, False)

    def _conversation(self) -> Iterator[bool]:
        """It pauses after each answer, for the other strategies to mend and minimise it."""
        problem = self.problem
        first = start = next((c.source for c in problem.gains.largest(1)), problem.start.source)
        progress = self._progress(start)
        for _ in range(problem.effort.model_rounds + bool(syntax_error(start))):
            best_before, parsed_before = problem.best, not syntax_error(start)
            for answer in chain(*problem.context.proposals("ask", self._lead(start))):
                self._take(answer)
                yield True
                if (reached := self._progress(answer.source)) > progress:
                    start, progress = answer.source, reached
                    if not parsed_before and not syntax_error(start):
                        break  # the syntax phase is over
            self._mix([first, start])
            yield True
            best = problem.best
            if best and (best.objection is None or best is best_before) and parsed_before:
                return

    def _take(self, answer: Candidate) -> None:
        problem = self.problem
        [program] = problem.measure([answer], per_token=BORROWED_PER_TOKEN)
        problem.context.meter.candidates += 1
        patch = problem.consider_borrowed(program)
        if (patch is None or patch.objection) and not syntax_error(answer.source):
            problem.starts.append(Start([program], _WORK_TO_FOLLOW_UP))

    def _mix(self, sources: list[str]) -> None:
        """The answers have brought new pieces to try in the programs that were asked about."""
        problem = self.problem
        parsed = (Candidate(s, "model") for s in dict.fromkeys(sources) if not syntax_error(s))
        for program in problem.measure(parsed, problem.bound, per_token=BORROWED_PER_TOKEN):
            problem.starts.append(Start([program], _WORK_TO_MIX))

    def _lead(self, source: str) -> Lead:
        """All the tests, and a generated case that the program fails though it passes those."""
        problem, evaluator = self.problem, self.problem.evaluator
        cases = problem.goal.tests
        passes = problem.goal.generated and evaluator.passing_tests([source])
        if passes and (found := evaluator.objection(source)):
            cases += (found[0],)
        return problem.lead(source, cases)

    def _progress(self, source: str) -> tuple[bool, float]:
        """Parsing comes first; before that, how far the parser gets."""
        if error := syntax_error(source):
            return False, error.lineno or 0
        evaluator = self.problem.evaluator
        [verdict] = evaluator.run([source], evaluator.scored, steps=HEAVY_STEPS)
        return True, mean_closeness(evaluator.scored, verdict)
